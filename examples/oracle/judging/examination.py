"""Putting the cases to a port."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterable, Iterator

from fruitfly import SplitMix64

from ...common.console import Progress, note
from ..cases.catalogue import large_cases, named, stored_cases
from ..cases.held import Held
from ..cases.lives import REHEARSAL, life_request
from ..cases.random_requests import Draw, full_size
from ..reference import ALL_STAGES, RUNS, STAGES, Json
from .digests import judge_life, recorded
from .outcomes import Outcome, Tally
from .overlap import MEASURED, overlap_requests, overlaps
from .port_process import Port, ProtocolError

# How many times --timeout the port may take over a large case, one of --full, and the user's own.
_LARGE, _FULL, _OWN = 6, 20, 60
# A life takes most ports about 30 times as long as its rehearsal. One whose work grows with the
# product of its KCs and PNs may need 600 times as long.
_USUAL_LIFE, _LONGEST_LIFE = 30, 1000


class Examination:
    """One port's check. `own` is a case from --corpus or --replay, which gets a row of its own."""

    def __init__(self, args: argparse.Namespace, own: Json | None, held: Held) -> None:
        self._args, self._own, self.held = args, own, held
        self.tallies = {stage: Tally() for stage in args.stages}
        if own:
            self.tallies[own["name"]] = Tally()
        self.error: str | None = None  # why the port could not go on, or ended badly
        self.unanswered: Json | None = None  # the case at which it could not
        self.stopped_in: str | None = None  # and that case's row
        self.skipped_lives: list[str] = []  # the stages whose life was left out
        self.longest_wait = 0.0  # the most seconds that were allowed for a reply

    def conduct(self, port: Port) -> None:
        self._port = port
        try:
            for k, stage in enumerate(self._args.stages):
                self.stopped_in = stage
                self._stage(stage, randoms=len(range(k, self._args.random, len(self._args.stages))))
            if self._own:
                self.stopped_in = self._own["name"]
                tally = self.tallies[self._own["name"]]
                self._score(tally, self._ask(self._own, _OWN))
                tally.finished = True
            self.stopped_in = None
            port.finish(self._args.timeout)
        except ProtocolError as error:
            self.error = str(error)
        finally:
            port.kill()

    def answers(self) -> list[Outcome]:
        """All that the port answered, but for the lives."""
        return [outcome for tally in self.tallies.values() for outcome in tally.vectors]

    def _stage(self, stage: str, randoms: int) -> None:
        tally = self.tallies[stage]
        if self._args.overlap and stage in MEASURED:
            self._put(tally, [named("ordinary text", r) for r in overlap_requests(stage)], _LARGE)
            tally.finished = True
            return
        self._put(tally, stored_cases(stage), 1)
        if tally.verdict() == "UNSUPPORTED":
            return
        # Large cases take seconds, and would tell nothing about a port that fails small ones.
        complete = not any(other.verdict() == "FAIL" for other in self.tallies.values())
        if complete:
            self._put(tally, large_cases(stage), _LARGE, large=True)
        self._put(tally, self._random(stage, randoms, tally), _LARGE)
        if self._args.full and (request := full_size(stage)):
            self._put(tally, [named("the paper's size", request)], _FULL, large=True)
        if stage in RUNS and self._args.skip_lives:
            self.skipped_lives.append(stage)
        elif stage in RUNS and complete and not tally.failures:
            self._life(stage, tally)
        tally.finished = complete

    def _put(self, tally: Tally, cases: Iterable[Json], patience: int, large: bool = False) -> None:
        for case in self.held.on_each(cases, large):
            self._score(tally, self._ask(case, patience))

    def _life(self, stage: str, tally: Tally) -> None:
        """The rehearsal times the port. It also holds the port to fruitfly.py as it is now."""
        seconds = 0.0
        for rehearsal in self.held.on_each([named("rehearsal", life_request(stage, REHEARSAL))]):
            start = time.monotonic()
            outcome = self._ask(rehearsal, _LARGE)
            seconds = time.monotonic() - start
            self._score(tally, outcome)
        if tally.failures:
            return
        if self.held.on(request := life_request(stage)) != request:  # it has no recorded reply
            self.skipped_lives.append(stage)
            return
        if (expected := seconds * _USUAL_LIFE) > 20:
            note(f"the life in {stage} may take {expected:.0f} s or more; --skip-lives skips it")

        patience = _LARGE + seconds * _LONGEST_LIFE / self._args.timeout
        got = self._reply({"name": "life", "request": request}, patience)
        outcome = judge_life(request, recorded(stage), got)
        if outcome.wrong:  # it stays out of tally.vectors, which every suspect must answer
            tally.failures.append(outcome)
        else:
            tally.passed += 1

    def _random(self, stage: str, how_many: int, tally: Tally) -> Iterator[Json]:
        """They end with the first that fails."""
        seed = self._args.seed or 0
        rng = SplitMix64((seed * len(STAGES) + ALL_STAGES.index(stage)) % 2**64)
        progress, failures = Progress(stage, how_many), len(tally.failures)
        for number in range(how_many):
            yield named(f"random, seed {seed}", Draw(rng.next).request(stage))
            if len(tally.failures) > failures:
                break
            progress.update(number)
        progress.close()

    def _ask(self, case: Json, patience: int) -> Outcome:
        return Outcome(case, self._reply(case, patience))

    def _reply(self, case: Json, patience: float) -> Json:
        self.unanswered = case
        self.longest_wait = max(self.longest_wait, self._args.timeout * patience)
        got = self._port.ask(case["request"], self._args.timeout * patience)
        self.unanswered = None
        return got

    def _score(self, tally: Tally, outcome: Outcome) -> None:
        tally.vectors.append(outcome)
        if self._args.overlap and outcome.case["request"]["stage"] in MEASURED:
            shares = overlaps(outcome)
            tally.overlaps += shares
            failed = min(shares, default=1) < self._args.overlap
        else:
            failed = bool(outcome.wrong)
        if failed:
            tally.failures.append(outcome)
        else:
            tally.passed += 1
