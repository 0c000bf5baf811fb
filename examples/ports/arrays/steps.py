"""The paper's steps on arrays. A wiring is `slots`, as kernels.py describes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, cast

import numpy as np

from fruitfly import Flattening, Wiring

from . import kernels
from .kernels import EMPTY, Array

UNIT = 2**20


def to_slots(M: Sequence[Sequence[int]], c: int) -> Array:
    return np.array([[*M_j, *[EMPTY] * (c - len(M_j))] for M_j in M], np.int32)


def slots_if_tidy(M: Any, m: int, n: int, c: int) -> Array | None:
    """The slots, if M is n ascending lists of at most c of the m PNs, as the module makes it.

    >>> slots_if_tidy([[0, 2], [1]], m=3, n=2, c=2).tolist()
    [[0, 2], [1, -1]]
    """
    if type(M) is not list or len(M) != n or set(map(type, M)) != {list}:
        return None
    pns = list(itertools.chain.from_iterable(M))
    if set(map(type, pns)) != {int} or min(pns) < 0 or max(pns) >= m or max(map(len, M)) > c:
        return None
    slots = to_slots(M, c)
    earlier, later = slots[:, :-1], slots[:, 1:]
    return slots if ((earlier < later) | (later == EMPTY)).all() else None


def to_wiring(slots: Array) -> Wiring:
    return [row[: row.index(EMPTY)] if row[-1] == EMPTY else row for row in slots.tolist()]


def connect(m: int, n: int, c: int, state: Array) -> Array:
    return np.sort(kernels.connect(m, n, c, state), axis=1)


def connectivity(slots: Array, m: int) -> Array:
    return np.bincount(slots[slots != EMPTY], minlength=m)


def plain_numbers(values: Array) -> list[float]:
    """Python's own numbers, with the whole ones as ints.

    >>> plain_numbers(np.array([2.0, 2.5]))
    [2, 2.5]
    """
    return [int(value) if value.is_integer() else value for value in values.tolist()]


def exact_sum(values: Array) -> float:
    """math.fsum, which is needed only if a plain sum would round."""
    total = kernels.sum_if_exact(values)
    return math.fsum(values.tolist()) if math.isnan(total) else total


def flatten(f: str | Flattening, counts: Array, context_totals: Array, total: float) -> Array:
    """x for one word's non-zero counts, in units of 2^-20."""
    if f == "ln":
        x = kernels.ln(counts)
    elif f == "none":
        x = counts
    elif isinstance(f, str):
        named = {"ppmi": kernels.ppmi, "surprise": kernels.surprise}
        x = named[f](counts, exact_sum(counts), context_totals, total)
    else:
        word_total = exact_sum(counts)
        if hasattr(f, "ufunc"):  # made by numba.vectorize
            x = np.asarray(cast(Any, f)(counts, word_total, context_totals, total))
        else:
            pairs = zip(plain_numbers(counts), plain_numbers(context_totals))
            x = np.array([f(c_i, word_total, total_i, total) for c_i, total_i in pairs], float)
        if not np.isfinite(x).all():
            raise ValueError("f must return finite numbers")
    return cast(Array, np.rint(x * UNIT))


def _sum_type(xs: Iterable[Array], c: int) -> Any:
    """32 bits, which are faster, if every sum of c activations fits them."""
    largest = max(np.abs(x).max(initial=0) for x in xs)
    return np.int32 if largest * c < 2**31 else np.int64


def project(rows: Sequence[tuple[Array, Array]], slots: Array, m: int) -> Array:
    """y for each row (PNs, x). Each KC adds up its PNs, for all the rows at once."""
    dtype = _sum_type((x for _, x in rows), slots.shape[1])
    X = np.zeros((len(rows), m + 1), dtype)
    for b, (pns, x) in enumerate(rows):
        X[b, pns] = x
    Y = np.empty((len(rows), len(slots)), dtype)
    kernels.project(np.ascontiguousarray(X.T), slots, Y)
    return Y


