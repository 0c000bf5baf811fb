"""A reader's edits, and the file of rules that is made from them. No browser is needed."""

import math
import re
from pathlib import Path

import pytest

import fruitfly
from examples.book.editing import EditError, compare, download
from examples.book.outline import outline, paragraphs, without_prompts
from examples.ports.rules import with_rules

SECTIONS = outline(Path(fruitfly.__file__).read_text(encoding="utf-8"))
ENTRIES = [entry for section in SECTIONS for entry in section.entries if entry.name]
LOWEST = {"cutoff": "def cutoff(V):\n    return min(V)"}


def test_an_edit_reaches_the_steps_that_call_it():
    [call] = compare(LOWEST, ["most_divergent([0, 1, 9])"])
    assert (call["before"], call["after"]) == ("[2]", "[1, 2]")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def cutoff(V)", "Line 1 of your edit of cutoff"),
        ("from fruitfly import *\ndef cutoff(V): return 0", "must name what it imports"),
        ("def bound(V): return 0", "must still define cutoff"),
        ("def cutoff(V): return 0\n\n1 / 0", "^Line 3 of your edit of cutoff: ZeroDivision"),
        ("def mean(V): return 0\ndef cutoff(V): return mean(V)", "^mean is not .* begins with _"),
    ],
)
def test_an_edit_that_cannot_be_used_says_why(code, message):
    with pytest.raises(EditError, match=message):
        compare({"cutoff": code}, ["cutoff([1])"])


@pytest.mark.parametrize("prompt", ["", ">>> "])
def test_an_example_that_imports_the_module_gets_the_edited_one(prompt):
    [_, call] = compare(LOWEST, [f"{prompt}import fruitfly\n{prompt}fruitfly.cutoff([1, 3])"])
    assert (call["before"], call["after"]) == ("3.0", "1")


def test_an_edit_of_a_library_lasts_for_its_own_run_alone():
    code = "math.sqrt = abs\ndef cutoff(V): return math.sqrt(16)"
    [call] = compare({"cutoff": code}, ["cutoff([0, 4])"])
    assert (call["before"], call["after"], math.sqrt(16)) == ("4.0", "16", 4)


def test_luck_is_the_same_before_and_after():
    [_, call] = compare(LOWEST, ["import random\nrandom.random()"])
    assert call["before"] == call["after"]


def test_two_edits_may_not_give_one_name_two_meanings():
    edits = {"cutoff": "k = 2\ndef cutoff(V): return k", "c_e": "k = 2\ndef c_e(d, n): return k"}
    assert compare(edits, ["cutoff([1])"])[0]["after"] == "2"
    with pytest.raises(EditError, match="cutoff and c_e both define k"):
        compare({**edits, "c_e": edits["c_e"].replace("2", "10")}, [])


def test_an_import_may_not_undo_another_edit():
    importing = "from fruitfly import cutoff\ndef most_divergent(V): return [cutoff(V)]"
    with pytest.raises(EditError, match="both define cutoff"):
        compare({**LOWEST, "most_divergent": importing}, [])


def test_no_two_entries_share_a_name():
    assert len(ENTRIES) == len({entry.name for entry in ENTRIES})


@pytest.mark.slow
def test_every_entry_as_its_own_edit_changes_no_example():
    edits = {entry.name: entry.code for entry in ENTRIES if entry.is_editable}
    del edits["Fly.__setattr__"]  # super() works only in the text of a class
    blocks = [block for entry in ENTRIES for block in paragraphs(entry.words)]
    examples = [without_prompts(block) for block in blocks if re.match(r">>>(?!.*load)", block)]
    calls = compare(edits, examples)
    assert len(calls) > 100 and [c for c in calls if c["before"] != c["after"] or c["failed"]] == []


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("c_e", "c_e(1, 2)"),
        ("spearman", "spearman(1, 2)"),
        ("Fly.adapt", "Fly(n=2).adapt(1)"),
        ("Fly.read", "Fly(n=2).read(1)"),
        ("SplitMix64.sample", "connect(2, 2, 1, SplitMix64(0))"),
    ],
)
def test_an_error_names_the_line_that_the_editor_shows(name, call):
    code = f"def {name.rpartition('.')[2]}(*arguments):\n\n    return 1 / 0"
    [result] = compare({**LOWEST, name: code}, [call])
    assert result["after"].startswith(f"Line 3 of your edit of {name}: ZeroDivisionError")


def test_an_edited_step_calls_an_edit_of_what_is_no_step():
    edits = {"cutoff": "def cutoff(V): return _ranks(V)", "_ranks": "def _ranks(values): return 7"}
    assert compare(edits, ["cutoff([1])"])[0]["after"] == "7"


def test_in_the_file_one_edit_still_reaches_another_through_a_step_between_them(tmp_path):
    adapt = "def adapt(self, t, words=None):\n    self.C = most_divergent([0, 1, 9])"
    text, warnings = download({**LOWEST, "Fly.adapt": adapt, "spearman": "def spearman(): 1"})
    (tmp_path / "rules.py").write_text(text, encoding="utf-8")
    fly = with_rules(tmp_path / "rules.py").Fly(n=4)
    fly.adapt(2)
    assert fly.C == [1, 2] and warnings == ["Your edit of spearman is left out: it is no step."]
