"""The table's models that start from a fly's counts: hashes, SVDs and random indexing.

Each takes a fly that has read the text, and works out the meanings of its `words`. It gives
back the bytes that a word takes, and a function that scores pairs of those words.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import linalg, sparse

from fruitfly import SplitMix64

from ..common.pairs import Pair
from ..common.timing import seconds
from ..ports.numpy_port import NumpyFly
from ..ports.reading import Reading
from .baselines import Scores, vector_scores
from .experiments import fly_scores, input_scores
from .workspace import Array, Corpus, Result

Model = tuple[int, Callable[[list[Pair]], Scores]]

MORE = 10**6  # tokens in an update
FLOAT = 4  # bytes in a float32, and in an index


def hashes(fly: NumpyFly, words: list[str]) -> Model:
    fly.bits(words)
    return fly.n // 8, partial(fly_scores, fly)


def unhashed(fly: NumpyFly, words: list[str]) -> Model:
    """The fly's input x, stored as an index and a value for each PN that fires."""
    values = sum(int(np.count_nonzero(X)) for X in _rows(fly, words))
    return 2 * FLOAT * values // len(words), partial(input_scores, fly)


def random_indexing(fly: NumpyFly, words: list[str], f: str) -> Model:
    """A context has 2,000 dimensions, 10 of them ±1. A word sums them, weighted by f."""
    rng = SplitMix64(0)
    columns = [k for _ in range(fly.m) for k in rng.sample(range(2000), 10)]
    signs = np.tile([1.0, -1.0], 5 * fly.m)
    index = sparse.csr_matrix((signs, columns, np.arange(fly.m + 1) * 10), (fly.m, 2000))
    return _dense(words, np.concatenate([X @ index for X in _rows(fly, words, f)]))


def svd_of_ppmi(fly: NumpyFly, words: list[str]) -> Model:
    return _dense(words, svd(smoothed_ppmi(_matrix(fly, words, "none"))))


def svd_of_input(fly: NumpyFly, words: list[str]) -> Model:
    return _dense(words, svd(_matrix(fly, words)))


def smoothed_ppmi(counts: Array) -> Array:
    """max(0, ln(P(context | word) / P(context))), with contexts' totals raised to the power .75.

    >>> smoothed_ppmi(np.array([[15.0, 0.0], [1.0, 1.0]])).round(3).tolist()  # ln 9/8, ln 9/2
    [[0.118, 0.0], [0.0, 1.504]]
    """
    smoothed = counts.sum(axis=0) ** 0.75
    expected = np.outer(counts.sum(axis=1), smoothed / smoothed.sum())
    ratio = np.divide(counts, expected, out=expected, where=expected > 0)
    return np.asarray(np.log(np.maximum(ratio, 1, out=ratio), out=ratio))


def svd(X: Array, dimensions: int = 300) -> Array:
    """The rows of U·√Σ, by the randomised method of Halko, Martinsson & Tropp (2011)."""
    sketch = np.random.default_rng(0).standard_normal((X.shape[1], 2 * dimensions), np.float32)
    basis = linalg.qr(X @ sketch, mode="economic")[0]
    for _ in range(4):  # each pass turns the basis further towards the strongest directions
        basis = linalg.qr(X @ (X.T @ basis), mode="economic")[0]
    U, sigma, _ = linalg.svd(basis.T @ X, full_matrices=False)
    return np.asarray(basis @ U[:, :dimensions] * np.sqrt(sigma[:dimensions]))


def _rows(fly: NumpyFly, words: list[str], f: str | None = None) -> Iterator[Array]:
    for start in range(0, len(words), 256):
        yield fly.inputs(words[start : start + 256], f)


def _matrix(fly: NumpyFly, words: list[str], f: str | None = None) -> Array:
    return np.concatenate([X.astype(np.float32) for X in _rows(fly, words, f)])


def _dense(words: list[str], vectors: Array) -> Model:
    return FLOAT * vectors.shape[1], partial(vector_scores, dict(zip(words, vectors)))


KINDS: dict[str, Callable[[NumpyFly, list[str]], Model]] = {
    "hashes": hashes,
    "unhashed": unhashed,
    "random indexing of counts": partial(random_indexing, f="none"),
    "random indexing of PPMI": partial(random_indexing, f="ppmi"),
    "SVD of PPMI": svd_of_ppmi,
    "SVD of the input": svd_of_input,
}


def measure(
    corpus: Corpus, settings: Result, t: int, kinds: list[str], pairs: list[Pair]
) -> Result:
    """Read the text once, and make a model of each kind from the counts.

    CPU time runs from the fly's birth until every word has its meaning. An update reads
    MORE tokens, and then has to work out every meaning again.
    """
    _warm_up(corpus.first(1000), settings)
    start = time.process_time()
    fly = NumpyFly(**settings)
    _count(fly, corpus, t)
    reading = time.process_time() - start

    models: Result = {}
    finishing = {}
    for kind in kinds:
        start = time.process_time()
        size, score = KINDS[kind](fly, list(fly.counts))
        finishing[kind] = time.process_time() - start
        models[kind] = {"bytes": size, "scores": score(pairs)}

    reading_more = seconds(_count, fly, corpus.first(MORE), 0)
    for kind, model in models.items():
        model["seconds"] = reading + finishing[kind]
        model["seconds for more"] = reading_more + finishing[kind]
    return models


def _warm_up(corpus: Corpus, settings: Result) -> None:
    """Use each step of the port on a toy, so that no model pays for numba's compiling."""
    fly = NumpyFly(**{**settings, "n": 64})
    Reading(fly, corpus).learn(t=1)
    fly.inputs(fly.counts, "ppmi")


def _count(fly: NumpyFly, corpus: Corpus, t: int) -> float:
    """Read, with any feedback every 5M tokens, and give the total of the counts."""
    Reading(fly, corpus).learn(t, every=range(5 * MORE, len(corpus), 5 * MORE) if t else None)
    return sum(fly.context_totals)  # the port counts its last tokens only when it is asked
