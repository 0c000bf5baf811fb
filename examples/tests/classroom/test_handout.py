import ast
import contextlib
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from examples.classroom import command, handout, lessons
from examples.classroom.marking.labs import LABS

HERE = Path(__file__).parents[2] / "classroom"
SOLUTIONS = {1: HERE / "solutions.py", 2: HERE / "solutions2.py"}
USES_THE_HANDOUTS_CODE = """
import pathlib, fruitfly, fruitfly_examples
for module in fruitfly, fruitfly_examples:
    assert pathlib.Path.cwd().resolve() in pathlib.Path(module.__file__).resolve().parents
"""


@pytest.fixture(scope="module")
def unit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout") / "unit"
    assert handout.main([str(folder)]) == 0
    return folder


def run_bare(folder, *args):
    """With nothing installed, and no way to the checkout."""
    python = [sys.executable, "-S", "-E", *map(str, args)]
    return subprocess.run(python, cwd=folder, capture_output=True, encoding="utf-8")


def cells_of(path):
    return json.loads(path.read_bytes())["cells"]


def test_the_zip_holds_the_folder(unit):
    with zipfile.ZipFile(unit.with_suffix(".zip")) as archive:
        assert {"unit/lab1.ipynb", "unit/explorer.html", "unit/LICENSE"} < set(archive.namelist())
        assert all(archive.read(n) == (unit.parent / n).read_bytes() for n in archive.namelist())


def test_it_holds_no_solution_and_no_model_answer(unit):
    everything = "".join(p.read_text(encoding="utf-8") for p in unit.rglob("*.*") if p.is_file())
    assert not [*unit.rglob("mistakes*.txt"), *unit.rglob("catalogue.py")]
    assert "BEGIN SOLUTION" not in everything and "# Model answers" not in everything
    solutions = SOLUTIONS[2].read_text(encoding="ascii")
    blocks = re.findall(r"(?s)# BEGIN SOLUTION\n(.*?)\n *# END", solutions)
    assert len(blocks) == 11 and not any(block in everything for block in blocks)


def test_its_pages_link_only_to_what_it_holds(unit):
    for page in "README.md", "readings.md", "tutorial.md", "lab2.md", "tutorial.ipynb", "why.md":
        for target in re.findall(r"\]\((?!http|#)([^)]+)\)", (unit / page).read_text("utf-8")):
            assert (unit / target).is_file(), f"{page} links to {target}"
    assert not re.search(
        r"<(script src|link rel=.style)", (unit / "explorer.html").read_text("utf-8")
    )


def test_the_tutorials_notebook_speaks_of_what_its_reader_has(unit):
    text = " ".join("".join(cell["source"]) for cell in cells_of(unit / "tutorial.ipynb"))
    for terminal_only in ">>>", "Start `python3`", "in a terminal", "moby-dick.txt", "Download":
        assert terminal_only not in text
    assert "cli.py text.txt" in text and "**Trust HTML**" in text
    assert "new_word.py" not in text and "model-written" in text
    readings = (unit / "readings.md").read_text(encoding="utf-8")
    numbers = re.findall(r"\[(R\d+)\]\(readings.md\)", text)
    assert numbers and not re.search(r"\(R\d+\)", text)
    assert all(re.search(rf"\| \W*{number}\W* \|", readings) for number in numbers)


def test_the_tutorials_cells_give_the_same_again_in_any_order(unit):
    sources = ["".join(c["source"]) for c in cells_of(unit / "tutorial.ipynb") if "outputs" in c]
    cells = [source for source in sources if "show_figure" not in source and "400" not in source]
    cells = [source.replace("fruitfly_examples", "examples") for source in cells]
    names = {}

    def output(source):
        *setup, last = ast.parse(source).body
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(ast.Module(setup, []), "cell", "exec"), names)
            exec(compile(ast.Interactive([last]), "cell", "single"), names)
        return printed.getvalue()

    first = {source: output(source) for source in cells}
    assert "[(1, 0)]\n" in first.values()  # the one cut of section 9
    for source in [*reversed(cells), *cells]:
        assert output(source) == output(source) == first[source], source


def test_its_checker_needs_nothing_else(unit):
    done = run_bare(unit, "check.py", "--lab", 2)
    assert done.stdout.count("not started") == 11 and "0 of 11 passed" in done.stdout


def test_look_draws_what_passes_and_says_what_does_not(unit, tmp_path):
    words = (unit / "text.txt").read_text(encoding="utf-8").split()
    (tmp_path / "short.txt").write_text(" ".join(words[:6000]), encoding="utf-8")
    look = [unit / "look.py", "--only", 9, "--text", "short.txt"]
    assert "compose: not passed yet" in run_bare(tmp_path, *look).stderr
    assert "<table>" not in (tmp_path / "lab2.html").read_text(encoding="utf-8")
    assert run_bare(tmp_path, *look, SOLUTIONS[2]).returncode == 0
    page = (tmp_path / "lab2.html").read_text(encoding="utf-8")
    assert page.count("<table>") == 2 and "<b>Question 9.</b>" in page


