import csv
from pathlib import Path

import pytest

from examples.classroom import check
from examples.classroom.make_exercises import student_copy
from examples.classroom.rubric import EXERCISES

HERE = Path(__file__).parent
SOLUTIONS = (HERE / "solutions.py").read_text(encoding="ascii")

# For each exercise: its arguments, a typical wrong answer, and a right one in another style.
ANSWERS = {
    "window_counts": (
        "t, w",
        "{a: Counter(t[p - w : p] + t[p + 1 : p + w + 1]) for p, a in enumerate(t)}",
        "{a: Counter(t[q] for p in range(len(t)) for q in range(len(t))"
        " if t[p] == a and 0 < abs(p - q) <= w) for a in t}",
    ),
    "flatten": ("cs", "[math.log10(1 + c) for c in cs]", "map(math.log1p, cs)"),
    "project": (
        "x, M",
        "[sum(row) for row in M]",
        "tuple(sum(v * (i in row) for i, v in enumerate(x)) for row in M)",
    ),
    "winner_takes_all": (
        "y, h",
        "[j for j in sorted(range(len(y)), key=y.__getitem__)[-math.ceil(h * len(y)) :] if y[j]]",
        "{j for j, v in enumerate(y)"
        " if v and sum((u, -k) > (v, -j) for k, u in enumerate(y)) < h * len(y)}",
    ),
    "similarity": (
        "a, b",
        "len(set(a) & set(b)) / max(1, len(a))",
        "sum(j in b for j in a) / ((len(a) * len(b)) ** 0.5 or 1)",
    ),
    "connect": (
        "m, n, c, rng",
        "[rng.sample(range(m), c)] * n",
        "[sorted(range(m), key=lambda _: rng.random())[:c] for _ in range(n)]",
    ),
    "predict_degree": ("m, n, c", "n / m", "c * n // m"),
    "predict_similarity": ("h", "h * h", "h * h / math.sqrt(h * h)"),
    "kl_divergence": (
        "P, h",
        "P * math.log(P / h) + (1 - P) * math.log((1 - P) / (1 - h))",
        "math.log((P / h) ** P * ((1 - P) / (1 - h)) ** (1 - P))",
    ),
    "most_divergent": (
        "V",
        "[j for j, v in enumerate(V) if v > mean(V) + stdev(V)]",
        "[j for j, v in enumerate(V) if v - mean(V) > pstdev(V)]",
    ),
    "overconnectivity": (
        "M, C, i",
        "sum(i in M[j] for j in C) / max(1, sum(i in row for row in M))",
        "Fraction(len(M) * sum(i in M[j] for j in C), len(C) * sum(M, []).count(i) or 1)",
    ),
    "disconnect": (
        "M, C, F, t",
        "[[i for i in row if F[i] < t] for row in M]",
        "[{i for i in row if F[i] < t or j not in C} for j, row in enumerate(M)]",
    ),
    "ppmi": ("c, w, x, t", "math.log(c * t / w / x)", "math.log(max(1, c / w * t / x))"),
    "novelty": (
        "a, seen",
        "mean([0.5 if j in sum(seen, []) else 1 for j in a] or [0])",
        "sum(1 / 2 ** sum(seen, []).count(j) for j in a) / (len(a) or 1)",
    ),
}


@pytest.fixture
def marked(tmp_path, capsys):
    def run(source, *flags):
        (tmp_path / "mine.py").write_bytes(source.encode())
        return check.main([str(tmp_path / "mine.py"), *flags]), capsys.readouterr().out

    return run


def answers(column):
    head = (
        "import math\nfrom collections import *\nfrom fractions import *\nfrom statistics import *"
    )
    return head + "".join(f"\ndef {f}({a[0]}): return {a[column]}" for f, a in ANSWERS.items())


def test_the_exercises_are_in_step_with_the_solutions():
    assert (HERE / "exercises.py").read_text(encoding="ascii") == student_copy()
    assert "SOLUTION" not in student_copy() and "WRONG" not in student_copy()


def test_each_section_to_reread_exists():
    tutorial = (HERE.parents[1] / "tutorial.md").read_text(encoding="utf-8")
    assert all(f"\n## {exercise.section}" in tutorial for exercise in EXERCISES)


def test_the_untouched_exercises_pass_none_with_nothing_installed(script):
    done = script("classroom/check.py", bare=True)
    assert done.returncode == 1 and done.stdout.count("not started") == len(ANSWERS)


@pytest.mark.parametrize(
    "source", [SOLUTIONS, "\ufeff" + answers(2).replace("\n", "\r\n")], ids=["ours", "others"]
)
def test_right_answers_pass_however_they_are_written(marked, source):
    status, out = marked(source)
    assert status == 0 and "14 of 14 passed" in out, out


def test_each_typical_wrong_answer_gets_a_useful_message(marked):
    status, out = marked(answers(1))
    assert status == 1 and "0 of 14 passed" in out
    for part in ("wrong\n", "input: ", "yours: ", "expected: ", "reread: ", "hint: "):
        assert out.count(part) == len(ANSWERS)
    assert "flatten([1])" in out and "[0.693147]" in out and "raised ValueError" in out


def test_a_loop_an_exit_or_a_stray_line_does_not_stop_the_others(marked):
    faults = (
        "def flatten(counts):\n    while True:\n        print('again')\n"
        "def project(x, M):\n    raise SystemExit\n"
        "def ppmi(*args):\n    pass\n"
        "print(flatten([1]))\nundefined_name\n"
    )
    _, out = marked(SOLUTIONS + faults, "--timeout", "5")
    assert "11 of 14 passed" in out and "endless loop" in out and "flatten([1])" in out
    assert "raised SystemExit" in out and "`return` missing" in out and "undefined_name" in out


def test_a_syntax_error_names_its_line(script, tmp_path):
    (tmp_path / "mine.py").write_bytes(b"import math\ndef flatten(counts)\n")
    done = script("classroom/check.py", "mine.py")
    assert done.returncode == 1 and "syntax error on line 2" in done.stderr


def test_a_folder_is_marked_into_one_csv_whose_names_stay_text(script, tmp_path):
    (tmp_path / "class/b").mkdir(parents=True)
    (tmp_path / "class/=1+1,é.py").write_bytes(SOLUTIONS.encode())
    (tmp_path / "class/b/exercises.py").write_bytes(student_copy().encode())
    (tmp_path / "class/c.py").write_bytes(SOLUTIONS.encode("utf-16"))
    assert script("classroom/check.py", "class", "--only", 2).returncode == 1
    assert "exists" in script("classroom/check.py", "class").stderr
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["file", "passed", "2 flatten", "note"],
            ["'=1+1,é.py", "1", "passed", ""],
            ["b/exercises.py", "0", "not started", ""],
            ["c.py", "0", "wrong", "Python cannot read this file: save it as plain text, in UTF-8"],
        ]
