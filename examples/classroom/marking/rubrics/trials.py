"""What a rubric is made of: exercises, their trials, and how answers are compared."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

# What comparing an answer can raise, if it has another shape than was expected.
WRONG_SHAPE = (TypeError, AttributeError, LookupError, ValueError, ArithmeticError)


class Trial(NamedTuple):
    args: tuple[Any, ...]
    expected: Any  # shown to the student
    accepts: Callable[[Any], bool] | None = None  # without it, the answer must be `close`


class Miss(NamedTuple):
    """A trial that went wrong. `got` is the answer, or the exception that came instead."""

    args: tuple[Any, ...]
    expected: Any
    got: Any


def without_zeros(got: Any, *args: Any) -> Any:
    """In a dict, an entry of 0 or an empty row is as good as no entry."""
    if not isinstance(got, Mapping):
        return got
    entries = {key: without_zeros(value) for key, value in got.items()}
    return {key: value for key, value in entries.items() if value}


def in_any_order(got: Any, *args: Any) -> Any:
    return got if isinstance(got, (str, Mapping)) else sorted(got, key=str)


class Exercise(NamedTuple):
    name: str
    section: str  # of `page`
    hint: str  # general advice, for when no known mistake gives the answers
    trials: Callable[[], Iterator[Trial]]
    keeps_input: bool = False  # changing an argument is then wrong
    page: str = "the tutorial"
    probes: Sequence[tuple[Any, ...]] = ()  # more arguments, which only tell mistakes apart
    essence: Callable[..., Any] = without_zeros  # what matters in an answer to these arguments
    as_given: str | None = None  # the fingerprint of the code that it comes with
    may_use_the_module: bool = False

    def inputs(self) -> list[tuple[Any, ...]]:
        return [*(trial.args for trial in self.trials()), *self.probes]


def close(got: Any, expected: Any, within: float = 1e-5) -> bool:
    """Equal but for rounding. In a dict, an entry of 0 is as good as no entry.

    >>> close({"cat": [0.333333], "dog": 0}, {"cat": [1 / 3]})
    True
    """
    if expected is None or isinstance(expected, (str, bytes, set)):
        return bool(got == expected)
    if isinstance(expected, (list, tuple)):
        return len(got) == len(expected) and all(close(*two, within) for two in zip(got, expected))
    if isinstance(expected, Mapping):
        extra = [value for key, value in got.items() if key not in expected]
        return not any(extra) and all(
            close(got[key], value, within) if key in got else not value
            for key, value in expected.items()
        )
    return bool(abs(got - expected) <= within)


def each(value: Any, change: Callable[[float], float]) -> Any:
    """A copy with every number changed, however deep it lies.

    >>> each({"cat": [1, 2]}, lambda number: 10 * number)
    {'cat': [10, 20]}
    """
    if isinstance(value, Mapping):
        return {key: each(inner, change) for key, inner in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(each(inner, change) for inner in value)
    return value if isinstance(value, str) else change(value)
