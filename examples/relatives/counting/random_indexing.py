"""Random indexing (Kanerva, Kristofersson & Holst 2000), the fly's closest relative in NLP.

Each context gets a sparse random vector of -1, 0 and 1, and a word is the sum of
its contexts' vectors. That is B = A R, without ever storing the counts A. The
fly's M is such an R of 0s and 1s, but it widens the space and keeps only winners.

The slides' beer, with their context vectors:

>>> from ..contexts import sentence
>>> model = RandomIndex(dimensions=7, nonzero=2)
>>> model.index = {
...     "i": {0: 1, 5: -1},
...     "drink": {2: 1},
...     "beer": {1: 1},
...     "you": {1: -1, 6: 1},
...     "glass": {0: -1, 4: 1},
... }
>>> for word, contexts in sentence("I drink beer. You drink a glass of beer.", {"a", "of"}):
...     model.observe(word, contexts)
>>> model.vectors["beer"]
[0, -1, 2, 0, 1, -1, 1]
"""

from fruitfly import SplitMix64

from ..vectors import Row, Vectors, at_least


class RandomIndex:
    """`vectors` holds the word vectors, for `measures.cosine`. It can learn at any time."""

    def __init__(self, dimensions: int = 500, nonzero: int = 8, seed: int = 0) -> None:
        at_least(1, nonzero=nonzero)
        at_least(nonzero, dimensions=dimensions)
        self.dimensions, self.nonzero, self._rng = dimensions, nonzero, SplitMix64(seed)
        self.index: dict[str, dict[int, int]] = {}  # context -> place -> 1 or -1
        self.vectors: Vectors = {}

    def observe(self, word: str, contexts: Row) -> None:
        """vector(word) += Σ count · index(context)"""
        if word not in self.vectors:
            self.vectors[word] = [0] * self.dimensions
        vector = self.vectors[word]
        for context, count in contexts.items():
            if context not in self.index:
                places = self._rng.sample(range(self.dimensions), self.nonzero)
                self.index[context] = {place: (-1) ** k for k, place in enumerate(places)}
            for place, sign in self.index[context].items():
                vector[place] += count * sign
