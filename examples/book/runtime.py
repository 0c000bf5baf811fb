"""Python for the browser: Pyodide, and the files of ours that the annotated page runs in it."""

from __future__ import annotations

import io
import json
import zipfile
from modulefinder import ModuleFinder
from pathlib import Path

from .downloads import PINS, Downloads, unpacked

FOLDER = "jupyter/static/pyodide"  # JupyterLite wants it here, and the annotated page shares it

_PYODIDE = [
    "package.json",
    "pyodide-lock.json",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide.mjs",
    "python_stdlib.zip",
]


def pyodide(downloads: Downloads, own: Path | None = None) -> dict[str, bytes]:
    """Pyodide's files by their names, from the user's `own` folder if there is one."""
    if own is None:
        return unpacked(downloads.get(["pyodide"])["pyodide"], _PYODIDE)
    for name in _PYODIDE:
        if not (own / name).is_file():
            raise ValueError(f"{own} is not a folder of Pyodide: it has no {name}")
    files = {name: (own / name).read_bytes() for name in _PYODIDE}
    version, needed = json.loads(files["package.json"]).get("version"), PINS["pyodide"].version
    if version != needed:
        raise ValueError(f"{own} holds Pyodide {version}, and the book needs {needed}")
    return files


def our_code(root: Path) -> bytes:
    """A zip of the code that the page runs, with all that it imports from the project."""
    finder = ModuleFinder([str(root)])
    finder.import_hook("examples.book.measuring")
    files = [vars(module)["__file__"] for module in finder.modules.values()]
    paths = sorted(Path(file) for file in files if file)
    return zipped({path.relative_to(root).as_posix(): path.read_bytes() for path in paths})


def zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # with no date
    return packed.getvalue()
