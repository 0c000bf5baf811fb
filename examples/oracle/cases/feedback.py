"""The large cases of divergence, eq1, eq1-exact, eq2 and disconnect."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..reference import Json
from .materials import USUAL_H, USUAL_N, draws, uneven_hashes, uneven_wiring
from .notation import case, catches
from .ranges import MOST_KCS, MOST_PNS


def _ordinary(**more: Any) -> Json:
    M, C = uneven_wiring(1200, 9), sorted(set(draws(700, USUAL_N, 1)))
    return case("ordinary-size", "only some KCs or PNs are looked at", M=M, m=1200, C=C, **more)


def _divergence() -> Iterator[Json]:
    yield catches("uint16-wins", hashes=[[0]] * 66000 + [[1]], n=2, h=[1, 4])

    hashes = [[0, MOST_KCS - 1], [2**15, MOST_KCS - 1]]
    mistake = "a KC's number is a signed 16-bit integer"
    yield case("most-kcs", mistake, hashes=hashes, n=MOST_KCS, h=[1, 20000])

    hashes = uneven_hashes(1201, USUAL_N, 40)
    mistake = "a batch of hashes is dropped, or V comes from a rough table"
    yield case("many-hashes", mistake, hashes=hashes, n=USUAL_N, h=USUAL_H)


def _eq1() -> Iterator[Json]:
    mistake = "a KC's number is a signed 16-bit integer, or C is short"
    yield case("most-kcs", mistake, V=[0.25, 0.25, 0.5, 1.0] * (MOST_KCS // 4))


def _eq1_exact() -> Iterator[Json]:
    """Half of the values lie on the cutoff."""
    yield catches("plain-sums", V=[0.3] * (MOST_KCS // 2) + [3.7] * (MOST_KCS // 2))

    mistake = "Eq. 1 is summed without compensation"
    yield case("interleaved", mistake, "R10", V=[0.7, 3.7] * (MOST_KCS // 2))


def _eq2() -> Iterator[Json]:
    M = [[0]] * (MOST_KCS - 1) + [[MOST_PNS - 1]]
    yield catches("int16-degrees", M=M, m=MOST_PNS, C=list(range(7000, MOST_KCS)))
    yield _ordinary()


def _disconnect() -> Iterator[Json]:
    mistake = "freq, a degree or a product is narrower than it may be"
    M, C = [[0]] * (MOST_KCS - 5000) + [[1]] * 5000, list(range(MOST_KCS - 38001, MOST_KCS))
    yield case("most-kcs", mistake, M=M, m=2, C=C, t=[999983, 999979])
    yield _ordinary(t=[5, 4])


LARGE = {
    "divergence": _divergence,
    "eq1": _eq1,
    "eq1-exact": _eq1_exact,
    "eq2": _eq2,
    "disconnect": _disconnect,
}
