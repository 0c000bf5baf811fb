"""The cases of count and count-documents."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from fruitfly import distance_weights

from ..reference import Json
from .made_up_text import made_up_text, made_up_words
from .materials import (
    BLOCKS,
    CHECKSUM_TWINS,
    COLLIDING,
    LONG_WORDS,
    LOOK_ALIKE,
    MARKED,
    ODD_WORDS,
    TEXT,
    THUE_MORSE,
    TUNED_TEXT,
    TWINS,
    across_blocks,
    across_long_blocks,
    far_apart,
)
from .notation import Case, case, catches, numbered


def _text(window: int, *chunks: list[str], vocabulary: list[str] | None = None) -> Json:
    return {"window": window, "vocabulary": vocabulary, "chunks": list(chunks)}


def _documents(window: int, weights: list[float] | None, *texts: str, **changes: Any) -> Json:
    documents = [text.split() for text in texts]
    settings = {"window": window, "vocabulary": None, "weights": weights, **changes}
    return {**settings, "documents": documents}


# fmt: off
STORED = [
    case("count", "both-sides", "a one-sided or misjudged window", None,
         window=2, vocabulary=None, chunks=[list("abcd")]),
    catches("window-cut", window=2, vocabulary=None, chunks=[["a"], [], ["b"], ["c"]]),
    catches("gaps-closed", window=2, vocabulary=["b", "a", "z"], chunks=[list("a??b?a")]),
    catches("no-self-pairs", window=1, vocabulary=None, chunks=[["a", "a"]]),
    case("count", "awkward-words", "words kept in a plain JavaScript object, or normalised", None,
         window=1, vocabulary=None,
         chunks=[["10", "2", "__proto__", "é", "e\u0301", "É", "𝔸", '"']]),
    case("count", "empty-vocabulary", "an empty vocabulary taken for null", None,
         window=1, vocabulary=[], chunks=[["a", "b"]]),
    case("count", "window-0", "a word with no counts is dropped", None,
         window=0, vocabulary=None, chunks=[["a", "b"]]),
    catches("empty-chunk-cuts", **_text(1, ["a"], [], ["b"])),
    catches("ring-of-8", **_text(10, list("abcdefghijkl"))),
    catches("ring-of-64", **_text(70, far_apart(70), vocabulary=MARKED)),
    catches("uint8-window", **_text(300, far_apart(300), vocabulary=MARKED)),
    catches("uint8-counts", **_text(1, ["a", "b"] * 150)),
    catches("word-buffer", **_text(1, LONG_WORDS)),
    catches("nul-ends-word", **_text(1, ["a\0b", "a\0c", "a"])),
    catches("case-folded", **_text(1, ["Whale", "whale"])),
    catches("words-by-checksum", **_text(1, CHECKSUM_TWINS)),
    catches("vocabulary-bisected", **_text(1, list("abcde"), vocabulary=list("ecadb"))),
    case("count", "escapes", "JSON's escapes are not all read and written, or '' is no word", None,
         **_text(1, ODD_WORDS)),
    case("count", "many-chunks", "a fixed number of chunks", None,
         **_text(3, *[[word] for word in TEXT * 3])),
    catches("first-letters", window=1, vocabulary=None, chunks=[LOOK_ALIKE]),
    case("count", "colliding-words", "a word is known by a hash of its letters", None,
         window=1, vocabulary=None, chunks=[COLLIDING + THUE_MORSE]),
    case("count", "twins-of-the-vocabulary", "the vocabulary is looked up by a key or a hash", None,
         window=1, vocabulary=TWINS[::2], chunks=[TWINS]),

    catches("documents-joined", **_documents(2, None, "a b", "", "c a")),
    catches("weights-reversed", **_documents(3, [1, 0.5, 0.25], "a b c a d")),
    catches("float32-weights", **_documents(1, [1000 + 2**-21], "a b")),
    case("count-documents", "gaps", "an unknown token does not add to the distance", "R13",
         **_documents(3, [4, 2, 1], "a ? b ? ? a", vocabulary=["b", "a"])),
    case("count-documents", "tuned-weights", "room for fewer than 40 weights", None,
         **_documents(40, list(distance_weights(40)), " ".join(TUNED_TEXT))),
]
# fmt: on


def _count() -> Iterator[Case]:
    yield catches("uint16-counts", **_text(260, ["a"] * 260))
    yield catches(
        "long-chunk-cut", **_text(1, ["a", *numbered(70000), "b", "c"], vocabulary=list("abc"))
    )
    yield case(
        "count",
        "widest-window",
        "a window of fewer than 10,000 places",
        None,
        **_text(10000, far_apart(10000), vocabulary=MARKED),
    )
    yield case(
        "count",
        "many-words",
        "a word's number has 8 bits, or its row 256 places",
        None,
        **_text(1, [word for other in numbered(260) for word in ("the", other)]),
    )
    yield case(
        "count",
        "blocks",
        "the window is lost between blocks of tokens",
        "R13",
        **_text(1, across_blocks(), vocabulary=["a", *map(str, BLOCKS)]),
    )

    tokens, words = across_long_blocks(2**18)
    yield catches("long-read-cut", window=1, vocabulary=words, chunks=[tokens])
    words = made_up_words(600)
    inputs: Json = {"window": 3, "vocabulary": words[:300], "chunks": [made_up_text(words, 40_000)]}
    yield case(
        "count", "ordinary-text", "pairs are lost between threads or buffers", None, **inputs
    )


def _count_documents() -> Iterator[Case]:
    tokens = made_up_text(made_up_words(130), 12_000)
    documents = [tokens[:9000], *(tokens[k : k + 7] for k in range(9000, len(tokens), 7))]
    inputs: Json = {"window": 9, "vocabulary": None, "weights": list(distance_weights(9))}
    mistake = "pairs are lost in a long document, or short ones are joined"
    yield case("count-documents", "ordinary-text", mistake, None, **inputs, documents=documents)


LARGE = {"count": _count, "count-documents": _count_documents}
