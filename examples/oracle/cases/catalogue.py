"""Each stage's cases, with the reference's replies.

A stage's file lists as STORED the cases that vectors/ holds. Ports have copied those, so add to
them and never alter one. Those of LARGE would take megabytes, and are made on each use.
"""

from __future__ import annotations

import json
from pathlib import Path

from ..reference import Json, Reference
from . import counting, feedback, hashing, large_runs, runs, similarity, tuned_runs, wiring
from .intermediate import intermediate
from .notation import Case

FOLDER = Path(__file__).parents[1] / "vectors"
_STEPS = [counting, hashing, feedback, similarity, wiring]
STORED: list[Case] = [one for file in [*_STEPS, runs, tuned_runs] for one in file.STORED]
_LARGE = {stage: make for file in [*_STEPS, large_runs] for stage, make in file.LARGE.items()}
_SHORT = 5000  # characters; longer intermediate values would help nobody


def answered(name: str, request: Json) -> Json:
    """A case, with the reference's reply."""
    return {"name": name, "request": request, "reply": Reference().answer(request)}


def vector(one: Case, explained: bool = True) -> Json:
    """A case as vectors/ holds it, with the reference's reply."""
    stage, name, mistake, reading, inputs = one
    request = {"stage": stage, **inputs}
    about = {"name": name, "catches": mistake, "reading": reading, "request": request}
    values = intermediate(stage, inputs) if explained else {}
    if len(json.dumps(values)) > _SHORT and stage != "flatten":
        values = {}
    return {**about, "intermediate": values, "reply": Reference().answer(request)}


def stored_vectors(stage: str) -> list[Json]:
    cases: list[Json] = json.loads((FOLDER / f"{stage}.json").read_bytes())["cases"]
    return cases


def large_cases(stage: str) -> list[Case]:
    return list(_LARGE[stage]()) if stage in _LARGE else []


def large_vectors(stage: str) -> list[Json]:
    return [vector(one, explained=stage == "flatten") for one in large_cases(stage)]


def large_requests(stage: str) -> list[Json]:
    return [{"stage": stage, **inputs} for *_, inputs in large_cases(stage)]
