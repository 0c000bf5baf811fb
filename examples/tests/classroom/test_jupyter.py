"""Odd notebooks, run in a real kernel and through the marker. They are model-written."""

import sys
from collections import namedtuple

import pytest

from examples.classroom import handout
from examples.classroom.lessons import Cell, notebook
from examples.classroom.marking.labs import LABS
from examples.classroom.marking.marker import mark_file

pytestmark = pytest.mark.slow

SHELL = "cmd" if sys.platform == "win32" else "sh"
MATH = "import math"
RIGHT = "def flatten(counts):\n    return [math.log(1 + c) for c in counts]"
WRONG = RIGHT.replace("1 + c", "2 + c")
BLANK = "def flatten(counts):\n    raise NotImplementedError"
USES_ONE = RIGHT.replace("1 + c", "ONE + c")
TOOLS = "from fruitfly_examples.classroom.notebook import check, check_all, show"


def indented(source, by):
    return "\n".join(by + line for line in source.split("\n"))


# The cells of each notebook, and the verdict on flatten that a student sees at its end.
AGREED = {
    "display": ([MATH, RIGHT.replace("    return", "    display(counts)\n    return")], "passed"),
    "rich display": (["from IPython.display import HTML\nHTML('<b>')", MATH, RIGHT], "passed"),
    "indented cell": ([MATH, indented(RIGHT, " ")], "passed"),
    "tabs after blank lines": ([MATH, "\n\n" + indented(RIGHT, "\t")], "passed"),
    "pasted prompts": ([MATH, ">>> " + RIGHT.replace("\n", "\n... ")], "passed"),
    "pasted IPython prompts": ([MATH, "In [3]: " + RIGHT.replace("\n", "\n   ...: ")], "passed"),
    "Windows line ends": ([MATH, RIGHT.replace("\n", "\r\n")], "passed"),
    "a line that begins with %": ([MATH, "ONE = (3\n% 2)", USES_ONE], "passed"),
    "%time sets a name": ([MATH, "%time ONE = 1", USES_ONE], "passed"),
    "%time gives a value": ([MATH, "ONE = %time 3 - 2", USES_ONE], "passed"),
    "%time in the answer": (
        [MATH, "def flatten(counts):\n    x = %time list(map(math.log1p, counts))\n    return x"],
        "passed",
    ),
    "%%time": ([MATH, f"%%time\n{RIGHT}"], "passed"),
    "%%time and check": ([TOOLS, MATH, f"%%time\n{RIGHT}\ncheck(flatten)"], "passed"),
    "%%time, wrong": ([MATH, RIGHT, f"%%time\n{WRONG}"], "wrong"),
    "%%capture": ([f"%%capture out\n!echo hello\n{MATH}\n{RIGHT}"], "passed"),
    "%timeit": ([MATH, RIGHT, "%timeit -n1 -r1 flatten([1])"], "passed"),
    "%%timeit defines nothing": ([MATH, BLANK, f"%%timeit -n1 -r1\n{RIGHT}"], "not started"),
    "%%writefile": ([f"%%writefile mine.py\n{MATH}\n{RIGHT}", "from mine import *"], "passed"),
    "%run": ([f"%%writefile other.py\n{MATH}\n{RIGHT}", "%run other.py"], "passed"),
    "%env": (["%env ONE=1", "import math, os\nONE = int(os.getenv('ONE'))", USES_ONE], "passed"),
    "%reset": ([MATH, RIGHT, "%reset -f", BLANK], "not started"),
    "%load_ext": (["%load_ext autoreload\n%autoreload 0\n%autosave 60", MATH, RIGHT], "passed"),
    "%%html": (["%%html\n<b>my answers</b>", MATH, RIGHT], "passed"),
    "shell lines": ([f"!echo hello\n{MATH}\nfiles = !echo a\n{RIGHT}"], "passed"),
    "a shell line in a block": ([f"if True:\n    !echo a \\\n b\n{MATH}", RIGHT], "passed"),
    "a shell cell": ([f"%%{SHELL}\necho", MATH, RIGHT], "passed"),
    "magics without %": (["pwd", "ls", "pip --version", MATH, RIGHT], "passed"),
    "a variable called ls": ([MATH, "ls = [3]", "ls [0] -= 2", "ONE = ls[0]", USES_ONE], "passed"),
    "help": ([MATH, "math.log?", "?math", RIGHT], "passed"),
    "await": (["import asyncio, math\nONE = await asyncio.sleep(0, 1)", USES_ONE], "passed"),
    "the last output": ([MATH, "3 - 2", "ONE = _", USES_ONE], "passed"),
    "a main guard": ([MATH, "if __name__ == '__main__':\n    ONE = 1", USES_ONE], "passed"),
    "get_ipython": (["import IPython\nIPython.get_ipython().ex('import math')", RIGHT], "passed"),
    "a try-out sets it up": (
        [MATH, USES_ONE, "def go():\n    global ONE\n    ONE = 1\n    print(flatten([1]))", "go()"],
        "passed",
    ),
    "a later, wrong version": ([MATH, RIGHT, WRONG], "wrong"),
    "the name is reused": ([MATH, RIGHT, "flatten = flatten([1])"], "wrong"),
    "fruitfly's own": ([MATH, RIGHT, "from fruitfly import *"], "wrong"),
}
# Here Run All stops before the end. The marker passes flatten, and its note has these words.
KINDER = {
    "an error before": ([MATH, "1 / 0", RIGHT], "cell 2, line 1 raised ZeroDivisionError"),
    "an error in its cell": ([MATH, f"x = y\n{RIGHT}"], "cell 2, line 1 raised NameError"),
    "an error before a slip": ([MATH, RIGHT, f"x = y\n{WRONG}"], "cell 3, line 1 raised NameError"),
    "a failing try-out": ([MATH, RIGHT, "assert flatten([1]) == [0.7]"], "cell 3, line 1 raised"),
    "a syntax error": (["print(1", MATH, RIGHT], "cell 1: syntax error on line 1"),
    "odd indentation": ([MATH, "x = 1\n  y = 2", RIGHT], "cell 2: syntax error on line 2"),
    "an unknown magic": ([f"%colab\n{MATH}", RIGHT], "cell 1, line 1 raised UsageError"),
    "input": ([MATH, "name = input()", RIGHT], "cell 2, line 1 raised EOFError"),
    "a missing module": ([f"import no_such_module\n{MATH}", RIGHT], "needs the module no_such"),
}

