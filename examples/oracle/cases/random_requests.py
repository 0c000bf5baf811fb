"""Seeded random requests that favour ties and boundaries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from fruitfly import PAPER, F_over, SplitMix64, Wiring, connect, flatten, project

from ..reference import RUNS, UNIT, Json, ratio
from .ranges import contexts_of
from .runs import neighbours_twice

T = TypeVar("T")
WORDS = [*"abcdefgh", "10", "2", "__proto__", "é"]
_LATER_WORDS = ["\ufffd", "\U0001f600", "", *[f"w{k}" for k in range(500)]]
_SCALES = [1] * 42 + [4] * 5 + [16] * 2 + [64]  # most cases are tiny, where ties are common


class Draw:
    """Builds a valid request from a source of random numbers."""

    def __init__(self, source: Callable[[], int]) -> None:
        self._source = source
        self._scale = 1  # what the sizes of this request are multiplied by
        self._room = 2.0**31  # what its counts may still add up to

    def between(self, low: int, high: int) -> int:
        return low + self._source() % (high - low + 1)

    def one_of(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def size(self, low: int, high: int) -> int:
        """A size up to `high` in a tiny request, and up to 64 times that in a large one."""
        return self.between(low, high * self._scale)

    def some(self, make: Callable[[], T], typical: int, least: int = 0) -> list[T]:
        items = [make() for _ in range(least)]
        while len(items) < 600 and self.between(0, typical):
            items.append(make())
        return items

    def subset(self, size: int, most: int) -> list[int]:
        return sorted({self.between(0, size - 1) for _ in range(self.between(0, most))})

    def h(self) -> list[int]:
        q = self.one_of([2, 3, 4, 5, 10, 25, 100, 1000, 10**6])
        return [self.between(1, q - 1), q]

    def t(self) -> list[int]:
        q = self.one_of([1, 2, 3, 4, 99991])
        return [self.between(0, max(8, 2 * q)), q]

    def state(self) -> str:
        return str(self.one_of([0, 2**63, 2**64 - 1]) ^ self.between(0, 2**64 - 1))

    def count(self) -> float:
        most = self.one_of([1, 3, 9, 1000, 2**16, 2**24, 2**30])
        count = min(self._room, self.between(0, most) / self.one_of([1, 1, 4, 2**21]))
        self._room -= count
        return count

    def activations(self) -> list[int]:
        base = self.one_of([0, 0, 0, 2**24, 2**31 - 2, 2**48 // self._scale])
        spread = self.one_of([1, 3, 5000, 2**27])
        return self.some(
            lambda: self.one_of([base, base, 0]) + self.between(-1, spread), 12 * self._scale, 1
        )

    def wiring(self, m: int, c: int) -> Wiring:
        return self.some(lambda: self.subset(m, 2 * c)[:c], 8 * self._scale, 1)

    def tokens(self) -> list[str]:
        return self.some(self._word, 10 * self._scale)

    def _word(self) -> str:
        k = self.between(0, self.one_of([2, len(WORDS) + 2 + 5 * (self._scale - 1)]))
        return WORDS[k] if k < len(WORDS) else _LATER_WORDS[k - len(WORDS)]

    def vocabulary(self) -> list[str] | None:
        return list(dict.fromkeys(self.tokens())) if self.between(0, 2) == 2 else None

    def _weights(self, window: int) -> list[float] | None:
        if not self.between(0, 2):
            return None
        return [self.between(1, 8) / self.one_of([1, 256, 2**21]) for _ in range(window)]

    def _fan_in(self, m: int) -> int:
        """Wide KCs are rare, since a case that has many of them is slow."""
        return self.between(1, min(m, self.one_of([7, 7, 7, 70])))

    def request(self, stage: str) -> Json:
        self._scale, self._room = self.one_of(_SCALES), 2.0**31
        return {"stage": stage, **self._inputs(stage)}

    def _inputs(self, stage: str) -> Json:
        if stage in ("count", "count-documents"):
            texts = self.some(self.tokens, 2, 1)
            settings: Json = {"window": self.size(0, 4), "vocabulary": self.vocabulary()}
            if stage == "count":
                return {**settings, "chunks": texts}
            return {**settings, "weights": self._weights(settings["window"]), "documents": texts}
        if stage in ("flatten", "surprise"):
            f = {"f": self.one_of(["ln", "none", "ppmi"])} if stage == "flatten" else {}
            pns = self.some(lambda: (self.count(), self.count()), 5 * self._scale, 1)
            return {**f, "counts": [a for a, _ in pns], "context_totals": list(map(sum, pns))}
        if stage == "project":
            x = self.activations()
            return {"x": x, "M": self.wiring(len(x), self.between(1, min(70, 9 * self._scale)))}
        if stage == "winner-takes-all":
            if self.between(0, 4) == 4:  # hn is whole, where a float ceiling slips
                n = self.one_of([2, 25, 50, 100]) * self._scale
                return {"y": [1] * n, "h": [self.between(1, n - 1), n]}
            return {"y": self.activations(), "h": self.h()}
        if stage == "divergence":
            n = self.one_of([self.between(1, 8), self.size(1, 8)])
            hashes = self.some(lambda: self.subset(n, min(n, 30)), 6 * self._scale)
            return {"hashes": hashes, "n": n, "h": self.h()}
        if stage in ("eq1", "eq1-exact"):
            unit = self.one_of([1, 0.1, 1 / 3, 1.3e-12])
            V = self.some(lambda: float(self.between(0, 4) * unit), 3, 1)
            repeats = self.size(1, 1) * (1 if stage == "eq1" else self._scale * 4)
            return {"V": (V * repeats)[: 600 if stage == "eq1" else 40000]}
        if stage == "similarity":
            n = self.one_of([4, 200, 625]) * self._scale
            return {"a": self.subset(n, min(n, 2000)), "b": self.subset(n, min(n, 2000))}
        if stage == "nearest":
            n = self.size(1, 12)
            named = [[word, self.subset(n, min(n, 30))] for word in dict.fromkeys(self.tokens())]
            return {"a": self.subset(n, n), "hashes": named, "topn": self.size(0, 9)}
        if stage == "generator":
            return {"state": self.state(), "draws": self.size(0, 4)}
        m = self.size(1, 7)
        c = self._fan_in(m)
        if stage == "connect":
            return {"state": self.state(), "m": m, "n": self.size(1, 8), "c": c}
        if stage in RUNS:
            return self._run(stage, m, c)
        M = self.wiring(m, c)
        if stage in ("expand", "expand-random"):
            return {"state": self.state(), "M": M, "m": m, "c": c, "times": self.size(1, 6)}
        C = self.subset(len(M), len(M))
        if stage == "eq2":
            return {"M": M, "m": m, "C": C}
        F = self.one_of(F_over(M, C, m))
        return {"M": M, "m": m, "C": C, "t": self.one_of([self.t(), ratio(F)])}  # often F = t

    def _run(self, stage: str, m: int, c: int) -> Json:
        tuned = stage == "run-tuned"
        f = self.one_of(["ln", "ppmi", "none", *(["surprise"] * 2 if tuned else [])])
        if f == "none":
            self._room = 2.0**31 // c  # keeps the sums below 2^53 units
        settings: Json = {"f": f, "m": m, "c": c, "h": self.h(), "n": min(600, self.size(1, 24))}
        settings |= {"window": self.size(0, 3), "vocabulary": self.vocabulary()}
        steps = self._steps(settings["vocabulary"], tuned)
        if stage == "run-wired":
            m = max(m, len(contexts_of(steps, settings["vocabulary"])))
            M = self.wiring(m, c)
            return {**settings, "m": m, "n": len(M), "M": M, "steps": steps}
        if tuned:
            settings["growth"] = self.one_of(["richest", "random"])
            settings["contexts"] = self.tokens() if self.between(0, 1) else None
            settings["weights"] = self._weights(settings["window"])
        return {**settings, "seed": self.state(), "steps": steps}

    def _steps(self, vocabulary: list[str] | None, tuned: bool) -> list[Json]:
        known: dict[str, None] = {}
        ops = ["read", "read", "adapt", "hash", "hash", "observe"]
        if tuned:
            ops += ["end-document", "nearest", "hash-counts"]

        def step() -> Json:
            op = self.one_of(ops)
            if op == "read":
                tokens = self.some(self._word, self.one_of([10 * self._scale, 1]))
                known.update((w, None) for w in tokens if vocabulary is None or w in vocabulary)
                return {"op": op, "tokens": tokens}
            if op in ("observe", "hash-counts"):
                seen = dict(self.some(lambda: (self._word(), self.count()), 3))
                contexts = [list(pair) for pair in seen.items()]
                if op == "hash-counts":
                    return {"op": op, "contexts": contexts}
                word = self._word()
                known[word] = None
                return {"op": op, "word": word, "contexts": contexts}
            if op == "end-document":
                return {"op": op}
            if op == "nearest" and known:
                return {"op": op, "word": self.one_of(list(known)), "topn": self.size(0, 9)}
            words = self.some(lambda: self.one_of(list(known)), 3) if known else []
            if op == "adapt":
                return {"op": op, "t": self.t(), "words": self.one_of([None, words])}
            return {"op": "hash", "words": words}

        return [*self.some(step, 6), {"op": "hash", "words": list(known)[:30]}]


def full_size(stage: str) -> Json | None:
    """One fly of the paper's size, for the stages where size matters."""
    rng, words = SplitMix64(2020), [f"w{k}" for k in range(10000)]
    if stage in ("project", "winner-takes-all"):
        counts = [10**8 // (k + 1) + rng.next() % 50 for k in range(len(words))]
        M = connect(len(words), PAPER["n"], PAPER["c"], rng)
        if stage == "project":
            return {"stage": stage, "x": [c_i * UNIT + c_i for c_i in counts], "M": M}
        y = [int(y_j * UNIT) for y_j in project(flatten(counts), M)]
        return {"stage": stage, "y": y, "h": [8, 100]}
    if stage == "run-tuned":  # as many winners as the paper's 10,000 hashes have
        return {"stage": stage, **neighbours_twice(890)}
    if stage != "run":
        return None
    zipf = [words[rng.next() % 10 ** (1 + rng.next() % 4)] for _ in range(60000)]
    steps: list[Json] = [
        {"op": "read", "tokens": zipf + words[:9990]},
        {"op": "observe", "word": "w0", "contexts": [[word, 3 * 10**7] for word in words[:100]]},
        {"op": "adapt", "t": [5, 1], "words": words[:1000:25]},
        {"op": "read", "tokens": words[9990:]},
        {"op": "hash", "words": words[::999]},
    ]
    return {"stage": stage, **PAPER, "h": [8, 100], "seed": "1", "vocabulary": None, "steps": steps}
