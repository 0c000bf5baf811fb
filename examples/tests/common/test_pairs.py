"""Rated pairs as people really save them. The benchmarks' layouts are filled with our words."""

from pathlib import Path

import pytest

from examples.common.pairs import read_pairs
from examples.tests.command.conftest import PAIRS, SMALL, TEXT, rows
from fruitfly import Fly, spearman, tokenize

FORMS = {
    "spaces": rows("{} {} {}\n"),
    "ragged": rows("  {}   {}\t{}\r"),
    "comments": "# Ratings\n# A\tB\tMean\n" + rows("{}\t{}\t{}\n").title() + "\n",
    "Excel": "\ufeffWord 1,Word 2,Human (mean)\r\n" + rows('"{}","{}",{}\r\n') + ",,\r\n",
    "decimal commas": "Ratings;;\nword1;word2;score\n" + rows("{};{};{}\n").replace(".", ","),
    "title": "Ratings by the class\n\nfirst second rating\n" + rows("{} {} {}\n"),
    "title with a year": "Word pairs 2020 edition\nfirst second rating\n" + rows("{} {} {}\n"),
    "title over tabs": "Ratings of spring 2020\n" + rows("{}\t{}\t{}\n"),
    "empty columns": rows(",{}, {}, {},,\n"),
    "one indented row": "\t" + rows("{}\t{}\t{}\n"),
    "SimLex-999": "word1\tword2\tPOS\tSimLex999\tconc(w1)\n" + rows("{}\t{}\tN\t{}\t{}.25\n"),
    "SimVerb-3500": rows("{}\t{}\tV\t{}\tHYPER/HYPONYMS\n"),
    "Rare Words": rows("{}\t{}\t{}\t{}\t7\n").replace("\t7", "\t7\t8", 2),
    "Rare Words as CSV": rows("{},{},{},{},7\n"),
    "WordSim set1.csv": "Word 1,Word 2,Human (mean),1,2\n" + rows("{},{},{},{},7.5\n"),
    "WordSim set2.tab": "Word 1\tWord 2\tHuman (mean)\t1\t2\n" + rows("{}\t{}\t{}\t{}\t7\n"),
    "MEN's lemmas": rows("{}-n {}-j {}\n"),
    "pandas": ",word1,word2,score\n" + rows("{3},{0},{1},{2}\n"),
    "pandas, no names": ",0,1,2\n" + rows("{3},{0},{1},{2}\n"),
    "pandas, no header": rows("{3}7\t{0}\t{1}\t{2}\n"),
    "pandas, twice": ",Unnamed: 0,a,b,score\n" + rows("{3},{3},{0},{1},{2}\n"),
    "pandas, labels": ",word1,word2,score\n" + rows("p{3},{0},{1},{2}\n"),
    "pandas, words as index": ",,POS,score\n" + rows("{},{},N,{}\n"),
    "pandas, printed": "  word1 word2 score\n" + rows("{3}  {0}  {1}  {2}\n"),
    "R": '"word1" "word2" "score"\n' + rows('"{3}" "{0}" "{1}" {2}\n'),
    "notes above": "a,b,score,comment\n" + rows("{},{},{},\n").replace(",\n", ",unsure\n", 2),
    "a note below": rows("{},{},{},\n") + ",,,checked\n",
    "notes, no header": rows("{} {} {}\n").replace("\n", " not sure\n", 1),
    "an empty numbered row": ",a,b,score\n" + rows("{3},{0},{1},{2}\n") + "6,,,\n7,,,\n",
    "the same, with tabs": "6\t\t\t\n" + rows("{3}\t{0}\t{1}\t{2}\n").replace("\n", "\n9\t\n", 1),
    "rating first": rows("{2} {0} {1}\n"),
    "rating first, header": "Ratings\nHuman (mean);A;B\n" + rows("{2};{0};{1}\n").replace(".", ","),
    "rating first, pandas": ",sim,a,b,kind\n" + rows("{3},{2},{0},{1},x\n") + "6,,,,\n",
    "rating first, R": '"score" "a" "b"\n' + rows('"{3}" {2} "{0}" "{1}"\n'),
    "rating first, counts last": "score,a,b,raters\n" + rows("{2},{0},{1},{3}\n"),
    "notes in every row": rows("{} {} {} sure\n"),
}


