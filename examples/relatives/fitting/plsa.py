"""pLSA, probabilistic Latent Semantic Analysis (Hofmann 1999).

Each document d is a mixture of k topics z, and each topic is a distribution over words:

    P(w | d) = Σ_z P(w | z) P(z | d)

Learning repeats two steps. Share out every count among the topics, as far as each
explains it. Then take the shares as counts, and work out the probabilities again.
Here one topic takes the pets, another takes the music, and they split "plays":

>>> from ..contexts import document, tally
>>> texts = "cat dog plays", "cat dog dog plays", "piano flute plays", "piano piano flute plays"
>>> vectors = plsa(tally(document({text: text.split() for text in texts})), k=2)
>>> [[round(P, 2) for P in vectors[word]] for word in ("cat", "piano", "plays")]
[[0.0, 1.0], [1.0, 0.0], [0.5, 0.5]]
"""

import random
from collections.abc import Callable

from fruitfly import Counts

from ...common.reporting import with_progress
from ..vectors import Vector, Vectors, at_least, dot, transpose, weighted_sum, without_zeros

_Estimate = Callable[[Vector], list[float]]  # turns counts into probabilities


def plsa(counts: Counts, k: int, rounds: int = 50, seed: int = 0) -> Vectors:
    """P(z | w) for each word of a word × document matrix. Compare them by their cosine."""
    return fit_topics(counts, k, rounds, seed, _proportions, _proportions)


def fit_topics(
    counts: Counts, k: int, rounds: int, seed: int, of_words: _Estimate, of_topics: _Estimate
) -> Vectors:
    """The two steps. `of_words` estimates P(w | z), and `of_topics` estimates P(z | d)."""
    at_least(1, k=k, rounds=rounds)
    counts, rng = without_zeros(counts), random.Random(seed)
    words = {w: [1 + rng.random() for _ in range(k)] for w in counts}
    documents = {d: [1.0] * k for d in transpose(counts)}
    for _ in with_progress("topics", range(rounds)):
        topics = [of_words(column) for column in zip(*words.values())]
        P_wz = dict(zip(words, map(list, zip(*topics))))
        P_zd = {d: of_topics(shares) for d, shares in documents.items()}
        words, documents = _share_out(counts, P_wz, P_zd)
    return {w: _proportions(shares) for w, shares in words.items()}


def _share_out(counts: Counts, P_wz: Vectors, P_zd: Vectors) -> tuple[Vectors, Vectors]:
    """Topic z gets n_wd · P(w | z) P(z | d) / P(w | d), summed by word and by document."""
    ratios = {w: {d: n / dot(P_wz[w], P_zd[d]) for d, n in counts[w].items()} for w in counts}

    def summed(rows: Counts, own: Vectors, other: Vectors) -> Vectors:
        return {r: [P * s for P, s in zip(own[r], weighted_sum(rows[r], other))] for r in rows}

    return summed(ratios, P_wz, P_zd), summed(transpose(ratios), P_zd, P_wz)


def _proportions(counts: Vector) -> list[float]:
    total = sum(counts)
    return [count / total for count in counts]
