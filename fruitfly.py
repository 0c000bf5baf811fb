"""The Fruit Fly Algorithm for word meaning, in the order and symbols of its paper.

Preissner & Herbelot (2020), "Biodiversity in NLP: modelling lexical meaning with
the Fruit Fly Algorithm", Italian Journal of Computational Linguistics 6(1).

A fly counts the company that each word keeps, sends the counts through sparse
random wiring, and remembers the few cells that fire hardest: the word's hash.

>>> fly = Fly(window=2)
>>> fly.read(tokenize("Every hungry cat eats meat. Every hungry dog eats meat."))
>>> fly.read(tokenize("A grand piano plays music. A grand organ plays music."))
>>> fly.counts["cat"]
{'every': 1, 'hungry': 1, 'eats': 1, 'meat': 1}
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

R1 to R15 mark the places where the paper needs a reading. README.md lists them.
`python3 fruitfly.py` runs every example in this file.
"""

from __future__ import annotations

import json
import math
import os
import re
import sys
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Integral, Real
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

Counts = dict[str, dict[str, float]]  # word -> context -> count
Wiring = list[list[int]]  # KC -> the PNs that feed it, ascending
Flattening = Callable[[float, float, float, float], float]  # see flatten

# §6: the settings that the authors' grid search chose.
PAPER: Mapping[str, Any] = MappingProxyType(
    {"f": "ln", "m": 50, "n": 40000, "c": 20, "h": 0.08, "window": 5}
)


# === §4 Data =================================================================


def tokenize(text: str) -> list[str]:
    """§4: lower-case words, without punctuation (R13).

    A word is a run of letters, digits and combining marks, and may have
    apostrophes inside it.

    >>> tokenize("The cat’s 'well-fed' look: 10/10!")
    ['the', "cat's", 'well', 'fed', 'look', '10', '10']
    """
    text = text.replace("’", "'").replace("\N{SOFT HYPHEN}", "")
    text = unicodedata.normalize("NFC", text.lower())
    for character in set(text) - {"'"}:
        if unicodedata.category(character)[0] not in "LMN":  # letter, mark, number
            text = text.replace(character, " ")
    return re.findall(r"\w[^ ']*(?:'\w[^ ']*)*", text)


def most_frequent(tokens: Iterable[str], k: int, keep: Iterable[str] = ()) -> list[str]:
    """§4: the k most frequent words, in that order, with ties by spelling.

    Words of `keep` that occur push out the rarest others, as MEN's words do in
    the paper. If more than k of them occur, they all stay.

    >>> most_frequent("a b a c b a".split(), 2)
    ['a', 'b']
    >>> most_frequent("a b a c b a".split(), 2, keep=["c", "unseen"])
    ['a', 'c']
    """
    k, keep = _whole("k", k, 0), set(_words(keep))
    frequency = Counter(_words(tokens))
    ranked = sorted(frequency, key=lambda word: (-frequency[word], word))
    room = max(0, k - len(keep & frequency.keys()))
    chosen = keep.union([word for word in ranked if word not in keep][:room])
    return [word for word in ranked if word in chosen]


