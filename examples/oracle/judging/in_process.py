"""What the checks of a Python function and of a Python class share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple


class Mismatch(AssertionError):
    """A port's answer is not the reference's. `inputs` holds in full what the message shows."""

    inputs: Any = None

    @classmethod
    def of(cls, lines: Sequence[str], inputs: Any, cause: Exception | None = None) -> Mismatch:
        mismatch = cls("\n".join(lines))
        mismatch.inputs, mismatch.__cause__ = inputs, cause
        return mismatch


class NotAHash(Exception):
    """A port's answer has the wrong form."""


class Options(NamedTuple):
    any_ties: bool
    overlap: float | None
    tokens: list[str]
    t: Fraction
    settings: dict[str, Any]  # for Fly; the vocabulary is there, from frequent to rare
    is_own: bool  # whether the user gave the text or a setting


def as_list(values: Any) -> list[Any]:
    """An array, a tensor or any other iterable, as a list."""
    values = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(values, (str, dict)) or not hasattr(values, "__iter__"):
        raise NotAHash(f"{brief(values)} stands where a list, an array or a tensor should")
    return [value.tolist() if hasattr(value, "tolist") else value for value in values]


def as_hash(winners: Any, n: int) -> list[int]:
    """KCs in any order, in which -1 fills an empty place, or n booleans, as ascending KCs.

    >>> as_hash({3, 1, -1}, n=4), as_hash([False, True, False, True], n=4)
    ([1, 3], [1, 3])
    """
    values = as_list(winners)
    if len(values) == n and all(type(value) is bool for value in values):
        return [j for j, wins in enumerate(values) if wins]
    for value in values:
        if type(value) not in (int, float) or not -1 <= value < n or value % 1:
            raise NotAHash(f"a hash holds {brief(value)}, which is no KC from 0 to {n - 1}")
    kcs = sorted(int(value) for value in values if value != -1)
    if repeated := [j for j, times in Counter(kcs).items() if times > 1]:
        hint = " (a mask must hold booleans, and not 0 and 1)" if len(values) == n else ""
        raise NotAHash(f"a hash holds KC {repeated[0]} more than once{hint}")
    return kcs


def brief(value: Any, room: int = 200) -> str:
    text = repr(value)
    return text if len(text) <= room else f"{text[: room // 2]} ... ({len(text):,} characters)"
