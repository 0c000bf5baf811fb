"""The Fruit Fly Algorithm for word meaning, in the order and symbols of its paper.

Preissner & Herbelot (2020), "Biodiversity in NLP: modelling lexical meaning with
the Fruit Fly Algorithm", Italian Journal of Computational Linguistics 6(1).

A fly counts the company that each word keeps, sends the counts through sparse
random wiring, and remembers the few cells that fire hardest: the word's hash.

>>> fly = Fly(window=2)
>>> fly.read(tokenize("Every hungry cat eats meat. Every hungry dog eats meat."))
>>> fly.read(tokenize("A grand piano plays music. A grand organ plays music."))
>>> fly.counts["cat"]
{'hungry': 1, 'every': 1, 'eats': 1, 'meat': 1}
>>> len(fly.hash("cat"))  # 8% of 4,000 cells
320
>>> fly.most_similar("cat", topn=1), fly.most_similar("piano", topn=1)
([('dog', 1.0)], [('organ', 1.0)])

Paper     Here                    Meaning
-----     ----                    -------
PN        i, Fly.pns              projection neuron: one per context
KC        j, Fly.labels           Kenyon cell: one per bit of the hash
f         f, flatten              the flattening function
m, n      m, n                    how many PNs, how many KCs
c         c                       how many PNs feed a KC, at most
h         h                       the share of KCs that win
c_i       counts[i]               how often the word met context i
x, y      x, y                    the activations of the PNs and of the KCs
M         M, connect, expand      the wiring: M[j] lists each i with M_ji = 1
WTA       winner_takes_all        the hash: the indices of the winning KCs
P, Q      observed_activation, h  how often each KC wins, how often it should
D_KL, V   kl_divergence, V        how far one KC is from that, and all of them
C         most_divergent          the KCs furthest off (Eq. 1)
freq      freq                    a PN's connections into C
c(x_i)    connectivity, degree    all of a PN's connections
c_o, c_e  c_o, c_e                observed and expected connectivity to C
F_over    F_over                  their ratio (Eq. 2)
t         t, disconnect           the ratio at which connections are deleted
ρ         spearman                rank correlation with people's ratings

The file runs §4, §5.1, §5.2 and §8, and then §6, whose class Fly calls them all.
If time is short, read §5.1 and §5.2, and then Fly.read, Fly.trace and Fly.adapt.
What follows the line "The paper ends here" is our own.

A comment marked R1 to R15 says how we read the paper where it leaves a choice, or
where we depart from it. The project's examples/readings.md gives the reasons.
`python3 fruitfly.py` runs every example in this file.
"""

from __future__ import annotations

import errno
import io
import itertools
import json
import math
import os
import re
import reprlib
import shutil
import sys
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, cached_property, partial
from numbers import Integral, Real
from pathlib import Path
from types import MappingProxyType
from typing import Any, BinaryIO, NamedTuple, TypeVar

# fmt: off
__all__ = [
    "Counts", "Wiring", "Flattening", "PAPER",
    "tokenize", "most_frequent", "count",  # §4
    "flatten", "connect", "project", "winner_takes_all", "connectivity", "expand",  # §5.1
    "observed_activation", "kl_divergence", "cutoff", "most_divergent",  # §5.2, step 1
    "freq", "c_o", "c_e", "F_over", "disconnect",  # §5.2, steps 2 and 3
    "cosine", "neighbours", "labels", "back_trace", "shared",  # §8
    "learn", "Evaluation", "evaluate", "correlate", "spearman", "Trace", "Feedback", "Fly",  # §6
    "running_ppmi", "surprise", "distance_weights", "TUNED", "SplitMix64",  # beyond the paper
]
# fmt: on

Counts = dict[str, dict[str, float]]  # word -> context -> count
Wiring = list[list[int]]  # KC -> the PNs that feed it, ascending
Flattening = Callable[[float, float, float, float], float]  # see flatten
_Meaning = TypeVar("_Meaning")  # a hash, or another model's vector

# §6: the settings that the authors' grid search chose.
PAPER: Mapping[str, Any] = MappingProxyType(
    {"f": "ln", "m": 50, "n": 40000, "c": 20, "h": 0.08, "window": 5}
)


# === §4 Data =================================================================


def tokenize(text: str) -> list[str]:
    """§4: lower-case words, without punctuation.

    >>> tokenize("The cat’s 'well-fed' look: 10/10!")
    ['the', "cat's", 'well', 'fed', 'look', '10', '10']
    """
    text = _one_spelling(text)
    # R13: a word is a run of letters, digits and marks, and may have apostrophes inside it.
    for character in set(text) - {"'"}:
        if unicodedata.category(character)[0] not in "LMN":  # letter, mark, number
            text = text.replace(character, " ")
    return re.findall(r"\w[^ ']*(?:'\w[^ ']*)*", text)  # a mark cannot begin a word


def most_frequent(tokens: Iterable[str], k: int, keep: Iterable[str] = ()) -> list[str]:
    """§4: the k most frequent words, in that order, with ties by spelling.

    Words of `keep` that occur push out the rarest others, as MEN's words do in
    the paper. If more than k of them occur, they all stay.

    >>> most_frequent("a b a c b a".split(), 2)
    ['a', 'b']
    >>> most_frequent("a b a c b a".split(), 2, keep=["c", "unseen"])
    ['a', 'c']
    """
    k = _whole("k", k, 0)
    wanted = set(_words(keep))
    frequency = Counter(_words(tokens))
    ranked = sorted(frequency, key=lambda word: (-frequency[word], word))
    kept = [word for word in ranked if word in wanted]
    others = [word for word in ranked if word not in wanted]
    room = max(0, k - len(kept))
    chosen = set(kept + others[:room])
    return [word for word in ranked if word in chosen]


def count(
    counts: Counts, word: str, before: Iterable[str | None], weights: Sequence[float] = ()
) -> None:
    """§4: a word meets the words in the window before it, and they meet it.

    Doing this at each token counts the whole ±window without looking ahead. `before`
    starts with the nearest word. A meeting counts 1, or the weight for its distance.

    >>> counts = {}
    >>> count(counts, "meow", before=["cats"])
    >>> counts
    {'meow': {'cats': 1}, 'cats': {'meow': 1}}
    """
    row = counts.setdefault(word, {})
    for context, weight in zip(before, weights or itertools.repeat(1)):
        if context is not None:  # R13: None keeps the place of a word outside the vocabulary
            row[context] = row.get(context, 0) + weight
            other = counts.setdefault(context, {})
            other[word] = other.get(word, 0) + weight


# === §5.1 The raw fruit fly ==================================================
#
# The examples take the paper's cat, seen 15 times near "meow", 5 times near "run"
# and never near "piano", through a fly of Figure 1's size: m=4, n=6, c=2, h=.333.
# The fourth PN has no context yet.


def flatten(
    counts: Sequence[float],
    f: str | Flattening = "ln",
    context_totals: Sequence[float] | None = None,
) -> list[float]:
    """§5.1: a PN fires with the logarithm of its count.

        x_i = ln(1 + c_i)

    The other choices of f are in "Beyond the paper". Only they need `context_totals`.

    >>> [round(x_i, 2) for x_i in flatten([15, 5, 0, 0])]  # ln 16, ln 6, ln 1, ln 1
    [2.77, 1.79, 0.0, 0.0]
    """
    if f == "ln":
        # R1: we add 1, since the paper's ln(c_i) has no value at 0 and erases a count of 1.
        x = [math.log(1 + c_i) for c_i in counts]
    else:
        x = _flatten_otherwise(counts, f, context_totals)
    _check_finite(x)
    return [_round_for_exact_sums(x_i) for x_i in x]


