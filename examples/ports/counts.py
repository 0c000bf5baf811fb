"""Any fly's counts as rows of two arrays, without a Python object for each if it has none."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from typing import Any, cast

from fruitfly import Fly

from .frozen import FrozenFly


def counts_are_floats(weights: Sequence[float] | None) -> bool:
    """Fly's are if its weights are. Following it gives a saved file the same bytes."""
    return bool(weights) and all(type(weight) is float for weight in weights or ())


def has_arrays(kind: type[Fly]) -> bool:
    """Whether this is NumpyFly, which cannot be named without importing NumPy."""
    return hasattr(kind, "from_state_in_arrays")


def state_in_arrays(fly: Fly) -> dict[str, Any]:
    """`fly.state()`, with each word's counts as its PNs and how often it met each."""
    kind: Any = type(fly)
    if has_arrays(kind):
        return dict(kind.state_in_arrays(fly))
    state: dict[str, Any] = kind.state(fly)
    for word, row in state["counts"].items():
        pns = array("i", map(fly.pns.__getitem__, row))
        state["counts"][word] = pns, array("d", row.values())
    return state


def by_frequency(fly: Fly) -> list[str]:
    """The words by the sum of their counts, largest first, with ties by spelling."""
    if isinstance(fly, FrozenFly):
        return fly.by_frequency
    if has_arrays(type(fly)):
        from .arrays.steps import exact_sum

        rows = cast(Any, fly.counts).rows()
        sums = {word: exact_sum(counts) for word, (_, counts) in rows.items()}
    else:
        sums = {word: math.fsum(row.values()) for word, row in fly.counts.items()}
    return sorted(sums, key=lambda word: (-sums[word], word))
