"""A copy of the module with some of its steps written differently.

>>> import statistics
>>> def cutoff(V):
...     return statistics.fmean(V) + 3 * statistics.pstdev(V)
>>> strict = with_rules(cutoff=cutoff)
>>> V = [0.549, 0.0, 0.288, 0.288]
>>> strict.most_divergent(V), fruitfly.most_divergent(V)
([], [0])

examples/rules/README.md is the manual.
"""

from __future__ import annotations

import ast
import builtins
import difflib
import functools
import inspect
import math
import os
import symtable
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from numbers import Integral
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, cast

import fruitfly

from ..common.changes import GROUPS, STEPS
from ..common.console import note

_Function = Callable[..., Any]

# What these steps return is passed on unseen, so a wrong shape would give nonsense in silence.
_CHOOSE_KCS = {"winner_takes_all", "most_divergent"}  # from the places of their first argument
_ONE_FOR_EACH = {"flatten": 0, "project": 1}  # the argument that is as long as the answer
_AS_MANY_AS = {"connectivity": 1, "observed_activation": 1, "freq": 2, "F_over": 2}
_HAVE_A_SHAPE = {*_CHOOSE_KCS, *_ONE_FOR_EACH, *_AS_MANY_AS}

# Python 3.9 could not evaluate the annotations of a step that was copied from the module.
_FLAGS = annotations.compiler_flag if sys.version_info < (3, 10) else 0


class RuleError(RuntimeError):
    """A rule failed. The message gives its file and line, and the cause is chained."""


def with_rules(path: str | os.PathLike[str] | None = None, **rules: _Function) -> ModuleType:
    """A fresh copy of fruitfly.py, in which a file's functions and `rules` replace its own.

    The imported module stays as it was. `engine(name, copy)` gives a fast fly for the copy.
    """
    module: Any = _fresh_copy()
    originals = ModuleType("fruitfly")  # the steps as they were, which call those as they will be
    vars(originals).update(vars(module))
    module.Fly = type("Fly", (module.Fly,), {"__doc__": module.Fly.__doc__})
    steps = {name: getattr(module.Fly if name == "adapt" else module, name) for name in STEPS}
    namespace = _namespace(originals)
    in_file = {} if path is None else _rules_in(os.fspath(path), namespace, steps)
    rules = {name: _calling(originals, rule) for name, rule in rules.items()}
    never_called: set[str] = set()
    for name, rule in {**in_file, **rules}.items():
        where = os.fspath(path or "") if name not in rules else "with_rules"
        _check_fits(name, rule, steps, where)
        if not inspect.isclass(rule):
            rule = _guarded(name, rule, steps[name], never_called)
        if name in namespace:  # the file's own calls go through the guard too
            namespace[name] = rule
        setattr(module.Fly if name == "adapt" else module, name, rule)
    module.rules_never_called = never_called
    replaced = {group: sorted(names & {*in_file, *rules}) for group, names in GROUPS.items()}
    module.Fly.rules = {group: names for group, names in replaced.items() if names}
    return cast(ModuleType, module)


def warn_of_idle_rules(module: ModuleType) -> None:
    """After a run, say which rules took no part in it."""
    for name in sorted(getattr(module, "rules_never_called", ())):
        note(
            f"warning: the rule {name} was never called, so it changed nothing;"
            " feedback runs only with --adapt, and a frozen fly keeps the hashes that it had"
        )


@contextmanager
def blaming(path: str | None) -> Iterator[None]:
    """For a command: a rule's failure becomes one line, even if it shows in a later step."""
    try:
        yield
    except RuleError as error:
        raise ValueError(error) from None
    except (ArithmeticError, AttributeError, LookupError, TypeError) as error:
        if path is None:
            raise
        step = traceback.extract_tb(error.__traceback__)[-1].name
        raise ValueError(
            f"{path}: a rule gave something that {step} cannot use: {type(error).__name__}: {error}"
        ) from None


def _fresh_copy() -> ModuleType:
    spec: Any = spec_from_file_location("fruitfly with rules", fruitfly.__file__)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _calling(originals: ModuleType, rule: _Function) -> _Function:
    """The function, with `originals` wherever it names the imported module."""
    if not isinstance(rule, FunctionType):
        return rule
    names = [name for name, value in rule.__globals__.items() if value is fruitfly]
    if not set(names).intersection(rule.__code__.co_names):
        return rule
    namespace = {**rule.__globals__, **dict.fromkeys(names, originals)}
    copy = FunctionType(rule.__code__, namespace, None, rule.__defaults__, rule.__closure__)
    copy.__kwdefaults__ = rule.__kwdefaults__
    return copy


# === Reading a file ==========================================================


