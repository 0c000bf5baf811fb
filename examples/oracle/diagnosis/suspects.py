"""Why a port failed: the known mistakes that fit, and where a run first went astray."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Iterator
from typing import Any

from ..broken import MISTAKES, broken
from ..judging.outcomes import Outcome, difference
from ..reference import ALL_STAGES, OUTPUTS, Json

_PATIENCE = 60  # seconds; on a large case, trying every broken port could take an hour


def suspects(
    answered: list[Outcome], failure: Outcome, among: Iterable[str] = MISTAKES
) -> list[str]:
    """The broken ports that give every one of these answers, of which `failure` is a wrong one.

    If there is no time to try them all, none is suspected.
    """
    deadline = time.monotonic() + _PATIENCE
    stage = failure.case["request"]["stage"]
    supported = [outcome for outcome in answered if not outcome.got.get("unsupported")]
    by_size = sorted(supported, key=size)
    small_failure = [failure] if size(failure) < 1000 else []

    def fits(name: str) -> bool:
        # Nearly always, its own case or a small failure clears a suspect at once.
        telling = small_failure + [o for o in by_size if o.case["name"] == name]
        answer = broken(name).answer
        for outcome in telling + by_size:
            if time.monotonic() > deadline:
                raise TimeoutError
            try:
                if difference(answer(outcome.case["request"]), outcome.got):
                    return False
            except (ArithmeticError, LookupError, ValueError):  # it crashes where the port did not
                return False
        return True

    early_enough = ALL_STAGES[: ALL_STAGES.index(stage) + 1]
    try:
        return [name for name in among if MISTAKES[name].stage in early_enough and fits(name)]
    except TimeoutError:
        return []


def size(outcome: Outcome) -> int:
    return len(json.dumps([outcome.case["request"], outcome.case["reply"]]))


def parting(request: Json, expected: Json, got: Json) -> Json | None:
    """The first step of a run whose result differs: `step` from 1, `op`, `tokens`, `word`, `what`.

    None if no step shows a difference, as when only the final wiring does.
    """
    strays = {k: _first_stray(expected.get(k, []), got.get(k)) for k in ("words", "contexts")}
    pending = {key: zip(expected.get(key, []), _padded(got.get(key))) for key in OUTPUTS.values()}
    tokens_read = 0
    for number, step in enumerate(request["steps"], 1):
        tokens_read += len(step.get("tokens", []))
        if step["op"] in OUTPUTS:
            right, theirs = next(pending[OUTPUTS[step["op"]]])
            found = _in_output(step, right, theirs, expected.get("contexts", []))
        else:
            found = _in_names(step, strays)
        if found:
            word, what = found
            return {
                "step": number,
                "op": step["op"],
                "tokens": tokens_read,
                "word": word,
                "what": what,
            }
    return None


_Found = tuple[Any, str]  # the word, if there is one, and what differs


def _padded(values: Any) -> Iterator[Any]:
    """What the port gave as a list, and then None for ever."""
    yield from values if isinstance(values, list) else []
    while True:
        yield None


def _first_stray(expected: list[str], got: Any) -> str | None:
    return next((word for word, theirs in zip(expected, _padded(got)) if word != theirs), None)


def _in_names(step: Json, strays: dict[str, str | None]) -> _Found | None:
    observed = [context for context, count in step.get("contexts", []) if count]
    named = {"words": [step["word"]] if "word" in step else [], "contexts": observed}
    for key, word in strays.items():
        if word in step.get("tokens", named[key]):
            return word, f"it is missing from its place in {key}"
    return None


def _in_output(step: Json, right: Any, theirs: Any, contexts: list[str]) -> _Found | None:
    what = difference(right, theirs, "the result")
    if not what:
        return None
    if step["op"] == "hash":
        for word, a, b in zip(step["words"], right, _padded(theirs)):
            if difference(a, b):
                missing = len(set(a) - winners_in(b))
                lacks = f"the port's hash lacks {missing} of the {len(a)} winners"
                return word, lacks if missing else f"{difference(a, b, 'the hash')}"
    if step["op"] == "adapt" and isinstance(theirs, dict) and theirs.get("C") == right["C"]:
        for (j, i), pair in zip(right["deletions"], _padded(theirs.get("deletions"))):
            if pair != [j, i]:
                context = contexts[i] if i < len(contexts) else None
                return context, f"the next deletion should be PN {i} from KC {j}"
    return step.get("word"), what


def winners_in(value: Any) -> set[float]:
    """The KCs in what a port gave as a hash, whatever it gave."""
    return {j for j in value if type(j) in (int, float)} if isinstance(value, list) else set()
