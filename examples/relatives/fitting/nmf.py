"""Non-negative matrix factorisation, A ≈ W Hᵀ, by the updates of Lee & Seung (2001).

Like the SVD, it looks for the k dimensions that leave the least squared error. But no
value may be negative, so dimensions can only add up, and each tends to become a part
that one can name. Here they are pets and music, and "howl" has some of each:

>>> A = {"cat": {"fur": 4, "paw": 2}, "dog": {"fur": 2, "paw": 1}, "piano": {"tune": 3}}
>>> A["howl"] = {"fur": 2, "paw": 1, "tune": 3}
>>> W, H = nmf(A, k=2, rounds=200)
>>> {word: [round(w, 1) for w in vector] for word, vector in W.items()}
{'cat': [4.5, 0.0], 'dog': [2.2, 0.0], 'piano': [0.0, 3.0], 'howl': [2.2, 3.0]}
>>> round(dot(W["cat"], H["fur"]), 1)
4.0
"""

import math
import random

from fruitfly import Counts

from ...common.reporting import with_progress
from ..vectors import Vectors, at_least, dot, transpose, weighted_sum, without_zeros


def update(A: Counts, W: Vectors, H: Vectors) -> Vectors:
    """A better W for this H. Multiplying by a ratio can never make a value negative.

        W_iz ← W_iz · (A H)_iz / (W Hᵀ H)_iz

    >>> update({"cat": {"fur": 6}}, W={"cat": [1.0]}, H={"fur": [2.0]})  # 1 · 12 / 4
    {'cat': [3.0]}
    """
    columns = list(zip(*H.values()))
    HtH = [[dot(a, b) for b in columns] for a in columns]
    better = {}
    for target, row in A.items():
        wanted = weighted_sum(row, H)
        given = [dot(W[target], column) for column in HtH]
        better[target] = [w * a / b if b else 0.0 for w, a, b in zip(W[target], wanted, given)]
    return better


def nmf(A: Counts, k: int, rounds: int = 50, seed: int = 0) -> tuple[Vectors, Vectors]:
    """W for the targets and H for the contexts. Compare words by the cosine of their W."""
    at_least(1, k=k, rounds=rounds)
    A = without_zeros(A)
    At, rng = transpose(A), random.Random(seed)
    W = {target: [rng.random() for _ in range(k)] for target in A}
    H = {context: [rng.random() for _ in range(k)] for context in At}
    for _ in with_progress("NMF", range(rounds)):
        W = update(A, W, H)
        H = update(At, H, W)
    # Doubling a column of W and halving that of H changes nothing, so H's get length 1.
    lengths = [math.hypot(*column) or 1 for column in zip(*H.values())]
    W = {target: [w * s for w, s in zip(row, lengths)] for target, row in W.items()}
    H = {context: [h / s for h, s in zip(row, lengths)] for context, row in H.items()}
    return W, H
