"""Find the words whose use differs most between two texts, with the contexts lost and gained.

Flies that are wired alike give a word much the same hash if it keeps the same company.
But a rare or vague word keeps different company even within one text. So each text is
dealt out to two flies, and a word is judged by

    likeness = (its cosine between the texts) / (its cosine within them)
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Fly, cosine, most_frequent

from ..common.console import Parser, note, run
from ..common.corpus import add_text_arguments, find_files, read_tokens
from .fixed_fly import fixed_fly

VOCABULARY = 2000
MIN_COUNT = 20
WINDOW = 2
_PASSAGE = 100  # tokens

Twins = tuple[Fly, Fly]  # each has read half of one text


class Change(NamedTuple):
    likeness: float  # about 1 for a word that has not changed
    word: str
    between: float
    within: float


def common_words(
    before: Sequence[str], after: Sequence[str], vocabulary: Sequence[str], min_count: int
) -> list[str]:
    """The words that both texts use often enough for their hashes to mean something.

    >>> common_words("a b a b".split(), "a a b".split(), ["a", "b"], min_count=2)
    ['a']
    """
    in_both = Counter(before) & Counter(after)  # the smaller of the two counts
    words = [word for word in vocabulary if in_both[word] >= min_count]
    if not words:
        raise ValueError(f"no word occurs {min_count} times in both texts; lower --min-count")
    return words


def read(tokens: Sequence[str], vocabulary: Sequence[str], window: int = WINDOW) -> Twins:
    """Deal one text out to two flies, a passage at a time."""
    work = {"hashes": 4 * len(vocabulary), "tokens": 2 * len(tokens)}  # of all four flies
    first, second = (fixed_fly(vocabulary, window=window, **work) for _ in range(2))
    for fly, start in zip(cycle([first, second]), range(0, len(tokens), _PASSAGE)):
        fly.read(tokens[start : start + _PASSAGE])
        fly.end_document()
    return first, second


def most_changed(before: Twins, after: Twins, words: Sequence[str]) -> list[Change]:
    """The words, with the lowest `likeness` first. One that some fly cannot hash is left out."""
    flies = [*before, *after]
    if any(fly.pns != flies[0].pns or fly.M != flies[0].M for fly in flies):
        raise ValueError("the flies are wired differently: give them the same contexts and seed")
    known = [word for word in words if all(word in fly for fly in flies)]
    hashes = [fly.hashes(known) for fly in flies]
    changes = []
    for word in known:
        old_1, old_2, new_1, new_2 = (of_fly[word] for of_fly in hashes)
        within = fmean([cosine(old_1, old_2), cosine(new_1, new_2)])
        between = fmean(cosine(old, new) for old in (old_1, old_2) for new in (new_1, new_2))
        if within and all([old_1, old_2, new_1, new_2]):
            changes.append(Change(between / within, word, between, within))
    return sorted(changes)


def only_in(text: Twins, other: Twins, word: str, k: int = 5) -> list[str]:
    """The word's characteristic contexts (§8) in both flies of `text` and in neither of `other`."""

    def characteristic(fly: Fly) -> list[str]:
        met = fly.counts[word]  # a context that it never met feeds its KCs only by chance
        return [context for context, _ in fly.explain([word]) if context in met]

    ours, twins = map(characteristic, text)
    theirs = {context for fly in other for context in characteristic(fly)}
    return [context for context in ours if context in twins and context not in theirs][:k]


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("before", metavar="BEFORE", help='a text file, or several as a quoted pattern: "old/*.txt"')
    add("after", metavar="AFTER", help="the same for the other text")
    add("--top", type=int, default=20, metavar="N", help="words to show (20)")
    add("--min-count", type=int, default=MIN_COUNT, metavar="N", help="in each text (%(default)s)")
    add("--vocabulary", type=int, default=VOCABULARY, metavar="N", help="words (%(default)s)")
    add("--window", type=int, default=WINDOW, metavar="N", help="on each side (%(default)s)")
    add_text_arguments(parser, lines=False)
    args = parser.parse_args(argv)
    for flag in "top", "min_count", "vocabulary", "window":
        if getattr(args, flag) < 1:
            parser.error(f"--{flag.replace('_', '-')} must be at least 1")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    find_files([args.before, args.after])  # a missing file is named before the long work
    before = list(read_tokens([args.before], args.encoding, tokenized=args.tokenized))
    after = list(read_tokens([args.after], args.encoding, tokenized=args.tokenized))
    vocabulary = most_frequent(before + after, args.vocabulary)
    words = common_words(before, after, vocabulary, args.min_count)
    note(f"{len(before):,} and {len(after):,} tokens; comparing {len(words):,} words")

    old, new = read(before, vocabulary, args.window), read(after, vocabulary, args.window)
    ranking = most_changed(old, new, words)
    if not ranking:
        raise ValueError("no word has telling contexts in both texts; they may be too short")
    times_before, times_after = Counter(before), Counter(after)
    for likeness, word, between, within in ranking[: args.top]:
        times = f"{times_before[word]:,} times before and {times_after[word]:,} after"
        print(f"{word}: likeness {likeness:.2f} ({between:.2f} / {within:.2f}), {times}")
        print("  lost:  ", ", ".join(only_in(old, new, word)) or "nothing clear")
        print("  gained:", ", ".join(only_in(new, old, word)) or "nothing clear")


if __name__ == "__main__":
    sys.exit(run(main))
