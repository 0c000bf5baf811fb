"""Skip-gram with the full softmax, which is what negative sampling avoids.

    P(j | i) = exp(T_i · C_j) / Σ_k exp(T_i · C_k)

The sum runs over the whole vocabulary, so each step reads and moves every context
vector. A step of sgns.py moves only the true context and a few drawn at random. In
return for that cost, the scores are true probabilities. Here "fox" is seen three
times with "quick" for each time with "brown", and never with "lazy":

>>> T, C = {"fox": [1.0]}, {"quick": [0.0], "brown": [0.0], "lazy": [0.0]}
>>> for context in ["quick", "quick", "brown", "quick"] * 1500:
...     step(T, C, "fox", context, rate=0.01)
>>> {context: round(P, 2) for context, P in chances(T["fox"], C).items()}
{'quick': 0.75, 'brown': 0.25, 'lazy': 0.0}
"""

import math

from ..vectors import Row, Vector, Vectors, dot, plus


def softmax(scores: Row) -> dict[str, float]:
    """P_j = exp(score_j) / Σ_k exp(score_k)

    >>> P = softmax({"quick": math.log(3), "brown": 0})
    >>> round(P["quick"], 3), round(P["brown"], 3)
    (0.75, 0.25)
    """
    top = max(scores.values())  # taking it off every score changes no ratio, and stops overflow
    powers = {name: math.exp(score - top) for name, score in scores.items()}
    total = sum(powers.values())
    return {name: power / total for name, power in powers.items()}


def chances(T_i: Vector, C: Vectors) -> dict[str, float]:
    """P(j | i) for every context j.

    >>> chances([1.0, 0.0], {"quick": [2.0, 5.0], "lazy": [2.0, -5.0]})
    {'quick': 0.5, 'lazy': 0.5}
    """
    return softmax({k: dot(T_i, C_k) for k, C_k in C.items()})


def objective(T_i: Vector, C: Vectors, j: str) -> float:
    """ln P(j | i)

    >>> round(objective([0.0], {"quick": [1.0], "lazy": [2.0]}, "quick"), 3)  # ln ½
    -0.693
    """
    return math.log(chances(T_i, C)[j])


def step(T: Vectors, C: Vectors, i: str, j: str, rate: float) -> None:
    """One step up the objective, in place. Context j has label 1, and all others 0.

        g_k = label - P(k | i),   ∂/∂T_i = Σ_k g_k C_k,   ∂/∂C_k = g_k T_i

    >>> T, C = {"fox": [1.0]}, {"quick": [0.0], "brown": [0.0], "lazy": [0.0], "dog": [0.0]}
    >>> step(T, C, "fox", "quick", rate=1)
    >>> C
    {'quick': [0.75], 'brown': [-0.25], 'lazy': [-0.25], 'dog': [-0.25]}
    """
    if j not in C:
        raise ValueError(f"{j!r} has no context vector")
    T_i = T[i]
    for k, P_k in chances(T_i, C).items():
        label = 1 if k == j else 0
        g = rate * (label - P_k)
        T[i] = plus(T[i], g, C[k])
        C[k] = plus(C[k], g, T_i)
