"""PackedFly: a faster fly that needs only the standard library. Read this port first.

The reference spends its time in `project`, adding n·c numbers for each word. But the
wiring is the same for every word, and a Python integer can be as long as we like. So
one integer holds a PN's activation for many words, each in a lane of its own, and one
addition serves them all. With lanes of three decimal digits:

      cat dog cow
      002 015 000    PN 0
    + 040 001 007    PN 1
    = 042 016 007    the KC that both feed

Activations are whole numbers of 2^-20 (R2), and the lanes are so wide that no sum
spills into its neighbour. The hashes are therefore the reference's, bit for bit.
If a step of hashing has been changed, the module hashes instead.
Run as a program, this file speaks the oracle's protocol.
"""

from __future__ import annotations

import math
import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import (
    Flattening,
    Fly,
    Wiring,
    _check_exact_sums,
    _check_finite,
    _exact,
    _flattening,
    _words,
)

from ..oracle.reference import Json, Reference, serve
from .port import Port

UNIT = 2**20
_LANES = 256  # words hashed together


def flatten(
    f: str | Flattening, counts: Mapping[int, float], context_totals: Sequence[float], total: float
) -> dict[int, int]:
    """x in units of 2^-20, for just the PNs that the word has met.

    >>> flatten("none", {7: 1.5}, context_totals=[2] * 8, total=16)
    {7: 1572864}
    """
    function = _flattening(f)
    word_total = math.fsum(counts.values())
    x = [function(c_i, word_total, context_totals[i], total) for i, c_i in counts.items()]
    _check_finite(x)
    return {i: round(x_i * UNIT) for i, x_i in zip(counts, x)}


def project(xs: Sequence[Mapping[int, int]], M: Wiring, m: int) -> Iterator[Sequence[int]]:
    """y for each word's x, with one addition per connection for all the words.

    >>> [list(y) for y in project([{0: 2, 1: 40}, {0: -15, 1: 1}], [[0, 1], [1]], m=2)]
    [[42, 40], [-14, 1]]
    """
    lanes = len(xs)
    largest_x = max(max(map(abs, x.values()), default=0) for x in xs)
    largest_y = largest_x * max(1, *map(len, M))
    kind, bits = ("i", 32) if largest_y < 2**31 else ("q", 64)

    # A negative lane would borrow from its neighbour. So each lane of a sum starts at the
    # middle of its range, which is its top bit. Flipping that bit converts between such a
    # lane and the signed numbers of an array.
    middle = sum(1 << (bits * lane + bits - 1) for lane in range(lanes))

    by_pn = array(kind, [0]) * (m * lanes)
    for lane, x in enumerate(xs):
        for i, x_i in x.items():
            by_pn[i * lanes + lane] = x_i
    packed = []
    for i in range(m):
        side_by_side = int.from_bytes(by_pn[i * lanes : (i + 1) * lanes], sys.byteorder)
        packed.append((side_by_side ^ middle) - middle)

    by_kc = array(kind)
    for M_j in M:
        y_j = sum([packed[i] for i in M_j], middle)  # the reference's line, for every word at once
        by_kc.frombytes((y_j ^ middle).to_bytes(lanes * bits // 8, sys.byteorder))
    return (by_kc[lane::lanes] for lane in range(lanes))


def winner_takes_all(y: Sequence[int], h: Fraction) -> list[int]:
    """The reference's winners, found without sorting the KCs that have no chance.

    >>> winner_takes_all([3, 5, 3, -1], Fraction(1, 2))
    [0, 1]
    """
    hn = math.ceil(h * len(y))
    sample = sorted(y[::16], reverse=True)
    guess = sample[min(hn // 12 + 8, len(sample) - 1)]  # some more than hn KCs should reach it
    for bar in max(guess, 1), 1:  # if too few do, every active KC takes part
        contenders = [j for j, y_j in enumerate(y) if y_j >= bar]
        if len(contenders) >= hn or bar == 1:
            break
    contenders.sort(key=y.__getitem__, reverse=True)  # R4: on a tie, the lower KC stays first
    return sorted(contenders[:hn])


def hash_together(fly: Fly, words: list[str]) -> Iterator[Sequence[int]]:
    """Each word's winners."""
    context_totals = [0] * fly.m if fly.f == "ln" else fly.context_totals  # ln has no use for them
    total, h = math.fsum(context_totals), _exact("h", fly.h)
    for start in range(0, len(words), _LANES):
        xs = []
        for word in words[start : start + _LANES]:
            counts = {fly.pns[context]: c_i for context, c_i in fly.counts[word].items()}
            x = flatten(fly.f, counts, context_totals, total)
            _check_exact_sums(max(map(abs, x.values()), default=0) / UNIT, fly.c, word)
            xs.append(x)
        for y in project(xs, fly.M, fly.m):
            yield array("i", winner_takes_all(y, h))


class PackedFly(Port):
    """A Fly that hashes many words at once. Ask for them together, with `hashes`.

    >>> fly = PackedFly(window=1)
    >>> fly.read("one cat sleeps one dog sleeps".split())
    >>> fly.hashes(fly.counts)["cat"] == fly.trace("cat").winners  # trace is the reference's
    True
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._as_written = self.hashes_as_written(self.changed_steps(), self.module.Fly.trace)

    def hashes(self, words: Iterable[str]) -> dict[str, list[int]]:
        words = list(_words(words))
        new = [word for word in dict.fromkeys(words) if word not in self.remembered]
        if new and not self._as_written:
            self.remembered.update(zip(new, hash_together(self, new)))
        return super().hashes(words)


class _Judged(PackedFly):
    is_judged = True


class _Stages(Reference):
    """The oracle's stages. Those that this port leaves to the reference are inherited."""

    def flatten(self, f: str, counts: list[float], context_totals: list[float]) -> Json:
        met = {i: c_i for i, c_i in enumerate(counts) if c_i}
        x = flatten(f, met, context_totals, math.fsum(context_totals))
        return {"x": [x.get(i, 0) for i in range(len(counts))]}

    def project(self, x: list[int], M: Wiring) -> Json:
        word, opposite = dict(enumerate(x)), {i: -x_i for i, x_i in enumerate(x)}
        _, y, _ = project([opposite, word, opposite], M, len(x))  # a spill would show
        return {"y": list(y)}

    def winner_takes_all(self, y: list[int], h: Fraction) -> Json:
        return {"winners": winner_takes_all(y, h)}


if __name__ == "__main__":
    serve(_Stages(fly=_Judged).answer)
