"""GloVe (Pennington, Socher & Manning 2014): count first, then fit vectors to the logarithms.

    J = Σ_ij f(W_ij) (w_i · w̃_j + b_i + b̃_j - ln W_ij)²

W is the tally of `harmonic_window`, or of any other contexts. The slides leave out
the biases b and b̃. Here a bias is the last value of its vector.

>>> W = {"ice": {"cold": 20, "hot": 1}, "steam": {"cold": 1, "hot": 20}}
>>> w, w_tilde = glove(W, dimensions=2, epochs=300, x_max=1)
>>> round(math.exp(predicted(w["ice"], w_tilde["cold"])), 1)
20.0
"""

import math
import random
from collections.abc import Iterable, Iterator

from fruitfly import Counts

from ...common.reporting import with_progress
from ..contexts import Observation, pairs_within
from ..vectors import Vector, Vectors, at_least, dot, plus
from ..weighting import none, weigh


def harmonic_window(tokens: Iterable[str], size: int = 10) -> Iterator[Observation]:
    """GloVe's own contexts: a word d places away counts 1/d.

    >>> from ..contexts import tally
    >>> tally(harmonic_window("cold ice melts in cold water".split(), size=4))["ice"]
    {'cold': 1.3333333333333333, 'melts': 1.0, 'in': 0.5, 'water': 0.25}
    """
    for word, later, distance in pairs_within(tokens, size):
        yield word, {later: 1 / distance}
        yield later, {word: 1 / distance}


def f(W_ij: float, x_max: float) -> float:
    """Rare pairs matter less: f(x) = min(1, (x / x_max)^¾).

    >>> f(1, x_max=16), f(50, x_max=16)
    (0.125, 1.0)
    """
    return min(1.0, math.pow(W_ij / x_max, 0.75))


def predicted(w_i: Vector, w_j: Vector) -> float:
    """w_i · w̃_j + b_i + b̃_j

    >>> predicted([2, 10], [3, 100])
    116
    """
    return dot(w_i[:-1], w_j[:-1]) + w_i[-1] + w_j[-1]


def cost(w_i: Vector, w_j: Vector, W_ij: float, x_max: float) -> float:
    """One cell's term of J.

    >>> cost([2, 0], [1, 0], W_ij=1, x_max=16)  # ⅛ · (2 - ln 1)²
    0.5
    """
    return f(W_ij, x_max) * (predicted(w_i, w_j) - math.log(W_ij)) ** 2


def step(
    w_i: Vector, w_j: Vector, W_ij: float, x_max: float, rate: float
) -> tuple[list[float], list[float]]:
    """Both vectors after one step down that term.

        g = 2 f(W_ij) (predicted - ln W_ij),   ∂/∂w_i = g w̃_j,   ∂/∂b_i = g

    >>> step([2, 0], [1, 0], W_ij=1, x_max=16, rate=1)  # g = ½
    ([1.5, -0.5], [0.0, -0.5])
    """
    g = 2 * f(W_ij, x_max) * (predicted(w_i, w_j) - math.log(W_ij))
    if not math.isfinite(g):
        raise ValueError("the vectors grew without bound: lower the rate")
    return plus(w_i, -rate * g, [*w_j[:-1], 1]), plus(w_j, -rate * g, [*w_i[:-1], 1])


def glove(
    W: Counts,
    dimensions: int = 32,
    epochs: int = 15,
    x_max: float = 10,
    rate: float = 0.04,
    seed: int = 0,
) -> tuple[Vectors, Vectors]:
    """w and w̃, by plain gradient descent at a falling rate, where the original has AdaGrad.

    The original's x_max of 100 suits billions of tokens. On a short text nearly every
    count is far below that, and the fit would serve only the most frequent words.
    """
    at_least(1, dimensions=dimensions, epochs=epochs, x_max=x_max)
    cells = [(i, j, W_ij) for i, row in weigh(W, none).items() for j, W_ij in row.items()]
    rng = random.Random(seed)

    def start() -> list[float]:
        return [(rng.random() - 0.5) / math.sqrt(dimensions) for _ in range(dimensions)] + [0.0]

    w = {i: start() for i in W}
    w_tilde = {j: start() for j in dict.fromkeys(j for _, j, _ in cells)}
    for epoch in with_progress("GloVe", range(epochs)):
        cells.sort(key=lambda _: rng.random())
        for i, j, W_ij in cells:
            w[i], w_tilde[j] = step(w[i], w_tilde[j], W_ij, x_max, rate * (1 - epoch / epochs))
    return w, w_tilde


def word_vectors(w: Vectors, w_tilde: Vectors) -> Vectors:
    """w + w̃ without the biases, for `measures.cosine`. A word that is no context keeps its w.

    >>> word_vectors({"ice": [1, 9], "fog": [5, 9]}, {"ice": [2, 9]})
    {'ice': [3], 'fog': [5]}
    """
    return {i: (plus(w[i], 1, w_tilde[i]) if i in w_tilde else w[i])[:-1] for i in w}
