"""After a wrong reply: more questions for the port, to measure its mistake and perhaps name it."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import NamedTuple

from fruitfly import SplitMix64

from ..cases.catalogue import answered, named
from ..cases.random_requests import Draw
from ..judging.outcomes import Outcome
from ..judging.port_process import Port, ProtocolError
from ..reference import Json
from .clues import clues
from .cutting import Cut, cut_down
from .suspects import suspects

_SEARCH = 30  # seconds, after which no smaller request is tried
_TRIALS = 200  # random requests on which a known mistake must also give the port's replies


class Findings(NamedTuple):
    cause: str | None  # the name of a broken port
    measured: list[str]
    cut: Cut | None


def inquire(
    failure: Outcome, answers: list[Outcome], start: Callable[[], Port], timeout: float
) -> Findings:
    """`answers` are the port's so far. `start` starts it anew, and `timeout` is for the failure."""
    witness = _Witness(start, timeout)
    try:
        began = time.monotonic()
        again = witness.answer(failure.case)
        if not again:
            return Findings(None, clues(failure), None)
        if not again.wrong:
            fickle = (
                "Started anew and asked only this, the port replies rightly. So its reply depends"
                " on earlier requests or later steps, or varies from run to run."
            )
            return Findings(None, [*clues(failure), fickle], None)
        witness.timeout = min(timeout, _SEARCH + 3 * (time.monotonic() - began))
        cut = cut_down(failure, witness.ask, _SEARCH)
        if cause := _confirmed_cause(failure, answers, witness):
            return Findings(cause, [], None)
        return Findings(None, clues(failure), cut)
    finally:
        witness.dismiss()


def _confirmed_cause(failure: Outcome, answers: list[Outcome], witness: _Witness) -> str | None:
    """Two mistakes can agree on a few cases. So a suspect is tried on many, and must be alone."""
    names = suspects(answers + witness.answers, failure)
    rng, trials = SplitMix64(0), []
    for _ in range(_TRIALS if names else 0):
        trial = witness.ask(Draw(rng.next).request(failure.case["request"]["stage"]))
        if not trial:
            return None
        trials.append(trial)
    names = suspects(trials, failure, among=names)
    return names[0] if len(names) == 1 else None


class _Witness:
    """The port, which is started again whenever a question makes it crash or hang."""

    def __init__(self, start: Callable[[], Port], timeout: float) -> None:
        self._start, self.timeout = start, timeout
        self._port: Port | None = None
        self.answers: list[Outcome] = []

    def ask(self, request: Json) -> Outcome | None:
        return self.answer(answered(named("further question", request)))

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
