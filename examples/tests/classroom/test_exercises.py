import ast
import sys
import textwrap
import time
from pathlib import Path

import pytest

from examples.classroom import solutions, solutions2
from examples.classroom.marking import limits
from examples.classroom.marking.judge import judge
from examples.classroom.marking.labs import LABS
from examples.classroom.marking.labs import exercise_called as exercise
from examples.classroom.notebook import check, check_all

HERE = Path(__file__).parents[2] / "classroom"

# Model-written. For each exercise: its arguments, a typical wrong answer, words of the hint
# that this mistake must get, and a right answer in another style than ours.
ANSWERS = {
    "window_counts": (
        "t, w",
        "{a: Counter(t[p - w : p] + t[p + 1 : p + w + 1]) for p, a in enumerate(t)}",
        "Does a slice begin below 0?",
        "{a: Counter(t[q] for p in range(len(t)) for q in range(len(t))"
        " if t[p] == a and 0 < abs(p - q) <= w) for a in t}",
    ),
    "flatten": ("cs", "[math.log10(1 + c) for c in cs]", "base 10", "map(math.log1p, cs)"),
    "project": (
        "x, M",
        "[sum(row) for row in M]",
        "You add up the PNs' numbers",
        "tuple(sum(v * (i in row) for i, v in enumerate(x)) for row in M)",
    ),
    "winner_takes_all": (
        "y, h",
        "[j for j in sorted(range(len(y)), key=y.__getitem__)[-math.ceil(h * len(y)) :] if y[j]]",
        "your higher index wins",
        "{j for j, v in enumerate(y)"
        " if v and sum((u, -k) > (v, -j) for k, u in enumerate(y)) < h * len(y)}",
    ),
    "similarity": (
        "a, b",
        "len(set(a) & set(b)) / max(1, len(a))",
        "one hash's length",
        "sum(j in b for j in a) / ((len(a) * len(b)) ** 0.5 or 1)",
    ),
    "connect": (
        "m, n, c, rng",
        "[rng.sample(range(m), c)] * n",
        "Your KCs all have the same PNs",
        "[sorted(range(m), key=lambda _: rng.random())[:c] for _ in range(n)]",
    ),
    "predict_degree": ("m, n, c", "n / m", "c connections, not one", "c * n // m"),
    "predict_similarity": ("h", "h * h", "KCs that win for both", "h * h / math.sqrt(h * h)"),
    "kl_divergence": (
        "P, h",
        "P * math.log(P / h) + (1 - P) * math.log((1 - P) / (1 - h))",
        "one term is 0 ln 0",
        "math.log((P / h) ** P * ((1 - P) / (1 - h)) ** (1 - P))",
    ),
    "most_divergent": (
        "V",
        "[j for j, v in enumerate(V) if v > mean(V) + stdev(V)]",
        "You divide by n - 1",
        "[j for j, v in enumerate(V) if v - mean(V) > pstdev(V)]",
    ),
    "overconnectivity": (
        "M, C, i",
        "sum(i in M[j] for j in C) / max(1, sum(i in row for row in M))",
        "You divide two counts",
        "Fraction(len(M) * sum(i in M[j] for j in C), len(C) * sum(M, []).count(i) or 1)",
    ),
    "disconnect": (
        "M, C, F, t",
        "[[i for i in row if F[i] < t] for row in M]",
        "KCs that are not in C",
        "[{i for i in row if F[i] < t or j not in C} for j, row in enumerate(M)]",
    ),
    "ppmi": (
        "c, w, x, t",
        "max(0, math.log2(c * t / w / x))",
        "base 2",
        "math.log(max(1, c / w * t / x))",
    ),
    "novelty": (
        "a, seen",
        "mean([0.5 if j in sum(seen, []) else 1 for j in a] or [0])",
        "halved twice",
        "sum(1 / 2 ** sum(seen, []).count(j) for j in a) / (len(a) or 1)",
    ),
    "weighted_window": (
        "t, k, n",
        "sum((Counter({t[i]: 1 / abs(i - k)}) for i in range(k - n, min(len(t), k + n + 1))"
        " if i != k and i >= -len(t)), Counter())",
        "wraps round",
        "{w: sum(1 / abs(i - k) for i, v in enumerate(t) if v == w and 0 < abs(i - k) <= n)"
        " for w in t}",
    ),
    "sided_contexts": (
        "t, k",
        "[t[k - 1] + ' _'] + ['_ ' + w for w in t[k + 1 : k + 2]]",
        "At k = 0",
        "['_ ' + w for w in t[k + 1 : k + 2]] + [w + ' _' for w in t[max(0, k - 1) : k]]",
    ),
    "passage_counts": (
        "t, n",
        "{w: Counter(i % n for i, v in enumerate(t) if v == w) for w in t}",
        "place within its passage",
        "{w: {p // n: t[p : p + n].count(w) for p in range(0, len(t), n)} for w in t}",
    ),
    "tf_idf": (
        "rows",
        "{w: {c: x * math.log(len(rows) / sum(r.get(c, 0) for r in rows.values()))"
        " for c, x in row.items()} for w, row in rows.items()}",
        "adds up a context's counts",
        "{w: {c: -x * math.log(mean(int(c in r) for r in rows.values())) for c, x in row.items()"
        " if not all(c in r for r in rows.values())} for w, row in rows.items()}",
    ),
    "jaccard": (
        "u, v",
        "sum(min(u[c], v.get(c, 0)) for c in u) / (sum(max(u[c], v.get(c, 0)) for c in u) or 1)",
        "the contexts of only one row",
        "sum((Counter(u) & Counter(v)).values()) / (sum((Counter(u) | Counter(v)).values()) or 1)",
    ),
    "random_index": (
        "row, index, n",
        "[{p: s * row[c] for c in row for p, s in index[c].items()}.get(p, 0) for p in range(n)]",
        "one replaces the other",
        "[sum(x * index[c].get(p, 0) for c, x in row.items()) for p in range(n)]",
    ),
    "svd_vectors": (
        "U, sigma, k, p",
        "{w: [(u[i] * sigma[i]) ** p for i in range(k)] for w, u in U.items()}",
        "Only sigma is raised",
        "{w: tuple(x * pow(s, p) for x, s in zip(u, sigma[:k])) for w, u in U.items()}",
    ),
    "skip_gram_step": (
        "t, c, label, rate",
        "(new := nudged(t, c, g := step(t, c, label, rate)), nudged(c, new, g))",
        "c moves by the new t",
        "[nudged(a, b, step(t, c, label, rate)) for a, b in [(t, c), (c, t)]]",
    ),
    "compose": (
        "u, v, how",
        "{**u, **v} if how == 'add' else {c: u[c] * v[c] for c in u if c in v}",
        "one row's value replaces",
        "{c: (sum if how == 'add' else math.prod)([u.get(c, 0), v.get(c, 0)]) for c in {*u, *v}}",
    ),
    "mean_reciprocal_rank": (
        "rs, answers",
        "mean([1 / (r.index(a) + 1) for r, a in zip(rs, answers) if a in r] or [0])",
        "They count too",
        "sum(1 / n for r, a in zip(rs, answers) for n, w in enumerate(r, 1) if w == a) / len(rs)",
    ),
    "word_change": (
        "a, b",
        "{w: len({*a[w]} & {*b[w]}) / len(a[w]) for w in a if a[w] and b.get(w)}",
        "that the word kept",
        "{w: 1 - len({*a[w]} & {*b[w]}) / len(a[w]) for w in a if a[w] and b.get(w)}",
    ),
}
HELPERS = """
import math
from collections import Counter
from fractions import Fraction
from statistics import mean, pstdev, stdev

def step(t, c, label, rate):
    return rate * (label - 1 / (1 + math.exp(-sum(a * b for a, b in zip(t, c)))))

def nudged(vector, towards, g):
    return [a + g * b for a, b in zip(vector, towards)]
"""


