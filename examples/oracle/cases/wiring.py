"""The cases of generator, connect, expand and expand-random."""

from __future__ import annotations

from collections.abc import Iterator

from ..reference import Json
from .materials import SIX, TOP, UNEVEN, uneven_wiring
from .notation import Case, case, catches
from .ranges import MOST_KCS, MOST_PNS

# fmt: off
STORED = [
    case("generator", "published-1234567", "a wrong constant", "R7", state="1234567", draws=5),
    case("generator", "published-0", "mixing before the state steps", "R7", state="0", draws=3),
    catches("signed-shift", state=TOP, draws=4),
    catches("state-in-double", state=str(2**53 + 1), draws=1),
    case("generator", "no-draws", "the state steps before it is asked to", "R7", state="9",
         draws=0),
    case("generator", "many-draws", "draws are made in batches", "R7", state=str(2**63), draws=260),

    catches("replacement", state="0", m=3, n=2, c=3),
    catches("double-modulo", state=TOP, m=50, n=3, c=4),
    case("connect", "one-pn", "a forced choice skips its draw", "R7", state="5", m=1, n=2, c=1),
    catches("chosen-in-64-bits", state="1", m=101, n=2, c=70),
    case("connect", "all-of-301", "a KC has room for 256 PNs, or sampling gives up on repeats",
         "R7",
         state="2", m=301, n=1, c=301),
    case("connect", "most-pns", "a PN's number is narrow, or a draw is cut to 32 bits", "R7",
         state="3", m=10099, n=5, c=9),

    catches("quota-old-m", state="0", M=SIX, m=4, c=2, times=1),
    catches("free-not-first", state="0", M=[[0, 1], [2, 3], [4]], m=5, c=2, times=1),
    catches("richest-highest", state="0", M=[[0, 1], [0, 1]], m=2, c=2, times=1),
    catches("stale-degrees", state="0", M=[[0, 1]] * 3, m=2, c=2, times=1),
    catches("sorted-visits", state="0", M=SIX, m=4, c=2, times=2),
    case("expand", "free-then-full", "the second sample draws from all KCs", "R8",
         state="3", M=[[0, 1], [], [0, 2], [1, 2], [0, 1], [0, 2]], m=3, c=2, times=3),
    case("expand", "no-quota", "a quota of 0 becomes 1", "R8",
         state="1", M=[[0]], m=1, c=1, times=2),
    catches("uint8-quota", state="4", M=[[0]] * 521, m=1, c=1, times=1),
    catches("uint8-richest", state="5", M=[[0, 1]] * 41 + [[0, 2]] * 230, m=200, c=2, times=5),
    case("expand", "long-growth", "the list of free KCs goes stale, or the PNs' tables do not grow",
         "R8", state="6", M=[[], [0], [0, 1, 2], [1, 2], [0, 1, 2]] * 21, m=3, c=3, times=330),
    case("expand", "wide-kcs", "a KC has room for 64 PNs", None,
         state="7", M=[list(range(70)), list(range(1, 71)), list(range(69))], m=71, c=70, times=4),

    case("expand-random", "figure-1", "losers are drawn before all the KCs are chosen", "R8",
         state="0", M=SIX, m=4, c=2, times=3),
    catches("forced-loser", state="1", M=[[0]] * 5, m=1, c=1, times=2),
    case("expand-random", "free-slots", "a KC with a free slot makes a draw, or slots lose order",
         "R8", state="2", M=UNEVEN, m=14, c=3, times=40),
]
# fmt: on


def _ordinary(stage: str) -> Case:
    inputs: Json = {"state": "1", "M": uneven_wiring(300, 9), "m": 300, "c": 9, "times": 40}
    return case(stage, "ordinary-size", "a list of the free or full KCs goes stale", "R8", **inputs)


def _connect() -> Iterator[Case]:
    yield case(
        "connect",
        "most-kcs",
        "room for fewer than 40,000 KCs",
        None,
        state="8",
        m=MOST_PNS - 1,
        n=MOST_KCS,
        c=1,
    )


def _expand() -> Iterator[Case]:
    yield catches(
        "uint16-slots",
        state="9",
        M=[[0, 1]] * 7000 + [[0, 2]] * (MOST_KCS - 7001),
        m=MOST_PNS - 2,
        c=2,
        times=2,
    )
    yield _ordinary("expand")


def _expand_random() -> Iterator[Case]:
    yield _ordinary("expand-random")


LARGE = {"connect": _connect, "expand": _expand, "expand-random": _expand_random}
