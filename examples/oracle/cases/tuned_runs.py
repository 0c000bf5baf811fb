"""The small cases of run-wired and run-tuned."""

from __future__ import annotations

from typing import Any

from fruitfly import SplitMix64, distance_weights

from ..reference import Json
from .materials import PETS, SIX, TUNED_TEXT, UNEVEN, UNORDERED
from .notation import (
    Case,
    adapt,
    case,
    catches,
    hash_counts,
    hash_of,
    nearest,
    numbered,
    observe,
    read,
    tuned_life,
    wired_life,
)

_END = {"op": "end-document"}
_WORDS = list(dict.fromkeys(TUNED_TEXT))
_QUESTIONS = nearest("cat", 3), nearest("fish", 99), hash_counts({"the": 2, "dog": 1, "hoot": 5})


def _before_and_after(*change: Json, **changes: Any) -> Json:
    return tuned_life(PETS, *_QUESTIONS, *change, *_QUESTIONS, **{"m": 9, **changes})


def _stale_answer(name: str, across: str, *change: Json, **changes: Any) -> Case:
    mistake = f"neighbours, or the hash of given counts, are remembered across {across}"
    return case("run-tuned", name, mistake, None, **_before_and_after(*change, **changes))


def _near_ties(f: str) -> Json:
    """Counts that differ so little that any lost digit changes the winners."""
    rng, contexts = SplitMix64(2), numbered(7, "c")
    rows = [{context: 10**7 + 3 * (rng.next() % 8) for context in contexts} for _ in range(4)]
    steps = [observe(word, row) for word, row in zip("abcd", rows)]
    others = observe("z", {"other": 10**9})  # so that every count above is a surprise
    questions = [hash_of("a b c d"), *map(hash_counts, rows)]
    return tuned_life(*steps, others, *questions, f=f, m=8, c=3, h=[1, 3])


# fmt: off
STORED = [
    catches("own-wiring", **wired_life(SIX, observe("cat", {"meow": 15, "run": 5}), hash_of("cat"),
                                       m=4, h=[333, 1000])),
    *[case("run-wired", f"feedback-{f}", "short KCs are padded, or hashes outlive a change", None,
           **wired_life(UNEVEN, read(TUNED_TEXT[:60]), adapt(3, q=2),
                        read(TUNED_TEXT[60:]), hash_of(_WORDS),
                        observe("w0", {"w1": 3000, "w2": 2500.5}), hash_of(_WORDS), adapt(1),
                        f=f, m=14, c=3, window=10))
      for f in ("ln", "none", "ppmi")],

    catches("contexts-as-listed", **tuned_life(read("z a new"), hash_of("z a new"),
                                               contexts=[*UNORDERED, "z"])),
    case("run-tuned", "few-contexts", "m is lowered, or contexts become words or are filtered",
         None,
         **tuned_life(read("a b c d e f"), hash_of("a f"), m=4, contexts=["q", "c"],
                      vocabulary=list("abcef"))),
    case("run-tuned", "documents", "the window runs across a document's end", None,
         **tuned_life(_END, read("a b"), _END, _END, read("c a"), read("d"), hash_of("a b c d"),
                      contexts=[])),
    catches("own-neighbour", **tuned_life(read(TUNED_TEXT), nearest("w1", 3), observe("silent", {}),
                                          nearest("silent", 99), adapt(1), nearest("w1", 99))),
    *[case("run-tuned", f"hash-counts-{f}", "the counts join the fly, or a total of 0 divides",
           None,
           **tuned_life(hash_counts({"unread": 2}), read(TUNED_TEXT),
                        hash_counts({"w9": 2, "w3": 1, "unread": 5, "new": 90}), hash_counts({}),
                        hash_of("w1"), f=f, contexts=["unread"]))
      for f in ("ln", "ppmi", "surprise")],
    case("run-tuned", "stale-surprise", "cached hashes ignore changed totals", None,
         **tuned_life(read(TUNED_TEXT), hash_of(_WORDS), observe("w0", {"w2": 90}), hash_of(_WORDS),
                      f="surprise")),
    case("run-tuned", "tuned", "the settings do not work together", None,
         **tuned_life(read(numbered(60)), read(TUNED_TEXT), adapt(1), _END, read(numbered(70)[55:]),
                      hash_of(_WORDS), nearest("w69", 5), f="surprise", m=51, c=50, window=40,
                      weights=list(distance_weights(40)), growth="random")),
    catches("run-uint8-common", **tuned_life(
        read("a cat sleeps a dog sleeps"), nearest("cat", 1), n=300, h=[9, 10], window=1)),
    catches("stale-neighbours", **_before_and_after(adapt(1))),
    _stale_answer("neighbours-after-read", "a read", read("dog fish dog fish dog"), f="ppmi"),
    _stale_answer("neighbours-after-observe", "another word's observe",
                  observe("dog", {"the": 50}), f="surprise"),
    _stale_answer("neighbours-after-new-word", "a new word", observe("owl", {"the": 3, "saw": 1})),
    _stale_answer("neighbours-after-growth", "a new PN", observe("dog", {"hoot": 1}), m=8),
    case("run-tuned", "more-neighbours", "neighbours are remembered by the word, without topn",
         None,
         **tuned_life(PETS, nearest("cat", 2), nearest("cat", 5), nearest("cat", 1))),
    case("run-tuned", "other-counts", "the hash of given counts is remembered by their contexts",
         None,
         **tuned_life(PETS, hash_counts({"cat": 9, "dog": 1}), hash_counts({"cat": 1, "dog": 9}),
                      hash_counts({"dog": 1, "cat": 9}), m=8)),
    *[case("run-tuned", f"near-ties-{f}", "counts, totals or x lose digits", "R2", **_near_ties(f))
      for f in ("ppmi", "surprise")],
    case("run-tuned", "fine-weights", "weights are float32, or whole 256ths", None,
         **tuned_life(read("a b c"), hash_of("a c"), f="none", c=1, h=[1, 31],
                      weights=[1000, 1000 + 2**-19])),
]
# fmt: on