def count(counts: Counts, word: str, before: Iterable[str]) -> None:
    """§4: a word meets the words in the window before it, and they meet it.

    Doing this at each token counts the whole ±window without looking ahead.

    >>> counts = {}
    >>> count(counts, "cats", before=[])
    >>> count(counts, "meow", before=["cats"])
    >>> counts
    {'cats': {'meow': 1}, 'meow': {'cats': 1}}
    """
    row = counts.setdefault(word, {})
    for context in before:
        row[context] = row.get(context, 0) + 1
        other = counts.setdefault(context, {})
        other[word] = other.get(word, 0) + 1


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

    Other choices of f are "none", "ppmi", and any function
    f(count, word_total, context_total, total). It sees only non-zero counts.
    `context_totals[i]` is context i's count summed over all words; without it,
    this word is taken to be the only one.

    >>> [round(x_i, 2) for x_i in flatten([15, 5, 0, 0])]  # ln 16, ln 6, ln 1, ln 1
    [2.77, 1.79, 0.0, 0.0]
    """
    f = _flattening(f)
    totals = counts if context_totals is None else context_totals
    word_total, total = math.fsum(counts), math.fsum(totals)
    x = [f(c_i, word_total, totals[i], total) if c_i else 0 for i, c_i in enumerate(counts)]
    if not all(map(math.isfinite, x)):
        raise ValueError("f must return finite numbers")
    return [round(x_i * 2**20) / 2**20 for x_i in x]  # R2: now sums are exact in any order


def _ln(c_i: float, *totals: float) -> float:
    return math.log(1 + c_i)  # R1: the paper's ln(c_i) has no value at 0, and erases 1


def connect(m: int, n: int, c: int, rng: SplitMix64) -> Wiring:
    """§5.1: each of n KCs draws c of the m PNs, uniformly, without replacement.

    >>> connect(m=4, n=6, c=2, rng=SplitMix64(0))
    [[0, 3], [0, 3], [2, 3], [0, 1], [2, 3], [1, 2]]
    """
    return [sorted(rng.sample(range(m), c)) for _ in range(n)]  # R7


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
    hn = math.ceil(_exact("h", h) * len(y))  # R3
    active = [j for j, y_j in enumerate(y) if y_j > 0]  # R5
    ranked = sorted(active, key=lambda j: -y[j])  # R4: on a tie, the lower j stays first
    return sorted(ranked[:hn])


def connectivity(M: Wiring, m: int) -> list[int]:
    """§5.1: how many connections leave each PN. Below, this list is `degree`.

        c(x_i) = Σ_j M_ji

    >>> connectivity([[0, 1], [0, 2]], m=4)
    [2, 1, 1, 0]
    """
    connections = Counter(i for M_j in M for i in M_j)
    return [connections[i] for i in range(m)]


def expand(M: Wiring, degree: list[int], c: int, rng: SplitMix64) -> None:
    """§5.1: wire in one more PN, and never pass n·c connections (R8).

    The newcomer gets an even share. It takes free slots first, and then slots
    from well-connected PNs. M and degree change in place.

    >>> M = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
    >>> degree = [3, 3, 3, 3]
    >>> expand(M, degree, c=2, rng=SplitMix64(0))  # ⌊12/5⌋ = 2 draws: KC 1, then KC 0
    >>> M, degree
    ([[0, 4], [2, 4], [0, 3], [1, 2], [1, 3], [2, 3]], [2, 2, 3, 3, 2])
    """
    n, m = len(M), len(degree)
    quota = n * c // (m + 1)
    free: Sequence[int] = []
    full: Sequence[int] = range(n)
    if quota and sum(degree) < n * c:  # seldom true, so the search is mostly saved
        free = [j for j in range(n) if len(M[j]) < c]
        full = [j for j in range(n) if len(M[j]) == c]
    chosen = rng.sample(free, min(quota, len(free)))
    chosen += rng.sample(full, quota - len(chosen))
    for j in chosen:
        if len(M[j]) == c:
            richest = max(M[j], key=degree.__getitem__)  # on a tie, the lower PN
            M[j].remove(richest)
            degree[richest] -= 1
        M[j].append(m)
    degree.append(quota)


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
    hashes = [winners for winners in hashes if winners]  # R9
    wins = Counter(j for winners in hashes for j in winners)
    return [wins[j] / len(hashes) if hashes else 0.0 for j in range(n)]


def kl_divergence(P_j: float, h: float | Fraction) -> float:
    """§5.2, step 1: how far a KC is from winning its fair share Q = h (R9).

        D_KL(P_j | Q) = P_j ln(P_j / h) + (1 - P_j) ln((1 - P_j) / (1 - h))

    >>> [round(kl_divergence(P_j, h=0.25), 3) for P_j in [0.75, 0.25, 0.0, 0.0]]
    [0.549, 0.0, 0.288, 0.288]
    """
    wins, loses = (P_j, float(h)), (1 - P_j, 1 - float(h))
    return sum(p * math.log(p / q) for p, q in (wins, loses) if p > 0)


def cutoff(V: Sequence[float]) -> float:
    """§5.2, the bound in Eq. 1: one standard deviation above the mean.

        μ(V) + σ(V)

    >>> round(cutoff([0.549, 0.0, 0.288, 0.288]), 3)  # 0.281 + 0.194
    0.475
    """
    mu = math.fsum(V) / len(V)
    sigma = math.sqrt(math.fsum((v - mu) ** 2 for v in V) / len(V))  # R10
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
    """§5.2, step 3: the share of all KCs that it feeds, and so should of C.

        c_e(x_i) = c(x_i) / n

    >>> print(c_e(1, n=4))  # "the" feeds one KC in four
    1/4
    """
    return Fraction(degree_i, n)


def F_over(M: Wiring, C: Collection[int], m: int) -> list[Fraction]:
    """§5.2, Eq. 2: how many times more of C each PN feeds than chance would give.

        F_over(x_i) = c_o(x_i) / c_e(x_i)

    Where that has no value, for an empty C or an unconnected PN, it is 0 (R11).

    >>> print(*F_over([[0, 1], [1, 2], [2, 3], [1, 3]], C=[0], m=4))
    4 4/3 0 0
    """
    return [
        c_o(freq_i, C) / c_e(degree_i, len(M)) if freq_i else Fraction(0)
        for freq_i, degree_i in zip(freq(M, C, m), connectivity(M, m))
    ]


def disconnect(M: Wiring, C: Collection[int], F: Sequence[Fraction], t: float | Fraction) -> Wiring:
    """§5.2, step 3: the wiring without the overconnected PNs' connections into C.

        M_ji = 0 if y_j is in C and F_over(x_i) ≥ t

    >>> F = [Fraction(4), Fraction(4, 3), Fraction(0), Fraction(0)]
    >>> disconnect([[0, 1], [1, 2], [2, 3], [1, 3]], C=[0], F=F, t=2)
    [[1], [1, 2], [2, 3], [1, 3]]
    """
    t, C = _threshold(t), set(C)
    over = {i for i, F_i in enumerate(F) if F_i >= t} if t else set()  # R11, R12
    return [[i for i in M_j if not (j in C and i in over)] for j, M_j in enumerate(M)]


# === §6 Experiments ==========================================================


class Trace(NamedTuple):
    """One word's way through §5.1. `counts` and `x` have an entry per PN."""

    counts: list[float]
    x: list[float]
    y: list[float]
    winners: list[int]


