"""The verdict on a rule: how far its ρ is from another's, and how far luck could have moved that.

There are two kinds of luck. Other seeds would have given other wirings, and the people who
made the benchmark could have chosen other pairs. The interval allows for both.

This file needs only the module and the standard library, so it also runs in a browser.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean, pvariance, stdev
from typing import NamedTuple

from fruitfly import spearman

Run = Sequence[float]  # one fly's similarity for each pair

COLUMNS = ["rho", "Range over the seeds", "Difference", "95% interval", "Verdict"]

_GROUPS = 20  # of pairs, which are left out in turn
# Student's t for a 95% interval, by degrees of freedom, from the usual table.
_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571, 6: 2.447, 7: 2.365, 8: 2.306, 9: 2.262}
_T |= {11: 2.201, 14: 2.145, 19: 2.093, 29: 2.045, 59: 2.001}


class Judgement(NamedTuple):
    rhos: list[float]  # by seed; empty if ρ is undefined
    gain: tuple[float, float, float] | None = None  # what `difference` gives
    verdict: str = ""

    def cells(self) -> list[str]:
        """Its row of a table that has these COLUMNS."""
        rho = spread = gain = interval = ""
        if self.rhos:
            rho, spread = f"{fmean(self.rhos):.3f}", f"{min(self.rhos):.3f} to {max(self.rhos):.3f}"
        if self.gain:
            mean, low, high = self.gain
            gain, interval = f"{mean:+.3f}", f"{low:+.3f} to {high:+.3f}"
        return [rho, spread, gain, interval, self.verdict]


def judge(
    changed: Sequence[Run], unchanged: Sequence[Run] | None, ratings: Sequence[float]
) -> Judgement:
    """Set a rule's runs against the unchanged fly's, which have the same two or more seeds.

    The unchanged fly's own row is `judge(unchanged, None, ratings)`.

    >>> right, wrong = [1, 2, 3, 4], [4, 3, 2, 1]
    >>> judge([right, right], [wrong, wrong], ratings=[1, 2, 3, 4]).cells()
    ['1.000', '1.000 to 1.000', '+2.000', '+2.000 to +2.000', 'better']
    """
    rhos: list[float] = []
    try:
        rhos = [spearman(similarities, ratings) for similarities in changed]
        if unchanged is None:
            return Judgement(rhos)
        if changed == unchanged:
            return Judgement(rhos, (0, 0, 0), "the very same similarities")
        gain, low, high = difference(changed, unchanged, ratings)
    except ValueError as error:  # as when a rule leaves all hashes alike
        return Judgement(rhos, verdict=str(error))
    verdict = "better" if low > 0 else "worse" if high < 0 else "no clear difference"
    return Judgement(rhos, (gain, low, high), verdict)


def difference(
    changed: Sequence[Run], unchanged: Sequence[Run], ratings: Sequence[float]
) -> tuple[float, float, float]:
    """The mean gain in ρ, and the ends of its 95% interval."""

    def gains(kept: Sequence[int]) -> list[float]:
        def rho(run: Run) -> float:
            return spearman([run[k] for k in kept], [ratings[k] for k in kept])

        return [rho(ours) - rho(theirs) for ours, theirs in zip(changed, unchanged)]

    pairs = range(len(ratings))
    by_seed = gains(pairs)
    from_seeds = _t(len(by_seed) - 1) * stdev(by_seed) / math.sqrt(len(by_seed))

    # The jackknife: see how the gain moves when one group of pairs is left out.
    groups = min(_GROUPS, len(pairs))
    without = [fmean(gains([k for k in pairs if k % groups != group])) for group in range(groups)]
    from_pairs = _t(groups - 1) * math.sqrt((groups - 1) * pvariance(without))

    gain, margin = fmean(by_seed), math.hypot(from_seeds, from_pairs)
    return gain, gain - margin, gain + margin


def _t(freedom: int) -> float:
    """Between two rows of the table, take the one that gives the wider interval."""
    return _T[max(row for row in _T if row <= freedom)]
