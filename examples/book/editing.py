"""The module with a reader's edits in it, and what an example gives before and after them.

This file runs in the reader's browser, so it needs nothing but the standard library.

>>> [[call]] = compare({"cutoff": "def cutoff(V): return 0"}, ["most_divergent([0, 1, 9])"])
>>> call["before"], call["after"]
('[2]', '[1, 2]')
"""

from __future__ import annotations
import __future__

import ast
import contextlib
import io
import random
import symtable
import sys
import traceback
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import fruitfly

from .outline import without_prompts

Edits = Mapping[str, str]  # the new code of "cutoff" or "Fly.adapt"

SOURCE = Path(fruitfly.__file__).read_text(encoding="utf-8")
STATEMENTS = ast.parse(SOURCE).body

_MOST_OUTPUT = 20_000  # characters from one call
_EDIT = "your edit of "  # an edit's file name, in tracebacks


class EditError(Exception):
    """An edit cannot be used. The message is for the reader."""


class Result(NamedTuple):
    text: str
    failed: bool = False


def compare(edits: Edits, examples: list[str]) -> list[list[dict[str, Any]]]:
    """Each call of each example, with what it gives in the module as it is, and as edited."""
    after = _results(edits, examples)
    before = _unedited(tuple(examples)) if edits else after
    pairs = zip(before, after)
    return [
        [
            {"source": source, "before": old.text, "after": new.text, "failed": new.failed}
            for (source, _), (old, new) in zip(_calls(example), pairs)
        ]
        for example in examples
    ]


@cache
def _unedited(examples: tuple[str, ...]) -> list[Result]:
    return _results({}, list(examples))


def _results(edits: Edits, examples: list[str]) -> list[Result]:
    with libraries_put_back():
        return run(edited_module(edits), examples)


@contextlib.contextmanager
def libraries_put_back() -> Iterator[None]:
    """One Python serves every run, so an edit such as `math.log = math.log2` must not last."""
    libraries = [vars(each) for each in vars(fruitfly).values() if isinstance(each, ModuleType)]
    as_they_were = [dict(names) for names in libraries]
    try:
        yield
    finally:
        for names, earlier in zip(libraries, as_they_were):
            names.update(earlier)


# === Putting the edits in ====================================================


def edited_module(edits: Edits) -> ModuleType:
    """A fresh module. It runs fruitfly.py from the top, with each edit in its original's place."""
    module = ModuleType("fruitfly")
    module.__file__ = fruitfly.__file__
    for statement in STATEMENTS:
        name = getattr(statement, "name", "")
        if name in edits:
            _run_edit(name, edits[name], vars(module), vars(module))
        else:
            exec(_compiled(statement), vars(module))
        for edited, code in edits.items():
            owner, _, method = edited.rpartition(".")
            if owner and owner == name:
                defined: dict[str, Any] = {}
                _run_edit(edited, code, vars(module), defined)
                setattr(vars(module)[owner], method, defined[method])
    _check_no_clash(edits)
    return module


def compiled(code: str | ast.Module, filename: str) -> CodeType:
    """As in the module, annotations are not evaluated."""
    flags = __future__.annotations.compiler_flag
    program: CodeType = compile(code, filename, "exec", flags, dont_inherit=True)
    return program


@cache
def _compiled(statement: ast.stmt) -> CodeType:
    return compiled(ast.Module([statement], type_ignores=[]), "fruitfly.py")


