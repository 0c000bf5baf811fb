"""Judging a Python function or class: from the cases that it fails to the message."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable

from ..cases.catalogue import named
from ..diagnosis.experiments import Ask, history, leads
from ..diagnosis.measures import Clarity, clarity, clearest
from ..diagnosis.shrinking import shrink, sizes_text
from ..reference import Json
from .in_process import Mismatch, NotAHash, Options
from .outcomes import Outcome

_ANY_TIES = 'If any of the tied KCs will do, pass ties="any": these cases then pass.'


class Judge(ABC):
    def __init__(self, name: str, options: Options) -> None:
        self.name, self.options = name, options

    @abstractmethod
    def answer(self, request: Json) -> Json:
        """The port's reply."""

    @abstractmethod
    def right_answer(self, request: Json, got: Json, any_ties: bool) -> Json:
        """The reference's reply. With `any_ties`, it breaks ties as the port does."""

    @abstractmethod
    def allows(self, request: Json) -> bool:
        """Whether the port may be asked this."""

    @abstractmethod
    def own_leads(self, first: Outcome, smallest: Outcome, ask: Ask) -> list[str]:
        """What the experiments show that only this kind of port allows."""

    @abstractmethod
    def mismatch(self, failure: Outcome, lines: list[str], sizes: list[str]) -> Mismatch:
        """The message: what differs, then these lines, and then the case."""

    def outcome(self, case: Json, any_ties: bool) -> Outcome:
        request = case["request"]
        try:
            got = self.answer(request)
            if any_ties or "reply" not in case:
                case = {**case, "reply": self.right_answer(request, got, any_ties)}
            return Outcome(case, got)
        except Exception as error:
            return Outcome({**case, "reply": {"crash": None}}, {"crash": error})

    def failures(self, cases: Iterable[Json], any_ties: bool) -> list[Outcome]:
        outcomes = (self.outcome(case, any_ties) for case in cases)
        return [outcome for outcome in outcomes if outcome.wrong]

    def explain(self, failures: list[Outcome], earlier: list[Json]) -> Mismatch:
        """`earlier` are the requests that the port has had, the failing ones among them."""
        any_ties, only_ties = self.options.any_ties, False
        failure = clearest(failures)
        if not any_ties and clarity(failure) <= Clarity.TIE:
            graver = self.failures([one.case for one in failures], any_ties=True)
            any_ties, only_ties = bool(graver), not graver
            failure = clearest(graver or failures)

        def ask(request: Json) -> Outcome | None:
            if not self.allows(request):
                return None
            outcome = self.outcome(named("further question", request), any_ties)
            return None if outcome.crash else outcome

        before = earlier[: earlier.index(failure.case["request"])]
        if kept := history(failure, before, ask):
            return self.mismatch(failure, [kept], [])
        if failure.crash:  # on another request, it might crash for another reason
            return self.mismatch(failure, self.own_leads(failure, failure, ask), [])
        smallest, sizes, _ = shrink(failure, ask)
        found = self.own_leads(failure, smallest, ask) or leads(smallest, ask)
        if only_ties and clarity(smallest) <= Clarity.TIE:
            found.append(_ANY_TIES)
        return self.mismatch(smallest, found, sizes_text(sizes))

    def crashed(self, failure: Outcome, lines: list[str], inputs: object) -> Mismatch:
        error = failure.crash
        if isinstance(error, NotAHash):
            headline = f"{self.name} gave an answer of the wrong form: {error}."
            return Mismatch.of([headline, *lines], inputs)
        headline = f"{self.name} raised {type(error).__name__}: {error}"
        return Mismatch.of([headline, *lines], inputs, error)
