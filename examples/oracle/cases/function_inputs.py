"""The inputs that assert_same_hashes gives to a function, from small to large."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from fruitfly import Fly, SplitMix64, Wiring, connect, flatten, project

from ..judging.in_process import Options

Rows = list[list[float]]
_SIX = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]  # Figure 1's size
_SAMPLE = 70  # words of the text


class Input(NamedTuple):
    about: str
    X: Rows
    M: Wiring
    k: int


def flattened(counts: Rows, options: Options) -> Rows:
    """A context's total, which only some choices of f need, is the sum of its column."""
    totals = [math.fsum(column) for column in zip(*counts)]
    return [flatten(row, options.settings.get("f", "ln"), totals) for row in counts]


def inputs(raw: bool, options: Options) -> Iterator[Input]:
    """With `raw`, X holds counts. Only the made-up rows are built to break float32."""
    if options.overlap is None:
        for one in _made_up(uneven=options.t > 0):
            yield one if raw else one._replace(X=flattened(one.X, options))
    yield from _from_text(raw, options)


def _made_up(uneven: bool) -> Iterator[Input]:
    rng = SplitMix64(0)

    def rows(how_many: int, m: int, values: list[float]) -> Rows:
        return [[values[rng.next() % len(values)] for _ in range(m)] for _ in range(how_many)]

    yield Input("two words", [[15, 5, 2, 1], [1, 8, 12, 3]], _SIX, 2)
    yield Input("tied KCs", rows(9, 4, [1, 2]), connect(4, 40, 2, rng), 7)
    yield Input("words with few contexts", [[0, 0, 0, 7], [0, 0, 0, 0], [1, 0, 2, 0]], _SIX, 4)
    for _ in range(40):
        m, n = 2 + rng.next() % 9, 2 + rng.next() % 70
        X = rows(1 + rng.next() % 5, m, [0, 0, 0.5, 1, 2, 3, 5, 300, 70_000])
        M = connect(m, n, 1 + rng.next() % m, rng)
        yield Input("random counts", X, M, 1 + rng.next() % (n - 1))
    close: list[float] = [10**8 + 37 * step for step in range(8)]
    yield Input("large counts that differ little", rows(9, 7, close), connect(7, 31, 3, rng), 11)
    if uneven:
        M = [M_j[: j % 4] for j, M_j in enumerate(connect(9, 41, 3, rng))]
        yield Input("a wiring after feedback", rows(9, 9, [0, 1, 4, 9, 50]), M, 12)
    yield Input("many words", rows(1101, 9, [0, 1, 2, 4, 9, 50]), connect(9, 19, 3, rng), 5)
    yield Input("many KCs", rows(2, 99, list(range(50))), connect(99, 40_000, 2, rng), 3200)


def _from_text(raw: bool, options: Options) -> Iterator[Input]:
    fly = Fly(**options.settings)
    fly.read(options.tokens)
    ranked = options.settings["vocabulary"]
    words = ranked[:9] + ranked[9 :: 1 + len(ranked) // _SAMPLE]
    unused = [0] * (fly.m - len(fly.pns))
    counts = [[fly.counts[word].get(context, 0) for context in fly.pns] + unused for word in words]
    flat = [flatten(row, fly.f, fly.context_totals) for row in counts]
    X, k = counts if raw else flat, math.ceil(Fraction(str(fly.h)) * fly.n)

    text = "the text" if options.is_own else "an ordinary text"
    yield Input(text, X, fly.M, k)
    y = project(flat[0], fly.M)
    crowded = [fly.M[j] for j in sorted(range(fly.n), key=y.__getitem__)]
    yield Input(f"{text}, with one word's winners side by side", X[:3], crowded, k)
    if options.t > 0:
        fly.adapt(options.t, words)
        yield Input(f"{text}, after feedback", X[::3], fly.M, k)
