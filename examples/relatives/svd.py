"""The truncated singular value decomposition, W ≈ U_k Σ_k V_kᵀ, of a sparse matrix.

Multiplying by W Wᵀ over and over turns any vectors towards the top columns of U.
Jacobi's rotations then pick those columns out of the space that the vectors span.
"""

import math
import random
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from fruitfly import Counts

from .vectors import Vector, Vectors, at_least, dot, plus, transpose, unit

_SPARE = 10  # extra vectors make the top k settle sooner


class SVD(NamedTuple):
    U: Vectors  # target -> k values
    sigma: list[float]  # descending
    V: Vectors  # context -> k values


def svd(W: Counts, k: int, rounds: int = 20, centre: bool = False) -> SVD:
    """Exact if k + 10 reaches the rank of W. Otherwise more rounds come closer.

    With `centre`, each column's mean is taken off it, which gives principal components.

    >>> U, sigma, V = svd({"dog": {"a": 3, "b": 4}, "cat": {"c": 2}}, k=2)
    >>> [round(s, 6) for s in sigma], round(U["dog"][0] * sigma[0] * V["b"][0], 6)
    ([5.0, 2.0], 4.0)
    """
    at_least(1, k=k, rounds=rounds)
    Wt = transpose(W)
    if k > min(len(W), len(Wt)):
        raise ValueError(f"rank {k} is larger than the data, which is {len(W)} by {len(Wt)}")
    times_W, times_Wt = _multiplier(W, list(Wt)), _multiplier(Wt, list(W))
    if centre:  # centring the vectors has the same effect, and leaves W sparse
        plain_W, plain_Wt = times_W, times_Wt
        times_W, times_Wt = (lambda x: _centred(plain_W(x))), (lambda x: plain_Wt(_centred(x)))
    rng = random.Random(0)
    Q = [[rng.random() - 0.5 for _ in W] for _ in range(min(k + _SPARE, len(W)))]
    for _ in range(rounds):
        Q = _orthonormal([times_W(times_Wt(q)) for q in Q])
    if len(Q) < k:
        raise ValueError(f"rank {k} is larger than the data, which has rank {len(Q)}")
    images = [times_W(times_Wt(q)) for q in Q]
    small = [[dot(q, image) for q in Q] for image in images]  # Qᵀ W Wᵀ Q
    U = [[dot(mix, row) for row in zip(*Q)] for mix in _eigenvectors(small)[:k]]
    scaled_V = [times_Wt(u) for u in U]  # Wᵀ u = σ v
    return SVD(
        dict(zip(W, map(list, zip(*U)))),
        [math.hypot(*v) for v in scaled_V],
        dict(zip(Wt, map(list, zip(*map(unit, scaled_V))))),
    )


def _multiplier(W: Counts, columns: list[str]) -> Callable[[Vector], list[float]]:
    """The function x -> W x."""
    place = {column: j for j, column in enumerate(columns)}
    rows = [(list(row.values()), [place[column] for column in row]) for row in W.values()]
    return lambda x: [dot(values, [x[j] for j in places]) for values, places in rows]


def _centred(x: Vector) -> list[float]:
    mean = sum(x) / len(x)
    return [x_i - mean for x_i in x]


def _orthonormal(vectors: list[list[float]]) -> list[list[float]]:
    """Gram–Schmidt. A vector that adds no new direction, beyond rounding, is dropped."""
    noise = 1e-11 * max((math.hypot(*v) for v in vectors), default=0)
    basis: list[list[float]] = []
    for v in vectors:
        for q in basis:
            v = plus(v, -dot(v, q), q)
        if math.hypot(*v) > noise:
            basis.append(unit(v))
    return basis


def _eigenvectors(B: list[list[float]]) -> list[list[float]]:
    """Of a positive definite matrix, largest first: rotate rows until all are orthogonal."""
    for _ in range(50):
        settled = True
        for i, j in combinations(range(len(B)), 2):
            u, v = B[i], B[j]
            if abs(dot(u, v)) > 1e-13 * math.hypot(*u) * math.hypot(*v):
                angle = math.atan2(2 * dot(u, v), dot(u, u) - dot(v, v)) / 2
                cos, sin = math.cos(angle), math.sin(angle)
                B[i], B[j] = plus([cos * a for a in u], sin, v), plus([cos * b for b in v], -sin, u)
                settled = False
        if settled:
            break
    return [unit(row) for row in sorted(B, key=lambda row: -dot(row, row))]
