"""The command as a process, with its streams."""

import os
import re
import subprocess
import sys

import pytest

from examples import cli
from examples.tests.command.conftest import SMALL, TEXT, expected_export, exported
from fruitfly import Fly, tokenize

POSIX = pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdin and /dev/stdout")


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "text"
    path.write_bytes(TEXT.encode())
    return path


def test_a_closed_pipe_gives_no_traceback(text):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, cli.__file__, text, *SMALL]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode != 0
    assert b"Traceback" not in done.stderr
    assert b"Exception" not in done.stderr


@pytest.mark.parametrize("args", ["-", "- --vocabulary 0", pytest.param("/dev/stdin", marks=POSIX)])
def test_a_pipe_is_read_with_or_without_a_vocabulary(script, tmp_path, args):
    done = script("cli.py", *args.split(), *SMALL, "--export", "out", input=TEXT, bare=True)
    assert "read 39 tokens" in done.stderr
    assert (tmp_path / "out").read_bytes() == expected_export(tokenize(TEXT))


def test_a_fly_goes_through_a_pipe(script, text):
    saved = script("cli.py", text, *SMALL, "--save", "-", bare=True).stdout
    done = script("cli.py", "--load", "-", "--export", "-", input=saved, bare=True)
    assert done.stdout.encode() == expected_export(tokenize(TEXT))
    done = script("cli.py", "--load", "-", input=saved[:-9], bare=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot load a saved fly from standard input" in done.stderr


@POSIX
@pytest.mark.parametrize(
    ("flags", "first", "last"),
    [(["--similar", "cat", "--export"], "my\t", "cat: "), (["--save"], '{"format"', '{"format"')],
)
def test_standard_output_is_added_to_even_when_it_is_a_file(text, tmp_path, flags, first, last):
    log = tmp_path / "log"
    log.write_bytes(b"earlier\n")
    command = [sys.executable, cli.__file__, text, *SMALL, *flags, "/dev/stdout"]
    with open(log, "ab") as file:
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)
    written = log.read_text(encoding="utf-8")
    assert written.startswith(f"earlier\n{first}")
    assert written.splitlines()[-1].startswith(last)


def test_output_is_the_same_utf_8_under_any_hash_seed_or_locale(script, text, tmp_path):
    results = set()
    for seed, encoding in ("1", "ascii"), ("2", "cp1252"):
        env = {"PYTHONHASHSEED": seed, "PYTHONIOENCODING": encoding}
        done = script(
            "cli.py", text, *SMALL, "--similar", "CAFÉ", "--save", "fly", "--replace", env=env
        )
        results.add((done.stdout, (tmp_path / "fly").read_bytes()))
    assert len(results) == 1
    assert done.stdout.startswith("café: ")


@pytest.mark.parametrize("flags", [SMALL, pytest.param([], marks=pytest.mark.slow)], ids=str)
def test_the_demo_needs_nothing_installed(script, flags):
    """Python's manual changes with its version, so only the answer's form is fixed."""
    done = script("cli.py", *flags, bare=True)
    assert done.returncode == 0
    neighbours_and_why = r"(\S+): (\S+) [01]\.\d\d(, \S+ [01]\.\d\d){4}\n  why \1 \+ \2: .+\n"
    assert re.fullmatch(f"(?:{neighbours_and_why}){{4}}", done.stdout)


def test_an_engine_that_is_not_installed_is_one_line(script, text):
    done = script("cli.py", text, "--engine", "numpy", bare=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "numba" in done.stderr


@POSIX
@pytest.mark.parametrize("redirect", ["2>&-", "2</dev/null", "2>&- >&-", "2>/dev/full"])
def test_the_fly_is_saved_although_nothing_can_be_said(text, tmp_path, redirect):
    if "full" in redirect and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    command = [sys.executable, cli.__file__, text, *SMALL, "--adapt", "1", "--save", "fly"]
    done = subprocess.run(
        ["sh", "-c", f'"$@" {redirect}', "sh", *command], cwd=tmp_path, stdout=subprocess.PIPE
    )
    assert (done.returncode, done.stdout) == (0, b"")
    assert exported(Fly.load(tmp_path / "fly")) == expected_export(tokenize(TEXT), t=1)


@POSIX
def test_an_archive_goes_through_a_pipe_with_nothing_installed(text, tmp_path):
    command = [sys.executable, "-S", cli.__file__]
    for frozen in [], ["--frozen"]:
        stored = subprocess.check_output([*command, text, *SMALL, "--archive", "-", *frozen])
        for source in "-", "/dev/stdin":
            loading = [*command, "--load", source, "--export", "-"]
            assert subprocess.check_output(loading, input=stored) == expected_export(tokenize(TEXT))
