"""Hellinger PCA (Lebret & Collobert 2014).

A word is a probability distribution over its contexts. Take the root of every
probability, and the straight distance between two words becomes √2 times their
Hellinger distance. Principal components then keep as much of that distance as k
dimensions can. A word's frequency drops out, so a rare kitten is just a cat:

>>> counts = {"cat": {"purr": 90, "eat": 160}, "kitten": {"purr": 9, "eat": 16}}
>>> counts["piano"] = {"keys": 5}
>>> vectors = hellinger_pca(counts, k=1)
>>> [round(math.dist(vectors["cat"], vectors[word]), 3) for word in ("kitten", "piano")]
[0.0, 1.414]
"""

import math

from fruitfly import Counts

from ..svd import svd
from ..vectors import Vectors
from ..weighting import Cell, weigh
from .lsa import lsa


def hellinger_pca(counts: Counts, k: int, rounds: int = 20) -> Vectors:
    """Each word's place along the k principal components. `rounds` are those of `svd`."""
    roots = weigh(counts, _root_of_probability)
    return lsa(svd(roots, k, rounds, centre=True))


def _root_of_probability(c: Cell) -> float:
    """w = √P(context | target)"""
    return math.sqrt(c.f_ij / c.f_i)
