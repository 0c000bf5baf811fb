"""The cases of flatten, surprise, project and winner-takes-all."""

from __future__ import annotations

from collections.abc import Iterator

from ..reference import Json
from .materials import FINEST, SIX, USUAL_H, USUAL_N, crowds, draws, uneven_wiring
from .notation import WTA, Case, case, catches
from .ranges import MOST_KCS, MOST_PNS


def _only_word(f: str, counts: list[float]) -> Json:
    """The inputs of flatten, for a fly that knows one word."""
    return {"f": f, "counts": counts, "context_totals": counts}


# fmt: off
STORED = [
    case("flatten", "cat", "the wrong base of logarithm", "R1", **_only_word("ln", [15, 5, 0])),
    catches("ln-c", **_only_word("ln", [1])),
    catches("float32-log", **_only_word("ln", list(range(10, 30)))),
    catches("truncation", **_only_word("ln", [2, 3, 4])),
    catches("halves-up", **_only_word("none", [k / 2**21 for k in (1, 3, 5)])),
    case("flatten", "large", "x overflows 32 bits", "R2", **_only_word("none", [5000, 2**31])),
    catches("negative-pmi", f="ppmi", counts=[4, 1, 0, 1], context_totals=[5, 40, 9, 6]),
    catches("log-table-whole", **_only_word("ln", [0.5, 2.25, 4 * FINEST, 300.75])),
    catches("log-table-short", **_only_word("ln", [255, 256, 1024, 4096, 65535, 65536, 10**9])),
    catches("float32-counts", **_only_word("none", [2**24 + 1, 1000 + 2 * FINEST])),
    catches("int32-counts", **_only_word("ln", [2**32 - 1])),
    catches("uint32-x", **_only_word("none", [2048, 4096, 4097.5])),
    catches("float32-totals", f="ppmi", counts=[2**23 + 7 * k * k for k in range(20)] + [0],
            context_totals=[2**24 + 1001 * k for k in range(20)] + [2**30 + 63]),
    catches("int32-totals", f="ppmi", counts=[3, 0, 0], context_totals=[7, 2**30, 2**30]),
    catches("uint32-ppmi", f="ppmi", counts=[70000, 5], context_totals=[80000, 900000]),
    catches("int64-ppmi", f="ppmi", counts=[3 * 10**9, 0], context_totals=[3 * 10**9, 10**9]),
    case("flatten", "ppmi-fractions", "totals are integers, or x is remembered by count alone",
         None,
         f="ppmi", counts=[0.25, 0.25, FINEST, 0], context_totals=[0.25, 0.75, FINEST, 5.5]),
    case("flatten", "long-row", "a word has room for 256 contexts", None,
         f="ppmi", counts=[1] * 300, context_totals=[2] * 299 + [1]),

    catches("surprise-unclipped", counts=[4, 1, 0, 1], context_totals=[5, 40, 9, 6]),
    catches("surprise-float32", counts=[1000 + k for k in range(12)] + [0],
            context_totals=[1001 + 7 * k for k in range(12)] + [10**8 + 7]),
    case("surprise", "small-counts", "the 0.1 is missing, or rounding comes before the square",
         "R2",
         counts=[0.25, 2**-21, 0.70703125, 0], context_totals=[0.25, 2**-21, 3, 500]),

    case("project", "cat", "M read as its transpose", None, x=[2907270, 1878796, 0, 0], M=SIX),
    case("project", "short-kcs", "every KC is taken to have c PNs", None,
         x=[5, -7], M=[[], [1], [0, 1]]),
    catches("float32-sums", x=[2**24, 1], M=[[0, 1]]),
    catches("int32-sums", x=[2**30, 2**30], M=[[0, 1]]),
    case("project", "widest", "fewer than 53 bits", "R2", x=[2**52, 2**52 - 1], M=[[0, 1]]),
    catches("uint8-pns", x=[0] * 256 + [7], M=[[256]]),
    catches("slots-of-32", x=[1] * 50, M=[list(range(50))]),
    catches("uint8-fan-in", x=list(range(300)), M=[list(range(300)), list(range(65))]),
    case("project", "ragged-end", "the KCs after the last whole block are left out", None,
         x=[1, 2], M=[[j % 2] for j in range(263)]),
    case("project", "many-small-terms", "32 bits are chosen from x alone, without c", "R2",
         x=[2**27] * 40 + [-(2**31)], M=[list(range(40)), [0, 40], [40]]),

    case(WTA, "ascending", "winners in order of activation", None, y=[7, 1, 9, 8], h=[3, 4]),
    catches("ties-to-highest", y=[1, 1], h=[1, 2]),
    catches("ties-all-win", y=[2, 5, 2, 2, 9, 1], h=[1, 2]),
    catches("float-ceiling", y=list(range(1, 101)), h=[7, 100]),
    catches("floor-hn", y=[456, 277, 276, 179, 178, 0], h=[333, 1000]),
    case(WTA, "round-hn", "hn is rounded to the nearest", "R3", y=[1, 2, 3, 4, 5], h=[1, 4]),
    catches("silent-winners", y=[0, -1, 3, 0], h=[3, 4]),
    case(WTA, "all-silent", "an empty hash is padded", "R5", y=[0, 0], h=[1, 2]),
    case(WTA, "close", "y compared as float32", "R2", y=[2**40, 2**40 + 1], h=[1, 2]),
    catches("unstable-sort", y=[1 + k % 3 for k in range(70)], h=[1, 2]),
    catches("int32-comparison", y=[5, 2**32 + 1, 2**31 + 9, 7], h=[1, 2]),
    catches("packed-sort-key", y=[2**47, 2**52 + 1, 2**53 - 2, 2**53 - 1, 2**50], h=[3, 5]),
    catches("ceiling-with-slack", y=[1, 2, 3], h=[333334, 1000000]),
    catches("uint8-k", y=[1 + k % 7 for k in range(520)], h=[1, 2]),
    case(WTA, "negative", "y is compared without its sign, or 1 is taken for silence", "R5",
         y=[-(2**40), 1, -(2**31), 2**32, -1], h=[4, 5]),
]
# fmt: on


