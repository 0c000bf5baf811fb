"""The compiled inner loops of numpy_port.py.

Activations are whole numbers of 2^-20 (R2), so sums are exact in any order. A
wiring is an n x c array whose rows ascend and are padded at the end with EMPTY.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
EMPTY = -1
_F = TypeVar("_F", bound=Callable[..., Any])


def _compiled(function: _F) -> _F:
    return cast(_F, numba.njit(cache=True, error_model="numpy")(function))


# === Wiring ==================================================================


@_compiled
def draw(state: Array) -> Any:
    """SplitMix64 on a state of one uint64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@_compiled
def _sample(state: Array, size: int, k: int, taken: Array) -> Array:
    """k distinct places below size. `taken` is scratch, all False before and after."""
    places = np.empty(k, np.int64)
    found = 0
    while found < k:
        place = np.int64(draw(state) % np.uint64(size))
        if not taken[place]:
            taken[place] = True
            places[found] = place
            found += 1
    taken[places] = False
    return places


@_compiled
def connect(m: int, n: int, c: int, state: Array) -> Array:
    slots = np.empty((n, c), np.int32)
    taken = np.zeros(m, np.bool_)
    for j in range(n):
        slots[j] = _sample(state, m, c, taken)
    return slots


@_compiled
def expand(slots: Array, degree: Array, state: Array) -> Array:
    """Wire in one PN, in place, and return the longer degree array."""
    n, c = slots.shape
    m = len(degree)
    quota = n * c // (m + 1)
    taken = np.zeros(n, np.bool_)
    if degree.sum() == n * c:
        chosen = _sample(state, n, quota, taken)
    else:
        free = np.flatnonzero(slots[:, c - 1] == EMPTY)
        full = np.flatnonzero(slots[:, c - 1] != EMPTY)
        first = free[_sample(state, len(free), min(quota, len(free)), taken)]
        chosen = np.concatenate((first, full[_sample(state, len(full), quota - len(first), taken)]))
    for j in chosen:
        row = slots[j]
        if row[c - 1] == EMPTY:
            row[np.argmin(row)] = m
            continue
        richest = 0
        for s in range(1, c):
            if degree[row[s]] > degree[row[richest]]:
                richest = s
        degree[row[richest]] -= 1
        for s in range(richest, c - 1):
            row[s] = row[s + 1]
        row[c - 1] = m
    return np.append(degree, quota)


# === Counting ================================================================


@_compiled
def group(ids: Array, m: int) -> tuple[Array, Array]:
    """A counting sort: word i stands at places[starts[i]:starts[i + 1]]."""
    starts = np.zeros(m + 2, np.int64)
    for i in ids:
        starts[i + 1] += 1
    starts = np.cumsum(starts)
    ends = starts.copy()
    places = np.empty(len(ids), np.int32)
    for p in range(len(ids)):
        places[ends[ids[p]]] = p
        ends[ids[p]] += 1
    return places, starts


@_compiled
def count_row(
    ids: Array,
    places: Array,
    old: int,
    weights: Array,
    row: tuple[Array, Array],
    dense: Array,
    order: Array,
) -> tuple[Array, Array, float]:
    """One word's sparse row after its new windows, and how much was added to it.

    Pairs within the first `old` ids are already counted. The last entry of the
    all-zero scratch row `dense` soaks up words outside the vocabulary. Taking a
    word at a time keeps every increment in the processor's cache.
    """
    pns, counts = row
    size, window, outside = len(pns), len(weights), len(dense) - 1
    for k in range(size):
        dense[np.uint32(pns[k])] = counts[k]
        order[k] = pns[k]
    dense[outside] = 1.0
    added = 0.0
    for p in places:
        first = max(0, p - window) if p >= old else old
        for q in range(first, min(len(ids), p + window + 1)):
            if q != p:
                i = np.uint32(ids[np.uint32(q)])
                weight = weights[np.uint32(abs(q - p) - 1)]
                order[np.uint32(size)] = i
                size += dense[i] == 0
                dense[i] += weight
                added += weight * (i != outside)
    counts = np.empty(size)
    for k in range(size):
        i = np.uint32(order[k])
        counts[k], dense[i] = dense[i], 0.0
    return order[:size].copy(), counts, added


