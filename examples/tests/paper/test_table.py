"""The table of rivals, and the searches for its tuned rows."""

import json
import random
from pathlib import Path

import pytest

from fruitfly import Fly

for extra in "numba", "scipy", "matplotlib":
    pytest.importorskip(extra)

import numpy as np  # noqa: E402

from examples.paper import baselines, counted, rivals, table, tune  # noqa: E402

RESULTS = Path(table.__file__).with_name("results")


def read(path):
    return json.loads(Path(path).read_text())


@pytest.mark.slow
def test_the_table_lists_every_model(script, data):
    pytest.importorskip("gensim")
    done = script("paper/table.py", *data, "--wide-epochs", 5)
    assert done.returncode == 0, done.stderr
    models = read("out/table.json")["models"]
    assert len(models) == len(done.stdout.splitlines()) - 2 == 15
    del models["skip-gram, tuned"]  # its subsampling leaves next to nothing of 20,000 tokens
    for name, model in models.items():
        low, high = model["pairs.txt"]["interval"]
        assert 0 < low <= model["pairs.txt"]["rho"] <= high, name
        assert model["seconds"] > 0, name
    assert models["CBOW"]["bytes"] == 400


def test_chosen_rows_are_made_and_word2vec_is_said_to_be_left_out(data, no_gensim, capsys):
    chosen = ["--model", "PPMI and SVD", "--model", "CBOW", "--model", "the paper's fly"]
    table.main([*data, *chosen])
    assert "word2vec is left out" in capsys.readouterr().err
    models = read("out/table.json")["models"]
    assert list(models) == ["the paper's fly", "PPMI and SVD"]
    assert models["PPMI and SVD"]["pairs.txt"]["rho"] > 0.5  # two tied groups allow at most .65
    assert models["the paper's fly"]["bytes"] == 125  # 1,000 bits
    assert Path("out/rivals.png").exists()


def test_a_row_has_the_reference_flys_scores(corpus, topical, pairs):
    settings = {"n": 80, "window": 1}
    fly = Fly(**settings)
    fly.read(topical(20000))
    run = counted.measure(corpus, settings, 0, ["hashes"], pairs)["hashes"]
    assert run["scores"] == [fly.similarity(a, b) for a, b, _ in pairs]
    assert run["bytes"] == 10


def test_the_randomised_svd_agrees_with_the_exact_one():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((80, 60)) / np.arange(1, 61)
    U, sigma, _ = np.linalg.svd(X)
    ours = counted.svd(X, dimensions=5)
    assert ours @ ours.T == pytest.approx((U[:, :5] * sigma[:5]) @ U[:, :5].T, abs=0.01)


def test_the_bootstrap_has_the_spread_that_theory_gives():
    rng = random.Random(0)
    pairs = [("a", f"b{k}", rng.random()) for k in range(401)]
    similarities = [rng.random() for _ in pairs]
    draws = table.resampled([*similarities, None], [*pairs, ("a", "yak", 1)])
    assert draws.mean() == pytest.approx(baselines.rho(similarities, pairs), abs=0.01)
    assert draws.std() == pytest.approx(1 / 20, rel=0.15)  # 1 / √(n - 1) for unrelated lists


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tuning.json", "tuning-skip-gram.json"])
def test_tuning_keeps_the_best_that_it_tried(data, name):
    if "skip-gram" in name:
        pytest.importorskip("gensim")
        data.append("--skip-gram")
    tune.main(data)
    tuning = read(f"out/{name}")
    assert tuning["best"]["rho"] > max(run["rho"] for run in tuning["tried"].values()) - 0.0021


def test_the_tuned_skip_gram_has_the_settings_that_won_its_search():
    won = read(RESULTS / "tuning-skip-gram.json")["best"]["settings"]
    assert won == rivals.TUNED_SKIP_GRAM


def test_the_readme_shows_the_saved_table():
    readme = Path(table.__file__).with_name("README.md").read_text(encoding="utf-8")
    assert table.markdown(read(RESULTS / "table.json")) in readme
