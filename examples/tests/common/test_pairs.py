"""Rated pairs as people really save them. The benchmarks' layouts are filled with our words."""

import gzip
from pathlib import Path

import pytest

from examples import cli
from examples.common.pairs import read_pairs
from fruitfly import Fly, spearman, tokenize

TEXT = """My cat naps on the rug while my dog naps on the mat.
The café pours tea all day, and the inn pours ale all night."""
PAIRS = [("cat", "dog", 8.5), ("tea", "ale", 7.0), ("cat", "ale", 1.5), ("rug", "café", 0.5)]
PAIRS += [("rug", "mat", 9.0), ("cat", "yeti", 3.0)]


def rows(form):
    """The pairs, with word, word, rating and row number as {0} to {3}."""
    return "".join(form.format(*pair, number) for number, pair in enumerate(PAIRS))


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
    "numbered names over tabs": "Word 1\tWord 2\tHuman (mean)\n" + rows("{}\t{}\t{}\n"),
    "spaces after commas": "Word 1, Word 2, Human (mean)\n" + rows("{}, {}, {}\n"),
    "colons": "#first:second:rating\n" + rows("{}:{}:{}\n"),
    "bars": rows("{} | {} | {}\n"),
    "times in a note": rows("{} {} {} 12:30:0{}\n"),
    "decimal commas among spaces": rows("{} {} {} 0.{}\n").replace(".", ","),
    "a header in German": "Nr;Wort 1;Wort 2;Wert\n" + rows("{3};{0};{1};{2}\n"),
    "a title with a comma": "Spring term, 2020\n" + rows("{},{},{}\n"),
    "id before the rating": "word1,word2,id,score\n" + rows("{0},{1},{3},{2}\n"),
    "the same, in a comment": "# word1\tword2\tid\tscore\n" + rows("{0}\t{1}\t{3}\t{2}\n"),
    "the same, with spaces": "a b count mean\n" + rows("{3} {0} {1} {3} {2}\n"),
    "spread before the rating": "a,b,SD(score),meanScore\n" + rows("{0},{1},0.{3},{2}\n"),
    "labels among the words": "pair_id,w1,pos1,w2,pos2,sim\n" + rows("p{3},{0},N,{1},N,{2}\n"),
    "rating first, no header": rows("{2},{0},{1},{3}\n"),
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, **how):
        Path("pairs").write_bytes(content.encode())
        return read_pairs("pairs", **how)

    return run


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pairs(read, form):
    assert read(FORMS[form]) == PAIRS


def test_words_may_be_numerals_phrases_or_what_a_header_would_say(read):
    assert read("1 2 0.5\n3 1 2\n") == [("1", "2", 0.5), ("3", "1", 2)]
    assert read("1984 novel 3\ncat dog 2\n") == [("1984", "novel", 3), ("cat", "dog", 2)]
    assert read("hot dog,bun,3\ninf,nan,-1\n") == [("hot dog", "bun", 3), ("inf", "nan", -1)]
    assert read("mean average 9\nid score 1\n") == [("mean", "average", 9), ("id", "score", 1)]


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        ("cat dog 1\ntea ale 2\nrug mat high\n", ["line 3", "rug mat high"]),
        ("cat dog 1..5\ntea ale 2\n", ["line 1"]),
        ("a,b,score\ncat,dog,n/a\ntea,ale,2\nrug,mat,1\n", ["line 2"]),
        ("a,b,score\ncat,dog,\ntea,ale,2\nrug,mat,1\n", ["line 2"]),
        ("cat,dog,note\n", ["three columns"]),
        ("cat dog 1\ntea ale nan\n", ["line 2"]),
        ("cat;dog;1.5\ntea;ale;1,234\n", ["line 2", "thousands"]),
        ("a,b,x,y\ncat,dog,1.5,2.5\n", ["--rating-column", "among a, b, x, y"]),
        ("a,b,similarity,relatedness\ncat,dog,1.5,2.5\n", ["--rating-column"]),
        ("a,b,value,mean age\ncat,dog,1.5,2.5\n", ["--rating-column"]),
        ("a,b,id,score\ncat,dog,1,high\ntea,ale,2,low\n", ["--rating-column"]),
        ("a,b,id,score\ncat,dog,1,\ntea,ale,2,\nrug,mat,3,9\n", ["line 2"]),
        ("word,id,score\ncat,1,8.5\n", ["two columns of words"]),
        ("word,POS,score\ncat,N,8.5\n", ["two columns of words"]),
        ("a,b,sd,score\ncat,dog,0,3,8,5\n", ["line 2 may hold"]),
        ('cat,dog,1,"two\nlines"\ntea,ale,2\n', ["line 2", "quoted cell"]),
        ("0,dog,cat\n1,ale,tea\n", ["--rating-column"]),
        ("8,5,dog,cat\n7,2,ale,tea\n", ["line 1 may hold 8.5"]),
        ("8.5,dog,cat\n7,ale,tea\nhigh,rug,mat\n2,cat,ale\n", ["line 3"]),
        ("score,a,b\nn/a,cat,dog\n7.5,ale,tea\n2,cat,ale\n", ["line 2"]),
        ("score,a,b\n,cat,dog\n7.5,ale,tea\n2,cat,ale\n", ["line 2"]),
        ("score,a,b,n\nNaN,cat,dog,3\n7.5,ale,tea,4\n2,cat,ale,4\n", ["line 2"]),
        ("8.5. cat dog\n7.5 ale tea\n2 cat ale\n", ["line 1"]),
        ("# nothing\n", ["no pairs"]),
        ("cat,dog,8,5\ntea,ale,7\n", ["line 1 may hold 8.5, or 8 and another column"]),
        ("a,b,score\ntea,ale,7.5\ncat,dog,8,5\n", ["line 3 may hold 8.5"]),
        ("cat;dog;N;1;9\ntea;ale;N;;8\nrug;mat;N;3;7\n", ["line 2", "rating in column 4"]),
        ("cat;dog;1;9\ntea;ale;;8\nrug;mat;;7\n", ["line 2", "rating in column 3"]),
        (",a,b,score\n0,cat,dog,1\n1,tea,ale,\n2,rug,mat,3\n", ["line 3"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_bad_pairs_are_named(read, content, parts):
    with pytest.raises(ValueError) as error:
        read(content)
    assert [part for part in parts if part not in str(error.value)] == []


@pytest.mark.parametrize("first", ["cat dog", "cat dog high", "sword term high", "a hot dog 8.5"])
def test_a_header_that_may_be_a_faulty_pair_is_named(read, capsys, first):
    assert read(f"{first}\ntea ale 2\nrug cat 1\n") == [("tea", "ale", 2), ("rug", "cat", 1)]
    assert f"line 1: skipped as a header: {first!r}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "noted"),
    [
        ("n/a human cat\n2.5 tea ale\n1 rug cat\n", "line 1: skipped as a header"),
        (FORMS["SimLex-999"], "column 4 (SimLex999); --rating-column chooses"),
        (FORMS["Rare Words"], "taken from column 3;"),
        (rows("is {} {} {}\n"), "taking 'is' and 'cat'"),  # one edition of WordSim-353 is so
        (FORMS["MEN's lemmas"], "dropped the tags"),
    ],
    ids=["header", "named", "first", "words", "tags"],
)
def test_a_choice_is_noted(read, capsys, content, noted):
    read(content)
    assert noted in capsys.readouterr().err


@pytest.mark.parametrize("form", ["spaces", "comments", "Excel", "pandas", "R", "notes above"])
def test_a_plain_file_gets_no_note(read, capsys, form):
    read(FORMS[form])
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("a,b,score,Mine\n" + rows("{0},{1},{3},{2}\n"), "mine"),
        ("a,b,Human (mean),1\n" + rows("{0},{1},{3},{2}\n"), 4),  # its header is no pair
        (",a,b,x,y\n" + rows("{3},{0},{1},{3},{2}\n"), "5"),
        ("a b x y\n" + rows("{3} {0} {1} {3} {2}\n"), "y"),
        ("x,y,a,b,n\n" + rows("0.{3},{2},{0},{1},{3}\n"), "y"),
        (rows("0.{3},{2},{0},{1}\n"), "2"),
    ],
    ids=["name", "number", "after an index", "index with no header", "first", "first, by number"],
)
def test_rating_column_chooses_another(read, content, column):
    assert read(content, rating_column=column) == PAIRS


