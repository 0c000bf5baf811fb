"""A reading of §5.2 that fits the paper's Table 1 and Figure 5.

It makes the changes of reversed_divergence.py and larger_f_over.py together.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

import fruitfly
from fruitfly import Feedback, Fly


def kl_divergence(P_j: float, h: float | Fraction, margin: float = 1e-10) -> float:
    Q = float(h)
    wins, losses = max(P_j, margin), max(1 - P_j, margin)
    return Q * math.log(Q / wins) + (1 - Q) * math.log((1 - Q) / losses)


def adapt(fly: Fly, t: float | Fraction, words: Iterable[str] | None = None) -> Feedback:
    feedback = fruitfly.Fly.adapt(fly, Fraction(str(t)) / fly.c, words)
    return feedback._replace(F_over=[fly.c * F_i for F_i in feedback.F_over])