class Feedback(NamedTuple):
    """One round of §5.2. `deletions` holds (KC, PN) pairs, ascending."""

    P: list[float]
    V: list[float]
    cutoff: float
    C: list[int]
    freq: list[int]
    F_over: list[Fraction]
    deletions: list[tuple[int, int]]


class Fly:
    """§6: the state of one fly, and the order in which the steps above run.

    The defaults suit a classroom; `Fly(**PAPER)` is the paper's fly. `vocabulary`
    is the words that `read` counts, or None for all. The settings, `counts`,
    `pns` (context -> PN) and `M` are there to be looked at, not assigned to.

    Limits: m and n up to 10^6, n·c up to 5·10^7, window up to 10^4, seed below
    2^64, and c·|x_i| below 2^33, which keeps sums exact (R2).

    The cat of §5.1 again, in Figure 1's fly:

    >>> fly = Fly(m=4, n=6, c=2, h=0.333)
    >>> fly.rewire([[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]])
    >>> fly.observe("cat", {"meow": 15, "run": 5, "piano": 0})
    >>> fly.observe("dog", {"run": 8, "bark": 12})
    >>> fly.pns, fly.hash("cat"), fly.hash("dog")
    ({'meow': 0, 'run': 1, 'bark': 2}, [0, 1], [1, 3])
    """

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
    ) -> None:
        _flattening(f)
        m, self.n, self.c = _whole("m", m, 1, 10**6), _whole("n", n, 1, 10**6), _whole("c", c, 1)
        if c > m:
            raise ValueError(f"c must be at most m: a KC cannot draw {c} of {m} PNs")
        _whole("n*c", self.n * self.c, 1, 5 * 10**7)
        if not 0 < _exact("h", h) < 1 or not 0 < float(h) < 1:
            raise ValueError(f"h must be above 0 and below 1, not {h}")
        self.f, self.h = f, h
        self.window = _whole("window", window, 0, 10**4)
        self.seed = _whole("seed", seed, 0, 2**64 - 1)
        self.vocabulary = None if vocabulary is None else frozenset(map(_word, _words(vocabulary)))
        self.counts: Counts = {}
        self.pns: dict[str, int] = {}
        self._context_totals: list[float] = [0] * m
        self._recent: deque[str | None] = deque(maxlen=self.window)
        self._hashes: dict[str, Sequence[int]] = {}
        self._rng = SplitMix64(self.seed)
        self._connect()

    @property
    def m(self) -> int:
        """The number of PNs now. The first m are wired before any has a context (R6).

        >>> fly = Fly(m=2, n=6, c=2)
        >>> fly.read(["one", "two", "three"])
        >>> fly.m
        3
        """
        return len(self._context_totals)

    def read(self, tokens: Iterable[str]) -> None:
        """Count windows, and grow a PN for each new word.

        The window carries over from call to call, and a word outside the
        vocabulary keeps its place in it (R13).

        >>> fly = Fly(window=2, vocabulary=["cats", "meow", "run"])
        >>> fly.read(["cats", "often", "meow"])
        >>> fly.read(["run"])
        >>> fly.counts
        {'cats': {'meow': 1}, 'meow': {'cats': 1, 'run': 1}, 'run': {'meow': 1}}
        """
        for word in map(_word, _words(tokens)):
            if self.vocabulary is not None and word not in self.vocabulary:
                self._recent.append(None)
                continue
            self._hashes.clear()
            i = self._pn(word)
            before = [context for context in self._recent if context is not None]
            count(self.counts, word, before)
            self._context_totals[i] += len(before)
            for context in before:
                self._context_totals[self.pns[context]] += 1
            self._recent.append(word)

    def observe(self, word: str, contexts: Mapping[str, float]) -> None:
        """Add counts of your own, from any kind of context. A count of 0 is ignored.

        >>> fly = Fly()
        >>> fly.observe("cat", {"subject of purr": 1.5})
        >>> fly.observe("cat", {"subject of purr": 1})
        >>> fly.counts
        {'cat': {'subject of purr': 2.5}}
        """
        word, seen = _word(word), _observations(contexts)
        self._hashes.clear()
        row = self.counts.setdefault(word, {})
        for context, c_i in seen.items():
            i = self._pn(context)
            row[context] = row.get(context, 0) + c_i
            self._context_totals[i] += c_i

    def trace(self, word: str) -> Trace:
        """All of §5.1 for one word, with each value on the way.

        >>> fly = Fly(f="none", m=2, n=3, c=2, h=0.5)
        >>> fly.rewire([[0], [1], [0, 1]])
        >>> fly.observe("cat", {"meow": 15, "run": 5})
        >>> fly.trace("cat")
        Trace(counts=[15, 5], x=[15.0, 5.0], y=[15.0, 5.0, 20.0], winners=[0, 2])
        """
        counts: list[float] = [0] * self.m
        for context, c_i in self.counts[word].items():
            counts[self.pns[context]] = c_i
        x = flatten(counts, self.f, self._context_totals)
        self._check_exact(word, max(map(abs, x)))
        y = project(x, self.M)
        return Trace(counts, x, y, winner_takes_all(y, self.h))

    def hash(self, word: str) -> list[int]:
        """The word's winning KCs, ascending. An unknown word is a KeyError.

        >>> fly = Fly(m=2, n=2, c=1, h=0.5)
        >>> fly.rewire([[0], [1]])
        >>> fly.observe("cat", {"run": 5, "meow": 15})
        >>> fly.hash("cat")
        [1]
        """
        return list(self._hash(word))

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
        t, M = _threshold(t), self.M
        chosen = dict.fromkeys(self.counts if words is None else _words(words))  # R9
        P = observed_activation([self._hash(word) for word in chosen], self.n)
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
        last = self.m - 1
        wiring = [sorted(_whole("a PN in M", i, 0, last) for i in M_j) for M_j in M]
        if len(wiring) != self.n:
            raise ValueError(f"M must list n = {self.n} KCs, not {len(wiring)}")
        for j, M_j in enumerate(wiring):
            if len(set(M_j)) != len(M_j) or len(M_j) > self.c:
                raise ValueError(f"M[{j}] must list at most c = {self.c} distinct PNs")
        self._wire(wiring)

    def similarity(self, a: str, b: str) -> float:
        """The cosine of two words' hashes, from 0 to 1.

        >>> fly = Fly(window=1)
        >>> fly.read("one cat sleeps one dog sleeps".split())
        >>> fly.similarity("cat", "dog")
        1.0
        """
        return cosine(self._hash(a), self._hash(b))

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """The nearest other words, with ties by spelling.

        >>> fly = Fly(window=1)
        >>> fly.read("a cat sleeps a fox sleeps a dog sleeps".split())
        >>> fly.most_similar("cat", topn=2)
        [('dog', 1.0), ('fox', 1.0)]
        """
        topn, winners = _whole("topn", topn, 0), self._hash(word)
        others = {other: self._hash(other) for other in self.counts if other != word}
        return neighbours(winners, others)[:topn]

    def labels(self, kc: int) -> list[str]:
        """§8: what one bit of the hash means: the contexts that feed its KC.

        >>> fly = Fly(m=3, n=2, c=2)
        >>> fly.rewire([[0, 1], [1, 2]])
        >>> fly.observe("cat", {"meow": 15, "run": 5})
        >>> fly.labels(0), fly.labels(1)  # PN 2 has no context yet
        (['meow', 'run'], ['run'])
        """
        return labels(self.M[_whole("kc", kc, 0, self.n - 1)], self.pns)

    def explain(
        self, words: Iterable[str], k: int = 50, ignore: Iterable[str] = ()
    ) -> list[tuple[str, int]]:
        """§8, Table 2: the contexts that are among the top k of every word (R15).

        Each comes with its connections to the words' winners, summed over the words.

        >>> fly = Fly(m=3, n=3, c=2, h=0.5)
        >>> fly.rewire([[0, 1], [0, 2], [1, 2]])
        >>> fly.observe("cat", {"meow": 15, "run": 5})  # KCs 0 and 1 win
        >>> fly.observe("dog", {"run": 8, "bark": 12})  # KCs 1 and 2 win
        >>> fly.explain(["cat"], k=2), fly.explain(["cat", "dog"], k=2)
        ([('meow', 2), ('run', 1)], [('meow', 3)])
        """
        k, ignore, M = _whole("k", k, 0), set(_words(ignore)), self.M
        names = {i: context for context, i in self.pns.items() if context not in ignore}
        chosen = dict.fromkeys(_words(words))
        tops = [back_trace(self._hash(word), M, names, k) for word in chosen]
        return [(names[i], connections) for i, connections in shared(tops).items()]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole fly as JSON. If that fails, an earlier file stays whole.

        >>> import tempfile
        >>> fly = Fly(m=2, n=3, c=1)
        >>> fly.read(["cats", "meow"])
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     fly.save(f"{folder}/fly.json")
        ...     Fly.load(f"{folder}/fly.json").counts
        {'cats': {'meow': 1}, 'meow': {'cats': 1}}
        """
        _save(self, Path(path).resolve())

    @classmethod
    def load(cls, path: str | os.PathLike[str], f: Flattening | None = None) -> Fly:
        """Go on from `save`. A fly that had a function for f needs it again.

        >>> Fly.load(__file__)  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        ValueError: cannot load ...: it is not JSON, or is cut short
        """
        try:
            return _restore(cls, json.loads(Path(path).read_bytes()), f)
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            reason = "it is not JSON, or is cut short"
        except KeyError as error:
            reason = f"{error} is missing"
        except (ValueError, TypeError, AttributeError, ArithmeticError) as error:
            reason = str(error)
        raise ValueError(f"cannot load {path}: {reason}")

    def _connect(self) -> None:
        self._wire(connect(self.m, self.n, self.c, self._rng))

    def _wire(self, M: Wiring) -> None:
        self.M, self._degree = M, connectivity(M, self.m)
        self._hashes.clear()

    def _expand(self) -> None:
        expand(self.M, self._degree, self.c, self._rng)

    def _pn(self, context: str) -> int:
        """R6: a new context takes the next PN, which is grown if none is left."""
        if context not in self.pns:
            if len(self.pns) == self.m:
                self._expand()
                self._context_totals.append(0)
            self.pns[context] = len(self.pns)
        return self.pns[context]

    def _hash(self, word: str) -> Sequence[int]:
        if word not in self._hashes:
            self._hashes[word] = array("i", self.trace(word).winners)
        return self._hashes[word]

    def _check_exact(self, word: str, largest: float) -> None:
        if self.c * largest >= 2**33:  # R2
            raise ValueError(f"f gives {largest} for {word!r}; exact sums need c*|x| < 2^33")


def spearman(a: Sequence[float], b: Sequence[float]) -> float:
    """§6: Spearman's ρ, the correlation of ranks. Ties share their mean rank (R14).

        ρ = cov(rank a, rank b) / (σ(rank a) · σ(rank b))

    >>> spearman([1, 2, 3], [10, 30, 20])  # centred ranks -1 0 1 and -1 1 0
    0.5
    """
    if len(a) != len(b):
        raise ValueError(f"rho needs two lists of one length, not {len(a)} and {len(b)}")
    if any(map(math.isnan, [*a, *b])):
        raise ValueError("rho is undefined for NaN")
    u, v = _centred_ranks(a), _centred_ranks(b)
    spread = sum(r * r for r in u) * sum(s * s for s in v)
    if not spread:
        raise ValueError("rho is undefined unless each list has two different values")
    return sum(r * s for r, s in zip(u, v)) / math.sqrt(spread)


def _centred_ranks(values: Sequence[float]) -> list[int]:
    """Values below minus values above: twice the rank's distance from the mean rank."""
    order = sorted(values)
    return [bisect_left(order, v) - (len(order) - bisect_right(order, v)) for v in values]