def _round_for_exact_sums(x_i: float) -> float:
    """R2: x is rounded to a multiple of 2^-20, with halves going to the even one.

    Sums of such numbers are exact in any order, so ties fall the same way everywhere.
    """
    return round(x_i * 2**20) / 2**20


def connect(m: int, n: int, c: int, rng: SplitMix64) -> Wiring:
    """§5.1: each of n KCs draws c of the m PNs, uniformly, without replacement.

    >>> connect(m=4, n=6, c=2, rng=SplitMix64(0))
    [[0, 3], [0, 3], [2, 3], [0, 1], [2, 3], [1, 2]]
    """
    # R7: chance comes from a generator of our own, so a seed means the same everywhere.
    return [sorted(rng.sample(range(m), c)) for _ in range(n)]


def project(x: Sequence[float], M: Wiring) -> list[float]:
    """§5.1: a KC adds up the PNs that feed it.

        y_j = Σ_i M_ji · x_i

    >>> M = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
    >>> [round(y_j, 2) for y_j in project([2.77, 1.79, 0.0, 0.0], M)]
    [4.56, 2.77, 2.77, 1.79, 1.79, 0.0]
    """
    return [sum([x[i] for i in M_j]) for M_j in M]


def winner_takes_all(y: Sequence[float], h: float | Fraction) -> list[int]:
    """§5.1: the most active KCs are the hash.

        WTA(y_j) = 1 if y_j is among the hn highest values of y, else 0

    >>> winner_takes_all([4.56, 2.77, 2.77, 1.79, 1.79, 0.0], h=0.333)
    [0, 1]
    """
    n = len(y)
    hn = math.ceil(_exact("h", h) * n)  # R3: hn is rounded up, and h is the decimal as typed
    active = [j for j, y_j in enumerate(y) if y_j > 0]  # R5: a silent KC never wins
    ranked = sorted(active, key=lambda j: -y[j])  # R4: on a tie, the lower KC stays first
    return sorted(ranked[:hn])


def connectivity(M: Wiring, m: int) -> list[int]:
    """§5.1: how many connections leave each PN. Below, this list is `degree`.

        c(x_i) = Σ_j M_ji

    >>> connectivity([[0, 1], [0, 2]], m=4)
    [2, 1, 1, 0]
    """
    connections = Counter(i for M_j in M for i in M_j)
    return [connections[i] for i in range(m)]


def expand(M: Wiring, degree: list[int], c: int, rng: SplitMix64, growth: str = "richest") -> None:
    """§5.1: wire in one more PN, and never pass n·c connections.

        quota = ⌊n·c / (m + 1)⌋

    The newcomer gets that many KCs, drawn by lot. Each of them that is full gives
    up its best-connected PN. M and degree change in place. Here 12 connections are
    shared among 5 PNs, so the quota is 2:

    >>> M = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
    >>> degree = [3, 3, 3, 3]
    >>> expand(M, degree, c=2, rng=SplitMix64(0))  # the lot falls on KC 1, then on KC 0
    >>> M, degree
    ([[0, 4], [2, 4], [0, 3], [1, 2], [1, 3], [2, 3]], [2, 2, 3, 3, 2])
    """
    _check_growth(growth)
    n = len(M)
    m = len(degree)  # PNs count from 0, so m is also the newcomer's number
    quota = n * c // (m + 1)  # R8: an even share, rounded down
    for j in _choose_kcs(quota, M, degree, c, rng):
        if len(M[j]) == c:
            if growth == "richest":  # R8: as in the authors' program; the lower PN on a tie
                loser = max(M[j], key=degree.__getitem__)
            else:  # growth == "random", which is in "Beyond the paper"
                [loser] = rng.sample(M[j], 1)
            M[j].remove(loser)
            degree[loser] -= 1
        M[j].append(m)
    degree.append(quota)


def _choose_kcs(quota: int, M: Wiring, degree: list[int], c: int, rng: SplitMix64) -> list[int]:
    """R8: a new PN's KCs are drawn by lot, first among those that have a free slot."""
    n = len(M)
    if quota == 0:
        return []
    if sum(degree) == n * c:  # every KC is full, as it is until feedback cuts a connection
        return rng.sample(range(n), quota)
    free = [j for j in range(n) if len(M[j]) < c]
    full = [j for j in range(n) if len(M[j]) == c]
    from_free = min(quota, len(free))
    return rng.sample(free, from_free) + rng.sample(full, quota - from_free)


# === §5.2 The adaptation mechanism ===========================================
#
# The examples follow one toy: n=4, h=.25, and M = [[0, 1], [1, 2], [2, 3], [1, 3]].
# PN 0 is "the". It makes KC 0 win for three words out of four.


def observed_activation(hashes: Iterable[Sequence[int]], n: int) -> list[float]:
    """§5.2, step 1: the share of words for which each KC wins.

        P_j = (hashes that hold j) / (hashes)

    >>> observed_activation([[0], [0], [0], [1]], n=4)
    [0.75, 0.25, 0.0, 0.0]
    """
    hashes = [winners for winners in hashes if winners]  # R9: an empty hash is left out
    wins = Counter(j for winners in hashes for j in winners)
    return [wins[j] / len(hashes) if hashes else 0.0 for j in range(n)]


def kl_divergence(P_j: float, h: float | Fraction) -> float:
    """§5.2, step 1: how far a KC is from winning its fair share Q = h.

        D_KL(P_j | Q) = P_j ln(P_j / h) + (1 - P_j) ln((1 - P_j) / (1 - h))

    >>> [round(kl_divergence(P_j, h=0.25), 3) for P_j in [0.75, 0.25, 0.0, 0.0]]
    [0.549, 0.0, 0.288, 0.288]
    """
    # R9: winning and losing are the two outcomes, the logarithm is ln, and 0 ln 0 is 0.
    Q = float(h)
    wins = P_j * math.log(P_j / Q) if P_j > 0 else 0.0
    losses = (1 - P_j) * math.log((1 - P_j) / (1 - Q)) if P_j < 1 else 0.0
    return wins + losses


def cutoff(V: Sequence[float]) -> float:
    """§5.2, the bound in Eq. 1: one standard deviation above the mean.

        μ(V) + σ(V)

    >>> round(cutoff([0.549, 0.0, 0.288, 0.288]), 3)  # 0.281 + 0.194
    0.475
    """
    mu = math.fsum(V) / len(V)
    variance = math.fsum((v - mu) ** 2 for v in V) / len(V)  # R10: divided by n, not n - 1
    sigma = math.sqrt(variance)
    return mu + sigma


def most_divergent(V: Sequence[float]) -> list[int]:
    """§5.2, Eq. 1: the KCs that say least about which word they see.

        C = {y_j | D_KL(P_j | Q) > μ(V) + σ(V)}

    >>> most_divergent([0.549, 0.0, 0.288, 0.288])
    [0]
    """
    bound = cutoff(V) + 1e-12  # R10: rounding must not lift a value over the bound
    return [j for j, v in enumerate(V) if v > bound]


def freq(M: Wiring, C: Collection[int], m: int) -> list[int]:
    """§5.2, step 2: how many connections each PN has into C.

        freq(x_i) = Σ_{j in C} M_ji

    >>> freq([[0, 1], [1, 2], [2, 3], [1, 3]], C=[0], m=4)
    [1, 1, 0, 0]
    """
    return connectivity([M[j] for j in C], m)


