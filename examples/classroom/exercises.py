"""Lab 1: build the fly. You need only Python.

Replace each `raise NotImplementedError` with your answer. Where it says "find the
bug", mend the code that is there. Then, in this file's folder:

    python3 check.py             (on Windows: py instead of python3)
    python3 check.py --only 3

Stars show the difficulty. As in fruitfly.py, M[j] lists the PNs that feed KC j.
"""

from __future__ import annotations

import math
import random
from fractions import Fraction

# Unit eab8de44. Keep this line: it tells the marker which exercises you got.


def window_counts(tokens: list[str], window: int) -> dict[str, dict[str, int]]:
    """1. (**) Count how often each word has each context at most `window` places away.

    Look both ways. A token is not its own context, but another copy of it can be.
    For ["a", "b", "c"] and window 1: {"a": {"b": 1}, "b": {"a": 1, "c": 1}, "c": {"b": 1}}.
    """
    raise NotImplementedError


def flatten(counts: list[int]) -> list[float]:
    """2. (*) Return x, where x_i = ln(1 + counts[i]).

    For [15, 5, 0]: about [2.77, 1.79, 0]. Do not round.
    """
    raise NotImplementedError


def project(x: list[float], M: list[list[int]]) -> list[float]:
    """3. (*) Return y, where y_j is the sum of x_i over the PNs i that feed KC j.

    For x = [3, 2, 0] and M = [[0, 1], [1, 2]]: [5, 2].
    """
    raise NotImplementedError


def winner_takes_all(y: list[float], h: Fraction) -> list[int]:
    """4. (**) Return the indices of the h * n highest of the n values, rounding h * n up.

    On a tie the lower index wins. A KC with y_j = 0 never wins.
    h comes as a Fraction, such as Fraction(1, 2) for 1/2. Use it like any number. It
    is exact, while with floats 0.07 * 100 is 7.000000000000001, which rounds up to 8.
    For y = [1, 5, 0, 3] and h = 1/2: [1, 3].
    """
    raise NotImplementedError


def similarity(a: list[int], b: list[int]) -> float:
    """5. (*) Return the cosine of two hashes: shared KCs / sqrt(len(a) * len(b)).

    It is 0 if either hash is empty. For [0, 1] and [1, 3]: 0.5.
    """
    raise NotImplementedError


def connect(m: int, n: int, c: int, rng: random.Random) -> list[list[int]]:
    """6. (**) Return a wiring M: each of n KCs draws c different PNs from 0 to m - 1.

    Every PN must have the same chance. Use `rng`, which has the functions of `random`.
    """
    raise NotImplementedError


def predict_degree(m: int, n: int, c: int) -> float:
    """7. (*) Predict, then measure: a fly has grown to m PNs, and has n KCs with c slots.

    About how many connections does one PN have? Return a formula. The checker
    grows a real fly and counts.
    """
    raise NotImplementedError


def predict_similarity(h: float) -> float:
    """8. (**) Predict, then measure: two words have nothing at all in common.

    Each still wins a share h of the KCs, as if at random. What is their similarity,
    on average? Return a formula. The checker hashes unrelated words and measures.
    """
    raise NotImplementedError


def kl_divergence(P: float, h: float) -> float:
    """9. (**) Return P ln(P / h) + (1 - P) ln((1 - P) / (1 - h)).

    P can be 0 or 1, and 0 ln 0 counts as 0. For P = 0.75 and h = 0.25: about 0.549.
    """
    raise NotImplementedError


def most_divergent(V: list[float]) -> list[int]:
    """10. (**) Find the bug. Eq. 1 wants each j with V[j] above the mean plus sigma.

    Sigma is the standard deviation of all the values.
    """
    mu = sum(V) / len(V)
    variance = sum((v - mu) ** 2 for v in V) / len(V)
    bound = mu + variance
    return [j for j, v in enumerate(V) if v > bound]


def overconnectivity(M: list[list[int]], C: list[int], i: int) -> float:
    """11. (**) Return Eq. 2 for PN i. C lists some of the KCs.

    Divide the share of C that it feeds by the share of all KCs that it feeds.
    Return 0 if it feeds no KC in C. For M = [[0, 1], [1, 2]], C = [0] and i = 0: 2.
    """
    raise NotImplementedError


def disconnect(M: list[list[int]], C: list[int], F: list[float], t: float) -> list[list[int]]:
    """12. (***) Find the bug. Each KC in C should lose every PN i with F[i] >= t.

    Return the new wiring, and leave M as it was. If you print something, the checker
    shows it for the case that fails.
    """
    kept = [list(M_j) for M_j in M]
    for j in C:
        for i in kept[j]:
            if F[i] >= t:
                kept[j].remove(i)
    return kept


def ppmi(count: float, word_total: float, context_total: float, total: float) -> float:
    """13. (**) Extend the fly with a better flattening.

    By chance, a word would meet a context word_total * context_total / total times.
    Return ln of how many times more often it really did, or 0 if it was
    less often. `count` is never 0. When it passes, fruitfly.Fly(f=ppmi) runs on it.
    """
    raise NotImplementedError


def novelty(winners: list[int], seen: list[list[int]]) -> float:
    """14. (***) Extend the fly with a sense of what is new.

    A KC tires as it wins, so a hash is novel if its winners are still fresh.
    Each time a KC has won in one of the `seen` hashes, its weight has halved, starting
    from 1. Return the mean weight of the KCs in `winners`, or 0 if there are none.
    For [0, 1] after [[1], [1, 2]]: (1 + 0.25) / 2.
    """
    raise NotImplementedError
