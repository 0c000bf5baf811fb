"""Comparing a port's replies with the right ones, and keeping the score."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..reference import Json

TOLERANCE = 1e-9


def difference(expected: Any, got: Any, path: str = "reply") -> str | None:
    """Where a reply first departs from the right one. Only floats have a tolerance."""
    if isinstance(expected, dict) and isinstance(got, dict):
        if missing := [key for key in expected if key not in got]:
            return f"{path} has no {missing[0]!r}"
        inner = (difference(expected[key], got[key], f"{path}.{key}") for key in expected)
        return next(filter(None, inner), None)
    if isinstance(expected, list) and isinstance(got, list):
        if len(expected) != len(got):
            return f"{path} has {len(got)} entries, not {len(expected)}"
        if expected == got and "true" not in (text := json.dumps(got)) and "false" not in text:
            return None  # the quick way for long lists; Python takes true for 1
        whole_numbers = all(type(value) is int for value in expected + got)
        if whole_numbers and sorted(got) == expected:
            return f"{path} has the right numbers, but not in ascending order"
        inner = (difference(a, b, f"{path}[{k}]") for k, (a, b) in enumerate(zip(expected, got)))
        return next(filter(None, inner), None)
    if type(expected) is float and type(got) in (int, float):
        same = expected - TOLERANCE <= got <= expected + TOLERANCE
    else:
        same = expected == got and not isinstance(got, bool)
    return None if same else f"{path} is {short(got)}, not {short(expected)}"


def winners_in(value: Any) -> set[float]:
    """The KCs in what a port gave as a hash, whatever it gave."""
    return {j for j in value if type(j) in (int, float)} if isinstance(value, list) else set()


def share(right: list[int], theirs: list[Any], y: Sequence[float] = ()) -> float:
    """The winners in both hashes, over the size of the larger. With y, tied KCs count as one."""
    shared = len(winners_in(theirs).intersection(right))
    if y and right:
        cut = min(y[j] for j in right)
        tied = min(sum(y[j] == cut for j in winners) for winners in (right, theirs))
        shared = tied + sum(y[j] > cut for j in theirs)
    return shared / max(len(right), len(theirs)) if right or theirs else 1.0


def short(value: Any, room: int = 300) -> str:
    text = json.dumps(value, default=repr)
    return text if len(text) <= room else f"{text[: room // 2]}... ({len(text):,} characters)"


def quoted(word: str) -> str:
    text = json.dumps(word, ensure_ascii=not word.isprintable())
    return text if len(text) <= 80 else f"{text[:40]}... ({len(word):,} characters)"


class Outcome(NamedTuple):
    case: Json  # as in vectors/; only `name`, `request` and `reply` are always there
    got: Json

    @property
    def wrong(self) -> str | None:
        return difference(self.case["reply"], self.got)

    @property
    def crash(self) -> Exception | None:
        """What a Python function or class raised in place of a reply."""
        error = self.got.get("crash")
        return error if isinstance(error, Exception) else None

    @property
    def size(self) -> int:
        return len(json.dumps([self.case["request"], self.case["reply"]]))


@dataclass
class Tally:
    """One row of the table."""

    passed: int = 0
    failures: list[Outcome] = field(default_factory=list)
    vectors: list[Outcome] = field(default_factory=list)  # all that the port answered
    finished: bool = False
    overlaps: list[float] = field(default_factory=list)  # under --overlap, one for each hash

    def verdict(self) -> str:
        if self.failures and all(failure.got.get("unsupported") for failure in self.failures):
            return "UNSUPPORTED"
        if self.finished and not self.passed and not self.failures:
            return "left out"
        if self.failures or not self.finished:
            return "FAIL" if self.failures else "not finished" if self.passed else "not run"
        return "close" if self.overlaps else "ok"
