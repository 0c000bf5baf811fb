"""Call a student's function, and sum up its answers so that they can be looked up."""

from __future__ import annotations

import contextlib
import copy
import hashlib
import io
import numbers
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from .limits import Limit
from .rubrics.trials import WRONG_SHAPE, Exercise

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Answer(NamedTuple):
    got: Any  # or the exception that came instead
    summary: str  # the same for answers that differ only in their types or their last digits
    printed: list[str]
    args_after: tuple[Any, ...]


def ask(
    function: Callable[..., Any], args: tuple[Any, ...], exercise: Exercise, limit: Limit
) -> Answer:
    args, printed, got = copy.deepcopy(args), Printed(), None
    with contextlib.redirect_stdout(printed), limit:
        try:
            got = function(*args)
            got = list(got) if isinstance(got, Iterator) else got
        except (Exception, SystemExit) as error:
            got = error
    got = limit.exceeded or got
    return Answer(got, _summary(got, args, exercise), printed.lines(), args)


def digest(answers: Iterable[Answer]) -> str:
    text = "\n".join(answer.summary for answer in answers)
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:8]


def _summary(got: Any, args: tuple[Any, ...], exercise: Exercise) -> str:
    if isinstance(got, BaseException):
        return type(got).__name__
    with contextlib.suppress(*WRONG_SHAPE, RecursionError):
        got = exercise.essence(got, *args)
    try:
        return spelt(got)
    except (OverflowError, RecursionError):
        return "too large"


def spelt(value: Any) -> str:
    """One spelling for 1 and 1.0, for a list and a tuple, and for a dict in any order."""
    if isinstance(value, (int, float, numbers.Real)):
        # Halves and quarters are common answers. The shift keeps them from a rounding boundary.
        return f"{float(value) + 0.0000123:.4f}"
    if isinstance(value, Mapping):
        return str(sorted(f"{spelt(key)}: {spelt(inner)}" for key, inner in value.items()))
    if isinstance(value, set):
        value = sorted(value, key=spelt)
    if isinstance(value, Iterable) and not isinstance(value, str):
        with contextlib.suppress(TypeError):  # as from an array that holds a single number
            return f"({', '.join(map(spelt, value))})"
    return value if isinstance(value, str) else type(value).__name__


def shown(value: Any, longest: int = 200) -> str:
    """A value as the student sees it."""
    text = "rng" if isinstance(value, random.Random) else repr(_plain(value))
    return text if len(text) <= longest else f"{text[:longest]}..."


def printable(text: str) -> str:
    r"""Without the characters that a terminal would obey, or that turn a line round.

    >>> print(printable("\x1b[2J"))
    \x1b[2J
    """
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _plain(value: Any, depth: int = 2) -> Any:
    """A Counter or a defaultdict as a dict, which is easier to compare with what was expected."""
    if isinstance(value, dict) and depth:
        return {key: _plain(inner, depth - 1) for key, inner in value.items()}
    return value


class Printed(io.StringIO):
    """Keeps only the start of what is printed, since a loop may print without end."""

    def write(self, text: str) -> int:
        if self.tell() < 4000:
            super().write(text[:4000])
        return len(text)

    def lines(self) -> list[str]:
        lines = [line[:200] for line in self.getvalue().splitlines()]
        if len(lines) > 12:
            lines = [*lines[:12], "..."]
        return [f"{'' if k else 'printed:':10}{line}" for k, line in enumerate(lines)]
