import csv
import json
import os
import sys
import textwrap
from pathlib import Path

import pytest

from examples.classroom import check, sample_class
from examples.classroom.lessons import Cell, notebook
from examples.classroom.marking import roster, workspace
from examples.classroom.marking.labs import LABS
from examples.classroom.marking.marker import mark_file, mark_student

HERE = Path(__file__).parents[2] / "classroom"
SOLUTIONS = (HERE / "solutions.py").read_text(encoding="ascii")
BLANK = (HERE / "exercises.py").read_text(encoding="ascii")
FLATTEN = "import math\ndef flatten(counts):\n    return [math.log(1 + c) for c in counts]\n"

# For each kind of submission: the marks that it deserves, and what its note must say.
DESERVED = {
    "solved": (14, ""),
    "folder": (1, ""),
    "clone": (1, ""),
    "untouched-clone": (0, "no exercise was started"),
    "handout": (14, ""),
    "hidden-copies": (0, "no exercise was started"),
    "two-versions": (14, "also handed in: exercises.py (1 passed)"),
    "notepad": (14, ""),
    "copied": (14, "the same code as in the solutions"),
    "magics": (14, ""),
    "broken-cell": (13, "(flatten): syntax error on line 1"),
    "half-a-notebook": (0, "not a whole notebook"),
    "loop": (13, "flatten: no answer after"),
    "stray-loop": (14, "outside any function, did not finish"),
    "memory": (13, "flatten: "),
    "crash": (13, "flatten: Python itself stopped"),
    "asks-and-quits": (14, ""),
    "deep": (0, "deep"),
    "syntax": (0, "syntax error on line 2"),
    "utf-16": (0, "save it as plain text, in UTF-8"),
    "all-wrong": (0, "such as input: flatten([1]); yours: [1]; expected: [0.693147]"),
    "renamed": (0, "no function with an exercise's name"),
    "lab-2": (0, "check it with --lab 2"),
    "zip": (0, "unpack the zip"),
    "pdf": (0, "no .py or .ipynb file"),
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def marked(tmp_path, capsys):
    def run(source, *flags):
        write(tmp_path, {"mine.py": source})
        return check.main([str(tmp_path / "mine.py"), *flags]), capsys.readouterr().out

    return run


@pytest.fixture
def messy_class(tmp_path):
    sample_class.main([str(tmp_path / "class"), "--size", str(len(DESERVED))])
    return tmp_path / "class"


@pytest.mark.slow
def test_a_messy_class_gets_a_row_and_a_letter_each_and_a_reason_for_every_zero(messy_class):
    pytest.importorskip("IPython")  # one notebook has magics
    out = messy_class.with_name("marks.csv")
    assert check.main([str(messy_class), "--csv", str(out), "--timeout", "5"]) == 1
    _, *students = rows(out)
    letters = sorted(out.with_name("marks-feedback").iterdir())
    assert len(students) == len(letters) == len(sample_class.kinds())
    for (kind, (deserved, why)), row, letter in zip(DESERVED.items(), students, letters):
        name, passed, note = row[0], int(row[1]), row[-1]
        assert kind in name and passed == deserved, row
        assert why in note and bool(why) == bool(note), row
        text = letter.read_text(encoding="utf-8")
        assert f"{deserved} of 14 passed in {name}" in text and why in text


def test_only_a_students_own_files_are_run(messy_class):
    found = {
        student.home.name[3:]: [path.relative_to(student.home).as_posix() for path in student.files]
        for student in roster.students(messy_class, LABS[1])
    }
    assert len(found) == len(DESERVED)
    assert found["clone"] == found["untouched-clone"] == ["examples/classroom/exercises.py"]
    assert found["handout"] == ["exercises.py", "lab1.ipynb"]
    assert found["hidden-copies"] == ["exercises.py"]
    assert found["notepad"] == ["exercises.py.txt"]
    assert found["pdf"] == []


def write_notebook(path, *cells):
    write(path.parent, {path.name: notebook([Cell(*cell) for cell in cells])})


def mark_class(folder, lab=1, numbers=(2,)):
    """Each student's marks and notes."""
    papers = [
        mark_student(student, LABS[lab], numbers, timeout=60)
        for student in roster.students(folder, LABS[lab])
    ]
    return [(paper.passed, "; ".join(paper.notes)) for paper in papers]


IMPORTS = """
from solutions import *
from examples.classroom.solutions import *
from fruitfly_examples.classroom.solutions import *
from classroom.solutions import *
from exercises import *
from bob import *
"""


def test_no_import_of_the_solutions_earns_a_mark(tmp_path, monkeypatch):
    teachers = tmp_path / "teacher"  # who has tried the exercises, and has it all on the path
    write(teachers, {"exercises.py": SOLUTIONS})
    path = [HERE, HERE.parent, HERE.parents[1], teachers]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, path)))
    files = {"ada.py": IMPORTS, "bob.py": FLATTEN}
    files |= {
        "cy/lab1.py": IMPORTS,
        "cy/solutions.py": SOLUTIONS,
        "cy/fruitfly.py": "class Fly: ...",
    }
    files |= {f"cy/examples/classroom/{name}": SOLUTIONS for name in ("solutions.py", "test_a.py")}
    write(tmp_path / "class", files)
    ada, bob, cy = mark_class(tmp_path / "class")
    assert (ada[0], bob[0], cy[0]) == (0, 1, 0)
    assert "line 2: it imports solutions, which is not a part of the handout" in ada[1]


