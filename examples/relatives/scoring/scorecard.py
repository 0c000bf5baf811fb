"""How desiderata.py turns each desideratum into figures. This file needs the extra `paper`."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fruitfly import correlate

from ...common.console import note
from ...common.pairs import Pair
from ...ports.numpy_port import NumpyFly
from ..contexts import STOP_WORDS
from .learners import Learner

_Array = Any
_OFTEN = 20  # times in the last tenth, for a word to be judged by it
_NEW_WORDS = 100
_Figure = tuple[str, str, str, float]  # a desideratum, its measure, how to print it, and its value


class Scorecard:
    """One text, cut into what is read first and what comes later."""

    def __init__(self, tokens: Sequence[str], pairs: Mapping[str, list[Pair]]) -> None:
        cut = len(tokens) * 9 // 10
        self._first, later = tokens[:cut], tokens[cut:]
        self._words, self._pairs = list(dict.fromkeys(self._first)), pairs
        content = set(self._words) - STOP_WORDS
        ranked = Counter(word for word in later if word in content).most_common()
        self._common = [word for word, times in ranked if times >= _OFTEN]
        if len(self._common) < 50:
            raise ValueError(
                f"the text is too short: its last tenth needs 50 content words that occur"
                f" {_OFTEN} times, and has {len(self._common)}"
            )
        self._together = _go_together(later, self._common)
        self.chance = _share_of_pairs(self._together)
        # Later, some words come under a new name. A model should see what the names stand for.
        step = max(5, len(self._common) // _NEW_WORDS)
        self._alias = {word: f"new {word}" for word in self._common[::step][:_NEW_WORDS]}
        self._later = [self._alias.get(word, word) for word in later]
        for path, rated in pairs.items():
            known = sum(a in self._words and b in self._words for a, b, _ in rated)
            note(f"the text covers {known:,} of the {len(rated):,} pairs of {path}")

    def figures(self, learner: type[Learner], seed: int) -> Iterator[_Figure]:
        """All of one model's figures, in the order of the desiderata."""
        # This comes first so that it, and not the timed run, pays for any compiling.
        little = self._first[: len(self._first) // 9]
        beginner, few_words = learner(seed), list(dict.fromkeys(little))
        beginner.learn(little, few_words)
        early_codes = beginner.codes(few_words)

        start = time.process_time()
        model = learner(seed)
        model.learn(self._first, self._words)
        codes = model.codes(self._words)
        seconds = time.process_time() - start
        for path, rated in self._pairs.items():
            rho = _rho(self._words, codes, rated)
            yield "performance", f"ρ on {path}", ".3f", rho
        yield "efficiency", "CPU s to learn", ".1f", seconds
        path, rated = next(iter(self._pairs.items()))
        rho = _rho(few_words, early_codes, rated)
        yield "efficiency", f"ρ on {path}, from a tenth of the text", ".3f", rho
        size = codes.shape[1] / 8 if codes.dtype == bool else codes[0].nbytes
        yield "compactness", "bytes per word", ",.0f", size
        interpretability = list(self._interpretability(model))  # before it reads the last tenth
        yield from self._incrementality(model, codes)
        yield from interpretability

    def _incrementality(self, model: Learner, old_codes: _Array) -> Iterator[_Figure]:
        start = time.process_time()
        model.learn(self._later, list(dict.fromkeys([*self._words, *self._later])))
        new_codes = model.codes(list(self._alias.values()))
        yield "incrementality", "CPU s for more text", ".1f", time.process_time() - start
        codes = model.codes(self._words)
        meant = [self._words.index(word) for word in self._alias]
        found = _share_found(new_codes, codes, meant)
        yield "incrementality", "new words that find their old name", ".0%", found
        found = _share_found(old_codes, codes, range(len(codes)))
        yield "incrementality", "old codes that still find their word", ".0%", found

    def _interpretability(self, model: Learner) -> Iterator[_Figure]:
        reasons = model.reasons(self._common).astype(float)
        np.fill_diagonal(reasons, -np.inf)  # a word is no reason for itself
        named = np.argsort(-reasons, axis=1, kind="stable")[:, :5]
        right = float(np.take_along_axis(self._together, named, axis=1).mean())
        yield "interpretability", "named contexts that go with the word", ".0%", right
        strongest = np.argsort(-model.dimensions(self._common).T, axis=1, kind="stable")[:, :10]
        shares = [_share_of_pairs(self._together[np.ix_(top, top)]) for top in strongest]
        coherent = float(np.mean(shares))
        yield "interpretability", "a dimension's words that go together", ".0%", coherent


def _go_together(tokens: Sequence[str], words: Sequence[str]) -> _Array:
    """For each two of the words, whether they meet within ±5 over twice as often as by chance."""
    counter = NumpyFly(f="ppmi", n=1, c=1)
    counter.read(tokens)
    return counter.inputs(words)[:, [counter.pns[word] for word in words]] > math.log(2)


def _share_of_pairs(together: _Array) -> float:
    """
    >>> _share_of_pairs(np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]]))  # the diagonal is no pair
    0.3333333333333333
    """
    return float(together[~np.eye(len(together), dtype=bool)].mean())


def _directions(codes: _Array) -> _Array:
    codes = codes.astype(np.float32)
    return codes / np.maximum(np.linalg.norm(codes, axis=1, keepdims=True), 1e-30)


def _share_found(queries: _Array, codes: _Array, meant: Sequence[int]) -> float:
    """How many of the queries have the code that they mean among their ten nearest."""
    cosines = _directions(queries) @ _directions(codes).T
    ranks = [np.sum(row >= row[k]) for row, k in zip(cosines, meant)]
    return float(np.mean(np.array(ranks) <= 10))


def _rho(words: Sequence[str], codes: _Array, pairs: list[Pair]) -> float:
    vectors = dict(zip(words, _directions(codes)))
    return correlate(vectors, lambda u, v: round(float(u @ v), 6), pairs).rho
