"""assert_same_fly: the oracle's runs, put to a Python class without a process or a protocol."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from fruitfly import Fly

from ..cases.catalogue import large_cases, stored_cases
from ..cases.lives import REHEARSAL, life_request
from ..cases.notation import adapt, hash_of, read, wired_life
from ..cases.notation import life as small_life
from ..cases.own_text import run_over
from ..diagnosis.clues import clues
from ..diagnosis.cutting import cut_down, sizes_text
from ..diagnosis.suspects import parting
from ..reference import Json, born
from .class_port import as_calls, outputs, their_fly, tolerant_fly
from .digests import judge_life, recorded
from .in_process import ANY_TIES, Mismatch, Options, as_hash, as_list, brief, crash
from .outcomes import Outcome, difference
from .overlap import overlap_requests, overlaps

_SEARCH = 30  # seconds, after which no smaller run is tried
_NEEDS = {
    "run": "The stage run needs the module's generator. For a class that has its own, pass"
    ' stages=["run-wired"].',
    "run-wired": 'The stage run-wired needs rewire. For a class without it, pass stages=["run"].',
    "run-tuned": "The stage run-tuned needs the settings and methods that go beyond the paper."
    ' For a class without them, pass stages=["run", "run-wired"].',
}


def check_class(
    fly_class: Callable[..., Any], stages: list[str], skip_lives: bool, options: Options
) -> Mismatch | None:
    judge = _Judge(fly_class, options)
    own = [_own_request(stages, options)] if options.is_own else []
    if options.overlap is not None:
        requests = [request for stage in stages for request in overlap_requests(stage)]
        return _first(map(judge.measure, requests + own))

    def checks() -> Iterator[Mismatch | None]:
        for stage in stages:
            yield from (judge.check(case["request"]) for case in stored_cases(stage))
        yield judge.check_other_methods(stages[0])
        for stage in stages:
            yield from (judge.check(case["request"]) for case in large_cases(stage))
        yield from map(judge.check, own)
        for stage in [] if skip_lives else stages:
            yield judge.check(life_request(stage, REHEARSAL))
            yield judge.check(life_request(stage), None if options.any_ties else recorded(stage))

    return _first(checks())


def _first(mismatches: Iterator[Mismatch | None]) -> Mismatch | None:
    return next(filter(None, mismatches), None)


def _own_request(stages: list[str], options: Options) -> Json:
    ranked = options.settings["vocabulary"]
    request = run_over(options.tokens, ranked, options.settings, stages, options.t or None)
    if request["stage"] not in stages:
        raise ValueError("these settings need the stage run-tuned")
    return request


class _Judge:
    def __init__(self, fly_class: Callable[..., Any], options: Options) -> None:
        self._class, self._options = fly_class, options
        self._name = getattr(fly_class, "__name__", "YourFly")

    def _reference(self, request: Json, any_ties: bool) -> Fly:
        return tolerant_fly(self._class, request) if any_ties else born(request)

    def _outcome(self, request: Json, any_ties: bool) -> Outcome:
        got = outputs(their_fly(self._class, request), request)
        reply = outputs(self._reference(request, any_ties), request)
        return Outcome({"request": request, "reply": reply}, got)

    def _try(self, request: Json, any_ties: bool) -> Outcome | None:
        try:
            return self._outcome(request, any_ties)
        except Exception:
            return None

    def check(self, request: Json, digests: Json | None = None) -> Mismatch | None:
        try:
            if digests:
                got = outputs(their_fly(self._class, request), request)
                outcome = judge_life(request, {**digests, "ending": {}}, got)
            else:
                outcome = self._outcome(request, self._options.any_ties)
        except Exception as error:
            return self._crashed(request, error)
        return self._report(outcome) if outcome.wrong else None

    def measure(self, request: Json) -> Mismatch | None:
        try:
            outcome = self._outcome(request, self._options.any_ties)
        except Exception as error:
            return self._crashed(request, error)
        least, wanted = min(overlaps(outcome)), self._options.overlap or 1
        if least >= wanted:
            return None
        headline = f"A hash of {self._name} has an overlap of {least:.4f}, which is below {wanted}."
        return Mismatch.of([headline, *self._calls(request), *_described(outcome)], request)

    def check_other_methods(self, stage: str) -> Mismatch | None:
        """Those for which a run has no step, as far as the class has them."""
        text = read("the cat saw the dog and the dog saw the bird and the cat ate the fish")
        steps = [text, hash_of("cat dog"), adapt(1)]
        request = {"stage": stage, **small_life(*steps, m=9, n=31, c=3)}
        if stage == "run-wired":
            request = {"stage": stage, **wired_life(born(request).M, *steps, m=9, c=3)}
        questions: dict[str, tuple[list[Any], Callable[[Any], Any]]] = {
            "hash": (["cat"], lambda winners: as_hash(winners, request["n"])),
            "similarity": (["cat", "fish"], float),
            "most_similar": (["cat", 4], _pairs),
            "explain": ([["cat", "dog"], 5], _pairs),
            "labels": ([3], as_list),
            "unconnected": ([], as_list),
        }
        try:
            flies = (
                self._reference(request, self._options.any_ties),
                their_fly(self._class, request),
            )
            for taken, step in enumerate(steps, 1):
                for fly in flies:
                    outputs(fly, {"steps": [step]})
                for method, (arguments, plain) in questions.items():
                    if not hasattr(flies[1], method):
                        continue
                    right, got = (plain(getattr(fly, method)(*arguments)) for fly in flies)
                    if difference(right, got):
                        so_far = {**request, "steps": steps[:taken]}
                        call = f"fly.{method}({', '.join(map(repr, arguments))})"
                        lines = [f"{self._name} differs from the reference.", *self._calls(so_far)]
                        lines.append(f"Then {call} gives {brief(got)}, not {brief(right)}.")
                        return Mismatch.of(lines, so_far)
        except Exception as error:
            return self._crashed(request, error)
        return None

    def _report(self, failure: Outcome) -> Mismatch:
        any_ties = self._options.any_ties
        if not any_ties and (tolerated := self._try(failure.case["request"], any_ties=True)):
            only_ties = not tolerated.wrong
        else:
            only_ties = False
        # Unless ties are all that is wrong, look past them for the smallest run.
        cut = cut_down(failure, lambda request: self._try(request, not only_ties), _SEARCH)
        request = cut.smallest.case["request"]
        headline = f"{self._name} differs from the reference."
        if only_ties:
            headline = f"Only ties differ between {self._name} and the reference, in this run."
        lines = [headline, *self._calls(request), *_described(cut.smallest)]
        if cut.sizes:
            lines.append(sizes_text(cut.sizes))
        if only_ties:
            lines.append(ANY_TIES)
        elif request["stage"] == "run" and self._has_other_wiring(request):
            lines.append(_NEEDS["run"])
        return Mismatch.of(lines, request)

    def _has_other_wiring(self, request: Json) -> bool:
        try:
            M = as_list(their_fly(self._class, request).M)
            return [sorted(as_list(M_j)) for M_j in M] != born(request).M
        except Exception:  # a class need not show its wiring
            return False

    def _crashed(self, request: Json, error: Exception) -> Mismatch:
        lines = [f"{self._name} {crash(error)}", *self._calls(request)]
        if request["stage"] != "run" and isinstance(error, (AttributeError, TypeError)):
            lines.append(_NEEDS[request["stage"]])
        return Mismatch.of(lines, request, error)

    def _calls(self, request: Json) -> list[str]:
        birth, *steps = as_calls(self._name, request)
        lines = [birth, *(f"{call}  # step {number}" for number, call in enumerate(steps, 1))]
        if len(lines) > 16:
            lines[8:-7] = ["..."]
        return [f"  {line}" for line in lines]


def _pairs(pairs: Any) -> list[list[Any]]:
    return list(map(as_list, pairs))


def _described(failure: Outcome) -> list[str]:
    case, got = failure
    where = parting(case["request"], case["reply"], got)
    if not where:
        return [str(failure.wrong)]
    word = "" if where["word"] is None else f", at the word {brief(where['word'], 80)}"
    return [
        f"The first difference is in step {where['step']}{word}: {where['what']}.",
        *clues(failure),
    ]
