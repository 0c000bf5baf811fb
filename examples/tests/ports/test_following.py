"""Whatever is changed in the module, every engine gives the changed module's answer."""

from __future__ import annotations  # `compile` passes this on to the steps, for Python 3.9

import ast
import importlib.util
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import fruitfly
from examples.common import changes
from examples.ports import engines, packed
from examples.ports.rules import with_rules

TEXT = Path(fruitfly.__file__).read_text(encoding="utf-8")
TREE = ast.parse(TEXT)
FUNCTIONS = {node.name: node for node in TREE.body if isinstance(node, ast.FunctionDef)}
for owner in (node for node in TREE.body if isinstance(node, ast.ClassDef)):
    methods = [node for node in owner.body if isinstance(node, ast.FunctionDef)]
    FUNCTIONS.update({f"{owner.name}.{method.name}": method for method in methods})

# For each step, a piece of its text and what to write instead.
EDITS = {
    "tokenize": ("text = _one_spelling(text)", "text = _one_spelling(text).replace('a b', 'ab')"),
    "_one_spelling": ("text.lower()", "text"),
    "_usual_form": ('unicodedata.normalize("NFKC", character)', 'character.replace("c", "d")'),
    "most_frequent": ("-frequency[word]", "frequency[word]"),
    "count": ("row.get(context, 0) + weight", "row.get(context, 0) + 2"),
    "flatten": ("math.log(1 + c_i)", "math.sqrt(1 + c_i)"),
    "_round_for_exact_sums": ("round(x_i * 2**20) / 2**20", "x_i / 3"),
    "_flatten_otherwise": ("if c_i else 0", "if c_i else 1"),
    "_flattening": ('"ppmi": running_ppmi', '"ppmi": surprise'),
    "running_ppmi": ("max(0.0, ", "max(-1.0, "),
    "surprise": ("ratio > 1", "ratio > 0"),
    "connect": ("sorted(rng.sample(range(m), c))", "[rng.next() % m for _ in range(c)]"),
    "project": ("sum([x[i] for i in M_j])", "max([x[i] / 7 for i in M_j], default=0)"),
    "winner_takes_all": ("sorted(ranked[:hn])", "ranked[: hn + 1]"),
    "connectivity": ("connections[i] for", "connections[i] + i for"),
    "expand": ("loser = max(", "loser = min("),
    "_choose_kcs": ("rng.sample(range(n), quota)", "list(range(quota))"),
    "observed_activation": ("wins[j] / len(hashes)", "wins[j] / (len(hashes) + 3)"),
    "kl_divergence": ("wins + losses", "losses"),
    "cutoff": ("mu + sigma", "mu"),
    "most_divergent": ("if v > bound]", "if v <= bound][::-1]"),
    "freq": ("for j in C]", "for j in list(C)[1:]]"),
    "c_o": ("len(C))", "2 * len(C))"),
    "c_e": ("degree_i, n)", "degree_i, 2 * n)"),
    "F_over": ("C) / c_e", "C) * c_e"),
    "disconnect": ("F_i >= t", "F_i < t"),
    "Fly.adapt": ("most_divergent(V)", "most_divergent(P)"),
    "cosine": ("len(a) * len(b)", "len(a) + len(b)"),
    "neighbours": ("-pair[1]", "pair[1]"),
    "labels": ("if i in M_j", "if i not in M_j"),
    "back_trace": ("[:k]", "[1:k]"),
    "shared": ("sum(top[i] for", "min(top[i] for"),
    "_strongest_first": ("-pair[1]", "pair[1]"),
    "SplitMix64.__init__": ("self.state = state", "self.state = state + 1"),
    "SplitMix64.next": ("z >> 31", "z >> 30"),
    "SplitMix64.sample": ("[pool[place] for", "[pool[-1 - place] for"),
}
STORY = "A b c d a b e f a c g b a h d e A i b f c a j g k b a d l e a"
FLIES = [{"f": "ln"}, {"f": "ppmi", "growth": "random"}, {"f": "surprise", "weights": [1, 0.5]}]


