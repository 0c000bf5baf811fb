"""Nothing is lost: not to a slip, a failure or Ctrl-C."""

import errno
import os
import stat
from pathlib import Path

import pytest

from examples.common.spool import Spool
from examples.tests.command.conftest import NUMPY, SMALL, TEXT, expected_export
from fruitfly import Fly, tokenize

EACH = pytest.mark.parametrize("flag", ["--save", "--export", "--archive"])
POSIX = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and pipes")


@EACH
@pytest.mark.parametrize(
    "content",
    [TEXT, "cat\t12\ndog\t7\n", "cat\t12 7\n", "cat\t7 12\nmy notes\n", '{"format": "other"}'],
    ids=["a novel", "frequencies", "a table", "an export with notes", "other JSON"],
)
def test_a_file_of_the_users_is_not_replaced(ask, flag, content):
    Path("mine").write_bytes(content.encode())
    status, _, err = ask(flag, "mine", *SMALL, "--replace")
    assert status == 1
    assert "will not overwrite mine" in err
    assert Path("mine").read_bytes() == content.encode()


@EACH
@pytest.mark.parametrize("kcs", [200, 10])  # with 10, a hash is one number
def test_an_empty_file_or_an_earlier_output_is_replaced(ask, flag, kcs):
    Path("out").touch()
    assert ask("text", "--kcs", kcs, flag, "out").status == 0
    first = Path("out").read_bytes()
    replace = [] if flag == "--export" else ["--replace"]
    assert ask("text", "--kcs", kcs, "--seed", "1", flag, "out", *replace).status == 0
    assert Path("out").read_bytes() not in (b"", first)


def test_a_save_and_an_export_do_not_replace_each_other(ask):
    ask("text", *SMALL, "--save", "fly", "--export", "hashes")
    assert "it is not an export" in ask("text", "--export", "fly").err
    assert "it is not a stored fly" in ask("text", "--save", "hashes").err


@POSIX
@EACH
def test_permissions_and_links_are_kept(ask, flag):
    Path("out").touch()
    os.chmod("out", 0o640)
    os.symlink("out", "link")
    assert ask("text", *SMALL, flag, "link").status == 0
    assert stat.S_IMODE(os.stat("out").st_mode) == 0o640
    assert os.path.islink("link")
    assert os.path.getsize("out") > 0


@POSIX
def test_a_pipe_is_written_directly(ask):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert ask("text", *SMALL, "--export", "pipe").status == 0
        assert pipe.read() == expected_export(tokenize(TEXT))


@EACH
@pytest.mark.parametrize(
    ("failure", "status", "message"),
    [
        (OSError(errno.ENOSPC, "No space left"), 1, "error: out: No space left"),
        (MemoryError(), 1, "error: out of memory"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
    ids=["disk", "memory", "Ctrl-C"],
)
def test_a_failed_write_keeps_the_earlier_file_and_gives_the_answers(
    ask, monkeypatch, flag, failure, status, message
):
    def fail(_):
        raise failure

    ask("text", "--kcs", "100", flag, "out")
    earlier = Path("out").read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    result = ask("text", *SMALL, flag, "out", "--replace", "--similar", "cat")
    assert result.status == status
    assert message in result.err
    assert "out was not written" in result.err
    assert result.out.startswith("cat: ")
    assert Path("out").read_bytes() == earlier
    assert sorted(os.listdir()) == ["out", "text"]


@pytest.fixture
def stop_after(monkeypatch):
    """Make the text raise an exception after so many tokens."""
    blocks = Spool.blocks

    def arrange(how_many, exception=KeyboardInterrupt):
        def stopping(*args):
            yield next(blocks(*args))[:how_many]
            raise exception

        monkeypatch.setattr(Spool, "blocks", stopping)

    return arrange


@pytest.mark.parametrize("engine", ["reference", "packed", pytest.param("numpy", marks=NUMPY)])
def test_ctrl_c_gives_the_answers_and_puts_the_work_beside_the_target(ask, stop_after, engine):
    flags = [*SMALL, "--engine", engine, "--save", "fly.json", "--replace", "--export", "out"]
    ask("text", *flags)
    earlier = Path("fly.json").read_bytes(), Path("out").read_bytes()
    stop_after(13)
    status, out, err = ask("text", *flags, "--similar", "ale", "cat")
    assert status == 130
    assert "interrupted after 13 of 39 tokens" in err
    assert "fly.interrupted.json" in err
    assert "fruitfly REST.txt --load fly.interrupted.json --save fly.json --replace\n" in err
    assert "unknown word 'ale': the fly was stopped before" in err
    assert out.startswith("cat: ")
    assert (Path("fly.json").read_bytes(), Path("out").read_bytes()) == earlier
    assert Path("out.interrupted").read_bytes() == expected_export(tokenize(TEXT)[:13])
    assert list(Fly.load("fly.interrupted.json").counts)[-1] == "mat"


def test_a_second_interrupted_fly_does_not_replace_the_first(ask, stop_after):
    for how_many in 3, 2:
        stop_after(how_many)
        ask("text", *SMALL, "--save", "fly.json")
    assert len(Fly.load("fly.interrupted.json").counts) == 3
    assert len(Fly.load("fly.interrupted-2.json").counts) == 2
    assert not Path("fly.json").exists()


def test_a_text_that_fails_part_way_is_treated_like_ctrl_c(ask, stop_after):
    stop_after(3, ValueError("a bad byte"))
    status, _, err = ask("text", *SMALL, "--save", "fly")
    assert status == 1
    assert "error: a bad byte" in err
    assert len(Fly.load("fly.interrupted").counts) == 3


def test_ctrl_c_before_anything_is_learned_gives_no_traceback_and_no_file(ask, stop_after):
    stop_after(0)
    assert ask("text", *SMALL, "--save", "fly") == (130, "", "interrupted\n")
    assert os.listdir() == ["text"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("}}}", "", "cut short"),
        ('"version":3', '"version":99', "needs a newer fruitfly"),
        ('"my":{"cat":', '"my":{"cat":7', "do not add up"),
        ('"n":200', '"n":1000000', "M must list n = 1000000 KCs"),
    ],
    ids=["cut short", "newer", "edited", "a huge n"],
)
def test_a_damaged_fly_is_refused_in_one_line_and_left_alone(ask, old, new, message):
    ask("text", *SMALL, "--save", "fly")
    damaged = Path("fly").read_bytes().replace(old.encode(), new.encode())
    Path("fly").write_bytes(damaged)
    status, out, err = ask("text", "--load", "fly", "--save", "fly")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert Path("fly").read_bytes() == damaged


@pytest.mark.parametrize(
    "flags",
    [
        ["--save", "-", "--similar", "cat"],
        ["--export", "-", "--explain", "cat"],
        ["--save", "-", "--export", "-"],
    ],
)
def test_a_pipe_is_not_given_two_things_at_once(ask, flags):
    """An answer after the JSON would make a saved fly unreadable."""
    status, out, err = ask("text", *flags)
    assert (status, out) == (2, "")
    assert "standard output can hold only one" in err
