"""COALS, the Correlated Occurrence Analogue to Lexical Semantics (Rohde et al. 2006).

It is HAL with the effect of frequency taken out. Count a window of four words, the
nearer the heavier; turn each count into a correlation; drop the negative ones, and
take the root of the rest. The authors' own example has these values:

>>> text = '''how much wood would a woodchuck chuck , if a woodchuck could chuck wood ?
... as much wood as a woodchuck would , if a woodchuck could chuck wood .'''
>>> a = coals(text.split())["a"]
>>> [round(a[context], 3) for context in ("woodchuck", "if", "would", "chuck")]
[0.31, 0.291, 0.262, 0.12]

They also keep only the most frequent contexts, and may end with an SVD. We do neither.
"""

import math
from collections.abc import Iterable, Iterator

from fruitfly import Counts

from ..contexts import Observation, pairs_within, tally
from ..vectors import Row
from ..weighting import Cell, chi_squared, weigh


def coals(tokens: Iterable[str], size: int = 4) -> Counts:
    """Rows for `row_correlation`."""
    return weigh(tally(_ramped_window(tokens, size)), _root_of_correlation)


def _ramped_window(tokens: Iterable[str], size: int) -> Iterator[Observation]:
    """As HAL's, but a context is the same on either side of the target."""
    for word, later, distance in pairs_within(tokens, size):
        yield word, {later: size + 1 - distance}
        yield later, {word: size + 1 - distance}


def _root_of_correlation(c: Cell) -> float:
    """w = √max(0, r), where r is the correlation of "this target" with "this context":

    r = (f f_ij - f_i f_j) / √(f_i (f - f_i) f_j (f - f_j)) = ±√(χ² / f)
    """
    above_chance = c.f * c.f_ij > c.f_i * c.f_j
    r = math.sqrt(chi_squared(c) / c.f) if above_chance else 0.0
    return math.sqrt(r)


def row_correlation(u: Row, v: Row, columns: int) -> float:
    """`measures.correlation` for two rows of so many columns, without writing out their zeros.

    >>> round(row_correlation({"a": 1, "b": 2}, {"a": 2, "b": 1}, columns=3), 3)  # 1 2 0, 2 1 0
    0.5
    """

    def covariance(a: Row, b: Row) -> float:
        products = math.fsum(a[context] * b[context] for context in a.keys() & b.keys())
        return products - math.fsum(a.values()) * math.fsum(b.values()) / columns

    if len(u.keys() | v.keys()) > columns:
        raise ValueError(f"these rows have more than {columns} columns")
    variances = covariance(u, u) * covariance(v, v)
    if variances <= 0:
        raise ValueError("a row whose values are all equal has no correlation")
    return covariance(u, v) / math.sqrt(variances)
