"""Find words' neighbours under four kinds of context, in parsed text (CoNLL-U).

Every row is PPMI with the cosine, over the same words. Only the contexts differ.
The last row says what neighbours drawn by chance would score.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Counts, most_frequent

from ..common.console import Parser, note, run
from ..common.corpus import find_files
from ..common.reporting import print_table
from . import syntax
from .contexts import Observation, tally
from .measures import sparse_cosine
from .scoring.evaluation import nearest
from .weighting import positive_mi, weigh

_NEIGHBOURS = 5


def _kinds(sentences: Sequence[syntax.Sentence]) -> dict[str, Iterable[Observation]]:
    return {
        "window ±30": syntax.pos_coded(sentences, 30),
        "window ±2": syntax.pos_coded(sentences, 2),
        "dependencies": syntax.dependency_coded(sentences),
        "predicate-argument": syntax.predicate_argument(sentences),
    }


def _neighbours(counts: Counts, words: Sequence[str]) -> dict[str, list[str]]:
    """Each word's nearest among `words`, leaving out any with which it shares no context."""
    rows = weigh({word: row for word, row in counts.items() if row}, positive_mi)
    known = [word for word in words if rows.get(word)]

    def similarity(a: str, b: str) -> float:
        return sparse_cosine(rows[a], rows[b])

    found = {}
    for word in known:
        related = [other for other in known if not rows[word].keys().isdisjoint(rows[other])]
        found[word] = nearest(similarity, related, word, _NEIGHBOURS)
    return found


def _shares(neighbours: Mapping[str, Sequence[str]], sentence_mates: Counts) -> list[str]:
    """The share of neighbours that have their word's class, and that share a sentence with it."""
    pairs = [(word, other) for word, others in neighbours.items() for other in others]
    if not pairs:
        return ["undefined", "undefined"]
    same_class = fmean(word[-1] == other[-1] for word, other in pairs)
    same_sentence = fmean(other in sentence_mates[word] for word, other in pairs)
    return [f"{same_class:.0%}", f"{same_sentence:.0%}"]


def _coded(typed: str, frequency: Counter[str]) -> str:
    """A typed lemma as lemma/class. Without a class, it takes its most frequent one."""
    lemma = syntax.as_lemma(typed)
    for word, _ in frequency.most_common():
        if lemma in (word.lower(), word.rpartition("/")[0]):
            return word
    raise ValueError(f"unknown word {typed!r}: it is not the lemma of a noun, verb or adjective")


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("parses", nargs="+", metavar="FILE", help="CoNLL-U, plain or compressed")
    add("--similar", action="append", default=[], metavar="LEMMA", help="such as dog or walk/V")
    add("--vocabulary", type=int, default=500, metavar="N", help="most frequent lemmas (500)")
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 or utf-16 (utf-8)")
    args = parser.parse_intermixed_args(argv)
    if args.vocabulary < 2:
        parser.error("--vocabulary must be at least 2")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    sentences = []
    for path in find_files(args.parses):
        sentences += syntax.read_conllu(path, args.encoding)
    lemmas = [lemma for lemma, _ in syntax.pos_coded(sentences, 0)]
    if not lemmas:
        raise ValueError("no word has the UPOS of a noun, verb or adjective: NOUN, VERB, ADJ")
    shown = [_coded(typed, Counter(lemmas)) for typed in args.similar]
    words = most_frequent(lemmas, args.vocabulary, keep=shown)
    note(f"{len(sentences):,} sentences, {sum(map(len, sentences)):,} tokens, {len(words):,} words")

    sentence_mates = tally(syntax.pos_coded(sentences, max(map(len, sentences))))
    rows = [["context", "words", "same class", "same sentence"]]
    rows[0] += [f"nearest to {word}" for word in shown]
    for name, observations in _kinds(sentences).items():
        try:
            neighbours = _neighbours(tally(observations), words)
        except ValueError as error:  # a tagger's output will still do for the windows
            note(f"no row for {name}: {error}")
            continue
        lists = [", ".join(neighbours.get(word, [])) or "none" for word in shown]
        rows.append([name, str(len(neighbours)), *_shares(neighbours, sentence_mates), *lists])
    everyone = {word: [other for other in words if other != word] for word in words}
    rows.append(["chance", str(len(words)), *_shares(everyone, sentence_mates), *[""] * len(shown)])
    print_table(rows)


if __name__ == "__main__":
    sys.exit(run(main))
