"""Feedback deletes nothing. Compare a run that has --adapt with this, to see what it brings."""

from fractions import Fraction

from fruitfly import Wiring


def disconnect(M: Wiring, C: list[int], F: list[Fraction], t: Fraction) -> Wiring:
    return M
