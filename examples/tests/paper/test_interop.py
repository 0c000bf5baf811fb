"""Hashes that are handed to SciPy or gensim give the fly's own neighbours."""

import random
import sys
from importlib import import_module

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


def test_scipy_gives_the_flys_neighbours(fly):
    matrix = interop.to_sparse(fly)
    for word in WORDS:
        ours = dict(fly.most_similar(word, topn=len(fly.counts)))
        scipy = dict(interop.sparse_neighbours(matrix, list(fly.counts), word))
        assert list(scipy) == list(ours)
        assert scipy == pytest.approx(ours)


def test_gensim_gives_the_flys_neighbours(fly):
    pytest.importorskip("gensim")
    vectors = interop.to_keyed_vectors(fly)
    for word in WORDS:
        ours = dict(fly.most_similar(word, topn=len(fly.counts)))
        del ours["alone"]
        assert dict(vectors.most_similar(word, topn=len(ours))) == pytest.approx(ours, abs=1e-6)


def scores(output):
    return [line.split()[2::2] for line in output.splitlines()]  # gensim may reorder tied words


def test_scipy_needs_no_gensim(monkeypatch, capsys):
    for name in "gensim", "gensim.models":
        monkeypatch.setitem(sys.modules, name, None)  # importing it then fails
    monkeypatch.delitem(sys.modules, interop.__name__)
    without_gensim = import_module(interop.__name__)
    text = random.Random(0).choices(["exception", *WORDS * 2], k=300)
    monkeypatch.setattr(without_gensim, "language_reference", lambda: text)
    without_gensim.main()
    output = capsys.readouterr()
    ours, scipy = scores(output.out)
    assert len(ours) == 5
    assert scipy == ours
    assert "gensim is not installed" in output.err


@pytest.mark.slow
def test_the_interop_example_prints_one_answer_three_times(script):
    pytest.importorskip("gensim")
    printed = scores(script("paper/interop.py").stdout)
    assert len(printed[0]) == 5
    assert printed == [printed[0]] * 3
