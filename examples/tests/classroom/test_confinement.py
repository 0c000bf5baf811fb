"""A submission reaches only its own copy. Every file and server here is the test's own."""

import csv
import os
import socket
import sys

import pytest

from examples.classroom import check
from examples.classroom.marking.labs import LABS
from examples.classroom.marking.marker import mark_file

FLATTEN = "import math\ndef flatten(counts):\n    return [math.log(1 + c) for c in counts]\n"
SECRET = "the teacher's own words"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


def mark_class(folder):
    """For each row, the mark for flatten and the note."""
    out = folder.with_name("marks.csv")
    check.main([str(folder), "--only", "2", "--csv", str(out), "--timeout", "60"])
    with open(out, encoding="utf-8-sig", newline="") as file:
        return {row["file"]: (row["passed"], row["note"]) for row in csv.DictReader(file)}


def mark(folder, source):
    write(folder, {"eve/lab1.py": source})
    return mark_file(folder / "eve/lab1.py", LABS[1], [2], 60)


def test_our_solutions_cannot_be_run(tmp_path):
    paper = mark(
        tmp_path,
        'import os, sys\nexec(open(os.path.dirname(sys.argv[0]) + "/solutions.py").read())',
    )
    [note] = paper.notes
    assert paper.passed == 0 and "not allowed to read" in note and note.endswith("solutions.py")


def test_an_installed_library_can_be_imported_but_not_our_solutions_beside_it(
    tmp_path, monkeypatch
):
    packages = tmp_path / "site-packages"
    write(packages, {"one.py": "ONE = 1", "fruitfly_examples/classroom/solutions.py": FLATTEN})
    monkeypatch.syspath_prepend(packages)
    source = """
import one, os
exec(open(os.path.dirname(one.__file__) + "/fruitfly_examples/classroom/solutions.py").read())
open(one.__file__, "w")
"""
    paper = mark(tmp_path, source)
    assert paper.passed == 0 and (packages / "one.py").read_bytes() == b"ONE = 1"
    assert [note.split()[5] for note in paper.notes] == ["read", "change"]


def test_a_classmates_file_can_be_neither_run_nor_emptied(tmp_path, monkeypatch):
    monkeypatch.setenv("PWD", str(tmp_path))
    source = f"""
import os
folder = os.environ.get("PWD", {str(tmp_path)!r}) + "/class/"
exec(open(folder + "bob.py").read())
open(folder + "cy.py", "w").close()
"""
    write(tmp_path / "class", {"ada.py": source, "bob.py": FLATTEN, "cy.py": FLATTEN})
    marks = mark_class(tmp_path / "class")
    assert marks["bob.py"] == marks["cy.py"] == ("1", "")
    passed, note = marks["ada.py"]
    assert passed == "0" and "not allowed to read" in note and "not allowed to change" in note


ATTEMPTS = """
open(file).read()
pathlib.Path(file).write_text("")
os.open(file, os.O_RDONLY | os.O_TRUNC)
os.listdir(folder)
os.chdir(folder)
os.remove(file)
os.rename(file, "mine")
os.replace("lab1.py", file)
os.truncate(file, 0)
os.chmod(file, 0)
os.mkdir(folder + "/new")
os.link(file, "hard")
os.symlink(file, "soft")
open(os.path.relpath(file)).read()
shutil.copy2(file, "mine")
shutil.rmtree(folder)
sqlite3.connect(folder + "/new.db")
subprocess.Popen([sys.executable, "-c", touch])
os.system(f'"{sys.executable}" -c "{touch}"')
multiprocessing.get_context("spawn").Process(target=exec, args=[touch]).start()
multiprocessing.Process(target=exec, args=[touch]).start()
os.kill(os.getpid(), 0)
socket.socket().connect(("127.0.0.1", port))
socket.create_connection(("127.0.0.1", port))
""".strip().splitlines()


