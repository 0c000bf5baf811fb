"""Put a unit together, from our exercises that a teacher keeps and those that they add."""

from __future__ import annotations

import ast
import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from importlib.util import decode_source
from pathlib import Path
from typing import Any, NamedTuple

from . import lessons
from .marking import copying
from .marking.answers import shown, spelt
from .marking.judge import PASSED, is_blank, judge
from .marking.labs import OUR_EXERCISES, Lab, Unit, labs_of
from .marking.limits import SECONDS
from .marking.rubrics.trials import Exercise

_SOLUTIONS = {1: lessons.HERE / "solutions.py", 2: lessons.HERE / "solutions2.py"}
_OUR_NAMES = [exercise.name for ours in OUR_EXERCISES.values() for exercise in ours]
_SOLUTION = re.compile(r"(?s)# BEGIN SOLUTION((?!# BEGIN SOLUTION).)*?# END SOLUTION")


class Choice(NamedTuple):
    kept: Collection[int] | None = None  # the numbers of our exercises, if not all of them stay
    added: Path | None = None  # the teacher's own file of exercises


class Material(NamedTuple):
    unit: Unit
    exercises: dict[int, str]  # each lab's file for students

    def record(self) -> str:
        """What the checker reads as unit.json."""
        return json.dumps(self.unit._asdict(), indent=1) + "\n"


def build(*choices: Choice) -> Material:
    """There is a choice for each lab. With none, this is the unit as it comes."""
    unit, sources = Unit("", [], {}, [], {}, []), {}
    for lab, (kept, added) in zip(OUR_EXERCISES, choices or [Choice(), Choice()]):
        sources[lab] = _ours(lab, kept, unit) + (_theirs(lab, added, unit) if added else "")
    unit = unit._replace(name=_name(labs_of(unit)))
    return Material(unit, {n: _file(lab, sources[n]) for n, lab in labs_of(unit).items()})


def _name(labs: dict[int, Lab]) -> str:
    facts = [
        (lab.number, number, exercise.name, [*map(shown, trial.args)], spelt(trial.expected))
        for lab in labs.values()
        for number, exercise in lab.exercises.items()
        for trial in exercise.trials()
    ]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:8]


def _file(lab: Lab, source: str) -> str:
    """Our opening words, the imports, and the lab's exercises under their numbers."""
    opening = source[: source.index("\nimport ")]
    imports, functions = lessons.parts(source, [*lab.names, *_OUR_NAMES])
    numbered = []
    for number, exercise in lab.exercises.items():
        start = rf"""(?s)(def {exercise.name}\(.*?(?:\"{{3}}|'{{3}}))\s*(\d+\. )?"""
        numbered.append(re.sub(start, rf"\g<1>{number}. ", functions[exercise.name], count=1))
    return "\n\n\n".join([f"{opening}\n{imports}\n\n{lab.stamp}", *numbered]) + "\n"


