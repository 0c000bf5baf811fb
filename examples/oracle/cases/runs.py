"""The small cases of run. A fast port often has other code for it than for the single steps."""

from __future__ import annotations

from typing import Any

from fruitfly import SplitMix64

from ..reference import Json
from .materials import (
    CHECKSUM_TWINS,
    FINEST,
    LONG_WORDS,
    MARKED,
    ODD_WORDS,
    PETS,
    TEXT,
    TOP,
    TWINS,
    WORDS,
    far_apart,
)
from .notation import Case, adapt, case, catches, hash_of, life, numbered, observe, read

_ANIMALS = hash_of("cat dog bird fish")
_ALL_PETS = hash_of("the cat saw dog and bird ate fish")
_SEVEN_WORDS = [observe(word, {context: 1}) for word, context in zip(numbered(7), "abbcccc")]


def in_run(name: str, mistake: str, *steps: Json, **changes: Any) -> Case:
    return case("run", name, mistake, None, **life(*steps, **{"n": 31, **changes}))


def _close_race(f: str, base: float, step: float, **changes: Any) -> Json:
    """A run whose counts differ so little that any lost digit changes the winners."""
    rng, contexts = SplitMix64(1), numbered(7, "c")
    rows = [
        observe(word, {context: base + step * (rng.next() % 8) for context in contexts})
        for word in "abcd"
    ]
    settings = {"f": f, "m": 7, "n": 31, "c": 3, "h": [1, 3], **changes}
    return life(*rows, hash_of("a b c d"), **settings)


def _cache_trial(*steps: Json, **changes: Any) -> Json:
    """Hash every word, change one thing, and hash them again. No PN grows unless m is lowered."""
    return life(PETS, _ALL_PETS, *steps, _ALL_PETS, **{"m": 9, "n": 31, **changes})


def _near_the_cutoff(name: str, h: list[int]) -> Case:
    """Three KCs win 1, 2 and 4 of 7 words. The h is chosen to put a V 2e-10 from the cutoff."""
    return in_run(name, "P, h or V is a float32", *_SEVEN_WORDS, adapt(0), n=3, c=1, h=h, seed="1")


def _many_words(how_many: int) -> list[Json]:
    """Nearly every word's main context is "the", as in real text."""
    return [
        observe(word, {"the": 9 if k % 50 else 0, "abcde"[k % 5]: 1 + k % 3})
        for k, word in enumerate(numbered(how_many))
    ]