def c_o(freq_i: int, C: Collection[int]) -> Fraction:
    """§5.2, step 3: the share of C that a PN feeds.

        c_o(x_i) = freq(x_i) / |C|

    >>> print(c_o(1, C=[0]))  # "the" feeds all of C
    1
    """
    return Fraction(freq_i, len(C))


def c_e(degree_i: int, n: int) -> Fraction:
    """§5.2, step 3: the share of all KCs that a PN feeds. Chance gives it as much of C.

        c_e(x_i) = c(x_i) / n

    >>> print(c_e(1, n=4))  # "the" feeds one KC in four
    1/4
    """
    return Fraction(degree_i, n)


def F_over(M: Wiring, C: Collection[int], m: int) -> list[Fraction]:
    """§5.2, Eq. 2: how many times more of C each PN feeds than chance would give.

        F_over(x_i) = c_o(x_i) / c_e(x_i)

    >>> print(*F_over([[0, 1], [1, 2], [2, 3], [1, 3]], C=[0], m=4))
    4 4/3 0 0
    """
    n = len(M)
    F = []
    for freq_i, degree_i in zip(freq(M, C, m), connectivity(M, m)):
        if freq_i == 0:  # R11: F is 0 even where it has no value, as for an empty C
            F.append(Fraction(0))
        else:  # R11: the fractions are exact, since F often equals t
            F.append(c_o(freq_i, C) / c_e(degree_i, n))
    return F


def disconnect(M: Wiring, C: Collection[int], F: Sequence[Fraction], t: float | Fraction) -> Wiring:
    """§5.2, step 3: the wiring without the overconnected PNs' connections into C.

        M_ji = 0 if y_j is in C and F_over(x_i) ≥ t

    >>> F = [Fraction(4), Fraction(4, 3), Fraction(0), Fraction(0)]
    >>> disconnect([[0, 1], [1, 2], [2, 3], [1, 3]], C=[0], F=F, t=2)
    [[1], [1, 2], [2, 3], [1, 3]]
    """
    t = _threshold(t)
    if t == 0:  # R12: the paper's FFA₀ deletes nothing, although F ≥ 0 always holds
        return [list(M_j) for M_j in M]
    # R11: every PN is judged before any connection is deleted.
    overconnected = {i for i, F_i in enumerate(F) if F_i >= t}
    divergent = set(C)
    kept = []
    for j, M_j in enumerate(M):
        if j in divergent:
            kept.append([i for i in M_j if i not in overconnected])
        else:
            kept.append(list(M_j))
    return kept


# === §8 Similarity and interpretability ======================================


def cosine(a: Collection[int], b: Collection[int]) -> float:
    """§8: the similarity of two hashes.

        cos(a, b) = |a ∩ b| / √(|a| · |b|)

    >>> cosine([0, 1], [1, 3])
    0.5
    """
    # R14: the paper names no measure. We take the cosine, and 0 for an empty hash.
    both = len(set(a).intersection(b))
    if both == 0:
        return 0.0
    # Dividing before the root gives equal ratios the same float, so ties stay ties.
    return math.sqrt(both**2 / (len(a) * len(b)))


def neighbours(a: Collection[int], hashes: Mapping[str, Sequence[int]]) -> list[tuple[str, float]]:
    """§8: words by their similarity to hash a, nearest first, with ties by spelling.

    >>> neighbours([0, 1], {"piano": [4, 5], "dog": [1, 3]})
    [('dog', 0.5), ('piano', 0.0)]
    """
    scores = [(word, cosine(a, b)) for word, b in hashes.items()]
    return sorted(scores, key=lambda pair: (-pair[1], pair[0]))


def labels(M_j: Collection[int], pns: Mapping[str, int]) -> list[str]:
    """§8: a KC is named by the contexts that feed it.

    >>> labels([0, 2], {"meow": 0, "run": 1, "piano": 2})
    ['meow', 'piano']
    """
    return [context for context, i in pns.items() if i in M_j]


def back_trace(winners: Iterable[int], M: Wiring, among: Collection[int], k: int) -> dict[int, int]:
    """§8: a hash's k most characteristic PNs, with their connections to it.

    Only the PNs in `among` count, so that stop words can be left out.

    >>> back_trace([0, 1], [[0, 1], [0, 2], [1, 2]], among=[0, 1, 2], k=2)
    {0: 2, 1: 1}
    """
    connections = Counter(i for j in winners for i in M[j] if i in among)
    return dict(_strongest_first(connections)[:k])


def shared(tops: Sequence[Mapping[int, int]]) -> dict[int, int]:
    """§8: the PNs that are characteristic of every word, with their connections summed.

    >>> shared([{0: 2, 1: 1}, {2: 2, 0: 1}])
    {0: 3}
    """
    common = {i for top in tops for i in top if all(i in other for other in tops)}
    return dict(_strongest_first({i: sum(top[i] for top in tops) for i in common}))


def _strongest_first(connections: Mapping[int, int]) -> list[tuple[int, int]]:
    """R15: PNs are ranked by their connections to the winners, the lower PN on a tie."""
    return sorted(connections.items(), key=lambda pair: (-pair[1], pair[0]))


# === §6 Experiments ==========================================================
#
# First comes the experiment, and then the fly that it is run on.


def learn(
    fly: Fly,
    tokens: Iterable[str],
    t: float | Fraction = 0,
    every: int | Iterable[int] | None = None,
    measure: Callable[[int], object] | None = None,
) -> list[Feedback]:
    """§6, Figure 2: read for a while, measure, give feedback, and read on.

    A round comes after every `every` tokens, and at the end of the text. If `every`
    is a list of positions, rounds come at just those that the text reaches. Before
    each, `measure` is called with the number of tokens read. Each round's Feedback is
    returned. With t = 0 there is none, and the fly is only measured.

    >>> fly = Fly(m=2, n=6, c=2)
    >>> rounds = learn(fly, "a b c a b".split(), t=2, every=2, measure=print)
    2
    4
    5
    >>> len(rounds)
    3
    """
    t = _threshold(t)
    rounds = []
    for tokens_read in _read_with_pauses(fly, tokens, every):  # count, and expand for new words
        if measure is not None:
            measure(tokens_read)  # hash, and evaluate
        if t > 0:  # R12: t = 0 is the fly without feedback
            rounds.append(fly.adapt(t))  # analyse the hashes, and disconnect
    return rounds


class Evaluation(NamedTuple):
    """Spearman's ρ, and the number of pairs behind it."""

    rho: float
    known: int


def evaluate(fly: Fly, pairs: Iterable[tuple[str, str, float]]) -> Evaluation:
    """§6: does the fly put pairs of words in the order of people's ratings?

    >>> fly = Fly(window=1)
    >>> fly.read("one cat sleeps one dog sleeps".split())
    >>> evaluate(fly, [("cat", "dog", 9), ("cat", "one", 2), ("cat", "unicorn", 5)])
    Evaluation(rho=1.0, known=2)
    """
    pairs = list(pairs)
    words = [word for a, b, _ in pairs for word in (a, b) if word in fly]
    return correlate(fly.hashes(words), cosine, pairs)


def correlate(
    meanings: Mapping[str, _Meaning],
    similarity: Callable[[_Meaning, _Meaning], float],
    pairs: Iterable[tuple[str, str, float]],
) -> Evaluation:
    """§6: the same test for any model, such as the paper's raw counts and word2vec.

    >>> legs = {"cat": 4, "dog": 4, "hen": 2}
    >>> correlate(legs, lambda a, b: -abs(a - b), [("cat", "dog", 9), ("cat", "hen", 4)])
    Evaluation(rho=1.0, known=2)
    """
    similarities = []
    ratings = []
    for a, b, rating in pairs:
        if a in meanings and b in meanings:  # R14: a pair with an unknown word is skipped
            similarities.append(similarity(meanings[a], meanings[b]))
            ratings.append(rating)
    if len(ratings) < 2:
        raise ValueError(f"rho is undefined: it needs two known pairs, and has {len(ratings)}")
    return Evaluation(spearman(similarities, ratings), known=len(ratings))


