"""Feedback that learns the wiring: a KC keeps the contexts of the words that excite it most.

BioHash (Ryali et al. 2020) and FlyVec (Liang et al. 2021) also let the most active KC learn,
but they move a real weight for every PN, a little at a time. Here a KC keeps the paper's c
plain connections, so its labels can still be read. Use it with f = "ppmi" or "surprise":
with "ln", the strongest contexts of every word are "the" and "of".
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from fractions import Fraction

from fruitfly import Fly, project

ROUNDS = 3


def adapt(fly: Fly, t: float | Fraction, words: Iterable[str] | None = None) -> None:
    if t == 0:  # R12: no feedback. Any other t turns the learning on.
        return
    chosen = fly.counts if words is None else words
    inputs = [array("d", fly.trace(word).x) for word in chosen]
    M = list(fly.M)
    for _ in range(ROUNDS):
        heard: dict[int, list[Sequence[float]]] = {}  # KC -> the inputs that excite it most
        for x in inputs:
            y = project(x, M)
            if max(y) > 0:  # R5: a silent KC never wins
                heard.setdefault(y.index(max(y)), []).append(x)
        for j, its_inputs in heard.items():
            M[j] = _strongest(its_inputs, sorted(M[j]), fly.c)
    fly.rewire(M)


def _strongest(inputs: list[Sequence[float]], M_j: list[int], c: int) -> list[int]:
    """The c PNs that fire most over all these inputs. On a tie, a KC keeps what it has."""
    sums = [sum(column) for column in zip(*inputs)]
    firing = [i for i, total in enumerate(sums) if total > 0]
    return sorted(dict.fromkeys(M_j + firing), key=sums.__getitem__, reverse=True)[:c]
