"""The NumPy port behind the oracle's protocol. Every stage runs the port's own code."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from fruitfly import Wiring

from ...oracle.reference import Json, Reference, ratio, serve
from . import kernels, steps
from .fly import NumpyFly
from .kernels import Array


def _slots(M: Wiring) -> Array:
    return steps.to_slots(M, max(1, *map(len, M)))


def _state(state: str) -> Array:
    return np.array([int(state)], np.uint64)


def _grown(state: str, M: Wiring, m: int, c: int, times: int, growth: str) -> Json:
    rng, slots = _state(state), steps.to_slots(M, c)
    kernels.expand(slots, steps.connectivity(slots, m), rng, growth, times)
    return {"M": steps.to_wiring(slots), "state": str(rng[0])}


class _Judged(NumpyFly):
    is_judged = True


class Stages(Reference):
    """The stages that count or run are inherited, and drive a NumpyFly."""

    def __init__(self) -> None:
        super().__init__(fly=_Judged)

    def flatten(self, f: str, counts: list[float], context_totals: list[float]) -> Json:
        x, totals = np.array(counts, float), np.array(context_totals, float)
        seen = np.flatnonzero(x)
        x[seen] = steps.flatten(f, x[seen], totals[seen], steps.exact_sum(totals))
        return {"x": x.tolist()}

    def project(self, x: list[int], M: Wiring) -> Json:
        row = np.arange(len(x)), np.array(x, float)
        return {"y": steps.project([row], _slots(M), len(x))[0].tolist()}

    def winner_takes_all(self, y: list[int], h: Fraction) -> Json:
        dtype = np.int32 if max(map(abs, y)) < 2**31 else np.int64  # as `project` would give
        return {"winners": steps.unpack(steps.winner_takes_all(np.array([y], dtype), h)[0])}

    def divergence(self, hashes: list[list[int]], n: int, h: Fraction) -> Json:
        P, V = steps.divergence(steps.pack(hashes, n), n, float(h))
        return {"P": P.tolist(), "V": V.tolist()}

    def eq1(self, V: list[float]) -> Json:
        cutoff, C = steps.most_divergent(np.array(V, float))
        return {"cutoff": cutoff, "C": C.tolist()}

    def eq2(self, M: Wiring, m: int, C: list[int]) -> Json:
        freq, F = steps.overconnectivity(_slots(M), np.array(C, int), m)
        return {"freq": freq, "F_over": list(map(ratio, F))}

    def disconnect(self, M: Wiring, m: int, C: list[int], t: Fraction) -> Json:
        slots, kcs = _slots(M), np.array(C, int)
        steps.disconnect(slots, kcs, steps.overconnectivity(slots, kcs, m)[1], t)
        return {"M": steps.to_wiring(slots)}

    def similarity(self, a: list[int], b: list[int]) -> Json:
        bits = steps.pack([a, b], max([0, *a, *b]) + 1)
        return {"similarity": float(steps.cosines(bits[:1], bits[1])[0])}

    def generator(self, state: str, draws: int) -> Json:
        rng = _state(state)
        return {"outputs": [str(kernels.draw(rng)) for _ in range(draws)], "state": str(rng[0])}

    def connect(self, state: str, m: int, n: int, c: int) -> Json:
        rng = _state(state)
        return {"M": steps.to_wiring(steps.connect(m, n, c, rng)), "state": str(rng[0])}

    def expand(self, state: str, M: Wiring, m: int, c: int, times: int) -> Json:
        return _grown(state, M, m, c, times, "richest")

    def expand_random(self, state: str, M: Wiring, m: int, c: int, times: int) -> Json:
        return _grown(state, M, m, c, times, "random")

    def nearest(self, a: list[int], hashes: list[tuple[str, list[int]]], topn: int) -> Json:
        hash_of = dict(hashes)
        words = sorted(hash_of)
        rows = [a, *map(hash_of.__getitem__, words)]
        bits = steps.pack(rows, max(max(row, default=0) for row in rows) + 1)
        return {"neighbours": steps.nearest(words, bits[1:], bits[0], topn)}


def main() -> None:
    serve(Stages().answer)