def spearman(a: Sequence[float], b: Sequence[float]) -> float:
    """§6: Spearman's ρ, the correlation of ranks.

        ρ = cov(rank a, rank b) / (σ(rank a) · σ(rank b))

    >>> spearman([1, 2, 3], [10, 30, 20])  # centred ranks -1 0 1 and -1 1 0
    0.5
    """
    _check_rankable(a, b)
    mean_rank = (len(a) + 1) / 2
    u = [rank - mean_rank for rank in _ranks(a)]
    v = [rank - mean_rank for rank in _ranks(b)]
    covariance = sum(u_k * v_k for u_k, v_k in zip(u, v))  # dividing by len(a) would cancel
    variance_a = sum(u_k * u_k for u_k in u)
    variance_b = sum(v_k * v_k for v_k in v)
    return covariance / math.sqrt(variance_a * variance_b)


def _ranks(values: Sequence[float]) -> list[float]:
    """R14: the smallest value has rank 1, and tied values share the mean of their ranks.

    >>> _ranks([30, 10, 30, 20])
    [3.5, 1.0, 3.5, 2.0]
    """
    in_order = sorted(values)
    ranks = []
    for value in values:
        first_rank = bisect_left(in_order, value) + 1
        last_rank = bisect_right(in_order, value)
        ranks.append((first_rank + last_rank) / 2)
    return ranks


class Trace(NamedTuple):
    """One word's way through §5.1. `counts` and `x` have an entry per PN."""

    counts: list[float]
    x: list[float]
    y: list[float]
    winners: list[int]

    def __repr__(self) -> str:
        return _brief_repr(self)


class Feedback(NamedTuple):
    """One round of §5.2. `deletions` holds (KC, PN) pairs, ascending."""

    P: list[float]
    V: list[float]
    cutoff: float
    C: list[int]
    freq: list[int]
    F_over: list[Fraction]
    deletions: list[tuple[int, int]]

    def __repr__(self) -> str:
        return _brief_repr(self)