# === §8 Similarity and interpretability ======================================


def cosine(a: Collection[int], b: Collection[int]) -> float:
    """§8: the similarity of two hashes, or 0 if one is empty (R14).

        cos(a, b) = |a ∩ b| / √(|a| · |b|)

    >>> cosine([0, 1], [1, 3])
    0.5
    """
    both = len(set(a).intersection(b))
    # Dividing before the root gives equal ratios the same float, so ties stay ties.
    return math.sqrt(both**2 / (len(a) * len(b))) if both else 0.0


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
    """§8: a hash's k most characteristic PNs, with their connections to it (R15).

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
    return sorted(connections.items(), key=lambda pair: (-pair[1], pair[0]))  # R15


# === Beyond the paper ========================================================


def running_ppmi(count: float, word_total: float, context_total: float, total: float) -> float:
    """The flattening f="ppmi": a context counts as far as it beats chance.

        x = max(0, ln(count · total / (word_total · context_total)))

    §5.2 sets PMI aside as needing the whole corpus. But its totals can be kept up
    while reading, and then the fly stays incremental.

    >>> round(running_ppmi(4, word_total=10, context_total=20, total=100), 3)  # ln 2
    0.693
    """
    return max(0.0, math.log(count * total / (word_total * context_total)))


# === Appendix: the generator =================================================


class SplitMix64:
    """Steele, Lea & Flood's generator, so that a seed means the same everywhere (R7).

    >>> hex(SplitMix64(0).next())
    '0xe220a8397b1dcdaf'
    """

    def __init__(self, state: int) -> None:
        self.state = state

    def next(self) -> int:
        """The next 64 bits.

        >>> SplitMix64(1234567).next()
        6457827717110365317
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


