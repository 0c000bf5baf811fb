"""Guess what a new word means from a few sentences, and show the nearest words outside them.

A few sentences give a word too few counts to go by. But the words around it have inputs of
their own, learnt from the whole corpus. The guess adds those up, each scaled to length 1:

    x = Σ (another word's x / its length) / √distance

That x goes through the fly's wiring as any other would. The fly does not change.
"""

from __future__ import annotations

import math
import sys
import zipfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Fly, flatten

from ..common.console import Parser, run
from ..ports.archive import is_frozen, load_archive
from ..ports.packed import PackedFly
from .fixed_fly import add_corpus_arguments, read_corpus
from .sentences import add_sentence_arguments, company, describe, hash_input, note_unknown, typed


def guess_hash(fly: Fly, sentences: Iterable[Sequence[str]], word: str) -> list[int]:
    """The winning KCs for a word that is known only from these sentences, which are tokens.

    >>> fly = Fly(f="ppmi", m=4, n=200, c=2)
    >>> fly.observe("melody", {"tune": 5, "song": 5})
    >>> fly.observe("kennel", {"bark": 5, "leash": 5})
    >>> guess_hash(fly, ["a melody on the glorp".split()], "glorp") == fly.hash("melody")
    True
    """
    return hash_input(fly, guess_input(fly, sentences, word))


def guess_input(fly: Fly, sentences: Iterable[Sequence[str]], word: str) -> list[float]:
    """The x behind `guess_hash`."""
    x = [0.0] * fly.m
    for other, weight in clues(fly, sentences, word).items():
        its_x = fly.trace(other).x
        if length := math.hypot(*its_x):
            x = [x_i + weight * its_x_i / length for x_i, its_x_i in zip(x, its_x)]
    if not any(x):
        raise ValueError(f"no guess for {word!r}: the fly knows no content word that is near it")
    return flatten(x, "none")  # this only rounds, so that ties fall as in the fly (R2)


def clues(fly: Fly, sentences: Iterable[Sequence[str]], word: str) -> dict[str, float]:
    """The word's known company, with its weights summed over all the sentences."""
    weights: dict[str, float] = {}
    for tokens in sentences:
        if isinstance(tokens, str):
            raise TypeError("expected a list of words for each sentence: use tokenize(text)")
        for k in [k for k, token in enumerate(tokens) if token == word]:
            for other, weight in company(fly, tokens, k):
                weights[other] = weights.get(other, 0) + weight
    return weights


def _load(path: str) -> Fly:
    if not zipfile.is_zipfile(path):
        return PackedFly.load(path)
    if is_frozen(path):
        raise ValueError(f"{path} is frozen, and a guess needs the counts: store it whole")
    return load_archive(path)


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser(description=__doc__, allow_abbrev=False)
    parser.add_argument("corpus", nargs="*", metavar="CORPUS", help="text files to learn from")
    parser.add_argument("--load", metavar="FILE", help="a stored fly, in place of a CORPUS")
    add_sentence_arguments(parser)
    add_corpus_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    if bool(args.corpus) == bool(args.load):
        parser.error("give either a CORPUS or --load")
    stored = _load(args.load) if args.load else None
    if stored:
        args.tokenized = args.tokenized or stored.record.get("tokenized")
    word, sentences = typed(args)
    fly = stored or read_corpus(args, keep=set(chain(*sentences)))
    note_unknown(fly, sentences, word)
    x = guess_input(fly, sentences, word)
    print(f"{word}, guessed from {', '.join(clues(fly, sentences, word))}:")
    print(*describe(fly, x, set(chain(*sentences)), args.top), sep="\n")


if __name__ == "__main__":
    sys.exit(run(main))
