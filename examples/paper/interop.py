"""A fly's hashes for SciPy and for gensim. Only `to_keyed_vectors` needs gensim."""

from typing import Any

import numpy as np
from scipy import sparse

from fruitfly import Fly


def to_sparse(fly: Fly) -> Any:
    """A row of 0s and 1s per word, in the order of fly.counts."""
    hashes = list(fly.hashes(fly.counts).values())
    columns = [j for winners in hashes for j in winners]
    starts = np.cumsum([0, *map(len, hashes)])
    return sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(hashes), fly.n))


def to_keyed_vectors(fly: Fly) -> Any:
    """Words with an empty hash are left out, since gensim's cosine would be NaN."""
    from gensim.models import KeyedVectors

    matrix, vectors = to_sparse(fly), KeyedVectors(fly.n)
    rows = [k for k, size in enumerate(matrix.getnnz(axis=1)) if size]
    words = list(fly.counts)
    vectors.add_vectors([words[k] for k in rows], matrix[rows].astype(np.float32).toarray())
    return vectors
