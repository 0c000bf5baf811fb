"""Ports with a faulty shortcut, cache or buffer. The tests show that the cases catch each.

A real port would have other constants, so the checker does not try to recognise these.
"""

from __future__ import annotations

import math
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable
from contextlib import contextmanager
from functools import cmp_to_key, partial
from itertools import groupby
from typing import Any, NamedTuple

from examples.oracle.broken import signed, unsigned, wrong
from examples.oracle.diagnosis.stepwise import Generator, Stepwise, StepwiseFly
from examples.oracle.reference import RUNS
from fruitfly import SplitMix64, Wiring, connect

_WTA = "winner-takes-all"


class Change(NamedTuple):
    """What one step of a run did, for deciding whether a cached hash still holds."""

    step: dict
    rows: set[str]  # the words whose counts changed
    grew: bool


class Hasty(Stepwise):
    """Stepwise with caches, and with the further parts that a fast port would replace."""

    def __init__(self, **replacements):
        super().__init__(**replacements)
        self.Fly = partial(_CachingFly, self)

    def sums(self, x, M):
        return super().project(x, M)["y"]

    def project(self, x, M):
        return {"y": self.sums(x, M)}

    def strongest(self, active, k, y):
        return super().first_k(super().ranked(active, y), k, y)

    def first_k(self, ranked, k, y):
        is_replaced = "strongest" in vars(self)
        return self.strongest(sorted(ranked), k, y) if is_replaced else ranked[:k]

    def known(self, vocabulary):
        return vocabulary

    def chunks_read(self, chunks):
        return chunks

    def count(self, window, vocabulary, chunks):
        return super().count(
            window, vocabulary and self.known(vocabulary), self.chunks_read(chunks)
        )

    def given_wiring(self, M, m, c):
        return M

    def run_wired(self, steps, M, **settings):
        M = self.given_wiring(M, settings["m"], settings["c"])
        return super().run_wired(steps, M, **settings)

    def is_fresh(self, word, since, f):
        """Whether a word's cached hash may be used, after these changes."""
        return not since

    def recalled(self, winners, stored_since):
        """A cached hash, after so many more numbers have gone into the cache."""
        return winners

    def are_neighbours_fresh(self, since):
        return not since

    def hash_all(self, words, hash_one):
        return [hash_one(word) for word in words]

    def skips_round(self, C, last_C):
        return False


class _CachingFly(StepwiseFly):
    def __init__(self, parts, **given):
        super().__init__(parts, **given)
        self.changes, self.cache, self.neighbours, self.stored, self.last_C = [], {}, {}, 0, None

    @contextmanager
    def _change(self, near, **step):
        m, before = len(self.degree), {word: dict(self.counts.get(word, {})) for word in near}
        yield
        rows = {word for word, row in before.items() if self.counts.get(word, {}) != row}
        self.changes.append(Change(step, rows, grew=len(self.degree) > m))

    def read(self, tokens):
        with self._change({*self.recent[-self.window :], *tokens}, op="read", tokens=tokens):
            super().read(tokens)

    def observe(self, word, contexts):
        with self._change([word], op="observe", word=word):
            super().observe(word, contexts)

    def adapt(self, t, words):
        wiring = self.M, self.degree
        with self._change([], op="adapt", words=words):
            done = super().adapt(t, words)
        if self.parts.skips_round(done.C, self.last_C):
            (self.M, self.degree), done.deletions = wiring, []
        self.last_C = done.C
        return done

    def hash(self, word):
        if word in self.cache:
            winners, seen, stored = self.cache[word]
            if self.parts.is_fresh(word, self.changes[seen:], self.f):
                return self.parts.recalled(winners, self.stored - stored)
        winners = super().hash(word)
        self.cache[word] = winners, len(self.changes), self.stored
        self.stored += len(winners)
        return winners

    def hashes(self, words):
        return dict(zip(words, self.parts.hash_all(words, self.hash)))

    def most_similar(self, word, topn):
        found, seen = self.neighbours.get((word, topn), (None, 0))
        if found is None or not self.parts.are_neighbours_fresh(self.changes[seen:]):
            found = super().most_similar(word, topn)
            self.neighbours[word, topn] = found, len(self.changes)
        return found