@contextmanager
def _errors_of(path: Path) -> Iterator[None]:
    """Whatever goes wrong in this block is for that file's author to mend."""
    try:
        yield
    except SyntaxError as error:
        where = f" on line {error.lineno}" if error.lineno else ""
        raise ValueError(f"{path}: syntax error{where}: {error.msg}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _ours(lab: int, kept: Collection[int] | None, unit: Unit) -> str:
    """Enter our exercises in the unit, and return them as students get them."""
    names = [exercise.name for exercise in OUR_EXERCISES[lab]]
    if kept is not None:
        unit.dropped.extend(name for number, name in enumerate(names, 1) if number not in kept)
    with _errors_of(_SOLUTIONS[lab]):
        source = decode_source(_SOLUTIONS[lab].read_bytes())
        return _hand_out(source, names, unit, f"cases in marking/rubrics/lab{lab}.py")


def _theirs(lab: int, path: Path, unit: Unit) -> str:
    """Enter a teacher's exercises in the unit, and return them as students get them."""
    with _errors_of(path):
        source = decode_source(path.read_bytes())
        solved, cases = _run(source, path)
        if taken := cases.keys() & {*_OUR_NAMES, *unit.added}:
            raise ValueError(f"another exercise is called {min(taken)}: choose a new name")
        unit.added.update({name: (lab, repr(cases[name])) for name in cases})
        copy = _hand_out(source, cases, unit, "cases, which are lines that begin with `assert`")
        for exercise in labs_of(unit)[lab].exercises.values():
            if exercise.name in cases:
                _try_out(exercise, solved[exercise.name], unit)
        pieces = lessons.pieces(copy)
        helpers = [text for node, text in pieces if getattr(node, "name", None) not in cases]
        return "\n".join([*helpers, *(text for _, text in pieces if text not in helpers)])


def _try_out(exercise: Exercise, solution: Callable[..., Any], unit: Unit) -> None:
    """The solution must pass. If it needs the module, students may use that too."""
    status, lines, _ = judge(solution, exercise._replace(may_use_the_module=True), SECONDS)
    if status != PASSED:
        raise ValueError(f"your solution fails a case: {' '.join('; '.join(lines[:3]).split())}")
    if judge(solution, exercise, SECONDS).status != PASSED:
        unit.may_use_the_module.append(exercise.name)


def _hand_out(source: str, names: Collection[str], unit: Unit, cases: str) -> str:
    """The file without its solutions. The unit gets the fingerprints of both."""
    copy = _SOLUTION.sub("raise NotImplementedError", source)
    copy = re.sub(r"(?m)^( *).*  # WRONG: (.*)$", r"\1\2", copy)
    if re.search(r"(?i)#\s*(BEGIN|END) SOLUTION", copy):
        raise ValueError("each `# BEGIN SOLUTION` needs its `# END SOLUTION`, spelt just so")
    solved, blank = copying.functions(source), copying.functions(copy)
    if missing := set(names) - blank.keys():
        raise ValueError(f"there is no `def {min(missing)}`, although there are {cases}")
    for name, function in blank.items():
        has_a_gap = copying.fingerprint(function) != copying.fingerprint(solved[name])
        if name not in names and has_a_gap:
            raise ValueError(f"{name} has no {cases}")
        if name not in names:  # a helper
            continue
        if not has_a_gap:
            raise ValueError(f"put {name}'s answer between `# BEGIN SOLUTION` and `# END SOLUTION`")
        if not ast.get_docstring(function):
            raise ValueError(f"{name} needs a docstring that sets the task, above its solution")
        if is_blank(function):
            unit.solutions.extend(copying.signs(solved[name]))
        else:
            unit.as_given[name] = copying.fingerprint(function)
    return copy


def _run(source: str, path: Path) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The names in a teacher's file, and each function's arguments and right answers."""
    names: dict[str, Any] = {"__name__": "teacher"}
    cases: dict[str, list[Any]] = {}
    asserts = [node for node in ast.parse(source).body if isinstance(node, ast.Assert)]
    for node in [*(node for node, _ in lessons.pieces(source)), *asserts]:
        try:
            if isinstance(node, ast.Assert):
                name, case = _case(node.test, names)
                cases.setdefault(name, []).append(case)
            else:
                exec(compile(ast.Module([node], []), str(path), "exec"), names)
        except Exception as error:
            raise ValueError(f"line {node.lineno}: {error}") from None
    if not cases:
        raise ValueError("it has no case, which is a line such as `assert double(2) == 4`")
    return names, cases


def _case(test: ast.expr, names: dict[str, Any]) -> tuple[str, Any]:
    how = "write a case as `assert name(arguments) == answer`, without keywords"
    if not isinstance(test, ast.Compare) or [type(op) for op in test.ops] != [ast.Eq]:
        raise ValueError(how)
    call, [answer] = test.left, test.comparators
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.keywords:
        raise ValueError(how)
    arguments = tuple(eval(ast.unparse(argument), names) for argument in call.args)
    case = arguments, eval(ast.unparse(answer), names)
    try:
        return call.func.id, ast.literal_eval(repr(case))
    except (ValueError, SyntaxError):
        raise ValueError("a case can hold only numbers, strings, lists, sets and dicts") from None