def test_a_teachers_text_is_handed_out_in_utf_8(tmp_path, monkeypatch):
    text = " ".join(f"café{chr(97 + k % 26)}{chr(97 + k % 7)}" for k in range(5000))
    (tmp_path / "mine.txt").write_bytes(text.encode("cp1252"))
    handout.main([f"{tmp_path}/unit", "--text", f"{tmp_path}/mine.txt", "--encoding", "cp1252"])
    assert (tmp_path / "unit/text.txt").read_text(encoding="utf-8").split() == text.split()


def test_a_short_text_or_a_used_folder_is_refused_before_anything_is_written(tmp_path, capsys):
    short = tmp_path / "short.txt"
    short.write_bytes(b"The cat eats.")
    assert command.main(["handout", str(tmp_path / "unit"), "--text", str(short)]) == 1
    assert "too short for lab 2" in capsys.readouterr().err
    assert command.main(["handout", str(tmp_path)]) == 1
    assert "name a new folder" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [short]


@pytest.mark.parametrize("lab", LABS.values(), ids=["1", "2"])
def test_a_notebook_has_every_exercise_once_and_in_order(unit, lab):
    cells = cells_of(unit / f"lab{lab.number}.ipynb")
    code = ast.parse("\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code"))
    defined = [node.name for node in code.body if isinstance(node, ast.FunctionDef)]
    assert [name for name in defined if name in lab.names] == lab.names


def test_every_question_has_a_model_answer():
    questions = lessons.QUESTION.findall((HERE / "pages/lab2.md").read_text(encoding="utf-8"))
    answered = re.findall(
        r"(?m)^\*\*(\d+)\. ", (HERE / "pages/answers.md").read_text(encoding="utf-8")
    )
    assert len(questions) == 11 and answered == [str(n) for n in range(1, 12)]


def run_in_jupyter(text, folder, monkeypatch):
    """What a notebook prints or returns, and how many pictures it draws. Any error is raised."""
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("ipykernel")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("IPYTHONDIR", str(folder.parent / "ipython"))
    notebook = nbformat.reads(text, as_version=4)
    nbformat.validate(notebook)
    notebook.cells.append(nbformat.v4.new_code_cell(USES_THE_HANDOUTS_CODE))
    nbclient.execute(notebook, cwd=str(folder), startup_timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    printed = [o.get("text") or data.get("text/plain", "") for o, data in zip(outputs, shown)]
    return "".join(printed), sum("image/svg+xml" in data or "text/html" in data for data in shown)


@pytest.mark.slow
def test_the_tutorial_runs_in_jupyter_after_an_upload_of_the_zip(unit, tmp_path, monkeypatch):
    (tmp_path / "hosted").mkdir()
    shutil.copy(unit.with_suffix(".zip"), tmp_path / "hosted" / "unit (1).zip")
    notebook = (unit / "tutorial.ipynb").read_text(encoding="utf-8")
    printed, pictures = run_in_jupyter(notebook, tmp_path / "hosted", monkeypatch)
    assert "([2, 4], [2, 4], [0, 3], [0, 3])" in printed and pictures == 2


@pytest.mark.slow
def test_the_lecture_runs_in_jupyter_and_needs_no_package(unit, monkeypatch):
    assert run_bare(unit, "-m", "doctest", "why.md").returncode == 0
    printed, pictures = run_in_jupyter((unit / "why.ipynb").read_text("utf-8"), unit, monkeypatch)
    assert "cosine 1.00, winners in common 100%" in printed and pictures == 2


@pytest.mark.slow
@pytest.mark.parametrize("number, pictures", [(1, 4), (2, 2)])
def test_a_blank_lab_reaches_its_end_and_passes_nothing(unit, monkeypatch, number, pictures):
    notebook = (unit / f"lab{number}.ipynb").read_text(encoding="utf-8")
    printed, drawn = run_in_jupyter(notebook, unit, monkeypatch)
    size = len(LABS[number].exercises)
    assert printed.count("not started") == 2 * size and f"\n0 of {size} passed" in printed
    assert drawn == pictures


@pytest.mark.slow
@pytest.mark.parametrize("number, pictures", [(1, 5), (2, 24)])
def test_a_solved_lab_passes_everything(unit, tmp_path, monkeypatch, number, pictures):
    lab, size = LABS[number], len(LABS[number].exercises)
    notebook = lessons.notebook(lessons.lab_cells(lab, SOLUTIONS[number].read_text("ascii")))
    printed, drawn = run_in_jupyter(notebook, unit, monkeypatch)
    assert f"{size} of {size} passed" in printed and drawn == pictures
    (tmp_path / "mine.ipynb").write_bytes(notebook.encode())
    marked = run_bare(unit, "check.py", tmp_path / "mine.ipynb", "--lab", number)
    assert f"{size} of {size} passed" in marked.stdout
