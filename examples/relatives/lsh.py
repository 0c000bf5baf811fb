"""Locality-sensitive hashes: the fly's, SimHash, and the fly with one of its parts taken away.

Each function makes a `Method` for inputs of m numbers. why.md says what they show.
"""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from statistics import fmean
from typing import Any, NamedTuple

from fruitfly import SplitMix64, connect, project, winner_takes_all

from .vectors import Vector, at_least, dot, unit

H = 0.08  # the share of KCs that win
_FLOAT = 32  # bits


class Method(NamedTuple):
    """A way to hash, and what one input costs it."""

    hash: Callable[[Vector], Any]
    similarity: Callable[[Any, Any], float]
    stored_bits: int
    operations: int  # the additions and multiplications of the projection


def winners(n: int) -> int:
    """How many of n KCs win.

    >>> winners(4000), winners(10)
    (320, 1)
    """
    return math.ceil(Fraction(str(H)) * n)


def fly(m: int, n: int, c: int = 20, h: float = H, seed: int = 0) -> Method:
    """The module's own three steps. Two hashes are as alike as the share of winners in common.

    >>> method = fly(m=4, n=6, c=2, h=0.333)
    >>> cat, kitten = method.hash([3, 2, 0, 0]), method.hash([3, 0, 0, 2])
    >>> f"{cat:06b}", f"{kitten:06b}", method.similarity(cat, kitten)  # KC 0 is on the right
    ('001001', '000011', 0.5)
    """
    M = connect(m, n, c, SplitMix64(seed))
    return Method(lambda x: _bits(winner_takes_all(project(x, M), h)), _overlap, n, n * c)


def simhash(m: int, bits: int, seed: int = 0) -> Method:
    """SimHash (Charikar 2002): each bit says on which side of a random plane the input lies.

    A plane parts two inputs with the chance angle / 180°, so at 90° half of the bits agree:

    >>> method = simhash(m=2, bits=2000)
    >>> round(method.similarity(method.hash([1, 0]), method.hash([0, 1])), 1)
    0.5
    """
    projection = _dense_projection(m, bits, seed)

    def signs(x: Vector) -> int:
        return _bits(j for j, y_j in enumerate(projection(x)) if y_j > 0)

    return Method(signs, lambda a, b: 1 - _ones(a ^ b) / bits, bits, 2 * m * bits)


def dense_fly(m: int, n: int, seed: int = 0) -> Method:
    """The fly without its sparse wiring: every KC hears every PN, as in SimHash."""
    projection = _dense_projection(m, n, seed)
    return Method(lambda x: _bits(winner_takes_all(projection(x), H)), _overlap, n, 2 * m * n)


def sums(m: int, n: int, c: int = 20, seed: int = 0) -> Method:
    """The fly without its winners' step: all n sums are kept, and compared by correlation.

    The plain cosine would mostly see that all the sums are positive.
    """
    at_least(2, n=n)
    M = connect(m, n, c, SplitMix64(seed))

    def centred(x: Vector) -> list[float]:
        y = project(x, M)
        mean = fmean(y)
        return unit([y_j - mean for y_j in y]) if min(y) < max(y) else [0.0] * n

    return Method(centred, dot, _FLOAT * n, n * c)


def _dense_projection(m: int, n: int, seed: int) -> Callable[[Vector], Sequence[float]]:
    """x -> R x, where every weight of R is drawn from the bell curve."""
    at_least(1, m=m, n=n)
    rng = random.Random(seed)
    by_input = [[rng.gauss(0, 1) for _ in range(n)] for _ in range(m)]

    def projection(x: Vector) -> Sequence[float]:
        if len(x) != m:
            raise ValueError(f"an input must have m = {m} numbers, not {len(x)}")
        firing = [x_i for x_i in x if x_i]  # leaving out the zeros only saves time
        weights = [row for x_i, row in zip(x, by_input) if x_i]
        return [dot(firing, column) for column in zip(*weights)]

    return projection


def _bits(ones: Iterable[int]) -> int:
    """One integer holds a whole hash, so that & and ^ compare two at once."""
    return sum(1 << j for j in ones)


def _ones(bits: int) -> int:
    return bin(bits).count("1")


def _overlap(a: int, b: int) -> float:
    """`fruitfly.cosine` for hashes that are integers."""
    both = _ones(a & b)
    return math.sqrt(both**2 / (_ones(a) * _ones(b))) if both else 0.0
