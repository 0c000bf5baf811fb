"""assert_same_hashes: judging a function's hashes, and finding a small input on which it fails."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from fruitfly import project, winner_takes_all

from ..cases.function_inputs import Input, flattened, inputs
from ..diagnosis.clues import hash_clues, only_ties_differ, silent_winners
from .in_process import ANY_TIES, Mismatch, NotAHash, Options, as_hash, as_list, brief, crash

_SEARCH = 10  # seconds, after which no smaller input is tried
_HEADLINES = {  # for each kind of fault, the gravest first
    "wrong": "The function's hashes differ from the reference's.",
    "silent": "A silent KC is among the function's winners.",
    "ties": "Only ties differ between the function's hashes and the reference's.",
}


class _Fault(NamedTuple):
    kind: str
    given: Input
    row: int
    y: list[float]
    right: list[int]
    theirs: list[int]


class _Crash(Exception):
    """The function raised the error that is this one's cause."""


def check_function(function: Callable[..., Any], raw: bool, options: Options) -> Mismatch | None:
    judge = _Judge(function, raw, options)
    tie = None
    for given in inputs(raw, options):
        try:
            fault = judge.fault(given)
        except _Crash as stopped:
            return _crash_report(given, stopped.args[0])
        if fault and fault.kind != "ties":
            return _report(judge.shrunk(fault), raw, options, ties_too=tie is not None)
        tie = tie or fault  # a graver fault may be yet to come
    return _report(judge.shrunk(tie), raw, options, ties_too=False) if tie else None


class _Judge:
    def __init__(self, function: Callable[..., Any], raw: bool, options: Options) -> None:
        self._function, self._raw, self._options = function, raw, options

    def fault(self, given: Input) -> _Fault | None:
        """The first row with the gravest kind of fault."""
        faults: dict[str | None, _Fault] = {}
        hashes = self._hashes(given)
        for row, x in enumerate(flattened(given.X, self._options) if self._raw else given.X):
            y = project(x, given.M)
            right = winner_takes_all(y, Fraction(given.k, len(y)))
            if kind := self._kind(y, right, hashes[row]):
                faults.setdefault(kind, _Fault(kind, given, row, y, right, hashes[row]))
        return next((faults[kind] for kind in _HEADLINES if kind in faults), None)

    def _hashes(self, given: Input) -> list[list[int]]:
        X, M = [list(x) for x in given.X], [list(M_j) for M_j in given.M]  # it may change them
        try:
            answer = self._function(X, M, given.k)
            if hasattr(answer, "indices") and isinstance(answer, tuple):
                raise NotAHash("it holds values and indices, of which only .indices is wanted")
            rows = as_list(answer)
            if len(rows) != len(given.X):
                raise NotAHash(f"X has {len(given.X):,} rows, and the answer {len(rows):,}")
            return [as_hash(row, len(given.M)) for row in rows]
        except Exception as error:
            raise _Crash(error) from None

    def _kind(self, y: list[float], right: list[int], theirs: list[int]) -> str | None:
        any_ties, overlap = self._options.any_ties, self._options.overlap or 1
        if _share(y, right, theirs, any_ties) >= overlap:
            return None
        if _share(y, right, theirs, any_ties=True) >= overlap:
            return "ties"
        silent = set(silent_winners(y, theirs))
        active = [j for j in theirs if j not in silent]
        return "silent" if silent and only_ties_differ(y, right, active) else "wrong"

    def shrunk(self, fault: _Fault) -> _Fault:
        """The smallest input that is found to have the same kind of fault."""
        deadline = time.monotonic() + _SEARCH
        while self._options.overlap is None:  # in a small hash, one KC is a large share
            for smaller in _smaller(fault):
                if time.monotonic() > deadline:
                    return fault
                try:
                    found = self.fault(smaller)
                except _Crash:
                    continue
                if found and found.kind == fault.kind:
                    fault = found
                    break
            else:
                break
        return fault


