"""What the command line's tests share: a made-up text, pairs, and a way to run the command."""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

from examples import cli
from fruitfly import Fly

TEXT = """My cat naps on the rug while my dog naps on the mat.
The café pours tea all day, and the inn pours ale all night.
My cat hunts; my dog barks. Tea is hot and ale is cold.
"""
PAIRS = [("cat", "dog", 8.5), ("tea", "ale", 7.0), ("cat", "ale", 1.5), ("rug", "café", 0.5)]
PAIRS += [("rug", "mat", 9.0), ("cat", "yeti", 3.0)]
SMALL = ["--kcs", "200"]
NUMPY = [pytest.mark.slow, pytest.mark.skipif(not find_spec("numba"), reason="needs numba")]


def rows(form):
    """The pairs, with word, word, rating and row number as {0} to {3}."""
    return "".join(form.format(*pair, number) for number, pair in enumerate(PAIRS))


def exported(fly):
    return "".join(f"{w}\t{' '.join(map(str, fly.hash(w)))}\n" for w in fly.counts).encode()


def expected_export(*parts, t=0):
    """From the module alone, with feedback after each part."""
    fly = Fly(n=200)
    for tokens in parts:
        fly.read(tokens)
        fly.adapt(t)
    return exported(fly)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def ask(tmp_path, monkeypatch, capsys):
    """Run the command in a folder that holds TEXT as `text`."""
    monkeypatch.chdir(tmp_path)
    Path("text").write_bytes(TEXT.encode())

    def run(*args):
        try:
            status = cli.main([str(arg) for arg in args])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run