def _run_edit(name: str, code: str, module: dict[str, Any], into: dict[str, Any]) -> None:
    try:
        program = compiled(code, _EDIT + name)
        _check_names(name, code)
        exec(program, module, into)
    except EditError:
        raise
    except SyntaxError as error:
        raise EditError(f"Line {error.lineno} of {_EDIT}{name}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise EditError(_described(error)) from None


def _check_names(name: str, code: str) -> None:
    """An edit defines its own name, and takes none that the rest of the module relies on."""
    owner, _, own = name.rpartition(".")
    tree = ast.parse(code)
    statements = tree.body
    if own not in [getattr(statement, "name", "") for statement in statements]:
        raise EditError(f"Your edit must still define {own}, since the module calls it so.")
    if owner and len(statements) > 1:
        raise EditError(f"{name} is a method, so put your imports and helpers inside it.")
    if any(_imports_the_module(node) for node in ast.walk(tree)):
        raise EditError(f"{name} is inside fruitfly.py, so it uses its names with no import.")
    for statement in statements:
        for new, meaning in bindings(statement).items():
            if new == "*":
                raise EditError(f"Your edit of {name} must name what it imports, without a *.")
            same_import = meaning and meaning == IMPORTS.get(new)
            if new != own and new in DEFINED and not same_import:
                raise EditError(
                    f"Your edit of {name} defines {new}, which the module has already."
                    f" Choose another name, or edit {new} in its own place."
                )


def _imports_the_module(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        return any(alias.name == "fruitfly" for alias in node.names)
    return isinstance(node, ast.ImportFrom) and node.module == "fruitfly"


def _check_no_clash(edits: Edits) -> None:
    """The edits stand in separate boxes, but share the module's names."""
    earlier: dict[str, tuple[str, str]] = {}  # a name -> the edit that defines it, and how
    for name, code in edits.items():
        for statement in ast.parse(code).body if "." not in name else []:
            for new, line_of_import in bindings(statement).items():
                meaning = line_of_import or ast.unparse(statement)
                other, its_meaning = earlier.setdefault(new, (name, meaning))
                if other != name and its_meaning != meaning:
                    raise EditError(
                        f"Your edits of {other} and {name} both define {new}, and would share"
                        " it. Rename one."
                    )


def bindings(statement: ast.stmt) -> dict[str, str]:
    """The names that a statement defines. An imported one comes with its own line of import."""
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        start = ast.unparse(statement).partition("import ")[0]
        return {
            alias.asname or alias.name.partition(".")[0]: f"{start}import {ast.unparse(alias)}"
            for alias in statement.names
        }
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name: ""}
    symbols = symtable.symtable(ast.unparse(statement), "", "exec").get_symbols()
    return {each.get_name(): "" for each in symbols if each.is_assigned() or each.is_imported()}


DEFINED = {name: statement for statement in STATEMENTS for name in bindings(statement)}
IMPORTS = {name: line for each in STATEMENTS for name, line in bindings(each).items() if line}


# === Running an example ======================================================


def run(module: ModuleType, examples: list[str]) -> list[Result]:
    """What each call prints at Python's prompt. As in a doctest, they share their variables."""
    calls = [call for example in examples for _, call in _calls(example)]
    variables = dict(vars(module))
    random.seed(0)  # so that luck does not pass for the effect of an edit
    sys.modules["fruitfly"] = module  # an example may import it
    try:
        return [_run_call(call, variables) for call in calls]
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
    except ValueError as error:
        raise EditError(f"The example cannot be read: {error}") from None


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        written = super().write(text[: _MOST_OUTPUT - self.tell()])
        if written < len(text):
            raise OverflowError(f"the call was stopped after printing {_MOST_OUTPUT:,} characters")
        return written


def _run_call(call: CodeType, variables: dict[str, Any]) -> Result:
    output = _Output()
    try:
        with contextlib.redirect_stdout(output):
            exec(call, variables)
    except (Exception, SystemExit) as error:
        return Result("\n".join([*output.getvalue().splitlines(), _described(error)]), failed=True)
    return Result(output.getvalue().rstrip("\n"))


def _described(error: BaseException) -> str:
    """The error, with the last line of the reader's own that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f" (line {f.lineno} of {f.filename})" for f in frames if f.filename.startswith(_EDIT)]
    return f"{type(error).__name__}: {error}{places[-1] if places else ''}"
