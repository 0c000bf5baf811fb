"""Measuring an edit without a browser, against flies that read the text itself."""

import argparse
import json
import random
import re
import shlex
from pathlib import Path

import pytest

import fruitfly
from examples import cli
from examples.book import measuring
from examples.book.editing import EditError, download
from examples.book.trial import count_trial, shipped_rules
from examples.ports.rules import with_rules

RULES = Path(fruitfly.__file__).parent / "examples/rules"
SETTINGS = {"flatten": "ppmi", "kcs": 40, "connections": 3, "winners": 0.2, "adapt": 1}
WORDS = [f"w{k}" for k in range(60)]  # more than the PNs of a newborn fly
TOKENS = random.Random(0).choices(WORDS, [1 / (k + 3) for k in range(60)], k=1500)
PAIRS = [(WORDS[k], WORDS[k + 7], k % 5) for k in range(30)]


@pytest.fixture
def carry(tmp_path, monkeypatch):
    """Put a trial where the browser would unpack it."""

    def carry(pairs):
        monkeypatch.chdir(tmp_path)
        Path("a text.txt").write_text(" ".join(TOKENS))
        Path("pairs.txt").write_text("".join(f"{a} {b} {rating}\n" for a, b, rating in pairs))
        flags = {"corpus": "a text.txt", "pairs": pairs and "pairs.txt", "encoding": "utf-8"}
        trial = count_trial(argparse.Namespace(**flags, pairs_encoding=None, rating_column=None))
        Path(measuring.DATA).write_text(json.dumps(trial._asdict()))
        measuring._trial.cache_clear()
        measuring._life.cache_clear()

    return carry


def test_the_shipped_rules_are_found():
    entries = {name: entry for name, (entry, _) in shipped_rules(RULES).items()}
    assert (entries["strict_cutoff.py"], entries["regrow.py"]) == ("cutoff", "Fly.adapt")
    assert "compare.py" not in entries


@pytest.mark.parametrize("name", shipped_rules(RULES))
def test_a_shipped_rule_as_an_edit_gives_the_fly_that_its_file_gives(carry, name):
    carry(PAIRS)
    fly = with_rules(RULES / name).Fly(f="ppmi", n=40, c=3, h=0.2)
    fly.read(TOKENS)
    fly.adapt(1)
    _, nearest, rho = measuring.measure(dict([shipped_rules(RULES)[name]]), SETTINGS, "W3", 1)[
        "table"
    ]
    assert nearest[2].split(", ") == [word for word, _ in fly.most_similar("w3")]
    assert rho[2] == f"{fruitfly.evaluate(fly, PAIRS).rho:.3f}"


def test_an_edit_of_counting_gets_the_command(carry):
    carry(PAIRS)
    with pytest.raises(EditError, match="(?s)count cannot show.*compare.py 'a text.txt' --pairs"):
        measuring.measure({"count": "def count(counts, word, before, weights): 0"}, SETTINGS, "", 1)


def test_without_ratings_there_are_the_neighbours_that_the_command_gives(carry, capsys):
    carry([])
    edits = {"surprise": "def surprise(*counts): return 1"}
    answer = measuring.measure(edits, SETTINGS, "w0", 1)
    [_, (_, _, nearest)] = answer["table"]
    warning, advice = answer["notes"]
    assert answer["isDone"] and "your surprise is never called" in warning
    Path("my_rules.py").write_text(download(edits)[0])
    assert cli.main(shlex.split(advice.partition("examples/cli.py")[2])) == 0
    assert re.findall(r"w\d+", capsys.readouterr().out) == ["w0", *nearest.split(", ")]
    assert "Try w3 " in measuring.measure({}, SETTINGS, "w3x", 1)["table"][1][1]


def test_an_error_names_its_line_and_pairs_of_unknown_words_are_refused(carry):
    carry(PAIRS)
    with pytest.raises(EditError, match="Line 2 of your edit of neighbours: NameError"):
        measuring.measure({"neighbours": "def neighbours(a, hashes):\n    b"}, SETTINGS, "w3", 1)
    with pytest.raises(ValueError, match="lacks 'cat'"):
        carry([("cat", "dog", 1), ("cat", "hen", 2)])
