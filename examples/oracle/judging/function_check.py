"""assert_same_hashes: judging a function's hashes."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from fruitfly import project, winner_takes_all

from ..cases.catalogue import named
from ..cases.function_inputs import flat_rows, inputs
from ..diagnosis.experiments import Ask, is_right
from ..diagnosis.measures import Clarity, clarity, wrong_hash
from ..reference import Json
from .in_process import Mismatch, NotAHash, Options, as_hash, as_list, brief
from .outcomes import Outcome, share
from .python_judge import Judge
from .replay import hash_difference


def check_function(function: Callable[..., Any], raw: bool, options: Options) -> Mismatch | None:
    judge = _FunctionJudge(function, options)
    asked, failures = [], []
    for request in inputs(raw, options):
        asked.append(request)
        found = judge.failures([named("input", request)], options.any_ties)
        failures += found
        if found and options.overlap is not None:  # in a small hash, one KC is a large share
            return judge.mismatch(found[0], [], [])
        if found and clarity(found[0]) > Clarity.TIE:  # after a tie, a graver fault may come
            break
    return judge.explain(failures, asked) if failures else None


class _FunctionJudge(Judge):
    def __init__(self, function: Callable[..., Any], options: Options) -> None:
        super().__init__("The function", options)
        self._function = function

    def answer(self, request: Json) -> Json:
        X, M = ([list(row) for row in request[key]] for key in "XM")  # it may change them
        answer = self._function(X, M, request["k"])
        if hasattr(answer, "indices") and isinstance(answer, tuple):
            raise NotAHash("it holds values and indices, of which only .indices is wanted")
        rows = as_list(answer)
        if len(rows) != len(request["X"]):
            raise NotAHash(f"X has {len(request['X']):,} rows, and the answer {len(rows):,}")
        return {"hashes": [as_hash(row, len(request["M"])) for row in rows]}

    def right_answer(self, request: Json, got: Json, any_ties: bool) -> Json:
        hashes = []
        for x, theirs in zip(flat_rows(request), got["hashes"]):
            y = project(x, request["M"])
            right = winner_takes_all(y, Fraction(request["k"], len(y)))
            will_do = share(right, theirs, y if any_ties else ()) >= (self.options.overlap or 1)
            hashes.append(theirs if will_do else right)
        return {"hashes": hashes}

    def allows(self, request: Json) -> bool:
        fits_wiring = self.options.t > 0 or (not _is_uneven(request) and bool(request["M"][0]))
        return 0 < request["k"] < len(request["M"]) and fits_wiring

    def own_leads(self, first: Outcome, smallest: Outcome, ask: Ask) -> list[str]:
        request = first.case["request"]
        if _is_uneven(request) and is_right(ask(_evened(request))):
            return [
                "With silent PNs added so that all KCs have equally many, it is right. Feedback"
                " leaves KCs with fewer. For a port that never meets such a wiring, pass t=0."
            ]
        found = wrong_hash(smallest)
        if found and any(found.y[j] <= 0 for j in found.extra()):
            request = smallest.case["request"]
            zeros = ask({**request, "X": [[0.0] * len(found.x)]})
            if zeros and zeros.wrong:
                return [
                    "Given a row of zeros, it still names winners. A KC whose sum is not above 0"
                    " is silent and never wins: leave it out, or put -1 in its place."
                ]
        return []

    def mismatch(self, failure: Outcome, lines: list[str], sizes: list[str]) -> Mismatch:
        X, M, k = (failure.case["request"][key] for key in ("X", "M", "k"))
        case = [f"  X = {brief(X)}", f"  M = {brief(M)}", f"  k = {k}"]
        found = wrong_hash(failure)
        if not found:
            return self.crashed(failure, [*lines, *case, *sizes], (X, M, k))
        what = hash_difference(found.right, found.theirs)
        if self.options.overlap is not None:
            least = share(found.right, found.theirs, found.y if self.options.any_ties else ())
            what = f"the hash has an overlap of {least:.4f}, which is below {self.options.overlap}"
        case += [f"  reference = {brief(found.right)}", f"  function  = {brief(found.theirs)}"]
        headline = f"The function differs from the reference in row {found.place}: {what}."
        return Mismatch.of([headline, *lines, *case, *sizes], (X, M, k))


def _is_uneven(request: Json) -> bool:
    return len(set(map(len, request["M"]))) > 1


def _evened(request: Json) -> Json:
    m, c = len(request["X"][0]), max(map(len, request["M"]))
    M = [M_j + list(range(m, m + c - len(M_j))) for M_j in request["M"]]
    return {**request, "X": [x + [0.0] * c for x in request["X"]], "M": M}
