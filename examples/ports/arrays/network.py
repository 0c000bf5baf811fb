"""NumpyFly's wiring."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from fruitfly import Wiring

from . import kernels, steps
from .counts import Row
from .kernels import Array


class Network:
    """A wiring, and the generator after it. It is replaced whole, so Ctrl-C cannot halve it."""

    def __init__(self, slots: Array, degree: Array, generator: int) -> None:
        self.slots, self.degree, self.generator = slots, degree, generator

    @classmethod
    def connected(cls, m: int, n: int, c: int, seed: int) -> Network:
        state = np.array([seed], np.uint64)
        slots = steps.connect(m, n, c, state)
        return cls(slots, steps.connectivity(slots, m), int(state[0]))

    @cached_property
    def M(self) -> Wiring:
        return steps.to_wiring(self.slots)

    @cached_property
    def axons(self) -> steps.Axons:
        return steps.Axons(self.slots, len(self.degree))

    def project(self, rows: Sequence[Row]) -> Iterator[Array]:
        """y for each row (PNs, x), by the cheaper of two ways that give the same sums."""
        m = len(self.degree)
        active = sum(np.count_nonzero(x) for _, x in rows)
        cost_together = m * (3 + len(rows) / 6)  # measured, in active PNs taken one by one
        if active < cost_together:
            return (self.axons.project(pns, x) for pns, x in rows)
        return iter(steps.project(rows, self.slots, m))

    def grown(self, m: int, growth: str) -> Network:
        slots, state = self.slots.copy(), np.array([self.generator], np.uint64)
        degree = kernels.expand(slots, self.degree, state, growth, m - len(self.degree))
        return Network(slots, degree, int(state[0]))

    def rewired(self, slots: Array) -> Network:
        return Network(slots, steps.connectivity(slots, len(self.degree)), self.generator)
