"""The two scripts that compare models and contexts."""

import random
from pathlib import Path

import pytest

from examples.common.reporting import print_table
from examples.relatives import compare, compare_contexts
from examples.relatives.scoring import evaluation, models

SUN = Path(__file__).parents[2] / "relatives/sun.conllu"


def table(done):
    assert done.returncode == 0, done.stderr
    return cells(done.stdout)


def cells(output):
    rows = [[cell.strip() for cell in line[2:-2].split(" | ")] for line in output.splitlines()]
    return {row[0]: row[1:] for row in rows if row[0].strip("-")}


@pytest.mark.slow
def test_compare_needs_no_data_and_no_packages(script):
    rows = table(script("relatives/compare.py", "--tokens", 12000, "--epochs", 1, bare=True))
    assert len(rows) == 22
    assert all(len(row[1].split(", ")) == 3 for name, row in rows.items() if name != "model")


@pytest.fixture
def two_topics(tmp_path):
    """Lines about one of two topics, and pairs that rate words of one topic higher."""
    rng, topics = random.Random(0), [[f"{letter}{k}" for k in range(12)] for letter in "ab"]
    lines = [" ".join(rng.choices(topics[k % 2], k=60)) for k in range(200)]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    pairs = [f"a{k} a{k + 1} 9\na{k} b{k} 1\n" for k in range(10)]
    (tmp_path / "a_[b].txt").write_text("".join(pairs) + "a0 yak 5")
    return "relatives/compare.py", "text.txt", "--lines", "--pairs", "a_[b].txt"


@pytest.mark.slow
def test_every_model_tells_two_topics_apart(script, two_topics):
    rows = table(script(*two_topics, "--dimensions", 2, "--epochs", 2))
    assert rows.pop("model")[0] == r"ρ on a\_\[b\].txt"
    for name, (score, *_) in rows.items():
        rho, coverage = score.split()
        assert float(rho) > 0.8, name  # two tied groups allow .87 to 1
        assert coverage == "(20/21)"


@pytest.mark.slow
def test_one_model_that_cannot_be_trained_leaves_the_rest(script, two_topics):
    done = script(*two_topics, "--dimensions", 25, "--tokens", 600, "--models", "lsa-u,fly")
    assert "rank 25 is larger than the data" in done.stderr
    assert table(done)["LSA, U"][2] == "not trained"
    assert "(20/21)" in table(done)["fly"][0]


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--similar", "yak"], "unknown word 'yak'"),
        (["--epochs", "0"], "--epochs must be at least 1"),
        (["--models", "hal,bert"], "'bert' is not one of counts, ppmi"),
        (["missing.txt", "--tokens", "99999"], "missing.txt"),
    ],
)
def test_compare_refuses_in_one_line(script, two_topics, flags, message):
    done = script(*two_topics, *flags)
    assert done.returncode
    assert message in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_an_interrupt_keeps_the_rows_that_are_finished(two_topics, tmp_path, monkeypatch, capsys):
    def press_ctrl_c(trainer):
        raise KeyboardInterrupt

    monkeypatch.setitem(models.MODELS, "glove", models.Entry("GloVe", "no", "no", press_ctrl_c))
    with pytest.raises(KeyboardInterrupt):
        compare.main([str(tmp_path / "text.txt"), "--models", "esa,glove,fly"])
    assert list(cells(capsys.readouterr().out)) == ["model", "ESA"]


def test_a_bar_in_a_cell_stays_text(capsys):
    print_table([["a|b.txt"]])
    assert capsys.readouterr().out.startswith(r"| a\|b.txt |")


@pytest.mark.slow
def test_models_picks_the_rows_and_their_order(script, two_topics):
    flags = "--models", "GloVe, cbow,ppmi-narrow", "--dimensions", 2
    rows = table(script(*two_topics, *flags, "--similar", "A0", "--neighbours", 4, bare=True))
    assert list(rows) == ["model", "GloVe", "CBOW", "PPMI, ±2"]
    for score, neighbours, *_ in list(rows.values())[1:]:
        assert float(score.split()[0]) > 0.8
        assert [word[0] for word in neighbours.split(", ")] == ["a"] * 4


