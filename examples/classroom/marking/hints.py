"""Choose the hint for a wrong answer. It claims only what the answers or the code show."""

from __future__ import annotations

import ast
import functools
import json
import numbers
from collections.abc import Iterator, Mapping, Sized
from pathlib import Path
from typing import Any

from . import errors
from .answers import Answer, digest, shown
from .rubrics.trials import WRONG_SHAPE, Exercise, Miss, close, each

DIGESTS = Path(__file__).parent / "rubrics/mistakes.json"
_RETURN_NONE = "append extend insert remove sort reverse update add shuffle".split()
_CANNOT_TELL = "Your answer differs from the expected one, and the checker cannot tell why."


@functools.cache
def catalogue() -> dict[str, dict[str, str]]:
    """For each exercise and each hint, the digests that get it. catalogue.py makes this file."""
    known: dict[str, dict[str, str]] = json.loads(DIGESTS.read_bytes())
    return known


def general_advice(exercise: Exercise) -> str:
    return f"General advice for this exercise: {exercise.hint}"


def _known_mistake(exercise: Exercise, key: str) -> str:
    """The mistake, or the two, that give all of these answers. Empty if there is none."""
    mistakes = catalogue().get(exercise.name, {})
    hints = [hint for hint, digests in mistakes.items() if key in digests.split()]
    if len(hints) == 2:
        return f"Two things are wrong. (1) {hints[0]} (2) {hints[1]}"
    return hints[0] if hints else ""


def hint(
    exercise: Exercise, answers: list[Answer], misses: list[Miss], code: ast.AST | None
) -> str:
    """The first miss is the one that the student sees. `code` is the function, if it is known."""
    got, known = misses[0].got, _known_mistake(exercise, digest(answers))
    if isinstance(got, BaseException):
        is_about_the_input = isinstance(got, (LookupError, ArithmeticError, ValueError))
        advice = general_advice(exercise) if is_about_the_input else ""
        parts = [*errors.explain(got)[:2], known] if known else [*errors.explain(got), advice]
    elif known:
        parts = [known]
    elif got is None:
        parts = list(_stored_nones(code)) or [_about_none(answers, code)]
    else:
        values = [miss for miss in misses if not isinstance(miss.got, BaseException)]
        seen = [*_slips_in_the_code(code), _seen(values)]
        parts = [*(seen if any(seen) else [_CANNOT_TELL]), general_advice(exercise)]
    return " ".join(filter(None, parts))


def _about_none(answers: list[Answer], code: ast.AST | None) -> str:
    returns = [node for node in ast.walk(code or ast.Pass()) if isinstance(node, ast.Return)]
    if code and not any(node.value for node in returns):
        return "The function gives nothing back: it needs a return. Printing would not be enough."
    if any(a.got is not None and not isinstance(a.got, BaseException) for a in answers):
        return (
            "The function gives back None for this input, though not for every input. Follow it"
            " through each `if` and loop: does that path end in a `return` with your answer?"
        )
    return (
        "The function gives back None. Either it ends without reaching a `return`, or it returns"
        " the result of something like print, .sort() or .append(), which is None."
    )


def _stored_nones(code: ast.AST | None) -> Iterator[str]:
    for node in ast.walk(code or ast.Pass()):
        if isinstance(node, (ast.Assign, ast.Return)) and isinstance(node.value, ast.Call):
            method = getattr(node.value.func, "attr", "")
            if method in _RETURN_NONE:
                yield (
                    f"`{ast.unparse(node)}` keeps only None: .{method}() makes its change in place,"
                    f" and gives nothing back. Put `{ast.unparse(node.value)}` on its own line."
                )


def _slips_in_the_code(code: ast.AST | None) -> Iterator[str]:
    """Lines that seldom do what a beginner meant, each with what it does do."""
    for node in ast.walk(code or ast.Pass()):
        if isinstance(node, (ast.For, ast.While)):
            yield from _slips_in_a_loop(node)
        elif isinstance(node, ast.BoolOp):
            first, last = node.values[0], node.values[-1]
            is_len = isinstance(first, ast.Call) and ast.unparse(first.func) == "len"
            if is_len and isinstance(last, ast.Compare):
                yield (
                    f"In `{ast.unparse(node)}`, `{ast.unparse(first)}` is compared with nothing."
                    " By itself it counts as true unless it is 0."
                )


def _slips_in_a_loop(loop: ast.For | ast.While) -> Iterator[str]:
    can_go_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
    if isinstance(loop.body[-1], ast.Return) and not can_go_on:
        line = ast.unparse(loop.body[-1])
        yield f"`{line}` is inside a loop, so that loop never gets to its second turn."
    for line, next_line in zip(map(ast.unparse, loop.body), loop.body[1:]):
        is_a_sum = isinstance(next_line, ast.AugAssign) and next_line is loop.body[-1]
        if is_a_sum and ast.unparse(next_line).startswith(line.removesuffix("= 0") + "+="):
            yield f"`{line}` is inside the loop that adds to it, so each turn starts again from 0."


def _seen(misses: list[Miss]) -> str:
    """What can be said of the wrong answers without knowing their cause."""
    for look in _difference_in_shape, _pattern:
        try:
            if seen := look(misses):
                return seen
        except WRONG_SHAPE:
            pass
    return ""


def _difference_in_shape(misses: list[Miss]) -> str:
    _, expected, got = misses[0]
    return "" if isinstance(expected, str) else _compare(got, expected, "your answer")


def _compare(got: Any, expected: Any, name: str) -> str:
    if _kind(got) != _kind(expected):
        return f"Here, {name} is {_kind(got)}, and it should be {_kind(expected)}."
    parts = []
    if isinstance(expected, Mapping):
        if missing := [key for key in expected if key not in got and expected[key]]:
            return f"Here, {name} lacks the key {shown(missing[0])}."
        if extra := [key for key in got if key not in expected and got[key]]:
            return f"Here, {name} should not have the key {shown(extra[0])}."
        parts = [(got[k], expected[k], f"the entry for {k!r}") for k in expected if k in got]
    elif isinstance(expected, (list, tuple)):
        if len(got) != len(expected):
            return f"Here, {name} has length {len(got)}, and it should have {len(expected)}."
        parts = [(*two, f"item {k} of {name}") for k, two in enumerate(zip(got, expected))]
    return next(filter(None, (_compare(*part) for part in parts)), "")


def _kind(value: Any) -> str:
    kinds = {numbers.Number: "a number", str: "a string", Mapping: "a dict", Sized: "a list"}
    names = (name for kind, name in kinds.items() if isinstance(value, kind))
    return next(names, "None" if value is None else f"of type {type(value).__name__}")


def _pattern(misses: list[Miss]) -> str:
    """Something that holds for every wrong answer that was seen."""
    for places in range(1, 5):
        rounded = functools.partial(round, ndigits=places)
        if misses[1:] and all(
            close(miss.got, each(miss.expected, rounded), 1e-9) for miss in misses
        ):
            return f"Your numbers are the right ones, rounded to {places} places. Do not round."
    if len(misses) > 2 and all(miss.got == misses[0].got for miss in misses):
        return f"In the cases tried, each wrong answer is {shown(misses[0].got)}."
    if len(misses) < 3 or not all(isinstance(miss.got, numbers.Real) for miss in misses):
        return ""
    if all(miss.got > miss.expected for miss in misses):
        return "In the cases tried, each wrong answer is too high."
    if all(miss.got < miss.expected for miss in misses):
        return "In the cases tried, each wrong answer is too low."
    return ""