# === Appendix: checking arguments ============================================


def _whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        limits = f"at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {limits}, not {value}")
    return int(value)


def _exact(name: str, value: Any) -> Fraction:
    """R3: 0.07 means 7/100, not the double next to it."""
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
    named: dict[str, Flattening] = {"ln": _ln, "none": lambda c_i, *_: c_i, "ppmi": running_ppmi}
    if callable(f):
        return f
    if not isinstance(f, str) or f not in named:
        raise ValueError(f"f must be 'ln', 'none', 'ppmi' or a function, not {f!r}")
    return named[f]


def _words(words: Iterable[str]) -> Iterable[str]:
    if isinstance(words, (str, bytes)):
        raise TypeError("expected words, not one string: use tokenize(text) or [word]")
    return words


def _word(word: object) -> str:
    if not isinstance(word, str):
        raise TypeError(f"a word must be a string, not {type(word).__name__}")
    return sys.intern(str(word))  # millions of counts then share one copy of each word


def _observations(contexts: Mapping[str, Any]) -> dict[str, float]:
    if not isinstance(contexts, Mapping):
        raise TypeError("contexts must map each context to its count")
    seen = {}
    for context, c_i in contexts.items():
        if type(c_i) not in (int, float):
            if not isinstance(c_i, Real):
                raise TypeError(f"the count of {context!r} must be a number, not {c_i!r}")
            c_i = float(c_i)
        if c_i != 0 and not 1e-100 <= c_i <= 2**53:  # PPMI's products then fit a double
            raise ValueError(f"the count of {context!r} must be 0 or 1e-100 to 2^53, not {c_i}")
        seen[_word(context)] = c_i
    return {context: c_i for context, c_i in seen.items() if c_i}


