"""What in_context.py and new_word.py share: a word's company, and what an input resembles."""

import argparse
import math
from collections.abc import Iterator, Sequence
from itertools import chain

from fruitfly import Fly, back_trace, neighbours, project, shared, winner_takes_all

from ..common.console import note
from ..common.corpus import as_word
from ..common.stop_words import FUNCTION_WORDS
from .fixed_fly import splitter

_REACH = 40  # words on each side
_DULL = frozenset(FUNCTION_WORDS)


def company(fly: Fly, tokens: Sequence[str], k: int) -> Iterator[tuple[str, float]]:
    """The other content words around place k that the fly knows, each weighing 1/√distance."""
    for place in range(max(0, k - _REACH), min(len(tokens), k + _REACH + 1)):
        word = tokens[place]
        if word != tokens[k] and word not in _DULL and word in fly:
            yield word, 1 / math.sqrt(abs(place - k))


def hash_input(fly: Fly, x: Sequence[float]) -> list[int]:
    return winner_takes_all(project(x, fly.M), fly.h)


def describe(fly: Fly, x: Sequence[float], skip: set[str], top: int) -> Iterator[str]:
    """The contexts behind the hash of x (§8), and its neighbours other than those to `skip`."""
    winners = hash_input(fly, x)
    # A PN that does not fire feeds the winners only by chance.
    names = {i: context for context, i in fly.pns.items() if x[i] and context not in _DULL}
    reasons = back_trace(winners, fly.M, names, k=50)
    yield f"  contexts: {', '.join([names[i] for i in reasons][:8]) or 'none'}"
    others = fly.hashes(other for other in fly.counts if other not in skip and other not in _DULL)
    for other, similarity in neighbours(winners, others)[:top]:
        met = {fly.pns[context] for context in fly.counts[other]}
        both = shared([reasons, back_trace(others[other], fly.M, met, k=50)])
        because = ", ".join([names[i] for i in both][:4]) or "nothing clear"
        yield f"  {other} {similarity:.2f}, because of {because}"


def add_sentence_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--word", required=True, help="the word to hash")
    add("--sentence", action="append", required=True, metavar="TEXT", help="may be repeated")
    add("--top", type=int, default=5, metavar="N", help="neighbours to show (5)")


def typed(args: argparse.Namespace) -> tuple[str, list[list[str]]]:
    """The word and its sentences, spelt as the corpus is."""
    if args.top < 1:
        raise ValueError("--top must be at least 1")
    word, sentences = as_word(args.word, args.tokenized), list(map(splitter(args), args.sentence))
    for text, tokens in zip(args.sentence, sentences):
        if word not in tokens:
            raise ValueError(f"{word!r} is not one of the words of {text!r}")
    return word, sentences


def note_unknown(fly: Fly, sentences: list[list[str]], word: str) -> None:
    if unknown := {other for other in chain(*sentences) if other not in fly} - _DULL - {word}:
        note(f"left out, since they are not among the fly's words: {', '.join(sorted(unknown))}")