class Fly:
    """§6: the state of one fly, and the order in which the steps above run.

    The defaults suit a classroom, and `Fly(**PAPER)` is the paper's fly.

    f, m, n, c, h   the paper's five settings: see the table at the top of the file
    window          how many words on each side are a word's contexts
    seed            decides every draw of the wiring
    vocabulary      the words that `read` counts, or None for all; `admit` adds more
    growth          whom a full KC gives up, its "richest" PN or a "random" one
    contexts        those that get their PNs at birth (see "Beyond the paper")
    weights         what a context counts at each distance (see "Beyond the paper")

    The settings are fixed at birth. `counts`, `pns` (context -> PN) and `M` are there
    to be looked at, and change through the methods.

    The cat of §5.1 again, in Figure 1's fly:

    >>> fly = Fly(m=4, n=6, c=2, h=0.333)
    >>> fly.rewire([[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]])
    >>> fly.observe("cat", {"meow": 15, "run": 5, "piano": 0})
    >>> fly.observe("dog", {"run": 8, "bark": 12})
    >>> fly.pns, fly.hash("cat"), fly.hash("dog")
    ({'meow': 0, 'run': 1, 'bark': 2}, [0, 1], [1, 3])
    """

    f: str | Flattening
    n: int
    c: int
    h: float | Fraction
    window: int
    seed: int
    vocabulary: frozenset[str] | None
    growth: str
    contexts: tuple[str, ...] | None
    weights: tuple[float, ...] | None
    rules: Mapping[str, list[str]] | None = None  # see examples/rules/README.md

    def __init__(
        self,
        *,
        f: str | Flattening = "ln",
        m: int = 50,
        n: int = 4000,
        c: int = 20,
        h: float | Fraction = 0.08,
        window: int = 5,
        seed: int = 0,
        vocabulary: Iterable[str] | None = None,
        growth: str = "richest",
        contexts: Iterable[str] | None = None,
        weights: Iterable[float] | None = None,
    ) -> None:
        settings = _checked_settings(locals())
        m = settings.pop("m")  # the one that does not stay as it is
        vars(self).update(settings)
        self.counts: Counts = {}
        self.pns = {context: i for i, context in enumerate(self.contexts or ())}
        self._recent: deque[str | None] = deque(maxlen=self.window)  # the nearest token first
        self._rng = SplitMix64(self.seed)
        # R6: the first m PNs are wired at birth, since a KC needs some to draw from.
        self.M = connect(m, self.n, self.c, self._rng)
        self._degree = connectivity(self.M, m)
        self.remembered: dict[str, Sequence[int]] = {}  # hashes, until the fly changes
        self.record: dict[str, Any] = {}  # how the fly was made, which is saved with it

    @property
    def m(self) -> int:
        """The number of PNs now, with or without a context.

        >>> fly = Fly(m=2, n=6, c=2)
        >>> fly.read(["one", "two", "three"])
        >>> fly.m
        3
        """
        return len(self._degree)

    def read(self, tokens: Iterable[str]) -> None:
        """§4 and §5.1: slide the window along the text, and grow a PN for each new word.

        >>> fly = Fly(window=2, vocabulary=["cats", "meow", "run"])
        >>> fly.read(["cats", "often", "meow"])
        >>> fly.read(["run"])
        >>> fly.counts
        {'cats': {'meow': 1}, 'meow': {'cats': 1, 'run': 1}, 'run': {'meow': 1}}
        """
        weights = self.weights or [1] * self.window
        for word in map(_word, _words(tokens)):  # R13: windows run on from call to call
            known = self.vocabulary is None or word in self.vocabulary
            if known:
                self._forget()
                self._recruit(word)
                count(self.counts, word, list(self._recent), weights)
            self._recent.appendleft(word if known else None)

    def _recruit(self, context: str) -> None:
        """R6: a new context takes the next PN, which is grown if none is left."""
        if context not in self.pns:
            if len(self.pns) == self.m:
                try:
                    expand(self.M, self._degree, self.c, self._rng, self.growth)
                except BaseException:  # such as Ctrl-C: the half-grown PN goes
                    self.rewire([i for i in M_j if i < self.m] for M_j in self.M)
                    raise
            self.pns[context] = len(self.pns)

    def observe(self, word: str, contexts: Mapping[str, float]) -> None:
        """Add counts of your own, from any kind of context. A count of 0 is ignored.

        >>> fly = Fly()
        >>> fly.observe("cat", {"subject of purr": 1.5})
        >>> fly.observe("cat", {"subject of purr": 1})
        >>> fly.counts
        {'cat': {'subject of purr': 2.5}}
        """
        word = _word(word)
        seen = _observations(contexts)
        self._forget()
        row = self.counts.setdefault(word, {})
        for context, c_i in seen.items():
            self._recruit(context)
            row[context] = row.get(context, 0) + c_i

    def trace(self, word: str) -> Trace:
        """All of §5.1 for one word, with each value on the way.

        >>> fly = Fly(f="none", m=2, n=3, c=2, h=0.5)
        >>> fly.rewire([[0], [1], [0, 1]])
        >>> fly.observe("cat", {"meow": 15, "run": 5})
        >>> fly.trace("cat")
        Trace(counts=[15, 5], x=[15.0, 5.0], y=[15.0, 5.0, 20.0], winners=[0, 2])
        """
        return self._trace(self.counts[word], word)

    def _trace(self, row: Mapping[str, float], word: str | None = None) -> Trace:
        counts: list[float] = [0] * self.m
        for context, c_i in row.items():
            counts[self.pns[context]] = c_i
        x = flatten(counts, self.f, self._totals_if_needed())
        _check_exact_sums(max(map(abs, x)), self.c, word)
        y = project(x, self.M)
        winners = winner_takes_all(y, self.h)
        return Trace(counts, x, y, winners)

    def hash(self, word: str) -> list[int]:
        """The word's winning KCs, ascending. An unknown word is a KeyError.

        >>> fly = Fly(m=2, n=2, c=1, h=0.5)
        >>> fly.rewire([[0], [1]])
        >>> fly.observe("cat", {"run": 5, "meow": 15})
        >>> fly.hash("cat")
        [1]
        """
        return self.hashes([word])[word]

    def hashes(self, words: Iterable[str]) -> dict[str, list[int]]:
        """Each word's hash. The methods below ask here, so a faster fly overrides this one.

        >>> fly = Fly(m=2, n=2, c=1, h=0.5)
        >>> fly.rewire([[0], [1]])
        >>> fly.read(["cats", "meow"])  # each is the other's only context
        >>> fly.hashes(["cats", "meow"])
        {'cats': [1], 'meow': [0]}
        """
        found, kcs = {}, _kc_numbers(self.n)
        for word in _words(words):
            if word not in self.remembered:
                self.remembered[word] = array("i", self.trace(word).winners)
            found[word] = [kcs[j] for j in self.remembered[word]]
        return found

    def adapt(self, t: float | Fraction, words: Iterable[str] | None = None) -> Feedback:
        """All of §5.2, once, judged on the hashes of `words` (§8) or of all words.

        The toy of §5.2: "the" drowns three words until it is cut off from KC 0.

        >>> fly = Fly(m=4, n=4, c=2, h=0.25)
        >>> fly.rewire([[0, 1], [1, 2], [2, 3], [1, 3]])
        >>> fly.observe("cat", {"the": 9, "meow": 3})
        >>> fly.observe("dog", {"the": 9, "bark": 3})
        >>> fly.observe("piano", {"the": 9, "keys": 3})
        >>> fly.observe("pet", {"meow": 1, "bark": 1})
        >>> [fly.hash(word) for word in fly.counts]
        [[0], [0], [0], [1]]
        >>> fly.adapt(t=2).deletions
        [(0, 0)]
        >>> [fly.hash(word) for word in fly.counts]
        [[0], [1], [2], [1]]
        """
        t = _threshold(t)
        M = self.M
        hashes = self.hashes(self.counts if words is None else words)  # R9: each word once
        P = observed_activation(hashes.values(), self.n)
        V = [kl_divergence(P_j, self.h) for P_j in P]
        C = most_divergent(V)
        F = F_over(M, C, self.m)
        kept = disconnect(M, C, F, t)
        self.rewire(kept)
        deletions = [(j, i) for j in C for i in M[j] if i not in kept[j]]
        return Feedback(P, V, cutoff(V), C, freq(M, C, self.m), F, deletions)

    def rewire(self, M: Iterable[Iterable[int]]) -> None:
        """Take a copy of your wiring: n lists of at most c distinct PNs.

        >>> fly = Fly(m=3, n=2, c=2)
        >>> fly.rewire([[2, 0], []])
        >>> fly.M
        [[0, 2], []]
        """
        wiring = _checked_wiring(M, self.m, self.n, self.c)
        self._forget()
        vars(self).update(M=wiring, _degree=connectivity(wiring, self.m))  # both, or neither

    def similarity(self, a: str, b: str) -> float:
        """The cosine of two words' hashes, from 0 to 1.

        >>> fly = Fly(window=1)
        >>> fly.read("one cat sleeps one dog sleeps".split())
        >>> fly.similarity("cat", "dog")
        1.0
        """
        hashes = self.hashes([a, b])
        return cosine(hashes[a], hashes[b])

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """The nearest other words, with ties by spelling.

        >>> fly = Fly(window=1)
        >>> fly.read("a cat sleeps a fox sleeps a dog sleeps".split())
        >>> fly.most_similar("cat", topn=2)
        [('dog', 1.0), ('fox', 1.0)]
        """
        topn = _whole("topn", topn, 0)
        winners = self.hash(word)
        others = self.hashes([other for other in self.counts if other != word])
        return neighbours(winners, others)[:topn]

    def labels(self, kc: int) -> list[str]:
        """§8: what one bit of the hash means: the contexts that feed its KC.

        >>> fly = Fly(m=3, n=2, c=2)
        >>> fly.rewire([[0, 1], [1, 2]])
        >>> fly.observe("cat", {"meow": 15, "run": 5})
        >>> fly.labels(0), fly.labels(1)  # PN 2 has no context yet
        (['meow', 'run'], ['run'])
        """
        j = _whole("kc", kc, 0, self.n - 1)
        return labels(self.M[j], self.pns)

    def explain(
        self, words: Iterable[str], k: int = 50, ignore: Iterable[str] = ()
    ) -> list[tuple[str, int]]:
        """§8, Table 2: the contexts that are among the top k of every word.

        Each comes with its connections to the words' winners, summed over the words.

        >>> fly = Fly(m=3, n=3, c=2, h=0.5)
        >>> fly.rewire([[0, 1], [0, 2], [1, 2]])
        >>> fly.observe("cat", {"meow": 15, "run": 5})  # KCs 0 and 1 win
        >>> fly.observe("dog", {"run": 8, "bark": 12})  # KCs 1 and 2 win
        >>> fly.explain(["cat"], k=2), fly.explain(["cat", "dog"], k=2)
        ([('meow', 2), ('run', 1)], [('meow', 3)])
        """
        k = _whole("k", k, 0)
        ignored = set(_words(ignore))
        names = {i: context for context, i in self.pns.items() if context not in ignored}
        hashes = self.hashes(words)
        tops = [back_trace(winners, self.M, names, k) for winners in hashes.values()]
        return [(names[i], connections) for i, connections in shared(tops).items()]

    # === The paper ends here. The rest of the file is our own. ===============

    def __setattr__(self, name: str, value: object) -> None:
        if name in _SETTINGS:
            raise AttributeError(f"{name} is a setting, and is fixed when a fly is made")
        super().__setattr__(name, value)

    def _forget(self) -> None:
        """Hashes and totals follow from the rest of the fly, so each change begins here."""
        self.remembered.clear()
        vars(self).pop("context_totals", None)

    def admit(self, words: Iterable[str]) -> None:
        """Add words to the vocabulary. Each gets its PN when it is next read.

        >>> fly = Fly(vocabulary=["cats"])
        >>> fly.admit(["meow", "purr"])
        >>> fly.read(["cats", "often", "meow"])
        >>> fly.pns
        {'cats': 0, 'meow': 1}
        """
        newcomers = frozenset(map(_word, _words(words)))
        if self.vocabulary is not None:
            vars(self)["vocabulary"] = self.vocabulary | newcomers

    def hash_counts(self, contexts: Mapping[str, float]) -> list[int]:
        """The hash of any counts, such as a sentence's. The fly does not change.

        A context that has no PN is ignored.

        >>> fly = Fly(m=2, n=2, c=1, h=0.5, contexts=["meow", "run"])
        >>> fly.rewire([[0], [1]])
        >>> fly.hash_counts({"meow": 1, "run": 2, "piano": 9})
        [1]
        """
        seen = _observations(contexts)
        row = {context: c_i for context, c_i in seen.items() if context in self.pns}
        return self._trace(row).winners

    def end_document(self) -> None:
        """Let no window reach across this point. The tokens being read may call it too.

        >>> fly = Fly()
        >>> fly.read(["cats", "meow"])
        >>> fly.end_document()
        >>> fly.read(["pianos"])
        >>> fly.counts
        {'cats': {'meow': 1}, 'meow': {'cats': 1}, 'pianos': {}}
        """
        self._recent.clear()

    @cached_property
    def context_totals(self) -> list[float]:
        """For each PN, its context's count summed over all words.

        >>> fly = Fly(m=3, n=2, c=1)
        >>> fly.observe("cat", {"meow": 15, "run": 5})
        >>> fly.observe("dog", {"run": 8})
        >>> fly.context_totals
        [15, 13, 0]
        """
        totals: list[float] = [0] * self.m
        for row in self.counts.values():
            for context, c_i in row.items():
                totals[self.pns[context]] += c_i
        return totals

    def _totals_if_needed(self) -> list[float] | None:
        """The totals cost a pass over all counts, and the paper's `flatten` does without."""
        is_the_papers = self.f == "ln" and flatten.__module__ == __name__
        return None if is_the_papers else self.context_totals

    def unconnected(self) -> list[str]:
        """The contexts that feed no KC, and so play no part in any hash.

        Feedback leaves some on purpose. Growth leaves many as m comes near n·c.

        >>> fly = Fly(m=3, n=2, c=1)
        >>> fly.rewire([[0], [2]])
        >>> fly.read(["cats", "often", "meow"])
        >>> fly.unconnected()
        ['often']
        """
        degree = connectivity(self.M, self.m)
        return [context for context, i in self.pns.items() if degree[i] == 0]

    def __contains__(self, word: object) -> bool:
        return word in self.counts

    def __repr__(self) -> str:
        f = getattr(self.f, "__name__", self.f)
        settings = f"f={f} m={self.m} n={self.n} c={self.c} h={self.h}"
        settings += f" window={self.window} seed={self.seed}"
        if self.growth != "richest":
            settings += f" growth={self.growth}"
        if self.weights is not None:
            settings += " weighted"
        return f"<{type(self).__name__} {settings}, knowing {len(self.counts):,} words>"

    def state(self) -> dict[str, Any]:
        """A copy of the whole fly, in the dicts and lists that `save` writes as JSON.

        >>> Fly(m=2, n=3, c=1).state()["M"]
        [[1], [0], [1]]
        """
        return {
            "format": "fruitfly",
            "version": 3,
            "record": dict(self.record),
            "rules": dict(self.rules or {}),
            "f": self.f if isinstance(self.f, str) else None,
            "m": self.m,
            "n": self.n,
            "c": self.c,
            "h": str(self.h),
            "window": self.window,
            "seed": str(self.seed),  # 64 bits do not fit every JSON reader's numbers
            "generator": str(self._rng.state),
            "vocabulary": None if self.vocabulary is None else sorted(self.vocabulary),
            "growth": self.growth,
            "contexts_at_birth": None if self.contexts is None else len(self.contexts),
            "weights": None if self.weights is None else list(self.weights),
            "recent": list(reversed(self._recent)),
            "contexts": list(self.pns),
            "context_totals": list(self.context_totals),
            "M": [list(M_j) for M_j in self.M],
            "counts": {word: dict(row) for word, row in self.counts.items()},
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any], f: Flattening | None = None) -> Fly:
        """Go on from `state`. A fly that had a function for f needs it again.

        >>> Fly.from_state(Fly(m=2, n=3, c=1).state()).M
        [[1], [0], [1]]
        """
        fly = cls(**_checked_state(state, f))
        fly.pns = {_word(context): i for i, context in enumerate(state["contexts"])}
        fly._degree = [0] * state["m"]
        fly.rewire(state["M"])
        fly._recent.extendleft(state["recent"])
        fly._rng.state = int(state["generator"])
        with _as_value_error():
            for word, row in state["counts"].items():
                fly.observe(word, row)
            _finish_loading(fly, state)
        return fly

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole fly as JSON. If that fails, an earlier file stays whole.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Fly(m=2, n=3, c=1).save(f"{folder}/fly.json")
        ...     Fly.load(f"{folder}/fly.json").M
        [[1], [0], [1]]
        """
        with safe_writing(path) as file:
            file.write(json.dumps(self.state(), separators=(",", ":")).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str], f: Flattening | None = None) -> Fly:
        """Go on from `save`. A fly that had a function for f needs it again.

        >>> Fly.load(__file__)  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        ValueError: cannot load ...: it is not JSON, or is cut short
        """
        try:
            return cls.from_state(json.loads(Path(path).read_bytes()), f)
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            raise ValueError(f"cannot load {path}: it is not JSON, or is cut short") from None
        except ValueError as error:
            raise ValueError(f"cannot load {path}: {error}") from None


# === Beyond the paper ========================================================
#
# f          may be "none", "ppmi", "surprise", or any function of your own with the
#            arguments of running_ppmi. It sees only counts that are not 0.
# growth     "random" lets a full KC give up a random PN (see expand). Every PN, old or new,
#            is then as likely to feed a KC as if the wiring had been drawn at full size.
# contexts   get their PNs at birth, in sorted order, with m raised to their number if
#            need be. Flies with the same contexts, sizes and seed then have comparable
#            hashes, until one of them grows or adapts.
# weights    are `window` positive numbers: a word d places away counts weights[d - 1].


def _flatten_otherwise(
    counts: Sequence[float], f: str | Flattening, context_totals: Sequence[float] | None
) -> list[float]:
    """x for any f. `context_totals[i]` is context i's count summed over all words.

    Without those totals, this word is taken to be the only one.
    """
    f = _flattening(f)
    totals = counts if context_totals is None else context_totals
    word_total = math.fsum(counts)
    total = math.fsum(totals)
    return [f(c_i, word_total, totals[i], total) if c_i else 0 for i, c_i in enumerate(counts)]


def running_ppmi(count: float, word_total: float, context_total: float, total: float) -> float:
    """The flattening f="ppmi": a context counts as far as it beats chance.

        x = max(0, ln(count · total / (word_total · context_total)))

    §5.2 sets PMI aside as needing the whole corpus. But its totals can be kept up
    while reading, and then the fly stays incremental.

    >>> round(running_ppmi(4, word_total=10, context_total=20, total=100), 3)  # ln 2
    0.693
    """
    if context_total == 0:  # hash_counts can bring a context that the fly never counted
        return 0.0
    return max(0.0, math.log(count * total / (word_total * context_total)))


def surprise(count: float, word_total: float, context_total: float, total: float) -> float:
    """The flattening f="surprise": PPMI that doubts small counts and stresses large values.

        x = max(0, ln((count + 0.1) / (expected + 0.1)))²

    >>> round(surprise(4.1, word_total=10, context_total=20, total=100), 3)  # (ln 4.2/2.1)²
    0.48
    """
    if context_total == 0:  # as in running_ppmi
        return 0.0
    expected = word_total * context_total / total
    ratio = (count + 0.1) / (expected + 0.1)
    return math.log(ratio) ** 2 if ratio > 1 else 0.0


def distance_weights(window: int) -> tuple[float, ...]:
    """Weights of 1/√d for a word d places away, in 256ths so that their sums are exact.

    >>> distance_weights(4)
    (1.0, 0.70703125, 0.578125, 0.5)
    """
    return tuple(round(256 / math.sqrt(d)) / 256 for d in range(1, window + 1))


# The best settings that our own search found. They leave the size open: use
# Fly(**TUNED), or Fly(**{**PAPER, **TUNED}) at the paper's size. Each KC takes 50 PNs,
# so with under a few hundred words all KCs are alike. Add m=1000 for so short a text.
TUNED: Mapping[str, Any] = MappingProxyType(
    {"f": "surprise", "c": 50, "window": 40, "weights": distance_weights(40), "growth": "random"}
)


# === Appendix: the generator =================================================


class SplitMix64:
    """Steele, Lea & Flood's generator, which is short enough to copy into any port."""

    def __init__(self, state: int) -> None:
        self.state = state

    def next(self) -> int:
        """The next 64 bits.

        >>> hex(SplitMix64(0).next())
        '0xe220a8397b1dcdaf'
        """
        mask = 2**64 - 1
        z = self.state = (self.state + 0x9E3779B97F4A7C15) & mask
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & mask
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & mask
        return z ^ (z >> 31)

    def sample(self, pool: Sequence[int], k: int) -> list[int]:
        """k distinct members of the pool, in the order drawn. A repeat is drawn again.

        >>> SplitMix64(0).sample([10, 11, 12, 13], 2)  # ...af mod 4 = 3, ...f4 mod 4 = 0
        [13, 10]
        """
        size = len(pool)
        if k > size:
            raise ValueError(f"cannot draw {k} of {size} without replacement")
        drawn: dict[int, None] = {}  # a set that keeps its order
        while len(drawn) < k:
            drawn[self.next() % size] = None
        return [pool[place] for place in drawn]


