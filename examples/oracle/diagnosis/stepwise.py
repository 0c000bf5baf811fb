"""A right port in many small parts, any of which broken.py can replace with a wrong one.

It follows specification.md and computes nothing with fruitfly.py, so it is also a second
opinion on the vectors. It takes from Reference only the dispatch of requests and steps.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

from fruitfly import Wiring

from ..reference import UNIT, Json, Reference, ratio

# What a port in C must choose a type for. Replacing one passes each such value through a function.
QUANTITIES = """window weight count total x PN y KC k wins N P V freq degree product common
    quota score""".split()


class Stepwise(Reference):
    """Each keyword names a part, and gives its replacement, or names one of QUANTITIES."""

    def __init__(self, **replacements: Callable[..., Any]) -> None:
        chance = {"SplitMix64": partial(Generator, self), "connect": self.drawn_wiring}
        module: Any = SimpleNamespace(**chance, connectivity=tally, expand=self.grow)
        super().__init__(module, cast(Any, partial(StepwiseFly, self)))
        self._types = {name: replacements.pop(name) for name in QUANTITIES if name in replacements}
        for name, replacement in replacements.items():
            if not hasattr(self, name):
                raise ValueError(f"there is no part named {name!r}")
            setattr(self, name, replacement)

    def held(self, quantity: str, value: Any) -> Any:
        """A value, or a list of them, as the type chosen for that quantity holds it."""
        narrow = self._types.get(quantity)
        if narrow is None:
            return value
        return list(map(narrow, value)) if isinstance(value, list) else narrow(value)

    # --- Words and windows ---

    def spelling(self, word: str) -> str:
        return word

    def empties_window(self, op: str, tokens: list[str]) -> bool:
        return op == "end-document"

    def unknown_tokens_keep_places(self) -> bool:
        return True

    def meet(self, word: str, context: str) -> bool:
        return True

    def weight_at(self, distance: int, weights: list[float]) -> float:
        return weights[distance - 1]

    def observed(self, old_count: float, count: float) -> float:
        return old_count + count

    def sort_key(self, word: str) -> Any:
        return word

    # --- Hashing ---

    def ln(self, count: float) -> float:
        return math.log(1 + count)

    def ppmi(self, count: float, word_total: float, context_total: float, total: float) -> float:
        return max(0.0, math.log(count * total / (word_total * context_total)))

    def surprise_of(self, count: float, expected: float) -> float:
        return max(0.0, math.log((count + 0.1) / (expected + 0.1))) ** 2

    def rounded(self, units: float) -> int:
        return round(units)

    def flatten(self, f: str, counts: list[float], context_totals: list[float]) -> Json:
        totals = self.held("total", context_totals)
        word_total, total = self.held("total", [sum(counts), sum(context_totals)])

        def v(count: float, context_total: float) -> float:
            if f == "ln":
                return self.ln(count)
            if f == "none":
                return count
            if min(word_total, context_total, total) <= 0:
                return 0
            if f == "ppmi":
                return self.ppmi(count, word_total, context_total, total)
            return self.surprise_of(count, word_total * context_total / total)

        pairs = zip(self.held("count", counts), totals)
        x = [self.rounded(v(count, of) * UNIT) if count > 0 else 0 for count, of in pairs]
        return {"x": self.held("x", x)}

    def add_up(self, terms: list[int]) -> int:
        return sum(terms)

    def project(self, x: list[int], M: Wiring) -> Json:
        if "PN" in self._types:
            M = [self.held("PN", M_j) for M_j in M]
        return {"y": self.held("y", [self.add_up([x[i] for i in M_j]) for M_j in M])}

    def how_many_win(self, h: Fraction, n: int) -> int:
        return math.ceil(h * n)

    def is_active(self, y_j: int) -> bool:
        return y_j > 0

    def ranked(self, active: list[int], y: list[int]) -> list[int]:
        return sorted(active, key=lambda j: -y[j])

    def first_k(self, ranked: list[int], k: int, y: list[int]) -> list[int]:
        return ranked[:k]

    def winner_takes_all(self, y: list[int], h: Fraction) -> Json:
        k = max(0, self.held("k", self.how_many_win(h, len(y))))
        active = [j for j, y_j in enumerate(y) if self.is_active(y_j)]
        return {"winners": self.held("KC", sorted(self.first_k(self.ranked(active, y), k, y)))}

    # --- Feedback ---

    def hashes_counted(self, hashes: list[list[int]]) -> list[list[int]]:
        return [winners for winners in hashes if winners]

    def fair_share(self, h: Fraction, n: int) -> float:
        return float(h)

    def kl(self, P_j: float, Q: float) -> float:
        return kl_term(P_j, Q) + kl_term(1 - P_j, 1 - Q)

    def divergence(self, hashes: list[list[int]], n: int, h: Fraction) -> Json:
        counted = self.hashes_counted(hashes)
        N = self.held("N", len(counted))
        P = self.held(
            "P", [wins / N if N else 0.0 for wins in self.held("wins", tally(counted, n))]
        )
        Q = self.fair_share(h, n)
        return {"P": P, "V": [self.kl(P_j, Q) for P_j in P]}

    def sum_of(self, values: Iterable[float]) -> float:
        return math.fsum(values)

    def variance(self, V: list[float], mu: float) -> float:
        return self.sum_of((V_j - mu) ** 2 for V_j in V) / len(V)

    def is_divergent(self, V_j: float, cutoff: float) -> bool:
        return V_j > cutoff + 1e-12

    def eq1(self, V: list[float]) -> Json:
        V = self.held("V", V)
        mu = self.sum_of(V) / len(V)
        cutoff = mu + math.sqrt(self.variance(V, mu))
        C = [j for j, V_j in enumerate(V) if self.is_divergent(V_j, cutoff)]
        return {"cutoff": cutoff, "C": C}

    def expected_connectivity(self, degree_i: int, degree: list[int], n: int) -> Fraction:
        return Fraction(degree_i, n)

    def _overconnectivity(self, M: Wiring, m: int, C: list[int]) -> list[Overconnectivity]:
        freq = self.held("freq", tally([M[j] for j in C], m))
        degree = self.held("degree", tally(M, m))
        rows = []
        for freq_i, degree_i in zip(freq, degree):
            if freq_i and degree_i:
                c_e = self.expected_connectivity(degree_i, degree, len(M))
                rows.append(Overconnectivity(freq_i, Fraction(freq_i, len(C)), c_e))
            else:
                rows.append(Overconnectivity(freq_i, 0, 1))
        return rows

    def eq2(self, M: Wiring, m: int, C: list[int]) -> Json:
        rows = self._overconnectivity(M, m, C)
        return {"freq": [row.freq for row in rows], "F_over": [ratio(row.F) for row in rows]}

    def deletes_nothing(self, t: Fraction) -> bool:
        return t == 0

    def is_over(self, pn: Overconnectivity, t: Fraction) -> bool:
        F = pn.F
        left, right = F.numerator * t.denominator, t.numerator * F.denominator
        return bool(self.held("product", left) >= self.held("product", right))

    def cut(self, M: Wiring, C: list[int], judge: Callable[[Wiring], set[int]]) -> Wiring:
        return without(M, C, judge(M))

    def disconnect(self, M: Wiring, m: int, C: list[int], t: Fraction) -> Json:
        def judge(wiring: Wiring) -> set[int]:
            rows = self._overconnectivity(wiring, m, C)
            return {i for i, row in enumerate(rows) if self.is_over(row, t)}

        return {"M": M if self.deletes_nothing(t) else self.cut(M, C, judge)}

    # --- Similarity ---

    def in_both(self, a: list[int], b: list[int]) -> int:
        return len(set(a) & set(b))

    def cosine(self, both: int, size_a: int, size_b: int) -> float:
        return math.sqrt(both * both / (size_a * size_b))

    def similarity(self, a: list[int], b: list[int]) -> Json:
        both = self.held("common", self.in_both(a, b))
        return {"similarity": self.cosine(both, len(a), len(b)) if both else 0.0}

    def is_neighbour(self, similarity: float) -> bool:
        return True

    def candidates(self, word: str, words: list[str]) -> list[str]:
        return [other for other in words if other != word]

    def nearest(self, a: list[int], hashes: list[tuple[str, list[int]]], topn: int) -> Json:
        scores = [(word, self.similarity(a, b)["similarity"]) for word, b in hashes]
        scores.sort(key=lambda pair: (-self.held("score", pair[1]), self.sort_key(pair[0])))
        return {"neighbours": [pair for pair in scores if self.is_neighbour(pair[1])][:topn]}

    # --- Chance and wiring ---

    def first_state(self, state: int) -> int:
        return state

    def last_mix(self, z: int) -> int:
        return z ^ (z >> 31)

    def place(self, output: int, size: int) -> int:
        return output % size

    def pns_at_birth(self, rng: Generator, m: int, c: int) -> list[int]:
        return rng.sample(range(m), c)

    def drawn_wiring(self, m: int, n: int, c: int, rng: Generator) -> Wiring:
        return [sorted(self.pns_at_birth(rng, m, c)) for _ in range(n)]

    def even_share(self, n: int, c: int, m: int) -> int:
        return n * c // (m + 1)

    def has_priority(self, M_j: list[int], c: int) -> bool:
        return len(M_j) < c

    def visiting_order(self, chosen: list[int]) -> list[int]:
        return chosen

    def richest(self, M_j: list[int], degree: list[int]) -> int:
        return max(M_j, key=degree.__getitem__)

    def random_loser(self, M_j: list[int], rng: Generator) -> int:
        return rng.sample(M_j, 1)[0]

    def after_loss(self, degree_i: int) -> int:
        return degree_i - 1

    def grow(self, M: Wiring, degree: list[int], c: int, rng: Generator, growth: str = "") -> None:
        quota = self.held("quota", self.even_share(len(M), c, len(degree)))
        free: list[int] = []
        full: list[int] = []
        for j, M_j in enumerate(M if quota else []):
            (free if self.has_priority(M_j, c) else full).append(j)
        chosen = rng.sample(free, min(quota, len(free)))
        chosen += rng.sample(full, quota - len(chosen))
        for j in self.visiting_order(chosen):
            if len(M[j]) == c:
                if growth == "random":
                    loser = self.random_loser(M[j], rng)
                else:
                    loser = self.richest(M[j], degree)
                M[j].remove(loser)
                degree[loser] = self.after_loss(degree[loser])
            M[j].append(len(degree))
        degree.append(quota)

    # --- Whole flies ---

    def must_expand(self, contexts: int, m: int) -> bool:
        return contexts == m

    def judged(self, listed: list[str] | None, words: list[str]) -> list[str]:
        return words if listed is None else list(dict.fromkeys(listed))

    def degrees_after_feedback(self, M: Wiring, degree: list[int]) -> list[int]:
        return tally(M, len(degree))

    def hashes_judged(self, rounds: list[list[list[int]]]) -> list[list[int]]:
        return rounds[-1]

    def born_contexts(self, contexts: list[str]) -> list[str]:
        return sorted(set(contexts), key=self.sort_key)


class Overconnectivity(NamedTuple):
    """One PN's terms in Eq. 2."""

    freq: int
    c_o: Fraction | int
    c_e: Fraction | int

    @property
    def F(self) -> Fraction:
        return Fraction(self.c_o, self.c_e)


