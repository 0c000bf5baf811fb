"""A KC in C that an overconnected PN feeds loses all its connections, and not just that one."""

from fractions import Fraction

import fruitfly
from fruitfly import Wiring


def disconnect(M: Wiring, C: list[int], F: list[Fraction], t: Fraction) -> Wiring:
    kept = fruitfly.disconnect(M, C, F, t)
    return [kept_j if kept_j == M_j else [] for M_j, kept_j in zip(M, kept)]