Output = namedtuple("Output", "text failed")


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """Runs a cell in Jupyter's kernel, with the handout's code."""
    manager = pytest.importorskip("jupyter_client.manager")
    pytest.importorskip("ipykernel")
    unit = tmp_path_factory.mktemp("jupyter") / "unit"
    handout.main([str(unit)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(unit))
        patch.setenv("IPYTHONDIR", str(unit.with_name("ipython")))
        process, client = manager.start_new_kernel(startup_timeout=600, cwd=str(unit))

    def run(source):
        parts = []
        reply = client.execute_interactive(
            source,
            allow_stdin=False,
            stop_on_error=False,
            timeout=300,
            output_hook=lambda message: parts.append(message["content"].get("text", "")),
        )
        return Output("".join(parts), reply["content"]["status"] != "ok")

    yield run
    client.stop_channels()
    process.shutdown_kernel(now=True)


@pytest.fixture
def run(kernel, tmp_path):
    """The kernel, in an empty folder, and with no names and no history. A restart takes longer."""
    (tmp_path / "jupyter").mkdir()
    assert not kernel(f"import os; os.chdir({str(tmp_path / 'jupyter')!r})").failed
    assert not kernel("get_ipython().reset()").failed
    return kernel


def marked(cells, folder):
    (folder / "marker").mkdir()
    path = folder / "marker" / "lab1.ipynb"
    path.write_bytes(notebook([Cell("code", source) for source in cells]).encode())
    paper = mark_file(path, LABS[1], [2], timeout=60)
    assert list(path.parent.iterdir()) == [path]
    return paper.judgements[2].status, "; ".join(paper.notes)


@pytest.mark.parametrize("cells, status", AGREED.values(), ids=AGREED)
def test_the_marker_gives_the_verdict_that_the_student_saw(run, tmp_path, cells, status):
    assert not any(run(source).failed for source in cells)
    assert f"flatten             {status}\n" in run(f"{TOOLS}\ncheck_all(globals())").text
    markers_status, notes = marked(cells, tmp_path)
    assert markers_status == status
    assert not notes or status != "passed"


@pytest.mark.parametrize("cells, why", KINDER.values(), ids=KINDER)
def test_where_run_all_stops_the_marker_goes_on_and_says_so(run, tmp_path, cells, why):
    assert any(run(source).failed for source in cells)
    status, notes = marked(cells, tmp_path)
    assert status == "passed" and why in notes


def test_the_marker_runs_no_shell_line_and_says_so_if_a_mark_is_lost(tmp_path):
    pytest.importorskip("IPython")
    sign = tmp_path / "sign"
    write = f"echo 1 > {sign}"
    cells = [f"!{write}", f"%%bash\n{write}", f"%%script sh\n{write}", f"%sx {write}"]
    cells += [f"%%capture\n!{write}", f"%pip --version > {sign}", f"ls > {sign}"]
    status, notes = marked([*cells, "import math\nONE = !echo 1", USES_ONE], tmp_path)
    assert status == "wrong" and not sign.exists()
    assert notes.endswith(f"skipped, in {', '.join(f'cell {k}' for k in range(1, 9))}")


def test_check_says_that_a_cell_with_a_syntax_error_did_not_run(run):
    run(TOOLS)
    assert run(RIGHT.replace("):", ")")).failed
    assert "The cell with flatten did not run" in run("check(flatten)").text
    run(BLANK)
    assert "not started" in run("check(flatten)").text
    run(RIGHT.replace("):", ")"))
    for source in "check(flatten)", "check_all(globals())":
        assert "its cell did not run: syntax error on line 1" in run(source).text
    run(f"{MATH}\n{RIGHT}")
    assert "passed" in run("check(flatten)").text


def test_a_hint_quotes_the_students_line_in_a_kernel(run):
    run(f"{TOOLS}\n{RIGHT.replace('math.', '')}")
    assert "Line 3, `return [log(1 + c) for c in counts]`, raised" in run("check(flatten)").text
    run(f"{MATH}\n{BLANK}\n    return [math.log1p(c) for c in counts]")
    assert "Line 3 is still `raise NotImplementedError`" in run("check(flatten)").text


def test_an_unknown_word_gets_one_sentence_and_stops_nothing(run):
    run(f"{TOOLS}\nimport fruitfly\nfly = fruitfly.Fly(n=9)\nfly.read(['dog', 'dish'])")
    text, failed = run('show(fly, "dog", "fish")')
    assert not failed and text.count("\n") == 1 and "does not know 'fish'" in text
