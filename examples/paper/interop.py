"""A fly's hashes for SciPy and for gensim. Only `to_keyed_vectors` needs gensim."""

from typing import Any

import numpy as np
from scipy import sparse

from fruitfly import Fly

from ..ports.counts import by_frequency


def to_sparse(fly: Fly) -> Any:
    """A row of 0s and 1s per word, in the order of fly.counts."""
    hashes = list(fly.hashes(fly.counts).values())
    columns = [j for winners in hashes for j in winners]
    starts = np.cumsum([0, *map(len, hashes)])
    return sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(hashes), fly.n))


def to_keyed_vectors(fly: Fly) -> Any:
    """The most frequent words come first, as gensim assumes.

    Words with an empty hash are left out, since gensim's cosine would be NaN.
    """
    from gensim.models import KeyedVectors

    hashes = fly.hashes(by_frequency(fly))
    words = [word for word in hashes if hashes[word]]
    matrix = np.zeros((len(words), fly.n), np.float32)
    for row, word in zip(matrix, words):
        row[hashes[word]] = 1
    vectors = KeyedVectors(fly.n)
    vectors.add_vectors(words, matrix)
    return vectors
