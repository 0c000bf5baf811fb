"""Settings that the caller gives, which hold in every request that has them."""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

from fruitfly import Fly, SplitMix64, connect, distance_weights

from ..reference import Json, ratio
from .catalogue import answered, named
from .notation import PLAIN
from .ranges import check_request


def in_request_form(fly: Fly) -> Json:
    """A newborn fly's settings, all but its vocabulary."""
    settings: Json = {"f": fly.f, "m": fly.m, "n": fly.n, "c": fly.c}
    settings |= {"h": ratio(Fraction(str(fly.h))), "window": fly.window, "seed": str(fly.seed)}
    contexts = None if fly.contexts is None else list(fly.contexts)
    weights = None if fly.weights is None else list(fly.weights)
    return {**settings, "growth": fly.growth, "contexts": contexts, "weights": weights}


def is_tuned(settings: Json) -> bool:
    """Whether only the stage run-tuned has these settings."""
    differs = any(settings.get(key, plain) != plain for key, plain in PLAIN.items())
    return differs or settings.get("f") == "surprise"


class Held:
    """`given` are arguments of Fly. A vocabulary belongs to one text, and is not held."""

    def __init__(self, given: Json) -> None:
        names = {*given, "window"} if given.get("weights") else given
        every = in_request_form(Fly(**given)) if given else {}
        self.settings = {key: value for key, value in every.items() if key in names}
        self.left_out: Counter[str] = Counter()  # by stage, the cases that cannot take them

    def on_each(self, cases: Iterable[Json], large: bool = False) -> Iterator[Json]:
        """The cases with these settings, and with their replies.

        A large case is there for its sizes, and is left out if the settings would change them.
        """
        for case in cases:
            before = case["request"]
            request = self.on(before)
            is_resized = large and _sizes(request) != _sizes(before)
            if request == before:
                yield answered(case)
            elif not is_resized and (answerable := _if_valid(named(case["name"], request))):
                yield answerable
            else:
                self.left_out[before["stage"]] += 1

    def on(self, before: Json) -> Json:
        """The request with these settings, which may no longer be valid."""
        request = dict(before)
        if is_tuned(self.settings) and before["stage"] == "run":
            request |= {"stage": "run-tuned", **PLAIN}
        if is_tuned(self.settings) and before["stage"] == "run-wired":
            return {**request, **self.settings}
        request |= {key: value for key, value in self.settings.items() if key in request}
        if "c" in self.settings and "c" in request:
            request["m"] = max(request["m"], request["c"])
        if request.get("weights") is not None and len(request["weights"]) != request["window"]:
            request["weights"] = list(distance_weights(request["window"]))
        if request["stage"] == "run-wired" and _sizes(request) != _sizes(before):
            request["c"] = min(request["m"], request["c"])
            request["M"] = connect(request["m"], request["n"], request["c"], SplitMix64(0))
        return request

    def allows(self, request: Json) -> bool:
        """Whether a port may be asked this."""
        if any(request.get(key, value) != value for key, value in self.settings.items()):
            return False
        try:
            return not check_request(request) or bool(self.settings)  # they may be wide themselves
        except ValueError:  # as when a wiring has lost a PN that the text needs
            return False


def _sizes(request: Json) -> list[int | None]:
    return [request.get(key) for key in ("m", "n", "c")]


def _if_valid(case: Json) -> Json | None:
    try:
        check_request(case["request"])
        return answered(case)
    except ValueError:
        return None


def limits_text(settings: Json, left_out: dict[str, int], skipped_lives: list[str]) -> str:
    """What a verdict must add about a check that was not whole.

    >>> limits_text({"f": "ln", "h": [2, 25]}, {"run": 2}, ["run"])
    ", only with f='ln', h=[2, 25]. Left out: 2 of the cases of run, the life of run"
    """
    shown = [f"{key}={reprlib.repr(value)}" for key, value in settings.items()]
    gone = [f"{number} of the cases of {stage}" for stage, number in left_out.items()]
    gone += [f"the life of {stage}" for stage in skipped_lives]
    only = f", only with {', '.join(shown)}" if shown else ""
    return only + (f". Left out: {', '.join(gone)}" if gone else "")