def test_rating_column_settles_an_ambiguous_comma(read):
    pairs = read("cat,dog,8,5\ntea,rug,7,9\n", rating_column=3)
    assert pairs == [("cat", "dog", 8), ("tea", "rug", 7)]


@pytest.mark.parametrize("column", ["mean", "0", "2", "6"])
def test_a_rating_column_that_is_not_there_is_named(read, column):
    with pytest.raises(ValueError, match=f"no ratings in column '{column}'.*word1, word2, POS"):
        read(FORMS["SimLex-999"], rating_column=column)


def test_tags_stay_unless_every_word_has_one_that_the_fly_would_not_know(read):
    assert read("type-a type-n 1\nplan-a plan 2\n")[0] == ("type-a", "type-n", 1)
    assert read("cat-n dog-n 1\n", tokenized=True) == [("cat-n", "dog-n", 1)]
    assert read("cat-n dog-n 1\n", known={"cat-n"}) == [("cat-n", "dog-n", 1)]


@pytest.mark.parametrize("piece", [b"x", b" ", b"a b 1\n"])
def test_a_file_past_the_limit_is_not_read_to_its_end(tmp_path, piece):
    path = tmp_path / "pairs.gz"
    path.write_bytes(gzip.compress(piece * 10**6) * 6 + b"damage that is never reached")
    with pytest.raises(ValueError, match="too long for a file of pairs"):
        read_pairs(str(path))


def test_a_line_has_a_limit_of_its_own(read):
    assert read("cat dog 1".ljust(10_000)) == [("cat", "dog", 1)]
    with pytest.raises(ValueError, match="10,000 in a line"):
        read("cat dog 1".ljust(10_001))


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    """Run the command on a text in cp1252."""
    monkeypatch.chdir(tmp_path)
    Path("text").write_bytes(TEXT.encode("cp1252"))

    def run(pairs, *flags):
        Path("pairs").write_bytes(pairs)
        cli.main(["text", "--encoding", "cp1252", "--kcs", "200", "--pairs", "pairs", *flags])
        return capsys.readouterr()

    return run


def test_the_pairs_are_utf8_unless_their_own_flag_says_otherwise(score):
    fly = Fly(n=200)
    fly.read(tokenize(TEXT))
    rho = spearman([fly.similarity(a, b) for a, b, _ in PAIRS[:5]], [r for *_, r in PAIRS[:5]])
    answer, from_excel = f"rho {rho:.3f} (5 of 6 pairs)\n", FORMS["spaces"].encode("utf-16")
    assert score(FORMS["spaces"].encode()).out == answer
    assert score(from_excel, "--pairs-encoding", "utf-16").out == answer
    [error] = score(from_excel).err.splitlines()
    assert "--pairs-encoding" in error


def test_pairs_that_the_text_does_not_know_are_refused_before_learning(score, monkeypatch):
    monkeypatch.delattr(Fly, "read")
    assert "does not know 'elf'" in score(b"yeti elf 1\ncat orc 2\n", "--vocabulary", "0").err
