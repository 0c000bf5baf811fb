"""From word vectors to phrase vectors (Mitchell & Lapata 2008).

Of these, only the weighted sum can tell "dog bites man" from "man bites dog":

>>> dog, bites, man = [1, 0], [2, 2], [0, 1]
>>> add([dog, bites, man]) == add([man, bites, dog])
True
>>> weighted_sum([dog, bites, man], [3, 2, 1]), weighted_sum([man, bites, dog], [3, 2, 1])
([7, 5], [5, 7])
"""

import math
from collections.abc import Sequence

from ..vectors import Vector, dot, same_length


def add(vectors: Sequence[Vector]) -> list[float]:
    """p_i = u_i + v_i + …

    >>> add([[1, 2], [3, 4]])
    [4, 6]
    """
    return weighted_sum(vectors, [1] * len(vectors))


def average(vectors: Sequence[Vector]) -> list[float]:
    """The sum over the number of words. It points the same way, so cosines agree.

    >>> average([[1, 2], [3, 4]])
    [2.0, 3.0]
    """
    return [p_i / len(vectors) for p_i in add(vectors)]


def product(vectors: Sequence[Vector]) -> list[float]:
    """p_i = u_i · v_i · …, which keeps only the contexts that all words share.

    >>> product([[1, 2], [0, 4]])
    [0, 8]
    """
    same_length(*vectors)
    return [math.prod(values) for values in zip(*vectors)]


def weighted_sum(vectors: Sequence[Vector], weights: Vector) -> list[float]:
    """p_i = α u_i + β v_i + …

    >>> weighted_sum([[1, 2], [3, 4]], [10, 1])
    [13, 24]
    """
    same_length(*vectors)
    if len(weights) != len(vectors):
        raise ValueError(f"{len(vectors)} vectors need {len(vectors)} weights, not {len(weights)}")
    return [dot(weights, values) for values in zip(*vectors)]


def convolution(u: Vector, v: Vector) -> list[float]:
    """Circular convolution: p_i = Σ_j u_j v_(i - j mod n).

    >>> convolution([1, 2, 3], [0, 1, 0])  # this v turns u by one place
    [3, 1, 2]
    """
    same_length(u, v)
    return [sum(u[j] * v[i - j] for j in range(len(u))) for i in range(len(u))]
