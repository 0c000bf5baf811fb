"""The large cases of flatten, project and winner-takes-all."""

from __future__ import annotations

from collections.abc import Iterator

from ..reference import Json
from .materials import USUAL_H, USUAL_N, crowds, draws, uneven_wiring
from .notation import WTA, case, catches
from .ranges import MOST_KCS, MOST_PNS


def _flatten() -> Iterator[Json]:
    mistake = "room for fewer than 10,100 PNs"
    counts = [0] * (MOST_PNS - 1) + [2]
    yield case("most-pns", mistake, f="ppmi", counts=counts, context_totals=[3] * MOST_PNS)

    counts = list(range(1100))
    mistake = "a table of logarithms is inexact, or a long row takes a rougher way"
    yield case("every-count", mistake, "R2", f="ln", counts=counts, context_totals=counts)


def _project() -> Iterator[Json]:
    mistake = "room for fewer than 40,000 KCs or 10,100 PNs"
    inputs: Json = {"x": list(range(MOST_PNS)), "M": [[j % MOST_PNS] for j in range(MOST_KCS)]}
    yield case("most-kcs", mistake, **inputs)

    yield catches("short-index", x=[1, 2], M=[[0]] * 1100 + [[0, 1]])
    m = 1200
    M = uneven_wiring(m, 20)
    dense = [1 + x_i // (1 + i) for i, x_i in enumerate(draws(m, 2**30))]
    sparse = [x_i if i % 97 == 5 else 0 for i, x_i in enumerate(dense)]
    yield case("frequent-word", "weak PNs are left out, or lose digits", x=dense, M=M)
    yield case("rare-word", "the way for few active PNs is wrong", x=sparse, M=M)


def _winner_takes_all() -> Iterator[Json]:
    yield catches("uint32-hn", y=[1] * 5000, h=[999001, 1000000])
    yield catches("int16-kcs", y=[1 + j % 9 for j in range(MOST_KCS)], h=[9, 10])

    ys = crowds(USUAL_N)
    yield catches("best-of-blocks", y=crowds(MOST_KCS)["in-one-block"], h=USUAL_H)
    yield catches("sampled-bar", y=ys.pop("at-every-16th"), h=USUAL_H)
    yield catches("binned-y", y=ys.pop("near-ties"), h=USUAL_H)
    for name, y in ys.items():
        mistake = "winners are taken to be spread evenly, or to be rarely tied"
        yield case(name, mistake, "R4", y=y, h=USUAL_H)


LARGE = {"flatten": _flatten, "project": _project, WTA: _winner_takes_all}
