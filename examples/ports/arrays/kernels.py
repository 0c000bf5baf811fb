"""The NumPy port's compiled inner loops.

Activations are whole numbers of 2^-20 (R2), so sums are exact in any order. A
wiring is an n x c array whose rows ascend and are padded at the end with EMPTY.

No compiled function hands a new array to Python: numba runs Python code to do that,
and a Ctrl-C that is waiting then comes out as a SystemError. Plain functions make
the arrays, and compiled ones fill them.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Array = NDArray[Any]
EMPTY = -1
_F = TypeVar("_F", bound=Callable[..., Any])


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """numba's cache only saves time, so nothing that is wrong with it should stop the work."""

    def load_overload(self, *signature: Any) -> Any:
        try:
            return super().load_overload(*signature)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()  # so that what is compiled now can take its place
            return None

    def save_overload(self, *compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(*compiled)


def _compiled(function: _F) -> _F:
    # A clone and a wheel import this file under two names, which must not share a cache.
    function.__qualname__ = f"{__name__}.{function.__qualname__}"
    compiled = numba.njit(error_model="numpy", nogil=True)(function)
    with suppress(RuntimeError):  # there is no folder that numba may write its cache to
        compiled._cache = _ForgivingCache(function)  # where cache=True puts numba's own
    return cast(_F, compiled)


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
def _sample(state: Array, size: int, places: Array, taken: Array) -> None:
    """Fill `places` with distinct numbers below size. `taken` is all False before and after."""
    found = 0
    while found < len(places):
        place = np.int64(draw(state) % np.uint64(size))
        if not taken[place]:
            taken[place] = True
            places[found] = place
            found += 1
    for place in places:
        taken[place] = False


def connect(m: int, n: int, c: int, state: Array) -> Array:
    """Each KC's PNs, in the order drawn."""
    slots = np.empty((n, c), np.int32)
    _connect(slots, m, state, np.zeros(m, bool))
    return slots


@_compiled
def _connect(slots: Array, m: int, state: Array, taken: Array) -> None:
    for j in range(len(slots)):
        _sample(state, m, slots[j], taken)


def expand(
    slots: Array, degree: Array, state: Array, growth: str = "richest", times: int = 1
) -> Array:
    """Wire in `times` PNs, in place, and return the longer degree array."""
    longer: Array = np.concatenate([degree, np.zeros(times, np.int64)])
    scratch = np.empty(len(slots), np.int32), np.empty(len(slots), np.int32)
    _expand(
        slots, longer, len(degree), state, growth == "random", *scratch, np.zeros(len(slots), bool)
    )
    return longer


@_compiled
def _expand(
    slots: Array,
    degree: Array,
    first: int,
    state: Array,
    at_random: bool,
    pool: Array,
    chosen: Array,
    taken: Array,
) -> None:
    n, c = slots.shape
    vacancies = n * c
    for i in range(first):
        vacancies -= degree[i]
    for newcomer in range(first, len(degree)):
        quota = n * c // (newcomer + 1)
        found = 0
        if vacancies == 0:
            _sample(state, n, chosen[:quota], taken)
        else:
            for is_free in True, False:  # the KCs with a free slot come first
                size = 0
                for j in range(n):
                    pool[size] = j
                    size += (slots[j, c - 1] == EMPTY) == is_free
                drawn = chosen[found : min(quota, found + size)]
                _sample(state, size, drawn, taken)
                for k in range(len(drawn)):
                    drawn[k] = pool[drawn[k]]
                found += len(drawn)
        for j in chosen[:quota]:
            s = 0
            if slots[j, c - 1] == EMPTY:
                while slots[j, s] != EMPTY:
                    s += 1
                slots[j, s] = newcomer
                vacancies -= 1
                continue
            if at_random:
                s = int(np.int64(draw(state) % np.uint64(c)))
            else:
                for other in range(1, c):
                    if degree[slots[j, other]] > degree[slots[j, s]]:
                        s = other
            degree[slots[j, s]] -= 1
            for later in range(s, c - 1):
                slots[j, later] = slots[j, later + 1]
            slots[j, c - 1] = newcomer
        degree[newcomer] = quota


# === Tokenising ==============================================================


@_compiled
def number_pieces(
    text: Array, table: Array, store: Array, starts: Array, known: int, found: Array
) -> tuple[int, int]:
    """Put the number of each piece before a space in `found`. Returns their count, and `known`.

    Piece k, from 1 to `known`, stands with its space at store[starts[k]:], and the hash
    table leads to k. A new piece joins them.
    """
    size, start, digest = 0, 0, np.uint64(0)
    for end in range(len(text)):
        if text[end] != 32:
            digest = (digest + text[end]) * np.uint64(0x9E3779B97F4A7C15)
            continue
        slot = (digest >> np.uint64(32)) * np.uint64(len(table)) >> np.uint64(32)
        while start < end:  # try slots until one has this piece
            if table[slot] == 0:
                known += 1
                table[slot], starts[known + 1] = known, starts[known] + end + 1 - start
                for k in range(end + 1 - start):
                    store[starts[known] + k] = text[start + k]
            at, there = start, starts[table[slot]] - start
            while at <= end and text[np.uint64(at)] == store[np.uint64(there + at)]:
                at += 1
            if at > end:
                found[size] = table[slot]
                size += 1
                break
            slot = (slot + np.uint64(1)) % np.uint64(len(table))
        start, digest = end + 1, np.uint64(0)
    return size, known


@_compiled
def spell_out(pieces: Array, words: Any, starts: Any, numbers: Array, times: Array) -> int:
    """Put words[starts[k]:starts[k + 1]] in `numbers` for each piece k, and count them."""
    size = 0
    for k in pieces:
        for place in range(starts[k], starts[k + 1]):
            numbers[size] = words[place]
            times[words[place]] += 1
            size += 1
    return size


# === Counting ================================================================
#
# A text is an array of PNs. Among m PNs, the number m stands for a word outside the
# vocabulary, and m + 1 for the end of a document.


def group(ids: Array, m: int) -> tuple[Array, Array]:
    """A counting sort: word i stands at places[starts[i]:starts[i + 1]]."""
    places, starts = np.empty(len(ids), np.int32), np.zeros(m + 4, np.int64)
    _group(ids, places, starts)
    return places, starts[: m + 2]


@_compiled
def _group(ids: Array, places: Array, starts: Array) -> None:
    for i in ids:
        starts[i + 2] += 1
    for i in range(1, len(starts)):
        starts[i] += starts[i - 1]
    for p in range(len(ids)):  # starts[i + 1] moves from where word i starts to where it ends
        places[starts[ids[p] + 1]] = p
        starts[ids[p] + 1] += 1


def count_row(
    ids: Array,
    places: Array,
    old: int,
    weights: Array,
    row: tuple[Array, Array],
    dense: Array,
    order: Array,
) -> tuple[tuple[Array, Array], float]:
    """One word's sparse row after its new windows, and how much they have added to it.

    The word stands at `places`. Pairs within the first `old` ids are already counted.
    `dense`, which is all 0, and `order` are scratch with m + 1 entries. Taking a word
    at a time keeps every increment in the processor's cache.
    """
    pns, counts = row
    before = _spread(pns, counts, dense, order)
    size = _count(ids, places, old, weights, dense, order, len(pns))
    pns = order[:size].astype(np.uint16 if len(order) <= 2**16 else np.int32)  # to save memory
    counts = np.empty(size)
    return (pns, counts), _collect(pns, counts, dense) - before


@_compiled
def _spread(pns: Array, counts: Array, dense: Array, order: Array) -> float:
    total = 0.0
    for k in range(len(pns)):
        dense[np.uint32(pns[k])] = counts[k]
        order[k] = pns[k]
        total += counts[k]
    return total


@_compiled
def _collect(pns: Array, counts: Array, dense: Array) -> float:
    total = 0.0
    for k in range(len(pns)):
        i = np.uint32(pns[k])
        counts[k], dense[i] = dense[i], 0.0
        total += counts[k]
    return total


@_compiled
def _count(
    ids: Array, places: Array, old: int, weights: Array, dense: Array, order: Array, size: int
) -> int:
    """Add in the order that the reference does, since fractions round by their order.

    `order[:size]` lists the contexts met. Unsigned indices spare numba a test for negatives.
    """
    window, outside, end = len(weights), len(dense) - 1, len(dense)
    dense[outside] = 1.0  # it soaks up its counts, and never looks new
    oldest = 0  # places[oldest:k + 1] are the word's places that are in reach
    for k in range(len(places)):
        p = int(places[k])
        word = ids[p]

        # The word meets those before it, back to the start of the window or the document.
        first = max(0, p - window)
        for q in range(first, p):
            first = max(first, q + 1 if ids[np.uint64(q)] == end else 0)
        while places[oldest] < first:
            oldest += 1
        if p >= old:
            for d in range(p - first):
                i, weight = np.uint32(ids[np.uint64(p - 1 - d)]), weights[d]
                if dense[i] == 0:
                    order[size] = i
                    size += 1
                dense[i] += weight
                if i == word:  # its earlier self meets it too
                    dense[i] += weight

        # Until its next place, each later word meets it at all its places in reach.
        stop = min(p + window + 1, places[k + 1] if k + 1 < len(places) else len(ids))
        for q in range(p + 1, stop):
            i = np.uint32(ids[np.uint64(q)])
            if i == end:
                break
            if q < old:
                continue
            if dense[i] == 0:
                order[size] = i
                size += 1
            dense[i] += weights[np.uint64(q - 1 - p)]
            if oldest < k:
                while q - places[np.uint64(oldest)] > window:
                    oldest += 1
                for earlier in range(k - 1, oldest - 1, -1):
                    dense[i] += weights[np.uint64(q - 1 - places[np.uint64(earlier)])]
    return size


# === Hashing =================================================================


@_compiled
def sum_if_exact(values: Array) -> float:
    """The sum, or NaN if any step of it was rounded."""
    total, exact = 0.0, True
    for value in values:
        before, total = total, total + value
        exact &= (total - before == value) & (total - value == before)
    return total if exact else math.nan


def ln(counts: Array) -> Array:
    return log(1 + counts)


def ppmi(counts: Array, word_total: float, context_totals: Array, total: float) -> Array:
    ratio = np.ones(len(counts))  # where a context was never counted, x is ln 1
    np.divide(counts * total, word_total * context_totals, out=ratio, where=context_totals > 0)
    return log(np.maximum(ratio, 1))


def surprise(counts: Array, word_total: float, context_totals: Array, total: float) -> Array:
    expected = word_total * context_totals / (total or 1)
    ratio = np.where(context_totals > 0, (counts + 0.1) / (expected + 0.1), 1)
    return log(np.maximum(ratio, 1)) ** 2


def log(values: Array) -> Array:
    """The C library's logarithm, as Python's is. NumPy's own may differ in the last bit."""
    logs = np.empty(len(values))
    _log(values, logs)
    return logs


@_compiled
def _log(values: Array, logs: Array) -> None:
    for k in range(len(values)):
        logs[k] = 0.0 if values[k] == 1 else math.log(values[k])


@_compiled
def project_sparse(pns: Array, x: Array, kcs: Array, starts: Array, y: Array) -> None:
    """Add one word's active PNs to y. PN i feeds kcs[starts[i]:starts[i + 1]]."""
    for k in range(len(pns)):
        i, x_i = np.int64(pns[k]), x[k]
        if x_i != 0:
            for j in kcs[starts[i] : starts[i + 1]]:
                y[j] += x_i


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
    """Mark the hn highest positive values, by narrowing the range that the bar lies in.

    That sorts nothing, and each count is a loop that the processor does in vectors.
    """
    # The bar is the lowest number from 0 up that at most hn values are above (R5).
    low, above_low = -1, len(y) + 1
    bar, above_bar = _highest_up_to(y, np.iinfo(y.dtype).max), 0
    guess = bar // 2
    while low + 1 < bar and above_bar < hn:
        above = _count_above(y, guess)
        learnt_nothing = above == (above_low if above > hn else above_bar)
        if above > hn:
            low, above_low = guess, above
        else:
            bar, above_bar = guess, above
        guess = (low + bar + 1) // 2
        if learnt_nothing:  # what is left may be one value, with many ties
            bar = _highest_up_to(y, bar)
            guess = bar - 1
    _mark_above(y, bar, won)

    # R4: the places that are left go to the lowest KCs at the bar, a stretch at a time.
    places_left = hn - above_bar if bar > 0 else 0
    start, length = 0, 1024
    while places_left > 0 and start < len(y):
        part = y[start : start + length]
        ties = _count_above(part, bar - 1) - _count_above(part, bar)
        if ties > places_left:
            length //= 2
        else:
            _mark_above(part, bar - 1, won[start:])
            places_left -= ties
            start += length


@_compiled
def _highest_up_to(y: Array, limit: Any) -> Any:
    """The highest value from 0 to the limit, or 0."""
    limit, zero = y.dtype.type(limit), y.dtype.type(0)
    highest = zero
    for j in range(len(y)):
        highest = max(highest, y[j] if y[j] <= limit else zero)
    return np.int64(highest)


@_compiled
def _count_above(y: Array, bar: Any) -> Any:
    bar, above = y.dtype.type(bar), np.int32(0)  # 64 bits would halve what a vector holds
    for j in range(len(y)):
        above = np.int32(above + (y[j] > bar))
    return above


@_compiled
def _mark_above(y: Array, bar: Any, won: Array) -> None:
    bar = y.dtype.type(bar)
    for j in range(len(y)):
        won[j] = y[j] > bar


def overlaps(bits: Array, query: Array) -> Array:
    """How many bits each row of uint64s shares with the query."""
    shared = np.zeros(len(bits), np.int64)
    _overlaps(bits, query, shared)
    return shared


@_compiled
def _overlaps(bits: Array, query: Array, shared: Array) -> None:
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
