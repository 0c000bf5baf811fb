"""Turn each lab's list of mistakes into mistakes.json, which is what the checker reads.

Those lists hold right answers, so students do not get them. They get a digest of what each
mistake answers on all of the exercise's inputs, and of what each pair of mistakes does.
"""

from __future__ import annotations

import itertools
import json
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..answers import Answer, ask, digest
from ..hints import DIGESTS
from ..labs import exercise_called
from ..limits import Limit
from .trials import Exercise

_FILES = sorted(Path(__file__).parent.glob("mistakes-*.txt"))
_LEVEL = " " * 4


class Slip(NamedTuple):
    """One way to make a mistake."""

    hint: str
    edits: str


def read() -> Iterator[tuple[str, str, list[Slip]]]:
    """Each exercise's name, its right answer, and the slips that spoil it."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in _FILES)
    text = re.sub(r"(?m)^#.*\n", "", text)
    for section in re.split(r"(?m)^(?=def )", text)[1:]:
        right, hints = section.split("\n\n", 1)
        slips = []
        for hint, lines in re.findall(r"(?m)((?:^\S.*\n)+)((?:^ .*\n)+)", hints):
            slips += [Slip(" ".join(hint.split()), line.strip()) for line in lines.splitlines()]
        yield right.removeprefix("def ").split("(")[0], right, slips


def spoil(source: str, slip: Slip) -> str:
    for edit in slip.edits.split(" ;; "):
        old, new = edit.split(" -> ")
        if old not in source:
            raise LookupError(f"the answer does not hold {old!r}, which {slip.edits!r} replaces")
        if new == "DEDENT":
            source = source.replace(_LEVEL + old, old)
        elif "INDENT" in new:
            source = source.replace(old, _LEVEL * new.count("INDENT") + old)
        else:
            source = source.replace(old, new)
    return source


def function_of(source: str, name: str) -> Callable[..., Any]:
    names: dict[str, Any] = {"math": math}
    exec(compile(source, __file__, "exec"), names)  # as our own code, which runs without a limit
    function: Callable[..., Any] = names[name]
    return function


def _says_little(answers: list[Answer], fewest: int) -> bool:
    """Any number of mistakes raise the same exception on nearly every input."""
    values = {answer.summary for answer in answers if not isinstance(answer.got, BaseException)}
    return len(values) < fewest


def digests(exercise: Exercise, right: str, slips: list[Slip]) -> dict[str, set[str]]:
    """The hints for each digest. Two hints that fit the same answers are a ValueError."""
    inputs = exercise.inputs()

    def answers_of(source: str) -> list[Answer]:
        function = function_of(source, exercise.name)
        return [ask(function, args, exercise, Limit(math.inf)) for args in inputs]

    singles: dict[str, set[str]] = {digest(answers_of(right)): set()}
    for slip in slips:
        answers = answers_of(spoil(right, slip))
        if any(isinstance(a.got, BaseException) for a in answers) and _says_little(answers, 2):
            raise ValueError(f"{exercise.name}: {slip.edits!r} raises on nearly every input")
        other = singles.setdefault(digest(answers), {slip.hint})
        if other != {slip.hint}:
            raise ValueError(f"{exercise.name}: no input tells {slip.edits!r} from {other or 'it'}")

    pairs: dict[str, set[str]] = {}
    for first, second in itertools.combinations(slips, 2):
        both = _spoil_twice(right, first, second)
        if both and not _says_little(answers := answers_of(both), 4):
            hints = {first.hint, second.hint}
            # Where several pairs give the same answers, only what they have in common is sure.
            pairs[digest(answers)] = pairs.get(digest(answers), hints) & hints
    return {**pairs, **singles}


def _spoil_twice(right: str, first: Slip, second: Slip) -> str | None:
    """The answer with both slips, unless one of them changes what the other does."""
    try:
        both = spoil(spoil(right, first), second)
        compile(both, "both", "exec")
        is_either_way = both == spoil(spoil(right, second), first)
    except (LookupError, SyntaxError):
        return None
    return both if is_either_way and first.hint != second.hint else None


def table(name: str, right: str, slips: list[Slip]) -> dict[str, str]:
    """For each hint, the digests that get it."""
    found = digests(exercise_called(name), right, slips)
    return {
        slip.hint: " ".join(sorted(d for d in found if slip.hint in found[d])) for slip in slips
    }


def write() -> None:
    tables = {}
    for name, right, slips in read():
        try:
            tables[name] = table(name, right, slips)
        except (ValueError, LookupError, SyntaxError) as error:
            [path] = [p for p in _FILES if f"\ndef {name}(" in p.read_text(encoding="utf-8")]
            raise ValueError(f"{path}: {error}") from None
    DIGESTS.write_bytes(f"{json.dumps(tables, indent=0)}\n".encode())
