"""Ports that are wrong on purpose. `broken.py NAME` speaks the protocol; `broken.py` lists them.

Each is the port of stepwise.py with one part replaced. They are the misreadings and narrow types
that a real port may share to the last bit, so that check.py can name them.
"""

from __future__ import annotations

import math
import sys
from array import array
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, reduce
from pathlib import Path
from typing import Any, NamedTuple

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Wiring

from .diagnosis.stepwise import Stepwise, kl_term, without
from .reference import RUNS, Json, Reference, serve


class Mistake(NamedTuple):
    stage: str  # the first that shows it
    reading: str | None
    what: str
    replacements: dict[str, Callable[..., Any]]  # the arguments of Stepwise


def wrong(stage: str, reading: str | None, what: str, **parts: Callable[..., Any]) -> Mistake:
    return Mistake(stage, reading, what, parts)


# --- C's types. An integer's wraps around, and here keeps its fraction. ---


def float32(value: float) -> float:
    return array("f", [value])[0]


def unsigned(bits: int) -> Callable[[Any], Any]:
    return lambda value: value % 2**bits


def signed(bits: int) -> Callable[[Any], Any]:
    return lambda value: (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


_uint8, _uint16, _uint32 = map(unsigned, [8, 16, 32])
_int16, _int32, _int64 = map(signed, [16, 32, 64])


# --- Replacements that take more than a line ---


def float32_sum(terms: list[int]) -> int:
    return int(reduce(lambda total, term: float32(total + float32(term)), terms, 0.0))


def plain_sum(values: Iterable[float]) -> float:
    return reduce(lambda total, value: total + value, values, 0.0)  # sum() compensates since 3.12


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


_WTA = "winner-takes-all"

# fmt: off
MISTAKES = {
    "window-cut": wrong("count", "R13", "the window starts afresh in each chunk",
        empties_window=lambda op, tokens: op in ("read", "end-document")),
    "empty-chunk-cuts": wrong("count", "R13", "reading no tokens empties the window",
        empties_window=lambda op, tokens: op != "observe" and not tokens),
    "gaps-closed": wrong("count", "R13", "words outside the vocabulary give up their positions",
        unknown_tokens_keep_places=lambda: False),
    "no-self-pairs": wrong("count", None, "a word is not counted as its own context",
        meet=lambda word, context: word != context),
    "uint8-window": wrong("count", None, "the window's size is held in 8 bits", window=_uint8),
    "uint8-counts": wrong("count", None, "counts are held in 8 bits", count=_uint8),
    "uint16-counts": wrong("count", None, "counts are held in 16 bits", count=_uint16),
    "nul-ends-word": wrong("count", None, "a word ends at U+0000",
        spelling=lambda word: word.partition("\0")[0]),
    "case-folded": wrong("count", None, "words are compared without their ASCII case",
        spelling=lambda word: word.encode().lower().decode()),

    "ln-c": wrong("flatten", "R1", "ln(c) instead of ln(1 + c)", ln=math.log),
    "float32-log": wrong("flatten", "R2", "the logarithm is a float32",
        ln=lambda count: float32(math.log(1 + count))),
    "truncation": wrong("flatten", "R2", "x is cut off, not rounded", rounded=int),
    "halves-up": wrong("flatten", "R2", "halves round up",
        rounded=lambda units: math.floor(units + 0.5)),
    "negative-pmi": wrong("flatten", None, "PMI is not clipped at 0",
        ppmi=lambda count, word, context, total: math.log(count * total / (word * context))),
    "log-table-whole": wrong("flatten", None, "a table of logarithms drops a count's fraction",
        ln=lambda count: math.log(1 + int(count))),
    "float32-counts": wrong("flatten", None, "counts are float32", count=float32),
    "int32-counts": wrong("flatten", None, "counts are signed 32-bit integers", count=_int32),
    "float32-totals": wrong("flatten", None, "PPMI's totals are float32", total=float32),
    "int32-totals": wrong("flatten", None, "PPMI's totals are signed 32-bit integers",
        total=_int32),
    "uint32-x": wrong("flatten", "R2", "x is held in 32 unsigned bits", x=_uint32),

    "float32-sums": wrong("project", "R2", "sums are float32", add_up=float32_sum),
    "int32-sums": wrong("project", "R2", "sums overflow 32 bits", y=_int32),
    "uint8-pns": wrong("project", None, "a PN's number is held in 8 bits", PN=_uint8),
    "uint8-fan-in": wrong("project", None, "a KC counts its PNs in 8 bits",
        add_up=lambda terms: sum(terms[: _uint8(len(terms))])),

    "ties-to-highest": wrong(_WTA, "R4", "ties go to the higher KC",
        ranked=lambda active, y: sorted(active, key=lambda j: (-y[j], -j))),
    "ties-all-win": wrong(_WTA, "R4", "every KC that ties at the cut-off wins",
        first_k=_with_all_ties),
    "float-ceiling": wrong(_WTA, "R3", "hn is computed in floats",
        how_many_win=lambda h, n: math.ceil(float(h) * n)),
    "floor-hn": wrong(_WTA, "R3", "hn is rounded down", how_many_win=lambda h, n: int(h * n)),
    "silent-winners": wrong(_WTA, "R5", "KCs with no activation win", is_active=lambda y_j: True),
    "uint32-hn": wrong(_WTA, "R3", "p times n overflows 32 bits",
        how_many_win=lambda h, n: -(-_uint32(h.numerator * n) // h.denominator)),
    "uint8-k": wrong(_WTA, None, "the number of winners is held in 8 bits", k=_uint8),
    "int16-kcs": wrong(_WTA, None, "a KC's number is a signed 16-bit integer", KC=_int16),

    "bits": wrong("divergence", "R9", "bits instead of nats",
        kl=lambda P_j, Q: (kl_term(P_j, Q) + kl_term(1 - P_j, 1 - Q)) / math.log(2)),
    "half-kl": wrong("divergence", "R9", "the term for losing is left out", kl=kl_term),
    "empty-counted": wrong("divergence", "R9", "empty hashes dilute P", hashes_counted=list),
    "uint8-wins": wrong("divergence", None, "wins are counted in 8 bits", wins=_uint8),
    "uint16-wins": wrong("divergence", None, "wins are counted in 16 bits", wins=_uint16),
    "uint8-hashes": wrong("divergence", None, "hashes are counted in 8 bits", N=_uint8),
    "float32-P": wrong("divergence", None, "P is a float32", P=float32),
    "Q-from-k": wrong("divergence", "R9", "Q is the winners' share k / n, not h",
        fair_share=lambda h, n: min(math.ceil(h * n) / n, 1 - 1e-9)),

    "sample-sigma": wrong("eq1", "R10", "sigma divides by n - 1",
        variance=lambda V, mu: math.fsum((V_j - mu) ** 2 for V_j in V) / max(1, len(V) - 1)),
    "eq1-at-least": wrong("eq1", "R10", "Eq. 1 uses >=",
        is_divergent=lambda V_j, cutoff: V_j >= cutoff - 1e-12),
    "no-margin": wrong("eq1", "R10", "Eq. 1 lacks the margin of 1e-12",
        is_divergent=lambda V_j, cutoff: V_j > cutoff),
    "float32-V": wrong("eq1", None, "V is float32", V=float32),
    "mean-of-squares": wrong("eq1", "R10", "sigma comes from the mean of squares",
        variance=lambda V, mu: max(0, plain_sum(V_j * V_j for V_j in V) / len(V) - mu * mu)),

    "even-degrees": wrong("eq2", None, "c_e takes every PN to have the mean degree",
        expected_connectivity=lambda _, degree, n: Fraction(sum(degree), len(degree) * n)),
    "uint8-freq": wrong("eq2", None, "freq is counted in 8 bits", freq=_uint8),
    "uint8-degrees": wrong("eq2", None, "degrees are counted in 8 bits", degree=_uint8),
    "int16-degrees": wrong("eq2", None, "degrees are signed 16-bit integers", degree=_int16),

    "eq2-strict": wrong("disconnect", "R11", "F > t instead of F >= t",
        is_over=lambda pn, t: t < pn.F),
    "float-F": wrong("disconnect", "R11", "F is compared in floats",
        is_over=lambda pn, t: float(pn.c_o) / float(pn.c_e) >= float(t)),
    "delete-while-counting": wrong("disconnect", "R11", "F is recomputed between deletions",
        cut=_cut_one_by_one),
    "delete-everywhere": wrong("disconnect", None, "PNs lose connections outside C too",
        cut=lambda M, C, judge: without(M, range(len(M)), judge(M))),
    "literal-t0": wrong("disconnect", "R12", "t = 0 empties C", deletes_nothing=lambda t: False),
    "uint32-F": wrong("disconnect", "R11", "the products that compare F with t overflow 32 bits",
        product=_uint32),
    "delete-and-skip": wrong("disconnect", None, "the PN after a deleted one is not looked at",
        cut=_cut_and_skip),

    "dice": wrong("similarity", "R14", "both hashes are taken to be equally long",
        cosine=lambda both, a, b: both / ((a + b) / 2)),
    "uint8-common": wrong("similarity", None, "shared KCs are counted in 8 bits", common=_uint8),
    "float32-cosine": wrong("similarity", None, "the similarity is a float32",
        cosine=lambda both, a, b: float32(both / math.sqrt(a * b))),

    "signed-shift": wrong("generator", "R7", "a shift keeps the sign",
        last_mix=lambda z: (z ^ (_int64(z) >> 31)) % 2**64),
    "state-in-double": wrong("generator", "R7", "the state is parsed as a double",
        first_state=lambda state: min(int(float(state)), 2**64 - 1)),

    "replacement": wrong("connect", "R7", "sampling with replacement",
        pns_at_birth=lambda rng, m, c: [rng.next() % m for _ in range(c)]),
    "double-modulo": wrong("connect", "R7", "a draw passes through a double",
        place=lambda output, size: int(float(output)) % size),

    "quota-old-m": wrong("expand", "R8", "the quota divides by m",
        even_share=lambda n, c, m: n * c // m),
    "free-not-first": wrong("expand", "R8", "free slots get no priority",
        has_priority=lambda M_j, c: False),
    "richest-highest": wrong("expand", "R8", "the higher PN loses a tie of degrees",
        richest=lambda M_j, degree: max(reversed(M_j), key=degree.__getitem__)),
    "stale-degrees": wrong("expand", "R8", "degrees do not fall",
        after_loss=lambda degree: degree),
    "sorted-visits": wrong("expand", "R8", "the chosen KCs are visited in ascending order",
        visiting_order=sorted),
    "uint8-quota": wrong("expand", None, "the quota is held in 8 bits", quota=_uint8),
    "uint16-slots": wrong("expand", None, "n times c overflows 16 bits",
        even_share=lambda n, c, m: _uint16(n * c) // (m + 1)),
    "uint8-richest": wrong("expand", None, "expansion compares degrees in 8 bits",
        richest=lambda M_j, degree: max(M_j, key=lambda i: _uint8(degree[i]))),

    "early-expansion": wrong("run", "R6", "the first m PNs are not used up before expanding",
        must_expand=lambda contexts, m: True),
    "repeats-counted": wrong("run", "R9", "a word listed twice counts twice in P",
        judged=lambda listed, words: words if listed is None else listed),
    "no-words-are-all": wrong("run", None, "an empty list of words is taken for null",
        judged=lambda listed, words: list(dict.fromkeys(listed or words))),
    "wins-carried-over": wrong("run", None, "wins are not reset between rounds",
        hashes_judged=lambda rounds: [winners for hashes in rounds for winners in hashes]),
    "degrees-before-feedback": wrong("run", "R8", "feedback leaves the degrees as they were",
        degrees_after_feedback=lambda M, degree: degree),
    "observe-replaces": wrong("run", None, "observe replaces a count, and does not add to it",
        observed=lambda old_count, count: count),
    "observe-cuts": wrong("run", "R13", "observe empties the window",
        empties_window=lambda op, tokens: op in ("observe", "end-document")),
    "run-int32-sums": wrong("run", "R2", "run has sums of its own, in 32 bits", y=_int32),
    "run-float32-counts": wrong("run", None, "run keeps its counts as float32", count=float32),
    "run-whole-counts": wrong("run", None, "run keeps its counts as integers", count=int),

    "documents-joined": wrong("count-documents", None, "the window runs across a document's end",
        empties_window=lambda op, tokens: False),
    "weights-reversed": wrong("count-documents", None,
        "the first weight goes to the furthest word",
        weight_at=lambda distance, weights: weights[-distance]),
    "float32-weights": wrong("count-documents", None, "weights are float32", weight=float32),
    "surprise-unclipped": wrong("surprise", None, "a ratio below 1 is squared too",
        surprise_of=lambda count, expected: math.log((count + 0.1) / (expected + 0.1)) ** 2),
    "surprise-float32": wrong("surprise", None, "the expected count is a float32",
        surprise_of=lambda count, expected: Stepwise().surprise_of(count, float32(expected))),
    "plain-sums": wrong("eq1-exact", "R10", "Eq. 1 is summed from left to right",
        sum_of=plain_sum),
    "utf16-order": wrong("nearest", None, "words are ordered by UTF-16 unit",
        sort_key=lambda word: word.encode("utf-16-be")),
    "ties-by-arrival": wrong("nearest", None, "words are left in the order of their arrival",
        sort_key=lambda word: 0),
    "root-before-division": wrong("nearest", None, "equal similarities round to unequal doubles",
        cosine=lambda both, a, b: both / math.sqrt(a * b)),
    "float32-ranking": wrong("nearest", None, "neighbours are ranked in float32", score=float32),
    "strangers-left-out": wrong("nearest", None, "words of similarity 0 are left out",
        is_neighbour=lambda similarity: similarity > 0),
    "forced-loser": wrong("expand-random", "R7", "a KC of one PN gives it up without a draw",
        random_loser=lambda M_j, rng: M_j[0] if len(M_j) == 1 else rng.sample(M_j, 1)[0]),
    "contexts-as-listed": wrong("run-tuned", None, "contexts take their PNs in the order listed",
        born_contexts=lambda contexts: list(dict.fromkeys(contexts))),
    "own-neighbour": wrong("run-tuned", None, "a word is among its own neighbours",
        candidates=lambda word, words: words),
    "run-uint8-common": wrong("run-tuned", None, "neighbours count the shared KCs in 8 bits",
        common=_uint8),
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
