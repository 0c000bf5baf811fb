"""F_over is multiplied by c, as if c_e were a PN's share of the n·c connections."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

import fruitfly
from fruitfly import Feedback, Fly


def adapt(fly: Fly, t: float | Fraction, words: Iterable[str] | None = None) -> Feedback:
    lower_t = Fraction(str(t)) / fly.c  # c·F reaches t just where F reaches t / c
    feedback = fruitfly.Fly.adapt(fly, lower_t, words)
    return feedback._replace(F_over=[fly.c * F_i for F_i in feedback.F_over])
