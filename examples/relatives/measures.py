"""The 12 similarity measures of the slides, which follow Kiela & Clark (2014).

Higher always means more alike. Where a measure has no value, it raises a
ValueError that says why. The slides' six words, over leash, walk, run, owner,
leg and bark:

>>> dog, cat, lion = [3, 5, 1, 5, 4, 2], [0, 3, 3, 1, 5, 0], [0, 3, 2, 0, 1, 0]
>>> light, dark, car = [0, 0, 1, 0, 0, 0], [1, 0, 0, 2, 1, 0], [0, 0, 4, 3, 0, 0]
>>> pairs = (dog, cat), (dog, lion), (dog, dark), (cat, lion), (light, car)
>>> [round(cosine(u, v), 4) for u, v in pairs]
[0.7248, 0.6275, 0.7759, 0.8058, 0.8]
"""

import math
from statistics import fmean

from .vectors import Row, Vector, dot, plus, same_length, unit


def euclidean(u: Vector, v: Vector) -> float:
    """1 / (1 + √Σ(u_i - v_i)²)

    >>> euclidean([1, 2, 2], [0, 0, 0])  # 1 / (1 + 3)
    0.25
    """
    same_length(u, v)
    return 1 / (1 + math.dist(u, v))


def cityblock(u: Vector, v: Vector) -> float:
    """1 / (1 + Σ|u_i - v_i|).

    >>> cityblock([1, 5], [2, 3])  # 1 / (1 + 1 + 2)
    0.25
    """
    same_length(u, v)
    return 1 / (1 + sum(abs(a - b) for a, b in zip(u, v)))


def chebyshev(u: Vector, v: Vector) -> float:
    """1 / (1 + max|u_i - v_i|).

    >>> chebyshev([1, 5], [4, 3])  # 1 / (1 + 3)
    0.25
    """
    same_length(u, v)
    return 1 / (1 + max(abs(a - b) for a, b in zip(u, v)))


def cosine(u: Vector, v: Vector) -> float:
    """u · v / (|u| |v|)

    >>> cosine([3, 4], [1, 0])
    0.6
    """
    same_length(u, v)
    return dot(unit(u), unit(v))


def sparse_cosine(u: Row, v: Row) -> float:
    """The cosine of two rows of a matrix, without writing out their zeros.

    >>> sparse_cosine({"bark": 3, "run": 4}, {"bark": 1})
    0.6
    """
    lengths = math.hypot(*u.values()) * math.hypot(*v.values())
    if not lengths:
        raise ValueError("an empty row has no direction")
    return math.fsum(u[context] * v[context] for context in u.keys() & v.keys()) / lengths


def correlation(u: Vector, v: Vector) -> float:
    """cos(u - μ_u, v - μ_v). The slides divide by the lengths before centring.

    >>> round(correlation([1, 2, 3], [1, 3, 2]), 3)  # -1 0 1 and -1 1 0
    0.5
    """
    same_length(u, v)
    if min(u) == max(u) or min(v) == max(v):
        raise ValueError("a zero vector, or any whose values are all equal, has no correlation")
    mu_u, mu_v = fmean(u), fmean(v)
    return cosine([a - mu_u for a in u], [b - mu_v for b in v])


def dice(u: Vector, v: Vector) -> float:
    """2 Σ min(u_i, v_i) / Σ(u_i + v_i)

    >>> dice([1, 3], [2, 2])  # 2 · 3 / 8
    0.75
    """
    _amounts(u, v)
    return 2 * sum(map(min, u, v)) / (sum(u) + sum(v))


def jaccard(u: Vector, v: Vector) -> float:
    """u · v / (Σ(u_i + v_i) - u · v). The slides lack the subtraction.

    It needs weights from 0 to 1: with counts, the divisor can be negative.

    >>> jaccard([1, 1, 0, 1], [1, 0, 1, 1])  # 2 shared of 4
    0.5
    """
    _amounts(u, v)
    if max(*u, *v) > 1:
        raise ValueError("jaccard needs weights from 0 to 1; for counts, use jaccard2 or tanimoto")
    return dot(u, v) / (sum(u) + sum(v) - dot(u, v))


def jaccard2(u: Vector, v: Vector) -> float:
    """Σ min(u_i, v_i) / Σ max(u_i, v_i)

    >>> jaccard2([1, 3], [2, 2])  # 3 / 5
    0.6
    """
    _amounts(u, v)
    return float(sum(map(min, u, v)) / sum(map(max, u, v)))


def lin(u: Vector, v: Vector) -> float:
    """Σ_shared (u_i + v_i) / Σ(u_i + v_i). The slides sum over all contexts on top too.

    >>> lin([1, 3, 0], [0, 2, 4])  # (3 + 2) / 10
    0.5
    """
    _amounts(u, v)
    return sum(a + b for a, b in zip(u, v) if a and b) / (sum(u) + sum(v))


def tanimoto(u: Vector, v: Vector) -> float:
    """u · v / (|u|² + |v|² - u · v). The slides lack the squares.

    >>> tanimoto([1, 3], [2, 2])  # 8 / (10 + 8 - 8)
    0.8
    """
    _not_zero(u, v)
    return dot(u, v) / (dot(u, u) + dot(v, v) - dot(u, v))


def jensen_shannon(u: Vector, v: Vector) -> float:
    """1 - ½(D(u‖m) + D(v‖m)) / √(2 ln 2), with u and v scaled to sum to 1, and m their mean.

    >>> round(jensen_shannon([1, 0], [0, 1]), 3)  # 1 - ln 2 / √(2 ln 2)
    0.411
    """
    p, q = _distributions(u, v)
    m = [(a + b) / 2 for a, b in zip(p, q)]
    return 1 - (_kl(p, m) + _kl(q, m)) / 2 / math.sqrt(2 * math.log(2))


def alpha_skew(u: Vector, v: Vector, alpha: float = 0.99) -> float:
    """1 - D(u‖αv + (1 - α)u) / √(2 ln 2), scaled as above. It is not symmetric.

    >>> round(alpha_skew([1, 0], [0, 1]), 3)  # 1 - ln 100 / √(2 ln 2)
    -2.911
    """
    if not 0 <= alpha < 1:
        raise ValueError(f"alpha must be at least 0 and below 1, not {alpha}")
    p, q = _distributions(u, v)
    return 1 - _kl(p, plus([alpha * b for b in q], 1 - alpha, p)) / math.sqrt(2 * math.log(2))


def _kl(p: Vector, q: Vector) -> float:
    return sum(a * math.log(a / b) for a, b in zip(p, q) if a)


def _distributions(u: Vector, v: Vector) -> tuple[Vector, Vector]:
    _amounts(u, v)
    total_u, total_v = sum(u), sum(v)
    return [a / total_u for a in u], [b / total_v for b in v]


def _not_zero(u: Vector, v: Vector) -> None:
    same_length(u, v)
    if not any(u) or not any(v):
        raise ValueError("a zero vector has nothing to compare")


def _amounts(u: Vector, v: Vector) -> None:
    _not_zero(u, v)
    if min(*u, *v) < 0:
        raise ValueError("this measure compares amounts, so it takes no negative values")
