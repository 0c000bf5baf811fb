"""LDA, latent Dirichlet allocation (Blei, Ng & Jordan 2003), by variational inference.

LDA is pLSA with a prior belief about how evenly topics and their words are spread.
Learning takes pLSA's two steps. Only the estimate of a probability from counts n changes:

    pLSA   n_i / Σ n
    LDA    exp ψ(n_i + prior) / exp ψ(Σ (n + prior))

Since exp ψ(x) is about x - ½, a prior below ½ takes a little off every count, which
lets the smallest shares die out. A larger one smooths them instead. Here is pLSA's
example again, whose topics are too clear for the priors to change them:

>>> from ..contexts import document, tally
>>> texts = "cat dog plays", "cat dog dog plays", "piano flute plays", "piano piano flute plays"
>>> vectors = lda(tally(document({text: text.split() for text in texts})), k=2)
>>> [[round(P, 2) for P in vectors[word]] for word in ("cat", "piano", "plays")]
[[0.0, 1.0], [1.0, 0.0], [0.5, 0.5]]
"""

import math
from functools import partial

from fruitfly import Counts

from ..vectors import Vector, Vectors, at_least
from .plsa import fit_topics


def lda(
    counts: Counts, k: int, rounds: int = 50, seed: int = 0, alpha: float = 0.5, eta: float = 0.5
) -> Vectors:
    """P(z | w), as from `plsa`. The prior is alpha for a document's topics, and eta for words."""
    at_least(0.01, alpha=alpha, eta=eta)  # far below this, exp ψ is too small for a float
    of_words, of_topics = partial(_estimate, prior=eta), partial(_estimate, prior=alpha)
    return fit_topics(counts, k, rounds, seed, of_words, of_topics)


def _estimate(counts: Vector, prior: float) -> list[float]:
    whole = _digamma(sum(counts) + prior * len(counts))
    return [math.exp(_digamma(count + prior) - whole) for count in counts]


def _digamma(x: float) -> float:
    """ψ(x), the slope of ln Γ(x).

    >>> round(_digamma(1), 6)  # minus Euler's constant
    -0.577216
    """
    step = x * 1e-5
    return (math.lgamma(x + step) - math.lgamma(x - step)) / (2 * step)
