"""Hashes that are handed to SciPy or gensim give the fly's own neighbours."""

import random

import pytest

from fruitfly import Fly

pytest.importorskip("scipy")

from examples.paper import interop  # noqa: E402

WORDS = [f"a{k}" for k in range(20)]


@pytest.fixture(scope="module")
def fly():
    """It knows two topics, and one word with an empty hash."""
    rng, fly = random.Random(0), Fly(n=500, window=2)
    for letter in "ab" * 15:
        fly.read(rng.choices([f"{letter}{k}" for k in range(20)] + ["the"] * 8, k=100))
    fly.observe("alone", {})
    return fly


def test_each_row_of_the_matrix_is_a_hash(fly):
    expected = [[j in fly.hash(word) for j in range(fly.n)] for word in fly.counts]
    assert interop.to_sparse(fly).toarray().tolist() == expected


def test_gensim_gives_the_flys_neighbours(fly):
    pytest.importorskip("gensim")
    vectors = interop.to_keyed_vectors(fly)
    for word in WORDS:
        ours = dict(fly.most_similar(word, topn=len(fly.counts)))
        del ours["alone"]
        assert dict(vectors.most_similar(word, topn=len(ours))) == pytest.approx(ours, abs=1e-6)


def test_gensim_gets_the_most_frequent_words_first():
    pytest.importorskip("gensim")
    fly = Fly(n=100, window=1)
    fly.read("rare some often some often last often often".split())
    assert interop.to_keyed_vectors(fly).index_to_key == ["often", "some", "last", "rare"]