def answer(name, expression):
    names = {}
    exec(f"{HELPERS}\ndef {name}({ANSWERS[name][0]}): return {expression}", names)
    return names[name]


@pytest.mark.parametrize(
    "lab, page", [(1, HERE.parents[1] / "tutorial.md"), (2, HERE / "pages/lab2.md")]
)
def test_each_section_to_reread_exists(lab, page):
    text = page.read_text(encoding="utf-8")
    assert all(f"\n## {exercise.section}" in text for exercise in LABS[lab].exercises.values())


@pytest.mark.parametrize("name", [name for lab in LABS.values() for name in lab.names])
def test_right_answers_pass_and_a_typical_mistake_gets_its_own_hint(name):
    _, wrong, hint, right = ANSWERS[name]
    ours = getattr(solutions, name, None) or getattr(solutions2, name)
    for function in ours, answer(name, right):
        assert judge(function, exercise(name), seconds=60) == ("passed", [], "")
    status, lines, given_hint = judge(answer(name, wrong), exercise(name), seconds=60)
    assert status == "wrong" and hint in given_hint
    assert [line.split(":")[0] for line in lines] == ["input", "yours", "expected"]


def test_comparing_hashes_place_by_place_is_recognised():
    def similarity(a, b):
        return sum(i == j for i, j in zip(a, b)) / (len(a) * len(b) or 1) ** 0.5

    assert "place by place" in judge(similarity, exercise("similarity"), 60).hint


