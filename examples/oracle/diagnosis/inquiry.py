"""After a program's wrong reply: more questions, to find what is wrong and perhaps name it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from fruitfly import SplitMix64

from ..broken import MISTAKES, broken
from ..cases.catalogue import answered, named
from ..cases.held import Held
from ..cases.random_requests import Draw
from ..judging.outcomes import Outcome, difference
from ..judging.port_process import Port, ProtocolError
from ..reference import ALL_STAGES, Json
from .experiments import leads
from .shrinking import SEARCH, Shrunk, shrink

_PATIENCE = 60  # seconds; on a large case, trying every broken port could take an hour
_TRIALS = 200  # random requests on which a known mistake must also give the port's replies
_FICKLE = (
    "Started anew and asked only this, the port replies rightly. So its reply depends on earlier"
    " requests or later steps, or on chance."
)


class Findings(NamedTuple):
    cause: str | None  # the name of a broken port
    measured: list[str]
    shrunk: Shrunk | None


def inquire(
    failure: Outcome, answers: list[Outcome], start: Callable[[], Port], timeout: float, held: Held
) -> Findings:
    """`answers` are the port's so far. `start` starts it anew, and `timeout` is for the failure."""
    witness = _Witness(start, timeout, held)
    try:
        began = time.monotonic()
        again = witness.answer(failure.case)
        if not again or not again.wrong:
            return Findings(None, [_FICKLE] if again else [], None)
        witness.timeout = min(timeout, SEARCH + 3 * (time.monotonic() - began))
        shrunk = shrink(failure, witness.ask)
        if cause := _confirmed_cause(shrunk.smallest, answers, witness):
            return Findings(cause, [], shrunk)
        return Findings(None, leads(shrunk.smallest, witness.ask), shrunk)
    finally:
        witness.dismiss()


def _confirmed_cause(failure: Outcome, answers: list[Outcome], witness: _Witness) -> str | None:
    """Two mistakes can agree on a few cases. So a suspect is tried on many, and must be alone."""
    names = suspects(answers + witness.answers, failure)
    rng, stage = SplitMix64(0), failure.case["request"]["stage"]
    randoms = (named("random", Draw(rng.next).request(stage)) for _ in range(_TRIALS))
    trials = []
    for case in witness.held.on_each(randoms) if names else []:
        if not (trial := witness.answer(case)):
            return None
        trials.append(trial)
    names = suspects(trials, failure, among=names) if trials else []
    return names[0] if len(names) == 1 else None


def suspects(
    answered: list[Outcome], failure: Outcome, among: Iterable[str] = MISTAKES
) -> list[str]:
    """The broken ports that give every one of these answers, of which `failure` is a wrong one.

    If there is no time to try them all, none is suspected.
    """
    deadline = time.monotonic() + _PATIENCE
    stage = failure.case["request"]["stage"]
    supported = [outcome for outcome in answered if not outcome.got.get("unsupported")]
    by_size = sorted(supported, key=lambda outcome: outcome.size)
    small_failure = [failure] if failure.size < 1000 else []

    def fits(name: str) -> bool:
        # Nearly always, its own case or a small failure clears a suspect at once.
        telling = small_failure + [o for o in by_size if o.case["name"] == name]
        answer = broken(name).answer
        for outcome in telling + by_size:
            if time.monotonic() > deadline:
                raise TimeoutError
            try:
                if difference(answer(outcome.case["request"]), outcome.got):
                    return False
            except (ArithmeticError, LookupError, ValueError):  # it crashes where the port did not
                return False
        return True

    early_enough = ALL_STAGES[: ALL_STAGES.index(stage) + 1]
    try:
        return [name for name in among if MISTAKES[name].stage in early_enough and fits(name)]
    except TimeoutError:
        return []


class _Witness:
    """The port, which is started again whenever a question makes it crash or hang."""

    def __init__(self, start: Callable[[], Port], timeout: float, held: Held) -> None:
        self._start, self.timeout, self.held = start, timeout, held
        self._port: Port | None = None
        self.answers: list[Outcome] = []

    def ask(self, request: Json) -> Outcome | None:
        if not self.held.allows(request):
            return None
        try:
            return self.answer(answered(named("further question", request)))
        except ValueError:  # as when f="none" meets counts too large for exact sums
            return None

    def answer(self, case: Json) -> Outcome | None:
        self._port = self._port or self._start()
        try:
            self.answers.append(Outcome(case, self._port.ask(case["request"], self.timeout)))
        except ProtocolError:
            self.dismiss()
            return None
        return self.answers[-1]

    def dismiss(self) -> None:
        if self._port:
            self._port.kill()
        self._port = None
