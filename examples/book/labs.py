"""The class handout inside JupyterLite, which is Jupyter with Python in the reader's browser."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..classroom import handout
from ..common.console import note
from .downloads import PINS, Downloads, Unavailable
from .folder import write_folder

FOLDER = "jupyter"

_HERE = Path(__file__).parent
_FROM_PYPI = "comm"  # the kernel installs this one itself; Pyodide's lock file names the others
_SCRIPT = b'<script type="module" src="../../book/labs.js"></script>'
_NO_FILES = "The labs' files need a service worker in a browser, and elsewhere the handout's zip"
_FIRST_WORDS = """Run the next cell first, with Shift+Enter. Python takes a moment to
start. Your work is saved every few seconds, but **only in this browser**. To keep a copy or to hand
it in, choose **File → Download**."""


def labs(
    downloads: Downloads, pyodide: Mapping[str, bytes], text: str | None
) -> dict[str, str | bytes]:
    """The files of the site's folder for Jupyter. `text` is lab 2's."""
    wheels = downloads.get(name for name, pin in PINS.items() if pin.tool == "pip")
    from_pypi = wheels.pop(_FROM_PYPI)
    parts: dict[str, Mapping[str, str | bytes]] = {
        "static/pyodide": _with_wheels(pyodide, wheels),
        "pypi": {from_pypi.name: from_pypi.read_bytes()},
        "files": _contents(text),
        ".": {"jupyter-lite.json": (_HERE / "labs.json").read_bytes()},
    }
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        files = {f"{folder}/{name}": part[name] for folder, part in parts.items() for name in part}
        write_folder(source, files)
        _build(source, built)
        page = built / "lab/index.html"
        page.write_bytes(page.read_bytes().replace(b"</head>", _SCRIPT + b"</head>"))
        paths = [path for path in built.rglob("*") if path.is_file()]
        return {path.relative_to(built).as_posix(): path.read_bytes() for path in paths}


def _with_wheels(pyodide: Mapping[str, bytes], wheels: Mapping[str, Path]) -> dict[str, bytes]:
    """npm's Pyodide has no packages. Its lock file is cut down to those that we put beside it."""
    lock = json.loads(pyodide["pyodide-lock.json"])
    lock["packages"] = {
        name: {**lock["packages"][name], "file_name": path.name, "sha256": PINS[name].sha256}
        for name, path in wheels.items()
    }
    beside = {path.name: path.read_bytes() for path in wheels.values()}
    return {**pyodide, **beside, "pyodide-lock.json": json.dumps(lock).encode()}


def _contents(text: str | None) -> dict[str, str]:
    """The handout, whose notebooks say where the work is kept instead of what to upload."""
    files = {name: content for name, content in handout.files(text).items() if name[0] != "."}
    for name in [name for name in files if name.endswith(".ipynb")]:
        notebook = json.loads(files[name])
        notebook["cells"][1]["source"] = _FIRST_WORDS.splitlines(keepends=True)
        notebook["metadata"]["kernelspec"] = {"name": "python", "display_name": "Python (Pyodide)"}
        files[name] = re.sub(r"Put the handout's zip in .*?again", _NO_FILES, json.dumps(notebook))
    files["fruitfly_examples/startup.ipy"] = "%load_ext lab_kernel"  # labs.json has Python run it
    files["fruitfly_examples/lab_kernel.py"] = (_HERE / "lab_kernel.py").read_text(encoding="utf-8")
    return files


def _build(source: Path, built: Path) -> None:
    note("building JupyterLite")
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", str(built)]
    command += ["--apps", "lab", "--no-sourcemaps", "--no-unused-shared-packages"]
    done = subprocess.run(command, cwd=source, capture_output=True, text=True)
    if done.returncode:
        last_words = " ".join((done.stderr or done.stdout).strip().splitlines()[-2:])
        raise Unavailable(f"JupyterLite failed: {last_words}")
