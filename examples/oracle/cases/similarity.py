"""The large cases of similarity and nearest."""

from __future__ import annotations

from collections.abc import Iterator

from fruitfly import SplitMix64

from ..reference import Json
from .made_up_text import made_up_words
from .materials import SHORTLIST, USUAL_N, draws, uneven_hashes
from .notation import case
from .ranges import MOST_KCS, MOST_PNS


def _similarity() -> Iterator[Json]:
    mistake = "a hash's size is a signed 16-bit integer"
    yield case("most-kcs", mistake, a=list(range(MOST_KCS)), b=list(range(7000, MOST_KCS)))

    long = sorted(set(draws(3200, MOST_KCS)))
    short = sorted({long[0], *long[63::256], *draws(9, MOST_KCS, 1), long[-1]})
    yield case("short-and-long", "a search skips a shared KC", a=short, b=long)


def _nearest() -> Iterator[Json]:
    words = made_up_words(MOST_PNS)[::-1]
    hashes = [list(pair) for pair in zip(words, uneven_hashes(len(words), 300, 9))]
    for topn in 10, len(words):
        mistake = "only some words are candidates, or ties are cut before they are ordered"
        inputs: Json = {"a": [0, 1, 2, 5, 40, 299], "hashes": hashes, "topn": topn}
        yield case(f"{topn}-of-most-words", mistake, **inputs)
    hashes = [[f"w{k}", list(range(k * 997, MOST_KCS, 1 + k))] for k in range(9)]
    inputs = {"a": list(range(0, MOST_KCS, 2)), "hashes": hashes, "topn": 5}
    yield case("most-kcs", "shared KCs are counted in few bits, or sampled", **inputs)
    yield case("decoys", SHORTLIST, **_decoys())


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
