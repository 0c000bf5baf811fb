"""The quickest way from a text to a fly's counts."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from types import ModuleType
from typing import Any

import fruitfly
from fruitfly import Feedback, Fly

from ..common.changes import STEPS, changed_steps
from ..common.corpus import has_own_tokens, read_blocks, read_passages, tokens_of
from ..common.spool import Spool

_WORTH_COMPILED = 3 * 10**6  # bytes of text, against which numba's start is small


def spool(
    paths: Sequence[str],
    encoding: str = "utf-8",
    tokenized: bool = False,
    lines: bool = False,
    module: ModuleType = fruitfly,
) -> Spool:
    """The files' tokens, numbered by compiled code if that is installed and repays its start."""
    size = sum(os.path.getsize(path) if os.path.isfile(path) else math.inf for path in paths)
    if size >= _WORTH_COMPILED and not has_own_tokens(module, tokenized):
        with suppress(ImportError):
            from .arrays.spool import CompiledSpool
            from .arrays.threads import read_ahead

            blocks = read_blocks(paths, encoding, "tokenising", tokenized)
            has_a_pipe = size == math.inf  # Ctrl-C could not stop a thread that waits for one
            return CompiledSpool(blocks if has_a_pipe else read_ahead(blocks), tokenized, lines)
    return Spool(read_passages(paths, encoding, "tokenising", tokenized, lines, module))


class Reading:
    """One pass of a fly over a text. If it is stopped, `tokens_read` says how far it came.

    The text is passages, or a Spool. A NumpyFly needs only a Spool's `words` and `blocks`.
    """

    def __init__(self, fly: Fly, text: Any, module: ModuleType = fruitfly) -> None:
        self._fly: Any = fly
        self._text, self._module = text, module
        self.tokens_read = 0

    def learn(
        self,
        t: float | Fraction | None = None,
        every: int | Iterable[int] | None = None,
        measure: Callable[[int], object] | None = None,
    ) -> list[Feedback]:
        """As the module's `learn`."""
        fly, text, every = self._fly, self._text, None if every == 0 else every
        if hasattr(fly, "reader") and hasattr(text, "blocks"):
            rounds = []
            for tokens_read in self._read_numbers_with_pauses(every):
                if measure is not None:
                    measure(tokens_read)
                if t:
                    rounds.append(fly.adapt(t))
            return rounds

        if isinstance(text, Spool):
            # Words outside the vocabulary are all alike to `read`, unless that has been changed.
            is_edited = changed_steps(self._module) == STEPS
            text = text.passages(vocabulary=None if is_edited else fly.vocabulary)
        counter = itertools.count(1)  # never 0, so compress lets every token through
        tokens = itertools.compress(tokens_of(text, fly.end_document), counter)
        try:
            return list(self._module.learn(fly, tokens, t or 0, every, measure))
        finally:
            self.tokens_read = next(counter) - 1

    def _read_numbers_with_pauses(self, every: int | Iterable[int] | None) -> Iterator[int]:
        import numpy as np

        read = self._fly.reader(self._text.words)
        listed = iter(sorted(set(every)) if isinstance(every, Iterable) else ())
        pauses = itertools.count(every, every) if isinstance(every, int) else listed
        pause, last_pause = next(pauses, None), None
        for numbers in map(np.asarray, self._text.blocks()):
            at_end = self.tokens_read + int(np.count_nonzero(numbers))  # 0 is no token
            while pause is not None and pause <= at_end:
                cut = (numbers != 0).cumsum().searchsorted(pause - self.tokens_read, "right")
                read(numbers[:cut])
                numbers, self.tokens_read = numbers[cut:], pause
                yield pause
                pause, last_pause = next(pauses, None), pause
            read(numbers)
            self.tokens_read = at_end
        if not isinstance(every, Iterable) and last_pause != self.tokens_read:
            yield self.tokens_read
