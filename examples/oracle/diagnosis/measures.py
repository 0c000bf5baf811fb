"""The reference's own numbers at the place where a reply is wrong. The port is asked nothing."""

from __future__ import annotations

from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple

from fruitfly import Fly, Wiring, neighbours, project

from ..cases.function_inputs import FUNCTION, flat_rows
from ..cases.notation import WTA
from ..judging.outcomes import Outcome, difference, quoted, winners_in
from ..judging.replay import flattened, fly_after, parting, results_of
from ..reference import RUNS

_ROUNDING = 1e-5  # sums that differ by a smaller share are called close


class Clarity(IntEnum):
    """How plainly a failure shows its cause. A failure is never traded for a less clear one.

    Wrong counts can show as a tie by chance, but a wrong rule for ties never shows as a wide gap.
    """

    LATE = 0  # in feedback or neighbours, where any wrong hash may lie behind it
    EQUAL_SUMS = 1  # between KCs that add different PNs
    TIE = 2  # between KCs that add the same PNs
    CLOSE = 3
    PLAIN = 4
    EARLY = 5  # in the words or the wiring, before anything is hashed


class WrongHash(NamedTuple):
    place: int  # among the rows or the words that were asked for
    x: list[float]
    M: Wiring
    y: list[float]
    right: list[int]
    theirs: Any

    def missing(self) -> list[int]:
        """The strongest comes first."""
        return sorted(set(self.right) - winners_in(self.theirs), key=lambda j: (-self.y[j], j))

    def extra(self) -> list[int]:
        """The weakest comes first."""
        kcs = winners_in(self.theirs).intersection(range(len(self.y))) - set(self.right)
        return sorted(map(int, kcs), key=lambda j: (self.y[j], -j))

    def clarity(self) -> Clarity:
        missing, extra = self.missing(), self.extra()
        if not missing or len(missing) != len(extra) or len(self.theirs) != len(self.right):
            return Clarity.PLAIN  # a hash of another length is never a tie
        gap = self.y[missing[0]] - self.y[extra[0]]
        if gap > 0:
            return Clarity.CLOSE if gap < _ROUNDING * self.y[missing[0]] else Clarity.PLAIN
        alike = set(map(self._active_pns, missing)) & set(map(self._active_pns, extra))
        return Clarity.TIE if alike else Clarity.EQUAL_SUMS

    def _active_pns(self, j: int) -> tuple[int, ...]:
        return tuple(i for i in self.M[j] if self.x[i])


def wrong_hash(failure: Outcome) -> WrongHash | None:
    """The hash in which a reply first differs, if that is where it does."""
    request, reply, got = failure.case["request"], failure.case["reply"], failure.got
    if request["stage"] == WTA:
        y = request["y"]
        return WrongHash(0, [], [[]] * len(y), y, reply["winners"], got.get("winners"))
    if request["stage"] == FUNCTION:
        right, theirs = reply.get("hashes", []), got.get("hashes")
    elif (where := parting(failure)) and where["op"] in ("hash", "hash-counts"):
        step = request["steps"][where["step"] - 1]
        right, theirs = results_at(failure, where["step"])
    else:
        return None
    theirs = theirs if isinstance(theirs, list) else []
    pairs = zip(right, theirs)
    place = next((k for k, pair in enumerate(pairs) if difference(*pair)), None)
    if place is None:
        return None
    if request["stage"] == FUNCTION:
        x, M = flat_rows(request)[place], request["M"]
    else:
        fly = _fly_before(failure)
        counts = fly.counts[step["words"][place]] if "words" in step else dict(step["contexts"])
        x, M = flattened(fly, counts), fly.M
    return WrongHash(place, x, M, project(x, M), right[place], theirs[place])


def results_at(failure: Outcome, step: int) -> tuple[Any, Any]:
    """The right result of a run's step, counted from 1, and the port's."""
    request, reply = failure.case["request"], failure.case["reply"]
    return results_of(request, reply)[step - 1], results_of(request, failure.got)[step - 1]


