"""The right replies to the lives, as digests, so that nobody waits for the reference.

A reply is cut into parts: the result of each step, and then the fly as it ends. A part whose digest
is the recorded one is right. About any other, the reference has the last word.
"""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from ..reference import OUTPUTS, Json, Reference, live
from .outcomes import Outcome, difference
from .replay import fly_after, reply_of, results_of

FILE = Path(__file__).with_name("lives.json")


def digest(value: Any) -> str:
    """The same for 5 and 5.0, and nearly always for real numbers that differ in their last bit."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else round(float(text), 9)

    text = json.dumps(json.loads(json.dumps(value), parse_float=number))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def record(request: Json) -> Json:
    """What lives.json holds for this request. The reference takes every step."""
    reply = Reference().answer(request)
    return {
        "request": digest(request),
        "steps": [digest(result) for result in results_of(request, reply)],
        "ending": {key: digest(reply[key]) for key in reply if key not in OUTPUTS.values()},
    }


def recorded(stage: str) -> Json:
    digests: Json = json.loads(FILE.read_bytes())[stage]
    return digests


def judge_life(request: Json, digests: Json, got: Json) -> Outcome:
    """The life as a case with the port's reply. Both end at the first step that is wrong."""
    if got.get("unsupported"):
        return _outcome(request, {"hashes": []}, got)
    results = results_of(request, got)
    for place, step in enumerate(request["steps"]):
        if digest(results[place]) == digests["steps"][place]:
            continue
        fly = fly_after(request, results[:place])
        [right] = json.loads(json.dumps(live(fly, [step])[OUTPUTS[step["op"]]]))
        if difference(right, results[place]):
            so_far = {**request, "steps": request["steps"][: place + 1]}
            reply = reply_of(request, [*results[:place], right])
            return _outcome(so_far, reply, reply_of(request, results[: place + 1]))

    reply = reply_of(request, results)
    if any(digest(got.get(key)) != right for key, right in digests["ending"].items()):
        fly = fly_after(request, results)
        ending: Json = {"words": list(fly.counts), "contexts": list(fly.pns), "M": fly.M}
        ending["state"] = fly.state()["generator"]
        reply |= {key: ending[key] for key in digests["ending"]}
    return _outcome(request, reply, got)


def _outcome(request: Json, reply: Json, got: Json) -> Outcome:
    return Outcome({"name": "life", "request": request, "reply": reply}, got)