def test_the_pairs_have_their_own_encoding_and_rating_column(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("Café/N tea/N " * 9 + "x " * 6 + "Car/N bus/N " * 9, "utf-8")
    pairs = "w1\tw2\tfar\tnear\nCafé/N\ttea/N\t1\t9\nCafé/N\tbus/N\t9\t1\n"
    Path("pairs.txt").write_text(pairs, "utf-16")
    Path("analogies.txt").write_text("Café/N tea/N Car/N bus/N", "utf-16")
    command = "text.txt --tokenized --models counts --pairs pairs.txt --analogies analogies.txt"
    compare.main([*command.split(), "--pairs-encoding", "utf-16", "--rating-column", "near"])
    assert cells(capsys.readouterr().out)["window counts"][:2] == ["1.000 (2/2)", "1.000 (1/1)"]


@pytest.mark.slow
def test_our_cbow_and_gensims_order_pairs_alike():
    """The words lie on a ring, and the text wanders round it, so similarity is graded."""
    pytest.importorskip("gensim")
    rng, place, text = random.Random(0), 0, []
    for _ in range(20000):
        place = (place + rng.randint(-6, 6)) % 60
        text.append(str(place))
    pairs = [(str(a), str((a + gap) % 60), -gap) for a in range(60) for gap in range(1, 30)]
    rhos = {}
    for entry in models.MODELS["cbow"], models.GENSIMS["cbow"]:
        model = entry.train(models.Trainer([text], 8, epochs=2))
        rhos[entry.name], _ = evaluation.rated_pairs(model.similarity, model.vectors, pairs)
    assert rhos["CBOW"] > 0.8
    assert rhos["CBOW"] == pytest.approx(rhos["CBOW, gensim's"], abs=0.05)


def conllu(path, parsed):
    """Cats and dogs eat and sleep, and bells ring."""
    blocks = []
    for noun, verb in map(str.split, ["cat eat", "dog eat", "cat sleep", "dog sleep", "bell ring"]):
        subject, root = ("2\tnsubj", "0\troot") if parsed else ("_\t_", "_\t_")
        blocks.append(f"1\t{noun}\t_\tNOUN\t_\t_\t{subject}\t_\t_\n")
        blocks.append(f"2\t{verb}\t_\tVERB\t_\t_\t{root}\t_\t_\n\n")
    path.write_text("".join(blocks))
    return str(path)


def test_contexts_are_compared_on_a_parse(script, tmp_path):
    path = conllu(tmp_path / "pets.conllu", parsed=True)
    flags = "--similar", "Cat", "--similar", "eat/V", "--similar", "bell"
    rows = table(script("relatives/compare_contexts.py", path, *flags, bare=True))
    assert rows.pop("context")[3:] == [f"nearest to {w}" for w in ("cat/N", "eat/V", "bell/N")]
    # Of the 15 pairs of words, 6 have one class and 5 share a sentence.
    assert rows.pop("chance")[:3] == ["6", "40%", "33%"]
    assert list(rows) == ["window ±30", "window ±2", "dependencies", "predicate-argument"]
    for row in rows.values():
        assert row == ["6", "100%", "0%", "dog/N", "sleep/V", "none"]


def test_a_taggers_output_gets_the_rows_for_windows(tmp_path, capsys):
    path = conllu(tmp_path / "pets.conllu", parsed=False)
    compare_contexts.main([path])
    output = capsys.readouterr()
    assert list(cells(output.out)) == ["context", "window ±30", "window ±2", "chance"]
    assert "no row for dependencies: no sentence has heads" in output.err
    with pytest.raises(ValueError, match="unknown word 'yak'"):
        compare_contexts.main([path, "--similar", "yak"])


def test_words_of_one_sentence_are_each_others_neighbours_in_a_wide_window(capsys):
    compare_contexts.main([str(SUN)])
    assert cells(capsys.readouterr().out)["window ±30"][2] == "100%"
