"""The large cases of connect, expand and expand-random."""

from __future__ import annotations

from collections.abc import Iterator

from ..reference import Json
from .materials import uneven_wiring
from .notation import case, catches
from .ranges import MOST_KCS, MOST_PNS


def _ordinary() -> Json:
    inputs: Json = {"state": "1", "M": uneven_wiring(300, 9), "m": 300, "c": 9, "times": 40}
    return case("ordinary-size", "a list of the free or full KCs goes stale", "R8", **inputs)


def _connect() -> Iterator[Json]:
    mistake = "room for fewer than 40,000 KCs"
    yield case("most-kcs", mistake, state="8", m=MOST_PNS - 1, n=MOST_KCS, c=1)


def _expand() -> Iterator[Json]:
    M = [[0, 1]] * 7000 + [[0, 2]] * (MOST_KCS - 7001)
    yield catches("uint16-slots", state="9", M=M, m=MOST_PNS - 2, c=2, times=2)
    yield _ordinary()


def _expand_random() -> Iterator[Json]:
    yield _ordinary()


LARGE = {"connect": _connect, "expand": _expand, "expand-random": _expand_random}
