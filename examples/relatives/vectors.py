"""The arithmetic that the models share: sparse rows are dicts, dense vectors are lists."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from operator import mul

from fruitfly import Counts

Vector = Sequence[float]
Vectors = dict[str, list[float]]  # word -> dense vector
Row = Mapping[str, float]  # context -> weight


def at_least(low: float, **settings: float) -> None:
    """Refuse a setting by its name."""
    for name, value in settings.items():
        if not value >= low:
            raise ValueError(f"{name} must be at least {low}, not {value}")


def same_length(*vectors: Vector) -> None:
    """`zip` would silently cut the longer vectors short."""
    lengths = sorted(set(map(len, vectors)))
    if len(lengths) > 1:
        raise ValueError(f"vectors must have one length, not {lengths}")
    if not lengths or not lengths[0]:
        raise ValueError("expected at least one vector with at least one value")


def dot(u: Vector, v: Vector) -> float:
    """u · v = Σ u_i v_i

    >>> dot([1, 2], [3, 4])
    11
    """
    total: float = sum(map(mul, u, v))
    return total


def plus(u: Vector, a: float, v: Vector) -> list[float]:
    """u + a v

    >>> plus([1, 2], 10, [3, 4])
    [31, 42]
    """
    return [u_i + a * v_i for u_i, v_i in zip(u, v)]


def weighted_sum(weights: Row, vectors: Mapping[str, Vector]) -> list[float]:
    """Σ weight · vector, over the names that have a weight.

    >>> weighted_sum({"bark": 10, "run": 1}, {"bark": [1, 2], "run": [3, 4], "purr": [5, 6]})
    [13, 24]
    """
    amounts = list(weights.values())
    return [dot(amounts, column) for column in zip(*[vectors[name] for name in weights])]


def unit(u: Vector) -> list[float]:
    """u / |u|

    >>> unit([3, 4])
    [0.6, 0.8]
    """
    length = math.hypot(*u)
    if not length:
        raise ValueError("a zero vector has no direction")
    return [u_i / length for u_i in u]


def transpose(counts: Counts) -> Counts:
    """Let targets and contexts change places.

    >>> transpose({"dog": {"bark": 2, "run": 1}, "cat": {"run": 3}})
    {'bark': {'dog': 2}, 'run': {'dog': 1, 'cat': 3}}
    """
    columns: Counts = {}
    for target, row in counts.items():
        for context, value in row.items():
            columns.setdefault(context, {})[target] = value
    return columns


def without_zeros(counts: Counts) -> Counts:
    """The cells above 0, for a model that takes amounts. A row with none is left out.

    >>> without_zeros({"dog": {"bark": 2, "purr": 0}, "yak": {}})
    {'dog': {'bark': 2}}
    """
    kept: Counts = {}
    for target, row in counts.items():
        if not all(0 <= value < math.inf for value in row.values()):
            raise ValueError(f"the counts of {target!r} must be finite and not negative")
        if any(row.values()):
            kept[target] = {context: value for context, value in row.items() if value}
    return kept


def dense(counts: Counts, contexts: Sequence[str] | None = None) -> Vectors:
    """Rows as lists, over the given contexts or over all in the order first seen.

    >>> dense({"dog": {"bark": 2, "run": 1}, "cat": {"run": 3}})
    {'dog': [2, 1], 'cat': [0, 3]}
    """
    columns = list(transpose(counts)) if contexts is None else contexts
    return {target: [row.get(c, 0) for c in columns] for target, row in counts.items()}