def _fly_before(failure: Outcome) -> Fly:
    request, where = failure.case["request"], parting(failure)
    assert where
    return fly_after(request, results_of(request, failure.case["reply"])[: where["step"] - 1])


def clarity(failure: Outcome) -> Clarity:
    if found := wrong_hash(failure):
        return found.clarity()
    if failure.crash or failure.case["request"]["stage"] not in RUNS:
        return Clarity.PLAIN
    return Clarity.LATE if parting(failure) else Clarity.EARLY


def clearest(failures: list[Outcome]) -> Outcome:
    """The smallest of those that show their cause most plainly."""
    return min(failures, key=lambda failure: (-clarity(failure), failure.size))


def measure(failure: Outcome) -> str | None:
    """The numbers that decide the first thing that is wrong."""
    request, where = failure.case["request"], parting(failure)
    if found := wrong_hash(failure):
        return _of_hash(found)
    if request["stage"] == "nearest":
        ranking = neighbours(request["a"], dict(request["hashes"]))
        return _of_neighbours(ranking, failure.got.get("neighbours"))
    if not where or where["op"] not in ("nearest", "adapt"):
        return None
    fly, step = _fly_before(failure), request["steps"][where["step"] - 1]
    right, theirs = results_at(failure, where["step"])
    if where["op"] == "nearest":
        return _of_neighbours(fly.most_similar(step["word"], len(fly.counts)), theirs)
    return _of_round(fly, Fraction(*step["t"]), step["words"], right, theirs)


def _of_hash(found: WrongHash) -> str | None:
    missing, extra, y = found.missing(), found.extra(), found.y
    if not missing:
        return f"KC {extra[0]} should not win: its sum is {y[extra[0]]:.16g}." if extra else None
    a = missing[0]
    if not extra:
        return f"KC {a} should win: its sum is {y[a]:.16g}."
    b, kind = extra[0], found.clarity()
    sums = f"KC {a} should win, and KC {b} should not. Their sums are {y[a]:.16g} and {y[b]:.16g}"
    if kind == Clarity.TIE:
        return f"{sums}: a tie, which goes to the lower KC (reading R4)."
    if kind == Clarity.EQUAL_SUMS:
        return f"{sums}, from different PNs: a gap of 0, which only exact sums keep."
    gap = f"{sums}: a gap of {y[a] - y[b]:.3g}"
    return f"{gap}, so small that precision decides." if kind == Clarity.CLOSE else f"{gap}."


def _of_round(fly: Fly, t: Fraction, words: Any, right: Any, theirs: Any) -> str | None:
    M = fly.M
    done = fly.adapt(t, words)
    if not isinstance(theirs, dict) or right["C"] != done.C:  # the latter with ties="any"
        return None
    if differing := winners_in(theirs.get("C")).intersection(range(fly.n)) ^ set(done.C):
        j = int(min(differing))
        return (
            f"KC {j} should {'be' if j in done.C else 'not be'} in C: its P is {done.P[j]:.6g},"
            f" its V {done.V[j]:.13g}, and the cutoff {done.cutoff:.13g}."
        )
    made = theirs.get("deletions")
    if theirs.get("C") == done.C and isinstance(made, list):
        for j, i in [(kc, pn) for kc in done.C for pn in M[kc]]:
            if (i not in fly.M[j]) != ([j, i] in made):
                verb = "stay in" if i in fly.M[j] else "leave"
                return f"C is right. PN {i} should {verb} KC {j}: F is {done.F_over[i]}, t is {t}."
    return None


def _of_neighbours(ranking: list[tuple[str, float]], theirs: Any) -> str | None:
    similarity = dict(ranking)
    for (word, best), pair in zip(ranking, theirs if isinstance(theirs, list) else []):
        other = pair[0] if isinstance(pair, list) and pair else None
        if not isinstance(other, str) or other not in similarity or similarity[other] > best:
            return None
        if other != word:
            gap = best - similarity[other]
            return (
                f"{quoted(word)} should come before {quoted(other)}. Their similarities are"
                f" {best:.12g} and {similarity[other]:.12g}: "
                + (f"a gap of {gap:.3g}." if gap else "a tie, which goes by code point.")
            )
    return None
