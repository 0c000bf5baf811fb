"""The flags that shape the fly, the engines, and what the command says of its learning."""

import json
import random
import re
from pathlib import Path

import pytest

from examples.tests.command.conftest import NUMPY, SMALL, TEXT, expected_export, exported
from fruitfly import TUNED, Fly, tokenize


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("text --winners 8", "h must"),
        ("text --winners x", "not a number"),
        ("text --winners 1e-999999999", "exponent"),
        ("text --adapt 1E+999_999_999", "exponent"),
        ("text --keep-vocabulary", "needs --load"),
        ("text --connections 51", "c must"),
        ("text --kcs 99999999", "n must"),
        ("text --window -1", "window must"),
        ("text --tuned --window 99999999999", "window must"),
        ("text --adapt -1", "--adapt must"),
        ("text --every 5", "--every needs --adapt"),
        ("text --encoding klingon", "klingon"),
        ("text --rating-column 4", "need --pairs"),
        ("text --save text", "will not overwrite"),
        ("text --save=", "needs a file's name"),
        ("text --export nowhere/out", "cannot write"),
        ("--load text --kcs 5", "drop --kcs"),
        ("--load text --tuned", "drop --tuned"),
        ("--load text", "cannot load text"),
        ("missing", "missing"),
        ("*.missing", "no file matches *.missing"),
        ("- -", "only once"),
        ("- --pairs -", "only one of"),
        ("- --load -", "only one of"),
        (".", "is a folder"),
    ],
)
def test_bad_arguments_are_refused_at_once_in_one_line(ask, args, message):
    status, out, err = ask(*args.split())
    assert status != 0
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("--tuned", TUNED),
        ("--tuned --paper", TUNED),
        ("--tuned --window 2", {**TUNED, "window": 2, "weights": [1, 181 / 256]}),
        ("--connections 3 --growth richest --tuned", {**TUNED, "c": 3, "growth": "richest"}),
        ("--flatten surprise --growth random", {"f": "surprise", "growth": "random"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_flags_give_the_fly_of_the_same_settings(ask, flags, settings):
    fly = Fly(**settings, n=200, vocabulary=tokenize(TEXT))
    fly.read(tokenize(TEXT))
    assert ask("text", *SMALL, *flags.split(), "--export", "out", "--save", "fly").status == 0
    assert Path("out").read_bytes() == exported(fly)
    assert Fly.load("fly").growth == fly.growth


@pytest.mark.parametrize(("every", "rounds"), [(13, 3), (20, 2)])
def test_feedback_runs_at_each_interval_and_once_at_the_end(ask, every, rounds):
    _, _, err = ask("text", *SMALL, "--adapt", "1", "--every", every, "--export", "out")
    tokens = tokenize(TEXT)
    parts = [tokens[k : k + every] for k in range(0, len(tokens), every)]
    assert err.count("feedback") == rounds
    assert Path("out").read_bytes() == expected_export(*parts, t=1)


def test_save_load_and_go_on_equals_never_stopping(ask):
    ask("text", *SMALL, "--save", "fly")
    assert ask("text", "--load", "fly", "--save", "fly", "--export", "out").status == 0
    assert Path("out").read_bytes() == expected_export(tokenize(TEXT) * 2)


@pytest.mark.parametrize(
    "flags",
    [
        "--flatten ln",
        pytest.param("--flatten none --lines", marks=pytest.mark.slow),
        pytest.param("--flatten ppmi --growth random", marks=pytest.mark.slow),
        pytest.param("--flatten surprise", marks=pytest.mark.slow),
        "--tuned --lines",
    ],
)
@pytest.mark.parametrize(
    "engines",
    [["reference", "packed"], pytest.param(["reference", "packed", "numpy"], marks=NUMPY)],
    ids=len,
)
def test_the_engines_agree_through_feedback_and_each_others_saves(ask, flags, engines):
    """Each engine saves, and the next one loads and reads on. The fly grows from 50 PNs to 80."""
    words = [f"w{k}" for k in range(100)]
    weights = [1 / rank for rank in range(5, 105)]
    chance = random.Random(0)
    lines = [" ".join(chance.choices(words, weights, k=12)) for _ in range(40)]
    Path("text").write_bytes("\n".join(lines).encode())
    outputs = ["--adapt", "1.5", "--every", "300", "--export", "out", "--save", "fly", "--replace"]
    outputs += ["--similar", "w1", "--explain", "w1", "w2"]

    def results(*args):
        status, out, err = ask("text", *args, *outputs)
        assert status == 0
        deletions = sum(map(int, re.findall(r"(\d+) deletions", err)))
        return deletions, out, Path("out").read_bytes(), json.loads(Path("fly").read_bytes())

    histories = []
    for saver, loader in zip(engines, engines[1:] + engines[:1]):
        first = results("--kcs", "100", "--vocabulary", "80", *flags.split(), "--engine", saver)
        histories.append([first, results("--load", "fly", "--engine", loader)])
    assert histories[0][0][0] > 0  # feedback did delete something
    for history in histories[1:]:
        assert history == histories[0]


def test_contexts_without_a_connection_get_a_warning(ask):
    assert "too late" in ask("text", "--kcs", "2", "--connections", "5").err


def test_the_warning_counts_the_contexts_that_have_none(ask):
    """With 23 contexts and 40 connections, n·c alone would suggest that all is well."""
    _, _, err = ask("text", "--kcs", "2", "--save", "fly")
    fly = Fly.load("fly")
    connected = {i for M_j in fly.M for i in M_j}
    unconnected = set(fly.pns.values()) - connected
    assert f"no connection from {len(unconnected)} of its contexts" in err


def test_contexts_that_feedback_cut_off_are_not_blamed_on_growth(ask):
    flags = ["--kcs", "12", "--winners", "0.25", "--save", "fly", "--replace"]
    assert "warning" not in ask("text", *flags).err
    _, _, err = ask("text", *flags, "--adapt", "0.1", "--every", "3")
    assert Fly.load("fly").unconnected()
    assert "warning" not in err


def test_nor_are_those_that_a_rule_cut_off(ask):
    Path("mine.py").write_text("def adapt(fly, t, words=None): fly.rewire([[0]] * fly.n)")
    status, _, err = ask("text", "--kcs", 2, "--adapt", 1, "--rules", "mine.py")
    assert status == 0 and "crowded out" not in err
