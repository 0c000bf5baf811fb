"""Similarities for rated pairs, from a fly, from vectors or from word2vec, and their ρ."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from fruitfly import spearman

from ..common.pairs import Pair, pair_words
from .word2vec import trained
from .workspace import Array, Corpus, Result, Workspace

Similarity = Callable[[str, str], float]
Scores = list[Any]  # a similarity per pair; None where a word is unknown

NO_GENSIM = "word2vec is left out, because gensim is not installed"


def has_gensim() -> bool:
    return find_spec("gensim") is not None


def scores(similarity: Similarity, known: Container[str], pairs: Sequence[Pair]) -> Scores:
    return [similarity(a, b) if a in known and b in known else None for a, b, _ in pairs]


def vector_scores(vectors: Mapping[str, Array], pairs: Sequence[Pair]) -> Scores:
    def cosine(a: str, b: str) -> float:
        u, v = vectors[a], vectors[b]
        return float(u @ v / (np.sqrt((u @ u) * (v @ v)) or 1))

    return scores(cosine, vectors, pairs)


def rho(similarities: Scores, pairs: Sequence[Pair]) -> float | None:
    """§6's ρ for scores already worked out. None where it is undefined, as early in a text."""
    known = [k for k, score in enumerate(similarities) if score is not None]
    try:
        return round(spearman([similarities[k] for k in known], [pairs[k][2] for k in known]), 4)
    except ValueError:
        return None


def word2vec_run(
    space: Workspace,
    label: str,
    text: Corpus,
    settings: Result,
    pairs: Sequence[Pair],
    more: int = 0,
) -> Result:
    """word2vec's scores, bytes and CPU times. It is trained unless the workspace has done so.

    The settings are gensim's, and "add_contexts", which adds a word's two vectors up.
    """
    training = dict(settings)
    add_contexts = training.pop("add_contexts", False)
    words = sorted(pair_words(pairs))
    model = space.once(label, trained, text, settings=training, words=words, more=more)
    vectors = {word: np.array(vector) for word, vector in model["as words"].items()}
    if add_contexts:
        vectors = {word: vectors[word] + model["as contexts"][word] for word in vectors}
    costs = {key: model[key] for key in ("bytes", "seconds", "seconds for more")}
    return {"scores": vector_scores(vectors, pairs), **costs}
