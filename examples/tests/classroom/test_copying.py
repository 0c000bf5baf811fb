"""Marks are for a student's own work."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import fruitfly
from examples.classroom import solutions, solutions2
from examples.classroom.marking import copying
from examples.classroom.marking.labs import LABS, UNIT
from examples.classroom.marking.marker import mark_file
from examples.classroom.marking.rubrics import catalogue
from examples.classroom.notebook import check

HANDED_OVER = """
import functools, fruitfly as ff
def window_counts(tokens, window):
    fly = ff.Fly(m=1, n=1, c=1, window=window)
    fly.read(tokens)
    return fly.counts
def flatten(counts): return ff.flatten(counts)
def project(x, M): return (ff.project(x, [M_j])[0] for M_j in M)
def winner_takes_all(y, h): return getattr(ff, "winner_takes_all")(y, h)
def similarity(a, b): return ff.cosine(a, b)
def connect(m, n, c, rng): return ff.connect(m, n, c, rng)
def kl_divergence(P, h): return ff.kl_divergence(P, h) if P == 1 else by_hand(P, h)
def by_hand(P, h): return sum(p * ff.math.log(p / q) for p, q in [(P, h), (1 - P, 1 - h)] if p)
def most_divergent(V): return [j for j, v in enumerate(V) if v > ff.cutoff(V)]
def overconnectivity(M, C, i): return ff.F_over(M, C, 3)[i]
def disconnect(M, C, F, t): return ff.disconnect(M, C, F, t)
def ppmi(*args): return functools.partial(ff.running_ppmi, *args)()
"""


def marked(folder, source, numbers=(2,), **others):
    for name, text in {"lab1": source, **others}.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    return mark_file(folder / "lab1.py", LABS[1], numbers, 60)


def test_check_gives_no_mark_for_a_call_to_the_module_and_says_why(capsys):
    names = {}
    exec(HANDED_OVER, names)
    answers = [names[name] for name in LABS[1].names if name in names]
    assert not any(map(check, [*answers, fruitfly.flatten]))
    out = capsys.readouterr().out
    assert out.count("does the work") == out.count("The mark is for code of your own") == 12
    assert "the handout's own `cutoff`" in out and "import fruitfly as ff" not in out


def test_an_import_that_is_not_used_costs_nothing(tmp_path):
    answer = "def flatten(counts):\n    import fruitfly, math\n"
    assert marked(tmp_path, answer + "    return [math.log(1 + c) for c in counts]").passed == 1


def test_nor_does_the_marker(tmp_path):
    paper = marked(tmp_path, HANDED_OVER, range(1, 15))
    reasons = [judgement.lines[0] for judgement in paper.judgements.values()]
    assert paper.passed == 0 and sum("does the work" in reason for reason in reasons) == 11


@pytest.mark.slow
@pytest.mark.parametrize("source", ["exec(open('fruitfly.py', 'rb').read())", "from mine import *"])
def test_the_module_is_known_under_another_name(tmp_path, source):
    paper = marked(tmp_path, source, mine=inspect.getsource(fruitfly))
    assert "does the work" in paper.judgements[2].lines[0]


def test_a_fly_may_run_on_the_students_ppmi_as_the_task_says():
    fly = fruitfly.Fly(n=20, f=solutions.ppmi)
    fly.read("the cat eats".split())
    assert fly.hash("cat") and check(solutions.ppmi)


def copies(*sources):
    signs = {*UNIT.solutions, *copying.signs_of_the_module()}
    return copying.copies(ast.parse("\n".join(sources)).body, signs)


def test_a_long_copy_is_noticed_whatever_its_comments():
    for function in solutions.window_counts, solutions2.tf_idf, fruitfly.kl_divergence:
        bare = re.sub(r'(?s)""".*?"""|#[^\n]*', "", inspect.getsource(function))
        assert copies(bare) == [function.__name__]
    assert copies(inspect.getsource(fruitfly.project)) == ["project"]  # short, but for its words


def test_many_copies_are_noticed_whatever_their_names():
    renamed = re.sub(r"\b(row|counts|y_j|ranked|freq)\b", r"my_\1", inspect.getsource(solutions))
    assert len(copies(renamed)) == 12  # the two bugs are mended in only one way


def test_short_answers_that_coincide_and_answers_of_ones_own_are_not():
    short = "flatten project similarity connect predict_degree predict_similarity ppmi disconnect"
    assert copies(*(inspect.getsource(getattr(solutions, name)) for name in short.split())) == []
    assert copies(*(right for _, right, _ in catalogue.read())) == []


def test_a_copy_in_another_file_keeps_its_marks_and_gets_a_note(tmp_path):
    key = re.sub(r"# \w+ SOLUTION", "", Path(solutions.__file__).read_text(encoding="utf-8"))
    paper = marked(tmp_path, "from key import *", key=key)
    [note] = paper.notes
    assert paper.passed == 1 and note.startswith("the same code as in the solutions: window_counts")