# === Appendix: spelling, pauses, memory and reprs ============================


def _one_spelling(text: str) -> str:
    """R13: lower case, with one spelling for what can be typed in several ways.

    >>> _one_spelling("İnek ﬁsh Ｃａｔ’s km²")
    "inek fish cat's km²"
    """
    text = text.translate({ord(character): _usual_form(character) for character in set(text)})
    text = text.lower().replace("i\N{COMBINING DOT ABOVE}", "i")  # what İ has just become
    return unicodedata.normalize("NFC", text)


@cache
def _usual_form(character: str) -> str:
    category = unicodedata.category(character)
    is_invisible = category == "Cf" and character != "\N{ZERO WIDTH SPACE}"  # that one is a gap
    if is_invisible or character == "\N{ARABIC TATWEEL}":  # which only stretches a word
        return ""
    if character in "’‘ʼʻ`´′＇":
        return "'"
    if category in ("Lu", "Ll", "Lt", "Lo", "Nd") and character not in "ªº":  # letters and digits
        return unicodedata.normalize("NFKC", character)  # which would also spoil ™, ½ and ²
    return character


def _read_with_pauses(
    fly: Fly, tokens: Iterable[str], every: int | Iterable[int] | None
) -> Iterator[int]:
    """Let the fly read the text. Pause wherever a round is due, and say how far it has come."""
    never = sys.maxsize
    pauses: Iterable[int]
    if isinstance(every, Iterable):
        pauses = sorted({_whole("a position in every", at, 0, never) for at in every})
    else:
        interval = never if every is None else _whole("every", every, 1, never)
        pauses = range(interval, never, interval)
    text, tokens_read = iter(_words(tokens)), 0
    for pause in itertools.chain(pauses, [never]):
        counter = itertools.count(1)  # never 0, so compress lets every token through
        fly.read(itertools.compress(itertools.islice(text, pause - tokens_read), counter))
        taken = next(counter) - 1
        tokens_read += taken
        if tokens_read < pause:  # the text has ended
            break
        yield tokens_read
    just_had_a_round = taken == 0 and tokens_read > 0
    if not isinstance(every, Iterable) and not just_had_a_round:
        yield tokens_read