@pytest.fixture(scope="module")
def clean_answer():
    fly = Fly(n=200)
    fly.read(tokenize(TEXT))
    rho = spearman([fly.similarity(a, b) for a, b, _ in PAIRS[:5]], [r for *_, r in PAIRS[:5]])
    return 0, f"rho {rho:.3f} (5 of 6 pairs)\n"


@pytest.fixture
def score(ask):
    def run(content, *flags, encoding="utf-8"):
        Path("pairs").write_bytes(content.encode(encoding))
        return ask("text", *SMALL, "--pairs", "pairs", *flags)

    return run


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_pairs_gives_the_same_rho(score, clean_answer, form):
    assert score(FORMS[form])[:2] == clean_answer
    assert read_pairs("pairs") == PAIRS


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        (rows("{}-x {}-x {}\n"), ["rho is undefined (0 of 6 pairs)", "'ale-x'"]),
        ("cat dog 1\ntea ale 2\nrug mat high\n", ["line 3", "rug mat high"]),
        ("cat dog 1..5\ntea ale 2\n", ["line 1"]),
        ("a,b,score\ncat,dog,n/a\ntea,ale,2\nrug,mat,1\n", ["line 2"]),
        ("a,b,score\ncat,dog,\ntea,ale,2\nrug,mat,1\n", ["line 2"]),
        ("cat,dog,note\n", ["three columns"]),
        ("cat,dog,1,note\n", ["rho is undefined (1 of 1 pairs)"]),
        ("cat dog 1\ntea ale nan\n", ["line 2"]),
        ("cat;dog;1.5\ntea;ale;1,234\n", ["line 2", "thousands"]),
        ("8.5,0.3,cat,dog,1\n7.0,0.4,tea,ale,2\n", ["numbers in column 1", "in this order"]),
        ('cat,dog,1,"two\nlines"\ntea,ale,2\n', ["line 2", "quoted cell"]),
        ("0,dog,cat\n1,ale,tea\n", ["not clear which are ratings", "--rating-column"]),
        ("8,5,dog,cat\n7,2,ale,tea\n", ["not clear which are ratings"]),
        ("8.5,dog,cat\n7,ale,tea\nhigh,rug,mat\n2,cat,ale\n", ["line 3"]),
        ("score,a,b\nn/a,cat,dog\n7.5,ale,tea\n2,cat,ale\n", ["line 2"]),
        ("score,a,b\n,cat,dog\n7.5,ale,tea\n2,cat,ale\n", ["line 2"]),
        ("score,a,b,n\nNaN,cat,dog,3\n7.5,ale,tea,4\n2,cat,ale,4\n", ["line 2"]),
        ("8.5. cat dog\n7.5 ale tea\n2 cat ale\n", ["line 1"]),
        ("# nothing\n", ["no pairs"]),
        ("cat,dog,8,5\ntea,ale,7\n", ["line 1 may hold 8.5, or 8 and another column"]),
        ("a,b,score\ntea,ale,7.5\ncat,dog,8,5\n", ["line 3 may hold 8.5"]),
        ("cat;dog;N;1;9\ntea;ale;N;;8\nrug;mat;N;3;7\n", ["line 2", "rating in column 4"]),
        ("cat;dog;1;9\ntea;ale;;8\nrug;mat;;7\n", ["line 1", "column 3", "--rating-column"]),
        (",a,b,score\n0,cat,dog,1\n1,tea,ale,\n2,rug,mat,3\n", ["line 3"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_bad_pairs_are_named(score, content, parts):
    status, out, err = score(content)
    assert (status, out) == (1, "")
    error = err.splitlines()[-1]
    assert error.startswith("error: ")
    assert [part for part in parts if part not in error] == []


@pytest.mark.parametrize("first", ["cat dog", "cat dog high", "sword term high", "a hot dog 8.5"])
def test_a_header_that_may_be_a_faulty_pair_is_named(score, first):
    status, out, err = score(f"{first}\ntea ale 2\nrug cat 1\n")
    assert status == 0
    assert "(2 of 2 pairs)" in out
    assert f"line 1: skipped as a header: {first!r}" in err


def test_so_is_one_whose_rating_comes_first_and_whose_word_could_name_a_rating(score):
    assert "line 1: skipped as a header" in score("n/a human cat\n2.5 tea ale\n1 rug cat\n").err


def test_pairs_that_the_text_does_not_know_are_refused_before_learning(score, monkeypatch):
    monkeypatch.delattr(Fly, "read")
    status, _, err = score("yeti elf 1\ncat orc 2\n", "--vocabulary", "0", "--save", "fly")
    assert status == 1
    assert "does not know 'elf'" in err


def test_a_choice_among_columns_of_numbers_is_noted(score):
    assert "column 4 (SimLex999); --rating-column chooses" in score(FORMS["SimLex-999"]).err
    assert "--rating-column" not in score(FORMS["SimVerb-3500"]).err
    assert "--rating-column" not in score(FORMS["pandas"]).err


def test_a_choice_among_columns_of_text_is_noted(score):
    """One edition of WordSim-353 begins each row with a letter for the kind of pair."""
    noted = score(rows("is {} {} {}\n")).err
    assert "line 1: taking 'is' and 'cat' as the words, and skipping 'dog'" in noted
    assert "as the words" not in score(FORMS["Rare Words"]).err


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("a,b,count,Mean\n" + rows("{0},{1},{3},{2}\n"), "mean"),
        ("a,b,Human (mean),1\n" + rows("{0},{1},{3},{2}\n"), "4"),  # its header is no pair
        (",a,b,count,mean\n" + rows("{3},{0},{1},{3},{2}\n"), "5"),
        ("a b count mean\n" + rows("{3} {0} {1} {3} {2}\n"), "mean"),
        ("sd,avg,a,b,n\n" + rows("0.{3},{2},{0},{1},{3}\n"), "avg"),
        (rows("0.{3},{2},{0},{1}\n"), "2"),
    ],
    ids=["name", "number", "after an index", "index with no header", "first", "first, by number"],
)
def test_rating_column_chooses_another(score, clean_answer, content, column):
    assert score(content, "--rating-column", column)[:2] == clean_answer