def _share(y: list[float], right: list[int], theirs: list[int], any_ties: bool) -> float:
    """The winners that two hashes share, divided by the size of the larger."""
    if theirs == right:
        return 1.0
    shared = len(set(right) & set(theirs))
    if any_ties and right:
        cut = min(y[j] for j in right)
        tied = min(sum(y[j] == cut for j in winners) for winners in (right, theirs))
        shared = tied + sum(y[j] > cut for j in theirs)
    return shared / max(len(right), len(theirs))


def _stretches(length: int) -> Iterator[range]:
    """Parts of a list to leave out: its halves, its quarters and so on, each from the end."""
    size = (length + 1) // 2 if length > 1 else 0
    while size:
        starts = list(reversed(range(0, length, size)))
        yield from (range(start, min(start + size, length)) for start in starts[:32])
        size //= 2


def _smaller(fault: _Fault) -> Iterator[Input]:
    given = fault.given
    _, X, M, k = given
    if len(X) > 1:
        yield given._replace(X=[X[fault.row]])
    for rows in _stretches(len(X)):
        yield given._replace(X=X[: rows.start] + X[rows.stop :])
    for kcs in _stretches(len(M)):
        left = M[: kcs.start] + M[kcs.stop :]
        fewer_winners = k - sum(j in kcs for j in fault.right)
        for winners in sorted({fewer_winners, k}):
            if 0 < winners < len(left):
                yield given._replace(M=left, k=winners)
    used = sorted({i for M_j in M for i in M_j})
    if 0 < len(used) < len(X[0]):
        number = {i: place for place, i in enumerate(used)}
        M = [[number[i] for i in M_j] for M_j in M]
        yield given._replace(X=[[x[i] for i in used] for x in X], M=M)


def _report(fault: _Fault, raw: bool, options: Options, ties_too: bool) -> Mismatch:
    lines = [_HEADLINES[fault.kind]]
    if options.overlap is not None:
        share = _share(fault.y, fault.right, fault.theirs, options.any_ties)
        lines.append(f"A hash has an overlap of {share:.4f}, which is below {options.overlap}.")
    lines += _shown(fault.given)
    lines += [
        f"For row {fault.row} of X:",
        f"  y         = {brief(fault.y)}",
        f"  reference = {brief(fault.right)}",
        f"  function  = {brief(fault.theirs)}",
        *hash_clues(fault.y, fault.right, fault.theirs),
    ]
    if fault.kind == "ties":
        lines.append(ANY_TIES)
    if fault.kind == "silent":
        lines.append(
            "A KC whose y is not above 0 never wins, so a hash may have fewer than k KCs."
            " Leave such KCs out, or put -1 in their places."
        )
    if any("nearly tied" in line for line in lines):
        rounding = " and x rounded to a multiple of 2^-20" if raw else ""
        lines.append(
            f"To be exact, a port needs sums in float64{rounding} (reading R2)."
            " For a port that cannot be, pass overlap=0.95."
        )
    if ties_too:
        lines.append(f"On another input, only ties differ. {ANY_TIES}")
    return Mismatch.of(lines, fault.given[1:])


def _crash_report(given: Input, error: Exception) -> Mismatch:
    lines = [f"The function {crash(error)}", *_shown(given)]
    if len(set(map(len, given.M))) > 1:
        lines.append(
            "Feedback leaves KCs with different numbers of PNs, as here. For a port that never"
            " meets such a wiring, pass t=0."
        )
    return Mismatch.of(lines, given[1:], None if isinstance(error, NotAHash) else error)


def _shown(given: Input) -> list[str]:
    about, X, M, k = given
    sizes = f"X is {len(X):,} by {len(X[0]):,}, and M has {len(M):,} KCs"
    heading = f'In the smallest failing input found, from the case "{about}", {sizes}:'
    return [heading, f"  X = {brief(X)}", f"  M = {brief(M)}", f"  k = {k}"]
