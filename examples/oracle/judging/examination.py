"""Putting the cases to a port."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator

from fruitfly import SplitMix64

from ...common.console import Progress, note
from ..cases.catalogue import answered, large_cases, named, stored_cases
from ..cases.lives import REHEARSAL, life_request
from ..cases.random_requests import Draw, full_size, shrink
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

    def __init__(self, args: argparse.Namespace, own: Json | None) -> None:
        self._args, self._own = args, own
        self.tallies = {stage: Tally() for stage in args.stages}
        if own:
            self.tallies[own["name"]] = Tally()
        self.error: str | None = None  # why the port could not go on, or ended badly
        self.unanswered: Json | None = None  # the case at which it could not
        self.stopped_in: str | None = None  # and that case's row
        self.skipped_lives: list[str] = []  # the stages whose life --skip-lives left out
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
            for request in overlap_requests(stage):
                self._score(tally, self._ask(answered(named("ordinary text", request)), _LARGE))
            tally.finished = True
            return
        for case in stored_cases(stage):
            self._score(tally, self._ask(case))
        if tally.verdict() == "UNSUPPORTED":
            return
        # Large cases take seconds, and would tell nothing about a port that fails small ones.
        complete = not any(other.verdict() == "FAIL" for other in self.tallies.values())
        for case in large_cases(stage) if complete else []:
            self._score(tally, self._ask(answered(case), _LARGE))
        for outcome in self._random(stage, randoms):
            self._score(tally, outcome)
        if self._args.full and (request_of_paper := full_size(stage)):
            self._score(
                tally, self._ask(answered(named("the paper's size", request_of_paper)), _FULL)
            )
        if stage in RUNS and self._args.skip_lives:
            self.skipped_lives.append(stage)
        elif stage in RUNS and complete and not tally.failures:
            self._life(stage, tally)
        tally.finished = complete

    def _life(self, stage: str, tally: Tally) -> None:
        """The rehearsal times the port. It also holds the port to fruitfly.py as it is now."""
        rehearsal = answered(named("rehearsal", life_request(stage, REHEARSAL)))
        start = time.monotonic()
        outcome = self._ask(rehearsal, _LARGE)
        seconds = time.monotonic() - start
        self._score(tally, outcome)
        if tally.failures:
            return
        if (expected := seconds * _USUAL_LIFE) > 20:
            note(f"the life in {stage} may take {expected:.0f} s or more; --skip-lives skips it")

        request = life_request(stage)
        patience = _LARGE + seconds * _LONGEST_LIFE / self._args.timeout
        got = self._reply({"name": "life", "request": request}, patience)
        outcome = judge_life(request, recorded(stage), got)
        if outcome.wrong:  # it stays out of tally.vectors, which every suspect must answer
            tally.failures.append(outcome)
        else:
            tally.passed += 1

    def _random(self, stage: str, how_many: int) -> Iterator[Outcome]:
        seed = self._args.seed or 0
        rng = SplitMix64((seed * len(STAGES) + ALL_STAGES.index(stage)) % 2**64)
        progress = Progress(stage, how_many)

        def fails(request: Json) -> bool:
            return bool(self._ask(answered(named("random", request))).wrong)

        for number in range(how_many):
            draw = Draw(rng.next)
            outcome = self._ask(answered(named("random", draw.request(stage))), _LARGE)
            yield outcome
            if outcome.wrong:
                small = shrink(stage, draw.choices, fails)
                yield self._ask(answered(named(f"random, seed {seed}, shrunk", small)))
                break
            progress.update(number)
        progress.close()

    def _ask(self, case: Json, patience: int = 1) -> Outcome:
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
