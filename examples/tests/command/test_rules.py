"""The command with --rules, and with a module that has been changed under it."""

from pathlib import Path

import pytest

import fruitfly
from examples.common import changes
from examples.ports.rules import with_rules
from examples.tests.command.conftest import NUMPY, SMALL, TEXT, exported, rows

RULES = {
    "cutoff": "def cutoff(V): return sum(V) / len(V)",
    "tokenize": "def tokenize(text): return text.replace('My cat', 'My_cat').split()",
    "most_frequent": "def most_frequent(tokens, k, keep=()): return list(tokens)[:9]",
    "count": "def count(counts, word, before, weights): fruitfly.count(counts, word, before[:1])",
}


def write(text):
    Path("mine.py").write_text(text, encoding="utf-8")
    return ["--rules", "mine.py"]


def by_hand(module):
    tokens = module.tokenize(TEXT)
    fly = module.Fly(n=200, vocabulary=module.most_frequent(tokens, 2000))
    module.learn(fly, tokens, t=1)
    return fly


@pytest.mark.parametrize("engine", ["", "reference", "packed", pytest.param("numpy", marks=NUMPY)])
@pytest.mark.parametrize("step", RULES)
def test_each_engine_gives_the_changed_modules_hashes(ask, step, engine):
    flags = [*write(RULES[step]), *(["--engine", engine] if engine else [])]
    assert ask("text", *SMALL, "--adapt", 1, "--export", "out", *flags).status == 0
    expected = exported(by_hand(with_rules("mine.py")))
    assert Path("out").read_bytes() == expected != exported(by_hand(fruitfly))


def test_tokenize_replaced_at_run_time_is_not_bypassed_for_plain_words(ask, monkeypatch):
    changes._say_once.cache_clear()
    monkeypatch.setattr(fruitfly, "tokenize", lambda text: text.upper().split())
    result = ask("text", *SMALL, "--lines", "--hide", 0, "--similar", "cat")
    assert result.out.startswith("CAT: ") and "NAPS" in result.out
    assert "tokenize has been changed" in result.err


def test_rho_uses_a_rule_for_the_cosine(ask):
    Path("pairs").write_text(rows("{0} {1} {2}\n"), encoding="utf-8")
    usual = ask("text", *SMALL, "--pairs", "pairs").out.split()[1]
    rules = write("def cosine(a, b): return -fruitfly.cosine(a, b)")
    assert float(ask("text", *SMALL, "--pairs", "pairs", *rules).out.split()[1]) == -float(usual)


def test_a_rule_that_never_ran_is_warned_of(ask):
    assert "the rule cutoff was never called" in ask("text", *SMALL, *write(RULES["cutoff"])).err


@pytest.mark.parametrize("flag", ["--save", "--archive"])
@pytest.mark.parametrize(
    ("step", "needed_for"),
    [
        ("tokenize", ["text --similar naps"]),
        ("count", ["text --similar naps"]),
        ("cutoff", ["text --similar naps", "--adapt 1"]),  # the text gets the recorded feedback
        ("project", ["text --similar naps", "--adapt 1", "--similar naps", "--export out"]),
    ],
)
def test_a_fly_without_its_rules_refuses_just_the_work_that_needs_them(ask, flag, step, needed_for):
    rules = write(
        {**RULES, "project": "def project(x, M): return [sum(x[i] for i in M_j[:9]) for M_j in M]"}[
            step
        ]
    )
    ask("text", *SMALL, "--adapt", 1, flag, "fly", *rules)
    for work in "text --similar naps", "--adapt 1", "--similar naps", "--export out":
        status, _, err = ask(*work.split(), "--load", "fly")
        assert status == (work in needed_for)
        assert (f"had rules for {step}, which this work needs" in err) == (work in needed_for)
        status, _, err = ask(*work.split(), "--load", "fly", *rules)
        assert status == 0 and "had rules" not in err

    assert ask("--load", "fly", "--save", "copy").status == 0
    assert step in sum(fruitfly.Fly.load("copy").rules.values(), [])
    assert ask("--load", "fly", "--archive", "frozen", "--frozen", *rules).status == 0
    assert ask("--load", "frozen", "--similar", "naps").status == 0
    status, _, err = ask("text", "--load", "fly", *write(""))
    assert status == 0 and f"had rules for {step}, and now has rules for no step" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def cutoff(V):\n    return 1 / 0", "mine.py, line 2: ZeroDivisionError"),
        ("def cutoff(V):\n    return 'high'", "mine.py: a rule gave something that most_divergent"),
    ],
)
def test_a_faulty_rule_gives_one_line_and_no_answer_and_keeps_the_counts(ask, text, message):
    result = ask("text", *SMALL, "--adapt", 1, "--similar", "cat", "--save", "fly", *write(text))
    assert (result.status, result.out) == (1, "")
    assert result.err.splitlines()[-1].startswith(f"error: {message}")
    assert "cat" in fruitfly.Fly.load("fly.interrupted") and not Path("fly").exists()


@pytest.mark.parametrize("flag", ["--save", "--archive"])
def test_a_fly_that_counted_by_a_rule_can_be_loaded(ask, flag):
    rules = write(RULES["count"])
    assert ask("text", *SMALL, "--adapt", 1, flag, "fly", *rules).status == 0
    assert ask("--load", "fly", "--export", "out", *rules).status == 0
    assert Path("out").read_bytes() == exported(by_hand(with_rules("mine.py")))


def test_a_changed_learn_gives_the_feedback(ask, monkeypatch):
    usual = fruitfly.learn
    ask("text", *SMALL, "--adapt", 1, "--export", "expected")
    ask("text", *SMALL, "--adapt", 50, "--export", "unchanged")

    def learn(fly, tokens, t=0, every=None, measure=None):
        return usual(fly, tokens, t / 50, every, measure)

    monkeypatch.setattr(fruitfly, "learn", learn)
    result = ask("text", *SMALL, "--adapt", 50, "--export", "out")
    assert "feedback in round 1: " in result.err
    assert Path("out").read_text() == Path("expected").read_text() != Path("unchanged").read_text()


def test_a_second_file_of_rules_is_not_dropped_in_silence(ask):
    assert ask("text", "--rules", "a.py", "--rules", "b.py").status == 2
