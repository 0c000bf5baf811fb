"""Ports that compute in another way and are still right. The tests show that each passes.

Like the broken ports, each is the port Hasty with a part replaced.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from examples.oracle.broken import plain_sum, signed, unsigned
from examples.tests.oracle.shortcuts import Change
from fruitfly import Wiring


class Variation(NamedTuple):
    level: int  # the highest that it passes
    what: str
    replacements: dict[str, Callable[..., Any]]  # the arguments of Hasty


def _right(level: int, what: str, **parts: Callable[..., Any]) -> Variation:
    return Variation(level, what, parts)


def _kahan_sum(values: Iterable[float]) -> float:
    total = excess = 0.0
    for value in values:
        term = value - excess
        total, before = total + term, total
        excess = (total - before) - term
    return total


def _ppmi_by_differences(count: float, word: float, context: float, total: float) -> float:
    return max(0.0, math.log(count) + math.log(total) - math.log(word) - math.log(context))


def _kl_by_log1p(P_j: float, Q: float) -> float:
    wins = P_j * (math.log(P_j) - math.log(Q)) if P_j > 0 else 0.0
    losses = (1 - P_j) * (math.log1p(-P_j) - math.log1p(-Q)) if P_j < 1 else 0.0
    return wins + losses


def _is_untouched(word: str, since: list[Change], f: str) -> bool:
    rewired = any(change.grew or change.step["op"] == "adapt" for change in since)
    counted = {row for change in since for row in change.rows}
    uses_totals = f in ("ppmi", "surprise")
    return not rewired and not (counted if uses_totals else word in counted)


def _by_heap(active: list[int], k: int, y: list[int]) -> list[int]:
    heap: list[tuple[int, int]] = []  # the weakest winner so far is on top
    for j in active:
        push = heapq.heappush if len(heap) < k else heapq.heappushpop
        push(heap, (y[j], -j))
    return [-minus_j for _, minus_j in heap]


class _InvertedIndex:
    """Each active PN adds to the KCs that it feeds. The index is rebuilt for a changed wiring."""

    def __init__(self) -> None:
        self._M: Wiring = []
        self._kcs: dict[int, list[int]] = {}

    def __call__(self, x: list[int], M: Wiring) -> list[int]:
        if M != self._M:
            self._M, self._kcs = [list(M_j) for M_j in M], {}
            for j, M_j in enumerate(M):
                for i in M_j:
                    self._kcs.setdefault(i, []).append(j)
        y = [0] * len(M)
        for i, x_i in enumerate(x):
            for j in self._kcs.get(i, []) if x_i else []:
                y[j] += x_i
        return y


def _in_batches(words: list[str], hash_one: Callable[[str], list[int]]) -> list[list[int]]:
    """The batches are hashed last first, as threads might, and each word is hashed once."""
    distinct = list(dict.fromkeys(words))
    batches = [distinct[start : start + 64] for start in range(0, len(distinct), 64)]
    hashes = {word: hash_one(word) for batch in reversed(batches) for word in batch}
    return [hashes[word] for word in words]


# fmt: off
HARMLESS = {
    "log1p": _right(3, "ln(1 + c) is log1p(c)", ln=math.log1p),
    "log2": _right(3, "ln is log2 times ln 2", ln=lambda count: math.log2(1 + count) * math.log(2)),
    "ppmi-differences": _right(3, "PMI is a sum of four logarithms", ppmi=_ppmi_by_differences),
    "ppmi-shares": _right(3, "PMI divides one share by another",
        ppmi=lambda count, row, column, total: max(0, math.log(count / row / (column / total)))),
    "magic-rounding": _right(3, "x is rounded by adding and subtracting 2^52",
        rounded=lambda units: int(units + 2.0**52 - 2.0**52)),
    "double-sums": _right(3, "y is summed backwards, in doubles",
        add_up=lambda terms: int(plain_sum(reversed(terms)))),
    "wide-sort-key": _right(3, "y and the KC are packed into one 128-bit sort key",
        ranked=lambda active, y: sorted(active, key=lambda j: j - (y[j] << 16))),
    "kl-log1p": _right(3, "V uses differences of logarithms, and log1p", kl=_kl_by_log1p),
    "kahan-sums": _right(3, "Eq. 1 uses compensated sums", sum_of=_kahan_sum),
    "left-to-right": _right(2, "Eq. 1 uses plain sums", sum_of=plain_sum),
    "one-division": _right(3, "F and t are each one division of doubles",
        is_over=lambda pn, t: float(pn.F) >= float(t)),
    "two-roots": _right(2, "the similarity divides by each root in turn",
        cosine=lambda both, a, b: both / math.sqrt(a) / math.sqrt(b)),
    "narrowest-types": _right(3, "PNs, KCs, k, freq, degrees and the window have 16 unsigned bits",
        **dict.fromkeys(["PN", "KC", "k", "freq", "degree", "window"], unsigned(16))),
    "int64": _right(3, "x, y and the products that compare F with t have 64 signed bits",
        **dict.fromkeys(["x", "y", "product"], signed(64))),
    "careful-cache": _right(3, "a hash stays cached until its counts, totals or wiring change",
        is_fresh=_is_untouched),
    "batches": _right(3, "words are hashed in batches of 64, out of order", hash_all=_in_batches),
    "heap": _right(3, "a heap of k KCs finds the winners", strongest=_by_heap),
    "inverted-index": _right(3, "each active PN adds to its own KCs", sums=_InvertedIndex()),
}
# fmt: on
