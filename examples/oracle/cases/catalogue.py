"""Each stage's cases.

The small ones are stored in vectors/. The large ones would take megabytes, so the other files
here make them on each use. Ports have copied both kinds: add cases, and never alter one.
"""

from __future__ import annotations

import json
from pathlib import Path

from ..reference import Json, Reference
from . import runs, steps

FOLDER = Path(__file__).parents[1] / "vectors"
_LARGE = {**steps.LARGE, **runs.LARGE}


def stored_cases(stage: str) -> list[Json]:
    cases: list[Json] = json.loads((FOLDER / f"{stage}.json").read_bytes())["cases"]
    return cases


def large_cases(stage: str) -> list[Json]:
    """They have no replies yet."""
    cases = list(_LARGE[stage]()) if stage in _LARGE else []
    if stage == "run-wired":  # a port that has its own generator never meets the cases of run
        cases += map(runs.without_generator, stored_cases("run"))
    return [{**case, "request": {"stage": stage} | case["request"]} for case in cases]


def named(name: str, request: Json) -> Json:
    return {"name": name, "request": request}


def answered(case: Json) -> Json:
    """The case with its right reply."""
    return case if "reply" in case else {**case, "reply": Reference().answer(case["request"])}
