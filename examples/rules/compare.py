"""Does a rule change ρ? Each is run with several seeds, and set against the unchanged fly.

Each --rules FILE is one rule to compare. The other flags are those of the command line.
"""

from __future__ import annotations

import argparse
import csv
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path
from types import ModuleType
from typing import Optional

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

import fruitfly

from ..command import flies
from ..command.options import FILES_HELP, add_learning_arguments, lesson_from
from ..common.console import Parser, note, run, table_text
from ..common.corpus import find_files, has_own_tokens
from ..common.pairs import Pair, pair_words, pairs_from
from ..common.settings import check_fly_arguments
from ..common.spool import Spool
from ..common.writing import check_output, first_bytes, is_standard_output, write_whole
from ..ports.reading import Reading, spool
from ..ports.rules import blaming, warn_of_idle_rules, with_rules
from .difference import COLUMNS, Judgement, judge

_UNCHANGED = "unchanged"
_Scores = dict[Optional[str], list[dict[int, float]]]  # by the file of rules, the seed and the pair


def main(argv: Sequence[str] | None = None) -> int:
    return run(lambda: _compare(_arguments(argv)))


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help=FILES_HELP)
    add("--pairs", required=True, metavar="FILE", help="rows of word, word, rating")
    add("--seeds", type=int, default=5, metavar="N", help="how many, counting up from --seed (5)")
    add("--csv", metavar="FILE", help="write each seed's rho, in rows of rule, seed, rho")
    add("--plot", metavar="FILE", help="draw the table, as .png or .svg")
    add_learning_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    check_fly_arguments(parser, args)
    if not args.rules:
        parser.error("name at least one file with --rules")
    if args.seeds < 2:
        parser.error("--seeds must be at least 2, since one seed cannot show how much is luck")
    if args.pairs == "-" and "-" in args.files:
        parser.error("standard input can hold only one of the text and the pairs")
    if args.csv and is_standard_output(args.csv):
        parser.error("standard output holds the table, so --csv needs a file's name")
    if args.plot is not None and not find_spec("matplotlib"):
        parser.error("--plot needs matplotlib: python3 -m pip install matplotlib")
    args.files = find_files(args.files)
    first_seed = args.seed or 0
    args.seeds = range(first_seed, first_seed + args.seeds)
    return args


def _compare(args: argparse.Namespace) -> None:
    inputs = [*args.files, args.pairs, *args.rules]
    if args.csv is not None:
        start = b"rule,seed,rho\n"
        check_output(args.csv, "an earlier CSV", lambda p: first_bytes(p).startswith(start), inputs)
    if args.plot is not None:
        from . import picture

        picture.check(args.plot, [*inputs, args.csv])
    rows = _print_table(*_run_rules(args))
    if args.csv:
        _write_csv(rows, args.seeds, args.csv)
    if args.plot:
        picture.draw(rows, args.plot)


def _run_rules(args: argparse.Namespace) -> tuple[_Scores, list[float]]:
    """The similarities that each rule gives to the pairs, and people's ratings of them."""
    modules: dict[str | None, ModuleType] = {None: fruitfly}  # by the file of rules
    for path in args.rules:
        with blaming(path):
            modules[path] = with_rules(path)
    for module in modules.values():  # refuse bad settings before the text is read
        flies.stand_in(lesson_from(args)[0], module)
    own_tokens = [path for path in args.rules if has_own_tokens(modules[path], args.tokenized)]
    if own_tokens and "-" in [*args.files, args.pairs]:
        raise ValueError(f"{own_tokens[0]} changes tokenize, so it needs files and not a pipe")

    scores = {}
    with ExitStack() as temporary_files:

        def read(module: ModuleType) -> tuple[list[Pair], Spool]:
            pairs = pairs_from(args.pairs, args, (), module)
            text = spool(args.files, args.encoding, args.tokenized, args.lines, module)
            return pairs, temporary_files.enter_context(text)

        usual = read(fruitfly)
        for path, module in modules.items():
            with blaming(path):
                pairs, text = read(module) if path in own_tokens else usual
                scores[path] = _scores(path or _UNCHANGED, module, text, pairs, args)
            warn_of_idle_rules(module)
    return scores, [rating for _, _, rating in usual[0]]


def _scores(
    name: str, module: ModuleType, text: Spool, pairs: list[Pair], args: argparse.Namespace
) -> list[dict[int, float]]:
    """For each seed, the similarity of each pair that the fly knows, by the pair's number."""
    if sum(a in text.frequency and b in text.frequency for a, b, _ in pairs) < 2:
        unknown = sorted(pair_words(pairs) - text.frequency.keys())
        example = f"; it lacks {unknown[0]!r}, for one" if unknown else ""
        raise ValueError(f"rho needs two pairs whose words are in the text{example}")
    lesson, record = lesson_from(args)
    by_seed = []
    for seed in args.seeds:
        note(f"{name}: seed {seed}")
        lesson.settings["seed"] = seed
        fly = flies.new(lesson, record, text, pair_words(pairs), module)
        Reading(fly, text, module).learn(record.adapt, record.every)
        fly.hashes(word for word in pair_words(pairs) if word in fly)  # together is fastest
        known = {k: (a, b) for k, (a, b, _) in enumerate(pairs) if a in fly and b in fly}
        by_seed.append({k: fly.similarity(a, b) for k, (a, b) in known.items()})
    return by_seed


def _print_table(scores: _Scores, ratings: list[float]) -> list[tuple[str, Judgement]]:
    every_run = [each for by_seed in scores.values() for each in by_seed]
    known = [k for k in range(len(ratings)) if all(k in each for each in every_run)]
    print(f"{len(known):,} of {len(ratings):,} pairs, {len(scores[None])} seeds\n")
    ratings = [ratings[k] for k in known]
    runs = {path: [[each[k] for k in known] for each in scores[path]] for path in scores}

    print(f"| Rule | {' | '.join(COLUMNS)} |")
    print("|---|---|---|---|---|---|")
    rows = [(_UNCHANGED, judge(runs[None], None, ratings))]
    rows += [(path, judge(runs[path], runs[None], ratings)) for path in runs if path]
    for name, judgement in rows:
        print(f"| {' | '.join([table_text(name), *judgement.cells()])} |")
    return rows


def _write_csv(rows: list[tuple[str, Judgement]], seeds: range, path: str) -> None:
    """A rule that has no ρ gets empty cells."""
    with write_whole(path) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["rule", "seed", "rho"])
        for name, judgement in rows:
            if name.lstrip().startswith(tuple("=+-@")):  # a spreadsheet would run it as a formula
                name = f"./{name}"
            table.writerows([name, seed, rho] for seed, rho in zip_longest(seeds, judgement.rhos))


if __name__ == "__main__":
    sys.exit(main())
