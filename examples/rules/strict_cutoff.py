"""Fewer KCs count as divergent: Eq. 1 with three standard deviations instead of one."""

import statistics


def cutoff(V: list[float]) -> float:
    return statistics.fmean(V) + 3 * statistics.pstdev(V)
