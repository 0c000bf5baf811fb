"""A right port in many small parts, any of which broken.py can replace with a wrong one.

It follows specification.md and computes nothing with fruitfly.py, so it is also a second
opinion on the vectors. It takes from Reference only the dispatch of a request.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from fruitfly import Wiring

from ..reference import UNIT, Json, Reference, ratio

# What a port in C must choose a type for. Replacing one passes each such value through a function.
QUANTITIES = """window weight count total x PN y KC k wins N P V freq degree product common
    quota""".split()


class Change(NamedTuple):
    """What one step of a run did, for deciding whether a cached hash still holds."""

    step: Json
    rows: set[str]  # the words whose counts changed
    grew: bool


class Stepwise(Reference):
    """Each keyword names a part, and gives its replacement, or names one of QUANTITIES."""

    def __init__(self, **replacements: Callable[..., Any]) -> None:
        super().__init__()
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

    def is_known(self, word: str, vocabulary: dict[str, None]) -> bool:
        return word in vocabulary

    def tokens_read(self, tokens: list[str]) -> list[str]:
        return tokens

    def empties_window(self, step: Json) -> bool:
        return bool(step["op"] == "end-document")

    def empties_window_at(self, place: int) -> bool:
        """Whether the window is lost before the token at this place in one read."""
        return False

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

    def count(self, window: int, vocabulary: list[str] | None, chunks: list[list[str]]) -> Json:
        steps = [{"op": "read", "tokens": chunk} for chunk in chunks]
        return _Counter(self, window, vocabulary, None).matrix(steps)

    def count_documents(self, documents: list[list[str]], **settings: Any) -> Json:
        steps: list[Json] = []
        for tokens in documents:
            steps += [{"op": "read", "tokens": tokens}, {"op": "end-document"}]
        return _Counter(self, **settings).matrix(steps)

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

    def sums(self, x: list[int], M: Wiring) -> list[int]:
        return [self.add_up([x[i] for i in M_j]) for M_j in M]

    def project(self, x: list[int], M: Wiring) -> Json:
        if "PN" in self._types:
            M = [self.held("PN", M_j) for M_j in M]
        return {"y": self.held("y", self.sums(x, M))}

    def how_many_win(self, h: Fraction, n: int) -> int:
        return math.ceil(h * n)

    def is_active(self, y_j: int) -> bool:
        return y_j > 0

    def ranked(self, active: list[int], y: list[int]) -> list[int]:
        return sorted(active, key=lambda j: -y[j])

    def first_k(self, ranked: list[int], k: int, y: list[int]) -> list[int]:
        return ranked[:k]

    def strongest(self, active: list[int], k: int, y: list[int]) -> list[int]:
        return self.first_k(self.ranked(active, y), k, y)

    def winner_takes_all(self, y: list[int], h: Fraction) -> Json:
        k = max(0, self.held("k", self.how_many_win(h, len(y))))
        active = [j for j, y_j in enumerate(y) if self.is_active(y_j)]
        return {"winners": self.held("KC", sorted(self.strongest(active, k, y)))}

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
        scores.sort(key=lambda pair: (-pair[1], self.sort_key(pair[0])))
        return {"neighbours": [pair for pair in scores if self.is_neighbour(pair[1])][:topn]}

    # --- Chance and wiring ---

    def first_state(self, state: str) -> int:
        return int(state)

    def last_mix(self, z: int) -> int:
        return z ^ (z >> 31)

    def place(self, output: int, size: int) -> int:
        return output % size

    def pns_at_birth(self, rng: Generator, m: int, c: int) -> list[int]:
        return rng.sample(range(m), c)

    def generator(self, state: str, draws: int) -> Json:
        rng = Generator(self, state)
        return {"outputs": [str(rng.draw()) for _ in range(draws)], "state": str(rng.state)}

    def connect(self, state: str, m: int, n: int, c: int) -> Json:
        rng = Generator(self, state)
        return {
            "M": [sorted(self.pns_at_birth(rng, m, c)) for _ in range(n)],
            "state": str(rng.state),
        }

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

    def add_pn(self, M: Wiring, degree: list[int], c: int, rng: Generator, growth: str) -> None:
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

    def expand(self, state: str, M: Wiring, m: int, c: int, times: int) -> Json:
        return self._add_pns(state, M, m, c, times, "richest")

    def expand_random(self, state: str, M: Wiring, m: int, c: int, times: int) -> Json:
        return self._add_pns(state, M, m, c, times, "random")

    def _add_pns(self, state: str, M: Wiring, m: int, c: int, times: int, growth: str) -> Json:
        rng, M, degree = Generator(self, state), [list(M_j) for M_j in M], tally(M, m)
        for _ in range(times):
            self.add_pn(M, degree, c, rng, growth)
        return {"M": M, "state": str(rng.state)}

    # --- Whole flies ---

    def must_expand(self, contexts: int, m: int) -> bool:
        return contexts == m

    def judged(self, listed: list[str] | None, words: list[str]) -> list[str]:
        return words if listed is None else list(dict.fromkeys(listed))

    def degrees_after_feedback(self, M: Wiring, degree: list[int]) -> list[int]:
        return tally(M, len(degree))

    def hashes_judged(self, rounds: list[list[list[int]]]) -> list[list[int]]:
        return rounds[-1]

    def is_fresh(self, word: str, since: list[Change], f: str) -> bool:
        """Whether a word's cached hash may be used, after these changes."""
        return not since

    def are_neighbours_fresh(self, since: list[Change]) -> bool:
        """Whether the answer to a question for neighbours may be given again."""
        return not since

    def hash_all(self, words: list[str], hash_one: Callable[[str], list[int]]) -> list[list[int]]:
        return [hash_one(word) for word in words]

    def skips_round(self, C: list[int], rounds: list[Json]) -> bool:
        return False

    def born_contexts(self, contexts: list[str]) -> list[str]:
        return sorted(set(contexts), key=self.sort_key)

    def given_wiring(self, M: Wiring, m: int, c: int) -> Wiring:
        return [list(M_j) for M_j in M]

    def run(self, steps: list[Json], seed: str, **settings: Any) -> Json:
        return _Fly(self, seed=seed, **settings).live(steps, "state")

    def run_wired(self, steps: list[Json], M: Wiring, **settings: Any) -> Json:
        M = self.given_wiring(M, settings["m"], settings["c"])
        return _Fly(self, seed="0", M=M, **settings).live(steps)

    def run_tuned(self, steps: list[Json], seed: str, **settings: Any) -> Json:
        return _Fly(self, seed=seed, **settings).live(steps, "state", "neighbours")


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
    def __init__(self, parts: Stepwise, state: str) -> None:
        self._parts = parts
        self.state = parts.first_state(state)

    def draw(self) -> int:
        z = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            z = (z ^ z >> shift) * factor % 2**64
        return self._parts.last_mix(z)

    def sample(self, pool: Sequence[int], k: int) -> list[int]:
        chosen: dict[int, None] = {}
        while len(chosen) < min(k, len(pool)):
            chosen[pool[self._parts.place(self.draw(), len(pool))]] = None
        return list(chosen)


