"""The whole site, put together from its parts."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..classroom.explorer.explorer_page import single_file
from ..classroom.handout import teachers_text
from . import annotated, labs, runtime
from .downloads import Downloads, Unavailable
from .fonts import fonts
from .measuring import DATA
from .pages import WEB, Docs
from .trial import count_trial, shipped_rules

_CODE = ["fruitfly.py", "examples/one_screen.py"]  # a visitor can download these
_WAY_BACK = '<p style="margin-bottom: 1rem"><a href="index.html">← The front page</a></p>'


class Book:
    """`files` has each file's content by its path, and `left_out` each missing part's reason."""

    def __init__(self, root: Path, downloads: Downloads, args: argparse.Namespace) -> None:
        self.files: dict[str, str | bytes] = {".nojekyll": ""}  # or GitHub hides __init__.py
        self.left_out: dict[str, str] = {}
        text = teachers_text(args.text, args.encoding) if args.text else None
        trial = count_trial(args)

        python = jupyter = None
        with self._if_possible("Python, so no step can be run and there are no labs"):
            pyodide = runtime.pyodide(downloads, args.pyodide)
            self._add(runtime.FOLDER, pyodide)
            self.files["book/code.zip"] = runtime.our_code(root)
            data = json.dumps(trial._asdict()).encode()
            self.files["book/trial.zip"] = runtime.zipped({DATA: data})
            python = runtime.FOLDER
            with self._if_possible("the labs"):
                self._add(labs.FOLDER, labs.labs(downloads, pyodide, text))
                jupyter = labs.FOLDER

        docs = Docs(root, args.repository)
        code = {Path(name).name: (root / name).read_text(encoding="utf-8") for name in _CODE}
        self.files.update(code)
        rules = shipped_rules(root / "examples/rules")
        pages = {
            annotated.PATH: annotated.annotated(code, docs, python, trial=trial, rules=rules),
            "index.html": docs.filled("front.html", "index.html"),
            "labs.html": docs.filled("labs.html", "labs.html", title="The labs", jupyter=jupyter),
            **docs.files(),
        }
        self.files.update(pages)
        explorer = single_file().replace("tutorial.md", "tutorial.html")
        self.files["explorer.html"] = explorer.replace("<h1", f"{_WAY_BACK}<h1", 1)
        assets = [path for path in WEB.rglob("*") if path.suffix in (".css", ".js", ".svg")]
        self._add("book", {path.name: path.read_bytes() for path in assets})

        self.files["fonts/fonts.css"] = ""
        with self._if_possible("its own typefaces, so it uses the reader's"):
            texts = [page for page in pages.values() if isinstance(page, str)]
            self._add("fonts", fonts(downloads, texts))

    def _add(self, folder: str, files: Mapping[str, str | bytes]) -> None:
        self.files.update({f"{folder}/{name}": content for name, content in files.items()})

    @contextmanager
    def _if_possible(self, part: str) -> Iterator[None]:
        try:
            yield
        except Unavailable as reason:
            self.left_out[part] = str(reason)
