"""The 13 weighting schemes of the slides, which follow Kiela & Clark (2014).

Each turns one non-zero cell of a target × context matrix into a weight. Where the
slides' formula has a slip, the usual definition stands here, with a note.

The examples weigh dog–bark in this matrix:

           bark  run
    dog       6    2
    cat       0    8
    car       0    4

>>> weigh({"dog": {"bark": 6, "run": 2}, "cat": {"run": 8}, "car": {"run": 4}}, lin98b)
{'dog': {'bark': 1.0986122886681098}, 'cat': {}, 'car': {}}
"""

from collections.abc import Callable
from math import log, log2, sqrt
from typing import NamedTuple

from fruitfly import Counts

from .vectors import transpose, unit, without_zeros


class Cell(NamedTuple):
    f_ij: float  # how often target i met context j
    f_i: float  # the total of row i: its length
    f_j: float  # the total of column j
    f: float  # the total of the matrix
    max_f: float  # the largest count in row i
    n_j: int  # how many targets met context j
    N: int  # how many targets there are


Scheme = Callable[[Cell], float]

DOG_BARK = Cell(f_ij=6, f_i=8, f_j=6, f=20, max_f=6, n_j=1, N=3)


def weigh(counts: Counts, scheme: Scheme) -> Counts:
    """A new matrix of weights. Zeros are left out, so a row may come back empty."""
    rows = without_zeros(counts)
    for target in counts:
        if target not in rows:
            raise ValueError(f"{target!r} has an empty row: there is nothing to weigh")
    columns = transpose(rows)
    f_j = {context: sum(column.values()) for context, column in columns.items()}
    f = sum(f_j.values())
    for target, row in rows.items():
        f_i, max_f = sum(row.values()), max(row.values())
        w = [scheme(Cell(row[j], f_i, f_j[j], f, max_f, len(columns[j]), len(rows))) for j in row]
        if scheme is atc and any(w):
            w = unit(w)
        rows[target] = {context: w_ij for context, w_ij in zip(row, w) if w_ij}
    return rows


def none(c: Cell) -> float:
    """w = f_ij

    >>> none(DOG_BARK)
    6
    """
    return c.f_ij


def tf_idf(c: Cell) -> float:
    """w = ln f_ij · ln(N / n_j). A count of 1 weighs nothing.

    >>> round(tf_idf(DOG_BARK), 3)  # ln 6 · ln 3
    1.968
    """
    return log(c.f_ij) * log(c.N / c.n_j)


def tf_icf(c: Cell) -> float:
    """w = ln f_ij · ln(f / f_j). The slides' N must here count occurrences, as f_j does.

    >>> round(tf_icf(DOG_BARK), 3)  # ln 6 · ln(20/6)
    2.157
    """
    return log(c.f_ij) * log(c.f / c.f_j)


def okapi_bm25(c: Cell) -> float:
    """w = f_ij / (0.5 + 1.5 L + f_ij) · ln((N - n_j + 0.5) / (n_j + 0.5))

    L is the row's length over the mean length, which the slides garble. They also
    have f_ij for the last n_j.

    >>> round(okapi_bm25(DOG_BARK), 3)  # L = 1.2: 6/8.3 · ln(2.5/1.5)
    0.369
    """
    L = c.f_i / (c.f / c.N)
    return c.f_ij / (0.5 + 1.5 * L + c.f_ij) * log((c.N - c.n_j + 0.5) / (c.n_j + 0.5))


def atc(c: Cell) -> float:
    """w = (0.5 + 0.5 f_ij / max_f) · ln(N / n_j); `weigh` then scales the row to length 1.

    >>> round(atc(DOG_BARK), 3)  # 1 · ln 3
    1.099
    """
    return (0.5 + 0.5 * c.f_ij / c.max_f) * log(c.N / c.n_j)


def ltu(c: Cell) -> float:
    """w = (ln f_ij + 1) · ln(N / n_j) / (0.8 + 0.2 L), with L as in okapi_bm25.

    >>> round(ltu(DOG_BARK), 3)  # (ln 6 + 1) · ln 3 / 1.04
    2.949
    """
    L = c.f_i / (c.f / c.N)
    return (log(c.f_ij) + 1) * log(c.N / c.n_j) / (0.8 + 0.2 * L)


def mi(c: Cell) -> float:
    """w = ln(P(t, c) / (P(t) P(c))). The slides have P(t | c) for the joint probability.

    >>> round(mi(DOG_BARK), 3)  # ln(.3 / (.4 · .3))
    0.916
    """
    P_tc, P_t, P_c = c.f_ij / c.f, c.f_i / c.f, c.f_j / c.f
    return log(P_tc / (P_t * P_c))


def positive_mi(c: Cell) -> float:
    """w = max(0, MI), which is the fly's `running_ppmi`.

    >>> positive_mi(DOG_BARK._replace(f_ij=2, f_j=14))  # dog–run is below chance
    0.0
    """
    return max(0.0, mi(c))


def t_test(c: Cell) -> float:
    """w = (P(t, c) - P(t) P(c)) / √(P(t) P(c)), again with the joint probability.

    >>> round(t_test(DOG_BARK), 3)  # (.3 - .12) / √.12
    0.52
    """
    P_tc, P_t, P_c = c.f_ij / c.f, c.f_i / c.f, c.f_j / c.f
    return (P_tc - P_t * P_c) / sqrt(P_t * P_c)


def chi_squared(c: Cell) -> float:
    """The 2 × 2 statistic of this target or another, with this context or another.

        w = f (f f_ij - f_i f_j)² / (f_i f_j (f - f_i) (f - f_j))

    It is 0 if there is no other target or no other context.

    >>> round(chi_squared(DOG_BARK), 3)  # 20 · 72² / (8 · 6 · 12 · 14)
    12.857
    """
    margins = c.f_i * c.f_j * (c.f - c.f_i) * (c.f - c.f_j)
    return c.f * (c.f * c.f_ij - c.f_i * c.f_j) ** 2 / margins if margins > 0 else 0.0


def lin98a(c: Cell) -> float:
    """w = ln(f_ij f / (f_i f_j)). With the logarithm, which the slides lack, it equals MI.

    >>> round(lin98a(DOG_BARK), 3)  # ln(120/48)
    0.916
    """
    return log(c.f_ij * c.f / (c.f_i * c.f_j))


def lin98b(c: Cell) -> float:
    """w = -ln(n_j / N)

    >>> round(lin98b(DOG_BARK), 3)  # ln 3
    1.099
    """
    return -log(c.n_j / c.N)


def gref94(c: Cell) -> float:
    """w = log₂(f_ij + 1) / log₂(n_j + 1). The slides add each 1 outside the logarithm.

    >>> round(gref94(DOG_BARK), 3)  # log₂ 7 / log₂ 2
    2.807
    """
    return log2(c.f_ij + 1) / log2(c.n_j + 1)
