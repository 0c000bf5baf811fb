"""NumpyFly's counts: a sparse row for each word, and the tokens that wait to be counted.

Reading only notes each token's PN. Counting is put off until many tokens wait or the
counts are needed, since a long text is counted much faster than its sentences are.

Ctrl-C can stop any line. So a change is first written down whole, in one assignment,
and then carried out by steps that do no harm if they are done twice. Whoever comes
next finishes it.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from fruitfly import Counts, _word

from .kernels import Array, count_row, group
from .steps import plain_numbers
from .threads import in_batches

Row = tuple[Array, Array]  # a word's PNs in the order that it met them, and their counts

_CHUNK = 1 << 23  # tokens counted together
_WORDS = 128  # counted by one thread at a time
_UNKNOWN, _END = -2, -1  # among PNs: a word outside the vocabulary, and a document's end
_NEW = -3  # and a word that has not been looked up yet
_NO_ROW: Row = (np.empty(0, np.int32), np.empty(0))


def _add_up_exactly(amounts: Array) -> bool:
    """Whole 256ths do, in any order, while their sums are below 2^44."""
    in_256ths = amounts * 256
    return bool((in_256ths == in_256ths.round()).all() and amounts.sum() < 2**44)


class _Numbering(dict[str, int]):
    """Token -> PN. Only a token's first occurrence runs any Python."""

    def __init__(
        self, pns: dict[str, int], rows: dict[str, Row], vocabulary: frozenset[str] | None
    ) -> None:
        self._pns, self._rows, self.vocabulary = pns, rows, vocabulary

    def __missing__(self, token: str) -> int:
        word, i = _word(token), _UNKNOWN
        if self.vocabulary is None or word in self.vocabulary:
            i = self._pns.setdefault(word, len(self._pns))
            self._rows.setdefault(word, _NO_ROW)
        self[word] = i
        return i


class _Change(NamedTuple):
    """A word's new row, and the new totals of some PNs."""

    word: str
    row: Row
    pns: int | Array
    totals: float | Array


class _Chunk(NamedTuple):
    """Tokens that are being counted, a word at a time."""

    ids: Array  # the window before them, and then the tokens
    old: int  # the length of that window
    recent: list[int]  # the window after them
    places: dict[str, Array]  # where each word stands, until it has been counted


