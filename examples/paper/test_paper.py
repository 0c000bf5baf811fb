"""The experiments at toy size, and the parts whose right answers are known."""

import json
import random
from fractions import Fraction

import pytest

from examples.paper import best_fly, word_lists
from fruitfly import Fly, spearman

numba = pytest.importorskip("numba")
for extra in "scipy", "matplotlib", "gensim":
    pytest.importorskip(extra)

from examples.paper import baselines, experiments, interop, table  # noqa: E402
from examples.paper.workspace import Workspace  # noqa: E402
from examples.ports.numpy_port import NumpyFly  # noqa: E402

TOPICS = [[f"z{letter}{other}" for other in "abcdefghijklmnopqrst"] for letter in "pqrstu"]


def topical(size, seed=0):
    """Runs of words from one topic, with "the" in between."""
    rng, tokens = random.Random(seed), []
    while len(tokens) < size:
        tokens += rng.choices([*rng.choice(TOPICS), *["the"] * 8], k=100)
    return tokens


PAIRS = [(a[k], b[k + 1], 9.0 if a is b else 1.0) for k in range(6) for a in TOPICS for b in TOPICS]


@pytest.fixture
def data(tmp_path):
    (tmp_path / "text.txt").write_text(" ".join(topical(20000)))
    (tmp_path / "other.txt").write_text(" ".join(topical(10000, seed=1)))
    for name, pairs in ("pairs.txt", PAIRS), ("dev.txt", PAIRS[:72]):
        (tmp_path / name).write_text("".join(f"{a} {b} {rating}\n" for a, b, rating in pairs))
    return "--quick", "--pairs", "pairs.txt", "--out", "out", "text.txt"


@pytest.fixture
def corpus(tmp_path, data):
    return Workspace(tmp_path / "out").corpus([str(tmp_path / "text.txt")], "utf-8")


