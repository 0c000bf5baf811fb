"""A seeded text whose words look like real ones, and are as unevenly frequent."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from fruitfly import SplitMix64

_ONSETS = ["", *"b c d f g h l m n p r s t v w br ch pl sh st th tr".split()]
_VOWELS = "a e i o u a e i o ea ou y".split()
_CODAS = ["", "", "", *"n r s t l nd ng ck".split()]
_PREFIXES = "un re over inter counter".split()
_SUFFIXES = "s s ed ing er ly ness 's ation ations alization".split()
_OTHER_LETTERS = [str.maketrans("aeiou", to) for to in ("áéîöü", "аеиоу", "あえいおう")]
_TOPICS = 13
_PARAGRAPH = 100  # tokens on one topic


def made_up_words(how_many: int) -> list[str]:
    """Distinct words, from short to long. Many share a stem, and some are not ASCII."""
    rng = SplitMix64(2020)

    def one_of(options: Sequence[str]) -> str:
        return options[rng.next() % len(options)]

    def syllable() -> str:
        return one_of(_ONSETS) + one_of(_VOWELS) + one_of(_CODAS)

    words: list[str] = []
    taken = set()
    while len(words) < how_many:
        kind = rng.next() % 20
        if len(words) < 60:
            word = syllable()
        elif kind < 7:
            word = syllable() + syllable()
        elif kind < 14:
            word = one_of(words) + one_of(_SUFFIXES)
        elif kind < 16:
            word = one_of(_PREFIXES) + one_of(words)
        elif kind < 18:
            word = one_of(words) + one_of(words)
        elif kind < 19:
            word = one_of(words).translate(_OTHER_LETTERS[rng.next() % len(_OTHER_LETTERS)])
        else:
            word = str(rng.next() % 2100)
        if word not in taken:
            taken.add(word)
            words.append(word)
    return words


def made_up_text(words: list[str], length: int, seed: int = 0) -> list[str]:
    """Tokens that follow Zipf's law: the word of rank r is r times rarer than the first.

    Each paragraph has a topic, whose words make up a third of it. So words have neighbours.
    """
    rng = SplitMix64(seed)
    # Whole numbers give the same text on every machine.
    shares = list(accumulate(10**9 // rank for rank in range(1, len(words) + 1)))
    tokens = []
    for place in range(length):
        if place % _PARAGRAPH == 0:
            topic = rng.next() % _TOPICS
        chance, on_topic = divmod(rng.next(), 3)
        rank = bisect_right(shares, chance % shares[-1])
        if on_topic == 0 and rank >= _TOPICS:
            rank -= (rank - topic) % _TOPICS  # the next more frequent word of this topic
        tokens.append(words[rank])
    return tokens