class _Counter:
    """The part of a fly that counts."""

    def __init__(
        self,
        parts: Stepwise,
        window: int,
        vocabulary: list[str] | None,
        weights: list[float] | None,
    ) -> None:
        self.parts = parts
        self.window = parts.held("window", window)
        self.weights = parts.held("weight", weights) if weights else [1] * window
        self.vocabulary = None
        if vocabulary is not None:
            self.vocabulary = dict.fromkeys(map(parts.spelling, vocabulary))
        self.rows: dict[str, dict[str, float]] = {}
        self.totals: dict[str, float] = {}  # by context, in the order of the PNs
        self.recent: list[str | None] = []
        self.changed: set[str] = set()

    def matrix(self, steps: list[Json]) -> Json:
        for step in steps:
            self.take(step)
        counts = [[row.get(word, 0) for word in self.rows] for row in self.rows.values()]
        return {"words": list(self.rows), "counts": [self.parts.held("count", c) for c in counts]}

    def take(self, step: Json) -> None:
        if self.parts.empties_window(step):
            self.recent = []
        if step["op"] == "read":
            for place, token in enumerate(self.parts.tokens_read(step["tokens"])):
                if self.parts.empties_window_at(place):
                    self.recent = []
                self._read(self.parts.spelling(token))

    def need_pn(self, context: str) -> None:
        self.totals.setdefault(context, 0)

    def _read(self, word: str) -> None:
        parts, rows, totals = self.parts, self.rows, self.totals
        if self.vocabulary is not None and not parts.is_known(word, self.vocabulary):
            if parts.unknown_tokens_keep_places():
                self.recent.append(None)
            return
        rows.setdefault(word, {})
        self.need_pn(word)
        for distance in range(1, min(self.window, len(self.recent)) + 1):
            context = self.recent[-distance]
            if context is not None and parts.meet(word, context):
                weight = parts.weight_at(distance, self.weights)
                for a, b in (word, context), (context, word):
                    rows[a][b] = rows[a].get(b, 0) + weight
                    totals[b] += weight
                    self.changed.add(a)
        self.recent.append(word)


