"""Write a folder and a zip to give to students: both labs, the tutorial and no solutions."""

from __future__ import annotations

import argparse
import functools
import os
import posixpath
import re
import zipfile
from importlib import metadata
from pathlib import Path

import fruitfly

from ..common.console import Parser, note
from ..common.corpus import language_reference, read_text
from . import lessons, units, workbench
from .explorer.explorer_page import single_file
from .lessons import HERE
from .marking import kit
from .marking.labs import OUR_EXERCISES, UNIT, labs_of

# Where a link to each file of the project leads in the handout.
_LINKS = {
    "examples/classroom/exercises.py": "exercises.py",
    "examples/classroom/README.md#the-explorer": "explorer.html",
    "examples/classroom/explorer.md": "explorer.html",
    "examples/classroom/explorer.html": "explorer.html",
    "examples/readings.md#readings": "readings.md",
    "fruitfly.py": "fruitfly.py",
    "tutorial.md": "tutorial.md",
    **{f"examples/{name}": f"{kit.PACKAGE}/{name}" for name in kit.DATA},
}
_LAUNCHER = '''"""Run `python3 {name}.py --help` to see what this does."""

import sys
from pathlib import Path

from fruitfly_examples.classroom.{name} import main
from fruitfly_examples.common.console import run

sys.exit(run(lambda: main(home=Path(__file__).parent)))
'''
_MANUAL_CREDIT = """
The text is the words of Python's manual, © Python Software Foundation, under the
[PSF licence](https://docs.python.org/3/license.html).
"""


def files(text: str | None = None, material: units.Material | None = None) -> dict[str, str]:
    """Each file's content, by its path in the handout. Without a text, lab 2 reads the manual."""
    material = material or units.build()
    labs = labs_of(material.unit)
    lab2 = "".join(lessons.sections(labs[2]))
    questions = lessons.QUESTION.findall(lab2)
    made = {
        "README.md": _read(HERE / "pages/students.md") + ("" if text else _MANUAL_CREDIT),
        "LICENSE": _licence(),
        ".gitignore": "__pycache__/\n.ipynb_checkpoints/\n.venv/\n",
        **_page_and_notebook("tutorial", _with_the_class_text(lessons.tutorial_text())),
        **_page_and_notebook("why", _read(HERE.parent / "relatives/why.md"), "examples/relatives"),
        "readings.md": _for_the_handout(_read(HERE.parent / "readings.md"), "examples"),
        "lab2.md": lab2,
        "answers2.md": "# Lab 2: my answers\n\n" + "".join(f"{q}\n\n\n\n" for q in questions),
        "text.txt": text or " ".join(language_reference()),  # the manual varies with the Python
        "explorer.html": single_file(),
        "check.py": _LAUNCHER.format(name="check"),
        "look.py": _LAUNCHER.format(name="look"),
        f"{kit.PACKAGE}/classroom/marking/rubrics/unit.json": material.record(),
    }
    for lab in labs.values():
        made[lab.file] = material.exercises[lab.number]
        made[f"lab{lab.number}.ipynb"] = lessons.notebook(lessons.lab_cells(lab, made[lab.file]))
    return {**{name: _read(path) for name, path in kit.files().items()}, **made}


def _page_and_notebook(name: str, markdown: str, folder: str = "") -> dict[str, str]:
    """A page whose examples begin with >>>, and the same page as a notebook."""
    page = _for_the_handout(markdown, folder)
    cells = lessons.tutorial_cells(_to_notebooks(page))
    return {f"{name}.md": page, f"{name}.ipynb": lessons.notebook(cells)}


def _to_notebooks(page: str) -> str:
    page = page.replace("(exercises.py)", "(lab1.ipynb)")
    return page.replace("(tutorial.md)", "(tutorial.ipynb)")