# === Hashing =================================================================


@_compiled
def ln(counts: Array) -> Array:
    """The C library's log, as Python's is. NumPy's own may differ in the last bit."""
    x = np.empty(len(counts))
    for k in range(len(counts)):
        x[k] = math.log(1 + counts[k])
    return x


@_compiled
def ppmi(counts: Array, word_total: float, context_totals: Array, total: float) -> Array:
    x = np.zeros(len(counts))
    for k in range(len(counts)):
        ratio = counts[k] * total / (word_total * context_totals[k])
        if ratio > 1:
            x[k] = math.log(ratio)
    return x


@_compiled
def project(X: Array, slots: Array, Y: Array) -> None:
    """Y[b, j] for a batch of words X[i, b]. X's last row is 0, for EMPTY to point at.

    A PN's values for the whole batch lie together, so each add is a vector add.
    """
    n, c = slots.shape
    batch = X.shape[1]
    tile = np.empty((16, batch), X.dtype)
    for start in range(0, n, 16):
        width = min(16, n - start)
        for k in range(width):
            row, y = slots[start + k], tile[k]
            y[:] = 0
            for s in range(0, c - 3, 4):
                x0, x1, x2, x3 = X[row[s]], X[row[s + 1]], X[row[s + 2]], X[row[s + 3]]
                for b in range(batch):
                    y[b] += x0[b] + x1[b] + x2[b] + x3[b]
            for s in range(c - c % 4, c):
                x0 = X[row[s]]
                for b in range(batch):
                    y[b] += x0[b]
        for b in range(batch):
            out = Y[b, start:]
            for k in range(width):
                out[k] = tile[k, b]


@_compiled
def winners(y: Array, hn: int, won: Array) -> None:
    """Mark the hn highest positive values. Only one bucket of a histogram is sorted."""
    top = 0
    for j in range(len(y)):
        top = max(top, y[j])
    shift = 0
    while top >> shift >= 1024:
        shift += 1
    histogram = np.zeros((1024, 2), np.int32)  # two columns, so that repeats do not queue
    for j in range(len(y)):
        histogram[np.uint32(max(y[j], 0) >> shift), j & 1] += 1
    edge, above = top >> shift, 0
    while edge > 0 and above + histogram[edge, 0] + histogram[edge, 1] < hn:
        above += histogram[edge, 0] + histogram[edge, 1]
        edge -= 1
    low, high = max(1, edge << shift), (edge + 1) << shift
    for j in range(len(y)):
        won[j] = y[j] >= high
    close = np.empty(histogram[edge, 0] + histogram[edge, 1], np.int64)
    size = 0
    for j in range(len(y)):
        if np.uint64(y[j] - low) < np.uint64(high - low):
            close[size] = j
            size += 1
    close = close[:size]
    won[close[np.argsort(-y[close], kind="mergesort")[: hn - above]]] = True


@_compiled
def overlaps(bits: Array, query: Array) -> Array:
    """How many bits each row of uint64s shares with the query."""
    shared = np.zeros(len(bits), np.int64)
    for row in range(len(bits)):
        total = np.uint64(0)
        for k in range(len(query)):
            v = bits[row, k] & query[k]
            v -= (v >> np.uint64(1)) & np.uint64(0x5555555555555555)
            pairs = np.uint64(0x3333333333333333)
            v = (v & pairs) + ((v >> np.uint64(2)) & pairs)
            v = (v + (v >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
            total += (v * np.uint64(0x0101010101010101)) >> np.uint64(56)
        shared[row] = total
    return shared
