"""Measure the five desiderata of the paper's §3 for the fly, an SVD and skip-gram.

Each model reads nine tenths of the text. The last tenth judges the reasons that it
gives, and is then what it has to take in later. This needs the extra `paper`.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import most_frequent

from ..common.console import Parser, note, run
from ..common.corpus import add_text_arguments, read_tokens
from ..common.pairs import add_pairs_arguments, pair_words, pairs_from
from ..common.reporting import print_table, spread


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="text files, read in order")
    add("--pairs", action="append", required=True, metavar="FILE", help="may be repeated")
    add("--tokens", type=int, default=5 * 10**6, metavar="N", help="read at most these (5000000)")
    add("--vocabulary", type=int, default=4000, metavar="N", help="words to keep (4000)")
    add("--seeds", type=int, default=3, metavar="N", help="of each model (3)")
    add_text_arguments(parser, lines=False)
    add_pairs_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    for flag in "tokens", "vocabulary", "seeds":
        if getattr(args, flag) < 1:
            parser.error(f"--{flag} must be at least 1")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    try:
        from .scoring.learners import LEARNERS
        from .scoring.scorecard import Scorecard
    except ImportError as error:
        raise ValueError(f'this needs the extra "paper", with gensim: {error}') from None
    pairs = {path: pairs_from(path, args) for path in args.pairs}
    wanted = {word for rated in pairs.values() for word in pair_words(rated)}
    text = read_tokens(args.corpus, args.encoding, tokenized=args.tokenized)
    tokens = list(islice(text, args.tokens))
    vocabulary = set(most_frequent(tokens, args.vocabulary, keep=wanted))
    note(f"{len(tokens):,} tokens, {len(vocabulary):,} words")
    card = Scorecard([word for word in tokens if word in vocabulary], pairs)

    rows: dict[str, list[str]] = {}
    for name, learner in LEARNERS.items():
        note(name)
        for by_seed in zip(*[list(card.figures(learner, seed)) for seed in range(args.seeds)]):
            desideratum, measure, form, _ = by_seed[0]
            row = rows.setdefault(measure, [desideratum, measure])
            row.append(spread([value for *_, value in by_seed], form))
    print_table([["desideratum", "measure", *LEARNERS], *rows.values()])
    print(f"\nOf pairs of words drawn at random, {card.chance:.0%} go together.")


if __name__ == "__main__":
    sys.exit(run(main))
