"""assert_same_fly: the oracle's runs, put to a Python class without a process or a protocol."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, cast

from fruitfly import Fly, SplitMix64, Wiring

from ...common.console import note
from ..cases.catalogue import large_cases, named, stored_cases
from ..cases.held import Held, limits_text
from ..cases.lives import REHEARSAL, life_request
from ..cases.notation import adapt, hash_of, in_stage, life, read
from ..cases.own_text import run_over
from ..cases.random_requests import Draw
from ..diagnosis.experiments import Ask
from ..reference import OUTPUTS, Json, born
from .class_port import Lacking, as_calls, outputs, their_fly, tolerant_fly
from .digests import judge_life, recorded
from .in_process import Mismatch, Options, as_hash, as_list, brief
from .outcomes import Outcome, difference
from .overlap import overlap_requests, overlaps
from .python_judge import Judge
from .replay import fly_after, parting, parting_text, results_of

_RANDOM_RUNS = 100  # of each kind
_OWN_GENERATOR = (
    "Its wiring at birth is not the reference's. If it has a generator of its own, pass"
    ' stages=["run-wired"].'
)
_WITHOUT = {
    "run-wired": 'For a class without rewire, pass stages=["run"].',
    "run-tuned": 'For a class without our additions, pass stages=["run", "run-wired"].',
}


def check_class(
    fly_class: Callable[..., Any], stages: list[str], skip_lives: bool, options: Options
) -> Mismatch | None:
    judge = _ClassJudge(fly_class, options)
    held, skipped_lives = judge.held, []
    own = [named("text", _own_request(stages, options))] if options.is_own else []

    def exact() -> Iterator[Mismatch | None]:
        for stage in stages:
            yield judge.check(held.on_each(stored_cases(stage)))
        yield judge.check_other_methods(stages)
        for stage in stages:
            draw = Draw(SplitMix64(0).next)
            randoms = [named("random", draw.request(stage)) for _ in range(_RANDOM_RUNS)]
            yield judge.check(held.on_each(randoms))
            yield from (judge.check([case]) for case in held.on_each(large_cases(stage), True))
        yield judge.check(own)
        for stage in [] if skip_lives else stages:
            yield judge.check(held.on_each([named("rehearsal", life_request(stage, REHEARSAL))]))
            if held.on(request := life_request(stage)) == request:
                yield judge.check_life(request)
            else:
                skipped_lives.append(stage)

    texts = (named("text", request) for stage in stages for request in overlap_requests(stage))
    overlapping = map(judge.measure, chain(held.on_each(texts), own))
    mismatch = next(filter(None, overlapping if options.overlap else exact()), None)
    if held.settings and not mismatch:
        note(f"{judge.name} passes{limits_text(held.settings, held.left_out, skipped_lives)}")
    return mismatch


def _own_request(stages: list[str], options: Options) -> Json:
    ranked = options.settings["vocabulary"]
    request = run_over(options.tokens, ranked, options.settings, stages, options.t or None)
    if request["stage"] not in stages:
        raise ValueError("these settings need the stage run-tuned")
    return request


class _ClassJudge(Judge):
    def __init__(self, fly_class: Callable[..., Any], options: Options) -> None:
        super().__init__(getattr(fly_class, "__name__", "YourFly"), options)
        if hasattr(fly_class, "is_judged"):  # our ports would otherwise follow a changed module
            fly_class = type(self.name, (cast(type, fly_class),), {"is_judged": True})
        self._class, self.held = fly_class, Held(options.settings)

    def _reference(self, request: Json, any_ties: bool) -> Fly:
        return tolerant_fly(self._class, request) if any_ties else born(request)

    def answer(self, request: Json) -> Json:
        return outputs(their_fly(self._class, request), request)

    def right_answer(self, request: Json, got: Json, any_ties: bool) -> Json:
        return outputs(self._reference(request, any_ties), request)

    def allows(self, request: Json) -> bool:
        return self.held.allows(request)

    def check(self, cases: Iterable[Json]) -> Mismatch | None:
        cases = list(map(_with_results_only, cases))
        failures = self.failures(cases, self.options.any_ties)
        return self.explain(failures, [case["request"] for case in cases]) if failures else None

    def check_life(self, request: Json) -> Mismatch | None:
        """The recorded replies save the wait for the reference, unless it must follow the ties."""
        outcome = self.outcome({**named("life", request), "reply": {}}, self.options.any_ties)
        if not outcome.crash and not self.options.any_ties:
            outcome = judge_life(request, {**recorded(request["stage"]), "ending": {}}, outcome.got)
        return self.explain([outcome], [outcome.case["request"]]) if outcome.wrong else None

    def measure(self, case: Json) -> Mismatch | None:
        outcome = self.outcome(_with_results_only(case), self.options.any_ties)
        if outcome.crash:
            return self.mismatch(outcome, [], [])
        least, wanted = min(overlaps(outcome)), self.options.overlap or 1
        line = f"A hash has an overlap of {least:.4f}, which is below {wanted}."
        return self.mismatch(outcome, [line], []) if least < wanted else None

    def check_other_methods(self, stages: list[str]) -> Mismatch | None:
        """Those for which a run has no step, as far as the class has them."""
        text = read("the cat saw the dog and the dog saw the bird and the cat ate the fish")
        steps = [text, hash_of("cat dog"), adapt(1)]
        request = in_stage(stages[0], life(*steps, m=9, n=31, c=3))
        for case in self.held.on_each([named("other methods", request)]):
            return self.check([case]) or self._ask_other_methods(case["request"])
        return None

    def _ask_other_methods(self, request: Json) -> Mismatch | None:
        questions: dict[str, tuple[list[Any], Callable[[Any], Any]]] = {
            "hash": (["cat"], lambda winners: as_hash(winners, request["n"])),
            "similarity": (["cat", "fish"], float),
            "most_similar": (["cat", 4], _pairs),
            "explain": ([["cat", "dog"], 5], _pairs),
            "labels": ([min(3, request["n"] - 1)], as_list),
            "unconnected": ([], as_list),
        }
        ours = self._reference(request, self.options.any_ties)
        theirs = their_fly(self._class, request)
        for taken, step in enumerate(request["steps"], 1):
            so_far = {**request, "steps": request["steps"][:taken]}
            for fly in ours, theirs:
                outputs(fly, {"steps": [step]})
            for method in filter(lambda method: hasattr(theirs, method), questions):
                arguments, plain = questions[method]
                call = f"fly.{method}({', '.join(map(repr, arguments))})"
                try:
                    right, got = (plain(getattr(fly, method)(*arguments)) for fly in (ours, theirs))
                except Exception as error:
                    failure = Outcome({}, {"crash": error})
                    return self.crashed(failure, [*self._calls(so_far), f"  {call}"], so_far)
                if difference(right, got):
                    what = f"{call} gives {brief(got)}, not {brief(right)}"
                    headline = f"{self.name} differs from the reference. After these calls, {what}."
                    return Mismatch.of([headline, *self._calls(so_far)], so_far)
        return None

    def own_leads(self, first: Outcome, smallest: Outcome, ask: Ask) -> list[str]:
        request, error = smallest.case["request"], smallest.crash
        if error:
            is_lacking = isinstance(error, Lacking) and request["stage"] in _WITHOUT
            return [_WITHOUT[request["stage"]]] if is_lacking else []
        # A class need not show its wiring, and an attribute M may be something else.
        at_birth = self._wiring_after({**request, "steps": []})
        if at_birth is None:
            return []
        if at_birth != born(request).M:
            is_drawn = all(len(M_j) == request["c"] for M_j in at_birth) and "seed" in request
            return [_OWN_GENERATOR] if is_drawn else []
        where = parting(smallest)
        if not where:
            return []
        steps = request["steps"][: where["step"] - 1]
        theirs = self._wiring_after({**request, "steps": [*steps, hash_of([])]})
        ours = fly_after(request, results_of(request, smallest.case["reply"])[: len(steps)]).M
        if theirs in (None, at_birth, ours):
            return []
        return [f"Before that step, its wiring is already wrong: {difference(ours, theirs, 'M')}."]

    def _wiring_after(self, request: Json) -> Wiring | None:
        try:
            fly = their_fly(self._class, request)
            outputs(fly, request)
            M = [sorted(i for i in as_list(M_j) if i >= 0) for M_j in as_list(fly.M)]
        except Exception:
            return None
        are_pns = all(type(i) is int for M_j in M for i in M_j)
        is_wiring = are_pns and all(len(set(M_j)) == len(M_j) for M_j in M)
        return M if is_wiring and len(M) == request["n"] else None

    def mismatch(self, failure: Outcome, lines: list[str], sizes: list[str]) -> Mismatch:
        request = failure.case["request"]
        lines = [*lines, *self._calls(request), *sizes]
        if failure.crash:
            return self.crashed(failure, lines, request)
        where = parting(failure)
        what = f" in {parting_text(where)}" if where else f": {failure.wrong}"
        return Mismatch.of(
            [f"{self.name} first differs from the reference{what}.", *lines], request
        )

    def _calls(self, request: Json) -> list[str]:
        birth, *steps = as_calls(self.name, request)
        lines = [birth, *(f"{call}  # step {number}" for number, call in enumerate(steps, 1))]
        if len(lines) > 9:
            lines[4:-4] = ["..."]
        return [f"  {line}" for line in lines]


def _with_results_only(case: Json) -> Json:
    """A class is judged by what its methods return, and not by what it stores."""
    if "reply" not in case:
        return case
    return {**case, "reply": {key: case["reply"].get(key, []) for key in OUTPUTS.values()}}


def _pairs(pairs: Any) -> list[list[Any]]:
    return list(map(as_list, pairs))
