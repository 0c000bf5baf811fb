"""The rows of the table of rivals: which models there are, their scores and their CPU time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from fruitfly import PAPER, TUNED

from ..common.console import note
from ..common.pairs import Pair, pair_words
from . import counted
from .baselines import NO_GENSIM, has_gensim, word2vec_run
from .workspace import Corpus, Result, Workspace

# What `tune.py --skip-gram` chose.
TUNED_SKIP_GRAM: Result = {"sg": 1, "sample": 1e-5, "epochs": 5, "add_contexts": True}
TUNED_SKIP_GRAM |= {"alpha": 0.05, "window": 10}


class Reader(NamedTuple):
    """A fly that reads the text once, and the rows that are made from its counts."""

    settings: Result
    t: int
    kinds: dict[str, str]  # a row's name -> its key in counted.KINDS


def readers(t: int) -> list[Reader]:
    narrow = {
        "the paper's fly": "hashes",
        "random indexing": "random indexing of counts",
        "random indexing of PPMI": "random indexing of PPMI",
        "PPMI and SVD": "SVD of PPMI",
    }
    wide = {
        "the tuned fly, 3,200 KCs": "hashes",
        "the tuned fly's input": "unhashed",
        "SVD of that input": "SVD of the input",
    }
    return [
        Reader({**PAPER, **TUNED, "n": 160000}, 0, {"the tuned fly, 160,000 KCs": "hashes"}),
        Reader({**PAPER, **TUNED}, 0, {"the tuned fly, 40,000 KCs": "hashes"}),
        Reader({**PAPER, **TUNED, "n": 3200}, 0, wide),
        Reader({**PAPER}, t, {f"the paper's fly, t = {t}": "hashes"}),
        Reader({**PAPER}, 0, narrow),
    ]


def word2vecs(wide_epochs: int | None) -> dict[str, Result]:
    """Each row's settings, where they are not gensim's defaults."""
    rows: dict[str, Result] = {"skip-gram, tuned": TUNED_SKIP_GRAM, "skip-gram": {"sg": 1}}
    rows["CBOW"] = {}
    if wide_epochs:
        wide = {"window": TUNED["window"], "epochs": wide_epochs}
        rows[f"skip-gram ±{wide['window']}, epochs {wide_epochs}"] = {"sg": 1, **wide}
        rows[f"CBOW ±{wide['window']}, epochs {wide_epochs}"] = wide
    return rows


class Contest:
    """The models, all on one text and one vocabulary."""

    def __init__(self, t: int, wide_epochs: int | None, quick: bool) -> None:
        self._readers = readers(t)
        self._word2vecs = word2vecs(wide_epochs)
        self._quick = quick
        self.names = [name for reader in self._readers for name in reader.kinds]
        self.names += self._word2vecs

    def runs(
        self, space: Workspace, corpus: Corpus, pairs: list[Pair], names: list[str]
    ) -> Iterator[tuple[str, Result]]:
        """Each named row's similarity for every pair, its bytes per word and its CPU times."""
        vocabulary = corpus.vocabulary(300 if self._quick else 10000, pair_words(pairs))
        for reader in self._readers:
            kinds = {name: kind for name, kind in reader.kinds.items() if name in names}
            if not kinds:
                continue
            settings = {**reader.settings, "vocabulary": vocabulary}
            if self._quick:
                settings["n"] //= 40
            inputs = {"settings": settings, "t": reader.t, "kinds": list(kinds.values())}
            models = space.once("; ".join(kinds), counted.measure, corpus, **inputs, pairs=pairs)
            yield from ((name, models[kind]) for name, kind in kinds.items())

        wanted = [name for name in self._word2vecs if name in names]
        if wanted and not has_gensim():
            note(NO_GENSIM)
            return
        for name in wanted:
            text, more = corpus.only(vocabulary), corpus.first(counted.MORE).only(vocabulary)
            yield name, word2vec_run(space, name, text, self._word2vecs[name], pairs, len(more))
