"""The large cases of count and count-documents."""

from __future__ import annotations

from collections.abc import Iterator

from fruitfly import distance_weights

from ..reference import Json
from .made_up_text import made_up_text, made_up_words
from .materials import BLOCKS, LONG_BLOCKS, MARKED, across_blocks, far_apart
from .notation import case, catches, numbered


def _text(window: int, *chunks: list[str], vocabulary: list[str] | None = None) -> Json:
    return {"window": window, "vocabulary": vocabulary, "chunks": list(chunks)}


def _count() -> Iterator[Json]:
    yield catches("uint16-counts", **_text(260, ["a"] * 260))
    tokens = ["a", *numbered(70000), "b", "c"]
    yield catches("long-chunk-cut", **_text(1, tokens, vocabulary=list("abc")))

    mistake = "a window of fewer than 10,000 places"
    yield case("widest-window", mistake, **_text(10000, far_apart(10000), vocabulary=MARKED))

    mistake = "a word's number has 8 bits, or its row 256 places"
    inputs = _text(1, [word for other in numbered(260) for word in ("the", other)])
    yield case("many-words", mistake, **inputs)

    tokens, words = across_blocks(BLOCKS)
    mistake = "the window is lost between blocks of tokens"
    yield case("blocks", mistake, "R13", **_text(1, tokens, vocabulary=words))

    tokens, words = across_blocks(LONG_BLOCKS[:4])
    yield catches("long-read-cut", **_text(1, tokens, vocabulary=words))

    words = made_up_words(600)
    inputs = _text(3, made_up_text(words, 40_000), vocabulary=words[:300])
    yield case("ordinary-text", "pairs are lost between threads or buffers", **inputs)


def _count_documents() -> Iterator[Json]:
    tokens = made_up_text(made_up_words(130), 12_000)
    documents = [tokens[:9000], *(tokens[k : k + 7] for k in range(9000, len(tokens), 7))]
    inputs: Json = {"window": 9, "vocabulary": None, "weights": list(distance_weights(9))}
    mistake = "pairs are lost in a long document, or short ones are joined"
    yield case("ordinary-text", mistake, **inputs, documents=documents)


LARGE = {"count": _count, "count-documents": _count_documents}
