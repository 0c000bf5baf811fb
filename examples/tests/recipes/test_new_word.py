"""The guess at a new word and the learned wiring, on made-up texts with planted topics."""

import random
import re
import sys
from pathlib import Path

import pytest

from examples.ports.archive import save_archive
from examples.ports.engines import engine
from examples.ports.rules import with_rules
from examples.recipes import new_word
from fruitfly import Fly, learn

HEBBIAN = Path(__file__).parents[2] / "rules/hebbian.py"
TOPICS = [[f"{name}{k}" for k in range(25)] for name in "river money music sport law".split()]
rng = random.Random(0)
TEXT = [word for words in TOPICS * 2 for word in rng.choices(words, k=400)]


def test_the_guess_adds_inputs_of_length_one_by_their_distance():
    fly = Fly(f="none", m=3, n=3, c=1, h=0.3)
    fly.rewire([[0], [1], [2]])
    fly.observe("tune", {"song": 30, "keys": 40})
    fly.observe("wood", {"tree": 2})
    fly.observe("the", {"tree": 9})
    fly.observe("glorp", {"song": 9})  # what the fly knew of the word plays no part
    before = fly.state()
    sentences = ["tune glorp of the yak wood".split(), "glorp tune".split()]
    # "tune" is (.6, .8, 0) and weighs 1 twice. "wood" is (0, 0, 1), four places away.
    x = new_word.guess_input(fly, sentences, "glorp")
    assert x == pytest.approx([1.2, 1.6, 0.5], abs=1e-6)
    assert new_word.guess_hash(fly, sentences, "glorp") == [1]
    assert fly.state() == before
    with pytest.raises(ValueError, match="knows no content word"):
        new_word.guess_hash(fly, [["the", "glorp", "yak"]], "glorp")
    with pytest.raises(TypeError, match="use tokenize"):
        new_word.guess_hash(fly, ["glorp tune"], "glorp")


def test_a_stored_fly_places_a_new_word_in_its_topic(tmp_path, capsys):
    fly = Fly(f="ppmi", n=300, c=5, window=2)
    fly.read(TEXT)
    fly.save(tmp_path / "json")
    save_archive(fly, tmp_path / "whole")
    save_archive(fly, tmp_path / "frozen", frozen=True)
    question = ["--word", "Glorp", "--sentence", "A yak music1 the glorp."]
    for name in "json", "whole":
        new_word.main(["--load", str(tmp_path / name), *question])
        out, err = capsys.readouterr()
        assert out.startswith("glorp, guessed from music1:") and "words: yak" in err
        assert len(re.findall(r"music\d+ [\d.]+, because of music", out)) == 5
    fly.observe("Music/N", fly.counts["music1"])
    fly.record["tokenized"] = True
    fly.save(tmp_path / "json")
    new_word.main(["--load", str(tmp_path / "json"), "--word", "X/N", "--sentence", "Music/N X/N"])
    assert capsys.readouterr().out.startswith("X/N, guessed from Music/N:")
    with pytest.raises(ValueError, match="a guess needs the counts"):
        new_word.main(["--load", str(tmp_path / "frozen"), *question])


@pytest.mark.parametrize("name", ["reference", "packed"])
def test_a_kc_keeps_the_strongest_contexts_of_the_words_that_excite_it_most(name):
    fly = engine(name, with_rules(HEBBIAN))(f="none", m=5, n=3, c=2, h=0.6)
    drawn = [[0, 4], [3, 4], [1, 4]]
    fly.rewire(drawn)
    fly.observe("cat", {"fur": 5, "purr": 3})
    fly.observe("dog", {"fur": 5, "bark": 4})
    fly.observe("harp", {"tune": 9})
    fly.adapt(0)
    assert drawn == fly.M
    learn(fly, [], t=1)
    # KC 0 gets both pets: fur 10, bark 4, purr 3. KC 1 has no better PN. KC 2 gets no word.
    assert fly.M == [[0, 2], [3, 4], [1, 4]]


@pytest.mark.slow
def test_the_measuring_scripts_compute_the_rule_and_the_guess(folder):
    from examples.recipes.fixed_fly import resized
    from examples.recipes.measure_new_words import BLANK, Trial, summed
    from examples.recipes.measure_wiring import learned

    fly = with_rules(HEBBIAN).Fly(f="ppmi", n=40, c=20, window=1)
    fly.read(TEXT[::3])  # so few counts leave many ties
    X, drawn = resized(fly, 0, n=1).inputs(fly.counts), fly.M
    trial = Trial([["law1", BLANK, "of", "music2"], [BLANK, "law1"]], {})
    x = summed(dict(zip(fly.counts, X)), fly, trial)
    assert x == pytest.approx(new_word.guess_input(fly, trial.sentences, BLANK), abs=1e-6)
    fly.adapt(1)
    assert learned(X, drawn) == fly.M != drawn


def rows_of(output):
    rows = [line.strip("|").split("|") for line in output.splitlines() if line.startswith("|")]
    return {name.strip(): [cell.split()[0] for cell in cells] for name, *cells in rows}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for extra in "gensim", "numba", "matplotlib":
        pytest.importorskip(extra)
    monkeypatch.chdir(tmp_path)
    Path("text").write_text(" ".join(TEXT * 5))


@pytest.mark.slow
def test_the_guess_is_scored_against_the_ratings(folder, monkeypatch, capsys):
    from examples.recipes import measure_new_words as measure

    pairs = zip(TOPICS, TOPICS[1:])
    rows = [f"1\t{a[0]} ___{a[1]} @@ the ___\t{a[2]},{b[2]}\t5,1" for a, b in pairs]
    rows.append("2\tlaw0 ___\tlaw1,music1\t1,5")  # these people disagree with the text
    Path("trials").write_text("\n".join(rows))
    monkeypatch.setattr(measure, "KCS", 400)
    monkeypatch.setattr(sys, "argv", "measure text --trials trials --picture new.svg".split())
    measure.main()
    scores = rows_of(capsys.readouterr().out)
    for model in "the fly's guess", "SVD, summed":
        assert scores[model][:3] == ["-1.000", "1.000", "0.600"]
    assert "skip-gram, updated" in Path("new.svg").read_text("utf-8")
    Path("trials").write_text("1\tlaw0 ___\tlaw1,music1\t5")
    with pytest.raises(ValueError, match="trials, line 1"):
        measure.main()


@pytest.mark.slow
def test_skip_grams_update_never_thins_out_the_new_word(folder):
    from examples.recipes import measure_new_words as measure

    model = measure.Word2Vec([TEXT], **measure.SKIP_GRAM)
    list(measure._updated(model, [], epochs=1))
    assert model.wv.get_vecattr(measure.BLANK, "sample_int") == 2**32 - 1  # a chance of 1


@pytest.mark.slow
def test_a_learned_kc_hears_one_topic(folder, monkeypatch, capsys):
    from examples.recipes import measure_wiring as measure

    Path("pairs").write_text("".join(f"law0 law{k} 9\nlaw0 music{k} 1\n" for k in range(1, 20)))
    monkeypatch.setattr(measure, "SIZES", {1: (16, 2)})
    monkeypatch.setattr(sys, "argv", "measure text --pairs pairs --show law0".split())
    measure.main()
    out = capsys.readouterr().out
    assert re.search(r"learned: (law\d+(, |\n)){8}", out)
    assert float(rows_of(out)["1"][1]) > 0.8
