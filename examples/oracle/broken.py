"""Ports that are wrong on purpose. `broken.py NAME` speaks the protocol; `broken.py` lists them.

Each is the port of stepwise.py with one part replaced. The tests use them to show
that the vectors catch every one, and check.py to recognise a real port's mistake.
"""

from __future__ import annotations

import math
import sys
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, cmp_to_key, reduce
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import SplitMix64, Wiring, connect

from .diagnosis.stepwise import Change, Generator, Stepwise, kl_term, without
from .reference import RUNS, Json, Reference, serve


class Mistake(NamedTuple):
    stage: str  # the first that shows it
    reading: str | None
    what: str
    replacements: dict[str, Callable[..., Any]]  # the arguments of Stepwise


def _wrong(stage: str, reading: str | None, what: str, **parts: Callable[..., Any]) -> Mistake:
    return Mistake(stage, reading, what, parts)


# --- C's types. An integer's wraps around, and here keeps its fraction. ---


def _float32(value: float) -> float:
    return array("f", [value])[0]


def unsigned(bits: int) -> Callable[[Any], Any]:
    return lambda value: value % 2**bits


def signed(bits: int) -> Callable[[Any], Any]:
    return lambda value: (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


_uint8, _uint16, _uint32 = map(unsigned, [8, 16, 32])
_int16, _int32, _int64 = map(signed, [16, 32, 64])


# --- Replacements that take more than a line ---


def _float32_sum(terms: list[int]) -> int:
    return int(reduce(lambda total, term: _float32(total + _float32(term)), terms, 0.0))


def plain_sum(values: Iterable[float]) -> float:
    return reduce(lambda total, value: total + value, values, 0.0)  # sum() compensates since 3.12


def _ppmi_in(narrow: Callable[[Any], Any]) -> Callable[..., float]:
    def ppmi(count: float, word_total: float, context_total: float, total: float) -> float:
        above, below = narrow(count * total), narrow(word_total * context_total)
        return math.log(above / below) if above > below > 0 else 0.0

    return ppmi


def _by_checksum() -> Callable[[str], str]:
    first: dict[int, str] = {}
    return lambda word: first.setdefault(zlib.crc32(word.encode()), word)


def _bisected(word: str, vocabulary: dict[str, None]) -> bool:
    listed = list(vocabulary)
    place = bisect_left(listed, word)
    return listed[place : place + 1] == [word]


def _unstable_when_long(active: list[int], y: list[int]) -> list[int]:
    return sorted(active if len(y) <= 16 else reversed(active), key=lambda j: -y[j])


def _with_all_ties(ranked: list[int], k: int, y: list[int]) -> list[int]:
    return ranked[:k] + [j for j in ranked[k:] if y[j] == y[ranked[k - 1]]]


def _cut_one_by_one(M: Wiring, C: list[int], judge: Callable[[Wiring], set[int]]) -> Wiring:
    for j in C:
        M = without(M, [j], judge(M))
    return M


def _cut_and_skip(M: Wiring, C: list[int], judge: Callable[[Wiring], set[int]]) -> Wiring:
    over, M = judge(M), [list(M_j) for M_j in M]
    for j in C:
        for i in M[j]:
            if i in over:
                M[j].remove(i)
    return M


def _sample_with_short_mask(rng: Generator, m: int, c: int) -> list[int]:
    chosen: list[int] = []
    while len(chosen) < c:
        i = rng.draw() % m
        if i >= 64 or i not in chosen:
            chosen.append(i)
    return chosen


def _by_first_letters() -> Callable[[str], str]:
    """Words of up to 100 characters are known by their length and their first 16."""
    first: dict[object, str] = {}
    return lambda word: first.setdefault((len(word), word[:16]) if len(word) <= 100 else word, word)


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


def _short_lists_of_kcs(x: list[int], M: Wiring) -> list[int]:
    """An index from PNs to KCs, in which a PN has room for 1,024."""
    y, listed = [0] * len(M), [0] * len(x)
    for j, M_j in enumerate(M):
        for i in M_j:
            listed[i] += 1
            y[j] += x[i] if listed[i] <= 1024 else 0
    return y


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


_WTA = "winner-takes-all"

# fmt: off
MISTAKES = {
    "window-cut": _wrong("count", "R13", "the window starts afresh in each chunk",
        empties_window=lambda step: step["op"] in ("read", "end-document")),
    "empty-chunk-cuts": _wrong("count", "R13", "reading no tokens empties the window",
        empties_window=lambda step: step.get("tokens") == [] or step["op"] == "end-document"),
    "gaps-closed": _wrong("count", "R13", "words outside the vocabulary give up their positions",
        unknown_tokens_keep_places=lambda: False),
    "no-self-pairs": _wrong("count", None, "a word is not counted as its own context",
        meet=lambda word, context: word != context),
    "ring-of-8": _wrong("count", None, "the window holds at most 8 places",
        window=lambda window: min(window, 8)),
    "ring-of-64": _wrong("count", None, "the window holds at most 64 places",
        window=lambda window: min(window, 64)),
    "uint8-window": _wrong("count", None, "the window's size is held in 8 bits", window=_uint8),
    "uint8-counts": _wrong("count", None, "counts are held in 8 bits", count=_uint8),
    "uint16-counts": _wrong("count", None, "counts are held in 16 bits", count=_uint16),
    "long-chunk-cut": _wrong("count", None, "the number of tokens is held in 16 bits",
        tokens_read=lambda tokens: tokens[: _uint16(len(tokens))]),
    "word-buffer": _wrong("count", None, "words are cut to 63 characters",
        spelling=lambda word: word[:63]),
    "nul-ends-word": _wrong("count", None, "a word ends at U+0000",
        spelling=lambda word: word.partition("\0")[0]),
    "case-folded": _wrong("count", None, "words are compared without their ASCII case",
        spelling=lambda word: word.encode().lower().decode()),
    "words-by-checksum": _wrong("count", None, "words with one CRC-32 are taken for one word",
        spelling=_by_checksum()),
    "vocabulary-bisected": _wrong("count", None, "the vocabulary is taken to be sorted",
        is_known=_bisected),
    "first-letters": _wrong("count", None, "a word is known by its length and its first letters",
        spelling=_by_first_letters()),
    "long-read-cut": _wrong("count", "R13", "the window is emptied every 131,072 tokens",
        empties_window_at=lambda place: place > 0 and place % 2**17 == 0),

    "ln-c": _wrong("flatten", "R1", "ln(c) instead of ln(1 + c)", ln=math.log),
    "float32-log": _wrong("flatten", "R2", "the logarithm is a float32",
        ln=lambda count: _float32(math.log(1 + count))),
    "truncation": _wrong("flatten", "R2", "x is cut off, not rounded", rounded=int),
    "halves-up": _wrong("flatten", "R2", "halves round up",
        rounded=lambda units: math.floor(units + 0.5)),
    "negative-pmi": _wrong("flatten", None, "PMI is not clipped at 0",
        ppmi=lambda count, word, context, total: math.log(count * total / (word * context))),
    "log-table-whole": _wrong("flatten", None, "a table of logarithms drops a count's fraction",
        ln=lambda count: math.log(1 + int(count))),
    "log-table-short": _wrong("flatten", None, "a table of logarithms ends at 65,535",
        ln=lambda count: math.log(1 + min(count, 65535))),
    "float32-counts": _wrong("flatten", None, "counts are float32", count=_float32),
    "int32-counts": _wrong("flatten", None, "counts are signed 32-bit integers", count=_int32),
    "float32-totals": _wrong("flatten", None, "PPMI's totals are float32", total=_float32),
    "int32-totals": _wrong("flatten", None, "PPMI's totals are signed 32-bit integers",
        total=_int32),
    "uint32-ppmi": _wrong("flatten", None, "PPMI's products overflow 32 bits",
        ppmi=_ppmi_in(_uint32)),
    "int64-ppmi": _wrong("flatten", None, "PPMI's products overflow signed 64 bits",
        ppmi=_ppmi_in(_int64)),
    "uint32-x": _wrong("flatten", "R2", "x is held in 32 unsigned bits", x=_uint32),

    "float32-sums": _wrong("project", "R2", "sums are float32", add_up=_float32_sum),
    "int32-sums": _wrong("project", "R2", "sums overflow 32 bits", y=_int32),
    "uint8-pns": _wrong("project", None, "a PN's number is held in 8 bits", PN=_uint8),
    "slots-of-32": _wrong("project", None, "a KC has room for 32 PNs",
        add_up=lambda terms: sum(terms[:32])),
    "uint8-fan-in": _wrong("project", None, "a KC counts its PNs in 8 bits",
        add_up=lambda terms: sum(terms[: _uint8(len(terms))])),
    "short-index": _wrong("project", None, "an index has room for 1,024 KCs of each PN",
        sums=_short_lists_of_kcs),

    "ties-to-highest": _wrong(_WTA, "R4", "ties go to the higher KC",
        ranked=lambda active, y: sorted(active, key=lambda j: (-y[j], -j))),
    "ties-all-win": _wrong(_WTA, "R4", "every KC that ties at the cut-off wins",
        first_k=_with_all_ties),
    "float-ceiling": _wrong(_WTA, "R3", "hn is computed in floats",
        how_many_win=lambda h, n: math.ceil(float(h) * n)),
    "floor-hn": _wrong(_WTA, "R3", "hn is rounded down", how_many_win=lambda h, n: int(h * n)),
    "silent-winners": _wrong(_WTA, "R5", "KCs with no activation win", is_active=lambda y_j: True),
    "unstable-sort": _wrong(_WTA, "R4", "the sort is stable only for short lists",
        ranked=_unstable_when_long),
    "int32-comparison": _wrong(_WTA, None, "the sort compares by a difference in 32 bits",
        ranked=lambda active, y: sorted(active, key=cmp_to_key(lambda a, b: _int32(y[b] - y[a])))),
    "packed-sort-key": _wrong(_WTA, None, "y and the KC are packed into one 64-bit sort key",
        ranked=lambda active, y: sorted(active, key=lambda j: -unsigned(48)(y[j]))),
    "ceiling-with-slack": _wrong(_WTA, "R3", "hn is lowered a little before it is rounded up",
        how_many_win=lambda h, n: math.ceil(float(h) * n - 1e-5)),
    "uint32-hn": _wrong(_WTA, "R3", "p times n overflows 32 bits",
        how_many_win=lambda h, n: -(-_uint32(h.numerator * n) // h.denominator)),
    "uint8-k": _wrong(_WTA, None, "the number of winners is held in 8 bits", k=_uint8),
    "int16-kcs": _wrong(_WTA, None, "a KC's number is a signed 16-bit integer", KC=_int16),
    "best-of-blocks": _wrong(_WTA, None, "each block of KCs may hold only so many of the winners",
        strongest=_best_of_each_block),
    "sampled-bar": _wrong(_WTA, None, "winners must reach a bar that a sample of the KCs sets",
        strongest=_above_a_sample),
    "binned-y": _wrong(_WTA, None, "many KCs are ranked by a histogram of y", strongest=_by_bins),

    "bits": _wrong("divergence", "R9", "bits instead of nats",
        kl=lambda P_j, Q: (kl_term(P_j, Q) + kl_term(1 - P_j, 1 - Q)) / math.log(2)),
    "half-kl": _wrong("divergence", "R9", "the term for losing is left out", kl=kl_term),
    "empty-counted": _wrong("divergence", "R9", "empty hashes dilute P", hashes_counted=list),
    "uint8-wins": _wrong("divergence", None, "wins are counted in 8 bits", wins=_uint8),
    "uint16-wins": _wrong("divergence", None, "wins are counted in 16 bits", wins=_uint16),
    "uint8-hashes": _wrong("divergence", None, "hashes are counted in 8 bits", N=_uint8),
    "float32-P": _wrong("divergence", None, "P is a float32", P=_float32),
    "Q-from-k": _wrong("divergence", "R9", "Q is the winners' share k / n, not h",
        fair_share=lambda h, n: min(math.ceil(h * n) / n, 1 - 1e-9)),

    "sample-sigma": _wrong("eq1", "R10", "sigma divides by n - 1",
        variance=lambda V, mu: math.fsum((V_j - mu) ** 2 for V_j in V) / max(1, len(V) - 1)),
    "eq1-at-least": _wrong("eq1", "R10", "Eq. 1 uses >=",
        is_divergent=lambda V_j, cutoff: V_j >= cutoff - 1e-12),
    "no-margin": _wrong("eq1", "R10", "Eq. 1 lacks the margin of 1e-12",
        is_divergent=lambda V_j, cutoff: V_j > cutoff),
    "float32-V": _wrong("eq1", None, "V is float32", V=_float32),
    "mean-of-squares": _wrong("eq1", "R10", "sigma comes from the mean of squares",
        variance=lambda V, mu: max(0, plain_sum(V_j * V_j for V_j in V) / len(V) - mu * mu)),

    "even-degrees": _wrong("eq2", None, "c_e takes every PN to have the mean degree",
        expected_connectivity=lambda _, degree, n: Fraction(sum(degree), len(degree) * n)),
    "uint8-freq": _wrong("eq2", None, "freq is counted in 8 bits", freq=_uint8),
    "uint8-degrees": _wrong("eq2", None, "degrees are counted in 8 bits", degree=_uint8),
    "int16-degrees": _wrong("eq2", None, "degrees are signed 16-bit integers", degree=_int16),

    "eq2-strict": _wrong("disconnect", "R11", "F > t instead of F >= t",
        is_over=lambda pn, t: t < pn.F),
    "float-F": _wrong("disconnect", "R11", "F is compared in floats",
        is_over=lambda pn, t: float(pn.c_o) / float(pn.c_e) >= float(t)),
    "delete-while-counting": _wrong("disconnect", "R11", "F is recomputed between deletions",
        cut=_cut_one_by_one),
    "delete-everywhere": _wrong("disconnect", None, "PNs lose connections outside C too",
        cut=lambda M, C, judge: without(M, range(len(M)), judge(M))),
    "literal-t0": _wrong("disconnect", "R12", "t = 0 empties C", deletes_nothing=lambda t: False),
    "F-with-slack": _wrong("disconnect", "R11", "F is compared with a tolerance",
        is_over=lambda pn, t: float(pn.F) >= float(t) - 1e-9),
    "uint32-F": _wrong("disconnect", "R11", "the products that compare F with t overflow 32 bits",
        product=_uint32),
    "delete-and-skip": _wrong("disconnect", None, "the PN after a deleted one is not looked at",
        cut=_cut_and_skip),

    "dice": _wrong("similarity", "R14", "both hashes are taken to be equally long",
        cosine=lambda both, a, b: both / ((a + b) / 2)),
    "uint8-common": _wrong("similarity", None, "shared KCs are counted in 8 bits", common=_uint8),
    "short-bitset": _wrong("similarity", None, "a hash is a set of 32,768 bits",
        in_both=lambda a, b: len({j for j in a if j < 2**15} & set(b))),
    "float32-cosine": _wrong("similarity", None, "the similarity is a float32",
        cosine=lambda both, a, b: _float32(both / math.sqrt(a * b))),

    "signed-shift": _wrong("generator", "R7", "a shift keeps the sign",
        last_mix=lambda z: (z ^ (_int64(z) >> 31)) % 2**64),
    "state-in-double": _wrong("generator", "R7", "the state is parsed as a double",
        first_state=lambda state: min(int(float(state)), 2**64 - 1)),

    "replacement": _wrong("connect", "R7", "sampling with replacement",
        pns_at_birth=lambda rng, m, c: [rng.draw() % m for _ in range(c)]),
    "double-modulo": _wrong("connect", "R7", "a draw passes through a double",
        place=lambda output, size: int(float(output)) % size),
    "chosen-in-64-bits": _wrong("connect", "R7", "a mask of 64 bits remembers what is chosen",
        pns_at_birth=_sample_with_short_mask),

    "quota-old-m": _wrong("expand", "R8", "the quota divides by m",
        even_share=lambda n, c, m: n * c // m),
    "free-not-first": _wrong("expand", "R8", "free slots get no priority",
        has_priority=lambda M_j, c: False),
    "richest-highest": _wrong("expand", "R8", "the higher PN loses a tie of degrees",
        richest=lambda M_j, degree: max(reversed(M_j), key=degree.__getitem__)),
    "stale-degrees": _wrong("expand", "R8", "degrees do not fall",
        after_loss=lambda degree: degree),
    "sorted-visits": _wrong("expand", "R8", "the chosen KCs are visited in ascending order",
        visiting_order=sorted),
    "uint8-quota": _wrong("expand", None, "the quota is held in 8 bits", quota=_uint8),
    "uint16-slots": _wrong("expand", None, "n times c overflows 16 bits",
        even_share=lambda n, c, m: _uint16(n * c) // (m + 1)),
    "uint8-richest": _wrong("expand", None, "expansion compares degrees in 8 bits",
        richest=lambda M_j, degree: max(M_j, key=lambda i: _uint8(degree[i]))),

    "early-expansion": _wrong("run", "R6", "the first m PNs are not used up before expanding",
        must_expand=lambda contexts, m: True),
    "repeats-counted": _wrong("run", "R9", "a word listed twice counts twice in P",
        judged=lambda listed, words: words if listed is None else listed),
    "no-words-are-all": _wrong("run", None, "an empty list of words is taken for null",
        judged=lambda listed, words: list(dict.fromkeys(listed or words))),
    "wins-carried-over": _wrong("run", None, "wins are not reset between rounds",
        hashes_judged=lambda rounds: [winners for hashes in rounds for winners in hashes]),
    "degrees-before-feedback": _wrong("run", "R8", "feedback leaves the degrees as they were",
        degrees_after_feedback=lambda M, degree: degree),
    "observe-replaces": _wrong("run", None, "observe replaces a count, and does not add to it",
        observed=lambda old_count, count: count),
    "observe-cuts": _wrong("run", "R13", "observe empties the window",
        empties_window=lambda step: step["op"] in ("observe", "end-document")),
    "run-int32-sums": _wrong("run", "R2", "run has sums of its own, in 32 bits", y=_int32),
    "run-float32-counts": _wrong("run", None, "run keeps its counts as float32", count=_float32),
    "run-whole-counts": _wrong("run", None, "run keeps its counts as integers", count=int),
    "stale-hashes": _wrong("run", None, "hashes stay cached across feedback",
        is_fresh=_stale_across("adapt")),
    "stale-after-read": _wrong("run", None, "hashes stay cached across a read",
        is_fresh=_stale_across("read")),
    "stale-after-observe": _wrong("run", None, "hashes stay cached across an observe",
        is_fresh=_stale_across("observe")),
    "stale-after-empty-read": _wrong("run", None, "an empty read marks the cached hashes as fresh",
        is_fresh=lambda word, since, f: not since or since[-1].step.get("tokens") == []),
    "stale-ppmi": _wrong("run", None, "cached PPMI hashes ignore changed totals",
        is_fresh=_cache(ignoring="totals")),
    "stale-ppmi-observed": _wrong("run", None, "cached PPMI hashes ignore another word's observe",
        is_fresh=_cache(ignoring="totals by observing")),
    "stale-after-growth": _wrong("run", None, "cached hashes ignore a new PN",
        is_fresh=_cache(ignoring="growth")),
    "stale-in-window": _wrong("run", None, "a read leaves cached the words of the window before it",
        is_fresh=_cache(ignoring="the last window")),
    "stale-unjudged": _wrong("run", None, "feedback leaves cached the words that it did not judge",
        is_fresh=_cache(ignoring="feedback on others")),
    "last-batch-dropped": _wrong("run", None, "feedback drops the last, partial batch of 512 words",
        hashes_judged=_whole_batches),
    "strongest-pns-only": _wrong("run", None, "only a word's 256 strongest PNs are projected",
        sums=_strongest_pns_only),
    "thread-order": _wrong("run", None, "many hashes come back in the order of the threads' ending",
        hash_all=_as_threads_finish),
    "same-C-skipped": _wrong("run", None, "feedback is skipped if C is the same as last time",
        skips_round=lambda C, rounds: bool(rounds) and rounds[-1]["C"] == C),

    "documents-joined": _wrong("count-documents", None, "the window runs across a document's end",
        empties_window=lambda step: False),
    "weights-reversed": _wrong("count-documents", None,
        "the first weight goes to the furthest word",
        weight_at=lambda distance, weights: weights[-distance]),
    "float32-weights": _wrong("count-documents", None, "weights are float32", weight=_float32),
    "surprise-unclipped": _wrong("surprise", None, "a ratio below 1 is squared too",
        surprise_of=lambda count, expected: math.log((count + 0.1) / (expected + 0.1)) ** 2),
    "surprise-float32": _wrong("surprise", None, "the expected count is a float32",
        surprise_of=lambda count, expected: Stepwise().surprise_of(count, _float32(expected))),
    "plain-sums": _wrong("eq1-exact", "R10", "Eq. 1 is summed from left to right",
        sum_of=plain_sum),
    "utf16-order": _wrong("nearest", None, "words are ordered by UTF-16 unit",
        sort_key=lambda word: word.encode("utf-16-be")),
    "ties-by-arrival": _wrong("nearest", None, "words are left in the order of their arrival",
        sort_key=lambda word: 0),
    "root-before-division": _wrong("nearest", None, "equal similarities round to unequal doubles",
        cosine=lambda both, a, b: both / math.sqrt(a * b)),
    "strangers-left-out": _wrong("nearest", None, "words of similarity 0 are left out",
        is_neighbour=lambda similarity: similarity > 0),
    "forced-loser": _wrong("expand-random", "R7", "a KC of one PN gives it up without a draw",
        random_loser=lambda M_j, rng: M_j[0] if len(M_j) == 1 else rng.sample(M_j, 1)[0]),
    "own-wiring": _wrong("run-wired", None, "the given wiring is ignored",
        given_wiring=lambda M, m, c: connect(m, len(M), c, SplitMix64(0))),
    "contexts-as-listed": _wrong("run-tuned", None, "contexts take their PNs in the order listed",
        born_contexts=lambda contexts: list(dict.fromkeys(contexts))),
    "own-neighbour": _wrong("run-tuned", None, "a word is among its own neighbours",
        candidates=lambda word, words: words),
    "run-uint8-common": _wrong("run-tuned", None, "neighbours count the shared KCs in 8 bits",
        common=_uint8),
    "stale-neighbours": _wrong("run-tuned", None, "neighbours are remembered across feedback",
        are_neighbours_fresh=lambda since: all(change.step["op"] == "adapt" for change in since)),
}
# fmt: on


class _WrongInRuns(Stepwise):
    """A port whose whole fly does not share the code of its stages."""

    def answer(self, request: Json) -> Json:
        return super().answer(request) if request["stage"] in RUNS else Stepwise().answer(request)


@cache
def broken(name: str) -> Reference:
    mistake = MISTAKES[name]
    return (_WrongInRuns if mistake.stage in RUNS else Stepwise)(**mistake.replacements)


if __name__ == "__main__":
    if len(sys.argv) == 2 and sys.argv[1] in MISTAKES:
        serve(broken(sys.argv[1]).answer)
    elif len(sys.argv) > 1:
        sys.exit("error: no such broken port; give no argument to list them")
    else:
        for name, mistake in MISTAKES.items():
            print(f"{name:24} {mistake.stage:17} {mistake.reading or '':4} {mistake.what}")
