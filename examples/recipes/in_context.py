"""Hash one occurrence of a word, so that "bank" by a river differs from "bank" with a loan.

A word's input x mixes all its senses. Every other word of the sentence has an input too,
and their sum says what the sentence is about. A PN then fires as far as both want it to:

    x_i = √(the word's x_i · the sentence's x_i)

That x goes through the fly's wiring as any other would. The fly does not change.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Sequence
from functools import cache
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Fly, flatten

from ..common.console import Parser, run
from .fixed_fly import add_corpus_arguments, read_corpus
from .sentences import add_sentence_arguments, company, describe, hash_input, note_unknown, typed

_SHARE = 0.5  # measure_in_context.py chooses it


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
        self._own_input = cache(lambda word: array("d", fly.trace(word).x))

    def hash(self, tokens: Sequence[str], k: int, share: float = _SHARE) -> list[int]:
        """The winning KCs for the word at place k. An unknown word there is a KeyError."""
        return hash_input(self._fly, self.input(tokens, k, share))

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
        for word, weight in company(self._fly, tokens, k):
            other = self._own_input(word)
            sentence = [total + weight * other[i] for total, i in zip(sentence, firing)]
        if not any(total > 0 for total in sentence):
            return list(own)
        x = [0.0] * len(own)
        for i, total in zip(firing, sentence):
            x[i] = own[i] ** (1 - share) * max(0, total) ** share
        return flatten(x, "none")  # this only rounds, so that ties fall as in the fly (R2)


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser(description=__doc__, allow_abbrev=False)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="text files to learn from")
    add_sentence_arguments(parser)
    add_corpus_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    word, sentences = typed(args)
    fly = read_corpus(args, keep={word})
    if word not in fly:
        raise ValueError(f"unknown word {word!r}: it is not in the corpus")
    note_unknown(fly, sentences, word)

    occurrences = Occurrences(fly)
    alone = occurrences.input([word], 0)
    print(f"{word}, alone:", *describe(fly, alone, {word}, args.top), sep="\n")
    for tokens in sentences:
        for k in [k for k, token in enumerate(tokens) if token == word]:
            print(*tokens[:k], f"[{word}]", *tokens[k + 1 :])
            x = occurrences.input(tokens, k)
            if x == alone:
                print("  as alone: no other word here bears on it")
            else:
                print(*describe(fly, x, {word}, args.top), sep="\n")


if __name__ == "__main__":
    sys.exit(run(main))
