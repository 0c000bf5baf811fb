"""A KC that loses a connection to feedback gets another, from a PN that is drawn by lot."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

import fruitfly
from fruitfly import Feedback, Fly, SplitMix64


def adapt(fly: Fly, t: float | Fraction, words: Iterable[str] | None = None) -> Feedback:
    feedback = fruitfly.Fly.adapt(fly, t, words)
    rng = _generator(fly, feedback)
    M = [list(M_j) for M_j in fly.M]
    for j, _ in feedback.deletions:
        newcomer = rng.next() % fly.m
        while newcomer in M[j]:
            newcomer = rng.next() % fly.m
        M[j].append(newcomer)
    fly.rewire(M)
    return feedback


def _generator(fly: Fly, feedback: Feedback) -> SplitMix64:
    """Chance that follows from the fly's seed, and differs from one round to the next."""
    this_round = sum(j * fly.m + i for j, i in feedback.deletions)
    return SplitMix64(SplitMix64(fly.seed).next() ^ this_round)
