"""Sparse distributed memory (Kanerva 1988), the fly's nearest relative.

The memory has many locations, each at a fixed random address. A pattern of bits wakes
the few locations whose addresses are near it, so similar patterns wake the same ones.
Those locations are its hash, as the winning KCs are the fly's. The two differ in this:

                     The memory                        The fly
    The input is     bits                              counts
    A cell sees      the whole input                   c of the PNs
    A cell wakes     if it is within a fixed radius    if it beats the other cells
    So there wake    about as many each time           hn, unless too few fire
    Learning changes counters behind the cells         the counts and wiring before them
    The answer is    a stored pattern                  the hash itself

Ten patterns are each stored at their own address. One then comes back whole from a cue
with 12 of its 128 bits wrong:

>>> rng = random.Random(1)
>>> patterns = [rng.choices([0, 1], k=128) for _ in range(10)]
>>> memory = Memory(bits=128, locations=500, radius=54)
>>> for pattern in patterns:
...     memory.write(pattern, pattern)
>>> cue = [1 - bit for bit in patterns[0][:12]] + patterns[0][12:]
>>> hamming(cue, patterns[0]), hamming(memory.read(memory.read(cue)), patterns[0])
(12, 0)
"""

import random
from collections.abc import Sequence
from operator import ne

from ..vectors import at_least, plus

_Bits = Sequence[int]


def hamming(a: _Bits, b: _Bits) -> int:
    """The number of places at which two patterns differ."""
    return sum(map(ne, a, b))


class Memory:
    """Each location has an address, and a counter for every bit of the data."""

    def __init__(self, bits: int, locations: int, radius: int, seed: int = 0) -> None:
        at_least(1, bits=bits, locations=locations)
        rng = random.Random(seed)
        self._bits, self._radius = bits, radius
        self._addresses = [rng.choices([0, 1], k=bits) for _ in range(locations)]
        self._counters = [[0.0] * bits for _ in range(locations)]

    def awake(self, address: _Bits) -> list[int]:
        """The locations within the radius of this address."""
        self._check(address)
        distances = [hamming(address, other) for other in self._addresses]
        return [j for j, distance in enumerate(distances) if distance <= self._radius]

    def write(self, address: _Bits, data: _Bits) -> None:
        """At every location that wakes, a 1 raises its counter and a 0 lowers it."""
        self._check(data)
        votes = [1 if bit else -1 for bit in data]
        awake = self.awake(address)
        if not awake:
            raise ValueError("no location is near this address: use more, or a wider radius")
        for j in awake:
            self._counters[j] = plus(self._counters[j], 1, votes)

    def read(self, address: _Bits) -> list[int]:
        """The locations that wake add up their counters, and a sum above 0 gives a 1."""
        counters = [self._counters[j] for j in self.awake(address)]
        if not any(map(any, counters)):
            raise ValueError("nothing is stored near this address")
        return [int(sum(votes) > 0) for votes in zip(*counters)]

    def _check(self, pattern: _Bits) -> None:
        if len(pattern) != self._bits or not set(pattern) <= {0, 1}:
            raise ValueError(f"a pattern must be a list of {self._bits} bits, each 0 or 1")
