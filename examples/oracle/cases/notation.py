"""What a case is, and short ways to write one."""

from __future__ import annotations

from typing import Any

import fruitfly as ff

from ..broken import MISTAKES
from ..reference import Json

WTA = "winner-takes-all"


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


def wired_life(M: ff.Wiring, *steps: Json, **changes: Any) -> Json:
    """The inputs of run-wired."""
    inputs = life(*steps, M=M, n=len(M), **changes)
    del inputs["seed"]
    return inputs


def tuned_life(*steps: Json, **changes: Any) -> Json:
    """The inputs of run-tuned."""
    plain = {"n": 31, "growth": "richest", "contexts": None, "weights": None}
    return life(*steps, **{**plain, **changes})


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


def numbered(how_many: int, prefix: str = "w") -> list[str]:
    return [f"{prefix}{k}" for k in range(how_many)]


def zipf(words: list[str], length: int, seed: int = 0) -> list[str]:
    """A text in which, as in a real one, a word's frequency falls with its rank."""
    rng, doublings = ff.SplitMix64(seed), len(words).bit_length()
    return [words[rng.next() % min(len(words), 2 << rng.next() % doublings)] for _ in range(length)]
