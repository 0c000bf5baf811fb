"""The cases of divergence, eq1, eq1-exact, eq2 and disconnect."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from fruitfly import Wiring

from ..reference import Json
from .materials import SIX, USUAL_H, USUAL_N, draws, uneven_hashes, uneven_wiring
from .notation import Case, case, catches
from .ranges import MOST_KCS, MOST_PNS

_TOY = [[0, 1], [1, 2], [2, 3], [1, 3]]  # the toy of fruitfly.py's §5.2


def _two_pns(first: int, second: int) -> Wiring:
    return [[0]] * first + [[1]] * second


# fmt: off
STORED = [
    catches("bits", hashes=[[0], [0], [0], [1]], n=4, h=[1, 4]),
    catches("half-kl", hashes=[[0, 1], [0, 2]], n=4, h=[2, 5]),
    catches("empty-counted", hashes=[[0], []], n=2, h=[1, 2]),
    case("divergence", "all-empty", "0/0 gives NaN", "R9", hashes=[[]], n=2, h=[1, 4]),
    catches("uint8-wins", hashes=[[0]] * 300 + [[1]], n=2, h=[1, 4]),
    catches("uint8-hashes", hashes=[[0], [1], [2]] * 90, n=3, h=[1, 4]),
    catches("float32-P", hashes=[[0], [0], [1]], n=2, h=[1, 2]),
    catches("Q-from-k", hashes=[[0], [1]], n=3, h=[1, 10]),
    case("divergence", "extreme-h", "P or h is clamped away from 0 and 1", "R9",
         hashes=[[0]], n=2, h=[1, 1000000]),

    catches("sample-sigma", V=[0.0, 0.5, 1.0]),
    catches("eq1-at-least", V=[0.0, 1.0]),
    catches("no-margin", V=[0.0, 0.0, 4e-12]),
    case("eq1", "wide-margin", "a margin above 1e-12", "R10", V=[0.0, 0.0, 1e-11]),
    case("eq1", "all-equal", "a negative variance, from the shortcut", "R10", V=[0.1] * 3),
    case("eq1", "one-sided", "low outliers join C", None, V=[0.0, 0.5, 0.5, 0.5, 0.5, 1.0]),
    catches("float32-V", V=[0.7, 0.7, 0.7, 0.7 + 1e-8]),
    catches("mean-of-squares", V=[13.1, 13.1, 13.1, 13.1000001]),
    case("eq1", "long-C", "C has room for 256 KCs", None, V=[0.0, 0.0, 1.0] * 300),

    case("eq1-exact", "on-the-cutoff", "Eq. 1 uses >=", "R10", V=[0.1, 2.3] * 3),
    case("eq1-exact", "above-the-cutoff", "a margin above 1e-12", "R10", V=[0.0, 0.0, 1e-11]),

    catches("even-degrees", M=_TOY, m=4, C=[0]),
    case("eq2", "lowest-terms", "|C| is left out, or F is not reduced", None, M=SIX, m=4, C=[0, 1]),
    case("eq2", "empty-C", "division by |C| = 0", "R11", M=_TOY, m=4, C=[]),
    case("eq2", "unconnected", "division by a degree of 0", "R11", M=[[1], []], m=3, C=[0]),
    catches("uint8-freq", M=_two_pns(300, 5), m=2, C=list(range(2, 302))),
    catches("uint8-degrees", M=_two_pns(300, 5), m=2, C=[0, 304]),
    case("eq2", "many-pns", "a PN's number is held in 8 bits", None,
         M=[[0, 256], [256, 299], [0]], m=300, C=[1]),

    catches("eq2-strict", M=_TOY, m=4, C=[0], t=[4, 1]),
    catches("float-F", M=[[0]] * 3 + [[1]] * 12, m=2, C=[0, 1, 2, 3, 4], t=[3, 1]),
    catches("delete-while-counting", M=[[0], [0], [0], [1], [1], [1]], m=2, C=[0, 1], t=[2, 1]),
    catches("delete-everywhere", M=_TOY, m=4, C=[0], t=[5, 4]),
    catches("literal-t0", M=_TOY, m=4, C=[0], t=[0, 1]),
    # F is 99,700 / 47,053 for PN 0: less than 1e-10 below the first t.
    catches("F-with-slack", M=_two_pns(211, 786), m=2, C=list(range(111, 334)), t=[960517, 453312]),
    catches("uint32-F", M=_two_pns(211, 786), m=2, C=list(range(111, 334)), t=[999983, 999979]),
    catches("delete-and-skip", M=[[0, 1, 2, 3], [4], [4]], m=5, C=[0], t=[2, 1]),
    case("disconnect", "wide-kc", "a KC has room for 64 PNs, or t is held in 16 bits", None,
         M=[list(range(300)), list(range(0, 300, 2))], m=300, C=[0], t=[131073, 65537]),
]
# fmt: on


def _ordinary(stage: str, **more: Any) -> Case:
    inputs: Json = {
        "M": uneven_wiring(1200, 9),
        "m": 1200,
        "C": sorted(set(draws(700, USUAL_N, 1))),
    }
    return case(
        stage, "ordinary-size", "only some KCs or PNs are looked at", None, **inputs, **more
    )


def _divergence() -> Iterator[Case]:
    yield catches("uint16-wins", hashes=[[0]] * 66000 + [[1]], n=2, h=[1, 4])
    yield case(
        "divergence",
        "most-kcs",
        "a KC's number is a signed 16-bit integer",
        None,
        hashes=[[0, MOST_KCS - 1], [2**15, MOST_KCS - 1]],
        n=MOST_KCS,
        h=[1, 20000],
    )

    mistake = "a batch of hashes is dropped, or V comes from a rough table"
    yield case(
        "divergence",
        "many-hashes",
        mistake,
        None,
        hashes=uneven_hashes(1201, USUAL_N, 40),
        n=USUAL_N,
        h=USUAL_H,
    )


def _eq1() -> Iterator[Case]:
    yield case(
        "eq1",
        "most-kcs",
        "a KC's number is a signed 16-bit integer, or C is short",
        None,
        V=[0.25, 0.25, 0.5, 1.0] * (MOST_KCS // 4),
    )


def _eq1_exact() -> Iterator[Case]:
    """Half of the values lie on the cutoff."""
    yield catches("plain-sums", V=[0.3] * (MOST_KCS // 2) + [3.7] * (MOST_KCS // 2))
    yield case(
        "eq1-exact",
        "interleaved",
        "Eq. 1 is summed without compensation",
        "R10",
        V=[0.7, 3.7] * (MOST_KCS // 2),
    )


def _eq2() -> Iterator[Case]:
    yield catches(
        "int16-degrees",
        M=[[0]] * (MOST_KCS - 1) + [[MOST_PNS - 1]],
        m=MOST_PNS,
        C=list(range(7000, MOST_KCS)),
    )
    yield _ordinary("eq2")


def _disconnect() -> Iterator[Case]:
    yield case(
        "disconnect",
        "most-kcs",
        "freq, a degree or a product is narrower than it may be",
        None,
        M=_two_pns(MOST_KCS - 5000, 5000),
        m=2,
        C=list(range(MOST_KCS - 38001, MOST_KCS)),
        t=[999983, 999979],
    )
    yield _ordinary("disconnect", t=[5, 4])


LARGE = {
    "divergence": _divergence,
    "eq1": _eq1,
    "eq1-exact": _eq1_exact,
    "eq2": _eq2,
    "disconnect": _disconnect,
}