# === Appendix: save and load =================================================

_FORMAT, _VERSION = "fruitfly", 1


def _save(fly: Fly, path: Path) -> None:
    state = {
        "format": _FORMAT,
        "version": _VERSION,
        "f": fly.f if isinstance(fly.f, str) else None,
        "m": fly.m,
        "n": fly.n,
        "c": fly.c,
        "h": str(fly.h),
        "window": fly.window,
        "seed": str(fly.seed),  # 64 bits do not fit every JSON reader's numbers
        "generator": str(fly._rng.state),
        "vocabulary": None if fly.vocabulary is None else sorted(fly.vocabulary),
        "recent": list(fly._recent),
        "contexts": list(fly.pns),
        "context_totals": fly._context_totals,
        "M": fly.M,
        "counts": dict(fly.counts),
    }
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with open(draft, "w", encoding="ascii") as file:
            file.write(json.dumps(state, separators=(",", ":")))
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _restore(cls: type[Fly], state: Any, f: Flattening | None) -> Fly:
    """Rebuild a fly through its own methods, so that their checks apply to the file."""

    def require(condition: bool, otherwise: str) -> None:
        if not condition:
            raise ValueError(otherwise)

    require(isinstance(state, dict) and state.get("format") == _FORMAT, "it is not a saved fly")
    version = _whole("version", state["version"], 1)
    require(version <= _VERSION, f"its format, version {version}, needs a newer fruitfly")
    require(state["f"] is not None or f is not None, "it needs its function: Fly.load(path, f)")
    require(state["f"] is None or f in (None, state["f"]), f"its f is fixed as {state['f']!r}")
    fly = cls(
        f=f or state["f"],
        h=Fraction(state["h"]) if "/" in state["h"] else float(state["h"]),
        seed=int(state["seed"]),
        **{name: state[name] for name in ("m", "n", "c", "window", "vocabulary")},
    )
    fly.rewire(state["M"])
    contexts, totals, recent = state["contexts"], state["context_totals"], state["recent"]
    for context in _words(contexts):
        fly._pn(_word(context))
    require(len(fly.pns) == len(contexts) <= state["m"], "its contexts do not fit its PNs")
    for word, row in state["counts"].items():
        fly.observe(word, row)
    require(len(fly.pns) == len(contexts), "it counts a context that has no PN")
    agree = len(totals) == fly.m and all(map(_same_total, totals, fly._context_totals))
    require(agree, "its counts do not add up to its totals")
    readable = fly.pns.keys() & fly.counts.keys() & set(fly.vocabulary or fly.pns)
    known = all(word is None or word in readable for word in _words(recent))
    require(known and len(recent) <= fly.window, "its last window does not fit its words")
    fly._context_totals = totals  # as first summed, to the last bit
    fly._recent.extend(recent)
    fly._rng.state = _whole("generator", int(state["generator"]), 0, 2**64 - 1)
    return fly


def _same_total(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-9)  # fractions added in another order round otherwise


if __name__ == "__main__":
    import doctest

    failed, attempted = doctest.testmod()
    print(f"{attempted - failed} passed, {failed} failed")
    sys.exit(failed > 0)
