"""The large cases of the stages that are one step each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fruitfly import SplitMix64, distance_weights

from ..reference import Json
from . import materials
from .made_up_text import made_up_text, made_up_words
from .materials import SHORTLIST, SINGLE_PRECISION, USUAL_H, USUAL_N, draws, numbered
from .notation import WTA, case, catches
from .ranges import MOST_KCS, MOST_PNS

# --- Counting ---


def _text(window: int, *chunks: list[str], vocabulary: list[str] | None = None) -> Json:
    return {"window": window, "vocabulary": vocabulary, "chunks": list(chunks)}


def _count() -> Iterator[Json]:
    yield catches("uint16-counts", **_text(260, ["a"] * 260))
    tokens = ["a", *numbered(70000), "b", "c"]
    mistake = "the number of tokens is held in 16 bits"
    yield case("long-chunk-cut", mistake, **_text(1, tokens, vocabulary=list("abc")))

    mistake = "a window of fewer than 10,000 places"
    inputs = _text(10000, materials.far_apart(10000), vocabulary=materials.MARKED)
    yield case("widest-window", mistake, **inputs)

    mistake = "a word's number has 8 bits, or its row 256 places"
    inputs = _text(1, [word for other in numbered(260) for word in ("the", other)])
    yield case("many-words", mistake, **inputs)

    tokens, words = materials.across_blocks(materials.BLOCKS)
    mistake = "the window is lost between blocks of tokens"
    yield case("blocks", mistake, "R13", **_text(1, tokens, vocabulary=words))

    tokens, words = materials.across_blocks(materials.LONG_BLOCKS[:4])
    mistake = "the window is emptied every 131,072 tokens"
    yield case("long-read-cut", mistake, "R13", **_text(1, tokens, vocabulary=words))

    words = made_up_words(600)
    inputs = _text(3, made_up_text(words, 40_000), vocabulary=words[:300])
    yield case("ordinary-text", "pairs are lost between threads or buffers", **inputs)


def _count_documents() -> Iterator[Json]:
    tokens = made_up_text(made_up_words(130), 12_000)
    documents = [tokens[:9000], *(tokens[k : k + 7] for k in range(9000, len(tokens), 7))]
    inputs: Json = {"window": 9, "vocabulary": None, "weights": list(distance_weights(9))}
    mistake = "pairs are lost in a long document, or short ones are joined"
    yield case("ordinary-text", mistake, **inputs, documents=documents)


# --- Hashing ---


def _flatten() -> Iterator[Json]:
    mistake = "room for fewer than 10,100 PNs"
    counts = [0] * (MOST_PNS - 1) + [2]
    yield case("most-pns", mistake, f="ppmi", counts=counts, context_totals=[3] * MOST_PNS)

    counts = list(range(1100))
    mistake = "a table of logarithms is inexact, or a long row takes a rougher way"
    yield case("every-count", mistake, "R2", f="ln", counts=counts, context_totals=counts)
    for f in "ln", "ppmi":
        yield from _on_the_edge(f, {"f": f})


def _on_the_edge(f: str, setting: Json) -> Iterator[Json]:
    table = materials.knife_edges(f)
    totals: Counter[str] = Counter()
    for row in table.values():
        totals.update(row)
    for word in "w1", "w2", "w7":
        counts = [table[word].get(context, 0) for context in totals]
        inputs = {**setting, "counts": counts, "context_totals": list(totals.values())}
        yield case(f"knife-edge-{f}-{word}", SINGLE_PRECISION, "R2", **inputs)


def _project() -> Iterator[Json]:
    mistake = "room for fewer than 40,000 KCs or 10,100 PNs"
    inputs: Json = {"x": list(range(MOST_PNS)), "M": [[j % MOST_PNS] for j in range(MOST_KCS)]}
    yield case("most-kcs", mistake, **inputs)

    mistake = "an index has room for 1,024 KCs of each PN"
    yield case("short-index", mistake, x=[1, 2], M=[[0]] * 1100 + [[0, 1]])
    m = 1200
    M = materials.uneven_wiring(m, 20)
    dense = [1 + x_i // (1 + i) for i, x_i in enumerate(draws(m, 2**30))]
    sparse = [x_i if i % 97 == 5 else 0 for i, x_i in enumerate(dense)]
    yield case("frequent-word", "weak PNs are left out, or lose digits", x=dense, M=M)
    yield case("rare-word", "the way for few active PNs is wrong", x=sparse, M=M)
    mistake = "an index has room for twice a PN's share of KCs"
    yield case("twice-the-mean", mistake, x=dense, M=materials.hub_wiring(m, 2))


def _winner_takes_all() -> Iterator[Json]:
    yield catches("uint32-hn", y=[1] * 5000, h=[999001, 1000000])
    yield catches("int16-kcs", y=[1 + j % 9 for j in range(MOST_KCS)], h=[9, 10])

    ys = materials.crowds(USUAL_N)
    mistake = "each block of KCs may hold only so many of the winners"
    yield case("best-of-blocks", mistake, y=materials.crowds(MOST_KCS)["in-one-block"], h=USUAL_H)
    mistake = "winners must reach a bar that a sample of the KCs sets"
    yield case("sampled-bar", mistake, y=ys.pop("at-every-16th"), h=USUAL_H)
    yield case(
        "binned-y", "many KCs are ranked by a histogram of y", y=ys.pop("near-ties"), h=USUAL_H
    )
    for name, y in ys.items():
        mistake = "winners are taken to be spread evenly, or to be rarely tied"
        yield case(name, mistake, "R4", y=y, h=USUAL_H)


# --- Feedback ---


def _ordinary_round(**more: Any) -> Json:
    M, C = materials.uneven_wiring(1200, 9), sorted(set(draws(700, USUAL_N, 1)))
    return case("ordinary-size", "only some KCs or PNs are looked at", M=M, m=1200, C=C, **more)


def _divergence() -> Iterator[Json]:
    yield catches("uint16-wins", hashes=[[0]] * 66000 + [[1]], n=2, h=[1, 4])

    hashes = [[0, MOST_KCS - 1], [2**15, MOST_KCS - 1]]
    mistake = "a KC's number is a signed 16-bit integer"
    yield case("most-kcs", mistake, hashes=hashes, n=MOST_KCS, h=[1, 20000])

    hashes = materials.uneven_hashes(1201, USUAL_N, 40)
    mistake = "a batch of hashes is dropped, or V comes from a rough table"
    yield case("many-hashes", mistake, hashes=hashes, n=USUAL_N, h=USUAL_H)


def _eq1() -> Iterator[Json]:
    mistake = "a KC's number is a signed 16-bit integer, or C is short"
    yield case("most-kcs", mistake, V=[0.25, 0.25, 0.5, 1.0] * (MOST_KCS // 4))


def _eq1_exact() -> Iterator[Json]:
    """Half of the values lie on the cutoff."""
    yield catches("plain-sums", V=[0.3] * (MOST_KCS // 2) + [3.7] * (MOST_KCS // 2))

    mistake = "Eq. 1 is summed without compensation"
    yield case("interleaved", mistake, "R10", V=[0.7, 3.7] * (MOST_KCS // 2))


def _eq2() -> Iterator[Json]:
    M = [[0]] * (MOST_KCS - 1) + [[MOST_PNS - 1]]
    yield catches("int16-degrees", M=M, m=MOST_PNS, C=list(range(7000, MOST_KCS)))
    yield _ordinary_round()


def _disconnect() -> Iterator[Json]:
    mistake = "freq, a degree or a product is narrower than it may be"
    M, C = [[0]] * (MOST_KCS - 5000) + [[1]] * 5000, list(range(MOST_KCS - 38001, MOST_KCS))
    yield case("most-kcs", mistake, M=M, m=2, C=C, t=[999983, 999979])
    yield _ordinary_round(t=[5, 4])


# --- Similarity ---


def _similarity() -> Iterator[Json]:
    mistake = "a hash's size is a signed 16-bit integer"
    yield case("most-kcs", mistake, a=list(range(MOST_KCS)), b=list(range(7000, MOST_KCS)))

    long = sorted(set(draws(3200, MOST_KCS)))
    short = sorted({long[0], *long[63::256], *draws(9, MOST_KCS, 1), long[-1]})
    yield case("short-and-long", "a search skips a shared KC", a=short, b=long)


def _nearest() -> Iterator[Json]:
    words = made_up_words(MOST_PNS)[::-1]
    hashes = [list(pair) for pair in zip(words, materials.uneven_hashes(len(words), 300, 9))]
    for topn in 10, len(words):
        mistake = "only some words are candidates, or ties are cut before they are ordered"
        inputs: Json = {"a": [0, 1, 2, 5, 40, 299], "hashes": hashes, "topn": topn}
        yield case(f"{topn}-of-most-words", mistake, **inputs)
    hashes = [[f"w{k}", list(range(k * 997, MOST_KCS, 1 + k))] for k in range(9)]
    inputs = {"a": list(range(0, MOST_KCS, 2)), "hashes": hashes, "topn": 5}
    yield case("most-kcs", "shared KCs are counted in few bits, or sampled", **inputs)
    yield case("decoys", SHORTLIST, **_decoys())
    hashes = [
        [f"w{k:02}", list(range(700 - shared, 700 + others))]
        for k, (shared, others) in enumerate(materials.close_rivals())
    ]
    yield catches("float32-ranking", a=list(range(700)), hashes=hashes, topn=len(hashes))


def _decoys() -> Json:
    """The nearest words to "a" each share a different fifth of its KCs, and none of the rest.

    A thousand others share a little everywhere, and so crowd any shortlist that is
    made from only a part of the hash.
    """
    rng, a = SplitMix64(5), list(range(0, USUAL_N, 20))
    fifths = {f"near{k}": a[40 * k : 40 * (k + 1)] for k in range(5)}
    crowd = {word: sorted(rng.sample(a, 20)) for word in made_up_words(1100) if word != "a"}
    hashes = [[word, kcs] for word, kcs in {**crowd, **fifths}.items()]
    return {"a": a, "hashes": hashes, "topn": 5}


# --- Wiring ---


def _ordinary_growth() -> Json:
    M = materials.uneven_wiring(300, 9)
    inputs: Json = {"state": "1", "M": M, "m": 300, "c": 9, "times": 40}
    return case("ordinary-size", "a list of the free or full KCs goes stale", "R8", **inputs)


def _connect() -> Iterator[Json]:
    mistake = "room for fewer than 40,000 KCs"
    yield case("most-kcs", mistake, state="8", m=MOST_PNS - 1, n=MOST_KCS, c=1)


def _expand() -> Iterator[Json]:
    M = [[0, 1]] * 7000 + [[0, 2]] * (MOST_KCS - 7001)
    yield catches("uint16-slots", state="9", M=M, m=MOST_PNS - 2, c=2, times=2)
    yield _ordinary_growth()


LARGE: dict[str, Callable[[], Iterable[Json]]] = {
    "count": _count,
    "count-documents": _count_documents,
    "flatten": _flatten,
    "surprise": lambda: _on_the_edge("surprise", {}),
    "project": _project,
    WTA: _winner_takes_all,
    "divergence": _divergence,
    "eq1": _eq1,
    "eq1-exact": _eq1_exact,
    "eq2": _eq2,
    "disconnect": _disconnect,
    "similarity": _similarity,
    "nearest": _nearest,
    "connect": _connect,
    "expand": _expand,
    "expand-random": lambda: [_ordinary_growth()],
}