def _with_the_class_text(tutorial: str) -> str:
    """Students need download no novel. The lists that the tutorial shows are still Melville's."""
    have_it = (
        "The handout has a text of its own, `text.txt`. The lists below are those of *Moby-Dick*,"
        " so if your text is another, put one of its words in the place of *whale*."
    )
    tutorial = re.sub(r"(?s)Download the plain text of .*?differ a little\.", have_it, tutorial)
    needs_a_clone = r"(?s)## 14\. Beyond the paper.*?(?=Now \[build a fly)"
    tutorial = re.sub(needs_a_clone, "", tutorial)
    return tutorial.replace("moby-dick.txt", "text.txt")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _licence() -> str:
    """The MIT licence asks to go with every copy. An installed wheel keeps it as metadata."""
    if (HERE.parents[1] / "pyproject.toml").is_file():
        return _read(HERE.parents[1] / "LICENSE")
    return metadata.distribution("fruitfly-reference").read_text("licenses/LICENSE") or ""


def _for_the_handout(markdown: str, folder: str) -> str:
    """Links lead to the handout's files. One to a page that is not there becomes plain text.

    `folder` is where the page is in the project.
    """

    def relink(link: re.Match[str]) -> str:
        words, target = link.groups()
        if target.startswith(("#", "http")):
            return link[0]
        target = posixpath.normpath(posixpath.join(folder, target))
        return f"[{words}]({_LINKS[target]})" if target in _LINKS else words

    markdown = re.sub(r"\[([^\]]+)\]\(([^)\s]+)\)", relink, markdown)
    markdown = markdown.replace("examples/cli.py", f"{kit.PACKAGE}/cli.py")
    markdown = markdown.replace(">>> from examples.", f">>> from {kit.PACKAGE}.")
    return markdown.replace("the project's folder", "the handout's folder")


def teachers_text(path: str, encoding: str) -> str:
    if len(workbench.load_text(path, encoding).tokens) == workbench.MOST_TOKENS:
        note(f"lab 2 reads only the first {workbench.MOST_TOKENS:,} tokens of {path}")
    blocks, length = [], 0
    for block, _ in read_text(path, encoding):
        blocks.append(block)
        length += len(fruitfly.tokenize(block))
        if length > workbench.MOST_TOKENS:
            break
    return "".join(blocks)


def _numbers(text: str, last: int) -> list[int]:
    """A list of exercises, as a teacher types it.

    >>> _numbers("1-3,9", last=14)
    [1, 2, 3, 9]
    """
    numbers: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"(\d{1,3})(?:[-–](\d{1,3}))?", part.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= last:
            raise argparse.ArgumentTypeError(f"give numbers from 1 to {last}, such as 1-7,9")
        numbers += range(int(found[1]), int(found[2] or found[1]) + 1)
    return numbers


def main(argv: list[str] | None = None, prog: str | None = None) -> int:
    parser = Parser(prog=prog, description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a new folder; the zip is DIR.zip")
    add("--text", metavar="FILE", help="lab 2's text, such as a novel (Python's manual)")
    add("--encoding", default="utf-8", metavar="NAME", help="of that text (utf-8)")
    for lab, ours in OUR_EXERCISES.items():
        numbers = functools.partial(_numbers, last=len(ours))
        add(f"--lab{lab}", type=numbers, metavar="LIST", help="keep only these, as in 1-7,9")
        add(f"--add{lab}", type=Path, metavar="FILE", help=f"your own exercises for lab {lab}")
    args = parser.parse_args(argv)
    folder = Path(os.path.abspath(args.folder))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{args.folder} exists, and may hold somebody's work: name a new folder")
    zip_path = folder.with_name(f"{folder.name}.zip")
    if zip_path.exists():
        raise ValueError(f"{zip_path} exists: remove it, or name another folder")
    material = units.build(units.Choice(args.lab1, args.add1), units.Choice(args.lab2, args.add2))
    made = files(teachers_text(args.text, args.encoding) if args.text else None, material)
    for name, content in made.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode("utf-8"))
    with zipfile.ZipFile(zip_path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in made:
            archive.write(folder / name, f"{folder.name}/{name}")
    print(f"wrote {folder} and {zip_path}")
    if material.unit.name != UNIT.name:
        print(f"keep the folder, and mark with --unit {args.folder}")
    return 0