def kl_term(p: float, q: float) -> float:
    return p * math.log(p / q) if p > 0 else 0.0


def tally(lists: Iterable[list[int]], size: int) -> list[int]:
    """How many of the lists hold each number below size."""
    found = Counter(number for numbers in lists for number in numbers)
    return [found[number] for number in range(size)]


def without(M: Wiring, kcs: Iterable[int], pns: set[int]) -> Wiring:
    kept = list(M)
    for j in kcs:
        kept[j] = [i for i in M[j] if i not in pns]
    return kept


class Generator:
    def __init__(self, parts: Stepwise, state: int) -> None:
        self._parts = parts
        self.state = parts.first_state(state)

    def next(self) -> int:
        z = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            z = (z ^ z >> shift) * factor % 2**64
        return self._parts.last_mix(z)

    def sample(self, pool: Sequence[int], k: int) -> list[int]:
        chosen: dict[int, None] = {}
        while len(chosen) < min(k, len(pool)):
            chosen[pool[self._parts.place(self.next(), len(pool))]] = None
        return list(chosen)


class StepwiseFly:
    """The methods of fruitfly.Fly that a run calls, made of a Stepwise's parts."""

    def __init__(self, parts: Stepwise, m: int, n: int, c: int, window: int, **given: Any) -> None:
        self.parts, self.c, self.window = parts, c, parts.held("window", window)
        self.f, self.h, self.growth = given.get("f", ""), given.get("h", 0), given.get("growth", "")
        self.weights = parts.held("weight", given.get("weights") or [1] * window)
        vocabulary = given["vocabulary"]
        self.vocabulary = None if vocabulary is None else set(map(parts.spelling, vocabulary))
        self.counts: dict[str, dict[str, float]] = {}
        self.pns: dict[str, float] = {}  # each context's total, in the order of the PNs
        self.pns.update(dict.fromkeys(parts.born_contexts(given.get("contexts") or []), 0))
        self.recent: list[str | None] = []
        self.judged: list[list[list[int]]] = []  # each round's hashes
        m = max(m, len(self.pns))
        self.rng = Generator(parts, given.get("seed", 0))
        self.M = parts.drawn_wiring(m, n, c, self.rng)
        self.degree = tally(self.M, m)

    def state(self) -> Json:
        return {"generator": str(self.rng.state)}

    def rewire(self, M: Wiring) -> None:
        self.M, self.degree = [list(M_j) for M_j in M], tally(M, len(self.degree))

    def _begin(self, op: str, tokens: Sequence[str] = ()) -> None:
        if self.parts.empties_window(op, list(tokens)):
            self.recent = []

    def end_document(self) -> None:
        self._begin("end-document")

    def read(self, tokens: list[str]) -> None:
        self._begin("read", tokens)
        for word in map(self.parts.spelling, tokens):
            if self.vocabulary is None or word in self.vocabulary:
                self._count(word)
                self.recent.append(word)
            elif self.parts.unknown_tokens_keep_places():
                self.recent.append(None)

    def _count(self, word: str) -> None:
        parts, counts = self.parts, self.counts
        counts.setdefault(word, {})
        self._need_pn(word)
        for distance in range(1, min(self.window, len(self.recent)) + 1):
            context = self.recent[-distance]
            if context is not None and parts.meet(word, context):
                weight = parts.weight_at(distance, self.weights)
                for a, b in (word, context), (context, word):
                    counts[a][b] = parts.held("count", counts[a].get(b, 0) + weight)
                    self.pns[b] += weight

    def _need_pn(self, context: str) -> None:
        if context not in self.pns:
            if self.parts.must_expand(len(self.pns), len(self.degree)):
                self.parts.grow(self.M, self.degree, self.c, self.rng, self.growth)
            self.pns[context] = 0

    def observe(self, word: str, contexts: dict[str, float]) -> None:
        self._begin("observe")
        row = self.counts.setdefault(self.parts.spelling(word), {})
        for typed, count in contexts.items():
            if count > 0:
                context = self.parts.spelling(typed)
                self._need_pn(context)
                row[context] = self.parts.observed(row.get(context, 0), count)
                self.pns[context] += count

    def hash_counts(self, row: dict[str, float]) -> list[int]:
        unused: list[float] = [0] * (len(self.degree) - len(self.pns))
        counts = [row.get(context, 0) for context in self.pns] + unused
        x = self.parts.flatten(self.f, counts, [*self.pns.values(), *unused])["x"]
        y = self.parts.project(x, self.M)["y"]
        winners: list[int] = self.parts.winner_takes_all(y, self.h)["winners"]
        return winners

    def hash(self, word: str) -> list[int]:
        return self.hash_counts(self.counts.get(self.parts.spelling(word), {}))

    def hashes(self, words: list[str]) -> dict[str, list[int]]:
        return {word: self.hash(word) for word in words}

    def most_similar(self, word: str, topn: int) -> Any:
        others = self.parts.candidates(word, list(self.counts))
        hashes = [(other, self.hash(other)) for other in others]
        return self.parts.nearest(self.hash(word), hashes, topn)["neighbours"]

    def adapt(self, t: Fraction, words: list[str] | None) -> SimpleNamespace:
        parts, before = self.parts, self.M
        self.judged.append([self.hash(word) for word in parts.judged(words, list(self.counts))])
        V = parts.divergence(parts.hashes_judged(self.judged), len(before), self.h)["V"]
        C = parts.eq1(V)["C"]
        self.M = parts.disconnect(before, len(self.degree), C, t)["M"]
        self.degree = parts.degrees_after_feedback(self.M, self.degree)
        deletions = [[j, i] for j in C for i in before[j] if i not in self.M[j]]
        return SimpleNamespace(C=C, deletions=deletions)
