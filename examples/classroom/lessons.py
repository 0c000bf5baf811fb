"""Cut tutorial.md, lab1.md and lab2.md into cells, and write cells as a notebook."""

from __future__ import annotations

import ast
import doctest
import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from .marking.labs import Lab

HERE = Path(__file__).resolve().parent
QUESTION = re.compile(r"(?m)^\*\*Question \d+\.\*\*.*$")
_CHECK = re.compile(r"(?:if )?check\((\w+)\)")
_CHECKING_CELL = re.compile(rf"(?ms)^```python\n{_CHECK.pattern}.*?^```\n+")
_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)

_FIRST_WORDS = """Run the next cell first. In a hosted notebook such as Colab, upload the handout's
zip file before you do (in Colab, with the folder icon on the left)."""

_FIND_HANDOUT = '''\
def find_handout():
    """Find the handout's code beside this notebook, or unpack it from the zip."""
    import sys
    import zipfile
    from pathlib import Path

    sign = "fruitfly_examples/classroom/notebook.py"
    found = [*Path().glob(sign), *Path().glob(f"*/{sign}")]
    for path in filter(zipfile.is_zipfile, sorted(Path().glob("*.zip"))):
        with zipfile.ZipFile(path) as archive:
            if not found and any(name.endswith(sign) for name in archive.namelist()):
                archive.extractall(members=[n for n in archive.namelist() if not Path(n).exists()])
                found = [Path(name) for name in archive.namelist() if name.endswith(sign)]
    if not found:
        raise FileNotFoundError(f"Put the handout's zip in {Path.cwd()}, and run this cell again.")
    sys.path.insert(0, str(found[0].resolve().parents[2]))


find_handout()
'''
_TOOLS = "from fruitfly_examples.classroom.notebook import "
_LAB_IMPORTS = {
    1: f"import fruitfly as ff\n{_TOOLS}check, check_all, show",
    2: "from fruitfly_examples.classroom import workbench as bench\n"
    f"{_TOOLS}check, check_all, show, show_bars, show_lines, show_table",
}
# What a page says to someone at a terminal, and what its notebook says instead.
_FOR_A_NOTEBOOK = {
    r"(?s)Start `python3`.*?`>>>`\.": "The calls are typed for you, and Shift+Enter runs a cell.",
    r"Run them in a\s+terminal, not in Python\.": "To run one, put it in a new cell with `%run`"
    " in the place of `python3`. If the first cell unpacked the zip, first go into its folder"
    " with `%cd`.",
    r"\(R(\d+)\)": r"([R\1](readings.md))",
    r"(?s)(\]\(explorer\.html\).*?\.)\n\n": r"\1 In JupyterLab, the explorer works once you press"
    r" **Trust HTML** at the top of its tab.\n\n",
    r"\[([^\]]+)\]\(#[^)]*\)": r"\1",  # each notebook spells anchors its own way
    r"(?m)^!\[(.*)\]\(.*?([\w-]+\.svg)\)$": r'```pycon\n>>> show_figure("\2")\n```\n*\1*',
}


class Cell(NamedTuple):
    kind: str  # "markdown" or "code"
    source: str

    @property
    def checks(self) -> str | None:
        """The exercise that this cell begins by checking."""
        found = _CHECK.match(self.source) if self.kind == "code" else None
        return found[1] if found else None


def tutorial_text() -> str:
    """A wheel has its copy in the package; a clone has it one folder further up."""
    for folder in HERE.parent, HERE.parent.parent:
        if (folder / "tutorial.md").is_file():
            return (folder / "tutorial.md").read_text(encoding="utf-8")
    raise ValueError(f"tutorial.md is neither in {HERE.parent} nor above it: install again")