class Table:
    """The counts and the numbering of PNs. Call `settle` before looking at `rows`."""

    def __init__(
        self, weights: Sequence[float], vocabulary: frozenset[str] | None, contexts: Iterable[str]
    ) -> None:
        self.pns = {context: i for i, context in enumerate(contexts)}
        self.rows: dict[str, Row] = {}
        self._totals = np.zeros(len(self.pns))  # by PN, kept up while counting
        self._totals_summed_at = 0  # the version at which they were last summed afresh
        self._weights = np.array(weights, float)
        self._is_exact = _add_up_exactly(self._weights)
        self.count_only(vocabulary)
        self._names: list[str] = []
        self._recent: list[int] = []  # the last window of the tokens that are counted
        self._waiting = array("i")  # the tokens after them
        self._chunk: _Chunk | None = None
        self._change: _Change | None = None
        self.version = 0  # it goes up before any count changes

    def count_only(self, vocabulary: frozenset[str] | None) -> None:
        self._numbering = _Numbering(self.pns, self.rows, vocabulary)

    def read(self, tokens: Iterable[str]) -> None:
        self._finish()
        ids = map(self._numbering.__getitem__, tokens)
        for first in ids:  # once per chunk
            self._waiting.append(first)
            self._waiting.extend(islice(ids, max(0, _CHUNK - len(self._waiting))))
            if len(self._waiting) >= _CHUNK:
                self.settle()

    def reader(self, words: Sequence[str]) -> Callable[[Any], None]:
        """A function that reads tokens given as places in `words`, where 0 ends a document."""
        vocabulary = self._numbering.vocabulary
        pns = np.full(len(words), _NEW, np.int32)  # by place
        if vocabulary is not None:
            pns[[word not in vocabulary for word in words]] = _UNKNOWN
        pns[0] = _END

        def read(places: Any) -> None:
            self._finish()
            if len(self._waiting) >= _CHUNK:
                self.settle()
            ids = pns.take(places)
            if (is_new := ids == _NEW).any():
                new, first = np.unique(np.asarray(places)[is_new], return_index=True)
                for place in new[first.argsort()]:
                    pns[place] = self._numbering[words[place]]
                ids = pns.take(places)
            self._waiting.frombytes(ids.tobytes())

        return read

    def end_document(self) -> None:
        self._finish()
        self._waiting.append(_END)

    def observe(self, word: str, seen: Mapping[str, float]) -> None:
        self.settle()
        pns = np.array([self.pns.setdefault(context, len(self.pns)) for context in seen], np.int32)
        added = np.array(list(seen.values()), float)
        self._is_exact &= _add_up_exactly(added)
        self.settle()  # new PNs need totals
        old_pns, old_counts = self.rows.get(word, _NO_ROW)
        dense = np.zeros(len(self.pns))
        dense[old_pns] = old_counts
        met = np.concatenate([old_pns, pns[dense[pns] == 0]])
        dense[pns] += added
        self._change = _Change(word, (met, dense[met]), pns, self._totals[pns] + added)
        self._apply_change()

    def fill(self, rows: Mapping[str, tuple[Any, Any]]) -> None:
        """Give an empty table these rows of PNs and counts, once they have been checked."""
        places = np.empty(len(self.pns), np.int64)
        for word, (given_pns, given_counts) in rows.items():
            pns, counts = np.asarray(given_pns, np.int64), np.asarray(given_counts, float)
            if len(pns) != len(counts) or not ((pns >= 0) & (pns < len(self.pns))).all():
                raise ValueError("it counts a context that has no PN")
            if not ((counts >= 1e-100) & (counts <= 2**53)).all():
                raise ValueError(f"the counts of {word!r} must be from 1e-100 to 2^53")
            places[pns] = in_turn = np.arange(len(pns))
            if (places[pns] != in_turn).any():  # a PN that comes twice keeps only its later place
                raise ValueError(f"it counts a context of {word!r} twice")
            self.rows[_word(word)] = pns.astype(np.int32), counts
            self._is_exact &= _add_up_exactly(counts)
            self._totals[pns] += counts
        self.version += 1

    def settle(self) -> None:
        """Count every token that waits."""
        self._finish()
        if len(self._totals) < len(self.pns):
            self._totals = np.append(self._totals, np.zeros(len(self.pns) - len(self._totals)))
        if self._waiting:
            self._chunk = self._new_chunk()
            self._finish()

    def totals(self) -> Array:
        """Each context's total. Those that may have been rounded are summed as Fly sums them."""
        self.settle()
        may_be_rounded = not self._is_exact or self._totals.max(initial=0) >= 2**44
        if may_be_rounded and self._totals_summed_at != self.version:
            totals = np.zeros(len(self.pns))
            for pns, counts in self.rows.values():
                totals[pns] += counts
            self._totals, self._totals_summed_at = totals, self.version
        return self._totals

    def names(self) -> list[str]:
        """The context of each PN that has one."""
        if len(self._names) != len(self.pns):
            self._names = list(self.pns)
        return self._names

    def recent(self) -> list[str | None]:
        """The last window, with None for a word outside the vocabulary."""
        self.settle()
        return [None if i == _UNKNOWN else self.names()[i] for i in self._recent]

    def resume_after(self, recent: Iterable[str | None]) -> None:
        self._recent = [_UNKNOWN if word is None else self.pns[word] for word in recent]

    def _new_chunk(self) -> _Chunk:
        m, names = len(self.pns), self.names()
        ids = np.concatenate([np.array(self._recent, np.int32), self._waiting])
        recent = ids[max(0, len(ids) - len(self._weights)) :].tolist()
        while _END in recent:
            del recent[: recent.index(_END) + 1]
        ids[ids < 0] += m + 2  # the kernels want m for _UNKNOWN, and m + 1 for _END
        places, starts = group(ids, m)
        present = np.flatnonzero(np.diff(starts[: m + 1])).tolist()
        by_word = {names[i]: places[starts[i] : starts[i + 1]] for i in present}
        return _Chunk(ids, len(self._recent), recent, by_word)

    def _finish(self) -> None:
        """Carry out what has been written down."""
        self._apply_change()
        if self._chunk is None:
            return
        ids, old, self._recent, places = self._chunk
        del self._waiting[:]

        def new_rows(batch: list[str]) -> list[tuple[Row, float]]:
            scratch = np.zeros(len(self.pns) + 1), np.empty(len(self.pns) + 1, np.int32)
            rows = [(places[word], self.rows.get(word, _NO_ROW)) for word in batch]
            return [count_row(ids, at, old, self._weights, row, *scratch) for at, row in rows]

        is_worth_threads = len(self._weights) > 10  # they cost some time and memory
        words = sorted(places, key=lambda word: self.pns[word] % 64)  # frequent ones spread out
        for word, (row, added) in in_batches(new_rows, words, _WORDS, is_worth_threads):
            if is_worth_threads:  # a copy fills the gaps in this thread's own memory
                row = row[0].copy(), row[1].copy()
            # Windows are symmetric, so a word's total as a context grows as its row does.
            i = self.pns[word]
            self._change = _Change(word, row, i, self._totals[i] + added)
            self._apply_change()
        if len(self._numbering) > len(self.pns) + 10**5:
            self._numbering.clear()  # or words outside the vocabulary would pile up
        self._chunk = None

    def _apply_change(self) -> None:
        if self._change is None:
            return
        word, row, pns, totals = self._change
        self.version += 1
        self.rows[word] = row
        self._totals[pns] = totals
        if self._chunk is not None:
            self._chunk.places.pop(word, None)
        self._change = None


class CountsView(Mapping[str, dict[str, float]]):
    """`fly.counts`, which builds a word's dict when it is looked at. A copy is a plain dict."""

    def __init__(self, table: Table, as_floats: bool) -> None:
        self._table, self._as_floats = table, as_floats

    def rows(self) -> dict[str, Row]:
        """The table's own arrays, which are not to be changed."""
        self._table.settle()
        return self._table.rows

    def __getitem__(self, word: str) -> dict[str, float]:
        pns, counts = self.rows()[word]
        contexts = map(self._table.names().__getitem__, pns.tolist())
        return dict(zip(contexts, counts.tolist() if self._as_floats else plain_numbers(counts)))

    def __contains__(self, word: object) -> bool:
        return word in self.rows()

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows())

    def __len__(self) -> int:
        return len(self.rows())

    def copy(self) -> Counts:
        return dict(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)

    def __repr__(self) -> str:
        return repr(self.copy())