def test_a_degree_for_just_one_kc_is_recognised():
    assert "one given KC" in judge(lambda m, n, c: c / m, exercise("predict_degree"), 60).hint


def test_a_shallow_copy_is_told_about_the_inner_lists():
    def disconnect(M, C, F, t):
        kept = list(M)
        for j in C:
            kept[j][:] = [i for i in M[j] if F[i] < t]
        return kept

    assert "inner lists" in judge(disconnect, exercise("disconnect"), 60).hint


def test_a_mistake_that_is_not_recognised_gets_the_general_hint(capsys):
    assert not check(answer("ppmi", "-0.25"))
    assert f"General advice for this exercise: {exercise('ppmi').hint}" in capsys.readouterr().out


def test_only_what_was_printed_for_the_failing_case_is_shown(capsys):
    def flatten(counts):
        print("got", counts)
        return solutions.flatten(counts[:1])

    assert not check(flatten)
    out = capsys.readouterr().out
    assert "flatten([15, 5, 0])" in out and "printed:  got [15, 5, 0]" in out
    assert out.count("got") == 1


def test_printing_in_place_of_returning_is_recognised():
    def flatten(counts):
        print(solutions.flatten(counts))

    assert "needs a return" in judge(flatten, exercise("flatten"), 60).hint


def test_a_counter_is_shown_as_a_plain_dict():
    _, lines, _ = judge(answer("window_counts", "{'a': Counter(t)}"), exercise("window_counts"), 60)
    assert lines[1] == "yours:    {'a': {'a': 1, 'b': 1}}"


def test_a_disconnect_that_changes_its_input_is_wrong():
    def disconnect(M, C, F, t):
        for j in C:
            M[j] = [i for i in M[j] if F[i] < t]
        return M

    status, lines, hint = judge(disconnect, exercise("disconnect"), seconds=60)
    assert status == "wrong" and "changed its input" in lines[1] and "Work on a copy" in hint


ENDLESS = [
    "while True: pass",
    "while True:\n try: counts[9]\n except: pass",
    "while True:\n try:\n  while True:\n   try: 1 / 0\n   except: continue\n except: pass",
    "def inner():\n while True: pass\nwhile True:\n try: inner()\n except BaseException: pass",
    "return [0 for _ in iter(int, 1) if False]",
]


@pytest.mark.parametrize("loop", ENDLESS)
def test_an_endless_loop_is_stopped_without_a_process_or_a_thread(loop, monkeypatch, capsys):
    monkeypatch.setattr(limits, "SECONDS", 0.02)
    names, tracer = {}, sys.gettrace()
    exec("def flatten(counts):\n" + textwrap.indent(loop, " "), names)
    assert not check(names["flatten"]) and sys.gettrace() is tracer
    assert "no answer after 0.02 s: is there an endless loop?" in capsys.readouterr().out


def test_an_exercises_calls_share_its_time():
    def project(x, M):
        time.sleep(0.002)  # 340 trials of this take 0.7 s
        return solutions.project(x, M)

    assert "no answer after" in judge(project, exercise("project"), seconds=0.05).lines[1]


def test_an_endless_list_is_stopped_before_it_fills_the_notebooks_memory():
    def flatten(counts):
        time.sleep(0.11)  # memory is measured only in a slow call
        hoard = []
        while len(hoard) < 100:
            hoard.append(bytes(10 * 2**20))

    assert "too much memory" in judge(flatten, exercise("flatten"), seconds=60).lines[1]


def test_memory_is_not_measured_during_an_import_which_that_would_slow(tmp_path, monkeypatch):
    source = "import time, tracemalloc\ntime.sleep(0.11)\nWAS_MEASURED = tracemalloc.is_tracing()"
    (tmp_path / "a_slow_library.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)

    def flatten(counts):
        return not __import__("a_slow_library").WAS_MEASURED and solutions.flatten(counts)

    assert judge(flatten, exercise("flatten"), seconds=60).status == "passed"


def test_after_a_restart_the_answers_cells_are_asked_for(capsys):
    assert not check_all({"jaccard": solutions2.jaccard}, lab=2)
    out = capsys.readouterr().out
    assert out.count("not run") == 10 and "1 of 11 passed" in out
    assert "Run your answers' cells again" in out


def test_check_says_what_it_needs():
    with pytest.raises(TypeError, match="the function itself"):
        check(solutions.flatten([1]))
    with pytest.raises(ValueError, match="no exercise is called parse"):
        check(ast.parse)