def sections(lab: Lab) -> list[str]:
    """The lab's page, with a check for each of its exercises and for no other."""
    page = (HERE / f"pages/lab{lab.number}.md").read_text(encoding="utf-8")
    *body, ending = re.split(r"(?m)^(?=## )", page)
    kept = []
    for section in body:
        checks = set(_CHECKING_CELL.findall(section))
        if not checks or checks & set(lab.names):
            kept.append(_CHECKING_CELL.sub(lambda cell: cell[0] * (cell[1] in lab.names), section))
    for number, exercise in lab.exercises.items():
        if exercise.name not in _CHECKING_CELL.findall(page):
            kept.append(
                f"## {number}. `{exercise.name}`\n\n```python\ncheck({exercise.name})\n```\n\n"
            )
    return [*kept, ending]


def lab_cells(lab: Lab, exercises: str) -> list[Cell]:
    """The lab's page, with each function of `exercises` put before its check."""
    imports, functions = parts(exercises, lab.names)
    introduction, *rest = split("".join(sections(lab)))
    cells = [introduction, *_first_cells(f"{imports}\n\n{_LAB_IMPORTS[lab.number]}\n\n{lab.stamp}")]
    for cell in rest:
        if cell.checks:
            cells.append(Cell("code", functions[cell.checks]))
        question = QUESTION.search(cell.source) if cell.kind == "markdown" else None
        if question:
            cells.append(Cell("markdown", cell.source[: question.end()]))
            cells.append(Cell("markdown", "*Your answer: double-click here, and write it.*"))
            cell = Cell("markdown", cell.source[question.end() :].strip())
        cells.append(cell)
    return [cell for cell in cells if cell.source]


def tutorial_cells(text: str) -> list[Cell]:
    """A cell ends with each example that prints something, since a cell shows one value."""
    for pattern, replacement in _FOR_A_NOTEBOOK.items():
        text = re.sub(pattern, replacement, text)
    introduction, *rest = split(text, "pycon")
    cells = [introduction, *_first_cells(f"{_TOOLS}show, show_figure")]
    for cell in rest:
        if cell.kind == "markdown":
            cells.append(cell)
            continue
        source = ""
        for example in doctest.DocTestParser().get_examples(cell.source):
            source += example.source
            if example.want:
                cells.append(Cell("code", source.strip()))
                source = ""
        cells.append(Cell("code", source.strip()))
    return [cell for cell in cells if cell.source]


def _first_cells(imports: str) -> list[Cell]:
    return [Cell("markdown", _FIRST_WORDS), Cell("code", f"{_FIND_HANDOUT}\n{imports}")]


def split(text: str, language: str = "python") -> list[Cell]:
    texts = re.split(rf"(?ms)^```{language}\n(.*?)^```$", text)
    cells = [Cell("code" if k % 2 else "markdown", part.strip()) for k, part in enumerate(texts)]
    return [cell for cell in cells if cell.source]


def pieces(source: str) -> list[tuple[ast.stmt, str]]:
    """A file's imports and definitions, each with its text. Nothing else is handed out."""
    lines = source.split("\n")
    found: list[tuple[ast.stmt, str]] = []
    for node in ast.parse(source).body:
        if isinstance(node, _IMPORTS + _DEFINITIONS):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            found.append((node, "\n".join(lines[first - 1 : node.end_lineno])))
    return found


def parts(source: str, names: Collection[str]) -> tuple[str, dict[str, str]]:
    """A file's imports, and each of these functions with any helper that stands before it."""
    imports, functions, waiting = [], {}, []
    for node, text in pieces(source):
        if not isinstance(node, _IMPORTS):
            waiting.append(text)
        elif "__future__" not in text and text not in imports:
            imports.append(text)
        if isinstance(node, ast.FunctionDef) and node.name in names:
            functions[node.name], waiting = "\n\n\n".join(waiting), []
    return "\n".join(imports), functions


def notebook(cells: list[Cell]) -> str:
    """The cells in Jupyter's format 4.5: https://nbformat.readthedocs.io."""
    written = []
    for number, (kind, source) in enumerate(cells, 1):
        cell: dict[str, Any] = {"cell_type": kind, "id": f"cell-{number}", "metadata": {}}
        if kind == "code":
            cell.update(execution_count=None, outputs=[])
        written.append({**cell, "source": source.splitlines(keepends=True)})
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
    }
    whole = {"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"
