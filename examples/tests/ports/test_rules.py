"""with_rules: what a file of rules may hold, and what its author is told when it is wrong."""

import importlib.util
import inspect
import textwrap

import pytest

import fruitfly
from examples.ports import engines
from examples.ports.rules import RuleError, with_rules

V = [0.549, 0.0, 0.288, 0.288]  # the toy of §5.2, whose C is [0]


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, encoding="utf-8"):
        (tmp_path / "mine.py").write_bytes(text.encode(encoding))
        return with_rules("mine.py")

    return load


def test_the_other_steps_call_the_rule_and_the_imported_module_stays_as_it_was(rules):
    before = dict(vars(fruitfly)), dict(vars(fruitfly.Fly))
    module = rules("def cutoff(V): return 0.1\ndef adapt(fly, t, words=None): fly.M[0].pop()")
    assert module.most_divergent(V) == [0, 2, 3]
    assert module.Fly(m=1, n=2, c=1).adapt(2).deletions == [(0, 0)]
    assert (vars(fruitfly), vars(fruitfly.Fly)) == before


@pytest.mark.parametrize("first_line", ["", "import fruitfly"])
def test_inside_a_file_the_original_steps_call_the_files_rules(rules, first_line):
    module = rules(
        f"{first_line}\ndef cutoff(V): return -1\n"
        "def adapt(fly, t, words=None): return fruitfly.Fly.adapt(fly, t, words)"
    )
    fly = module.Fly(m=2, n=3, c=1)
    fly.observe("cat", {"meow": 15, "run": 5})
    assert fly.adapt(2).C == [0, 1, 2]


def test_so_do_those_that_a_function_given_as_a_rule_calls():
    module = with_rules(cutoff=lambda V: 0.1, most_divergent=lambda V: fruitfly.most_divergent(V))
    assert module.most_divergent(V) == [0, 2, 3]


def test_steps_can_be_copied_as_they_stand_and_call_the_files_other_rules(rules):
    copied = fruitfly.kl_divergence, fruitfly.most_divergent, fruitfly.Fly.adapt
    text = "".join(textwrap.dedent(inspect.getsource(step)) for step in copied)
    module = rules(text + "def cutoff(V): return -1")
    fly = module.Fly(m=2, n=3, c=1)
    fly.observe("cat", {"meow": 15, "run": 5})
    assert fly.adapt(2).C == [0, 1, 2]


@pytest.mark.parametrize(
    ("step", "answer", "wanted"),
    [
        ("winner_takes_all", [0, 1, 0], "the numbers of the chosen KCs, each once, from 0 to 2"),
        ("winner_takes_all", [2.77], "the numbers of the chosen KCs"),
        ("most_divergent", [True, False, False], "the numbers of the chosen KCs"),
        ("most_divergent", [-1], "the numbers of the chosen KCs"),
        ("flatten", 2.77, "a list, not float"),
        ("flatten", [1, 1, 1], "2 values, not 3"),
        ("project", [1, 1], "3 values, not 2"),
        ("observed_activation", [1, 1], "3 values, not 2"),
        ("connectivity", [1, 1, 1], "2 values, not 3"),
        ("freq", [1, 1, 1], "2 values, not 3"),
        ("F_over", [1, 1, 1], "2 values, not 3"),
    ],
)
def test_an_answer_of_the_wrong_shape_is_refused(step, answer, wanted):
    module = with_rules(**{step: lambda *arguments: answer})
    with pytest.raises(RuleError, match=f"line \\d+: {step} must return {wanted}"):
        fly = module.Fly(m=2, n=3, c=1)
        fly.observe("cat", {"meow": 15, "run": 5})
        fly.adapt(2)


def test_helpers_constants_and_imports_are_no_rules(rules):
    module = rules(
        "from itertools import count\nfrom fruitfly import connectivity\nSHARE = 0.1\n"
        "def _first(): return next(count(1)) + sum(connectivity([[]], 1))\n"
        "def cutoff(V): return SHARE * _first()"
    )
    assert module.most_divergent(V) == [0, 2, 3]
    assert module.count.__doc__ == fruitfly.count.__doc__


def test_a_helper_of_the_module_can_be_replaced(rules):
    assert rules("def _round_for_exact_sums(x_i): return round(x_i)").flatten([15]) == [3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_as_windows_saves_it_is_read(rules, encoding):
    assert rules("def cutoff(V):\r\n    σ = 3\r\n    return σ\r\n", encoding).cutoff(V) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def cut_off(V): return 1", "cut_off is not a step.* nearest is cutoff; .*begins with _"),
        ("def f_over(M, C, m): return []", "nearest is F_over"),
        ("def _chose_kcs(quota, M, degree, c, rng): return []", "nearest is _choose_kcs"),
        ("def mean(V): return 1\ndef cutoff(V): return mean(V)", "mean is not a step"),
        ("def evaluate(fly, pairs): return 1", "evaluate is not a step"),
        ("def _flattening(V): return 1\ndef cutoff(V): return _flattening(V)", "rename yours"),
        ("def cutoff(V, sigmas): return 1", r"arguments of cutoff\(V\)"),
        ("def adapt(fly, t): return 1", r"arguments of adapt\(fly, t, words\)"),
        ("def kl_divergence(h, P_j): return 1", r"in the order of kl_divergence\(P_j, h\)"),
        ("cutoff = 0.5", "cutoff must be a function"),
        ("from fruitfly import cutoff", "an import is no rule"),
        ("SIGMAS = 3", "replaces nothing"),
    ],
)
def test_what_cannot_be_meant_is_refused(rules, text, message):
    with pytest.raises(ValueError, match=f"^mine.py.*{message}"):
        rules(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ndef cutoff(V)\n    return 1", "line 2: "),
        ("\n\nimport no_such_thing", "line 3: ModuleNotFoundError"),
        ("def cutoff(V):\n    return _none(V)\ndef _none(V):\n    1 / 0", "line 4: ZeroDivision"),
        ("def cutoff(V):\n    return fruitfly.cutoff([])", "line 2: ZeroDivision"),
        ("\ndef cutoff(V):\n    max(V)", "line 2: cutoff returned nothing"),
    ],
)
def test_an_error_gives_the_file_and_the_line(rules, text, message):
    with pytest.raises(RuleError, match=f"^mine.py, {message}"):
        rules(text).most_divergent(V)


@pytest.mark.parametrize("name", engines.ENGINES)
@pytest.mark.parametrize("edit", ["fly.M[0].clear()", "fly.M = [[], [1]]", "fly.rewire([[], [1]])"])
def test_however_a_rule_changes_the_wiring_the_hashes_follow(rules, name, edit):
    if name == "numpy" and not importlib.util.find_spec("numba"):
        pytest.skip("needs numba")
    module = rules(f"def adapt(fly, t, words=None):\n    {edit}\n    return 'done'")
    fly = engines.engine(name, module)(m=2, n=2, c=1, h=0.5)
    fly.rewire([[0], [1]])
    fly.observe("cat", {"meow": 15, "run": 5})
    assert fly.hash("cat") == [0]
    fly.adapt(2)
    assert fly.hash("cat") == [1]
    assert isinstance(fly, module.Fly)