@cache
def _kc_numbers(n: int) -> list[int]:
    """Hashes share one copy of each number. Else the paper's 10,000 would take a gigabyte."""
    return list(range(n))


def _brief_repr(record: Trace | Feedback) -> str:
    """A named tuple's usual repr, with long lists cut short."""
    fields = [f"{name}={reprlib.repr(value)}" for name, value in record._asdict().items()]
    return f"{type(record).__name__}({', '.join(fields)})"


# === Appendix: checking arguments ============================================
#
# A port may import these, so that it refuses the same things in the same words.

_MAX_LAYER = 10**6  # PNs at birth, and KCs
_SETTINGS = tuple(Fly.__init__.__kwdefaults__ or ())  # their names
_NEEDED_BY = {"text": "read", "counting": "read observe", "feedback": "adapt"}  # rules -> methods
_NEEDED_BY |= {"hashing": "trace hashes hash_counts", "comparing": "hashes labels"}


def _checked_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    settings = {name: given[name] for name in _SETTINGS}
    _flattening(given["f"])
    _check_growth(given["growth"])
    m = _whole("m", given["m"], 1, _MAX_LAYER)
    if given["contexts"] is not None:
        contexts = settings["contexts"] = tuple(sorted(set(map(_word, _words(given["contexts"])))))
        m = max(m, _whole("the number of contexts", len(contexts), 0, _MAX_LAYER))
    n = _whole("n", given["n"], 1, _MAX_LAYER)
    c = _whole("c", given["c"], 1)
    if c > m:
        raise ValueError(f"c must be at most m: a KC cannot draw {c} of {m} PNs")
    _whole("n*c", n * c, 1, 5 * 10**7)
    if not 0 < _exact("h", given["h"]) < 1 or not 0 < float(given["h"]) < 1:
        raise ValueError(f"h must be above 0 and below 1, not {given['h']}")
    window = _whole("window", given["window"], 0, 10**4)
    seed = _whole("seed", given["seed"], 0, 2**64 - 1)
    if given["vocabulary"] is not None:
        settings["vocabulary"] = frozenset(map(_word, _words(given["vocabulary"])))
    if given["weights"] is not None:
        settings["weights"] = _checked_weights(given["weights"], window)
    return {**settings, "m": m, "n": n, "c": c, "window": window, "seed": seed}


def _checked_weights(weights: Iterable[Any], window: int) -> tuple[float, ...]:
    if not isinstance(weights, Iterable) or isinstance(weights, (Mapping, set)):
        raise TypeError("weights must be numbers in a list")
    checked = tuple(_amount("weights", weight) for weight in weights)
    if len(checked) != window:
        raise ValueError(f"weights must be {window} numbers, as distance_weights({window}) gives")
    return checked


def _checked_wiring(M: Iterable[Iterable[int]], m: int, n: int, c: int) -> Wiring:
    wiring = [sorted(_whole("a PN in M", i, 0, m - 1) for i in M_j) for M_j in M]
    if len(wiring) != n:
        raise ValueError(f"M must list n = {n} KCs, not {len(wiring)}")
    for j, M_j in enumerate(wiring):
        if len(set(M_j)) != len(M_j) or len(M_j) > c:
            raise ValueError(f"M[{j}] must list at most c = {c} distinct PNs")
    return wiring


def _check_growth(growth: str) -> None:
    if growth not in ("richest", "random"):
        raise ValueError(f"growth must be 'richest' or 'random', not {growth!r}")


def _check_finite(x: Iterable[float]) -> None:
    if not all(map(math.isfinite, x)):
        raise ValueError("f must return finite numbers")


def _check_exact_sums(largest: float, c: int, word: str | None) -> None:
    """A double holds 53 bits, and x keeps 20 of them after the point."""
    if c * largest >= 2**33:
        whose = "these counts" if word is None else repr(word)
        raise ValueError(f"f gives {largest} for {whose}; exact sums need c*|x| < 2^33")


