"""A teacher's own unit: fewer exercises, or more."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from examples.classroom import command, lessons, units
from examples.classroom.marking.labs import UNIT_FILE, labs_of

HERE = Path(__file__).parents[2] / "classroom"
SOLUTIONS = (HERE / "solutions.py").read_text(encoding="utf-8")
MINE = re.search(r"(?s)```python\n(.*?)```", (HERE / "README.md").read_text(encoding="utf-8"))[1]
WITH_THE_MODULE = '''
import fruitfly as ff

def distance(a, b):
    """Return 1 less ff.cosine – or so."""
    # BEGIN SOLUTION
    return round(ONE - ff.cosine(a, b), 2)
    # END SOLUTION

ONE = 1
assert distance([0, 1], [1, 3]) == 1 / 2
print("a line of my own")
'''


@pytest.fixture(scope="module")
def unit(tmp_path_factory):
    """Without 8 and 14, and with the README's own exercise."""
    folder = tmp_path_factory.mktemp("teacher")
    (folder / "mine.py").write_text(MINE, encoding="utf-8")
    (folder / "more.py").write_text(WITH_THE_MODULE, encoding="utf-8")
    flags = ["--lab1", "1-7,9-13", "--add1", folder / "mine.py", "--lab2", "1-5,9"]
    flags += ["--add2", folder / "more.py"]
    assert command.main(["handout", str(folder / "unit"), *map(str, flags)]) == 0
    return folder / "unit"


def read(path):
    return path.read_text(encoding="utf-8")


def write_class(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return ["check", str(folder), "--csv", str(folder.with_name("marks.csv"))]


def rows(folder):
    with open(folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_generated_files_are_in_step():
    material = units.build()
    assert read(HERE / "exercises.py") == material.exercises[1], "run make_exercises.py"
    assert read(UNIT_FILE) == material.record(), "run make_exercises.py"
    assert not re.search("SOLUTION|WRONG", "".join(material.exercises.values()))


def test_the_files_hold_just_these_exercises_under_their_numbers(unit):
    for name in "exercises.py", "lab1.ipynb":
        numbers = re.findall(r'"(\d+)\. \(\*', read(unit / name))
        assert numbers == "1 2 3 4 5 6 7 9 10 11 12 13 15".split()
        assert "novelty" not in read(unit / name) and "predict_similarity" not in read(unit / name)
    for name in "lab2.md", "answers2.md", "lab2.ipynb":
        assert re.findall(r"Question (\d+)", read(unit / name)) == list("123459")
    everything = "".join(read(path) for path in unit.rglob("*.*") if path.is_file())
    for private in "set(a) ^ set(b)", "round(ONE", "a line of my own":
        assert private not in everything


def test_a_perfect_and_a_flawed_student_are_marked_against_it(unit, tmp_path):
    perfect = read(unit / "exercises.py") + SOLUTIONS.split("Fraction\n", 1)[1] + MINE
    flawed = perfect.replace("set(a) ^ set(b)", "set(a) - set(b)")
    ours = read(HERE / "exercises.py")
    flags = write_class(tmp_path / "class", {"ada.py": perfect, "bob.py": flawed, "cy.py": ours})
    assert command.main([*flags, "--unit", str(unit)]) == 1
    ada, bob, cy = rows(tmp_path)
    assert (ada["passed"], bob["passed"], bob["15 hamming"]) == ("13", "12", "wrong")
    assert "8 predict_similarity" not in ada and ada["9 kl_divergence"] == "passed"
    assert "input:    hamming([0, 1], [1, 3])" in read(tmp_path / "marks-feedback/bob.py.txt")
    assert (cy["passed"], cy["2 flatten"]) == ("", "not marked") and "--unit" in cy["note"]


def test_its_files_are_never_marked_against_ours(unit, tmp_path, capsys):
    files = {"ada.py": read(unit / "exercises.py"), "bob.ipynb": read(unit / "lab1.ipynb")}
    flags = write_class(tmp_path / "class", files)
    for arguments in flags, ["check", str(tmp_path / "class/bob.ipynb")]:
        assert command.main(arguments) == 1
        assert "name the folder of that handout with --unit" in capsys.readouterr().err
    assert not (tmp_path / "marks.csv").exists()


def test_a_unit_must_be_a_handout_that_no_student_has_handed_in(unit, tmp_path, capsys):
    assert command.main(["check", str(tmp_path), "--unit", str(HERE)]) == 1
    assert "holds no unit" in capsys.readouterr().err
    assert command.main(["check", str(unit.parent), "--unit", str(unit)]) == 1
    assert "name your own copy" in capsys.readouterr().err


@pytest.mark.slow
def test_its_notebook_runs_and_an_added_task_may_use_the_module(unit):
    cells = json.loads(read(unit / "lab2.ipynb"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    source = "\n".join([code[0], *code[-3:]])
    source = source.replace("raise NotImplementedError", "return ONE - ff.cosine(a, b)")
    done = subprocess.run([sys.executable, "-S", "-c", source], cwd=unit, capture_output=True)
    assert done.stdout.count(b"12. distance            passed") == 2 and b"1 of 7" in done.stdout


def test_every_choice_of_one_exercise_makes_a_notebook():
    unit, exercises = units.build()
    for number, lab in labs_of(unit).items():
        for kept, exercise in lab.exercises.items():
            cells = lessons.lab_cells(lab._replace(exercises={kept: exercise}), exercises[number])
            assert [cell.checks for cell in cells if cell.checks] == [exercise.name]


SLIPS = [
    ("def hamming(a, b):", "def hamming(a, b)", "syntax error on line 1"),
    ("def ", "import no_such_module\ndef ", "line 1: No module named 'no_such_module'"),
    ("assert", "# assert", "it has no case"),
    ("== 2", "== 3", "your solution fails a case: input: hamming([0, 1], [1, 3]); yours: 2"),
    ("== 2", "> 1", "line 8: write a case as"),
    ("([], [])", "(range(0), [])", "a case can hold only"),
    ("assert hamming([], [])", "assert haming([], [])", "there is no `def haming`"),
    ("# END SOLUTION", "# end solution", "needs its `# END SOLUTION`"),
    (" SOLUTION", "", "put hamming's answer between"),
    ('"""', "#", "needs a docstring"),
    ("hamming", "flatten", "another exercise is called flatten"),
]


@pytest.mark.parametrize("right, wrong, error", SLIPS)
def test_a_slip_in_a_teachers_file_gets_one_line_that_names_it(
    tmp_path, capsys, right, wrong, error
):
    path = tmp_path / "mine.py"
    path.write_text(MINE.replace(right, wrong), encoding="utf-8")
    assert command.main(["handout", str(tmp_path / "unit"), "--add1", str(path)]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith(f"error: {path}: ") and error in line
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("numbers", ["0-3", "1-15", "7-2", "1,,2", "flatten", ""])
def test_a_list_that_is_not_of_our_exercises_is_refused(tmp_path, capsys, numbers):
    with pytest.raises(SystemExit):
        command.main(["handout", str(tmp_path / "unit"), "--lab1", numbers])
    assert "give numbers from 1 to 14" in capsys.readouterr().err
