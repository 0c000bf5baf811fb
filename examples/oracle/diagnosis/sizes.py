"""The sizes of a request, such as its KCs or its tokens, and how to lower each of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from ..reference import Json


class Size(NamedTuple):
    noun: str
    measure: Callable[[Json], int]  # 0 if the request has no such size
    lower: Callable[[Json, int], Json]


def _changed(request: Json, **changes: Callable[[Any], Any]) -> Json:
    """A copy in which each of these keys, if it has a value, is passed through its function."""
    present = [key for key in changes if request.get(key) is not None]
    return {**request, **{key: changes[key](request[key]) for key in present}}


def _in_steps(request: Json, **changes: Callable[[Any], Any]) -> Json:
    return _changed(request, steps=lambda steps: [_changed(step, **changes) for step in steps])


def _each(change: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    return lambda values: list(map(change, values))


def _first(size: int) -> Callable[[list[Any]], list[Any]]:
    return lambda values: values[:size]


def _below(size: int) -> Callable[[list[int]], list[int]]:
    return lambda numbers: [number for number in numbers if number < size]


def _length(request: Json, *keys: str) -> int:
    return max(len(request.get(key) or []) for key in keys)


def _kcs(request: Json) -> int:
    return int(request.get("n", _length(request, "M", "y", "V")))


def _fewer_kcs(request: Json, n: int) -> Json:
    first, below = _first(n), _below(n)
    return _changed(
        request, n=partial(min, n), M=first, y=first, V=first, C=below, hashes=_each(below)
    )


def _pns(request: Json) -> int:
    return int(request.get("m", _length(request, "x", "counts")))


def _fewer_pns(request: Json, m: int) -> Json:
    first, at_most = _first(m), partial(min, m)
    lists = {"x": first, "counts": first, "context_totals": first, "M": _each(_below(m))}
    return _changed(request, m=at_most, c=at_most, **lists)


def _fan_in(request: Json) -> int:
    return int(request.get("c", max(map(len, request.get("M", [[]])))))


def _lower_fan_in(request: Json, c: int) -> Json:
    return _changed(request, c=partial(min, c), M=_each(_first(c)))


def _texts(request: Json) -> list[list[str]]:
    reads = [step["tokens"] for step in request.get("steps", []) if "tokens" in step]
    return [*reads, *request.get("chunks", []), *request.get("documents", [])]


def _in_texts(request: Json, change: Callable[[list[str]], list[str]]) -> Json:
    return _changed(
        _in_steps(request, tokens=change), chunks=_each(change), documents=_each(change)
    )


def _fewer_tokens(request: Json, tokens: int) -> Json:
    left = tokens

    def shortened(text: list[str]) -> list[str]:
        nonlocal left
        kept = text[:left]
        left -= len(kept)
        return kept

    return _in_texts(request, shortened)


def _new_words(request: Json) -> Iterator[list[str]]:
    """For each step, or each text of a request that has no steps, what it makes a word."""
    vocabulary = None if request.get("vocabulary") is None else set(request["vocabulary"])
    for step in request.get("steps", [{"tokens": text} for text in _texts(request)]):
        if step.get("op") == "observe":
            yield [step["word"]]
        else:
            yield [w for w in step.get("tokens", []) if vocabulary is None or w in vocabulary]


def _words(request: Json) -> dict[str, None]:
    return {word: None for words in _new_words(request) for word in words}


def _fewer_words(request: Json, words: int) -> Json:
    gone = set(islice(_words(request), words, None))

    def kept(text: list[str]) -> list[str]:
        return [token for token in text if token not in gone]

    request = _changed(_in_texts(request, kept), vocabulary=kept)
    return _changed(request, steps=lambda steps: [s for s in steps if s.get("word") not in gone])


def without_unknown_words(request: Json) -> Json:
    """A run that has lost some of its text must not ask about the words that went with it."""
    known: set[str] = set()
    steps = []
    for step, words in zip(request.get("steps", []), _new_words(request)):
        known.update(words)
        if step["op"] != "nearest" or step["word"] in known:
            steps.append(_changed(step, words=lambda asked: [w for w in asked if w in known]))
    return _changed(request, steps=lambda _: steps)


def _number(key: str, noun: str) -> Size:
    def lower(request: Json, size: int) -> Json:
        at_most = {key: partial(min, size)}
        request = _in_steps(_changed(request, **at_most), **at_most)
        return _changed(request, weights=_first(request.get("window", 0)))

    return Size(noun, lambda r: max(one.get(key, 0) for one in [r, *r.get("steps", [])]), lower)


def _list(key: str, noun: str) -> Size:
    return Size(noun, lambda r: _length(r, key), lambda r, size: _changed(r, **{key: _first(size)}))


def _list_in_steps(key: str, noun: str) -> Size:
    def longest(request: Json) -> int:
        return max((_length(step, key) for step in request.get("steps", [])), default=0)

    return Size(noun, longest, lambda r, size: _in_steps(r, **{key: _first(size)}))


# Those that save the reference most time come first.
SIZES = [
    Size("KCs", _kcs, _fewer_kcs),
    Size("distinct words", lambda request: len(_words(request)), _fewer_words),
    Size("tokens", lambda request: sum(map(len, _texts(request))), _fewer_tokens),
    _list_in_steps("words", "words listed in one step"),
    _list_in_steps("contexts", "contexts in one step"),
    Size("PNs for one KC", _fan_in, _lower_fan_in),
    Size("PNs", _pns, _fewer_pns),
    _number("window", "places in the window"),
    _number("topn", "neighbours"),
    _number("draws", "draws"),
    _number("times", "new PNs"),
    _list("hashes", "hashes"),
    _list("C", "KCs in C"),
    _list("a", "KCs in a"),
    _list("b", "KCs in b"),
    _list("vocabulary", "words in the vocabulary"),
    _list("steps", "steps"),
]