def _namespace(originals: ModuleType) -> dict[str, Any]:
    """Where a file runs. It has the module's names, so a step can be copied as it stands."""

    def importing(name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        return originals if name == "fruitfly" else __import__(name, *arguments, **keywords)

    names = {name: each for name, each in vars(originals).items() if not name.startswith("__")}
    own_builtins = {**vars(builtins), "__import__": importing}
    return {**names, "fruitfly": originals, "__builtins__": own_builtins}


def _rules_in(path: str, namespace: dict[str, Any], steps: dict[str, Any]) -> dict[str, Any]:
    """Run the file in `namespace`, and tell its rules from its helpers, constants and imports."""
    text = Path(path).read_bytes()
    try:
        tree = ast.parse(text, path)
        code = compile(tree, path, "exec", _FLAGS, dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None)  # a NUL gives none
        place = f"{path}, line {line}" if line else path
        raise RuleError(f"{place}: {getattr(error, 'msg', error)}") from error
    namespace.update(__name__=Path(path).stem, __file__=path)
    try:
        exec(code, namespace)
    except Exception as error:
        raise _traced(error, path) from error

    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    used = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    rules = {}
    for symbol in symtable.symtable(decode_source(text), path, "exec").get_symbols():
        name = symbol.get_name()
        is_idle_step = name in steps and name not in used
        if symbol.is_assigned() and (callable(namespace.get(name)) or is_idle_step):
            is_helper = name.startswith("_") and name in used and name not in steps
            if not is_helper:
                rules[name] = namespace.get(name)
        elif symbol.is_imported() and is_idle_step:
            raise ValueError(f"{path}: an import is no rule; write {name} = its_module.{name}")
    if not rules and not all(isinstance(statement, ast.Expr) for statement in tree.body):
        raise ValueError(f"{path} replaces nothing: define one of the module's steps in it")
    return rules


# === Refusing what cannot be meant ===========================================


def _check_fits(name: str, rule: Any, steps: dict[str, Any], where: str) -> None:
    if name not in steps:
        [nearest] = difflib.get_close_matches(name, sorted(steps), n=1, cutoff=0)
        raise ValueError(
            f"{where}: {name} is not a step that a rule can replace, and the nearest is {nearest};"
            " a helper of your own has a name that begins with _, and is used in its file"
        )
    if not callable(rule):
        raise ValueError(f"{where}: {name} must be a function, not {rule!r}")
    wanted = list(inspect.signature(steps[name]).parameters)
    written = f"{name}({', '.join(wanted)})".replace("self", "fly")
    signature = inspect.signature(rule)
    if name.startswith("_") and list(signature.parameters) != wanted:
        raise ValueError(f"{where}: the module has a helper {written}; match it, or rename yours")
    if any(own != usual and own in wanted for own, usual in zip(signature.parameters, wanted)):
        raise ValueError(f"{where}: {name} must take its arguments in the order of {written}")
    try:
        signature.bind(*wanted)
    except TypeError:
        raise ValueError(f"{where}: {name} must take the arguments of {written}") from None


def _guarded(name: str, rule: _Function, step: _Function, never_called: set[str]) -> _Function:
    """The rule, with its errors traced to their line."""
    code = getattr(rule, "__code__", None)  # a partial function has none
    path = code.co_filename if code else name
    place = f"{path}, line {code.co_firstlineno}" if code else path
    must_answer = step.__annotations__.get("return") != "None" and name != "adapt"
    never_called.add(name)

    @functools.wraps(rule)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        never_called.discard(name)
        try:
            answer = rule(*arguments, **keywords)
        except (RuleError, MemoryError):
            raise
        except Exception as error:
            raise _traced(error, path) from error
        if answer is None and must_answer:
            raise RuleError(f"{place}: {name} returned nothing")
        if name in _HAVE_A_SHAPE and (wanted := _misfit(name, answer, arguments)):
            raise RuleError(f"{place}: {name} must return {wanted}")
        return answer

    return _with_its_deletions(guarded) if name == "adapt" else guarded


def _with_its_deletions(adapt: _Function) -> _Function:
    """A rule for feedback may edit `fly.M` in place, and need not say what it did."""

    @functools.wraps(adapt)
    def completed(fly: fruitfly.Fly, *arguments: Any, **keywords: Any) -> Any:
        before = [list(M_j) for M_j in fly.M]
        answer = adapt(fly, *arguments, **keywords)
        fly.rewire(fly.M)  # so that it forgets its hashes
        if hasattr(answer, "deletions"):
            return answer
        gone = [sorted(set(old) - set(new)) for old, new in zip(before, fly.M)]
        deletions = [(j, i) for j, pns in enumerate(gone) for i in pns]
        return fruitfly.Feedback([], [], math.nan, [], [], [], deletions)

    return completed


def _misfit(name: str, answer: Any, arguments: tuple[Any, ...]) -> str | None:
    """What the step should have returned, if the answer has another shape."""
    if not hasattr(answer, "__len__"):
        return f"a list, not {type(answer).__name__}"
    if name in _CHOOSE_KCS and arguments:
        n = len(arguments[0])
        are_kcs = all(isinstance(j, Integral) and 0 <= int(j) < n for j in answer)
        if not are_kcs or len(set(answer)) < len(answer):
            return f"the numbers of the chosen KCs, each once, from 0 to {n - 1}"
    place = _ONE_FOR_EACH.get(name, _AS_MANY_AS.get(name))
    if place is not None and place < len(arguments):
        length = len(arguments[place]) if name in _ONE_FOR_EACH else arguments[place]
        if len(answer) != length:
            return f"{length} values, not {len(answer)}"
    return None


def _traced(error: Exception, path: str) -> RuleError:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == path]
    place = f"{path}, line {lines[-1]}" if lines else path
    return RuleError(f"{place}: {type(error).__name__}: {error}")
