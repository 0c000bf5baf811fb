"""Texts as people really save them."""

import bz2
import gzip
import lzma
import random
import tracemalloc
import unicodedata
from pathlib import Path

import pytest

from examples.common import corpus
from examples.common.spool import Spool
from examples.tests.command.conftest import SMALL, TEXT, expected_export, exported
from fruitfly import Fly, most_frequent, tokenize

NOT_TEXT = "is not plain UTF-8 text; save it as that, or name its encoding with --encoding"


def by_name(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("clean", TEXT.encode(), []),
        ("bom-crlf", TEXT.replace("\n", "\r\n").encode("utf-8-sig"), []),
        ("decomposed", unicodedata.normalize("NFD", TEXT).encode(), []),
        ("upper", TEXT.upper().replace("\n", " ").encode(), []),
        ("cp1252", TEXT.encode("cp1252"), ["--encoding", "cp1252"]),
        ("utf-16", TEXT.encode("utf-16"), ["--encoding", "utf-16"]),
        ("a.gz", gzip.compress(TEXT.encode(), mtime=0), []),
        ("plain.gz", TEXT.encode(), []),
        ("a.BZ2", bz2.compress(TEXT.encode()), []),
        ("a.xz", lzma.compress(TEXT.encode()), []),
    ],
    ids=by_name,
)
def test_every_form_of_a_text_gives_the_same_hashes(ask, name, content, flags):
    Path(name).write_bytes(content)
    assert ask(name, *SMALL, *flags, "--export", "out").status == 0
    assert Path("out").read_bytes() == expected_export(tokenize(TEXT))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("latin", TEXT.encode("cp1252"), f"latin {NOT_TEXT}"),
        ("wide", "plain".encode("utf-16-le"), NOT_TEXT),
        ("a.docx", b"PK\x03\x04\x14\x00\x00\x00word/document.xml", NOT_TEXT),
        ("a.pdf", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", NOT_TEXT),
        ("half a letter", b"one\r\ntwo\rcaf\xc3", NOT_TEXT),
        ("late.xz", lzma.compress(b"a b\n" * 70000 + b"\0"), NOT_TEXT),
        ("empty", b"", "no words in empty"),
        ("dots", b"... --- !!!\n", "no words in dots"),
        ("cut.xz", lzma.compress(TEXT.encode())[:-20], "cut.xz is damaged or cut short"),
    ],
    ids=by_name,
)
def test_a_bad_text_is_one_line(ask, name, content, message):
    Path(name).write_bytes(content)
    status, out, err = ask(name, *SMALL)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_file_without_words_among_others_is_a_warning(ask):
    Path("empty").touch()
    status, _, err = ask("empty", "text", *SMALL, "--export", "out")
    assert status == 0
    assert "warning: no words in empty" in err
    assert Path("out").read_bytes() == expected_export(tokenize(TEXT))


def test_a_pattern_that_the_shell_left_alone_is_expanded_in_order(ask):
    Path("[1] b.txt").write_bytes(b"dogs bark")
    Path("[1] a.txt").write_bytes(b"cats purr")
    assert list(corpus.read_tokens(["[1] *.txt"])) == ["cats", "purr", "dogs", "bark"]
    assert "will not overwrite [1] a.txt: this" in ask("*.txt", "--export", "[1] a.txt").err


@pytest.mark.parametrize("size", [1, 7, 16])
@pytest.mark.parametrize("text", ["किताब पर है। it's", "it's,e\u0301,a,b'c;d", "ΟΔΟΣ x"])
def test_block_edges_split_no_word(ask, monkeypatch, size, text):
    monkeypatch.setattr(corpus, "BLOCK", size + 1)
    Path("text").write_bytes(text.encode())
    assert list(corpus.read_tokens(["text", "text"])) == tokenize(text) * 2


def test_reading_piece_by_piece_gives_the_tokens_of_the_whole(ask, monkeypatch):
    """Lower case and composition look at a letter's neighbours, but never across a space."""
    monkeypatch.setattr(corpus, "BLOCK", 64)
    alphabet = "aΣİiﬁ１'’._=\u0301\u0307\u0338\u200d\xad    \n\t\xa0\u2003\x1c\x85"
    text = "".join(random.Random(0).choices(alphabet, k=20000))
    Path("text").write_bytes(text.encode())
    assert list(corpus.read_tokens(["text"])) == tokenize(text)
    with Spool(corpus.read_passages(["text"])) as spool:
        assert list(corpus.tokens_of(spool.passages())) == tokenize(text)
    assert list(corpus.read_tokens(["text"], tokenized=True)) == text.split()
    lines = [tokens for tokens in map(tokenize, text.split("\n")) if tokens]
    assert list(corpus.read_documents(["text"])) == lines


@pytest.mark.parametrize("gap", [" ", pytest.param(",", marks=pytest.mark.slow)])
def test_memory_does_not_follow_the_length_of_a_line(ask, monkeypatch, gap):
    monkeypatch.setattr(corpus, "BLOCK", 1024)
    monkeypatch.setattr("examples.common.spool._BYTES", 1024)

    def peak_memory(length):
        Path("long").write_bytes(f"words{gap}".encode() * length)
        tracemalloc.start()
        with Spool(corpus.read_passages(["long"], lines=True)) as text:
            tokens = sum(1 for _ in corpus.tokens_of(text.passages()))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert tokens == length
        return peak

    short = peak_memory(20000)
    assert peak_memory(80000) - short < 100000  # 60,000 more tokens take 240,000 bytes as numbers


def test_a_spool_gives_the_text_again_and_its_vocabulary(ask):
    with Spool(corpus.read_passages(["text"], lines=True)) as text:
        for _ in range(2):
            lines = [passage.tokens for passage in text.passages() if passage.tokens]
            assert lines == [tokenize(line) for line in TEXT.splitlines()]
        for k in range(30):
            assert text.most_frequent(k, ["inn"]) == most_frequent(tokenize(TEXT), k, ["inn"])


def test_with_lines_no_window_leaves_its_line_or_file(ask):
    Path("text").write_bytes(b"cats purr\r\n\r\ndogs bark")
    assert ask("text", "text", *SMALL, "--lines", "--save", "fly").status == 0
    assert Fly.load("fly").counts == {
        "cats": {"purr": 2},
        "purr": {"cats": 2},
        "dogs": {"bark": 2},
        "bark": {"dogs": 2},
    }


def test_tokenized_changes_nothing_in_the_text_or_the_questions(ask):
    text = "L' eau_N coule . l' Eau_N coule !"
    Path("text").write_bytes(text.encode())
    _, out, _ = ask("text", *SMALL, "--tokenized", "--export", "out", "--similar", "L'", "!")
    fly = Fly(n=200)
    fly.read(text.split())
    assert Path("out").read_bytes() == exported(fly)
    assert [line.split(": ")[0] for line in out.splitlines()] == ["L'", "!"]


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("我的猫在地毯上睡觉，我的狗在垫子上睡觉。", True),
        ("แมวของฉันนอนบนพรม หมาของฉันนอนบนเสื่อ", True),
        ("我 的 猫 在 地毯 上 睡觉 。", False),
        (TEXT + "我的猫在地毯上睡觉", False),
    ],
    ids=["Chinese", "Thai", "segmented", "a quotation"],
)
def test_a_text_without_spaces_is_pointed_to_tokenized(ask, text, warns):
    Path("text").write_bytes(text.encode())
    assert ("--tokenized" in ask("text", *SMALL).err) == warns