def _in_blocks_of(size):
    return lambda chunks: [c[k : k + size] for c in chunks for k in range(0, len(c), size)]


def _by_checksum() -> Callable[[str], str]:
    first: dict[int, str] = {}
    return lambda word: first.setdefault(zlib.crc32(word.encode()), word)


def _by_first_letters() -> Callable[[str], str]:
    """Words of up to 100 characters are known by their length and their first 16."""
    first: dict[object, str] = {}
    return lambda word: first.setdefault((len(word), word[:16]) if len(word) <= 100 else word, word)


def _found_by_bisection(vocabulary):
    places = [bisect_left(vocabulary, word) for word in vocabulary]
    return [word for word, place in zip(vocabulary, places) if vocabulary[place:][:1] == [word]]


def _unstable_when_long(active: list[int], y: list[int]) -> list[int]:
    return sorted(active if len(y) <= 16 else reversed(active), key=lambda j: -y[j])


def _sample_with_short_mask(rng: Generator, m: int, c: int) -> list[int]:
    chosen: list[int] = []
    while len(chosen) < c:
        i = rng.next() % m
        if i >= 64 or i not in chosen:
            chosen.append(i)
    return chosen


def _strongest(kcs: Iterable[int], k: int, y: list[int]) -> list[int]:
    return sorted(kcs, key=lambda j: (-y[j], j))[:k]


