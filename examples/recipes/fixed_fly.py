"""The fly that the recipes use, and how it reads a corpus."""

import argparse
from collections.abc import Callable, Collection
from typing import Any, cast

from fruitfly import TUNED, Fly, SplitMix64, connect, distance_weights, tokenize

from ..common.console import note
from ..common.corpus import add_text_arguments, read_passages, tokens_of
from ..common.spool import Spool
from ..ports.counts import state_in_arrays
from ..ports.engines import engine, fastest_engine

KCS = 4000


def fixed_fly(vocabulary: Collection[str], hashes: int, tokens: int = 0, window: int = 0) -> Fly:
    """A tuned fly that is wired at birth for all its contexts, and so never grows.

    Two such flies with one vocabulary have the same wiring, so their hashes can be
    compared. `hashes` and `tokens` say how much work is coming, which picks the engine.

    >>> one, other = fixed_fly(["cat", "meow"], hashes=1), fixed_fly(["meow", "cat"], hashes=1)
    >>> one.pns == other.pns and one.M == other.M
    True
    """
    # If every KC drew most of a small vocabulary, they would all fire alike.
    c = min(TUNED["c"], 1 + len(vocabulary) // 10)
    engine = fastest_engine(tokens=tokens, window=window, words=hashes, n=KCS, c=c)
    return engine(
        f=TUNED["f"],
        m=1,  # `contexts` raises it to their number
        n=KCS,
        c=c,
        window=window,
        weights=distance_weights(window),
        vocabulary=vocabulary,
        contexts=vocabulary,
    )


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `read_corpus` needs, apart from the files."""
    parser.add_argument("--vocabulary", type=int, default=10000, metavar="N", help="(%(default)s)")
    add_text_arguments(parser, lines=False)


def read_corpus(args: argparse.Namespace, keep: Collection[str]) -> Fly:
    """A tuned fly that has read `args.corpus`. Its vocabulary has room for the words to `keep`."""
    if args.vocabulary < 1:
        raise ValueError("--vocabulary must be at least 1")
    with Spool(read_passages(args.corpus, args.encoding, tokenized=args.tokenized)) as text:
        vocabulary = text.most_frequent(args.vocabulary, keep)
        note(f"{text.length:,} tokens, {len(vocabulary):,} words")
        fly = fixed_fly(vocabulary, len(vocabulary), text.length, TUNED["window"])
        fly.read(tokens_of(text.passages("counting", set(vocabulary))))
    return fly


def resized(fly: Fly, seed: int, **sizes: Any) -> Any:
    """A NumpyFly with the same counts, and a wiring of these sizes that is drawn anew."""
    state = state_in_arrays(fly) | sizes
    state["M"] = connect(fly.m, state["n"], state["c"], SplitMix64(seed))
    return cast(Any, engine("numpy")).from_state_in_arrays(state)


def splitter(args: argparse.Namespace) -> Callable[[str], list[str]]:
    """How typed text is cut into words: as the corpus was."""
    return str.split if args.tokenized else tokenize
