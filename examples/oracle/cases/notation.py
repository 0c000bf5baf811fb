"""What a case is, and short ways to write one."""

from __future__ import annotations

from typing import Any

import fruitfly as ff

from ..broken import MISTAKES
from ..reference import Json

WTA = "winner-takes-all"
PLAIN: Json = {"growth": "richest", "contexts": None, "weights": None}  # as in the stage run


def case(name: str, mistake: str, reading: str | None = None, **inputs: Any) -> Json:
    """A case as yet without its stage and its reply."""
    return {"name": name, "catches": mistake, "reading": reading, "request": inputs}


def catches(name: str, **inputs: Any) -> Json:
    """A case that is aimed at one of the broken ports."""
    return case(name, MISTAKES[name].what, MISTAKES[name].reading, **inputs)


def life(*steps: Json, **changes: Any) -> Json:
    """The inputs of a run."""
    settings = {"f": "ln", "m": 3, "n": 12, "c": 2, "h": [1, 4], "window": 2, "seed": "0"}
    return {**settings, "vocabulary": None, **changes, "steps": list(steps)}


def wired(inputs: Json, M: ff.Wiring | None = None) -> Json:
    """A run's inputs, for run-wired."""
    M = M or ff.connect(inputs["m"], inputs["n"], inputs["c"], ff.SplitMix64(int(inputs["seed"])))
    return {key: value for key, value in inputs.items() if key != "seed"} | {"n": len(M), "M": M}


def tuned(inputs: Json) -> Json:
    """A run's inputs, for run-tuned."""
    return {**PLAIN, **inputs}


def in_stage(stage: str, inputs: Json) -> Json:
    """A run's inputs, as a request of any of the three stages."""
    if stage != "run":
        inputs = wired(inputs) if stage == "run-wired" else tuned(inputs)
    return {"stage": stage, **inputs}


def read(text: str | list[str]) -> Json:
    return {"op": "read", "tokens": _listed(text)}


def observe(word: str, contexts: dict[str, Any]) -> Json:
    return {"op": "observe", "word": word, "contexts": [list(pair) for pair in contexts.items()]}


def hash_of(words: str | list[str]) -> Json:
    return {"op": "hash", "words": _listed(words)}


def adapt(t: int, words: str | list[str] | None = None, q: int = 1) -> Json:
    return {"op": "adapt", "t": [t, q], "words": None if words is None else _listed(words)}


def nearest(word: str, topn: int) -> Json:
    return {"op": "nearest", "word": word, "topn": topn}


def hash_counts(contexts: dict[str, Any]) -> Json:
    return {"op": "hash-counts", "contexts": [list(pair) for pair in contexts.items()]}


def _listed(words: str | list[str]) -> list[str]:
    return words.split() if isinstance(words, str) else words
