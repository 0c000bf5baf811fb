"""The inputs that assert_same_hashes gives to a function, from small to large."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from fruitfly import Fly, SplitMix64, Wiring, connect, flatten, project

from ..judging.in_process import Options
from ..reference import UNIT, Json
from .catalogue import large_cases, stored_cases
from .materials import USUAL_N, hub_wiring, knife_edges
from .notation import WTA

FUNCTION = "function"  # the stage of these requests, which no program gets
Rows = list[list[float]]
_SIX = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]  # Figure 1's size
_SAMPLE = 70  # words of the text


def flat_rows(request: Json) -> Rows:
    """A context's total, which only some flattenings need, is the sum of its column."""
    X: Rows = request["X"]
    if request["flattening"] is None:
        return X
    totals = [math.fsum(column) for column in zip(*X)]
    return [flatten(row, request["flattening"], totals) for row in X]


def inputs(raw: bool, options: Options) -> Iterator[Json]:
    """With `raw`, X holds counts. Only the made-up rows are built to break float32."""
    f = options.settings.get("f", "ln")
    if options.overlap is None:
        widest = f if raw else options.settings.get("f", "none")
        for flattening, made_up in (f, _made_up(f, options.t > 0)), (widest, _hard_to_rank()):
            for X, M, k in made_up:
                request = {"stage": FUNCTION, "X": X, "M": M, "k": k, "flattening": flattening}
                yield request if raw else {**request, "X": flat_rows(request), "flattening": None}
    for X, M, k in _from_text(raw, options):
        yield {"stage": FUNCTION, "X": X, "M": M, "k": k, "flattening": f if raw else None}


def _made_up(f: object, uneven: bool) -> Iterator[tuple[Rows, Wiring, int]]:
    rng = SplitMix64(0)

    def rows(how_many: int, m: int, values: list[float]) -> Rows:
        return [[values[rng.next() % len(values)] for _ in range(m)] for _ in range(how_many)]

    yield [[15, 5, 2, 1], [1, 8, 12, 3]], _SIX, 2
    yield [[15, 5, 2, 1], [1, 8, 12, 3]], _SIX[::-1], 2  # the same shape, and another wiring
    yield rows(9, 4, [1, 2]), connect(4, 40, 2, rng), 7  # many ties
    yield [[0, 0, 0, 7], [0, 0, 0, 0], [1, 0, 2, 0]], _SIX, 4  # silent KCs
    for _ in range(40):
        m, n = 2 + rng.next() % 9, 2 + rng.next() % 70
        X = rows(1 + rng.next() % 5, m, [0, 0, 0.5, 1, 2, 3, 5, 300, 70_000])
        yield X, connect(m, n, 1 + rng.next() % m, rng), 1 + rng.next() % (n - 1)
    close: list[float] = [10**8 + 37 * step for step in range(8)]
    yield rows(9, 7, close), connect(7, 31, 3, rng), 11
    if uneven:
        M = [M_j[: j % 4] for j, M_j in enumerate(connect(9, 41, 3, rng))]
        yield rows(9, 9, [0, 1, 4, 9, 50]), M, 12
    if f in ("ln", "ppmi", "surprise"):
        table = knife_edges(str(f))
        contexts = list({context: None for row in table.values() for context in row})
        X = [[row.get(context, 0) for context in contexts] for row in table.values()]
        yield X, [[i] for i in range(len(contexts))] * 2, len(table["w0"])
    yield rows(1101, 9, [0, 1, 2, 4, 9, 50]), connect(9, 19, 3, rng), 5
    yield rows(4201, 3, [0, 0, 1, 2]), connect(3, 9, 2, rng), 5  # with repeated and empty rows
    yield rows(3, 300, list(range(50))), hub_wiring(300, 3), 320
    yield rows(2, 99, list(range(50))), connect(99, 40_000, 2, rng), 3200


def _hard_to_rank() -> Iterator[tuple[Rows, Wiring, int]]:
    """The cases of winner-takes-all, with a PN for each value of y."""
    for case in stored_cases(WTA) + large_cases(WTA):
        y, h = case["request"]["y"], Fraction(*case["request"]["h"])
        k = math.ceil(h * len(y))
        pns = {y_j: i for i, y_j in enumerate(sorted(set(y)))}
        if k < len(y) <= USUAL_N:  # more would not fit a dense matrix
            yield [[max(0, y_j) / UNIT for y_j in pns]], [[pns[y_j]] for y_j in y], k


def _from_text(raw: bool, options: Options) -> Iterator[tuple[Rows, Wiring, int]]:
    fly = Fly(**options.settings)
    fly.read(options.tokens)
    ranked = options.settings["vocabulary"]
    words = ranked[:9] + ranked[9 :: 1 + len(ranked) // _SAMPLE]
    unused = [0] * (fly.m - len(fly.pns))
    counts = [[fly.counts[word].get(context, 0) for context in fly.pns] + unused for word in words]
    flat = [flatten(row, fly.f, fly.context_totals) for row in counts]
    X, k = counts if raw else flat, math.ceil(Fraction(str(fly.h)) * fly.n)

    yield X, fly.M, k
    y = project(flat[0], fly.M)
    yield X[:3], [fly.M[j] for j in sorted(range(fly.n), key=y.__getitem__)], k  # winners together
    if options.t > 0:
        fly.adapt(options.t, words)
        yield X[::3], fly.M, k
