"""A Python class with Fly's methods, taken through the steps of a run."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, cast

from fruitfly import Feedback, Fly, project

from ..reference import Json, born, live
from .in_process import NotAHash, as_hash, as_list, brief
from .outcomes import share
from .replay import flattened


class Lacking(AttributeError):
    """The class does not have a keyword or a method that a run needs."""


def outputs(fly: Fly, request: Json) -> Json:
    """The results of a run's steps."""
    reply: Json = _copy({"neighbours": [], **live(fly, _copy(request["steps"]))})
    return reply


def their_fly(fly_class: Callable[..., Any], request: Json) -> Fly:
    """A newborn fly of the class, which answers in plain lists."""

    def make(**settings: Any) -> Any:
        _check_keywords(fly_class, settings)
        return _Plain(fly_class(**{**settings, "h": _as_typed(settings["h"])}), settings["n"])

    return born(_copy({**request, "steps": []}), make)


def _check_keywords(fly_class: Callable[..., Any], settings: Json) -> None:
    try:
        inspect.signature(fly_class).bind_partial(**settings)
    except TypeError as error:
        raise Lacking(error) from None
    except ValueError:  # a compiled class may have no signature
        pass


def tolerant_fly(fly_class: Callable[..., Any], request: Json) -> Fly:
    """A newborn reference, which breaks ties as the class does."""
    fly = cast(_Follower, born(request, _Follower))
    fly.guide = their_fly(fly_class, request)
    return fly


def _copy(value: Any) -> Any:
    return json.loads(json.dumps(value))


def _as_typed(value: Fraction) -> float | Fraction:
    """A float where one says it exactly, as 0.08 does. That is how people give h and t."""
    return float(value) if Fraction(str(float(value))) == value else value


class _Plain:
    """The user's fly, with its arrays and tensors turned into lists."""

    def __init__(self, fly: Any, n: int) -> None:
        self._fly, self._n = fly, n

    def __getattr__(self, name: str) -> Any:
        if not hasattr(self._fly, name):
            raise Lacking(f"it has no {name}")
        method = getattr(self._fly, name)
        if name == "most_similar":  # here, so that a class without it is seen to lack it
            return lambda *arguments: list(map(as_list, method(*arguments)))
        return method

    def hashes(self, words: list[str]) -> dict[str, list[int]]:
        if not hasattr(self._fly, "hashes"):
            return {word: as_hash(self._fly.hash(word), self._n) for word in words}
        found = self._fly.hashes(list(words))
        if not isinstance(found, Mapping) or not found.keys() >= set(words):
            raise NotAHash(f"hashes must map each word to its hash, and gave {brief(found, 80)}")
        return {word: as_hash(found[word], self._n) for word in words}

    def hash_counts(self, contexts: Mapping[str, float]) -> list[int]:
        return as_hash(self._fly.hash_counts(contexts), self._n)

    def adapt(self, t: Fraction, words: list[str] | None) -> SimpleNamespace:
        done = self._fly.adapt(_as_typed(t), words)
        if not hasattr(done, "C") or not hasattr(done, "deletions"):
            raise NotAHash(f"adapt must return an object with C and deletions, not {brief(done)}")
        deletions = sorted(map(as_list, as_list(done.deletions)))
        return SimpleNamespace(C=as_hash(done.C, self._n), deletions=deletions)


class _Follower(Fly):
    """A tie changes feedback, and so all that comes after it. To keep in step with the user's
    fly, this one takes over its hash wherever only ties differ."""

    guide: Fly  # a fly of the user's class, which gets every change too

    def hashes(self, words: Iterable[str]) -> dict[str, list[int]]:
        theirs = self.guide.hashes(list(words))
        return {word: _adopted(*self.trace(word)[2:], theirs[word]) for word in theirs}

    def hash_counts(self, contexts: Mapping[str, float]) -> list[int]:
        y, right = project(flattened(self, contexts), self.M), super().hash_counts(contexts)
        return _adopted(y, right, self.guide.hash_counts(contexts))

    def read(self, tokens: Iterable[str]) -> None:
        tokens = list(tokens)
        super().read(tokens)
        self.guide.read(tokens)

    def observe(self, word: str, contexts: Mapping[str, float]) -> None:
        super().observe(word, contexts)
        self.guide.observe(word, contexts)

    def end_document(self) -> None:
        super().end_document()
        self.guide.end_document()

    def adapt(self, t: float | Fraction, words: Iterable[str] | None = None) -> Feedback:
        done = super().adapt(t, words)
        self.guide.adapt(t, words)
        return done


def _adopted(y: list[float], right: list[int], theirs: list[int]) -> list[int]:
    return theirs if share(right, theirs, y) == 1 else right


def as_calls(class_name: str, request: Json) -> Iterator[str]:
    """A run as lines of Python: the fly's birth, and then a line for each step."""
    settings = {key: request[key] for key in request if key not in ("stage", "steps", "M")}
    settings.update(h=_as_typed(Fraction(*request["h"])), seed=int(request.get("seed", 0)))
    arguments = ", ".join(f"{key}={brief(value, 120)}" for key, value in settings.items())
    wiring = f"; fly.rewire({brief(request['M'], 120)})" if "M" in request else ""
    yield f"fly = {class_name}({arguments}){wiring}"
    methods = {"hash": "hashes", "nearest": "most_similar"}
    for step in request["steps"]:
        values = {key: value for key, value in step.items() if key != "op"}
        if "contexts" in values:
            values["contexts"] = dict(values["contexts"])
        if "t" in values:
            values["t"] = _as_typed(Fraction(*values["t"]))
        method = methods.get(step["op"], step["op"].replace("-", "_"))
        yield f"fly.{method}({', '.join(brief(value, 120) for value in values.values())})"
