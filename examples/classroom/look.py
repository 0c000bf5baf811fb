"""Draw what your answers to lab 2 do to a real text, on a page for the browser."""

from __future__ import annotations

import contextlib
import io
import re
import sys
from collections.abc import Callable
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from ..common.console import Parser, note, run
from ..common.writing import check_output, first_bytes, write_whole
from . import notebook, workbench
from .lessons import HERE, Cell, sections, split
from .marking import submission
from .marking.labs import LABS

_LAB = LABS[2]
_HEAD = """<!doctype html><meta name="generator" content="fruitfly look"><meta charset="utf-8">
<title>Lab 2</title><style>body { font: 16px/1.5 sans-serif; max-width: 760px; margin: auto }
svg, table { display: block; max-width: 100%; margin: 1em 0 } pre { white-space: pre-wrap }</style>
"""


def _page(functions: dict[str, Any], text: workbench.Text, word: str, only: int | None) -> str:
    """Run the cells of lab2.md as a notebook would, and keep what they print and show."""
    parts, printed = [_HEAD], io.StringIO()

    def keep_printed() -> None:
        if printed.getvalue():
            parts.append(f"<pre>{escape(printed.getvalue())}</pre>")
        printed.seek(0)
        printed.truncate()

    def kept(show: Callable[..., Any]) -> Callable[..., None]:
        def show_on_the_page(*args: Any) -> None:
            keep_printed()
            parts.append(show(*args).markup)

        return show_on_the_page

    def check(function: Callable[..., Any]) -> notebook.Outcome:
        passed = notebook.check(function)
        note(f"{function.__name__}: {'drawing' if passed else 'not passed yet, so no picture'}")
        return passed

    tools = {
        name: kept(getattr(notebook, name))
        for name in ("show", "show_bars", "show_lines", "show_table")
    }
    bench = SimpleNamespace(**{**vars(workbench), "load_text": lambda: text})
    names = {**functions, **tools, "bench": bench, "check": check}
    for cell in _chosen_cells(only):
        if cell.kind == "markdown":
            parts += map(_as_html, cell.source.split("\n\n"))
        elif cell.checks and cell.checks not in names:
            parts.append(f"<pre>There is no function called {cell.checks}.</pre>")
        else:
            with contextlib.redirect_stdout(printed):
                exec(cell.source, names)
            names["word"] = word
            keep_printed()
    return "\n".join(parts)


def _chosen_cells(only: int | None) -> list[Cell]:
    """The first cell of code, which every section needs, and the sections asked for."""
    first, *exercises, _ = map(split, sections(_LAB))
    if only is None:
        return [cell for section in [first, *exercises] for cell in section]
    name = _LAB.exercises[only].name
    [asked] = [section for section in exercises if any(cell.checks == name for cell in section)]
    return [cell for cell in first if "load_text" in cell.source and cell.kind == "code"] + asked


def _as_html(paragraph: str) -> str:
    """As much of Markdown as lab2.md uses."""
    html = re.sub(
        r"`([^`]+)`",
        lambda code: f"<code>{code[1].replace('*', '&#42;')}</code>",
        escape(paragraph),
    )
    html = re.sub(r"\*\*([^*]+)\*\*", r"<b>\1</b>", html)
    html = re.sub(r"\*([^*]+)\*", r"<i>\1</i>", html)
    return f"<h2>{html.lstrip('# ')}</h2>" if html.startswith("#") else f"<p>{html}</p>"


def main(argv: list[str] | None = None, home: Path = HERE, prog: str | None = None) -> int:
    """`home` is the folder with the answers, if no file is named."""
    parser = Parser(prog=prog, description=__doc__)
    add, numbers = parser.add_argument, list(_LAB.exercises)
    add("path", nargs="?", type=Path, default=home / _LAB.file, metavar="FILE", help=_LAB.file)
    add("--only", type=int, choices=numbers, metavar="N", help="just this exercise")
    add("--word", help="the word to follow (the most frequent content word)")
    add("--text", metavar="FILE", help="a text of your own (the handout's, or Python's manual)")
    add("--encoding", default="utf-8", metavar="NAME", help="of that text (utf-8)")
    add("--out", default="lab2.html", metavar="PAGE", help="where the page goes (lab2.html)")
    args = parser.parse_args(argv)
    check_output(args.out, "an earlier page", lambda p: b'"fruitfly look"' in first_bytes(p))
    text = workbench.load_text(args.text, args.encoding)
    word = args.word.lower() if args.word else text.words[0]
    workbench.require(text.words, [word])
    try:
        student, problems = submission.run(submission.read(args.path), _LAB.names)
    except ValueError as error:
        raise ValueError(f"{args.path}: {error}") from None
    for problem in problems:
        note(f"{args.path}: {problem}")
    functions = {name: value for name, value in vars(student).items() if name in _LAB.names}
    note("counting contexts")
    page = _page(functions, text, word, args.only)
    with write_whole(args.out) as file:
        file.write(page)
    print(f"wrote {args.out}: open it in a browser")
    return 0


if __name__ == "__main__":
    sys.exit(run(main))
