"""A reader's edits, and the file of rules that is made from them. No browser is needed."""

import math

import pytest

from examples.book.editing import SOURCE, EditError, compare
from examples.book.outline import outline
from examples.book.rule_file import rule_file
from examples.ports.rules import with_rules

LOWEST = {"cutoff": "def cutoff(V):\n    return min(V)"}


def test_an_edit_reaches_the_steps_that_call_it():
    [[call]] = compare(LOWEST, ["most_divergent([0, 1, 9])"])
    assert (call["before"], call["after"]) == ("[2]", "[1, 2]")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def cutoff(V)", "Line 1 of your edit of cutoff"),
        ("def bound(V): return 0", "must still define cutoff"),
        ("def cutoff(V): return 0\ndef freq(): pass", "defines freq, which the module has"),
        ("def cutoff(V):\n    from fruitfly import freq", "with no import"),
    ],
)
def test_an_edit_that_cannot_be_used_says_why(code, message):
    with pytest.raises(EditError, match=message):
        compare({"cutoff": code}, ["cutoff([1])"])


@pytest.mark.parametrize("prompt", ["", ">>> "])
def test_an_example_that_imports_the_module_gets_the_edited_one(prompt):
    [[_, call]] = compare(LOWEST, [f"{prompt}import fruitfly\n{prompt}fruitfly.cutoff([1, 3])"])
    assert (call["before"], call["after"]) == ("3.0", "1")


def test_an_edit_of_a_library_lasts_for_its_own_run_alone():
    code = "math.sqrt = abs\ndef cutoff(V): return math.sqrt(16)"
    [[call]] = compare({"cutoff": code}, ["cutoff([0, 4])"])
    assert (call["before"], call["after"], math.sqrt(16)) == ("4.0", "16", 4)


def test_luck_is_the_same_before_and_after():
    [[_, call]] = compare(LOWEST, ["import random\nrandom.random()"])
    assert call["before"] == call["after"]


def test_two_edits_may_not_give_one_name_two_meanings():
    edits = {"cutoff": "k = 2\ndef cutoff(V): return k", "c_e": "k = 2\ndef c_e(d, n): return k"}
    assert compare(edits, ["cutoff([1])"])[0][0]["after"] == "2"
    with pytest.raises(EditError, match="cutoff and c_e both define k"):
        compare({**edits, "c_e": edits["c_e"].replace("2", "10")}, [])


def test_no_two_entries_share_a_name():
    names = [entry.name for part in outline(SOURCE) for entry in part.entries if entry.name]
    assert len(names) == len(set(names))


def test_the_download_says_how_to_name_a_helper_and_what_follows_an_adapt():
    with pytest.raises(EditError, match="Rename mean to _mean"):
        rule_file({"cutoff": "def mean(V): return 0\ndef cutoff(V): return mean(V)"})
    [warning] = rule_file({"Fly.adapt": "def adapt(self, t, words=None): self.M = []"}).warnings
    assert "does not call self.rewire" in warning


def test_in_the_file_one_edit_still_reaches_another_through_a_step_between_them(tmp_path):
    adapt = "def adapt(self, t, words=None):\n    return most_divergent([0, 1, 9])"
    path = tmp_path / "rules.py"
    path.write_text(rule_file({**LOWEST, "Fly.adapt": adapt}).text, encoding="utf-8")
    assert with_rules(path).Fly(n=4).adapt(2) == [1, 2]


def test_an_edit_of_what_is_no_step_is_not_dropped_in_silence():
    other = {"spearman": "def spearman(a, b):\n    return 1"}
    assert "spearman is not one" in rule_file({**LOWEST, **other}).warnings[0]
    with pytest.raises(EditError, match="nothing to download"):
        rule_file(other)