def test_rating_column_settles_an_ambiguous_comma(score):
    assert score("cat,dog,8,5\ntea,rug,7,9\n", "--rating-column", "3").status == 0
    assert read_pairs("pairs", rating_column=3) == [("cat", "dog", 8), ("tea", "rug", 7)]


@pytest.mark.parametrize(
    ("column", "message"),
    [("mean", "header has word1, word2, POS"), ("2", "3 to 5"), ("6", "3 to")],
)
def test_a_rating_column_that_is_not_there_is_named(score, column, message):
    status, _, err = score(FORMS["SimLex-999"], "--rating-column", column)
    assert status == 1
    assert message in err


def test_tags_are_dropped_with_a_note_and_only_if_every_word_has_one(score):
    assert "dropped the tags" in score(FORMS["MEN's lemmas"]).err
    Path("pairs").write_bytes(b"type-a type-n 1\nplan-a plan 2\n")
    assert read_pairs("pairs") == [("type-a", "type-n", 1), ("plan-a", "plan", 2)]


def test_tags_stay_for_a_tokenized_text_and_for_a_fly_that_knows_them(ask, score, clean_answer):
    Path("text").write_bytes(" ".join(f"{word}-n" for word in tokenize(TEXT)).encode())
    assert score(rows("{}-n {}-n {}\n"), "--tokenized", "--save", "fly")[:2] == clean_answer
    assert ask("--load", "fly", "--pairs", "pairs")[:2] == clean_answer


def test_the_pairs_have_an_encoding_of_their_own(score, clean_answer):
    status, _, err = score(FORMS["spaces"], encoding="utf-16")
    assert (status, err.count("\n")) == (1, 1)
    assert "--pairs-encoding" in err
    flags = ["--pairs-encoding", "utf-16"]
    assert score(FORMS["spaces"], *flags, encoding="utf-16")[:2] == clean_answer


def test_without_it_they_share_the_encoding_of_the_text(score, clean_answer):
    Path("text").write_bytes(TEXT.encode("cp1252"))
    assert score(FORMS["spaces"], "--encoding", "cp1252", encoding="cp1252")[:2] == clean_answer
