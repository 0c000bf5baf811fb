"""The command's flags, parsed once into a few typed values."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..common.console import Parser
from ..common.corpus import add_text_arguments, find_files
from ..common.pairs import add_pairs_arguments
from ..common.settings import (
    add_fly_arguments,
    check_fly_arguments,
    fly_settings,
    given_settings,
    vocabulary_size,
)
from ..common.writing import is_standard_output
from ..ports.engines import ENGINES
from .record import Record

FILES_HELP = "plain, .gz, .bz2 or .xz; - is standard input"
_DEMO_KCS, _DEMO_WORDS = 2000, 600
_EXAMPLES = """examples:
  fruitfly novel.txt --tuned --similar harpoon bed
  fruitfly corpus.txt.xz --adapt 2 --pairs ratings.csv --archive fly.zip
  fruitfly more.txt --load fly.zip --archive fly.zip --explain hawk pigeon"""


class Lesson(NamedTuple):
    """What is to be learnt, and by which fly. With no file and no stored fly, it is the demo."""

    files: list[str]
    encoding: str
    settings: dict[str, Any]  # of a new fly
    engine: str | None
    load: str | None = None
    keep_vocabulary: bool = False

    @property
    def is_demo(self) -> bool:
        return not self.files and not self.load


class Asked(NamedTuple):
    similar: list[str]
    explain: list[str]
    hide: int | None
    pairs: str | None
    pairs_encoding: str
    rating_column: str | None


class Targets(NamedTuple):
    save: str | None
    archive: str | None
    frozen: bool
    export: str | None
    replace: bool


class Options(NamedTuple):
    lesson: Lesson
    given: Record
    rules: str | None
    asked: Asked
    targets: Targets


def parse(argv: Sequence[str] | None, description: str | None) -> Options:
    parser = _parser(description)
    args = parser.parse_intermixed_args(argv)
    _check(parser, args)
    lesson, given = lesson_from(args)
    if args.load:
        lesson = lesson._replace(load=args.load, keep_vocabulary=args.keep_vocabulary)
        given = given._replace(vocabulary=args.vocabulary)
    elif lesson.is_demo:
        lesson.settings.setdefault("n", _DEMO_KCS)
        given = given._replace(vocabulary=vocabulary_size(args, _DEMO_WORDS))
    pairs = args.pairs, args.pairs_encoding or "utf-8", args.rating_column
    return Options(
        lesson,
        given,
        args.rules[0] if args.rules else None,
        Asked(args.similar, args.explain, args.hide, *pairs),
        Targets(args.save, args.archive, args.frozen, args.export, args.replace),
    )


def lesson_from(args: argparse.Namespace) -> tuple[Lesson, Record]:
    """What the flags of `add_learning_arguments` ask of a new fly."""
    lesson = Lesson(find_files(args.files), args.encoding, fly_settings(args), args.engine)
    return lesson, Record(vocabulary_size(args), args.tokenized, args.lines, args.adapt, args.every)


def _parser(description: str | None) -> Parser:
    parser = Parser(
        prog="fruitfly",
        usage="%(prog)s [FILE ...] [options]",
        description=description,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help=FILES_HELP)

    words: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "WORD"}
    add = parser.add_argument_group("questions").add_argument
    add("--similar", **words, default=[], help="each word's neighbours")
    add("--explain", **words, default=[], help="the contexts behind these words' hashes")
    add("--hide", type=int, metavar="N", help="frequent words not to list (5%%, at most 100)")
    add("--pairs", metavar="FILE", help="Spearman's rho on rows of word, word, rating")
    add("--export", metavar="FILE", help="write each word's winning KCs; for gensim, name a .vec")

    add_learning_arguments(parser)

    add = parser.add_argument_group("storing and going on").add_argument
    add("--save", metavar="FILE", help="store the fly as JSON")
    add("--archive", metavar="FILE", help="store it in a small file that opens quickly")
    add("--frozen", action="store_true", help="with --archive: keep only what answers need")
    add("--replace", action="store_true", help="let it take the place of any other stored fly")
    add("--load", metavar="FILE", help="go on from a stored fly, in the way that it was made")
    add("--keep-vocabulary", action="store_true", help="let the loaded fly admit no new words")
    add("--no-tokenized", action="store_false", dest="tokenized", help="turn off its --tokenized")
    add("--no-lines", action="store_false", dest="lines", help="turn off its --lines")
    parser.set_defaults(tokenized=None, lines=None)
    return parser


def add_learning_arguments(parser: Parser) -> None:
    """The flags that say how a text becomes a fly, which the comparison of rules takes too."""
    add_fly_arguments(parser)
    add_text_arguments(parser)
    add_pairs_arguments(parser)
    add = parser.add_argument_group("rules and speed").add_argument
    add("--rules", action="append", default=[], metavar="FILE", help="steps written differently")
    add("--engine", choices=ENGINES, help="who computes; the results are the same (the fastest)")


def _check(parser: Parser, args: argparse.Namespace) -> None:
    check_fly_arguments(parser, args)
    if len(args.rules) > 1:
        parser.error("give one file of rules; examples/rules/compare.py compares several")
    if args.hide is not None and args.hide < 0:
        parser.error("--hide must be at least 0")
    if args.load and (fixed := [flag for flag in given_settings(args) if flag != "--vocabulary"]):
        parser.error(f"a loaded fly keeps its settings: drop {fixed[0]}")
    if args.keep_vocabulary and (not args.load or args.vocabulary is not None):
        parser.error("--keep-vocabulary needs --load, and does not go with --vocabulary")
    if not args.pairs and (args.pairs_encoding or args.rating_column):
        parser.error("--pairs-encoding and --rating-column need --pairs")
    if ["-" in args.files, args.pairs == "-", args.load == "-"].count(True) > 1:
        parser.error("standard input can hold only one of the text, the pairs and the saved fly")
    if args.frozen and not args.archive:
        parser.error("--frozen needs --archive")
    stored_there = [bool(path) and is_standard_output(path) for path in (args.save, args.archive)]
    answers = bool(args.similar or args.explain or args.pairs)
    if [*stored_there, args.export == "-", answers].count(True) > 1:
        parser.error("standard output can hold only one of the fly, the export and the answers")
    names = {flag: getattr(args, flag) for flag in ("save", "archive", "load", "export", "pairs")}
    for flag, name in {**names, "rules": "".join(args.rules) if args.rules else None}.items():
        if name == "":  # as from a shell variable that was never set
            parser.error(f"--{flag} needs a file's name")
