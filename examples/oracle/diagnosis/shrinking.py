"""Finding a small and clear request on which a program, a function or a class still fails."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..cases.function_inputs import FUNCTION
from ..cases.notation import PLAIN, WTA, hash_of
from ..judging.outcomes import Outcome
from ..judging.replay import parting
from ..reference import Json
from .experiments import Ask, behind
from .measures import clarity, wrong_hash
from .sizes import SIZES, Size, without_unknown_words

SEARCH = 30  # seconds, after which no smaller request is tried
_NOTABLE = 16  # a smaller size is as often needed by chance as it is a limit of the port's


class Shrunk(NamedTuple):
    smallest: Outcome
    sizes: dict[str, int]  # those of `smallest` at which the replies agree if it is one less
    finished: bool  # or else the time ran out


def sizes_text(sizes: dict[str, int]) -> list[str]:
    notable = [f"{size:,} {noun}" for noun, size in sizes.items() if size > _NOTABLE]
    which = "one less" if len(notable) == 1 else "one less of any of these"
    return [f"It has {', '.join(notable)}. With {which}, the answer is right."] if notable else []


def shrink(failure: Outcome, ask: Ask) -> Shrunk:
    search = _Search(failure, ask)
    with suppress(TimeoutError):
        search.focus()
        for size in SIZES:  # small requests are quick, so first find the rough sizes
            search.lower_roughly(size)
        before = None
        while before is not search.smallest:
            before = search.smallest
            search.focus()
            for size in sorted(SIZES, key=lambda size: size.measure(search.request)):
                search.lower_exactly(size)
            search.simplify()
            for size in reversed(SIZES):
                search.drop_stretches(size)
        return Shrunk(search.smallest, search.limits(), finished=True)
    return Shrunk(search.smallest, search.limits(), finished=False)


class _Search:
    def __init__(self, failure: Outcome, ask: Ask) -> None:
        self.smallest, self._clarity, self._ask = failure, clarity(failure), ask
        self._deadline = time.monotonic() + SEARCH
        self._tried: list[Json] = []  # in vain, since `smallest` was found
        self._agreed: list[Json] = []  # those of them that were answered rightly

    @property
    def request(self) -> Json:
        request: Json = self.smallest.case["request"]
        return request

    def _fails(self, request: Json, clearer_by: int = 0) -> bool:
        """Try another request, and keep it if it fails at least as clearly."""
        request = without_unknown_words(request)
        if request == self.request or request in self._tried:
            return False
        if time.monotonic() > self._deadline:
            raise TimeoutError
        outcome = self._ask(request)
        if outcome and outcome.wrong and (found := clarity(outcome)) >= self._clarity + clearer_by:
            self.smallest, self._clarity, self._tried, self._agreed = outcome, found, [], []
            return True
        self._tried.append(request)
        if outcome and not outcome.wrong:
            self._agreed.append(request)
        return False

    def focus(self) -> None:
        """Look behind the failure, and then try what is wrong without the rest."""
        if probe := behind(self.smallest):
            self._fails(probe.request, clearer_by=1)
        for request in _cores(self.smallest):
            if self._fails(request):
                return

    def _keeps_only(self, size: Size, first: int) -> bool:
        return self._fails(size.without(self.request, range(first, size.measure(self.request))))

    def lower_roughly(self, size: Size) -> None:
        """Try 1, 2, 3, 5, 9, 17 and so on, since a limit is most often a power of two."""
        now = size.measure(self.request)
        for less in [1, *(2**bits + 1 for bits in range(now.bit_length()))]:
            if less >= now or self._keeps_only(size, less):
                return

    def lower_exactly(self, size: Size) -> None:
        now = size.measure(self.request)
        if now < 2 or not self._keeps_only(size, now - 1):
            return
        too_few = 0
        while (now := size.measure(self.request)) > too_few + 1:
            middle = (too_few + now) // 2
            if not self._keeps_only(size, middle):
                too_few = middle

    def simplify(self) -> None:
        for key, plain in {"f": "ln", "vocabulary": None, **PLAIN}.items():
            if key in self.request:
                self._fails({**self.request, key: plain})

    def drop_stretches(self, size: Size) -> None:
        """Leave out halves, quarters and so on, down to single items unless there are many."""
        stretch = size.measure(self.request) // 2
        while stretch > size.measure(self.request) // 32:
            start = 0
            while start + stretch <= size.measure(self.request) > stretch:
                if not self._fails(size.without(self.request, range(start, start + stretch))):
                    start += stretch
            stretch //= 2

    def limits(self) -> dict[str, int]:
        """The sizes at which one less was tried and answered rightly, the largest first."""
        found = {}
        for size in SIZES:
            if (now := size.measure(self.request)) > 1:
                one_less = size.without(self.request, range(now - 1, now))
                if without_unknown_words(one_less) in self._agreed:
                    found[size.noun] = now
        return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def _cores(failure: Outcome) -> Iterator[Json]:
    """A run up to its first wrong step, or two KCs that compete, the smallest first."""
    request = failure.case["request"]
    if where := parting(failure):
        *earlier, last = request["steps"][: where["step"]]
        changes = [step for step in earlier if step["op"] not in ("hash", "hash-counts", "nearest")]
        one_word = hash_of([where["word"]]) if last["op"] == "hash" else last
        for steps in changes, [*changes, one_word], [*changes, last], [*earlier, last]:
            yield {**request, "steps": steps}
    elif (found := wrong_hash(failure)) and found.missing() and found.extra():
        pair = sorted([found.missing()[0], found.extra()[0]])
        if request["stage"] == WTA:
            yield {**request, "y": [found.y[j] for j in pair], "h": [1, 2]}
        if request["stage"] == FUNCTION:
            two_kcs = {**request, "M": [found.M[j] for j in pair], "k": 1}
            yield from [{**two_kcs, "X": [request["X"][found.place]]}, two_kcs]
