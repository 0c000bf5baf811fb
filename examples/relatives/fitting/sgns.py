"""word2vec's skip-gram with negative sampling (Mikolov et al. 2013).

Each word has a target vector T and a context vector C. Learning raises T · C for
pairs seen in the text and lowers it for pairs drawn at random. With k such draws
from the words' plain frequencies, T_i · C_j tends to PMI(i, j) - ln k (Levy &
Goldberg 2014). So skip-gram factorises a matrix that counting gives directly:

>>> text = "day night".split() * 1500  # P(night | day) = 1 and P(night) = 1/2: PMI = ln 2
>>> T, C = skip_gram(text, dimensions=4, window=1, negatives=4, sample=0, power=1)
>>> round(dot(T["day"], C["night"]), 1), round(math.log(2) - math.log(4), 1)
(-0.7, -0.7)
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ...common.reporting import with_progress
from ..contexts import around, words
from ..vectors import Vector, Vectors, at_least, dot, plus


def sigmoid(x: float) -> float:
    """σ(x) = 1 / (1 + e^-x), in a form that cannot overflow.

    >>> round(sigmoid(math.log(3)), 3)
    0.75
    """
    return 0.5 + 0.5 * math.tanh(x / 2)


def objective(T_i: Vector, C_j: Vector, negatives: Iterable[Vector]) -> float:
    """ln σ(T_i · C_j) + Σ_k ln σ(-T_i · C_k). The slides have T_k · C_j in the sum.

    >>> round(objective([0.0], [1.0], [[1.0]]), 3)  # two coin tosses: 2 ln ½
    -1.386
    """
    drawn = sum(math.log(sigmoid(-dot(T_i, C_k))) for C_k in negatives)
    return math.log(sigmoid(dot(T_i, C_j))) + drawn


def step(T: Vectors, C: Vectors, i: str, j: str, negatives: Iterable[str], rate: float) -> None:
    """One step up the objective, in place. For a context with label 1 or 0:

        g = label - σ(T_i · C_k),   ∂/∂T_i = Σ g C_k,   ∂/∂C_k = g T_i

    The slides' (fox, quick) → 1 and (fox, lazy) → 0:

    >>> T, C = {"fox": [1.0]}, {"quick": [0.0], "lazy": [0.0]}
    >>> step(T, C, "fox", "quick", ["lazy"], rate=0.1)
    >>> C
    {'quick': [0.05], 'lazy': [-0.05]}
    """
    T_i = T[i]
    for k, label in [(j, 1), *((k, 0) for k in negatives)]:
        g = rate * (label - sigmoid(dot(T_i, C[k])))
        T[i], C[k] = plus(T[i], g, C[k]), plus(C[k], g, T_i)


def keep_chance(share: float, sample: float) -> float:
    """Frequent words are thinned out, by word2vec's own formula. Sample 0 keeps all.

    >>> keep_chance(share=0.04, sample=0.01)  # √¼ + ¼
    0.75
    """
    return math.sqrt(sample / share) + sample / share if sample else 1.0


class Sampler:
    """All that word2vec leaves to chance, for skip-gram and for cbow.py."""

    def __init__(self, tokens: Iterable[str], sample: float, power: float, seed: int) -> None:
        at_least(0, sample=sample)
        self._text, self._rng = words(tokens), random.Random(seed)
        frequency = Counter(self._text)
        if not frequency:
            raise ValueError("no words to learn from")
        self._vocabulary = list(frequency)
        self._cumulative = list(accumulate(n**power for n in frequency.values()))
        self._chance = {w: keep_chance(n / len(self._text), sample) for w, n in frequency.items()}

    def first_vectors(self, dimensions: int) -> tuple[Vectors, Vectors]:
        """The vectors that predict start small and random, and those predicted start at 0."""

        def small() -> list[float]:
            return [(2 * self._rng.random() - 1) / dimensions for _ in range(dimensions)]

        predicting = {word: small() for word in self._vocabulary}
        predicted = {word: [0.0] * dimensions for word in self._vocabulary}
        return predicting, predicted

    def windows(self, window: int, epochs: int) -> Iterator[tuple[str, list[str], float]]:
        """Each word that is kept, a window of random width, and the share of the work done."""
        for epoch in range(epochs):
            kept = [word for word in self._text if self._rng.random() < self._chance[word]]
            for k, word in enumerate(with_progress(f"epoch {epoch + 1} of {epochs}", kept)):
                reach = 1 + int(self._rng.random() * window)
                yield word, around(kept, k, reach), (epoch + k / len(kept)) / epochs

    def negatives(self, k: int) -> list[str]:
        """k words, drawn by their frequency to the `power`."""
        return self._rng.choices(self._vocabulary, cum_weights=self._cumulative, k=k)


def skip_gram(
    tokens: Iterable[str],
    dimensions: int = 32,
    window: int = 5,
    negatives: int = 5,
    epochs: int = 5,
    sample: float = 1e-3,
    power: float = 0.75,
    rate: float = 0.025,
    seed: int = 0,
) -> tuple[Vectors, Vectors]:
    """T and C. Compare words by the cosine of their T.

    As in word2vec, each window is cut to a random width, negatives are drawn by
    frequency to the `power`, and the rate falls evenly to 0.
    """
    at_least(1, dimensions=dimensions, window=window, negatives=negatives, epochs=epochs)
    at_least(0, rate=rate)
    sampler = Sampler(tokens, sample, power, seed)
    T, C = sampler.first_vectors(dimensions)
    for word, near, done in sampler.windows(window, epochs):
        for context in near:
            step(T, C, word, context, sampler.negatives(negatives), rate * (1 - done))
    return T, C
