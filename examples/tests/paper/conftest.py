"""A made-up text and pairs whose right answers are known, for the experiments' tests."""

import random

import pytest

TOPICS = [[f"z{letter}{other}" for other in "abcdefghijklmnopqrst"] for letter in "pqrstu"]


@pytest.fixture
def topical():
    """Makes runs of words from one topic, with "the" in between."""

    def make(size, seed=0):
        rng, tokens = random.Random(seed), []
        while len(tokens) < size:
            tokens += rng.choices([*rng.choice(TOPICS), *["the"] * 8], k=100)
        return tokens

    return make


@pytest.fixture
def pairs():
    """Two words are rated 9 if they share a topic, and otherwise 1."""
    return [
        (a[k], b[k + 1], 9.0 if a is b else 1.0) for k in range(6) for a in TOPICS for b in TOPICS
    ]


@pytest.fixture
def data(tmp_path, monkeypatch, topical, pairs):
    """Writes the files, and gives the arguments that every script takes."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text(" ".join(topical(20000)))
    (tmp_path / "other.txt").write_text(" ".join(topical(10000, seed=1)))
    for name, rated in ("pairs.txt", pairs), ("dev.txt", pairs[:72]):
        (tmp_path / name).write_text("".join(f"{a} {b} {rating}\n" for a, b, rating in rated))
    return ["--quick", "--pairs", "pairs.txt", "--out", "out", "text.txt"]


@pytest.fixture
def corpus(tmp_path, data):
    from examples.paper.workspace import Workspace

    return Workspace(tmp_path / "out").corpus([str(tmp_path / "text.txt")], "utf-8")


@pytest.fixture
def wordnet(tmp_path):
    files = {
        "index.noun": "  1 licence\ncat n\nfly n\nmouse n\nwoman n\n",
        "noun.exc": "mice mouse\n",
        "index.verb": "be v\nmake v\n",
        "verb.exc": "was be\n",
        "index.adj": "".join(f"{word} a\n" for topic in TOPICS for word in topic),
        "adj.exc": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def no_gensim(monkeypatch):
    monkeypatch.setattr("examples.paper.baselines.find_spec", lambda name: None)
