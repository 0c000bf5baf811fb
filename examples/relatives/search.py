"""A test of a hash, after Dasgupta: does it find the neighbours that the inputs themselves have?"""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any

from fruitfly import Fly, most_frequent

from . import lsh
from .contexts import STOP_WORDS, words
from .vectors import Vectors, at_least, dot, same_length, unit


def word_inputs(tokens: Iterable[str], size: int, f: str = "ppmi") -> Vectors:
    """A fly's input x for the most frequent content words, with those words as its contexts.

    >>> word_inputs("the cat purrs".split(), size=2, f="none")
    {'cat': [0.0, 1.0], 'purrs': [1.0, 0.0]}
    """
    text = words(tokens)
    vocabulary = most_frequent((word for word in text if word not in STOP_WORDS), size)
    counter = Fly(f=f, m=1, n=1, c=1, vocabulary=vocabulary, contexts=vocabulary)
    counter.read(text)
    inputs = {word: counter.trace(word).x for word in vocabulary}
    return {word: x for word, x in inputs.items() if any(x)}


class Search:
    """Some of the inputs are queries. Their true neighbours are the nearest by the cosine.

    >>> search = Search({"cat": [9, 1], "dog": [8, 2], "harp": [2, 8], "lute": [1, 9]}, top=1)
    >>> search.kept(lsh.simhash(m=2, bits=200)), round(search.chance, 2)
    (1.0, 0.33)
    """

    def __init__(self, inputs: Vectors, queries: int = 100, top: int = 10) -> None:
        at_least(1, queries=queries, top=top)
        if len(inputs) < top + 2:
            raise ValueError(f"{top} neighbours need {top + 2} words, and there are {len(inputs)}")
        self._inputs, self._top = list(inputs.values()), top
        same_length(*self._inputs)
        self.m = len(self._inputs[0])
        self.chance = top / (len(inputs) - 1)  # what `kept` is for a guess
        queries = min(queries, len(inputs))
        self._queries = [k * len(inputs) // queries for k in range(queries)]  # evenly spaced
        directions = [unit(x) for x in self._inputs]
        self._cosines = self._compare(directions, dot)

    def _compare(
        self, hashes: Sequence[Any], similarity: Callable[..., float]
    ) -> list[list[float]]:
        """For each query, its similarity to every other input."""
        return [
            [similarity(hashes[q], other) for k, other in enumerate(hashes) if k != q]
            for q in self._queries
        ]

    def _similarities(self, method: lsh.Method) -> list[list[float]]:
        return self._compare([method.hash(x) for x in self._inputs], method.similarity)

    def kept(self, method: lsh.Method) -> float:
        """The share of the true neighbours that are also the nearest by their hashes."""
        shares = []
        for cosines, similarities in zip(self._cosines, self._similarities(method)):
            true = heapq.nlargest(self._top, range(len(cosines)), key=cosines.__getitem__)
            shares.append(_found(true, similarities) / self._top)
        return fmean(shares)

    def overlaps(self, method: lsh.Method, step: float = 0.05) -> dict[float, list[float]]:
        """The hashes' similarity for each pair, filed under the inputs' rounded cosine."""
        filed: dict[float, list[float]] = {}
        for cosines, similarities in zip(self._cosines, self._similarities(method)):
            for cosine, similarity in zip(cosines, similarities):
                filed.setdefault(round(step * round(cosine / step), 6), []).append(similarity)
        return dict(sorted(filed.items()))


def _found(true: Sequence[int], similarities: Sequence[float]) -> float:
    """How many true neighbours rank among as many nearest. Those tied at the cut share its room.

    A short hash has many ties, and it must neither win nor lose by the order of the words.

    >>> _found([0, 1], [9, 5, 5, 5, 5])  # the second has one chance in four
    1.25
    """
    cut = heapq.nlargest(len(true), similarities)[-1]
    room = len(true) - sum(similarity > cut for similarity in similarities)
    above = sum(similarities[k] > cut for k in true)
    tied = sum(similarities[k] == cut for k in true)
    return above + tied * room / similarities.count(cut)


def equal_simhashes(m: int, n: int, c: int = 20) -> dict[str, int]:
    """How many bits SimHash gets, by what it has in common with a fly of n KCs.

    Half of its bits are 1, and each bit takes m multiplications and m additions. The fly's
    information is what it takes to say which KCs win: log₂ of the number of ways to choose them.

    >>> equal_simhashes(m=1000, n=4000)
    {'active bits': 640, 'stored bits': 4000, 'information': 1604, 'operations': 40}
    """
    return {
        "active bits": 2 * lsh.winners(n),
        "stored bits": n,
        "information": math.ceil(math.log2(math.comb(n, lsh.winners(n)))),
        "operations": max(1, round(n * c / (2 * m))),
    }


def ablations(m: int, n: int, seed: int = 0) -> dict[str, lsh.Method]:
    """The fly, and the fly without each of its three ideas."""
    if n <= m:
        raise ValueError(f"there is no expansion to take away unless n = {n} is above m = {m}")
    return {
        "the whole fly": lsh.fly(m, n, seed=seed),
        "no sparse wiring": lsh.dense_fly(m, n, seed=seed),
        "no expansion": lsh.fly(m, m, seed=seed),
        "no winners: every sum": lsh.sums(m, n, seed=seed),
        "no winners: as many bits": lsh.sums(m, max(2, n // 32), seed=seed),
    }
