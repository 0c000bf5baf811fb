"""Read a student's file or notebook, and run it. A notebook gets IPython, if that is installed."""

from __future__ import annotations

import ast
import functools
import json
import linecache
import re
import sys
from collections.abc import Callable, Collection, Iterator
from importlib.util import decode_source, find_spec
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from . import plan
from .judge import is_blank, is_untouched
from .labs import exercise_called
from .plan import Statement
from .running import Run

INSTALL_IPYTHON = (
    "If it runs in Jupyter, install IPython (python3 -m pip install ipython) and mark again"
)
_TOO_DEEP = "an expression is too long or too deeply nested for Python"
# Without IPython, and in a script that was saved from a notebook, such lines are left out.
_SHELL_LINE = re.compile(r"\s*([!?]|%?(pip3?|conda) \w|[\w.]+\?+\s*$)")
_JUPYTER_LINE = re.compile(rf"{_SHELL_LINE.pattern}|\s*(%|\w+\s*=\s*[!%])")
_TIMED_CELL = re.compile(r"\s*%%(time|capture|prun)\b")
_SHELL_CELL = re.compile(r"\s*%%(bash|sh|script)\b")


class Submission(NamedTuple):
    path: Path
    statements: list[Statement]
    skipped_cells: list[str]  # why each could not be read

    def nodes(self) -> list[ast.stmt]:
        return [inner for node, _ in self.statements for inner in plan.unwrapped(node)]

    def has_started(self, name: str) -> bool:
        """The last statement that sets this name is the one that counts."""
        setters = [node for node in self.nodes() if name in plan.sets(node)]
        if not setters or is_blank(setters[-1]):
            return False
        return not is_untouched(setters[-1], exercise_called(name))


def is_notebook(path: Path) -> bool:
    return ".ipynb" in path.name.lower()


def gets_ipython(path: Path) -> bool:
    return is_notebook(path) and find_spec("IPython") is not None


def read(path: Path) -> Submission:
    """A file that cannot be read at all is a ValueError, which says why."""
    if not is_notebook(path):
        nodes, _ = _parse_without_ipython(_script(path))
        return Submission(path, [Statement(node, "") for node in nodes], [])
    cells, has_ipython = _code_cells(path), gets_ipython(path)
    if has_ipython:
        from . import jupyter

        rewritten = jupyter.as_python(cells)
    statements, skipped = [], []
    for cell, source in cells.items():
        try:
            nodes, why = (_parse(rewritten[cell]), "") if has_ipython else _plain_cell(source)
        except ValueError as error:
            nodes, why = [], str(error)
        statements += [Statement(node, cell) for node in nodes]
        if why:
            functions = ", ".join(re.findall(r"def (\w+)", source)) if not nodes else ""
            why += "" if has_ipython else f". {INSTALL_IPYTHON}"
            skipped.append(f"{cell.rstrip(', ')}{f' ({functions})' if functions else ''}: {why}")
    return Submission(path, statements, skipped)


def _script(path: Path) -> str:
    if path.suffix.lower() == ".zip":
        raise ValueError("unpack the zip, and mark the folder that it makes")
    try:
        source = decode_source(path.read_bytes())
    except (SyntaxError, UnicodeError):
        source = "\0"
    if "\0" in source:
        raise ValueError("Python cannot read this file: save it as plain text, in UTF-8")
    return source


@functools.lru_cache(maxsize=1)
def cells_of(path: Path) -> list[tuple[str, str, str]]:
    """Each cell's place, its kind and its text. The outputs, which can be huge, are not kept."""
    try:
        cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
        # A source is a string, or a list of lines.
        return [(f"cell {k}, ", cell["cell_type"], "".join(cell["source"])) for k, cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("this is not a whole notebook: download it again as .ipynb") from None


def _code_cells(path: Path) -> dict[str, str]:
    return {cell: source for cell, kind, source in cells_of(path) if kind == "code"}


def _parse(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError as error:
        raise ValueError(f"syntax error on line {error.lineno or 1}: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise ValueError(_TOO_DEEP) from None


def _plain_cell(source: str) -> tuple[list[ast.stmt], str]:
    """What plain Python can run of a cell, and why that is not all of it."""
    if _SHELL_CELL.match(source):
        return [], ""
    if source.lstrip().startswith("%%") and not _TIMED_CELL.match(source):
        return [], "it is not plain Python"
    nodes, left_out = _parse_without_ipython(source)
    magics = [line for line in left_out if not (_SHELL_LINE.match(line) or _TIMED_CELL.match(line))]
    return nodes, f"`{magics[0].strip()[:40]}` is not plain Python" if magics else ""


def _parse_without_ipython(source: str) -> tuple[list[ast.stmt], list[str]]:
    """A line is taken to be Jupyter's only if Python refuses it, since `% 2` can begin one."""
    lines = source.split("\n")
    left_out: list[str] = []
    while True:
        try:
            compile("\n".join(lines), "student", "exec", dont_inherit=True)
            return _parse("\n".join(lines)), left_out
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines))
            line = lines[number - 1]
            if not _JUPYTER_LINE.match(line):
                raise ValueError(f"syntax error on line {number}: {error.msg}") from None
            left_out.append(line)
            lines[number - 1] = line.removesuffix(line.lstrip()) + "pass"
        except (RecursionError, MemoryError):
            raise ValueError(_TOO_DEEP) from None


def answers_that_never_run(submission: Submission, name: str) -> Iterator[str]:
    """Where `def name` stands as mere text: in a comment, or in a cell that is not code."""
    if is_notebook(submission.path):
        parts = cells_of(submission.path)
    else:
        parts = [("", "code", _script(submission.path))]
    lines_that_run = {
        (cell, node.lineno) for node, cell in submission.statements if name in plan.sets(node)
    }
    cells_that_run = {cell for cell, _ in lines_that_run if cell}
    for cell, kind, source in parts:
        for number, line in enumerate(source.split("\n"), 1):
            runs = cell in cells_that_run or (cell, number) in lines_that_run
            if re.search(rf"def {name} *\(", line) and (line.lstrip().startswith("#") or not runs):
                why = "is in a comment" if line.lstrip().startswith("#") else "was never defined"
                why = why if kind == "code" else f"is in a {kind} cell, which does not run"
                yield f"{cell}line {number}: {name} {why}"


def run(submission: Submission, names: Collection[str]) -> tuple[ModuleType, list[str]]:
    """The student's module, ready for calls to `names`, and the errors met on the way.

    It runs in this process, beside the student's own files. The marker works in a copy instead.
    """
    sys.path.append(str(submission.path.parent))
    done = Run(submission.statements, names)
    runner(submission)(done)
    return done.module, done.problems


def runner(submission: Submission) -> Callable[[Run], None]:
    """What carries out a Run of this file."""
    if gets_ipython(submission.path):
        from . import jupyter

        return functools.partial(jupyter.run_cells, _code_cells(submission.path))
    return functools.partial(_run_without_ipython, submission)


def _run_without_ipython(submission: Submission, run: Run) -> None:
    path = submission.path
    sys.modules["student"], run.module.__file__ = run.module, str(path)
    if is_notebook(path):
        run.module.__name__ = "__main__"
        for cell, source in _code_cells(path).items():  # so that a hint can quote a line
            linecache.cache[f"{path}{cell}"] = (0, None, source.splitlines(True), cell)
    for statement in filter(run.wants, submission.statements):
        with run.step(statement):
            code = compile(ast.Module([statement.node], []), f"{path}{statement.cell}", "exec")
            exec(code, vars(run.module))
