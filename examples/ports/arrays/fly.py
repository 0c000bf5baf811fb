"""NumpyFly: a Fly whose counts, wiring and hashes are arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

import numpy as np

import fruitfly
from fruitfly import (
    Counts,
    Feedback,
    Flattening,
    Fly,
    Trace,
    Wiring,
    _as_value_error,
    _check_exact_sums,
    _checked_settings,
    _checked_state,
    _checked_wiring,
    _exact,
    _finish_loading,
    _flattening,
    _observations,
    _threshold,
    _whole,
    _word,
    _words,
)

from ...common.changes import GROUPS, say_slower
from ..counts import counts_are_floats
from ..packed import PackedFly
from ..port import Port, following
from . import steps
from .counts import CountsView, Row, Table
from .kernels import Array
from .network import Network
from .steps import UNIT
from .threads import in_batches

_BATCH = 64  # words hashed together
_DEFAULTS = fruitfly.Fly.__init__.__kwdefaults__ or {}


class NumpyFly(Port):
    """A Fly on arrays. It takes the same settings, gives the same answers, and has the same files.

    It shares none of Fly's state. A function given as f is fast only if it is made
    with `numba.vectorize`.

    >>> fly = NumpyFly(window=1)
    >>> fly.read("one cat sleeps one dog sleeps".split())
    >>> fly.counts["cat"], fly.most_similar("cat", topn=1)
    ({'one': 1, 'sleeps': 1}, [('dog', 1.0)])
    """

    @classmethod
    def or_packed(cls) -> Any:
        """This class, unless a step has changed that works on the module's dicts and lists."""
        changed = cls.changed_steps()
        if not changed & GROUPS["counting"]:
            return cls
        if cls.__name__ != "NumpyFly":  # a PackedFly would lack what the subclass has added
            raise ValueError(f"counting has been changed, so let {cls.__name__} extend PackedFly")
        say_slower(changed, "counting", "the packed engine takes over", "less text is quicker")
        return following(PackedFly, cls.module)

    def __new__(cls, **settings: Any) -> Any:
        kind = cls.or_packed()
        return super().__new__(cls) if kind is cls else kind(**settings)

    def __init__(self, **given: Any) -> None:
        if unknown := given.keys() - _DEFAULTS.keys():
            raise TypeError(f"a fly has no setting {min(unknown)!r}")
        settings = _checked_settings({**_DEFAULTS, **given})
        m = settings.pop("m")
        vars(self).update(settings)
        self._h = _exact("h", self.h)
        self._changed = self.changed_steps()
        self._as_written = self.hashes_as_written(self._changed, NumpyFly.trace)
        self._table = self._new_table(self.contexts or ())
        self._network = Network.connected(m, self.n, self.c, self.seed)
        self.record = {}
        self.remembered = {}  # hashes that the module's steps gave
        self._bits: dict[str, Array] = {}  # and those that ours gave
        self._hashed_at: object = None  # the counts and the wiring that both were made from

    def _new_table(self, contexts: Iterable[str]) -> Table:
        return Table(self.weights or [1] * self.window, self.vocabulary, contexts)

    # --- Looking -------------------------------------------------------------

    @property
    def m(self) -> int:
        return max(len(self._network.degree), len(self._table.pns))

    @property
    def pns(self) -> dict[str, int]:  # type: ignore[override]
        return self._table.pns

    @property
    def M(self) -> Wiring:
        return self._grown_network().M

    @M.setter
    def M(self, M: Wiring) -> None:
        self.rewire(M)

    @property
    def counts(self) -> Counts:  # type: ignore[override]
        return cast(Counts, CountsView(self._table, counts_are_floats(self.weights)))

    @property
    def context_totals(self) -> list[float]:
        totals = steps.plain_numbers(self._table.totals())
        if counts_are_floats(self.weights):
            totals = [float(total) if total else 0 for total in totals]
        return totals + [0] * (self.m - len(totals))

    def unconnected(self) -> list[str]:
        degree = self._grown_network().degree
        return [context for context, i in self.pns.items() if degree[i] == 0]

    def _grown_network(self) -> Network:
        """Growth does not depend on the counts, so it can wait until the wiring is needed."""
        if len(self._network.degree) < self.m:
            self._network = self._network.grown(self.m, self.growth)
        return self._network

    # --- Learning ------------------------------------------------------------

    def read(self, tokens: Iterable[str]) -> None:
        self._table.read(_words(tokens))

    def reader(self, words: Sequence[str]) -> Callable[[Any], None]:
        """`read`, for arrays of places in `words`. Place 0 is the end of a document."""
        self.read([])  # a fly that lacks its rules refuses here
        return self._table.reader(words)

    def admit(self, words: Iterable[str]) -> None:
        super().admit(words)
        self._table.count_only(self.vocabulary)

    def end_document(self) -> None:
        self._table.end_document()

    def observe(self, word: str, contexts: Mapping[str, float]) -> None:
        self._table.observe(_word(word), _observations(contexts))

    def rewire(self, M: Iterable[Iterable[int]]) -> None:
        slots = steps.slots_if_tidy(M, self.m, self.n, self.c)
        if slots is None:  # the module's check sorts it, or names the fault
            slots = steps.to_slots(_checked_wiring(M, self.m, self.n, self.c), self.c)
        self._network = self._grown_network().rewired(slots)

    def adapt(self, t: float | Fraction, words: Iterable[str] | None = None) -> Feedback:
        if first_steps := self._changed & {"adapt", "observed_activation"}:
            say_slower(first_steps, "feedback", "each round runs as written", "use fewer rounds")
            return super().adapt(t, words)
        t = _threshold(t)
        distinct = dict.fromkeys(self.counts if words is None else _words(words))
        P, V = steps.divergence(self.bits(distinct), self.n, float(self.h))
        if self._changed & GROUPS["feedback"]:
            return self._adapt_by_the_module(P.tolist(), t)
        cutoff, C = steps.most_divergent(V)
        slots = self._grown_network().slots.copy()
        freq, F = steps.overconnectivity(slots, C, self.m)
        deletions = steps.disconnect(slots, C, F, t)
        if deletions:
            self._network = self._network.rewired(slots)
        return Feedback(P.tolist(), V.tolist(), cutoff, C.tolist(), freq, F, deletions)

    def _adapt_by_the_module(self, P: list[float], t: Fraction) -> Feedback:
        """Fly.adapt from P on. Nearly all of a round's time goes into finding P."""
        ff, M = self.module, self.M
        V = [ff.kl_divergence(P_j, self.h) for P_j in P]
        C = ff.most_divergent(V)
        F = ff.F_over(M, C, self.m)
        kept = ff.disconnect(M, C, F, t)
        self.rewire(kept)
        deletions = [(j, i) for j in C for i in M[j] if i not in kept[j]]
        return Feedback(P, V, ff.cutoff(V), C, ff.freq(M, C, self.m), F, deletions)

    # --- Hashing -------------------------------------------------------------

    def inputs(self, words: Iterable[str], f: str | Flattening | None = None) -> Array:
        """x for each word, as a dense row: by the fly's own f, or by another."""
        self.hashes([])  # a fly that lacks its rules refuses here
        words, f = list(_words(words)), f or self.f
        _flattening(f)
        total = steps.exact_sum(self._table.totals())
        X = np.zeros((len(words), self.m))
        for dense, word in zip(X, words):
            if self._as_written:
                dense[:] = self.module.flatten(self._dense_counts(word), f, self.context_totals)
            else:
                pns, x = self._flattened(self._table.rows[word], f, total)
                dense[pns] = x / UNIT
        return X

    def bits(self, words: Iterable[str]) -> Array:
        """The words' hashes as rows of bits packed into uint64s. Many at once is fastest."""
        words = list(_words(words))
        if self._hashes_otherwise():
            hashes = self.hashes(words)
            return steps.pack([hashes[word] for word in words], self.n)
        return np.array(self._own_bits(words), np.uint64).reshape(len(words), -(-self.n // 64))

    def hashes(self, words: Iterable[str]) -> dict[str, list[int]]:
        words = list(_words(words))
        if self._as_written:
            self._drop_stale_hashes()
            return super().hashes(words)
        rows = self._own_bits(words)
        return {word: self._kcs[steps.ones(row)].tolist() for word, row in zip(words, rows)}

    @cached_property
    def _kcs(self) -> Array:
        """Python's own numbers, for all the hashes to share."""
        return np.arange(self.n).astype(object)

    def _hashes_otherwise(self) -> bool:
        """Whether the module's steps hash, or something has taken the place of `hashes`."""
        return self._as_written or getattr(self.hashes, "__func__", None) is not NumpyFly.hashes

    def _drop_stale_hashes(self) -> None:
        self._table.settle()
        now = self._table.version, self._grown_network()
        if now != self._hashed_at:
            self.remembered.clear()
            self._bits.clear()
            self._hashed_at = now

    def _own_bits(self, words: list[str]) -> list[Array]:
        self._drop_stale_hashes()
        new = [word for word in dict.fromkeys(words) if word not in self._bits]
        is_worth_threads = self.n * self.c > 500_000
        self._bits.update(in_batches(self._new_bits, new, _BATCH, is_worth_threads))
        return [self._bits[word] for word in words]

    def _new_bits(self, words: list[str]) -> list[Array]:
        ys = self._project([self._table.rows[word] for word in words], words)
        return [self._winners(y) for y in ys]

    def hash_counts(self, contexts: Mapping[str, float]) -> list[int]:
        if self._as_written:
            return super().hash_counts(contexts)
        seen = _observations(contexts)
        known = {self.pns[context]: c_i for context, c_i in seen.items() if context in self.pns}
        row = np.array(list(known), np.int32), np.array(list(known.values()), float)
        [y] = self._project([row], [None])
        return steps.unpack(self._winners(y))

    def trace(self, word: str) -> Trace:
        if self._as_written:
            return super().trace(word)
        counts = self._dense_counts(word)
        [y] = self._project([self._table.rows[word]], [word])
        x, winners = self.inputs([word])[0].tolist(), steps.unpack(self._winners(y))
        return Trace(counts, x, (y / UNIT).tolist(), winners)

    def similarity(self, a: str, b: str) -> float:
        if self._changed & GROUPS["comparing"]:
            return super().similarity(a, b)
        bits = self.bits([a, b])
        return float(steps.cosines(bits[:1], bits[1])[0])

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        if self._changed & GROUPS["comparing"]:
            return super().most_similar(word, topn)
        topn = _whole("topn", topn, 0)
        query = self.bits([word])[0]
        others = sorted(other for other in self.counts if other != word)
        return steps.nearest(others, self.bits(others), query, topn)

    def _dense_counts(self, word: str) -> list[float]:
        counts: list[float] = [0] * self.m
        for context, c_i in self.counts[word].items():
            counts[self.pns[context]] = c_i
        return counts

    def _flattened(self, row: Row, f: str | Flattening, total: float) -> Row:
        pns, counts = row
        return pns, steps.flatten(f, counts, self._table.totals()[pns], total)

    def _project(self, rows: Sequence[Row], words: Sequence[str | None]) -> Iterator[Array]:
        total = steps.exact_sum(self._table.totals())
        flattened = [self._flattened(row, self.f, total) for row in rows]
        for word, (_, x) in zip(words, flattened):
            _check_exact_sums(float(np.abs(x).max(initial=0)) / UNIT, self.c, word)
        return self._grown_network().project(flattened)

    def _winners(self, y: Array) -> Array:
        return cast(Array, steps.winner_takes_all(y[None], self._h)[0])

    # --- Saving --------------------------------------------------------------

    def state(self) -> dict[str, Any]:
        return {**NumpyFly.state_in_arrays(self), "counts": dict(self.counts)}

    def state_in_arrays(self) -> dict[str, Any]:
        """As `state`, but a word's counts are two arrays: its PNs, and how often it met each.

        They are the fly's own arrays, so do not change them.
        """
        self._table.settle()
        network = self._grown_network()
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
            "seed": str(self.seed),
            "generator": str(network.generator),
            "vocabulary": None if self.vocabulary is None else sorted(self.vocabulary),
            "growth": self.growth,
            "contexts_at_birth": None if self.contexts is None else len(self.contexts),
            "weights": None if self.weights is None else list(self.weights),
            "recent": self._table.recent(),
            "contexts": list(self.pns),
            "context_totals": self.context_totals,
            "M": steps.to_wiring(network.slots),
            "counts": dict(self._table.rows),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any], f: Flattening | None = None) -> Fly:
        def observe_all(fly: NumpyFly) -> None:
            for word, row in state["counts"].items():
                fly.observe(word, row)

        kind: type[Fly] = cls.or_packed()
        return cls._restored(state, f, observe_all) if kind is cls else kind.from_state(state, f)

    @classmethod
    def from_state_in_arrays(
        cls, state: Mapping[str, Any], f: Flattening | None = None
    ) -> NumpyFly:
        """Go on from `state_in_arrays`. Any arrays that NumPy can view will do."""
        without_counts = {**state, "counts": {word: {} for word in state["counts"]}}
        return cls._restored(without_counts, f, lambda fly: fly._table.fill(state["counts"]))

    @classmethod
    def _restored(
        cls, state: Mapping[str, Any], f: Flattening | None, fill: Callable[[NumpyFly], None]
    ) -> NumpyFly:
        fly = cls(**_checked_state(state, f))
        slots = steps.to_slots([sorted(M_j) for M_j in state["M"]], fly.c)
        degree = steps.connectivity(slots, state["m"])
        fly._network = Network(slots, degree, int(state["generator"]))
        fly._table = fly._new_table(map(_word, state["contexts"]))
        with _as_value_error():
            fill(fly)
            _finish_loading(fly, state)
        fly._table.resume_after(state["recent"])
        return fly