def life(ff, kind):
    """All that three small flies do and say. A refusal by the module is an answer too."""
    said = []

    def ask(question, *arguments):
        try:
            said.append(question(*arguments))
        except (ValueError, KeyError) as error:
            said.append(repr(error))

    def one_fly(chosen):
        tokens = ff.tokenize(STORY)
        vocabulary = ff.most_frequent(tokens, 10)
        fly = kind(m=4, n=30, c=3, h=0.2, window=2, vocabulary=vocabulary, **chosen)
        for part in tokens[:16], tokens[16:]:
            fly.read(part)
            fly.end_document()
            fly.admit(["k", "l"])
            fly.observe("z", {"b": 2, "y": 0.5})
            words = list(fly.counts)
            for question, *arguments in [
                (fly.hashes, words),
                (fly.trace, "z"),
                (fly.hash_counts, {"b": 3, "d": 1}),
                (fly.similarity, words[0], words[1]),
                (fly.most_similar, "z", 4),
                (fly.explain, words[:2], 5),
                (fly.labels, 1),
                (fly.adapt, 1.25),
                (fly.hash, "z"),
                (fly.unconnected,),
                (fly.state,),
            ]:
                ask(question, *arguments)
        return kind.from_state(fly.state()).hashes(words)

    for chosen in FLIES:
        ask(one_fly, chosen)
    return said


@cache
def usual_life():
    return life(fruitfly, fruitfly.Fly)


def load(text, folder):
    (folder / "edited.py").write_text(text, encoding="utf-8")
    spec = importlib.util.spec_from_file_location("edited", folder / "edited.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def edited_text(step):
    old, new = EDITS[step]
    lines = TEXT.splitlines(keepends=True)
    tree = FUNCTIONS[step]
    start = tree.body[1].lineno if ast.get_docstring(tree) else tree.body[0].lineno
    code = "".join(lines[start - 1 : tree.end_lineno])
    assert old in code
    return "".join([*lines[: start - 1], code.replace(old, new, 1), *lines[tree.end_lineno :]])


def replace(module, name, function):
    owner, _, attribute = name.rpartition(".")
    setattr(getattr(module, owner) if owner else module, attribute, function)


def replace_by_the_edit(module, step):
    tree = next(
        node
        for node in ast.walk(ast.parse(edited_text(step)))
        if isinstance(node, ast.FunctionDef) and node.lineno == FUNCTIONS[step].lineno
    )
    made = {}
    exec(compile(ast.Module([tree], []), "a cell", "exec"), vars(module), made)
    replace(module, step, made[tree.name])


@pytest.fixture(params=["packed", "numpy"])
def name(request):
    if request.param == "numpy":
        pytest.importorskip("numba")
    return request.param


def test_every_step_has_an_edit_here():
    assert {step.removeprefix("Fly.").split(".")[0] for step in EDITS} == changes.STEPS


def test_the_recorded_digest_is_the_modules():
    """After a deliberate change, make the ports match it, and only then renew DIGEST."""
    assert changes.digest(TEXT.encode()) == changes.DIGEST


def check_follows(module, name):
    expected = life(module, module.Fly)
    assert expected != usual_life(), "the edit must show"
    assert life(module, engines.engine(name, module)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("step", EDITS)
def test_an_edit_in_the_file_is_followed(name, step, tmp_path):
    check_follows(load(edited_text(step), tmp_path), name)


@pytest.mark.slow
@pytest.mark.parametrize("step", EDITS)
def test_a_replacement_at_run_time_is_followed(name, step):
    module = with_rules()
    assert life(module, engines.engine(name, module)) == usual_life()  # the engine has looked once
    replace_by_the_edit(module, step)
    check_follows(module, name)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("map(_word, _words(tokens))", "[word for word in tokens if word != 'c']"),
        ("        self.rewire(kept)", "        self.M[0].clear(); self._forget()"),
        ("return int(value)", "return int(value) - (name == 'topn')"),
    ],
    ids=["read", "adapt", "a check"],
)
def test_an_edit_to_what_is_no_step_is_followed_too(name, old, new, tmp_path):
    assert TEXT.count(old) == 1
    check_follows(load(TEXT.replace(old, new), tmp_path), name)


