"""Find the sentences or documents that are nearest to a query, or else the most novel ones.

A text is a bag of words, and a fly hashes it as it would a word's contexts. TF-IDF
answers the same question beside it.
"""

from __future__ import annotations

import argparse
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import most_frequent

from ..common.console import Parser, note, run
from ..common.corpus import add_text_arguments, file_name, find_files, read_whole
from ..common.stop_words import FUNCTION_WORDS
from .fixed_fly import fixed_fly, splitter

VOCABULARY = 10000
ENDS = {  # what ends each kind of text
    "sentence": r"[.!?…][\"'”’»)]*\s|[。！？]|\n\s*\n",
    "line": r"\n",
    "paragraph": r"\n\s*\n",
    "file": r"\Z",
}

Bag = Mapping[str, float]  # word -> count
Vector = Mapping[Any, float]  # sparse and of length 1, so that a dot product is a cosine


class Index(NamedTuple):
    vectors: list[Vector]  # one for each text
    embed: Callable[[Bag], Vector]  # for a query


def bags(texts: Sequence[Sequence[str]], size: int = VOCABULARY) -> list[Bag]:
    """Each text's counts of the most frequent words, other than English function words.

    A short text wakes so few KCs that all of them win, and then "the" would set as many
    bits of its hash as any other word.

    >>> bags(["the cat saw the cat".split(), "the dog bit the dog".split()], size=2)
    [Counter({'cat': 2}), Counter({'dog': 2})]
    """
    stop = set(FUNCTION_WORDS)
    content = (word for text in texts for word in text if word not in stop)
    vocabulary = set(most_frequent(content, size))
    return [Counter(word for word in text if word in vocabulary) for text in texts]


def fly_index(texts: Sequence[Bag]) -> Index:
    """The fly observes every text first, to learn how surprising each word is."""
    fly = fixed_fly({word for bag in texts for word in bag}, hashes=len(texts))
    names = [f"text {k}" for k in range(len(texts))]
    for name, bag in zip(names, texts):
        fly.observe(name, bag)
    hashes = fly.hashes(names)  # what hash_counts gives for each, but all in one batch
    return Index([_bits(hashes[name]) for name in names], lambda bag: _bits(fly.hash_counts(bag)))


def _bits(winners: Sequence[int]) -> Vector:
    return dict.fromkeys(winners, 1 / math.sqrt(len(winners))) if winners else {}


def tf_idf_index(texts: Sequence[Bag]) -> Index:
    """weight = count · ln(texts / texts with the word)

    >>> tf_idf_index([{"the": 9, "cat": 3, "purrs": 4}, {"the": 9}]).vectors[0]["cat"]
    0.6
    """
    texts_with = Counter(word for bag in texts for word in bag)
    idf = {word: math.log(len(texts) / n) for word, n in texts_with.items()}

    def embed(bag: Bag) -> Vector:
        weights = {word: count * idf[word] for word, count in bag.items() if idf.get(word)}
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    return Index([embed(bag) for bag in texts], embed)


METHODS = {"fly": fly_index, "TF-IDF": tf_idf_index}


def dot(u: Vector, v: Vector) -> float:
    return math.fsum([u[key] * v[key] for key in u.keys() & v.keys()])


def nearest(query: Vector, vectors: Sequence[Vector]) -> list[tuple[int, float]]:
    """The place of each text that has anything in common with the query, and its cosine.

    >>> nearest({"cat": 1.0}, [{"dog": 1.0}, {"cat": 0.6, "dog": 0.8}, {"cat": 1.0}])
    [(2, 1.0), (1, 0.6)]
    """
    cosines = [(k, dot(query, vector)) for k, vector in enumerate(vectors)]
    return sorted([pair for pair in cosines if pair[1] > 0], key=lambda pair: -pair[1])


def most_novel(vectors: Sequence[Vector]) -> list[tuple[int, float]]:
    """Each text's place and its mean cosine with all the others, the lowest first.

    The sum of those cosines is one dot product with the sum of the vectors.

    >>> most_novel([{"cat": 1.0}, {"cat": 1.0}, {"piano": 1.0}])
    [(2, 0.0), (0, 0.5), (1, 0.5)]
    """
    total: dict[Any, float] = defaultdict(float)
    for vector in vectors:
        for key, value in vector.items():
            total[key] += value
    means = []
    for k, vector in enumerate(vectors):
        others = {key: total[key] - value for key, value in vector.items()}
        means.append((k, dot(vector, others) / (len(vectors) - 1)))
    return sorted(means, key=lambda pair: pair[1])


def cut(text: str, by: str) -> Iterator[tuple[int, str]]:
    """The pieces of a text, each with the number of the line on which it starts.

    >>> list(cut("Call me Ishmael. Some years\\nago I sailed.\\nWhy?", by="sentence"))
    [(1, 'Call me Ishmael.'), (1, 'Some years ago I sailed.'), (3, 'Why?')]
    """
    ends = [match.end() for match in re.finditer(ENDS[by], text)]
    line = 1
    for start, end in zip([0, *ends], [*ends, len(text)]):
        piece = text[start:end]
        if piece.strip():
            indent = piece[: len(piece) - len(piece.lstrip())]
            yield line + indent.count("\n"), " ".join(piece.split())
        line += piece.count("\n")


def _opening(piece: str) -> str:
    shown = "".join(filter(str.isprintable, piece[:100]))  # no escape code reaches the terminal
    return shown + "…" if len(piece) > 100 else shown


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="text files")
    add("--query", action="append", default=[], metavar="TEXT", help="may be repeated")
    add("--by", choices=list(ENDS), default="sentence", help="what one text is (sentence)")
    add("--top", type=int, default=5, metavar="N", help="texts to show (5)")
    add("--shortest", type=int, default=10, metavar="N", help="skip texts of fewer words (10)")
    add("--vocabulary", type=int, default=VOCABULARY, metavar="N", help="words (%(default)s)")
    add_text_arguments(parser, lines=False)
    args = parser.parse_intermixed_args(argv)
    for flag in "top", "shortest", "vocabulary":
        if getattr(args, flag) < 1:
            parser.error(f"--{flag} must be at least 1")
    return args


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(argv)
    split = splitter(args)
    labels, texts = [], []
    for path in find_files(args.files):
        for line, piece in cut(read_whole(path, args.encoding), args.by):
            if len(tokens := split(piece)) >= args.shortest:
                labels.append(f"{file_name(path)}:{line}  {_opening(piece)}")
                texts.append(tokens)
    found = f"{args.by}s of at least {args.shortest} words: {len(texts):,}"
    if len(texts) < 2:
        raise ValueError(f"{found}, which is too few to compare; see --by and --shortest")
    note(found)
    counted = bags(texts, args.vocabulary)
    known = {word for bag in counted for word in bag}
    if not known:
        raise ValueError("the texts have only function words, which are left out")
    for query in args.query:
        if known.isdisjoint(split(query)):
            raise ValueError(f"no word of {query!r} is among the {len(known):,} content words kept")

    for method, make_index in METHODS.items():
        index = make_index(counted)
        answers = {}
        for query in args.query:
            vector = index.embed(Counter(split(query)))
            answers[f"nearest to {query!r}"] = nearest(vector, index.vectors)
        if not args.query:
            answers["most novel, by mean cosine with the rest"] = most_novel(index.vectors)
        for question, ranking in answers.items():
            print(f"{method}, {question}:")
            lines = [f"  {score:.3f}  {labels[k]}" for k, score in ranking[: args.top]]
            print("\n".join(lines) or "  none")


if __name__ == "__main__":
    sys.exit(run(main))