class _Fly(_Counter):
    def __init__(self, parts: Stepwise, **given: Any) -> None:
        super().__init__(parts, given["window"], given["vocabulary"], given.get("weights"))
        self.f, self.c, self.h = given["f"], given["c"], given["h"]
        self.growth = given.get("growth", "richest")
        self.totals = dict.fromkeys(parts.born_contexts(given.get("contexts") or []), 0)
        m = max(given["m"], len(self.totals))
        born = given if "M" in given else parts.connect(given["seed"], m, given["n"], self.c)
        self.M: Wiring = born["M"]
        self.degree = tally(self.M, m)
        self.rng = Generator(parts, "0")
        self.rng.state = int(born.get("state", 0))
        self.changes: list[Change] = []
        self.cache: dict[str, tuple[list[int], int]] = {}  # with how many changes it has seen
        self.neighbours: dict[tuple[str, int], tuple[Json, int]] = {}  # likewise, by word and topn
        self.judged: list[list[list[int]]] = []  # each round's hashes
        self.outputs: Json = {"rounds": [], "hashes": [], "neighbours": []}

    def live(self, steps: list[Json], *further_keys: str) -> Json:
        for step in steps:
            self.changed, m = set(), len(self.degree)
            self.take(step)
            self._answer(step)
            if step["op"] in ("read", "observe", "adapt"):
                self.changes.append(Change(step, self.changed, grew=len(self.degree) > m))
        reply = {"words": list(self.rows), "contexts": list(self.totals), **self.outputs}
        reply.update(M=self.M, state=str(self.rng.state))
        keys = ["words", "contexts", "rounds", "hashes", "M", *further_keys]
        return {key: reply[key] for key in keys}

    def need_pn(self, context: str) -> None:
        if context not in self.totals:
            if self.parts.must_expand(len(self.totals), len(self.degree)):
                self.parts.add_pn(self.M, self.degree, self.c, self.rng, self.growth)
            self.totals[context] = 0

    def _answer(self, step: Json) -> None:
        parts, op = self.parts, step["op"]
        if op == "observe":
            self._observe(parts.spelling(step["word"]), step["contexts"])
        elif op == "adapt":
            self._adapt(Fraction(*step["t"]), parts.judged(step["words"], list(self.rows)))
        elif op == "hash":
            self.outputs["hashes"].append(parts.hash_all(step["words"], self._hash))
        elif op == "hash-counts":
            self.outputs["hashes"].append([self._hash_row(dict(step["contexts"]))])
        elif op == "nearest":
            self.outputs["neighbours"].append(
                self._nearest(step["word"], step["topn"])["neighbours"]
            )

    def _nearest(self, word: str, topn: int) -> Json:
        if (word, topn) in self.neighbours:
            found, seen = self.neighbours[word, topn]
            if self.parts.are_neighbours_fresh(self.changes[seen:]):
                return found
        others = self.parts.candidates(word, list(self.rows))
        hashes = [(other, self._hash(other)) for other in others]
        found = self.parts.nearest(self._hash(word), hashes, topn)
        self.neighbours[word, topn] = found, len(self.changes)
        return found

    def _observe(self, word: str, contexts: list[tuple[str, float]]) -> None:
        row = self.rows.setdefault(word, {})
        for typed, count in contexts:
            if count > 0:
                context = self.parts.spelling(typed)
                self.need_pn(context)
                row[context] = self.parts.observed(row.get(context, 0), count)
                self.totals[context] += count
                self.changed.add(word)

    def _hash(self, word: str) -> list[int]:
        word = self.parts.spelling(word)
        if word in self.cache:
            winners, seen = self.cache[word]
            if self.parts.is_fresh(word, self.changes[seen:], self.f):
                return winners
        winners = self._hash_row(self.rows.get(word, {}))
        self.cache[word] = winners, len(self.changes)
        return winners

    def _hash_row(self, row: dict[str, float]) -> list[int]:
        unused: list[float] = [0] * (len(self.degree) - len(self.totals))
        counts = [row.get(context, 0) for context in self.totals] + unused
        x = self.parts.flatten(self.f, counts, [*self.totals.values(), *unused])["x"]
        y = self.parts.project(x, self.M)["y"]
        winners: list[int] = self.parts.winner_takes_all(y, self.h)["winners"]
        return winners

    def _adapt(self, t: Fraction, words: list[str]) -> None:
        parts, before = self.parts, self.M
        self.judged.append([self._hash(word) for word in words])
        V = parts.divergence(parts.hashes_judged(self.judged), len(before), self.h)["V"]
        C = parts.eq1(V)["C"]
        if not parts.skips_round(C, self.outputs["rounds"]):
            self.M = parts.disconnect(before, len(self.degree), C, t)["M"]
        self.degree = parts.degrees_after_feedback(self.M, self.degree)
        deletions = [[j, i] for j in C for i in before[j] if i not in self.M[j]]
        self.outputs["rounds"].append({"C": C, "deletions": deletions})
