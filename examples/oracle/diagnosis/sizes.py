"""The sizes of a request, such as its KCs or its tokens, and how to leave some of them out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from ..reference import Json


class Size(NamedTuple):
    noun: str
    measure: Callable[[Json], int]  # 0 if the request has no such size
    without: Callable[[Json, range], Json]  # a plain number is lowered by the range's length


def changed(request: Json, **changes: Callable[[Any], Any]) -> Json:
    """A copy in which each of these keys, if it has a value, is passed through its function."""
    present = [key for key in changes if request.get(key) is not None]
    return {**request, **{key: changes[key](request[key]) for key in present}}


def in_steps(request: Json, **changes: Callable[[Any], Any]) -> Json:
    return changed(request, steps=lambda steps: [changed(step, **changes) for step in steps])


def each(change: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    return lambda values: list(map(change, values))


def _outside(gone: range) -> Callable[[list[Any]], list[Any]]:
    return lambda values: values[: gone.start] + values[gone.stop :]


def _renumbered(gone: range) -> Callable[[list[int]], list[int]]:
    return lambda numbers: [k - len(gone) * (k >= gone.stop) for k in numbers if k not in gone]


def _length(request: Json, *keys: str) -> int:
    return max(len(request.get(key) or []) for key in keys)


def _kcs(request: Json) -> int:
    return int(request.get("n", _length(request, "M", "y", "V")))


def _without_kcs(request: Json, gone: range) -> Json:
    before = _kcs(request)
    n = before - len(gone)

    def same_share(k: int) -> int:
        return min(n - 1, math.ceil(k * n / before))

    outside, renumbered = _outside(gone), _renumbered(gone)
    lists = {"M": outside, "y": outside, "V": outside, "C": renumbered, "hashes": each(renumbered)}
    return changed(request, n=partial(min, n), k=same_share, **lists)


def _pns(request: Json) -> int:
    if "X" in request:
        return len(request["X"][0])
    return int(request.get("m", _length(request, "x", "counts")))


def _without_pns(request: Json, gone: range) -> Json:
    outside, at_most = _outside(gone), partial(min, _pns(request) - len(gone))
    lists = {"x": outside, "counts": outside, "context_totals": outside, "X": each(outside)}
    return changed(request, m=at_most, c=at_most, M=each(_renumbered(gone)), **lists)


def _fan_in(request: Json) -> int:
    return int(request.get("c", max(map(len, request.get("M", [[]])))))


def _without_slots(request: Json, gone: range) -> Json:
    return changed(request, c=lambda c: c - len(gone), M=each(_outside(gone)))


def _texts(request: Json) -> list[list[str]]:
    reads = [step["tokens"] for step in request.get("steps", []) if "tokens" in step]
    return [*reads, *request.get("chunks", []), *request.get("documents", [])]


def _in_texts(request: Json, change: Callable[[list[str]], list[str]]) -> Json:
    return changed(in_steps(request, tokens=change), chunks=each(change), documents=each(change))


def _without_tokens(request: Json, gone: range) -> Json:
    passed = 0

    def shortened(text: list[str]) -> list[str]:
        nonlocal passed
        here = range(max(0, gone.start - passed), max(0, gone.stop - passed))
        passed += len(text)
        return _outside(here)(text)

    return _in_texts(request, shortened)


def _new_words(request: Json) -> Iterator[list[str]]:
    """For each step, or each text of a request that has no steps, what it makes a word."""
    vocabulary = None if request.get("vocabulary") is None else set(request["vocabulary"])
    for step in request.get("steps", [{"tokens": text} for text in _texts(request)]):
        if step.get("op") == "observe":
            yield [step["word"]]
        else:
            yield [w for w in step.get("tokens", []) if vocabulary is None or w in vocabulary]


def words_of(request: Json) -> list[str]:
    return list({word: None for words in _new_words(request) for word in words})


def _without_words(request: Json, places: range) -> Json:
    gone = set(words_of(request)[places.start : places.stop])

    def kept(text: list[str]) -> list[str]:
        return [token for token in text if token not in gone]

    request = changed(_in_texts(request, kept), vocabulary=kept)
    return changed(request, steps=lambda steps: [s for s in steps if s.get("word") not in gone])


def without_unknown_words(request: Json) -> Json:
    """A run that has lost some of its text must not ask about the words that went with it."""
    known: set[str] = set()
    steps = []
    for step, words in zip(request.get("steps", []), _new_words(request)):
        known.update(words)
        if step["op"] != "nearest" or step["word"] in known:
            steps.append(changed(step, words=lambda asked: [w for w in asked if w in known]))
    return changed(request, steps=lambda _: steps)


def _number(key: str, noun: str) -> Size:
    def largest(request: Json) -> int:
        return int(max(one.get(key, 0) for one in [request, *request.get("steps", [])]))

    def lowered(request: Json, gone: range) -> Json:
        at_most = {key: partial(min, largest(request) - len(gone))}
        request = in_steps(changed(request, **at_most), **at_most)
        return changed(request, weights=lambda weights: weights[: request["window"]])

    return Size(noun, largest, lowered)


def _list(key: str, noun: str) -> Size:
    return Size(
        noun, lambda r: _length(r, key), lambda r, gone: changed(r, **{key: _outside(gone)})
    )


def _list_in_steps(key: str, noun: str) -> Size:
    def longest(request: Json) -> int:
        return max((_length(step, key) for step in request.get("steps", [])), default=0)

    return Size(noun, longest, lambda r, gone: in_steps(r, **{key: _outside(gone)}))


# Those that save the reference most time come first.
SIZES = [
    _list("X", "rows"),
    Size("KCs", _kcs, _without_kcs),
    Size("distinct words", lambda request: len(words_of(request)), _without_words),
    Size("tokens", lambda request: sum(map(len, _texts(request))), _without_tokens),
    _list_in_steps("words", "words listed in one step"),
    _list_in_steps("contexts", "contexts in one step"),
    Size("PNs for one KC", _fan_in, _without_slots),
    Size("PNs", _pns, _without_pns),
    _number("k", "winners"),
    _number("window", "places in the window"),
    _number("topn", "neighbours"),
    _number("draws", "draws"),
    _number("times", "new PNs"),
    _list("hashes", "hashes"),
    _list("C", "KCs in C"),
    _list("a", "KCs in a"),
    _list("b", "KCs in b"),
    _list("vocabulary", "words in the vocabulary"),
    _list("contexts", "contexts at birth"),
    _list("chunks", "chunks"),
    _list("documents", "documents"),
    _list("steps", "steps"),
]
