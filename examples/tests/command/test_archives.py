"""--archive, --frozen, and what --load recognises."""

import bz2
import gzip
import lzma
import zipfile
from pathlib import Path

import pytest

from examples.tests.command.conftest import SMALL, TEXT, expected_export, rows
from fruitfly import tokenize

QUESTIONS = ["--similar", "cat", "tea", "--explain", "cat", "dog", "--pairs", "pairs"]


@pytest.mark.parametrize("flags", [[], ["--frozen"]])
@pytest.mark.parametrize("questions", [[], [*QUESTIONS, "--hide", 3], ["--similar", "cot", "cat"]])
def test_an_archive_answers_as_json_does(ask, flags, questions):
    Path("pairs").write_text(rows("{0} {1} {2}\n"), encoding="utf-8")
    ask("text", *SMALL, "--adapt", 1, "--save", "json", "--archive", "zip", *flags)
    ours, theirs = ask("--load", "zip", *questions), ask("--load", "json", *questions)
    assert ours == theirs
    assert ask("--load", "zip", "--export", "out").status == 0
    assert Path("out").read_bytes() == expected_export(tokenize(TEXT), t=1)


def test_an_archive_goes_on_learning_in_its_own_place(ask):
    ask("text", *SMALL, "--archive", "fly")
    assert ask("text", "--load", "fly", "--archive", "fly").status == 0
    ask("--load", "fly", "--export", "out")
    assert Path("out").read_bytes() == expected_export(tokenize(TEXT) * 2)


@pytest.mark.parametrize("flags", ["text", "--adapt 2", "--save json", "--archive whole"])
def test_a_frozen_fly_says_why_it_cannot_learn(ask, flags):
    ask("text", *SMALL, "--archive", "fly", "--frozen")
    status, _, err = ask("--load", "fly", *flags.split())
    assert (status, err.count("\n")) == (1, 1)
    assert "fly: a frozen fly keeps no counts" in err


def test_a_frozen_fly_never_replaces_a_whole_one(ask):
    ask("text", *SMALL, "--archive", "whole")
    whole = Path("whole").read_bytes()
    assert "holds a whole fly" in ask("--load", "whole", "--archive", "whole", "--frozen").err
    assert Path("whole").read_bytes() == whole
    for source in "whole", "frozen":
        assert ask("--load", source, "--archive", "frozen", "--frozen").status == 0


def test_save_does_not_put_plain_json_in_the_place_of_the_compressed_fly_that_it_loaded(ask):
    ask("text", *SMALL, "--archive", "zip", "--save", "json")
    Path("xz").write_bytes(lzma.compress(Path("json").read_bytes()))
    for name in "zip", "xz":
        before = Path(name).read_bytes()
        status, _, err = ask("text", "--load", name, "--save", name)
        assert status == 1 and "in another format" in err
        assert Path(name).read_bytes() == before


def test_another_zip_is_neither_loaded_nor_replaced(ask):
    with zipfile.ZipFile("essay.docx", "w") as archive:
        archive.writestr("word/document.xml", TEXT)
    assert "not the archive of a fly" in ask("--load", "essay.docx").err
    assert "will not overwrite" in ask("text", "--archive", "essay.docx").err


@pytest.mark.parametrize("flags", ["--frozen", "--archive - --save -", "--archive - --similar cat"])
def test_flags_that_do_not_go_together_are_refused(ask, flags):
    assert ask("text", *flags.split()).status == 2


@pytest.mark.parametrize("compress", [lzma.compress, gzip.compress, bz2.compress, bytes])
def test_json_opens_whether_or_not_it_is_compressed_as_its_name_says(ask, compress):
    ask("text", *SMALL, "--save", "fly")
    stored = compress(Path("fly").read_bytes())
    Path("fly.json.xz").write_bytes(stored)
    assert ask("--load", "fly.json.xz", "--export", "out").status == 0
    assert Path("out").read_bytes() == expected_export(tokenize(TEXT))
    for damaged in stored[:-30], stored[:40] + bytes(20) + stored[60:]:
        Path("fly.json.xz").write_bytes(damaged)
        status, _, err = ask("--load", "fly.json.xz")
        assert (status, err.count("\n")) == (1, 1) and "cannot load fly.json.xz" in err
