"""The texts, words and wirings that the cases of several stages share."""

from __future__ import annotations

from fruitfly import SplitMix64, Wiring, connect

from ..reference import UNIT

USUAL_N, USUAL_H = 4000, [8, 100]  # the default fly's
SHORTLIST = "neighbours are first shortlisted on a part of the hash"
_MARKS = [9, 17, 33, 44, 45, 64, 65, 129, 257, 1025]
MARKED = [*map(str, _MARKS), "a", "b", "c"]
BLOCKS = [1000, 10000, 50000, 100000, *(2**bits for bits in range(8, 17))]
LONG_BLOCKS = [2**17, 200_000, 250_000, 2**18, 500_000, 2**19, 10**6, 2**20]


def far_apart(window: int) -> list[str]:
    """b is just inside a's window and c just outside. Others mark how far a short one reaches."""
    marks = {distance: str(distance) for distance in _MARKS}
    return ["a", *[marks.get(distance, "?") for distance in range(1, window)], "b", "c"]


def across_blocks(sizes: list[int]) -> tuple[list[str], list[str]]:
    """A text of unknown tokens, with two words where a block of each size ends; and the words."""
    tokens = ["?"] * (max(sizes) + 1)
    for size in sizes:
        tokens[size - 1 : size + 1] = [str(size), "a"]
    return tokens, ["a", *map(str, sizes)]


def draws(how_many: int, below: int, seed: int = 0) -> list[int]:
    rng = SplitMix64(seed)
    return [rng.next() % below for _ in range(how_many)]


def uneven_wiring(m: int, c: int) -> Wiring:
    """As after feedback, some KCs have lost PNs, and a few all of them."""
    M = connect(m, USUAL_N, c, SplitMix64(0))
    return [M_j[lost:] if lost <= c else M_j for M_j, lost in zip(M, draws(USUAL_N, 10 * c))]


def uneven_hashes(how_many: int, n: int, longest: int) -> list[list[int]]:
    """Of all lengths, and with low KCs that win for most words."""
    rng = SplitMix64(3)
    return [
        sorted({rng.next() % (1 + rng.next() % n) for _ in range(rng.next() % longest)})
        for _ in range(how_many)
    ]


def crowds(n: int) -> dict[str, list[int]]:
    """Values of y whose highest 8% are not spread evenly over the KCs, or are hard to pick out."""
    noise, k = draws(n, UNIT), n * 8 // 100

    def raised(kcs: range) -> list[int]:
        return [y_j + 1 + 2 * UNIT * (j in kcs) for j, y_j in enumerate(noise)]

    return {
        "rising": list(range(1, n + 1)),
        "falling": list(range(n, 0, -1)),
        "in-one-block": raised(range(n // 2, n // 2 + k)),
        "at-every-16th": raised(range(0, n, 16)),
        "at-every-10th": raised(range(0, n, 10)),
        "near-ties": [2**31 if j == 7 else 2**29 + y_j % 999 for j, y_j in enumerate(noise)],
        "all-tied": [UNIT] * n,
        "tied-then-higher": [UNIT] * (n - k // 2) + [2 * UNIT] * (k // 2),
        "few-levels": [y_j % 7 * UNIT for y_j in noise],
        "just-too-few": [y_j + 1 if j % 13 == 12 else 0 for j, y_j in enumerate(noise)],
    }