def test_a_subclass_with_its_own_trace_is_heard(port):
    class FirstKC(port):
        def trace(self, word):
            return super().trace(word)._replace(winners=[0])

    fly = FirstKC(n=20)
    fly.read(list("abc"))
    assert fly.hash("a") == [0]
    assert fly.similarity("a", "c") == 1


@pytest.mark.parametrize("setting", ["vocabulary", "weights", "m", "h"])
def test_no_engine_lets_a_setting_be_assigned(engine, setting):
    with pytest.raises(AttributeError, match="is fixed"):
        setattr(engine(n=20), setting, 1)


@pytest.mark.parametrize("step", ["cutoff", "flatten", "expand"])
def test_the_imported_ports_follow_the_imported_module(port, step, monkeypatch):
    monkeypatch.setattr(fruitfly, step, getattr(fruitfly, step))  # to be put back
    usual = usual_life()
    replace_by_the_edit(fruitfly, step)
    assert life(fruitfly, port) == life(fruitfly, fruitfly.Fly) != usual


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("# R10: divided by n", "\n    # Reworded: divided by n", False),
        ("one standard deviation above the mean.", "reworded,\n    over two lines.", False),
        ("def cutoff(V: Sequence[float]) -> float:", "def cutoff(\n  V,\n):", False),
        ("mu + sigma", "(mu\n + sigma)", False),
        ("mu + sigma", "mu + 3 * sigma", True),
        ("def most_divergent(", "len = lambda V: 7\ndef most_divergent(", True),
    ],
)
def test_only_what_runs_counts_as_an_edit(old, new, counts, tmp_path):
    assert TEXT.count(old) == 1
    module = load(TEXT.replace(old, new), tmp_path)
    assert changes.changed_steps(module) == (changes.STEPS if counts else set())


def test_a_rule_for_feedback_leaves_hashing_fast(capsys, monkeypatch):
    batches = []
    project = packed.project
    monkeypatch.setattr(packed, "project", lambda xs, *M: batches.append(xs) or project(xs, *M))
    fly = engines.engine("packed", with_rules(cutoff=lambda V: 0.1))(n=20)
    fly.read(list("abc"))
    fly.adapt(2)
    assert list(map(len, batches)) == [3]
    assert capsys.readouterr().err == ""


def test_a_rule_for_hashing_leaves_counting_fast_and_is_mentioned_once(capsys):
    pytest.importorskip("numba")
    changes._say_once.cache_clear()
    kind = engines.engine("numpy", with_rules(project=lambda x, M: [1] * len(M)))
    assert [type(kind(n=20)).__name__ for _ in range(2)] == ["NumpyFly"] * 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("project has been changed")


@pytest.mark.slow
def test_a_port_before_the_oracle_gives_its_own_answer(name, tmp_path):
    """In a project whose `project` is edited, the port must still answer with the true sums."""
    root = Path(fruitfly.__file__).parent
    shutil.copytree(root / "examples", tmp_path / "examples")
    (tmp_path / "fruitfly.py").write_text(edited_text("project"), encoding="utf-8")
    request = """{"stage": "run", "f": "ln", "m": 4, "n": 30, "c": 3, "h": [1, 5], "window": 2,
        "seed": "0", "vocabulary": null, "steps": [{"op": "read", "tokens": ["a", "b", "c", "a"]},
        {"op": "hash", "words": ["a", "b"]}]}""".replace("\n", "")

    def reply(folder, program):
        command = [sys.executable, folder / "examples" / program]
        done = subprocess.run(command, input=request, capture_output=True, text=True, check=True)
        return done.stdout

    port = "ports/packed.py" if name == "packed" else "ports/numpy_port.py"
    assert reply(tmp_path, port) == reply(root, "oracle/reference.py")
    assert reply(tmp_path, port) != reply(tmp_path, "oracle/reference.py")
