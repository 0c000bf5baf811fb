"""Lab 1: what each exercise is tried on, smallest input first. mistakes-lab1.txt has the hints."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from itertools import combinations, product
from statistics import mean
from typing import Any

import fruitfly as ff

from .trials import Exercise, Trial, close, in_any_order


def _unordered(args: tuple[Any, ...], expected: list[int]) -> Trial:
    return Trial(args, expected, lambda got: sorted(got) == expected)


def _about(args: tuple[Any, ...], measured: float) -> Trial:
    shown = f"about {measured:.3g}, measured on a real fly"
    return Trial(args, shown, lambda got: close(got, measured, within=0.08 * measured))


def _lists(values: Any, longest: int, shortest: int = 1) -> Iterator[list[Any]]:
    return (list(v) for k in range(shortest, longest + 1) for v in product(values, repeat=k))


def _subsets(size: int) -> list[list[int]]:
    return [list(s) for k in range(size + 1) for s in combinations(range(size), k)]


def _window_counts() -> Iterator[Trial]:
    def non_zero(counts: Mapping[str, Mapping[str, float]]) -> dict[tuple[str, str], float]:
        return {(w, context): n for w in counts for context, n in counts[w].items() if n}

    def trial(text: str, window: int) -> Trial:
        fly = ff.Fly(m=1, n=1, c=1, window=window)
        fly.read(list(text))
        right = non_zero(fly.counts)
        return Trial((list(text), window), fly.counts, lambda got: non_zero(got) == right)

    return (trial(t, w) for t in ["ab", "abc", "aa", "abab", "abcde", "a", ""] for w in (1, 2, 3))


def _flatten() -> Iterator[Trial]:
    for counts in [1], [0], [15, 5, 0], [0, 1000, 2], []:
        yield Trial((counts,), [round(x_i, 6) for x_i in ff.flatten(counts)])


def _project() -> Iterator[Trial]:
    for M in _lists([[1], [0, 2], [], [0, 1, 2]], 4):
        yield Trial(([1.5, 20, 300], M), ff.project([1.5, 20, 300], M))


def _winner_takes_all() -> Iterator[Trial]:
    for y, h in product(
        _lists([2, 1.5, 0], 4, 2), [Fraction(1, 2), Fraction(1, 3), Fraction(3, 4)]
    ):
        yield _unordered((y, h), ff.winner_takes_all(y, h))


def _similarity() -> Iterator[Trial]:
    for a, b in product(_subsets(3)[1:] + [[]], repeat=2):
        yield Trial((a, b), ff.cosine(a, b))


def _connect() -> Iterator[Trial]:
    def trial(m: int, n: int, c: int) -> Trial:
        def accepts(M: Any) -> bool:
            rows = [tuple(sorted(M_j)) for M_j in M]
            possible, drawn = list(combinations(range(m), c)), Counter(rows)
            even = n < 1000 or all(0.7 < drawn[row] * len(possible) / n < 1.3 for row in possible)
            return len(rows) == n and drawn.keys() <= set(possible) and even

        wanted = f"{n} lists of {c} different PNs from 0 to {m - 1}"
        wanted += ", each possible list about equally often" * (n >= 1000)
        return Trial((m, n, c, random.Random(1)), wanted, accepts)

    return (trial(*sizes) for sizes in [(3, 2, 3), (3, 6, 2), (5, 4, 1), (4, 2400, 2)])


def _predict_degree() -> Iterator[Trial]:
    for m, n, c in (20, 100, 3), (50, 300, 7), (30, 900, 2):
        fly = ff.Fly(m=10, n=n, c=c)
        fly.read(map(str, range(m)))
        yield _about((m, n, c), mean(ff.connectivity(fly.M, m)))


def _predict_similarity() -> Iterator[Trial]:
    rng = random.Random(1)
    for h in 0.1, 0.25, 0.4:
        fly, words = ff.Fly(m=300, n=600, c=4, h=h), [str(k) for k in range(24)]
        for word in words:
            fly.observe(word, {str(i): rng.random() for i in range(300)})
        yield _about((h,), mean(fly.similarity(a, b) for a, b in combinations(words, 2)))


def _kl_divergence() -> Iterator[Trial]:
    for P, h in product([0.75, 0.25, 0.0, 1.0], [0.25, 0.08]):
        yield Trial((P, h), ff.kl_divergence(P, h))


def _most_divergent() -> Iterator[Trial]:
    for V in [*_lists([0.0, 0.25, 0.5, 4.0], 5, 3), [0.0] * 6 + [5.0, 10.0]]:
        if all(abs(v - ff.cutoff(V)) > 1e-9 for v in V) or not any(V):  # rounding is not the lesson
            yield _unordered((V,), ff.most_divergent(V))


def _overconnectivity() -> Iterator[Trial]:
    for M in [[0], [1]], [[0, 1], [1], [1]], [[0, 1], [0], [1], [0]]:
        for C, i in product(_subsets(len(M))[1:] + [[]], range(3)):
            yield Trial((M, C, i), float(ff.F_over(M, C, 3)[i]))


def _disconnect() -> Iterator[Trial]:
    def trial(M: list[list[int]], C: list[int], F: list[int]) -> Trial:
        right = ff.disconnect(M, C, list(map(Fraction, F)), 2)
        return Trial((M, C, F, 2), right, lambda got: list(map(sorted, got)) == right)

    for F in _lists([3, 2, 1], 3):
        yield from (trial([list(range(len(F))), [0]], C, F) for C in ([0], [1], [0, 1], []))


def _ppmi() -> Iterator[Trial]:
    for args in (4, 10, 20, 100), (1, 10, 20, 100), (2, 10, 20, 100), (3, 7, 5, 41):
        yield Trial(args, ff.running_ppmi(*args))


def _novelty() -> Iterator[Trial]:
    for seen, winners in product(_lists([[0], [0, 1], [2]], 3, 0), [[0], [0, 1], []]):
        wins = Counter(j for earlier in seen for j in earlier)
        yield Trial((winners, seen), mean([math.ldexp(1, -wins[j]) for j in winners] or [0]))


def _draws(M: Any, m: int, n: int, c: int, rng: random.Random) -> Any:
    """What does not depend on chance in a wiring. Only a large one shows which draws can come."""
    if not isinstance(M[0], Collection):
        return len(M)
    sizes = sorted({len(M_j) for M_j in M})
    if len(M) < 1000:
        return [len(M), sizes if n >= 1000 else []]
    pns = {i for M_j in M for i in M_j}
    kinds = len({tuple(sorted(M_j)) for M_j in M})
    if kinds == 1 or len(pns) > 100:
        return [len(M), sizes, kinds == 1]
    has_repeats = any(len(set(M_j)) < len(M_j) for M_j in M)
    return [len(M), sizes, sorted(pns), has_repeats, kinds]


def _rows_in_any_order(M: Any, *args: Any) -> Any:
    return [sorted(M_j) for M_j in M]


_WIRING = [[0, 1], [1, 2, 3], [1, 3], [0, 1, 4], [2], [1, 4], [3]]

# fmt: off
EXERCISES = [
    Exercise("window_counts", "1. Counting",
        "Check both ends of the window, the start of the text, and words that come twice.",
        _window_counts,
        probes=[(list(text), w) for text in ("abacabdeafa", "abbcdcbe") for w in (1, 2, 4)]),
    Exercise("flatten", "2. Flattening",
        "Work out ln(1 + count) for each count by hand, and compare.", _flatten,
        probes=[([7, 3, 40, 3],), ([2, 9],), ([4, 0, 0, 1, 6],)]),
    Exercise("project", "4. Projection",
        "M[j] holds positions in x. There is one sum for each KC.", _project,
        probes=[([3, 0.5, 70, 11, 1900], _WIRING), ([2, 5, 17, 61], [[3, 1], [2]])]),
    Exercise("winner_takes_all", "5. Winner takes all",
        "Print the number of winners and your ranking. Then check the ties and the zeros.",
        _winner_takes_all, essence=in_any_order,
        probes=[(y, Fraction(k, 10)) for k in (1, 3, 5, 8) for y in (
            [3, 9, 0.25, 7, 5, 8, 4], [0, 6, 4, 0, 6, 0.5, 9, 4, 0, 4])]),
    Exercise("similarity", "5. Winner takes all",
        "Print the number of shared KCs, and what you divide it by.", _similarity,
        probes=[([1, 4, 6, 9, 12], [0, 4, 9]), ([3, 5], [2, 3, 5, 7, 8, 11, 13])]),
    Exercise("connect", "3. Wiring",
        "A KC never has a PN twice, and every KC makes its own draw.", _connect, essence=_draws,
        probes=[(5, 3000, 3, random.Random(2)), (6, 1500, 2, random.Random(3))]),
    Exercise("predict_degree", "6. Growing",
        "How many connections are there in all, and who shares them?", _predict_degree,
        probes=[(7, 1000, 3), (130, 47, 11)]),
    Exercise("predict_similarity", "5. Winner takes all",
        "Take one winner of the first word. How likely is it to win for the second?",
        _predict_similarity, probes=[(0.07,), (0.83,)]),
    Exercise("kl_divergence", "8. Finding the lazy cells",
        "There are two terms, and either can be 0 ln 0. Print each.", _kl_divergence,
        probes=[(0.1, 0.3), (0.4, 0.05), (0.6, 0.2), (0.03, 0.6)]),
    Exercise("most_divergent", "8. Finding the lazy cells",
        "Work out the bound by hand, and compare.", _most_divergent, essence=in_any_order,
        probes=[([scale * k**power for k in range(40)],)
            for scale in (0.003, 0.07, 1.3) for power in (0.5, 1, 2)]),
    Exercise("overconnectivity", "9. Cutting connections",
        "Both are shares, and each needs its own divisor. Print the two.", _overconnectivity,
        probes=[(_WIRING, C, i) for C in ([1, 3, 5], [2, 6], [0, 2, 3, 4]) for i in range(5)]),
    Exercise("disconnect", "9. Cutting connections",
        "Print i in the loop, and compare it with the PNs that the KC has.", _disconnect,
        keeps_input=True, essence=_rows_in_any_order,
        probes=[(_WIRING, C, [4, 2.5, 3, 0.5, 7, 1, 9], t) for C in ([1, 3], [0, 2, 5])
            for t in (1, 3)]),
    Exercise("ppmi", "12. A real novel",
        "Find the count that chance would give, and compare the real count with it.", _ppmi,
        probes=[(30, 40, 35, 900), (9, 50, 70, 1000), (2, 90, 60, 700), (17, 23, 19, 31)]),
    Exercise("novelty", "5. Winner takes all",
        "Find each winner's weight first: in how many of the seen hashes is it?", _novelty,
        probes=[(winners, _WIRING) for winners in ([1, 2, 7], [5, 4, 3, 0], [1])]),
]
# fmt: on
