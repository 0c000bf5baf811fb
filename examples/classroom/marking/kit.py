"""The files of this project that students get, and that their code can count on."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator
from pathlib import Path

import fruitfly

PACKAGE = "fruitfly_examples"
_EXAMPLES = Path(__file__).resolve().parents[2]
# Students get these, and whatever they import. The tutorial runs cli.py and the rules.
_PROGRAMS = ["classroom/check.py", "classroom/look.py", "classroom/notebook.py", "cli.py"]
_PROGRAMS += ["classroom/attempt.py"]  # which check.py starts
_PROGRAMS += ["relatives/measures.py", "relatives/search.py"]  # for why.md
DATA = [
    "classroom/marking/rubrics/mistakes.json",
    "classroom/marking/rubrics/unit.json",
    "classroom/pages/lab2.md",
    "classroom/pages/layers.svg",
    "classroom/pages/divergence.svg",
    "classroom/pages/why-costs.svg",
    "classroom/pages/why-overlap.svg",
]
_RELATIVE_IMPORT = re.compile(r"(?m)^ *(from \.[\w.]* import (?:\([^)]*\)|.*))")


@functools.cache
def files() -> dict[str, Path]:
    """Each file, by its path in the handout."""
    paths = [*_with_imports(_PROGRAMS), *(_EXAMPLES / name for name in DATA)]
    found = {f"{PACKAGE}/{path.relative_to(_EXAMPLES).as_posix()}": path for path in paths}
    return {"fruitfly.py": Path(fruitfly.__file__), **found}


def _with_imports(programs: list[str]) -> list[Path]:
    """These files of the package, those that they import, and so on."""
    found: set[Path] = set()
    waiting = [_EXAMPLES / name for name in programs]
    while waiting:
        path = waiting.pop()
        if path not in found and path.is_file():
            found.add(path)
            waiting += [path.with_name("__init__.py"), *_imported(path)]
    return sorted(found)


def _imported(path: Path) -> Iterator[Path]:
    """The files that its relative imports may mean. Parsing only those lines is much quicker."""
    imports = _RELATIVE_IMPORT.findall(path.read_text(encoding="utf-8"))
    for node in ast.parse("\n".join(imports)).body:
        if isinstance(node, ast.ImportFrom):
            module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            yield module / "__init__.py"
            yield from (module / f"{alias.name}.py" for alias in node.names)
            if node.module:
                yield module.with_suffix(".py")
