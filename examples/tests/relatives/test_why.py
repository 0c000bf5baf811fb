"""The hashes and the test of neighbours behind why.md, and its two commands on made-up text."""

import math
import random

import pytest

import fruitfly
from examples.relatives import desiderata, lsh, why
from examples.relatives.measures import cosine
from examples.relatives.search import Search, equal_simhashes, word_inputs

WORDS = [f"word{k}" for k in range(60)]


def ring(length):
    """Each word is followed by a nearby one."""
    rng, place = random.Random(0), 0
    return [WORDS[(place := (place + rng.randrange(-3, 4)) % 60)] for _ in range(length)]


def test_the_fly_of_the_page_is_the_modules():
    fly = fruitfly.Fly(f="ppmi", n=300, seed=4, contexts=WORDS)
    fly.read(ring(2000))
    inputs, method = word_inputs(ring(2000), 60), lsh.fly(60, 300, seed=4)
    hashes = {word: method.hash(inputs[word]) for word in WORDS}
    for word in WORDS:
        assert hashes[word] == sum(2**j for j in fly.hash(word))
        assert method.similarity(hashes[word], hashes["word0"]) == fly.similarity(word, "word0")


@pytest.mark.parametrize("degrees", [30, 60, 150])
def test_simhashs_bits_differ_as_often_as_the_angle_says(degrees):
    method, angle = lsh.simhash(m=2, bits=5000), math.radians(degrees)
    a, b = method.hash([1, 0]), method.hash([math.cos(angle), math.sin(angle)])
    assert method.similarity(a, b) == pytest.approx(1 - degrees / 180, abs=0.02)


def test_the_inputs_themselves_keep_every_neighbour_and_a_constant_hash_keeps_chance():
    test = Search(word_inputs(ring(2000), 60), queries=10)
    assert test.kept(lsh.Method(lambda x: x, cosine, 0, 0)) == 1
    assert test.kept(lsh.Method(lambda x: 0, lambda a, b: 1, 0, 0)) == pytest.approx(10 / 59)


def rows_of(output):
    rows = [line.strip("|").split("|") for line in output.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in rows[2:]]


@pytest.mark.slow
def test_every_method_beats_chance_and_both_pictures_are_drawn(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    (tmp_path / "text").write_text(" ".join(ring(3000)))
    why.main([f"{tmp_path}/text", "--seeds", "1", "--pictures", str(tmp_path)])
    *methods, chance = [int(row[3].rstrip("%")) for row in rows_of(capsys.readouterr().out)]
    assert len(methods) == 9 and min(methods) > chance == round(1000 / 59)
    assert "chance, 8%" in (tmp_path / "why-overlap.svg").read_text("utf-8")
    assert "SimHash" in (tmp_path / "why-costs.svg").read_text("utf-8")


@pytest.mark.slow
def test_an_svd_that_is_made_again_from_the_same_counts_keeps_its_codes():
    pytest.importorskip("gensim")
    pytest.importorskip("numba")
    from examples.relatives.scoring.learners import LEARNERS

    svd = LEARNERS["SVD"](seed=0)
    svd.learn(ring(2000), WORDS)
    before = svd.codes(WORDS)
    svd.learn([], WORDS)
    assert svd.codes(WORDS) == pytest.approx(before, abs=0.01)


@pytest.mark.slow
def test_the_three_models_learn_the_ring_in_equal_bytes(tmp_path, capsys, monkeypatch):
    pytest.importorskip("gensim")
    pytest.importorskip("numba")
    words, rng, place = [f"word{k}" for k in range(150)], random.Random(0), 0
    text = [words[(place := (place + rng.randrange(-9, 10)) % 150)] for _ in range(60_000)]
    (tmp_path / "text").write_text(" ".join(text))
    pairs = [f"word{k} word{k + d} {-d}\n" for k in range(50) for d in (1, 20, 70)]
    (tmp_path / "pairs").write_text("".join(pairs))
    monkeypatch.chdir(tmp_path)
    desiderata.main(["text", "--pairs", "pairs", "--seeds", "1"])
    rows = {measure: cells for _, measure, *cells in rows_of(capsys.readouterr().out)}
    assert rows["bytes per word"] == ["400"] * 3
    assert min(map(float, rows["ρ on pairs"])) > 0.5


def test_a_hash_of_160_winners_among_2000_holds_under_800_bits():
    bits = sum(math.log2((2000 - k) / (k + 1)) for k in range(160))
    assert 799 < bits < equal_simhashes(500, 2000)["information"] == 800


def test_the_flys_hash_of_a_digit_is_its_four_strongest_sums(monkeypatch):
    np = pytest.importorskip("numpy")
    from examples.relatives import mnist

    monkeypatch.setattr(mnist, "KCS", 30)
    digit = np.random.default_rng(0).uniform(0, 10**5, (1, 784))
    _, (_, [values]), (_, [bits]) = mnist.hashes(digit, seed=3)
    y = fruitfly.project(digit[0], fruitfly.connect(784, 30, 78, fruitfly.SplitMix64(3)))
    assert sorted(values * 10) == pytest.approx(sorted(y)[-4:], abs=10)
    assert list(bits) == [1] * 4
    line = np.arange(100.0)[:, None] ** 2
    assert mnist.nearest(line)[[0, 5]].tolist() == [[1, 2], [4, 6]]