class Axons:
    """The wiring seen from the PNs, so that a word pays only for those that are active."""

    def __init__(self, slots: Array, m: int) -> None:
        self._n, self._c = slots.shape
        places, self._starts = kernels.group(np.where(slots == EMPTY, m, slots).ravel(), m)
        self._kcs = (places // self._c).astype(np.uint32)

    def project(self, pns: Array, x: Array) -> Array:
        """One row of what `project` gives.

        >>> axons = Axons(to_slots([[0, 1], [1], [2]], c=2), m=3)
        >>> axons.project(np.array([1, 0], np.int32), np.array([40.0, 2.0])).tolist()
        [42, 40, 0]
        """
        y = np.zeros(self._n, _sum_type([x], self._c))
        kernels.project_sparse(pns, x.astype(y.dtype), self._kcs, self._starts, y)
        return y


def winner_takes_all(Y: Array, h: Fraction) -> Array:
    """Each row's winners as bits, padded to whole uint64s."""
    n = Y.shape[1]
    hn = math.ceil(h * n)
    won = np.zeros((len(Y), -(-n // 64) * 64), bool)
    for y, row in zip(Y, won):
        kernels.winners(y, hn, row)
    return np.packbits(won, axis=1).view(np.uint64)


def pack(hashes: Sequence[Sequence[int]], n: int) -> Array:
    """Each hash as a row of bits, as `winner_takes_all` gives them."""
    won = np.zeros((len(hashes), -(-n // 64) * 64), bool)
    for row, winners in zip(won, hashes):
        row[np.array(winners, int)] = True
    return np.packbits(won, axis=1).view(np.uint64)


def ones(bits: Array) -> Array:
    return np.flatnonzero(np.unpackbits(bits.view(np.uint8)).view(bool))


def unpack(bits: Array) -> list[int]:
    return cast("list[int]", ones(bits).tolist())


def cosines(bits: Array, query: Array) -> Array:
    sizes = kernels.overlaps(bits, ~np.zeros_like(query)) * kernels.overlaps(query[None], query)
    return cast(Array, np.sqrt(kernels.overlaps(bits, query) ** 2 / np.maximum(sizes, 1)))


def nearest(words: list[str], bits: Array, query: Array, topn: int) -> list[tuple[str, float]]:
    """The words whose rows of bits are most like the query. On a tie the earlier comes first."""
    scores = cosines(bits, query)
    return [(words[k], float(scores[k])) for k in np.argsort(-scores, kind="stable")[:topn]]


def divergence(bits: Array, n: int, h: float) -> tuple[Array, Array]:
    """P and V."""
    wins = np.zeros(n, np.int64)
    for start in range(0, len(bits), 255):
        block = np.unpackbits(bits[start : start + 255].view(np.uint8), axis=1, count=n)
        wins += block.sum(axis=0, dtype=np.uint8)
    P = wins / max(1, int(bits.any(axis=1).sum()))
    winning = P * kernels.log(np.where(P > 0, P / h, 1))
    losing = (1 - P) * kernels.log(np.where(P < 1, (1 - P) / (1 - h), 1))
    return P, winning + losing


def most_divergent(V: Array) -> tuple[float, Array]:
    """Eq. 1: the cutoff, and C."""
    mu = exact_sum(V) / len(V)
    cutoff = mu + math.sqrt(exact_sum((V - mu) ** 2) / len(V))
    return cutoff, np.flatnonzero(cutoff + 1e-12 < V)


def overconnectivity(slots: Array, C: Array, m: int) -> tuple[list[int], list[Fraction]]:
    """freq and F_over."""
    freq, degree = connectivity(slots[C], m).tolist(), connectivity(slots, m).tolist()
    return freq, [Fraction(f * len(slots), d * len(C) or 1) for f, d in zip(freq, degree)]


def disconnect(slots: Array, C: Array, F: list[Fraction], t: Fraction) -> list[tuple[int, int]]:
    """Delete in place, and list what went."""
    rows = slots[C]
    gone = np.array([0 < t <= F_i for F_i in F] + [False])[rows]
    deletions = list(zip(C[np.nonzero(gone)[0]].tolist(), rows[gone].tolist()))
    rows[gone] = EMPTY
    slots[C] = np.sort(rows.view(np.uint32), axis=1).view(np.int32)  # EMPTY sorts last
    return deletions
