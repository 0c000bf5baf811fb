"""The module with a reader's edits in it, and what an example gives before and after them.

This file runs in the reader's browser, so it needs nothing but the standard library.

>>> [call] = compare({"cutoff": "def cutoff(V): return 0"}, ["most_divergent([0, 1, 9])"])
>>> call["before"], call["after"]
('[2]', '[1, 2]')
"""

from __future__ import annotations

import ast
import contextlib
import inspect
import io
import random
import symtable
import sys
import tempfile
import traceback
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import fruitfly

from ..common.changes import STEPS
from ..ports.rules import RuleError, with_rules
from .outline import without_prompts
from .rule_file import NAME, Edits, in_the_editors_lines, is_step, left_out, rule_file

_MOST_OUTPUT = 20_000  # characters from one call
_EDIT = "your edit of "  # in tracebacks, the file name of an edit that is no step


class EditError(Exception):
    """An edit cannot be used. The message is for the reader."""


class Result(NamedTuple):
    source: str
    text: str
    failed: bool


def compare(edits: Edits, examples: list[str]) -> list[dict[str, Any]]:
    """Each call of the examples, with what it gives in the module as it is, and as edited."""
    after = _results(edits, examples)
    before = _unedited(tuple(examples)) if edits else after
    return [
        {"source": new.source, "before": old.text, "after": new.text, "failed": new.failed}
        for old, new in zip(before, after)
    ]


@cache
def _unedited(examples: tuple[str, ...]) -> list[Result]:
    return _results({}, list(examples))


def download(edits: Edits) -> tuple[str, list[str]]:
    """The file of rules, and the warnings that go with it. None of it is run."""
    _check(edits)
    return rule_file(edits), left_out(edits)


# === Putting the edits in ====================================================


@contextlib.contextmanager
def edited_module(edits: Edits) -> Iterator[ModuleType]:
    """A fresh module with the edits in it. Any error inside the block becomes an EditError."""
    _check(edits)
    # One Python serves every run, so an edit such as `math.log = math.log2` must not last.
    libraries = [vars(each) for each in vars(fruitfly).values() if isinstance(each, ModuleType)]
    as_they_were = [dict(names) for names in libraries]
    try:
        yield _loaded(edits)
    except (Exception, SystemExit) as error:
        raise EditError(_described(error, edits)) from None
    finally:
        for names, earlier in zip(libraries, as_they_were):
            names.update(earlier)


def _loaded(edits: Edits) -> ModuleType:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, NAME).write_text(rule_file(edits), encoding="utf-8")
        module = with_rules(Path(folder, NAME) if any(map(is_step, edits)) else None)
    # An edit that is no step joins the module's names, and the copy of them that the rules have.
    rules = [module.Fly.adapt, *(getattr(module, name) for name in edits.keys() & STEPS)]
    namespaces = [vars(module), *(inspect.unwrap(rule).__globals__ for rule in rules)]
    for name in [name for name in edits if not is_step(name)]:
        defined: dict[str, Any] = {}
        exec(compile(edits[name], _EDIT + name, "exec"), vars(module), defined)
        if name.startswith("Fly."):
            defined = {"Fly": type("Fly", (module.Fly,), defined)}
        for namespace in namespaces:
            namespace.update(defined)
    return module


def _check(edits: Edits) -> None:
    """The edits stand in separate boxes, but share their names."""
    earlier: dict[str, tuple[str, str]] = {}  # a name -> the edit that defines it, and how
    for name, code in edits.items():
        try:
            defined = dict(_definitions(code))
        except SyntaxError as error:
            raise EditError(f"Line {error.lineno} of {_EDIT}{name}: {error.msg}") from None
        own = name.rpartition(".")[2]
        if own not in defined:
            raise EditError(f"Your edit must still define {own}, since the module calls it so.")
        for new, meaning in defined.items():
            other, its_meaning = earlier.setdefault(name if new == own else new, (name, meaning))
            if its_meaning != meaning:
                raise EditError(f"Your edits of {other} and {name} both define {new}. Rename one.")


def _definitions(code: str) -> Iterator[tuple[str, str]]:
    """Each name that the code defines, and how."""
    compile(code, NAME, "exec")  # it finds more errors than parsing does
    for statement in map(ast.unparse, ast.parse(code).body):
        if statement.endswith("import *"):  # it could undo another edit unseen
            raise EditError("An edit must name what it imports, without a *.")
        for symbol in symtable.symtable(statement, NAME, "exec").get_symbols():
            if symbol.is_imported() or symbol.is_assigned():
                yield symbol.get_name(), "an import" if symbol.is_imported() else statement


def _described(error: BaseException, edits: Edits) -> str:
    """The error, with the last line of the reader's own that led to it."""
    if isinstance(error, (EditError, RuleError)) or NAME in str(error):
        return in_the_editors_lines(str(error), edits)
    place = ""
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename.startswith(_EDIT):
            place = f"Line {frame.lineno} of {frame.filename}: "
        elif frame.filename.endswith(NAME):
            place = in_the_editors_lines(f"{NAME}, line {frame.lineno}: ", edits)
    return f"{place}{type(error).__name__}: {error}"


# === Running an example ======================================================


def _results(edits: Edits, examples: list[str]) -> list[Result]:
    """What each call prints at Python's prompt. As in a doctest, they share their variables."""
    with edited_module(edits) as module:
        calls = [call for example in examples for call in _calls(example)]
        variables = dict(vars(module))
        random.seed(0)  # so that luck does not pass for the effect of an edit
        sys.modules["fruitfly"] = module  # an example may import it
        try:
            return [_run_call(*call, variables, edits) for call in calls]
        finally:
            sys.modules["fruitfly"] = fruitfly


def _calls(example: str) -> Iterator[tuple[str, CodeType]]:
    try:
        if example.lstrip().startswith(">>>"):  # as the page shows it
            example = without_prompts(example)
        for statement in ast.parse(example).body:
            code = compile(ast.Interactive([statement]), "example", "single", dont_inherit=True)
            yield ast.get_source_segment(example, statement) or "", code
    except SyntaxError as error:
        raise EditError(f"Line {error.lineno} of the example: {error.msg}") from None


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        written = super().write(text[: _MOST_OUTPUT - self.tell()])
        if written < len(text):
            raise OverflowError(f"the call was stopped after printing {_MOST_OUTPUT:,} characters")
        return written


def _run_call(source: str, call: CodeType, variables: dict[str, Any], edits: Edits) -> Result:
    output = _Output()
    try:
        with contextlib.redirect_stdout(output):
            exec(call, variables)
    except (Exception, SystemExit) as error:
        lines = [*output.getvalue().splitlines(), _described(error, edits)]
        return Result(source, "\n".join(lines), failed=True)
    return Result(source, output.getvalue().rstrip("\n"), failed=False)
