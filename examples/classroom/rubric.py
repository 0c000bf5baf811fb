"""What each exercise is tried on, smallest input first, and what counts as right."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import combinations, product
from statistics import mean
from typing import Any, NamedTuple

import fruitfly as ff


class Trial(NamedTuple):
    args: tuple[Any, ...]
    expected: Any  # shown to the student
    accepts: Callable[[Any], bool] | None = None  # without it, the answer must be `close`


class Exercise(NamedTuple):
    name: str
    section: str  # of tutorial.md
    hint: str
    trials: Callable[[], Iterator[Trial]]


def close(got: Any, expected: Any, within: float = 1e-5) -> bool:
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(close, got, expected))
    return bool(abs(got - expected) <= within)


def _in_any_order(args: tuple[Any, ...], expected: list[int]) -> Trial:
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
        yield _in_any_order((y, h), ff.winner_takes_all(y, h))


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
    for V in _lists([0.0, 0.25, 0.5, 4.0], 5, 3):
        if all(abs(v - ff.cutoff(V)) > 1e-9 for v in V) or not any(V):  # rounding is not the lesson
            yield _in_any_order((V,), ff.most_divergent(V))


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


# fmt: off
EXERCISES = [Exercise(trials.__name__[1:], section, hint, trials) for trials, section, hint in [
    (_window_counts, "1. Counting", "Check both ends of the window, and the start of the text."),
    (_flatten, "2. Flattening", "Which base is ln? And what should a count of 0 give?"),
    (_project, "4. Projection", "M[j] holds positions in x. There is one sum for each KC."),
    (_winner_takes_all, "5. Winner takes all",
        "Return positions, not values. Then check the rounding, the ties and the zeros."),
    (_similarity, "5. Winner takes all", "Hashes can differ in length, and can be empty."),
    (_connect, "3. Wiring", "A KC never has a PN twice, and every KC makes its own draw."),
    (_predict_degree, "6. Growing", "How many connections are there in all, and who shares them?"),
    (_predict_similarity, "5. Winner takes all",
        "Take one winner of the first word. How likely is it to win for the second?"),
    (_kl_divergence, "8. Finding the lazy cells", "There are two terms, and either can be 0 ln 0."),
    (_most_divergent, "8. Finding the lazy cells", "Work out the bound by hand, and compare."),
    (_overconnectivity, "9. Cutting connections", "Both are shares: each needs its own divisor."),
    (_disconnect, "9. Cutting connections", "Print i in the loop. Does it see every PN?"),
    (_ppmi, "12. A real novel", "A context rarer than chance must not count against a word."),
    (_novelty, "5. Winner takes all", "A KC that has won twice has been halved twice."),
]]
# fmt: on