def evenly_split(words: int) -> Json:
    """A run whose feedback changes if any one word is left out of it, or counted twice.

    Half of the words win one KC and half another. Both then lie exactly on Eq. 1's cutoff, and
    C is empty. If either wins more often than the other, it joins C.
    """
    halves = [
        observe(word, {"a" if k < words // 2 else "b": 1}) for k, word in enumerate(numbered(words))
    ]
    return life(*halves, adapt(1), m=4, n=4, c=1, h=[1, 10], seed="5")  # each KC has its own PN


# fmt: off
STORED = [
    catches("early-expansion", **life(read("a b a"), hash_of("a b"))),
    case("run", "growth", "the generator is seeded again for expansion", "R7",
         **life(PETS, _ANIMALS, seed=TOP)),
    catches("stale-hashes", **life(PETS, _ANIMALS, adapt(1), _ANIMALS)),
    catches("repeats-counted", **life(PETS, adapt(1, "cat the the the the fish"), _ANIMALS)),
    case("run", "refill", "feedback resets the window, or leaves degrees stale", "R8",
         **life(PETS, adapt(1), read("owl saw a mouse"), adapt(0), hash_of("owl fish"))),
    case("run", "ppmi", "totals that miss a side of the window", None,
         **life(PETS, _ANIMALS, f="ppmi", vocabulary="cat dog bird fish saw ate".split())),
    case("run", "observe", "observe is symmetric, filtered, or gives PNs to zeros", "R6",
         **life({"op": "observe", "word": "w", "contexts": [["z", 0], ["9", 2.5], ["1", 1]]},
                read("a x b"), hash_of("w a"), f="ppmi", vocabulary=["a", "b"])),
    in_run("window-10", "a short ring of places", read(TEXT), hash_of(WORDS), window=10,
            f="ppmi"),
    in_run("window-300", "a window of at most 255 places", read(far_apart(300)), hash_of("a b c"),
            window=300, vocabulary=MARKED, m=13, h=[1, 2]),
    in_run("self-pairs", "a word near itself gains 1, not 2", read("a a b a c c c b"),
            hash_of("a b c"), f="none", c=1, h=[1, 5]),
    in_run("odd-words", "words are cut short, unescaped wrongly, or known by a checksum",
            read([*LONG_WORDS[:3], *ODD_WORDS, *CHECKSUM_TWINS, "a\0b", "a\0c", "aa", "𝔸"]),
            hash_of(["", "BB"])),
    in_run("short-reads", "the window reaches back into the last read only", read("a"), read("b"),
            read("c"), hash_of("a c"), c=1, h=[9, 10]),
    in_run("empty-vocabulary", "an empty vocabulary taken for null", read("a b"), vocabulary=[]),
    in_run("counts-past-limits", "counts wrap or stick at 2^8, 2^16, 2^24 or 2^31",
            *[observe(f"w{bits}", {"a": 2**bits - 1, "b": 2**bits - 1}) for bits in (8, 16, 24)],
            observe("w30", {"a": 2**31 - 1, "b": 2**30}), read("b w8 b w16 b w24 b w30 a w30"),
            hash_of("w8 w16 w24 w30"), f="none", m=7, c=1, h=[1, 31], window=1),
    catches("run-int32-sums", **life(observe("a", {"x": 1500, "y": 1400, "z": 1}), hash_of("a"),
                                     f="none", n=31)),
    catches("run-float32-counts", **_close_race("none", 2**27, 1)),
    catches("run-whole-counts", **_close_race("ln", 0.125, 0.125)),
    case("run", "finest-counts", "x is not rounded before it is summed, or halves round up", "R2",
         **_close_race("none", FINEST, FINEST)),
    case("run", "close-logarithms", "ln or its sums lose digits", "R2",
         **_close_race("ln", 10**8, 37)),
    case("run", "close-ppmi", "PPMI's totals or products lose digits", "R2",
         **_close_race("ppmi", 10**7, 3)),
    case("run", "fractional-ppmi", "PPMI's totals are integers", None,
         **_close_race("ppmi", 0.125, 0.125)),
    in_run("totals-past-2^24", "a context's total is a float32, which stops counting",
            observe("w", {"a": 2**24, "b": 2**24 + 16, "c": 2**26}), read(["a"] * 60),
            observe("v", {"a": 1, "b": 1}), hash_of("v"), f="ppmi", c=1, window=1, h=[1, 31]),
    in_run("huge-sums", "y loses its top bits in a sort, or PPMI's products overflow",
            observe("a", {"x": 2**28 + 1, "y": 2**27, "z": 2**30}), hash_of("a"), f="none", c=1),
    in_run("huge-ppmi", "PPMI's products overflow 64 bits", observe("a", {"x": 3 * 10**9}),
            observe("b", {"y": 10**9, "z": 5}), hash_of("a b"), f="ppmi"),
    in_run("tiny-h", "h is rounded, or held in 16 bits", PETS, _ALL_PETS, n=3, h=[333334, 10**6]),
    in_run("whole-hn", "hn is computed in floats", PETS, hash_of("cat"), n=25, h=[7, 25]),
    in_run("many-words", "wins or words are counted in 8 bits, or steps have a fixed table",
            *_many_words(300), adapt(3, q=2), hash_of("w0 w256 w299"), m=7, n=15, h=[1, 5]),
    in_run("many-contexts", "a PN's number is held in 8 bits, or tables do not grow",
            observe("a", dict(zip(numbered(300), range(1, 301)))), read("w0 w256 w299"),
            adapt(1), hash_of("a w256"), n=71, c=5, m=5),
    in_run("wide-kcs", "a KC has room for 32, 64 or 256 PNs",
            observe("a", dict(zip(numbered(303), [1 + k * k % 11 for k in range(303)]))),
            hash_of("a"), m=301, n=5, c=260, h=[2, 5]),
    in_run("many-kcs", "k, freq, a degree or the quota is held in 8 bits",
            observe("a", {"x": 2, "y": 1}), adapt(999983, q=999979), read("p q"), hash_of("a"),
            m=3, n=901, c=2, h=[3, 10]),
    in_run("F-just-below-t", "F is compared with a tolerance, or in 32 bits",
            PETS, adapt(314662, q=229941), m=8, n=907, c=3, h=[3, 10]),
    in_run("F-equals-t", "F is compared in floats", PETS, adapt(31, q=54)),
    in_run("V-on-the-cutoff", "Eq. 1 lacks its margin", observe("a", {"x": 1}), adapt(1),
            m=2, n=2, h=[408, 1000]),
    in_run("often-on-the-cutoff", "a sum of Eq. 1 is a float32", *_SEVEN_WORDS,
            *[adapt(0, numbered(k)) for k in range(1, 8)], n=2, c=1, h=[2, 5], seed="1"),
    _near_the_cutoff("V-just-above", h=[71447, 216845]),
    _near_the_cutoff("V-just-below", h=[323623, 982211]),
    in_run("empty-read", "reading no tokens empties the window", read("a"), read([]), read("b"),
            hash_of("a b")),
    in_run("odd-seed", "the seed is parsed as a double", seed=str(2**53 + 1)),
    in_run("many-rounds", "state that is left over from an earlier round",
            *[step for k in range(0, 90, 15) for step in (read(TEXT[k : k + 15]), adapt(3, q=2))],
            hash_of(WORDS), n=61, c=3),
    in_run("repeated-words", "a hash step drops repeats, or an empty step is skipped",
            PETS, hash_of("cat dog cat"), hash_of([]), observe("new", {}), adapt(1),
            hash_of("new")),
    catches("no-words-are-all", **life(PETS, adapt(1, []), n=31)),
    catches("wins-carried-over", **life(PETS, adapt(0, "cat dog"), adapt(0, "fish"), n=31)),
    catches("degrees-before-feedback", **life(PETS, adapt(1), read("p q r s t u v w"), n=31)),
    catches("observe-replaces", **life(observe("a", {"x": 2, "y": 3}), observe("a", {"x": 2}),
                                       hash_of("a"), c=1)),
    catches("observe-cuts", **life(read("a"), observe("b", {"a": 1}), read("c"), hash_of("a c"))),
    catches("stale-after-read", **_cache_trial(read("cat fish cat fish cat"))),
    catches("stale-after-observe", **_cache_trial(observe("cat", {"fish": 50}))),
    catches("stale-after-empty-read", **_cache_trial(read("cat fish cat fish cat"), read([]))),
    catches("stale-ppmi", **_cache_trial(read("the fish " * 9), f="ppmi")),
    catches("stale-ppmi-observed", **_cache_trial(observe("fish", {"saw": 90}), f="ppmi")),
    catches("stale-after-growth", **_cache_trial(observe("owl", {"hoot": 1}), m=8)),
    catches("stale-in-window", **_cache_trial(read("dog dog"))),
    catches("stale-unjudged", **_cache_trial(adapt(1, "cat"))),
    case("run", "stale-after-growth-by-read", "cached hashes ignore a PN that a read grew", None,
         **_cache_trial(read("? ? owl"), m=8, vocabulary=[*_ALL_PETS["words"], "owl"])),
    case("run", "stale-after-unknown-read", "a read of unknown tokens marks the cache as fresh",
         None,
         **_cache_trial(read("cat fish cat fish cat"), read("?"), vocabulary=_ALL_PETS["words"])),
    case("run", "stale-after-idle-round", "a round that deletes nothing marks the cache as fresh",
         None, **_cache_trial(observe("cat", {"fish": 50}), adapt(0, "dog"))),
    case("run", "stale-in-feedback", "feedback judges hashes from before the last read", None,
         **_cache_trial(read("cat fish cat fish cat"), adapt(1))),
    case("run", "twin-words", "a word is known by a part of it, or by a hash of its letters", None,
         **life(read(TWINS), hash_of(TWINS), n=15)),
    case("run", "twins-of-the-vocabulary", "the vocabulary is looked up by a key or a hash", None,
         **life(read(TWINS), hash_of(TWINS[::2]), vocabulary=TWINS[::2], n=15)),
    catches("last-batch-dropped", **evenly_split(514)),
    catches("strongest-pns-only", **life(
        observe("a", dict(zip(numbered(300), range(300, 0, -1)))), hash_of("a"),
        m=300, n=31, c=1, h=[99, 100])),
    catches("thread-order", **life(PETS, hash_of(["cat"] * 32 + ["fish"] * 32))),
    catches("same-C-skipped", **life(PETS, adapt(3), adapt(1), m=8, n=10, c=3, seed="1")),
    case("run", "same-C-and-t", "a round is skipped if C and t are the same, though a PN is new",
         None,
         **life(PETS, adapt(2), observe("the", {"hoot": 1}), adapt(2), m=8, n=8, c=3)),
]
# fmt: on
