"""Does a rule change ρ? Each is run with several seeds, and set against the unchanged fly.

Each --rules FILE is one rule to compare. The other flags are those of the command line.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

import fruitfly

from ..command import flies
from ..command.arguments import FILES_HELP, add_learning_arguments
from ..command.learning import passages_for, warn_if_totals_are_off
from ..common.console import Parser, note, run, table_text
from ..common.corpus import find_files, read_passages, tokens_of
from ..common.pairs import Pair, pair_words, pairs_from
from ..common.settings import check_fly_arguments
from ..common.spelling import spelling_of
from ..common.spool import Spool
from ..ports.rules import blaming, warn_of_idle_rules, with_rules
from .difference import COLUMNS, judge

_UNCHANGED = "unchanged"


def main(argv: Sequence[str] | None = None) -> int:
    return run(lambda: _compare(_arguments(argv)))


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help=FILES_HELP)
    add("--pairs", required=True, metavar="FILE", help="rows of word, word, rating")
    add("--seeds", type=int, default=5, metavar="N", help="how many, counting up from --seed (5)")
    add_learning_arguments(parser)
    args = parser.parse_intermixed_args(argv, argparse.Namespace(demo=False))
    check_fly_arguments(parser, args)
    if not args.rules:
        parser.error("name at least one file with --rules")
    if args.seeds < 2:
        parser.error("--seeds must be at least 2, since one seed cannot show how much is luck")
    if args.pairs == "-" and "-" in args.files:
        parser.error("standard input can hold only one of the text and the pairs")
    args.files = find_files(args.files)
    return args


def _compare(args: argparse.Namespace) -> None:
    modules: dict[str | None, ModuleType] = {None: fruitfly}  # by the file of rules
    for path in args.rules:
        with blaming(path):
            modules[path] = with_rules(path)
    for module in modules.values():
        flies.stand_in(args, module)  # it refuses bad settings before the text is read
    own_tokens = [path for path in args.rules if _has_own_tokens(modules[path], args)]
    if own_tokens and "-" in [*args.files, args.pairs]:
        raise ValueError(f"{own_tokens[0]} changes tokenize, so it needs files and not a pipe")

    scores = {}
    with ExitStack() as temporary_files:

        def read(module: ModuleType) -> tuple[list[Pair], Spool]:
            pairs = pairs_from(args.pairs, args, (), spelling_of(module))
            how = args.encoding, "tokenising", args.tokenized, args.lines, spelling_of(module)
            return pairs, temporary_files.enter_context(Spool(read_passages(args.files, *how)))

        usual = read(fruitfly)
        for path, module in modules.items():
            with blaming(path):
                pairs, text = read(module) if path in own_tokens else usual
                scores[path] = _scores(path or _UNCHANGED, module, text, pairs, args)
            warn_of_idle_rules(module)
    _print_table(scores, ratings=[rating for _, _, rating in usual[0]])


def _has_own_tokens(module: ModuleType, args: argparse.Namespace) -> bool:
    return not args.tokenized and spelling_of(module).is_changed


def _scores(
    name: str, module: ModuleType, text: Spool, pairs: list[Pair], args: argparse.Namespace
) -> list[dict[int, float]]:
    """For each seed, the similarity of each pair that the fly knows, by the pair's number."""
    if sum(a in text.frequency and b in text.frequency for a, b, _ in pairs) < 2:
        unknown = sorted(pair_words(pairs) - text.frequency.keys())
        example = f"; it lacks {unknown[0]!r}, for one" if unknown else ""
        raise ValueError(f"rho needs two pairs whose words are in the text{example}")
    first_seed = args.seed or 0
    by_seed = []
    for seed in range(first_seed, first_seed + args.seeds):
        note(f"{name}: seed {seed}")
        seeded = argparse.Namespace(**vars(args) | {"seed": seed})
        fly = flies.new(seeded, text, pair_words(pairs), module)
        tokens = tokens_of(passages_for(fly, text, module), fly.end_document)
        module.learn(fly, tokens, args.adapt or 0, args.every)
        fly.hashes(word for word in pair_words(pairs) if word in fly)  # together is fastest
        known = {k: (a, b) for k, (a, b, _) in enumerate(pairs) if a in fly and b in fly}
        by_seed.append({k: fly.similarity(a, b) for k, (a, b) in known.items()})
    warn_if_totals_are_off(fly, module)
    return by_seed


def _print_table(scores: dict[str | None, list[dict[int, float]]], ratings: list[float]) -> None:
    every_run = [each for by_seed in scores.values() for each in by_seed]
    known = [k for k in range(len(ratings)) if all(k in each for each in every_run)]
    print(f"{len(known):,} of {len(ratings):,} pairs, {len(scores[None])} seeds\n")
    ratings = [ratings[k] for k in known]
    runs = {path: [[each[k] for k in known] for each in scores[path]] for path in scores}

    print(f"| Rule | {' | '.join(COLUMNS)} |")
    print("|---|---|---|---|---|---|")
    for path in runs:
        cells = judge(runs[path], runs[None] if path else None, ratings).cells()
        print(f"| {' | '.join([table_text(path or _UNCHANGED), *cells])} |")


if __name__ == "__main__":
    sys.exit(main())
