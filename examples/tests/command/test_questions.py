"""Questions, and the advice given when they have no answer."""

from pathlib import Path

import pytest

from examples.tests.command.conftest import SMALL, rows
from fruitfly import Fly, tokenize


def test_an_unknown_word_gets_close_spellings(ask):
    status, _, err = ask("text", *SMALL, "--similar", "Cats")
    assert status == 1
    assert "'cats'" in err
    assert "did you mean cat" in err
    assert "it is not in the text" in err
    assert "read 39 tokens" not in err  # it is refused before the long work


@pytest.mark.parametrize(
    ("word", "cause"), [("sea_otter", "2 tokens (sea, otter)"), ("?!", "no letter or digit")]
)
def test_what_is_not_one_token_is_told_so(ask, word, cause):
    status, _, err = ask("text", *SMALL, "--similar", word)
    assert status == 1
    assert cause in err
    assert "--tokenized" in err
    assert "--vocabulary" not in err


def test_an_unknown_word_costs_neither_the_save_nor_the_other_answers(ask):
    status, out, err = ask("text", *SMALL, "--save", "fly", "--similar", "yeti", "cat")
    assert status == 1
    assert "unknown word 'yeti'" in err
    assert out.startswith("cat: ")
    assert "cat" in Fly.load("fly")


def test_each_unknown_word_gets_its_true_reason_and_the_others_their_answers(ask):
    asked = ["--similar", "inn", "yeti", "my", "--explain", "yeti", "my"]
    status, out, err = ask("text", *SMALL, "--vocabulary", 2, *asked)
    assert status == 1 and [line[:4] for line in out.splitlines()] == ["my: "] * 2
    assert "'inn': its count in the text, 1, is too low" in err
    assert err.count("'yeti': it is not in the text") == 1
    ask("text", *SMALL, "--vocabulary", 2, "--save", "fly")
    assert "none of the fly's texts had it among" in ask("--load", "fly", *asked).err
    assert "keeps it out" in ask("text", "--load", "fly", "--keep-vocabulary", *asked).err


def test_a_word_that_the_fly_knows_as_typed_wins(ask):
    fly = Fly(n=200)
    for word in "Bath", "york":
        fly.observe(word, {"city": 5, "abbey": 2})
    for word in "bath", "shower":
        fly.observe(word, {"soap": 5, "water": 2})
    fly.save("fly")
    _, out, _ = ask("--load", "fly", "--similar", "Bath", "BATH")
    assert out.startswith("Bath: york 1.00")
    assert "\nbath: shower 1.00" in out
    Path("pairs").write_bytes(b"Bath York 9\nBath Shower 1\n")
    assert ask("--load", "fly", "--pairs", "pairs").out == "rho 1.000 (2 of 2 pairs)\n"


def test_the_vocabulary_makes_room_for_the_pairs_only(ask):
    Path("pairs").write_bytes(rows("{} {} {}\n").encode())
    _, out, err = ask("text", *SMALL, "--vocabulary", "9", "--pairs", "pairs")
    assert "(5 of 6 pairs)" in out
    assert "read 39 tokens, 51.3% outside the vocabulary; 9 words" in err  # 11 + my 4 + the 4
    assert ask("text", *SMALL, "--vocabulary", "9", "--similar", "inn").status == 1


def test_hidden_words_are_left_out_and_it_says_so(ask):
    question = ["--hide", "2", "--similar", "cat", "--explain", "cat", "dog"]
    _, out, err = ask("text", *SMALL, *question, "--save", "fly")
    assert "2 most frequent" in err
    assert "dog" in out
    assert not {"my", "the"} & set(tokenize(out))
    assert ask("--load", "fly", *question).out == out


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ("--similar cat dog", 1),
        ("", 1),
        ("--explain cat", 0),
        ("--similar cat --flatten ppmi", 0),
        ("--similar cat --tuned", 0),
    ],
)
def test_neighbours_from_the_plain_logarithm_point_to_tuned(ask, flags, lines):
    assert ask("text", *SMALL, *flags.split()).err.count("--tuned") == lines


def test_a_file_after_a_questions_words_does_not_become_the_demo(ask):
    ask("text", *SMALL, "--save", "fly")
    earlier = Path("fly").read_bytes()
    Path("text").rename("novel.txt")
    status, _, err = ask("--similar", "cat", "novel.txt", "--save", "fly", "--replace")
    assert status == 1
    assert "novel.txt was taken for a word" in err
    assert Path("fly").read_bytes() == earlier


def test_the_tuned_fly_says_when_it_has_too_few_words_and_its_advice_works(ask):
    question = ["text", *SMALL, "--tuned", "--similar", "cat"]
    _, out, err = ask(*question)
    assert out.count("1.00") == 10
    assert "each KC hears 50 of the 50 PNs" in err
    _, out, err = ask(*question, *err.split("or train with ")[1].split()[:2])
    assert "1.00" not in out
    assert "warning" not in err
