"""A run's reply, step by step, and the reference's fly at any of those steps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from fruitfly import Fly, flatten, project

from ..reference import OUTPUTS, Json, born, live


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


def activations(fly: Fly, counts: Mapping[str, float]) -> list[float]:
    """The y behind fly.hash_counts(counts)."""
    row = [counts.get(context, 0) for context in fly.pns] + [0] * (fly.m - len(fly.pns))
    return project(flatten(row, fly.f, fly.context_totals), fly.M)


def flies(request: Json, results: list[Any]) -> Iterator[Fly]:
    """One fly at its birth, and again after each of the steps that have these right results.

    This is quick, since no word is hashed: feedback only repeats its known deletions.
    """
    fly = born(request)
    yield fly
    for step, result in zip(request["steps"], results):
        if step["op"] == "adapt":
            gone = {(j, i) for j, i in result["deletions"]}
            fly.rewire([i for i in M_j if (j, i) not in gone] for j, M_j in enumerate(fly.M))
        elif step["op"] not in OUTPUTS:
            live(fly, [step])
        yield fly
