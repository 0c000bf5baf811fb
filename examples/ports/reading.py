"""The quickest way from a text to a fly's counts."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from fractions import Fraction
from types import ModuleType

import fruitfly
from fruitfly import Feedback, Fly

from ..common.changes import STEPS, changed_steps
from ..common.corpus import Passage, tokens_of
from ..common.spool import Spool


class Reading:
    """One pass of a fly over a text. If it is stopped, `tokens_read` says how far it came."""

    def __init__(
        self, fly: Fly, text: Spool | Iterable[Passage], module: ModuleType = fruitfly
    ) -> None:
        self._fly, self._text, self._module = fly, text, module
        self.tokens_read = 0

    def learn(
        self,
        t: Fraction | None = None,
        every: int | None = None,
        measure: Callable[[int], object] | None = None,
    ) -> list[Feedback]:
        """As the module's `learn`."""
        fly, passages = self._fly, self._text
        if isinstance(passages, Spool):
            # Words outside the vocabulary are all alike to `read`, unless that has been changed.
            is_edited = changed_steps(self._module) == STEPS
            passages = passages.passages(vocabulary=None if is_edited else fly.vocabulary)
        counter = itertools.count(1)  # never 0, so compress lets every token through
        tokens = itertools.compress(tokens_of(passages, fly.end_document), counter)
        try:
            return list(self._module.learn(fly, tokens, t or 0, every or None, measure))
        finally:
            self.tokens_read = next(counter) - 1
