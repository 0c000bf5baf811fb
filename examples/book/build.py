"""Write the book, a static site: the annotated module, the labs, the explorer and the docs."""

from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from ..common.console import Parser, note, run
from ..common.pairs import add_pairs_arguments
from .folder import check_folder, write_folder

_ROOT = Path(__file__).resolve().parents[2]


def _build(argv: list[str] | None) -> int:
    parser = Parser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="a new folder, or one with an earlier build")
    add("--text", metavar="FILE", help="lab 2's text, such as a novel (Python's manual)")
    add("--corpus", metavar="FILE", help="the text on which a reader's edit is measured (lab 2's)")
    add("--pairs", metavar="FILE", help="rows of word, word, rating, for a verdict on that edit")
    add("--encoding", default="utf-8", metavar="NAME", help="of both texts (utf-8)")
    add("--repository", metavar="URL", help="where the site sends a visitor for the whole project")
    add("--pyodide", type=Path, metavar="DIR", help="an unpacked Pyodide to use (it is fetched)")
    add("--downloads", type=Path, metavar="DIR", help="where fetched files are kept (your cache)")
    add("--offline", action="store_true", help="fetch nothing, and use what is kept")
    add("--strict", action="store_true", help="fail if a part would have to be left out")
    add_pairs_arguments(parser)
    args = parser.parse_args(argv)
    if not (_ROOT / "pyproject.toml").is_file():
        raise ValueError("the book is made from the project's docs too, so build it in a clone")
    if args.repository and not re.match(r"https?://\w", args.repository):
        parser.error("--repository must be an address that begins with https:// or http://")
    check_folder(args.folder)
    try:
        from platformdirs import user_cache_path

        from .downloads import Downloads
        from .whole import Book
    except ModuleNotFoundError as error:
        raise ValueError(
            f'the book needs {error.name}: run python3 -m pip install ".[book]" in the clone'
        ) from None

    downloads = Downloads(args.downloads or user_cache_path("fruitfly-book"), args.offline)
    book = Book(_ROOT, downloads, args)
    for part, reason in book.left_out.items():
        if args.strict:
            raise ValueError(f"the site would be without {part}: {reason}")
        note(f"warning: the site is without {part}: {reason}")
    size = write_folder(args.folder, book.files)
    print(f"wrote {args.folder} ({size / 1e6:.1f} MB)")
    folder = shlex.quote(str(args.folder))
    print(f"to read it, run: python3 -m http.server --bind 127.0.0.1 --directory {folder}")
    return 0


def main(argv: list[str] | None = None) -> int:
    return run(lambda: _build(argv))


if __name__ == "__main__":
    sys.exit(main())
