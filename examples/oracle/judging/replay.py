"""A run step by step: each result, the first that is wrong, and the reference's fly on the way."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fruitfly import Fly, flatten

from ..reference import OUTPUTS, RUNS, Json, born, live
from .outcomes import Outcome, difference, quoted, winners_in


def results_of(request: Json, reply: Json) -> list[Any]:
    """Each step's result. It is None for a step that has none, or if the reply lacks it."""
    lists = {key: reply.get(key) for key in OUTPUTS.values()}
    pending = {key: iter(value if isinstance(value, list) else []) for key, value in lists.items()}
    results = []
    for step in request["steps"]:
        result = next(pending[OUTPUTS[step["op"]]], None) if step["op"] in OUTPUTS else None
        if step["op"] == "adapt" and isinstance(result, dict):  # further keys are ignored
            result = {key: result[key] for key in ("C", "deletions") if key in result}
        results.append(result)
    return results


def reply_of(request: Json, results: list[Any]) -> Json:
    """The lists of a reply that hold these results of the first steps."""
    reply: Json = {}
    for step, result in zip(request["steps"], results):
        if step["op"] in OUTPUTS:
            reply.setdefault(OUTPUTS[step["op"]], []).append(result)
    return reply


def parting(outcome: Outcome) -> Json | None:
    """The first step of a run whose result differs: `step` from 1, `op`, `tokens`, `word`, `what`.

    None if this is no run, or no step shows a difference, as when only the final wiring does.
    """
    request = outcome.case["request"]
    if request["stage"] not in RUNS or outcome.got.get("unsupported"):
        return None
    results = results_of(request, outcome.case["reply"]), results_of(request, outcome.got)
    tokens = 0
    for number, (step, right, theirs) in enumerate(zip(request["steps"], *results), 1):
        tokens += len(step.get("tokens", []))
        if difference(right, theirs):
            word, what = _in_result(step, right, theirs)
            return {"step": number, "op": step["op"], "tokens": tokens, "word": word, "what": what}
    return None


def parting_text(where: Json) -> str:
    word = "" if where["word"] is None else f", at the word {quoted(where['word'])}"
    return f"step {where['step']:,} ({where['op']}){word}: {where['what']}"


def _in_result(step: Json, right: Any, theirs: Any) -> tuple[str | None, str | None]:
    """The word, if there is one, and what differs."""
    if step["op"] in ("hash", "hash-counts") and isinstance(theirs, list):
        for word, a, b in zip(step.get("words", [None]), right, theirs):
            if difference(a, b):
                return word, hash_difference(a, b)
    return step.get("word"), difference(right, theirs, "result")


def hash_difference(right: list[int], theirs: Any) -> str:
    """What is wrong with a hash, or nothing.

    >>> hash_difference([1, 2], [2, 3]), hash_difference([1, 2], [])
    ('the hash lacks 1 of the 2 winners', 'the hash has 0 entries, not 2')
    """
    missing = len(set(right) - winners_in(theirs))
    if missing and isinstance(theirs, list) and len(theirs) == len(right):
        return f"the hash lacks {missing:,} of the {len(right):,} winners"
    return difference(right, theirs, "the hash") or ""


def flattened(fly: Fly, counts: Mapping[str, float]) -> list[float]:
    """The x behind fly.hash_counts(counts)."""
    row = [counts.get(context, 0) for context in fly.pns] + [0] * (fly.m - len(fly.pns))
    return flatten(row, fly.f, fly.context_totals)


def fly_after(request: Json, results: list[Any]) -> Fly:
    """The fly after the first steps, which have these right results.

    This is quick, since no word is hashed: feedback only repeats its known deletions.
    """
    fly = born(request)
    for step, result in zip(request["steps"], results):
        if step["op"] == "adapt":
            gone = {(j, i) for j, i in result["deletions"]}
            fly.rewire([i for i in M_j if (j, i) not in gone] for j, M_j in enumerate(fly.M))
        elif step["op"] not in OUTPUTS:
            live(fly, [step])
    return fly
