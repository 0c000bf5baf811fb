"""The wheel and the editable install, used from outside the project's folder."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
BIN = "Scripts" if sys.platform == "win32" else "bin"
TEXT = "One cat sleeps. One dog sleeps. One cat eats. One dog eats."


def run(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_the_project(folder):
    litter = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "*.egg-info")
    return shutil.copytree(ROOT, folder / "project", ignore=litter)


def install(folder, *what):
    """A new environment that has nothing else. Returns the folder of its commands."""
    venv.create(folder / "env", with_pip=True)
    run(folder / "env" / BIN / "python", "-m", "pip", "install", *what)
    return folder / "env" / BIN


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel is built from the source distribution, so that is tested too."""
    pytest.importorskip("build.env")
    folder = tmp_path_factory.mktemp("wheel")
    project = copy_of_the_project(folder)
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", project, cwd=folder)
    shutil.rmtree(project)
    return install(folder, *(folder / "dist").glob("*.whl"))


def package_folder(commands):
    code = "import fruitfly_examples; print(*fruitfly_examples.__path__)"
    return Path(run(commands / "python", "-c", code, cwd=commands).strip())


def test_the_wheel_carries_every_example_and_its_data(installed):
    package = package_folder(installed)
    for path in (ROOT / "examples").rglob("*.*"):
        inside = path.relative_to(ROOT / "examples")
        if "__pycache__" not in inside.parts:
            assert (package / inside).exists() == (inside.parts[0] != "tests"), path


def test_the_command_has_the_clones_answers_under_each_of_its_names(installed, tmp_path):
    (tmp_path / "text").write_text(TEXT, encoding="utf-8")
    question = ["text", "--window", "1", "--similar", "cat"]
    answer = run(sys.executable, "-S", ROOT / "examples" / "cli.py", *question, cwd=tmp_path)
    assert answer.startswith("cat: dog 1.00")
    for command in [
        [installed / "fruitfly"],
        [installed / "python", package_folder(installed) / "cli.py"],
    ]:
        assert run(*command, *question, cwd=tmp_path) == answer


def test_the_installed_oracle_passes_the_installed_packed_port(installed, tmp_path):
    port = [installed / "python", "-m", "fruitfly_examples.ports.packed"]
    assert "PASS" in run(installed / "fruitfly-oracle", "--level", "1", "--", *port, cwd=tmp_path)


def test_the_installed_class_makes_a_handout_and_marks_it(installed, tmp_path):
    run(installed / "fruitfly-class", "handout", "unit", cwd=tmp_path)
    assert (tmp_path / "unit" / "tutorial.md").exists()
    solutions = package_folder(installed) / "classroom" / "solutions.py"
    assert "14 of 14" in run(installed / "fruitfly-class", "check", solutions, cwd=tmp_path)


def test_every_import_that_a_page_shows_works_when_installed(installed, tmp_path):
    for extra in "numba", "scipy", "matplotlib":
        pytest.importorskip(extra)
    pages = [*ROOT.glob("*.md"), *(ROOT / "examples").rglob("*.md")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    lines = re.findall(r"from fruitfly_examples\S* import [\w, ]+", text)
    modules = re.findall(r"-m (fruitfly_examples[\w.]*)", text)
    assert lines and modules
    borrow_the_extras = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r})"
    program = [borrow_the_extras, *lines, *(f"import {module}" for module in modules)]
    run(installed / "python", "-c", "\n".join(program), cwd=tmp_path)


def test_an_editable_install_follows_edits(tmp_path):
    project = copy_of_the_project(tmp_path)
    commands = install(tmp_path, "--editable", project)
    for path in project / "fruitfly.py", project / "examples" / "cli.py":
        path.write_bytes(path.read_bytes() + b"\nEDITED = 1\n")
    code = "import fruitfly, fruitfly_examples.cli as cli; print(fruitfly.EDITED + cli.EDITED)"
    assert run(commands / "python", "-c", code, cwd=tmp_path) == "2\n"
    assert "--tuned" in run(commands / "fruitfly", "--help", cwd=tmp_path)
