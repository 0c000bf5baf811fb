"""The fly and two rivals as desiderata.py tries them. This file needs the extra `paper`.

Each runs in compiled code, so that their CPU times can be compared.
"""

from collections.abc import Sequence
from typing import Any, Union

import numpy as np
from gensim.models import Word2Vec
from scipy.linalg import orthogonal_procrustes
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import svds

from fruitfly import TUNED

from ...ports.numpy_port import NumpyFly

_Array = Any
_DIMENSIONS = 100  # as 32-bit floats, they take 400 bytes
_KCS = 3200  # and so do these, as bits


class _Fly:
    """The rivals have the same methods. Every answer has a row for each word asked about."""

    def __init__(self, seed: int, n: int = _KCS) -> None:
        self.fly = NumpyFly(**{**TUNED, "n": n, "seed": seed})

    def learn(self, tokens: Sequence[str], vocabulary: Sequence[str]) -> None:
        """Take in more text. `vocabulary` has all the words so far, with the new ones last."""
        self.fly.read(tokens)

    def codes(self, words: Sequence[str]) -> _Array:
        """What is stored for each word, to be compared by the cosine."""
        hashes, bits = self.fly.hashes(words), np.zeros((len(words), self.fly.n), bool)
        for row, word in zip(bits, words):
            row[hashes[word]] = True
        return bits

    def _wiring(self) -> _Array:
        M = np.zeros((self.fly.n, self.fly.m), np.float32)
        for j, M_j in enumerate(self.fly.M):
            M[j, M_j] = 1
        return csr_matrix(M)

    def dimensions(self, words: Sequence[str]) -> _Array:
        """How strongly each word has each dimension."""
        return self.fly.inputs(words) @ self._wiring().T

    def reasons(self, words: Sequence[str]) -> _Array:
        """By its code alone, how strongly each word goes with each other: §8's back-trace."""
        connections = self.codes(words) @ self._wiring()
        return connections[:, [self.fly.pns[word] for word in words]]


class _Svd:
    """U √Σ of the fly's own input. More text means a new decomposition.

    Its axes are arbitrary, so it is rotated to lie as near to the earlier one as it can.
    """

    def __init__(self, seed: int) -> None:
        self._counter, self._rng = _Fly(seed, n=1).fly, np.random.default_rng(seed)
        self._words: dict[str, _Array] = {}

    def learn(self, tokens: Sequence[str], vocabulary: Sequence[str]) -> None:
        self._counter.read(tokens)
        X = self._counter.inputs(vocabulary).astype(np.float32)
        k = min(_DIMENSIONS, min(X.shape) - 1)
        U, sigma, Vt = svds(X, k, v0=self._rng.random(min(X.shape)))
        words, contexts = U * np.sqrt(sigma), Vt.T * np.sqrt(sigma)
        earlier = self.codes(list(self._words))
        if earlier.shape[-1] == k:
            rotation, _ = orthogonal_procrustes(words[: len(earlier)], earlier)
            words, contexts = words @ rotation, contexts @ rotation
        self._words = dict(zip(vocabulary, words))
        self._contexts = dict(zip(self._counter.pns, contexts))

    def codes(self, words: Sequence[str]) -> _Array:
        return np.array([self._words[word] for word in words], np.float32)

    dimensions = codes

    def reasons(self, words: Sequence[str]) -> _Array:
        return self.codes(words) @ np.array([self._contexts[word] for word in words]).T


class _SkipGram:
    """gensim's, with a wide window and a high rate. More text means training on with it alone."""

    def __init__(self, seed: int) -> None:
        settings = {"window": 10, "alpha": 0.05, "sample": 1e-4, "min_count": 1, "workers": 1}
        self._model = Word2Vec(sg=1, vector_size=_DIMENSIONS, seed=seed, **settings)

    def learn(self, tokens: Sequence[str], vocabulary: Sequence[str]) -> None:
        pieces = [tokens[k : k + 10000] for k in range(0, len(tokens), 10000)]  # gensim's limit
        self._model.build_vocab(pieces, update=len(self._model.wv) > 0)
        self._model.train(pieces, total_examples=len(pieces), epochs=5)

    def codes(self, words: Sequence[str]) -> _Array:
        return self._model.wv[words]

    dimensions = codes

    def reasons(self, words: Sequence[str]) -> _Array:
        contexts = self._model.syn1neg[[self._model.wv.key_to_index[word] for word in words]]
        return self.codes(words) @ contexts.T


Learner = Union[_Fly, _Svd, _SkipGram]
LEARNERS: dict[str, type[Learner]] = {"the tuned fly": _Fly, "SVD": _Svd, "skip-gram": _SkipGram}
