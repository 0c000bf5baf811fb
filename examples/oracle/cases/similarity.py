"""The cases of similarity and nearest."""

from __future__ import annotations

from collections.abc import Iterator

from fruitfly import SplitMix64

from ..reference import Json
from .made_up_text import made_up_words
from .materials import SHORTLIST, UNORDERED, USUAL_N, draws, uneven_hashes
from .notation import Case, case, catches
from .ranges import MOST_KCS, MOST_PNS

# fmt: off
STORED = [
    case("similarity", "half", "Jaccard instead of cosine", "R14", a=[0, 1], b=[1, 3]),
    catches("dice", a=[70], b=[0, 2, 70, 130]),
    case("similarity", "empty", "0/0 gives NaN", "R14", a=[], b=[1]),
    catches("uint8-common", a=list(range(300)), b=list(range(20, 310))),
    catches("short-bitset", a=[63, 64, 4096, 32768, 39999], b=[31, 64, 7231, 32768, 39999]),
    catches("float32-cosine", a=[0], b=[0, 1, 2]),

    catches("ties-by-arrival", a=[0, 1], hashes=[["c", [1]], ["b", [0]], ["a", [0, 2]]], topn=2),
    catches("utf16-order", a=[0], hashes=[[word, [0]] for word in UNORDERED], topn=10),
    catches("root-before-division", a=[0, 1, 2], topn=4, hashes=[
        ["a", [0]], ["b", list(range(9))], ["c", [0, 9]], ["d", list(range(18))], ["e", [1, 9]]]),
    catches("strangers-left-out", a=[3], hashes=[["b", []], ["a", [1]], ["c", [3]]], topn=9),
    case("nearest", "none-wanted", "a topn of 0 is taken for all", None,
         a=[], hashes=[["a", [1]]], topn=0),
]
# fmt: on


def _similarity() -> Iterator[Case]:
    yield case(
        "similarity",
        "most-kcs",
        "a hash's size is a signed 16-bit integer",
        None,
        a=list(range(MOST_KCS)),
        b=list(range(7000, MOST_KCS)),
    )

    long = sorted(set(draws(3200, MOST_KCS)))
    short = sorted({long[0], *long[63::256], *draws(9, MOST_KCS, 1), long[-1]})
    yield case("similarity", "short-and-long", "a search skips a shared KC", None, a=short, b=long)


def _nearest() -> Iterator[Case]:
    words = made_up_words(MOST_PNS)[::-1]
    hashes = [list(pair) for pair in zip(words, uneven_hashes(len(words), 300, 9))]
    for topn in 10, len(words):
        mistake = "only some words are candidates, or ties are cut before they are ordered"
        inputs: Json = {"a": [0, 1, 2, 5, 40, 299], "hashes": hashes, "topn": topn}
        yield case("nearest", f"{topn}-of-most-words", mistake, None, **inputs)
    hashes = [[f"w{k}", list(range(k * 997, MOST_KCS, 1 + k))] for k in range(9)]
    inputs = {"a": list(range(0, MOST_KCS, 2)), "hashes": hashes, "topn": 5}
    yield case(
        "nearest", "most-kcs", "shared KCs are counted in few bits, or sampled", None, **inputs
    )
    yield case("nearest", "decoys", SHORTLIST, None, **_decoys())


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


LARGE = {"similarity": _similarity, "nearest": _nearest}