def _check_rankable(a: Sequence[float], b: Sequence[float]) -> None:
    if len(a) != len(b):
        raise ValueError(f"rho needs two lists of one length, not {len(a)} and {len(b)}")
    if any(map(math.isnan, [*a, *b])):
        raise ValueError("rho is undefined for NaN")
    if len(a) == 0 or min(a) == max(a) or min(b) == max(b):
        raise ValueError("rho is undefined unless each list has two different values")


def _whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        limits = f"at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {limits}, not {value}")
    return int(value)


def _exact(name: str, value: Any) -> Fraction:
    """The decimal as it was typed: 0.07 means 7/100, not the double next to it."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if str(value) in ("nan", "inf", "-inf"):
        raise ValueError(f"{name} must be finite, not {value}")
    return Fraction(str(value))


def _threshold(t: float | Fraction) -> Fraction:
    if _exact("t", t) < 0:
        raise ValueError(f"t must be at least 0, not {t}")
    return _exact("t", t)


def _flattening(f: str | Flattening) -> Flattening:
    if callable(f):
        return f
    named: dict[str, Flattening] = {
        "ln": lambda c_i, *totals: math.log(1 + c_i),
        "none": lambda c_i, *totals: c_i,
        "ppmi": running_ppmi,
        "surprise": surprise,
    }
    if not isinstance(f, str) or f not in named:
        raise ValueError(f"f must be 'ln', 'none', 'ppmi', 'surprise' or a function, not {f!r}")
    return named[f]


def _words(words: Iterable[str]) -> Iterable[str]:
    if isinstance(words, (str, bytes)):
        raise TypeError("expected words, not one string: use tokenize(text) or [word]")
    if isinstance(words, io.IOBase):
        raise TypeError("expected words, not the lines of a file: use tokenize(file.read())")
    if isinstance(words, int):
        raise TypeError("expected words, not a number: most_frequent(tokens, size) chooses some")
    return words


def _word(word: object) -> str:
    if not isinstance(word, str):
        raise TypeError(f"a word must be a string, not {type(word).__name__}")
    return sys.intern(str(word))  # millions of counts then share one copy of each word


def _observations(contexts: Mapping[str, Any]) -> dict[str, float]:
    if not isinstance(contexts, Mapping):
        raise TypeError("contexts must map each context to its count")
    met = {_word(context): c_i for context, c_i in contexts.items() if c_i != 0}
    return {context: _amount(f"the count of {context!r}", c_i) for context, c_i in met.items()}


def _amount(name: str, value: Any) -> float:
    if not issubclass(type(value), (int, float, Real)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 1e-100 <= value <= 2**53:  # PPMI's products then fit a double
        raise ValueError(f"{name} must be from 1e-100 to 2^53, not {value}")
    return value if type(value) is int else float(value)


def _checked_state(state: Any, f: Flattening | None) -> dict[str, Any]:
    """The settings of a saved fly, once all but its counts and their sums has been checked."""
    if not isinstance(state, Mapping) or state.get("format") != "fruitfly":
        raise ValueError("it is not a saved fly")
    with _as_value_error():
        settings = _saved_settings(state, f)
        _checked_wiring(_part(state, "M", list), state["m"], state["n"], state["c"])
        _whole("generator", _written_number(state, "generator", int), 0, 2**64 - 1)
        contexts = set(map(_word, _part(state, "contexts", list)))
        if not len(contexts) == len(state["contexts"]) <= state["m"]:
            raise ValueError("its contexts do not fit its PNs")
        if len(_part(state, "context_totals", list)) != state["m"]:
            raise ValueError(f"context_totals must list m = {state['m']} totals")
        for word in _part(state, "counts", dict):
            if not contexts.issuperset(_part(state["counts"], word, dict)):
                raise ValueError("it counts a context that has no PN")
        recent = _part(state, "recent", list)
        if not contexts.issuperset(set(recent) - {None}) or len(recent) > state["window"]:
            raise ValueError("its last window does not fit its words")
    return settings


def _saved_settings(state: Mapping[str, Any], f: Flattening | None) -> dict[str, Any]:
    version = _whole("version", state["version"], 1)
    if version > 3:
        raise ValueError(f"its format, version {version}, needs a newer fruitfly")
    if version == 1:
        state = {**state, "growth": "richest", "weights": None, "contexts_at_birth": None}
    if state["f"] is None and f is None:
        raise ValueError("it needs its function: Fly.load(path, f)")
    if state["f"] is not None and f not in (None, state["f"]):
        raise ValueError(f"its f is fixed as {state['f']!r}")
    settings = {name: state[name] for name in _SETTINGS}
    settings["f"] = f or state["f"]
    settings["m"] = min(_whole("m", state["m"], 1), _MAX_LAYER)  # a fly can grow past the limit
    settings["h"] = _written_number(state, "h", Fraction if "/" in str(state["h"]) else float)
    settings["seed"] = _written_number(state, "seed", int)
    settings["contexts"] = None
    if state["contexts_at_birth"] is not None:
        contexts = _part(state, "contexts", list)
        at_birth = _whole("contexts_at_birth", state["contexts_at_birth"], 0, len(contexts))
        settings["contexts"] = tuple(contexts[:at_birth])
    if _checked_settings(settings)["contexts"] != settings["contexts"]:
        raise ValueError("its contexts do not fit its PNs")
    return settings


def _finish_loading(fly: Fly, state: Mapping[str, Any]) -> None:
    if not all(map(math.isclose, state["context_totals"], fly.context_totals)):
        raise ValueError("its counts do not add up to its totals")
    if state["version"] >= 3:
        fly.record = dict(_part(state, "record", dict))
        rules = _part(state, "rules", dict)
        for group in rules:
            refusal = partial(_refuse, ", ".join(_part(rules, group, list)))
            if type(fly).rules is None:  # it had rules, and is given none
                fly.rules = dict(rules)
                vars(fly).update(dict.fromkeys(_NEEDED_BY[group].split(), refusal))


def _refuse(steps: str, *arguments: Any, **keywords: Any) -> None:
    raise ValueError(f"this fly had rules for {steps}: load it with with_rules(path).Fly")


def _part(state: Mapping[str, Any], name: str, kind: type) -> Any:
    if not isinstance(state[name], kind):
        raise ValueError(f"{name!r} must be a {kind.__name__}, not {type(state[name]).__name__}")
    return state[name]


def _written_number(state: Mapping[str, Any], name: str, kind: Callable[[str], Any]) -> Any:
    try:
        return kind(str(state[name]))
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"{name} must be a number, not {state[name]!r}") from None


@contextmanager
def _as_value_error() -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{error} is missing") from None
    except (TypeError, OverflowError) as error:
        raise ValueError(str(error)) from None


# === Appendix: writing a file ================================================


@contextmanager
def safe_writing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a draft that takes the file's place, and its permissions, once it is complete."""
    if os.path.exists(path) and not os.path.isfile(path):  # such as /dev/stdout
        with open(path, "wb") as file:
            yield file
        return
    target = Path(path).resolve()
    draft = target.with_name(f"{target.name}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb") as file:
            if target.exists():
                if not os.access(target, os.W_OK):
                    raise PermissionError(errno.EACCES, "the file is read-only")
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:  # name the user's file, not the draft
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


if __name__ == "__main__":
    import doctest

    failed, attempted = doctest.testmod()
    print(f"{attempted - failed} passed, {failed} failed")
    sys.exit(failed > 0)
