"""Hash one occurrence of a word, so that "bank" by a river differs from "bank" with a loan.

A word's input x mixes all its senses. Every other word of the sentence has an input too,
and their sum says what the sentence is about. A PN then fires as far as both want it to:

    x_i = √(the word's x_i · the sentence's x_i)

That x goes through the fly's wiring as any other would. The fly does not change.
"""

from __future__ import annotations

import argparse
import math
import sys
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Fly, back_trace, flatten, neighbours, project, shared, winner_takes_all

from ..common.console import Parser, note, run
from ..common.corpus import as_word
from ..common.stop_words import FUNCTION_WORDS
from .fixed_fly import add_corpus_arguments, read_corpus, splitter

_SHARE = 0.5  # measure_in_context.py chooses it
_REACH = 40  # words on each side
_DULL = frozenset(FUNCTION_WORDS)


class Occurrences:
    """Hashes for the words of sentences. Make it anew when the fly has learnt more.

    Here one context feeds every winner of "bank", and the sentence decides which:

    >>> fly = Fly(f="ppmi", m=8, n=200, c=2)
    >>> fly.observe("bank", {"water": 5, "money": 5})
    >>> fly.observe("river", {"water": 5, "fish": 5})
    >>> fly.observe("loan", {"money": 5, "debt": 5})
    >>> fly.observe("piano", {"keys": 30})
    >>> occurrences = Occurrences(fly)
    >>> for sentence in "the river bank", "a loan from the bank":
    ...     tokens = sentence.split()
    ...     winners = occurrences.hash(tokens, tokens.index("bank"))
    ...     print([word for word in fly.pns if all(word in fly.labels(j) for j in winners)])
    ['water']
    ['money']
    """

    def __init__(self, fly: Fly) -> None:
        self._fly = fly
        self._totals = fly.context_totals
        self._inputs: dict[str, Sequence[float]] = {}

    def hash(self, tokens: Sequence[str], k: int, share: float = _SHARE) -> list[int]:
        """The winning KCs for the word at place k. An unknown word there is a KeyError."""
        return winner_takes_all(project(self.input(tokens, k, share), self._fly.M), self._fly.h)

    def input(self, tokens: Sequence[str], k: int, share: float = _SHARE) -> list[float]:
        """x_i = (the word's x_i)^(1 - share) · (the sentence's x_i)^share

        If the sentence has no PN in common with the word, the word keeps its own x.
        """
        if isinstance(tokens, str):
            raise TypeError("expected words, not one string: use tokenize(text)")
        if not 0 <= k < len(tokens):
            raise ValueError(f"a sentence of {len(tokens)} words has no place {k}")
        if not 0 <= share <= 1:
            raise ValueError(f"share must be from 0 to 1, not {share}")
        if self._fly.context_totals != self._totals:
            raise ValueError("the fly has learnt more: make a new Occurrences(fly)")
        own = self._own_input(tokens[k])
        firing = [i for i, x_i in enumerate(own) if x_i > 0]
        sentence = [0.0] * len(firing)
        for word, weight in self._company(tokens, k):
            other = self._own_input(word)
            sentence = [total + weight * other[i] for total, i in zip(sentence, firing)]
        if not any(total > 0 for total in sentence):
            return list(own)
        x = [0.0] * len(own)
        for i, total in zip(firing, sentence):
            x[i] = own[i] ** (1 - share) * max(0, total) ** share
        return flatten(x, "none")  # this only rounds, so that ties fall as in the fly (R2)

    def _company(self, tokens: Sequence[str], k: int) -> Iterator[tuple[str, float]]:
        """The other content words that the fly knows, each weighing 1/√distance."""
        for place in range(max(0, k - _REACH), min(len(tokens), k + _REACH + 1)):
            word = tokens[place]
            if word != tokens[k] and word not in _DULL and word in self._fly:
                yield word, 1 / math.sqrt(abs(place - k))

    def _own_input(self, word: str) -> Sequence[float]:
        if word not in self._inputs:
            self._inputs[word] = array("d", self._fly.trace(word).x)
        return self._inputs[word]


def _describe(fly: Fly, word: str, x: Sequence[float], top: int) -> Iterator[str]:
    """The contexts behind the hash of x (§8), and its neighbours with those that they share."""
    winners = winner_takes_all(project(x, fly.M), fly.h)
    # A PN that does not fire feeds the winners only by chance.
    names = {i: context for context, i in fly.pns.items() if x[i] and context not in _DULL}
    reasons = back_trace(winners, fly.M, names, k=50)
    yield f"  contexts: {', '.join([names[i] for i in reasons][:8]) or 'none'}"
    others = fly.hashes(other for other in fly.counts if other != word and other not in _DULL)
    for other, similarity in neighbours(winners, others)[:top]:
        met = {fly.pns[context] for context in fly.counts[other]}
        both = shared([reasons, back_trace(others[other], fly.M, met, k=50)])
        because = ", ".join([names[i] for i in both][:4]) or "nothing clear"
        yield f"  {other} {similarity:.2f}, because of {because}"


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="text files for the fly to learn from")
    add("--word", required=True, help="the word whose occurrences are hashed")
    add("--sentence", action="append", required=True, metavar="TEXT", help="may be repeated")
    add("--top", type=int, default=5, metavar="N", help="neighbours to show (5)")
    add_corpus_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    if args.top < 1:
        parser.error("--top must be at least 1")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    word = as_word(args.word, args.tokenized)
    sentences = [splitter(args)(text) for text in args.sentence]
    for text, tokens in zip(args.sentence, sentences):
        if word not in tokens:
            raise ValueError(f"{word!r} is not one of the words of {text!r}")
    fly = read_corpus(args, keep={word})
    if word not in fly:
        raise ValueError(f"unknown word {word!r}: it is not in the corpus")
    if unknown := sorted({other for other in chain(*sentences) if other not in fly} - _DULL):
        note(f"left out, since they are not among the fly's words: {', '.join(unknown)}")

    occurrences = Occurrences(fly)
    alone = occurrences.input([word], 0)
    print(f"{word}, alone:", *_describe(fly, word, alone, args.top), sep="\n")
    for tokens in sentences:
        for k in [k for k, token in enumerate(tokens) if token == word]:
            print(*tokens[:k], f"[{word}]", *tokens[k + 1 :])
            x = occurrences.input(tokens, k)
            if x == alone:
                print("  as alone: no other word here bears on it")
            else:
                print(*_describe(fly, word, x, args.top), sep="\n")


if __name__ == "__main__":
    sys.exit(run(main))