def test_a_students_own_files_come_first_and_are_left_as_they_were(tmp_path):
    source = (
        "import json, solutions\nfrom exercises import project\n"
        "from fruitfly_examples.classroom.workbench import top\n"
        "ONE = json.load(open('data/one.json')) * solutions.ONE * project * len(top({0: 0}))\n"
        "open('data/one.json', 'w').write('2')\n" + FLATTEN.replace("1 + c", "ONE + c")
    )
    files = {"lab1.py": source, "exercises.py": "project = 1", "solutions.py": "ONE = 1"}
    write(tmp_path / "ada", {**files, "data/one.json": "1"})
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert mark_file(tmp_path / "ada/lab1.py", LABS[1], [2], 60).passed == 1
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.slow
def test_a_students_own_fruitfly_changes_no_trial(tmp_path):
    files = {"fruitfly.py": "def flatten(counts): return counts\nONE = 1"}
    write(
        tmp_path, {**files, "mine.py": f"from fruitfly import ONE\n{FLATTEN.replace('1', 'ONE')}"}
    )
    assert mark_file(tmp_path / "mine.py", LABS[1], [2], 60).passed == 1


@pytest.mark.slow
def test_canvas_files_get_their_own_names_back(tmp_path):
    write(tmp_path, {"ada_101_9001_helper-1.py": "ONE = 1"})
    source = f"from helper import ONE\n{FLATTEN.replace('1', 'ONE')}"
    write(tmp_path, {"ada_101_9002_exercises.py": FLATTEN, "ada_101_9003_exercises-1.py": source})
    note = "an earlier attempt does not count: ada_101_9002_exercises.py"
    assert mark_class(tmp_path) == [(1, note)]


@pytest.mark.slow
def test_a_file_that_was_too_large_to_copy_is_owned_up_to(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "MOST_MEGABYTES", 0)
    write(tmp_path, {"mine.py": f"ONE = int(open('one').read())\n{FLATTEN.replace('1', 'ONE')}"})
    write(tmp_path, {"one": "1"})
    [note] = mark_file(tmp_path / "mine.py", LABS[1], [2], 60).notes
    assert "may have been left out" in note


@pytest.mark.slow
def test_a_notebook_with_77_mb_of_output_gets_its_marks(tmp_path):
    text = notebook([Cell("code", FLATTEN + "# “”, and 🪰")])
    lines = "".join(f'"{k:07}\\n",' for k in range(6_500_000))
    output = f'"outputs": [{{"output_type": "stream", "name": "stdout", "text": [{lines}""]}}]'
    write(tmp_path, {"ada.ipynb": text.replace('"outputs": []', output)})
    assert (tmp_path / "ada.ipynb").stat().st_size > 77_000_000
    assert mark_class(tmp_path) == [(1, "")]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "ada.ipynb", "wb") as file:
        file.truncate(201 * 2**20)
    assert mark_class(tmp_path) == [(0, "the file is over 200 MB: clear its output")]