def _flatten() -> Iterator[Case]:
    yield case(
        "flatten",
        "most-pns",
        "room for fewer than 10,100 PNs",
        None,
        f="ppmi",
        counts=[0] * (MOST_PNS - 1) + [2],
        context_totals=[3] * MOST_PNS,
    )

    counts = list(range(1100))
    mistake = "a table of logarithms is inexact, or a long row takes a rougher way"
    yield case(
        "flatten", "every-count", mistake, "R2", f="ln", counts=counts, context_totals=counts
    )


def _project() -> Iterator[Case]:
    yield case(
        "project",
        "most-kcs",
        "room for fewer than 40,000 KCs or 10,100 PNs",
        None,
        x=list(range(MOST_PNS)),
        M=[[j % MOST_PNS] for j in range(MOST_KCS)],
    )

    yield catches("short-index", x=[1, 2], M=[[0]] * 1100 + [[0, 1]])
    m = 1200
    M = uneven_wiring(m, 20)
    dense = [1 + x_i // (1 + i) for i, x_i in enumerate(draws(m, 2**30))]
    sparse = [x_i if i % 97 == 5 else 0 for i, x_i in enumerate(dense)]
    yield case(
        "project", "frequent-word", "weak PNs are left out, or lose digits", None, x=dense, M=M
    )
    yield case("project", "rare-word", "the way for few active PNs is wrong", None, x=sparse, M=M)


def _winner_takes_all() -> Iterator[Case]:
    yield catches("uint32-hn", y=[1] * 5000, h=[999001, 1000000])
    yield catches("int16-kcs", y=[1 + j % 9 for j in range(MOST_KCS)], h=[9, 10])

    ys = crowds(USUAL_N)
    yield catches("best-of-blocks", y=crowds(MOST_KCS)["in-one-block"], h=USUAL_H)
    yield catches("sampled-bar", y=ys.pop("at-every-16th"), h=USUAL_H)
    yield catches("binned-y", y=ys.pop("near-ties"), h=USUAL_H)
    for name, y in ys.items():
        mistake = "winners are taken to be spread evenly, or to be rarely tied"
        yield case(WTA, name, mistake, "R4", y=y, h=USUAL_H)


LARGE = {"flatten": _flatten, "project": _project, WTA: _winner_takes_all}