@pytest.fixture
def wordnet(tmp_path):
    files = {"index.noun": "  1 licence\ncat n\nfly n\nmouse n\n", "noun.exc": "mice mouse\n"}
    files |= {"index.verb": "be v\nmake v\n", "verb.exc": "was be\n"}
    files |= {"index.adj": "".join(f"{w} a\n" for topic in TOPICS for w in topic), "adj.exc": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def read(path):
    return json.loads(path.read_text())


def test_reproduce_runs_every_part_and_resumes(script, data, wordnet, tmp_path):
    flags = *data, "--tune", "other.txt", "--tune-pairs", "dev.txt", "--wordnet", wordnet
    done = script("paper/reproduce.py", *flags)
    assert done.returncode == 0, done.stderr
    results = read(tmp_path / "out/results.json")
    assert list(results["thresholds"]) == ["0", "1", "2", "3", "4", "5", "7", "10", "15"]
    assert results["headline"]["pairs held out"] == 144
    assert min(results["headline"]["FFA"]["all"]) > 0.5  # two tied groups allow at most .65
    assert results["content"]["tokens"] == sum(word != "the" for word in topical(20000))
    assert results["tables"]["table 1 (rank, deleted, context, PN)"][0][2] == "the"
    assert len(results["grid"]["rows"]) == 2 * 4 * 4 * 4
    assert len(list(tmp_path.glob("out/*.png"))) == 4

    # As if it had been stopped before one run finished: only that run is made again.
    min(tmp_path.glob("out/work/*.json")).unlink()
    again = script("paper/reproduce.py", *flags)
    assert again.stderr.count(": done in") == 1
    assert read(tmp_path / "out/results.json") == results


def test_reproduce_refuses_pairs_that_the_corpus_lacks(script, data, tmp_path):
    (tmp_path / "pairs.txt").write_text("yak gnu 3\n")
    done = script("paper/reproduce.py", *data)
    assert (done.returncode, done.stderr) == (
        1,
        "error: the corpus has the words of only 0 of 1 pairs\n",
    )


def test_the_table_lists_every_model(script, data, tmp_path):
    done = script("paper/table.py", *data)
    assert done.returncode == 0, done.stderr
    models = read(tmp_path / "out/table.json")["models"]
    assert len(models) == len(done.stdout.splitlines()) - 2 == 12
    for name, model in models.items():
        low, high = model["pairs.txt"]["interval"]
        assert 0 < low <= model["pairs.txt"]["rho"] <= high, name


def test_tuning_keeps_the_best_that_it_tried(script, data, tmp_path):
    done = script("paper/tune.py", *data)
    assert done.returncode == 0, done.stderr
    tuning = read(tmp_path / "out/tuning.json")
    assert tuning["best"]["rho"] > max(run["rho"] for run in tuning["tried"].values()) - 0.0021


def test_the_best_fly_has_the_settings_that_won_the_tuning(request):
    won = read(request.path.with_name("results") / "tuning.json")["best"]["settings"]
    ours = {"decay": best_fly.DECAY, "prior": best_fly.PRIOR, "power": best_fly.POWER}
    ours |= {name: best_fly.BEST[name] for name in ("window", "n", "c", "h")}
    assert won == {**ours, "alpha": 1, "shift": 0, "t": 0, "refill": False}


def test_stale_work_is_not_reused(tmp_path, corpus):
    def size(corpus, times):
        return {"size": times * len(corpus)}

    space, path = Workspace(tmp_path / "out"), tmp_path / "text.txt"
    assert space.once("", size, corpus, times=1) == {"size": 20000}
    assert space.once("", size, corpus, times=2) == {"size": 40000}
    path.write_text("three new words")
    assert space.once("", size, space.corpus([str(path)], "utf-8"), times=1) == {"size": 3}


def test_an_experiment_equals_the_reference_run_by_hand(corpus):
    settings = {"n": 300, "window": 2}
    run = experiments.incremental(corpus, settings, PAIRS, 2, [5000], measure_at=[5000])
    fly, text = Fly(**settings), topical(20000)
    fly.read(text[:5000])
    before = spearman([fly.similarity(a, b) for a, b, _ in PAIRS], [r for _, _, r in PAIRS])
    affected = {i for _, i in fly.adapt(2).deletions}
    fly.read(text[5000:])
    assert run["curve"][0] == [5000, round(before, 4)]
    assert run["affected"] == [[5000, len(affected)]]
    assert run["scores"] == [fly.similarity(a, b) for a, b, _ in PAIRS]


def test_the_best_fly_is_the_same_in_plain_python_and_on_the_port():
    text, settings = topical(1500), {**best_fly.BEST, "n": 300, "vocabulary": sum(TOPICS, [])}
    plain = Fly(**settings)
    reader = best_fly.Reader(plain)
    reader.read(text[:700])
    reader.read(text[700:])
    fast = NumpyFly(**{**settings, "f": numba.vectorize(best_fly.surprise())})
    fast.read(text, best_fly.weights())
    assert plain.counts == dict(fast.counts)
    assert [plain.hash(word) for word in plain.counts] == [fast.hash(word) for word in plain.counts]


def test_the_best_flys_window_fades_with_distance():
    fly = Fly(window=4, vocabulary=["a", "b", "c"])
    best_fly.Reader(fly).read("a b x x c".split())
    assert fly.counts["a"] == {"b": 1, "c": Fraction(1, 2)}


def test_scipy_and_gensim_give_the_flys_neighbours_back():
    fly = Fly(n=500, window=2)
    fly.read(topical(3000))
    fly.observe("alone", {})
    matrix, vectors = interop.to_sparse(fly), interop.to_keyed_vectors(fly)
    for word in TOPICS[0]:
        ours = dict(fly.most_similar(word, topn=len(fly.counts)))
        scipy = dict(interop.sparse_neighbours(matrix, list(fly.counts), word))
        assert list(scipy) == list(ours)
        assert scipy == pytest.approx(ours)
        del ours["alone"]
        assert dict(vectors.most_similar(word, topn=len(ours))) == pytest.approx(ours, abs=1e-6)


def test_the_interop_example_prints_one_answer_three_times(script):
    lines = script("paper/interop.py").stdout.splitlines()
    scores = [line.split()[2::2] for line in lines]  # gensim may order tied words otherwise
    assert len(scores[0]) == 5
    assert scores == [scores[0]] * 3


def test_the_bootstrap_has_the_spread_that_theory_gives():
    rng = random.Random(0)
    pairs = [("a", "b", rng.random()) for _ in range(401)]
    similarities = [rng.random() for _ in pairs]
    draws = table.resampled([*similarities, None], [*pairs, ("a", "yak", 1)])
    assert draws.mean() == pytest.approx(baselines.rho(similarities, pairs), abs=0.01)
    assert draws.std() == pytest.approx(1 / 20, rel=0.15)  # 1 / √(n - 1) for unrelated lists


def test_content_words_are_wordnets_in_any_inflection(wordnet):
    words = "cats flies mice making the was quickly 1".split()
    assert word_lists.content_words(words, wordnet) == {"cats", "flies", "mice", "making"}
