"""How far a port's hashes agree with the reference's, for --overlap.

The vectors are built to break float32, so these cases are ordinary text instead.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from fruitfly import TUNED, Fly, SplitMix64, connect

from ..cases.made_up_text import made_up_text, made_up_words
from ..cases.notation import WTA, adapt, hash_of, in_stage, life, read
from ..reference import RUNS, UNIT, Json, Reference
from .outcomes import Outcome, difference, share

EXACT = "count eq2 generator connect expand expand-random".split()  # they need only integers
MEASURED = ["flatten", "surprise", "project", WTA, *RUNS]  # they lead to a hash
_WORDS = made_up_words(400)
_SAMPLE = _WORDS[:5] + _WORDS[5::10]
_N, _C, _H = 2000, 20, [8, 100]
_reference = Reference().answer


@cache
def _tokens() -> list[str]:
    return _WORDS + made_up_text(_WORDS, 30000)


@cache
def _wiring() -> list[list[int]]:
    return connect(len(_WORDS), _N, _C, SplitMix64(0))


def overlap_requests(stage: str) -> Iterator[Json]:
    flattenings = ["surprise"] if stage in ("surprise", "run-tuned") else ["ln", "none", "ppmi"]
    for f in flattenings:
        yield from [_run(stage, f)] if stage in RUNS else _single_steps(stage, f)


def _run(stage: str, f: str) -> Json:
    # Nothing grows after the feedback, where one other deletion would change every later draw.
    steps = read(_tokens()), hash_of(_SAMPLE), adapt(2, _SAMPLE), hash_of(_SAMPLE)
    m = len(_WORDS) if stage == "run-wired" else 50
    request = in_stage(stage, life(*steps, f=f, m=m, n=_N, c=_C, h=_H, window=5))
    if stage == "run-tuned":
        request.update(growth="random", weights=list(TUNED["weights"][:5]))
    return request


def _single_steps(stage: str, f: str) -> Iterator[Json]:
    fly = Fly(f=f, m=len(_WORDS), n=_N, c=_C)
    fly.rewire(_wiring())
    fly.read(_tokens())
    for word in _SAMPLE[::5]:
        counts, x, y, _ = fly.trace(word)
        if stage == "project":
            yield {"stage": stage, "x": [int(x_i * UNIT) for x_i in x], "M": _wiring()}
        elif stage == WTA:
            yield {"stage": stage, "y": [int(y_j * UNIT) for y_j in y], "h": _H}
        else:
            named = {"f": f} if stage == "flatten" else {}
            yield {"stage": stage, **named, "counts": counts, "context_totals": fly.context_totals}


def overlaps(outcome: Outcome) -> list[float]:
    """For each hash that a reply holds or leads to, the share of winners that are right."""
    right, got = outcome.case["reply"], outcome.got
    stage = outcome.case["request"]["stage"]
    try:
        ours, theirs = _hashes(stage, right), _hashes(stage, got)
    except (LookupError, TypeError, ValueError, OverflowError):  # the reply has another shape
        return [0.0]
    names = {key: right[key] for key in ("words", "contexts") if key in right}
    if len(ours) != len(theirs) or difference(names, got):
        return [0.0]
    return [share(a, b) if isinstance(b, list) else 0.0 for a, b in zip(ours, theirs)]


def _hashes(stage: str, reply: Json) -> list[Any]:
    """After a single stage, the reference takes the rest of the way to the hash."""
    if stage in RUNS:
        return [winners for step in reply["hashes"] for winners in step]
    if stage in ("flatten", "surprise"):
        reply = _reference({"stage": "project", "x": reply["x"], "M": _wiring()})
    if stage != WTA:
        reply = _reference({"stage": WTA, "y": reply["y"], "h": _H})
    return [reply["winners"]]
