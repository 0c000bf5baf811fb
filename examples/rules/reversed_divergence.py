"""The divergence is taken the other way round, which is hardest on KCs that never win."""

from __future__ import annotations

import math
from fractions import Fraction


def kl_divergence(P_j: float, h: float | Fraction, margin: float = 1e-10) -> float:
    """D_KL(Q | P_j). It is infinite where P_j is 0 or 1, so P_j keeps a margin from both."""
    Q = float(h)
    wins, losses = max(P_j, margin), max(1 - P_j, margin)
    return Q * math.log(Q / wins) + (1 - Q) * math.log((1 - Q) / losses)
