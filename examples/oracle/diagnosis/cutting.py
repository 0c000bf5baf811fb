"""Cutting a failing request down, to find the smallest sizes at which the replies differ."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Optional

from ..cases.ranges import check_request
from ..judging.outcomes import Outcome
from ..reference import RUNS, Json
from .sizes import SIZES, Size, without_unknown_words
from .suspects import parting

Ask = Callable[[Json], Optional[Outcome]]  # None if the port gives no reply


class Cut(NamedTuple):
    smallest: Outcome
    sizes: dict[str, int]  # those of `smallest` at which the replies agree if it is one less
    finished: bool  # or else the time ran out


def sizes_text(sizes: dict[str, int]) -> str:
    listed = ", ".join(f"{size:,} {noun}" for noun, size in sizes.items())
    which = "that" if len(sizes) == 1 else "any of these"
    return f"The replies still differ with {listed}. They agreed when we cut {which} by one."


def cut_down(failure: Outcome, ask: Ask, seconds: float) -> Cut:
    search = _Search(failure, ask, deadline=time.monotonic() + seconds)
    with suppress(TimeoutError):
        search.focus()
        for size in SIZES:  # small requests are quick, so first find the rough sizes
            search.lower_roughly(size)
        before = None
        while before is not search.smallest:
            before = search.smallest
            search.drop_steps()
            for size in SIZES:
                search.lower_exactly(size)
        return Cut(search.smallest, search.limits(), finished=True)
    return Cut(search.smallest, search.limits(), finished=False)


class _Search:
    def __init__(self, failure: Outcome, ask: Ask, deadline: float) -> None:
        self.smallest, self._ask, self._deadline = failure, ask, deadline
        self._agreed: list[Json] = []  # the requests that were answered rightly since it was found

    @property
    def _request(self) -> Json:
        request: Json = self.smallest.case["request"]
        return request

    def _fails(self, request: Json) -> bool:
        """Try a smaller request, and keep it if the replies differ."""
        request = without_unknown_words(request)
        if request == self._request or request in self._agreed:
            return False
        if time.monotonic() > self._deadline:
            raise TimeoutError
        try:
            if check_request(request):
                return False
        except ValueError:  # as when a wiring has lost a PN that the text needs
            return False
        outcome = self._ask(request)
        if outcome and outcome.wrong:
            self.smallest, self._agreed = outcome, []
            return True
        if outcome:
            self._agreed.append(request)
        return False

    def focus(self) -> None:
        """End a run at its first wrong step, and try that without the other questions."""
        case, got = self.smallest
        where = self._request["stage"] in RUNS and parting(case["request"], case["reply"], got)
        if not where:
            return
        *earlier, last = self._request["steps"][: where["step"]]
        changes = [step for step in earlier if step["op"] not in ("hash", "hash-counts", "nearest")]
        one_word = {**last, "words": [where["word"]]} if last["op"] == "hash" else last
        for steps in [*changes, one_word], [*changes, last], [*earlier, last]:
            if self._fails({**self._request, "steps": steps}):
                return

    def lower_roughly(self, size: Size) -> None:
        """Try 1, 2, 3, 5, 9, 17 and so on, since a limit is most often a power of two."""
        now = size.measure(self._request)
        for less in [1, *(2**bits + 1 for bits in range(now.bit_length()))]:
            if less >= now or self._fails(size.lower(self._request, less)):
                return

    def lower_exactly(self, size: Size) -> None:
        now = size.measure(self._request)
        if now < 2 or not self._fails(size.lower(self._request, now - 1)):
            return
        too_few = 0
        while (now := size.measure(self._request)) > too_few + 1:
            middle = (too_few + now) // 2
            if not self._fails(size.lower(self._request, middle)):
                too_few = middle

    def drop_steps(self) -> None:
        """Leave out stretches of a run, and then single steps unless there are very many."""
        stretch = len(self._request.get("steps", [])) // 2
        while stretch > len(self._request.get("steps", [])) // 64:
            start = 0
            while start < len(steps := self._request["steps"]):
                fewer = steps[:start] + steps[start + stretch :]
                if not self._fails({**self._request, "steps": fewer}):
                    start += stretch
            stretch //= 2

    def limits(self) -> dict[str, int]:
        """The sizes at which one less was tried and answered rightly, the largest first."""
        found = {}
        for size in SIZES:
            now = size.measure(self._request)
            if (
                now > 1
                and without_unknown_words(size.lower(self._request, now - 1)) in self._agreed
            ):
                found[size.noun] = now
        return dict(sorted(found.items(), key=lambda pair: -pair[1]))
