"""FrozenFly: the hashes of a fly that has stopped learning, each as one integer."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NoReturn

from fruitfly import Wiring, _whole, _words

from ..common.changes import GROUPS
from .port import Port

WHY_NOT = (
    "a frozen fly keeps no counts, so it can only answer; to learn or to store more,"
    " load an archive that was made without --frozen"
)
_ones: Callable[[int], int] = getattr(int, "bit_count", lambda bits: bin(bits).count("1"))


def as_bits(winners: Sequence[int], n: int) -> bytes:
    """A bit for each KC, with KC 0 as the highest bit of the first byte.

    >>> as_bits([0, 9], n=12).hex()
    '8040'
    """
    row = bytearray(math.ceil(n / 8))
    for j in winners:
        row[j // 8] |= 128 >> j % 8
    return bytes(row)


class _NoCounts(Mapping[str, Any]):
    """`fly.counts` with its words, and nothing behind them."""

    def __init__(self, words: Mapping[str, object]) -> None:
        self._words = words

    def __getitem__(self, word: str) -> NoReturn:
        raise ValueError(WHY_NOT)

    def __contains__(self, word: object) -> bool:
        return word in self._words

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)


class FrozenFly(Port):
    """It answers as the whole fly did, and refuses whatever needs counts.

    `load_archive` makes one. `by_frequency` lists its words, the commonest first. Its
    `vocabulary`, if it had one, holds only the words that it met.
    """

    def __init__(
        self,
        about: Mapping[str, Any],
        bits: dict[str, int],
        by_frequency: list[str],
        wiring: Sequence[Sequence[int]],
    ) -> None:
        self._m, self.by_frequency = int(about["m"]), by_frequency
        vars(self).update({name: about[name] for name in ("f", "n", "c", "h", "window", "seed")})
        vars(self).update(vocabulary=frozenset(bits) if about["has_vocabulary"] else None)
        self.record = dict(about.get("record", {}))
        self._compares_as_written = bool(self.changed_steps() & GROUPS["comparing"])
        self.pns = {context: i for i, context in enumerate(about["contexts"])}
        self.counts = _NoCounts(bits)  # type: ignore[assignment]
        self._bits, self._wiring = bits, wiring

    @property
    def m(self) -> int:
        return self._m

    @cached_property
    def M(self) -> Wiring:  # type: ignore[override]
        return [list(M_j) for M_j in self._wiring]

    def hashes(self, words: Iterable[str]) -> dict[str, list[int]]:
        digits = 8 * math.ceil(self.n / 8)
        return {
            word: [one.start() for one in re.finditer("1", f"{self._bits[word]:0{digits}b}")]
            for word in _words(words)
        }

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        if self._compares_as_written:
            return super().most_similar(word, topn)
        topn = _whole("topn", topn, 0)
        a = self._bits[word]
        size_a = _ones(a)
        scores = [
            (other, math.sqrt(_ones(a & b) ** 2 / (size_a * _ones(b) or 1)))
            for other, b in self._bits.items()
            if other != word
        ]
        return sorted(scores, key=lambda pair: (-pair[1], pair[0]))[:topn]

    def __repr__(self) -> str:
        return f"<FrozenFly m={self.m} n={self.n}, knowing {len(self.counts):,} words>"

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise ValueError(WHY_NOT)

    def _not_kept(self) -> NoReturn:
        raise AttributeError("a frozen fly does not keep growth, contexts or weights")

    growth = contexts = weights = property(_not_kept)
    read = observe = admit = end_document = adapt = rewire = _refuse
    trace = hash_counts = state = _refuse
    context_totals = property(_refuse)