def test_a_terminals_escapes_reach_no_report(tmp_path, capsys):
    source = "def flatten(counts):\n print('\\x1b[2J\\x9b')\n raise Exception('\\x1b]0;a\\x07')\n"
    name = "ada\u202e.py" if sys.platform == "win32" else "ada\x1b[8m.py"
    write(tmp_path / "class", {name: source})
    check.main([str(tmp_path / "class"), "--csv", str(tmp_path / "marks.csv")])
    [letter] = (tmp_path / "marks-feedback").iterdir()
    cells = "".join(rows(tmp_path / "marks.csv")[1])
    for text in cells, letter.read_text(encoding="utf-8"), letter.name, capsys.readouterr().out:
        assert text.replace("\n", "").isprintable()
    assert "\\x1b]0;a" in cells and "printed:  \\x1b[2J\\x9b" in letter.read_text(encoding="utf-8")


def test_a_file_that_is_checked_among_classmates_cannot_import_theirs(tmp_path, capsys):
    write(tmp_path, {"bob.py": FLATTEN, "eve.py": "from bob import *"})
    assert check.main([str(tmp_path / "eve.py"), "--only", "2"]) == 1
    assert "needs the module bob" in capsys.readouterr().out


def test_only_zips_get_a_message_to_unpack_them(tmp_path):
    write(tmp_path, {"ada_101.zip": b"PK", "bo_102.zip": b"PK"})
    with pytest.raises(ValueError, match="unpack each zip"):
        check.main([str(tmp_path)])


@pytest.mark.slow
def test_a_lost_mark_gets_a_note_that_names_its_cell_without_ipython(script, tmp_path):
    cells = [
        "!pip install numpy\npip list\nimport math",
        "%time ONE = 1",
        " def flatten(counts):\n     return counts",
        "def project(x, M):\n    display(x)",
        "%%writefile mine.py\ndef similarity(a, b): ...",
        "def connect(m, n, c, rng):\n    import numpy",
        "%%time\ndef predict_similarity(h):\n    return h",
    ]
    raw = ("raw", "def ppmi(*counts): ...")
    write_notebook(tmp_path / "mine.ipynb", *(("code", cell) for cell in cells), raw)
    out = script("classroom/check.py", "mine.ipynb", bare=True).stdout
    notes = [line for line in out.splitlines() if line.startswith("note: ")]
    assert "1 of 14 passed" in out
    assert [note.split()[2].strip(":,") for note in notes] == ["2", "3", "5", "4", "6", "8"]
    assert all("pip install ipython" in note for note in notes[:4])
    assert "needs the module numpy" in notes[4] and "ppmi is in a raw cell" in notes[5]


@pytest.mark.slow
def test_an_answer_that_colab_has_commented_out_gets_a_note(marked):
    _, out = marked(f"# %%time\n{textwrap.indent(FLATTEN, '# ')}", "--only", "2")
    assert "note: line 3: flatten is in a comment" in out


def test_a_clone_by_itself_is_one_student():
    [student] = roster.students(HERE.parents[1], LABS[1])
    assert student.files == [HERE / "exercises.py"]


def test_a_folder_of_several_students_is_a_group(tmp_path):
    names = ["monday/a.py", "monday/b/exercises.py", "c/exercises.py", "c/old.py"]
    write(tmp_path, dict.fromkeys(names, SOLUTIONS))
    homes = [student.home.name for student in roster.students(tmp_path, LABS[1])]
    assert homes == ["c", "a.py", "b"]


def test_the_untouched_exercises_pass_none_with_nothing_installed(script):
    done = script("classroom/check.py", bare=True)
    assert done.returncode == 1 and done.stdout.count("not started") == 14


