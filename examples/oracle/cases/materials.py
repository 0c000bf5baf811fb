"""The texts, words and wirings that the cases of several stages share."""

from __future__ import annotations

import math

from fruitfly import SplitMix64, Wiring, connect

from ..reference import UNIT

USUAL_N, USUAL_H = 4000, [8, 100]  # the default fly's
SHORTLIST = "neighbours are first shortlisted on a part of the hash"
SINGLE_PRECISION = "one value on the way has single precision"
_MARKS = [9, 17, 33, 44, 45, 64, 65, 129, 257, 1025]
MARKED = [*map(str, _MARKS), "a", "b", "c"]
BLOCKS = [1000, 10000, 50000, 100000, *(2**bits for bits in range(8, 17))]
LONG_BLOCKS = [2**17, 200_000, 250_000, 2**18, 500_000, 2**19, 10**6, 2**20]


def numbered(how_many: int, prefix: str = "w") -> list[str]:
    return [f"{prefix}{k}" for k in range(how_many)]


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


def hub_wiring(m: int, c: int) -> Wiring:
    """One PN feeds nearly every KC, and so has far more than its even share."""
    M = connect(m - 1, USUAL_N, c, SplitMix64(0))
    return [M_j if j % 16 == 5 else [*M_j[1:], m - 1] for j, M_j in enumerate(M)]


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


def knife_edges(f: str) -> dict[str, dict[str, float]]:
    """Words' counts, such that each word's x are all equal, but only just.

    Before rounding, they lie in turn a hair above the half below and a hair below the half above.
    So the least error anywhere in f makes one of them differ, and changes the word's hash.
    """
    total, rest, table = 10**8 + 7, {}, {}
    for number, ratio in enumerate([3, 5, 11, 20, 37, 70, 101, 150]):
        middle = {"ln": math.log(ratio * 300), "ppmi": math.log(ratio)}.get(f, math.log(ratio) ** 2)
        x = 2 * round(middle * UNIT / 2) + number % 2  # a half goes to the even one, so have both
        hairs = [0.498 - k / 1000 for k in range(12)]
        edges = [(x + side * hair) / UNIT for hair in hairs for side in (1, -1)]
        contexts = [f"c{number}-{k}" for k in range(len(edges))]
        if f == "ln":
            table[f"w{number}"] = {c: _countable(math.expm1(v)) for c, v in zip(contexts, edges)}
            continue
        row = table[f"w{number}"] = {context: 17.0 + 3 * k for k, context in enumerate(contexts)}
        for (context, count), v in zip(row.items(), edges):
            expected = (
                count / math.exp(v) if f == "ppmi" else (count + 0.1) / math.exp(v**0.5) - 0.1
            )
            rest[context] = _countable(expected * total / sum(row.values())) - count
    so_far = sum(sum(row.values()) for row in [*table.values(), rest])
    return {**table, "rest": {**rest, "ballast": total - so_far}}


def _countable(value: float) -> float:
    return round(value * 2**21) / 2**21


def close_rivals() -> list[tuple[int, int]]:
    """For some hashes, how many KCs they share with one of 700, and how many others they have.

    They come in pairs whose similarities differ by about 1e-9, the lower one first.
    """
    sizes = [(shared, others) for shared in range(500, 700) for others in range(500, 700)]
    by_score = {shared**2 / (shared + others): (shared, others) for shared, others in sizes}
    scores = sorted(by_score)
    closest = sorted(zip(scores, scores[1:]), key=lambda pair: pair[1] / pair[0])[:8]
    return [by_score[score] for pair in closest for score in pair]
