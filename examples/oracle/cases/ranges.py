"""Whether a request is valid: the specification's table of ranges, as code."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ..reference import ALL_STAGES, RUNS, Json

_RUN = "f m n c h window vocabulary steps"
_KEYS = {
    "count": "window vocabulary chunks",
    "flatten": "f counts context_totals",
    "project": "x M",
    "winner-takes-all": "y h",
    "divergence": "n hashes h",
    "eq1": "V",
    "eq2": "m M C",
    "disconnect": "m M C t",
    "similarity": "a b",
    "generator": "state draws",
    "connect": "state m n c",
    "expand": "state m c M times",
    "run": f"seed {_RUN}",
    "count-documents": "window vocabulary weights documents",
    "surprise": "counts context_totals",
    "eq1-exact": "V",
    "nearest": "a hashes topn",
    "expand-random": "state m c M times",
    "run-wired": f"{_RUN} M",
    "run-tuned": f"seed {_RUN} growth contexts weights",
}
_STEP_KEYS = {"read": "tokens", "observe": "word contexts", "adapt": "t words", "hash": "words"}
_TUNED_STEP_KEYS = {"end-document": "", "nearest": "word topn", "hash-counts": "contexts"}
MOST_KCS, MOST_PNS = 40000, 10100


def check_request(request: Any) -> list[str]:
    """Raise ValueError if a request has no meaning. Return the widths that it exceeds, if any."""
    if not isinstance(request, dict) or request.get("stage") not in ALL_STAGES:
        raise ValueError(f"a request is an object whose stage is one of {', '.join(ALL_STAGES)}")
    stage, checker = request["stage"], _Checker(request)
    checker.keys(request, "stage", _KEYS[stage], stage)
    checker.sizes()
    return list(dict.fromkeys(checker.too_wide))


def contexts_of(steps: list[Json], vocabulary: list[str] | None) -> set[str]:
    """The contexts that need a PN in the course of a run."""
    contexts = {token for step in steps for token in step.get("tokens", ())}
    if vocabulary is not None:
        contexts.intersection_update(vocabulary)
    for step in steps:
        if step["op"] == "observe":
            contexts.update(context for context, count in step["contexts"] if count)
    return contexts


def _need(condition: bool, rule: str) -> None:
    if not condition:
        raise ValueError(rule)


def _whole(value: Any, low: float, high: float = math.inf) -> bool:
    return type(value) is int and low <= value <= high


def _number(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 2**53


def _word(value: Any) -> bool:
    return isinstance(value, str) and value.encode(errors="ignore").decode() == value


def _list_of(is_member: Callable[[Any], bool], value: Any, least: int = 0) -> bool:
    return isinstance(value, list) and len(value) >= least and all(map(is_member, value))


def _words(value: Any) -> bool:
    return _list_of(_word, value)


def _indices(value: Any, size: float = math.inf) -> bool:
    return _list_of(lambda k: _whole(k, 0, size - 1), value) and value == sorted(set(value))


def _by_word(is_second: Callable[[Any], bool], value: Any) -> bool:
    def is_pair(pair: Any) -> bool:
        return isinstance(pair, list) and len(pair) == 2 and _word(pair[0]) and is_second(pair[1])

    return _list_of(is_pair, value) and len(dict(value)) == len(value)


class _Checker:
    """Keys are checked in the order of _KEYS, so that a rule may rely on an earlier key."""

    def __init__(self, request: Json) -> None:
        self.request = request
        self.too_wide: list[str] = []

    def keys(self, given: Json, tag: str, wanted: str, owner: str) -> None:
        for key in given:
            _need(key in (tag, *wanted.split()), f"{owner} has no key {key!r}")
        for key in wanted.split():
            _need(key in given, f"{owner} needs the key {key!r}")
            valid, rule = self._rule(key, given[key], in_step=tag == "op")
            _need(valid, f"{key} must be {rule}")

    def _rule(self, key: str, value: Any, in_step: bool) -> tuple[bool, str]:
        r = self.request
        if key in ("m", "n"):
            return _whole(value, 1, 10**6), "a whole number from 1 to 1,000,000"
        if key == "c":
            return _whole(value, 1, r["m"]), "a whole number from 1 to m"
        if key in ("window", "draws", "times"):
            return _whole(value, 0, 10**4), "a whole number from 0 to 10,000"
        if key == "topn":
            return _whole(value, 0, 10**6), "a whole number from 0 to 1,000,000"
        if key in ("state", "seed"):
            digits = isinstance(value, str) and value.isascii() and value.isdigit()
            return digits and int(value) < 2**64, "a decimal string for a number below 2^64"
        if key in ("h", "t"):
            if not _list_of(lambda k: _whole(k, 0), value) or len(value) != 2 or not value[1]:
                return False, "[p, q], in whole numbers with q above 0"
            self._width(max(value) <= 10**6, "p or q is above 1,000,000")
            return key == "t" or 0 < value[0] < value[1], "above 0 and below 1"
        if key in ("f", "growth"):
            names = ["ln", "none", "ppmi"] + ["surprise"] * (r["stage"] == "run-tuned")
            names = names if key == "f" else ["richest", "random"]
            return value in names, f"one of {', '.join(names)}"
        if key == "word":
            return _word(value), "a string with no lone surrogate"
        if key == "contexts" and in_step:
            return _by_word(_number, value), "a list of [context, count], the contexts distinct"
        if key in ("vocabulary", "contexts", "words", "tokens"):
            unlisted = value is None and key != "tokens"
            return unlisted or _words(value), "a list of strings with no lone surrogate"
        if key in ("chunks", "documents"):
            return _list_of(_words, value), "lists of strings with no lone surrogate"
        if key == "weights":
            positive = _list_of(lambda weight: _number(weight) and weight > 0, value)
            return value is None or (
                positive and len(value) == r["window"]
            ), "`window` numbers above 0"
        if key in ("counts", "V"):
            return _list_of(_number, value, 1), "a list of one or more numbers, none negative"
        if key == "context_totals":
            matches = _list_of(_number, value) and len(value) == len(r["counts"])
            rule = "as long as counts, and nowhere below them"
            return matches and all(a <= b for a, b in zip(r["counts"], value)), rule
        if key in ("x", "y"):
            fits = _list_of(lambda v: _whole(v, 1 - 2**53, 2**53 - 1), value, 1)
            return fits, "a list of one or more whole numbers below 2^53 in size"
        if key == "M":
            m = r["m"] if "m" in r else len(r["x"])
            c = r.get("c") or m
            fits = _list_of(lambda M_j: _indices(M_j, m) and len(M_j) <= c, value, 1)
            rule = "n ascending lists of distinct PNs below m, each at most c long"
            return fits and len(value) == r.get("n", len(value)), rule
        if key == "hashes" and r["stage"] == "nearest":
            return _by_word(_indices, value), "a list of [word, hash], the words distinct"
        if key == "hashes":
            return _list_of(lambda a: _indices(a, r["n"]), value), "ascending lists of KCs below n"
        if key in ("a", "b", "C"):
            n = len(r["M"]) if key == "C" else math.inf
            return _indices(value, n), "an ascending list of distinct KCs below n"
        return self._steps(value), "a list of objects"

    def _steps(self, steps: Any) -> bool:
        if not _list_of(lambda step: isinstance(step, dict), steps):
            return False
        ops = {**_STEP_KEYS, **(_TUNED_STEP_KEYS if self.request["stage"] == "run-tuned" else {})}
        vocabulary = self.request["vocabulary"]
        allowed = None if vocabulary is None else set(vocabulary)
        known: set[str] = set()
        for step in steps:
            op = step.get("op")
            _need(op in list(ops), f"a step's op must be one of {', '.join(ops)}")
            self.keys(step, "op", ops[op], op)
            if op == "read":
                known.update(w for w in step["tokens"] if allowed is None or w in allowed)
            elif op == "observe":
                known.add(step["word"])
            _need(op != "hash" or step["words"] is not None, "hash needs a list of words")
            for word in [step["word"]] if op == "nearest" else step.get("words") or []:
                _need(word in known, f"{word!r} is hashed before it is read or observed")
        self._width(len(known) <= MOST_PNS, f"it has more than {MOST_PNS:,} words")
        return True

    def _width(self, holds: bool, otherwise: str) -> None:
        if not holds:
            self.too_wide.append(otherwise)

    def sizes(self) -> None:
        r = self.request
        n = r.get("n", len(r.get("M") or r.get("y") or r.get("V") or []))
        n = max([n, *(j + 1 for j in r.get("a", []) + r.get("b", []))])
        m = r.get("m", len(r.get("x") or r.get("counts") or [])) + r.get("times", 0)
        counts = [*r.get("counts", []), *r.get("context_totals", []), *(r.get("weights") or [])]
        total = sum(r.get("context_totals", []))
        if r["stage"] in RUNS:
            contexts = contexts_of(r["steps"], r["vocabulary"]).union(r.get("contexts") or [])
            _need(
                "M" not in r or len(contexts) <= m, "run-wired must not bring more than m contexts"
            )
            m = max(m, len(contexts))
            observed = [count for step in r["steps"] for _, count in step.get("contexts", [])]
            tokens = sum(len(step.get("tokens", [])) for step in r["steps"])
            counts += observed
            total = sum(observed) + 2 * tokens * sum(r.get("weights") or [r["window"]])
        if r["stage"] == "project":
            sums = [sum(abs(r["x"][i]) for i in M_j) for M_j in r["M"]]
            _need(max(sums) < 2**53, "the sums must be below 2^53 in size")
        self._width(n <= MOST_KCS, f"it has more than {MOST_KCS:,} KCs")
        self._width(m <= MOST_PNS, f"it has more than {MOST_PNS:,} PNs")
        self._width(total < 2**32, "its counts may total 2^32 or more")
        self._width(all(c * 2**21 % 1 == 0 for c in counts), "a count is no multiple of 2^-21")
