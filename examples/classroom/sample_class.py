"""Write a made-up class's submissions to lab 1, as untidy as real ones, to try the marker on."""

from __future__ import annotations

import io
import itertools
import sys
import zipfile
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

import fruitfly

from ..common.console import Parser, run
from .lessons import HERE, Cell, lab_cells, notebook
from .marking.labs import LABS
from .marking.rubrics import catalogue

_JUPYTER_CELLS = ["!pip install numpy\n%matplotlib inline", "%%bash\nls -l", "%time flatten([1])"]


def _notebook(source: str, *more: str) -> bytes:
    cells = [*lab_cells(LABS[1], source), *(Cell("code", cell) for cell in more)]
    return notebook(cells).encode()


def _zipped(content: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("exercises.py", content)
    return file.getvalue()


def kinds() -> dict[str, dict[str, bytes]]:
    """Each kind of submission, and its files. A path goes after the student's name."""
    answers = [right for name, right, _ in catalogue.read() if name in LABS[1].names]
    solved = "\n\n\n".join(["import math", *answers, ""]).encode()
    blank = (HERE / "exercises.py").read_bytes()
    solved_notebook = _notebook(solved.decode())
    module = {"/fruitfly.py": Path(fruitfly.__file__).read_bytes()}
    clone = {**module, "/.git/HEAD": b"ref: refs/heads/main\n"}
    for name in "exercises.py", "solutions.py", "workbench.py":
        clone[f"/examples/classroom/{name}"] = (HERE / name).read_bytes()
    one_right = blank + b"def flatten(counts):\n    return [math.log1p(c) for c in counts]\n"
    flatten = solved + b"def flatten(counts):\n    "  # the last definition counts
    return {
        "solved": {".py": solved},
        "folder": {"/exercises.py": one_right, "/notes.txt": b"I ran out of time."},
        "clone": {**clone, "/examples/classroom/exercises.py": one_right},
        "untouched-clone": clone,
        "handout": {
            **module,
            "/fruitfly_examples/classroom/workbench.py": (HERE / "workbench.py").read_bytes(),
            "/exercises.py": blank,
            "/lab1.ipynb": solved_notebook,
        },
        "hidden-copies": {
            "/exercises.py": blank,
            "/.ipynb_checkpoints/lab1-checkpoint.ipynb": solved_notebook,
            "/.venv/lib/exercises.py": solved,
            "/env/pyvenv.cfg": b"",
            "/env/lib/exercises.py": solved,
        },
        "two-versions": {"/exercises.py": one_right, "/exercises (1).py": solved},
        "notepad": {"/exercises.py.txt": b"\xef\xbb\xbf" + b"\r\n".join(solved.splitlines())},
        "copied": {".PY": (HERE / "solutions.py").read_bytes(), ".pdf": b"%PDF-1.4"},
        "magics": {".ipynb": _notebook(solved.decode(), *_JUPYTER_CELLS)},
        "broken-cell": {".ipynb": solved_notebook.replace(b"def flatten(", b"def flatten((")},
        "half-a-notebook": {".ipynb": solved_notebook[:5000]},
        "loop": {".py": flatten + b"while True:\n        pass\nprint(flatten([1]))\n"},
        "stray-loop": {".py": solved + b"while True:\n    pass\n"},
        "memory": {".py": flatten + b"return [0] * 10**17\n"},
        "crash": {".py": flatten + b"import os\n    os._exit(1)\n"},
        "asks-and-quits": {".py": solved + b"name = input()\nraise SystemExit\n"},
        "deep": {".py": solved + b"x = " + b"1 + " * 200_000 + b"1\n"},
        "syntax": {".py": b"import math\ndef flatten(counts)\n"},
        "utf-16": {"/mine.py": solved.decode().encode("utf-16")},
        "all-wrong": {".py": blank + b"def flatten(counts):\n    return counts\n"},
        "renamed": {".py": b"def exercise_two(counts):\n    return counts\n"},
        "lab-2": {".py": (HERE / "solutions2.py").read_bytes()},
        "zip": {".zip": _zipped(solved)},
        "pdf": {"/report.pdf": b"%PDF-1.4"},
    }


def main(argv: list[str] | None = None) -> int:
    parser = Parser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder")
    parser.add_argument("--size", type=int, default=60, metavar="N", help="of the class (60)")
    args = parser.parse_args(argv)
    args.folder.mkdir(parents=True)
    for number, (kind, files) in zip(range(1, args.size + 1), itertools.cycle(kinds().items())):
        for ending, content in files.items():
            path = args.folder / f"{number:02}-{kind}{ending}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    print(f"wrote {args.folder}")
    return 0


if __name__ == "__main__":
    sys.exit(run(main))
