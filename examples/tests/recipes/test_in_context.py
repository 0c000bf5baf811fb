"""Words in context, on a made-up text in which "bank" belongs to two topics."""

import random

import pytest

from examples.recipes import fixed_fly, in_context, measure_in_context
from examples.recipes.rated_passages import read_rated_passages
from fruitfly import Fly

TOPICS = {name: [f"{name}{k}" for k in range(12)] for name in "river money music sport law".split()}
TOPICS["river"].append("bank")
TOPICS["money"].append("bank")


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(fixed_fly, "KCS", 400)
    rng = random.Random(0)
    text = [word for words in [*TOPICS.values()] * 2 for word in rng.choices(words, k=400)]
    (tmp_path / "text").write_text(" ".join(text))
    return str(tmp_path / "text")


def test_the_input_is_the_root_of_the_words_times_the_sentences():
    fly = Fly(f="none", m=3, n=4, c=1)
    fly.observe("bank", {"water": 4, "money": 9})
    fly.observe("river", {"water": 18, "fish": 5})
    occurrences = in_context.Occurrences(fly)
    # At four places, "river" weighs a half: √(4 · 9) = 6.
    assert occurrences.input("river by the old bank".split(), 4) == [6, 0, 0]
    assert occurrences.hash(["the", "bank"], 1) == fly.hash("bank")
    fly.observe("river", {"water": 1})
    with pytest.raises(ValueError, match="learnt more"):
        occurrences.hash(["bank"], 0)


def test_each_sentence_gets_the_neighbours_and_reasons_of_its_topic(corpus, capsys):
    sentences = "--sentence", "River1 bank river2.", "--sentence", "money1 bank money2"
    in_context.main([corpus, "--word", "Bank", "--top", "3", *sentences])
    lines = capsys.readouterr().out.splitlines()
    for topic in "river", "money":
        place = lines.index(f"{topic}1 [bank] {topic}2")
        for line in lines[place + 2 : place + 5]:
            assert line.startswith(f"  {topic}") and f"because of {topic}" in line


def rated(path):
    rng, rows = random.Random(0), []
    for number in range(24):
        first, second = rng.choices(["river", "money"], k=2)
        passages = [f"{topic}{rng.randrange(12)} <b> bank </b> here" for topic in (first, second)]
        rows.append("\t".join([str(number), *passages, "9" if first == second else "1"]))
    path.write_text("\n".join(rows))
    return str(path)


@pytest.mark.slow
def test_only_the_hashes_in_context_tell_two_banks_apart(corpus, tmp_path, capsys):
    measure_in_context.main([corpus, "--pairs", rated(tmp_path / "pairs"), "--seeds", "1"])
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines() if "| the" in line]
    rho = {row[0].removeprefix("| the fly, ").strip(): row[1].strip() for row in rows}
    assert rho["fixed hashes"] == "undefined"
    assert float(rho["in context"]) > 0.8 > 0.6 > float(rho["in a wrong context"])


def test_rated_passages_are_read_as_a_spreadsheet_saves_them(tmp_path):
    path = tmp_path / "pairs"
    path.write_bytes(
        b'\xef\xbb\xbfa\tb\tmean\r\n"a ""wet"" <b>bank</b>"\t<b> loan </b> due\t2,5\r\n'
    )
    [pair] = read_rated_passages(str(path))
    assert pair == (('a "wet"', "bank", ""), ("", "loan", "due"), 2.5)
    path.write_text("<b>bank</b>\t<b>loan</b>\t2\n<b>bank</b>\tloan\t2\n")
    with pytest.raises(ValueError, match="line 2: expected one word between"):
        read_rated_passages(str(path))
