"""Sort a student's statements into those that the exercises need and those that they do not."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from .labs import LABS

# A statement that is not needed may try the exercises out, or use the lab's tools, which can work
# through a whole novel, or do something else.
NEEDED, TRY_OUT, TOOL, OTHER = "needed", "try-out", "tool", "other"

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")


class Statement(NamedTuple):
    """One that stands outside any function."""

    node: ast.stmt
    cell: str  # such as "cell 3, ", or empty in a plain file

    @property
    def place(self) -> str:
        return f"{self.cell}line {self.node.lineno}"

    @property
    def key(self) -> tuple[str, int]:
        """Tells it from other statements, even on the same line."""
        return self.place, self.node.col_offset


def roles(statements: list[Statement], names: Collection[str]) -> dict[tuple[str, int], str]:
    """What each statement is to the functions called `names`."""
    links = [(sets(node), _uses(node)) for node, _ in statements]
    needed = {*names, "*"}  # an `import *` may set any name
    while more := {name for made, used in links if made & needed for name in used} - needed:
        needed |= more
    tools = {"find_handout", "check", "check_all", "bench"}
    tried = {"print", *(name for lab in LABS.values() for name in lab.names)}
    found = {}
    for statement, (made, used) in zip(statements, links):
        node, role = statement.node, OTHER
        if used & tools or _imports_tools(node):
            role, tools = TOOL, tools | made
        elif used & tried or isinstance(node, ast.Assert):
            role, tried = TRY_OUT, tried | made
        if made & needed or isinstance(node, _DEFINITIONS):
            role = NEEDED
        found[statement.key] = role
    return found


def _imports_tools(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and "classroom" in (node.module or "")


def _magic(node: ast.stmt) -> tuple[str, str]:
    """IPython makes `%time x = 1` into get_ipython().run_line_magic('time', 'x = 1')."""
    call = node.value if isinstance(node, ast.Expr) else None
    if isinstance(call, ast.Call) and getattr(call.func, "attr", "").endswith("_magic"):
        texts = [str(arg.value) for arg in call.args if isinstance(arg, ast.Constant)]
        if len(texts) >= 2:
            return texts[0], texts[-1]
    return "", ""


def unwrapped(node: ast.stmt) -> list[ast.stmt]:
    """The statements that a magic such as %%time runs, or else just this one."""
    magic, code = _magic(node)
    if magic in _MAGICS_THAT_RUN_CODE:
        lines = [line for line in code.split("\n") if not line.startswith(("%", "!"))]
        with contextlib.suppress(SyntaxError, ValueError):
            return ast.parse("\n".join(lines)).body
    return [node]


def sets(statement: ast.stmt) -> set[str]:
    """The module's names that a statement gives a value, or whose contents it may change."""
    if _magic(statement)[0] == "run":
        return {"*"}
    names: set[str] = set()
    waiting: list[ast.AST] = [*unwrapped(statement)]
    while waiting:
        part = waiting.pop()
        if isinstance(part, _DEFINITIONS):
            names.add(part.name)
        elif isinstance(part, _IMPORTS):
            names |= {alias.asname or alias.name.split(".")[0] for alias in part.names}
        elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            names.add(part.id)
        elif isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Store):
            names |= set(_read(part.value))
        elif isinstance(part, ast.Expr) and (owner := _owner_of_method(part.value)):
            names.add(owner)
        else:
            waiting += ast.iter_child_nodes(part)
    return names


def _owner_of_method(call: ast.expr) -> str | None:
    """For table.append(1), that is "table"."""
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
        return getattr(call.func.value, "id", None)
    return None


def _uses(statement: ast.stmt) -> set[str]:
    """The module's names that a statement reads. A function's own variables are not among them."""
    names: set[str] = set()
    for node in unwrapped(statement):
        own = _variables(node) if isinstance(node, ast.FunctionDef) else set()
        names |= set(_read(node)) - own
    return names


def _read(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
            yield part.id


def _variables(function: ast.FunctionDef) -> set[str]:
    parts = list(ast.walk(function))
    names = {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
    names |= {part.arg for part in parts if isinstance(part, ast.arg)}
    return names - {name for part in parts if isinstance(part, ast.Global) for name in part.names}