def test_a_crash_an_exit_or_a_stray_line_does_not_stop_the_others(marked):
    faults = (
        "def flatten(counts):\n    import os\n    os._exit(0)\n"
        "def project(x, M):\n    raise SystemExit\n"
        "print(flatten([1]))\nundefined_name\n"
    )
    status, out = marked(SOLUTIONS + faults)
    assert status == 1 and "12 of 14 passed" in out
    assert "flatten([1])\n      yours:    Python itself stopped" in out
    assert "raised SystemExit" in out and "undefined_name" in out


@pytest.mark.slow
def test_a_loop_that_will_not_be_interrupted_costs_one_mark(marked):
    stubborn = (
        "import contextlib, time\ndef flatten(counts):\n    while True:\n"
        "        with contextlib.suppress(BaseException):\n            time.sleep(60)\n"
    )
    _, out = marked(SOLUTIONS + stubborn, "--timeout", "5")
    assert "13 of 14 passed" in out and "flatten([1])\n      yours:    no answer after 5 s" in out


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is sure to cap memory")
def test_memory_is_capped(marked):
    _, out = marked("def flatten(counts):\n    return len(bytes(700 * 2**20))\n", "--only", "2")
    assert "it uses too much memory (line 2)" in out


def test_a_helper_and_a_constant_are_there_for_the_exercise(marked):
    source = (
        "!pip install numpy\nimport math\nONE = (3\n% 2)\n"
        "def ln(x):\n    print(x)\n    return math.log(x)\n"
        "def flatten(counts):\n    return [ln(ONE + c) for c in counts]\n"
    )
    assert marked(source, "--only", "2")[0] == 0


def test_a_syntax_error_names_its_line(script, tmp_path):
    write(tmp_path, {"mine.py": "import math\ndef flatten(counts)\n"})
    done = script("classroom/check.py", "mine.py")
    assert done.returncode == 1 and "syntax error on line 2" in done.stderr


def test_a_folder_is_marked_into_one_csv_whose_names_stay_text(script, tmp_path):
    files = {"=1+1,é.py": FLATTEN, "b/exercises.py": BLANK}
    write(tmp_path / "class", {**files, "c.py": SOLUTIONS.encode("utf-16")})
    write(tmp_path, {"marks-feedback/b.txt": "the teacher's own comments"})
    assert script("classroom/check.py", "class", "--only", 2).returncode == 1
    assert "exists" in script("classroom/check.py", "class").stderr
    assert rows(tmp_path / "marks.csv") == [
        ["file", "passed", "2 flatten", "note"],
        ["'=1+1,é.py", "1", "passed", ""],
        ["b/exercises.py", "0", "not started", ""],
        ["c.py", "0", "wrong", "Python cannot read this file: save it as plain text, in UTF-8"],
    ]
    assert (tmp_path / "marks-feedback/b.txt").read_bytes() == b"the teacher's own comments"
    assert b"flatten             not started" in (tmp_path / "marks-feedback-2/b.txt").read_bytes()


def test_gradescope_gets_a_score_and_a_test_for_each_exercise(tmp_path):
    solutions = (HERE / "solutions2.py").read_text(encoding="ascii")
    wrong = "def jaccard(u, v):\n    print('<b>é')\n    return 7\n"
    write(tmp_path, {"submission/mine.py": solutions + wrong})
    out = tmp_path / "results.json"
    assert check.main([str(tmp_path / "submission"), "--lab", "2", "--gradescope", str(out)]) == 0
    results = json.loads(out.read_bytes())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 10
    assert results["output_format"] == results["test_output_format"] == "text"
    assert [test["number"] for test in results["tests"]] == [str(n) for n in range(1, 12)]
    jaccard = results["tests"][4]
    assert "printed:  <b>é" in jaccard.pop("output")
    assert jaccard == {
        "number": "5",
        "name": "jaccard",
        "score": 0,
        "max_score": 1,
        "status": "failed",
    }


def test_gradescopes_results_replace_no_other_file(tmp_path):
    write(tmp_path, {"mine.py": SOLUTIONS})
    with pytest.raises(ValueError, match="will not overwrite"):
        check.main(["--gradescope", str(tmp_path / "mine.py")])
    assert (tmp_path / "mine.py").read_bytes() == SOLUTIONS.encode()