def _best_of_each_block(active: list[int], k: int, y: list[int]) -> list[int]:
    """Each block of 1,024 KCs sends up three times its even share of the winners."""
    share = -(-3 * k * 1024 // len(y))
    blocks = groupby(active, key=lambda j: j // 1024)
    return _strongest([j for _, block in blocks for j in _strongest(block, share, y)], k, y)


def _above_a_sample(active: list[int], k: int, y: list[int]) -> list[int]:
    """Every 16th KC sets a bar that about 2k should reach. Nothing checks that k do."""
    sample = sorted(y[::16], reverse=True)
    place = k // 8 + 32
    bar = sample[place] if place < len(sample) else 0
    return _strongest([j for j in active if y[j] >= bar], k, y)


def _by_bins(active: list[int], k: int, y: list[int]) -> list[int]:
    """Among 1,024 KCs or more, y is sorted into 65,536 bins, and taken for equal within one."""
    width = max(y) // 2**16 + 1 if len(y) >= 1024 else 1
    return _strongest(active, k, [y_j // width for y_j in y])


def _strongest_pns_only(x: list[int], M: Wiring) -> list[int]:
    kept = set(sorted(range(len(x)), key=lambda i: -x[i])[:256])
    return [sum(x[i] for i in M_j if i in kept) for M_j in M]


def _index_with(room: Callable[[float], float]) -> Callable[[list[int], Wiring], list[int]]:
    """An index from PNs to KCs. A PN's room in it follows from the mean number of KCs."""

    def sums(x: list[int], M: Wiring) -> list[int]:
        y, listed, most = [0] * len(M), [0] * len(x), room(sum(map(len, M)) / len(x))
        for j, M_j in enumerate(M):
            for i in M_j:
                listed[i] += 1
                y[j] += x[i] if listed[i] <= most else 0
        return y

    return sums


def _whole_batches(rounds: list[list[list[int]]]) -> list[list[int]]:
    hashes = rounds[-1]
    return hashes[: len(hashes) // 512 * 512] or hashes


def _as_threads_finish(words: list[str], hash_one: Callable[[str], list[int]]) -> list[list[int]]:
    half = len(words) // 2 if len(words) >= 64 else 0
    return [hash_one(word) for word in words[half:] + words[:half]]


def _stale_across(op: str) -> Callable[[str, list[Change], str], bool]:
    return lambda word, since, f: all(change.step["op"] == op for change in since)


def _cache(ignoring: str) -> Callable[[str, list[Change], str], bool]:
    """A cache that drops only the hashes that a step affects, and overlooks one way to."""

    def affects(change: Change, word: str, f: str) -> bool:
        step = change.step
        is_named = word in step.get("tokens", [step.get("word")])
        is_judged = step["op"] == "adapt" and (step["words"] is None or word in step["words"])
        totals_changed = f in ("ppmi", "surprise") and bool(change.rows)
        ways = {
            "own counts": word in change.rows and is_named,
            "the last window": word in change.rows and not is_named,
            "totals by reading": totals_changed and step["op"] == "read",
            "totals by observing": totals_changed and step["op"] == "observe",
            "growth": change.grew,
            "feedback on it": is_judged,
            "feedback on others": step["op"] == "adapt" and not is_judged,
        }
        return any(does for way, does in ways.items() if not way.startswith(ignoring))

    return lambda word, since, f: not any(affects(change, word, f) for change in since)


def _ppmi_in(narrow: Callable[[Any], Any]) -> Callable[..., float]:
    def ppmi(count: float, word_total: float, context_total: float, total: float) -> float:
        above, below = narrow(count * total), narrow(word_total * context_total)
        return math.log(above / below) if above > below > 0 else 0.0

    return ppmi


# fmt: off
SHORTCUTS = {
    "ring-of-8": wrong("count", None, "the window holds at most 8 places",
        window=lambda window: min(window, 8)),
    "ring-of-64": wrong("count", None, "the window holds at most 64 places",
        window=lambda window: min(window, 64)),
    "long-chunk-cut": wrong("count", None, "the number of tokens is held in 16 bits",
        chunks_read=lambda chunks: [tokens[: len(tokens) % 2**16] for tokens in chunks]),
    "word-buffer": wrong("count", None, "words are cut to 63 characters",
        spelling=lambda word: word[:63]),
    "words-by-checksum": wrong("count", None, "words with one CRC-32 are taken for one word",
        spelling=_by_checksum()),
    "vocabulary-bisected": wrong("count", None, "the vocabulary is taken to be sorted",
        known=_found_by_bisection),
    "first-letters": wrong("count", None, "a word is known by its length and its first letters",
        spelling=_by_first_letters()),
    "long-read-cut": wrong("count", "R13", "the window is emptied every 131,072 tokens",
        chunks_read=lambda chunks: _in_blocks_of(2**17)([sum(chunks, [])]),
        empties_window=lambda op, tokens: True),
    "log-table-short": wrong("flatten", None, "a table of logarithms ends at 65,535",
        ln=lambda count: math.log(1 + min(count, 65535))),
    "slots-of-32": wrong("project", None, "a KC has room for 32 PNs",
        add_up=lambda terms: sum(terms[:32])),
    "short-index": wrong("project", None, "an index has room for 1,024 KCs of each PN",
        sums=_index_with(room=lambda mean: 1024)),
    "twice-the-mean": wrong("project", None, "an index has room for twice a PN's share of KCs",
        sums=_index_with(room=lambda mean: 2 * mean + 16)),
    "unstable-sort": wrong(_WTA, "R4", "the sort is stable only for short lists",
        ranked=_unstable_when_long),
    "ceiling-with-slack": wrong(_WTA, "R3", "hn is lowered a little before it is rounded up",
        how_many_win=lambda h, n: math.ceil(float(h) * n - 1e-5)),
    "best-of-blocks": wrong(_WTA, None, "each block of KCs may hold only so many of the winners",
        strongest=_best_of_each_block),
    "sampled-bar": wrong(_WTA, None, "winners must reach a bar that a sample of the KCs sets",
        strongest=_above_a_sample),
    "binned-y": wrong(_WTA, None, "many KCs are ranked by a histogram of y", strongest=_by_bins),
    "F-with-slack": wrong("disconnect", "R11", "F is compared with a tolerance",
        is_over=lambda pn, t: float(pn.F) >= float(t) - 1e-9),
    "short-bitset": wrong("similarity", None, "a hash is a set of 32,768 bits",
        in_both=lambda a, b: len({j for j in a if j < 2**15} & set(b))),
    "chosen-in-64-bits": wrong("connect", "R7", "a mask of 64 bits remembers what is chosen",
        pns_at_birth=_sample_with_short_mask),
    "stale-hashes": wrong("run", None, "hashes stay cached across feedback",
        is_fresh=_stale_across("adapt")),
    "stale-after-read": wrong("run", None, "hashes stay cached across a read",
        is_fresh=_stale_across("read")),
    "stale-after-observe": wrong("run", None, "hashes stay cached across an observe",
        is_fresh=_stale_across("observe")),
    "stale-after-empty-read": wrong("run", None, "an empty read marks the cached hashes as fresh",
        is_fresh=lambda word, since, f: not since or since[-1].step.get("tokens") == []),
    "stale-ppmi": wrong("run", None, "cached PPMI hashes ignore changed totals",
        is_fresh=_cache(ignoring="totals")),
    "stale-ppmi-observed": wrong("run", None, "cached PPMI hashes ignore another word's observe",
        is_fresh=_cache(ignoring="totals by observing")),
    "stale-after-growth": wrong("run", None, "cached hashes ignore a new PN",
        is_fresh=_cache(ignoring="growth")),
    "stale-in-window": wrong("run", None, "a read leaves cached the words of the window before it",
        is_fresh=_cache(ignoring="the last window")),
    "stale-unjudged": wrong("run", None, "feedback leaves cached the words that it did not judge",
        is_fresh=_cache(ignoring="feedback on others")),
    "last-batch-dropped": wrong("run", None, "feedback drops the last, partial batch of 512 words",
        hashes_judged=_whole_batches),
    "strongest-pns-only": wrong("run", None, "only a word's 256 strongest PNs are projected",
        sums=_strongest_pns_only),
    "thread-order": wrong("run", None, "many hashes come back in the order of the threads' ending",
        hash_all=_as_threads_finish),
    "same-C-skipped": wrong("run", None, "feedback is skipped if C is the same as last time",
        skips_round=lambda C, last_C: last_C == C),
    "ring-of-numbers": wrong("run", None, "cached hashes are overwritten after 2^20 numbers",
        recalled=lambda winners, stored_since: winners if stored_since <= 2**20 else winners[1:]),
    "own-wiring": wrong("run-wired", None, "the given wiring is ignored",
        given_wiring=lambda M, m, c: connect(m, len(M), c, SplitMix64(0))),
    "stale-neighbours": wrong("run-tuned", None, "neighbours are remembered across feedback",
        are_neighbours_fresh=lambda since: all(change.step["op"] == "adapt" for change in since)),
    "uint32-ppmi": wrong("flatten", None, "PPMI's products overflow 32 bits",
        ppmi=_ppmi_in(unsigned(32))),
    "int64-ppmi": wrong("flatten", None, "PPMI's products overflow signed 64 bits",
        ppmi=_ppmi_in(signed(64))),
    "packed-sort-key": wrong(_WTA, None, "y and the KC are packed into one 64-bit sort key",
        ranked=lambda active, y: sorted(active, key=lambda j: -unsigned(48)(y[j]))),
    "int32-comparison": wrong(_WTA, None, "the sort compares by a difference in 32 bits",
        ranked=lambda active, y: sorted(active, key=cmp_to_key(
            lambda a, b: signed(32)(y[b] - y[a])))),
}
# fmt: on


def shortcut(name):
    """One whose first stage is a run has right single stages."""
    mistake = SHORTCUTS[name]
    port, right = Hasty(**mistake.replacements), Stepwise()

    def answer(request):
        is_spared = mistake.stage in RUNS and request["stage"] not in RUNS
        return (right if is_spared else port).answer(request)

    return answer