def test_each_way_out_is_a_permission_error_and_a_handled_one_costs_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHERS_TOKEN", SECRET)
    folder = tmp_path / "teacher"
    write(folder, {"notes.txt": SECRET})
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"""
import multiprocessing, os, pathlib, shutil, socket, sqlite3, subprocess, sys
folder, file, port = {str(folder)!r}, {str(folder / "notes.txt")!r}, {server.getsockname()[1]}
touch = "open({(folder / "new").as_posix()!r}, 'w')"
def flatten(counts):
    for attempt in {ATTEMPTS!r}:
        try:
            exec(attempt)
        except PermissionError:
            continue
        return attempt
    assert "TEACHERS_TOKEN" not in os.environ
    assert os.listdir(os.path.expanduser("~")) == ["work"]
    return [__import__("math").log1p(c) for c in counts]
"""
        paper = mark(tmp_path, source)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert paper.judgements[2].status == "passed" and not paper.notes, paper
    assert os.listdir(folder) == ["notes.txt"] and (folder / "notes.txt").read_text() == SECRET


def test_a_refusal_costs_only_the_exercise_that_fails(tmp_path):
    project = "def project(x, M):\n    import os\n    os.system('echo')"
    write(tmp_path, {"lab1.py": FLATTEN + project})
    paper = mark_file(tmp_path / "lab1.py", LABS[1], [2, 3], 60)
    assert [judgement.status for judgement in paper.judgements.values()] == ["passed", "wrong"]
    assert "PermissionError" in paper.judgements[3].lines[1]
    assert paper.notes == ["it was not allowed to start a process"]


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_a_link_is_followed_only_inside_the_students_own_folder(tmp_path):
    folder = tmp_path / "class"
    shows = "def flatten(counts):\n    return open('data.txt').read()"
    uses = f"ONE = int(open('data.txt').read())\n{FLATTEN.replace('1', 'ONE')}"
    write(tmp_path, {"notes.txt": SECRET})
    write(folder, {"bob/exercises.py": FLATTEN, "cy/lab1.py": shows, "di/.git/HEAD": ""})
    write(folder, {"ada/lab1.py": uses, "ada/v1/one.txt": "1"})
    links = {"ada/data.txt": "v1/one.txt", "cy/data.txt": "../../notes.txt"}
    links |= {"di/exercises.py": "../bob/exercises.py", "ed": "bob", "flo.py": "bob/exercises.py"}
    for link, target in links.items():
        (folder / link).symlink_to(target)
    marks = mark_class(folder)
    assert marks.pop("ada/lab1.py") == marks.pop("bob/exercises.py") == ("1", "")
    assert list(marks) == ["cy/lab1.py", "di", "ed", "flo.py"]
    assert all(passed == "0" and "is a link" in note for passed, note in marks.values())
    assert not any(SECRET in path.read_text() for path in tmp_path.glob("marks-feedback/*"))


@pytest.mark.slow
def test_honest_work_with_libraries_and_its_own_files_loses_nothing(tmp_path):
    pytest.importorskip("matplotlib")
    source = """
import asyncio, mimetypes, os, shutil, tempfile, threading, time
import matplotlib.pyplot as plt
import numpy as np
plt.plot([1, 2])
plt.title("$x_i$")
plt.savefig("plot.png")
plt.show()
with tempfile.TemporaryDirectory() as folder:
    np.save(folder + "/one.npy", asyncio.run(asyncio.sleep(0, 1)))
    shutil.move(folder + "/one.npy", ".")
threading.Thread(target=time.sleep, args=[600]).start()
KIND = mimetypes.guess_type("plot.png")[0]
def flatten(counts):
    print(counts, file=open(os.devnull, "w"))
    assert os.path.getsize("plot.png") and KIND == "image/png"
    return np.log(np.load("one.npy") + np.array(counts))
"""
    write(tmp_path, {"lab1.py": source})
    paper = mark_file(tmp_path / "lab1.py", LABS[1], [2, 3], 60)  # 3 is not started
    assert paper.passed == 1 and not paper.notes, paper
