"""A reading of §5.2 that fits the paper's Table 1 and Figure 5.

It makes the changes of reversed_divergence.py and larger_f_over.py together. It needs c,
so it replaces `adapt`. The unchanged `adapt` would call the unchanged divergence, so the
round is written out here.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

import fruitfly
from fruitfly import Feedback, Fly

_MARGIN = 1e-10  # how far P is kept from 0 and from 1


def adapt(fly: Fly, t: float | Fraction, words: Iterable[str] | None = None) -> Feedback:
    P = fruitfly.Fly.adapt(fly, 0, words).P  # with t = 0 it measures, and deletes nothing
    V = [_reversed_divergence(P_j, float(fly.h)) for P_j in P]
    C = fruitfly.most_divergent(V)
    M = fly.M
    F = [fly.c * F_i for F_i in fruitfly.F_over(M, C, fly.m)]
    kept = fruitfly.disconnect(M, C, F, t)
    fly.rewire(kept)
    deletions = [(j, i) for j in C for i in M[j] if i not in kept[j]]
    return Feedback(P, V, fruitfly.cutoff(V), C, fruitfly.freq(M, C, fly.m), F, deletions)


def _reversed_divergence(P_j: float, Q: float) -> float:
    wins, losses = max(P_j, _MARGIN), max(1 - P_j, _MARGIN)
    return Q * math.log(Q / wins) + (1 - Q) * math.log((1 - Q) / losses)
