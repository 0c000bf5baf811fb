"""Try one function on its exercise's trials, and say what is wrong with it."""

from __future__ import annotations

import ast
import inspect
import textwrap
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

from . import copying, errors, hints
from .answers import Answer, ask, printable, shown
from .limits import Limit
from .rubrics.trials import WRONG_SHAPE, Exercise, Miss, Trial, close

PASSED, NOT_STARTED, WRONG = "passed", "not started", "wrong"

LOOP_HINT = "Look at each loop. Does every turn bring it nearer to its end?"
_CHANGED_HINT = (
    "This answer is right, but the caller's data must stay as it was. Work on a copy, and copy"
    " any inner lists or dicts too: a copy of the outer one still shares them."
)
_UNSTEADY_HINT = (
    "A second call with the same input gave another answer. Does the function add to a list, a dict"
    " or a total that is made outside it, or as a default argument? Make it anew in each call."
)
BORROWED = "does the work"
_BORROWED_HINT = (
    "The mark is for code of your own. Write the steps yourself, and keep any comparison with the"
    " module outside your function. If `import *` has replaced your function, delete that line."
)


class Judgement(NamedTuple):
    status: str
    lines: list[str]  # the failing case
    hint: str = ""  # about this answer. Without one, the student gets general advice.

    def report(self, number: int, exercise: Exercise, asked_for: bool = False) -> str:
        """The verdict as students see it. What is not started gets help only if asked for."""
        lines = []
        if self.status == WRONG or (self.status == NOT_STARTED and asked_for):
            lines = [
                *self.lines,
                f"reread:   {exercise.page}, {exercise.section}",
                f"hint:     {self.hint or hints.general_advice(exercise)}",
            ]
        heading = f"{number:2}. {exercise.name + ' ':20}{self.status}"
        parts = "\n".join([heading, *lines]).split("\n")
        return "\n      ".join(map(printable, parts))


def no_answer(seconds: float) -> str:
    return f"no answer after {seconds:g} s: is there an endless loop?"


def is_untouched(function: ast.AST | None, exercise: Exercise) -> bool:
    """Whether it is the code that the exercise came with, such as a bug to find."""
    if not (exercise.as_given and isinstance(function, ast.FunctionDef)):
        return False
    return copying.fingerprint(function) == exercise.as_given


def describe(error: BaseException, filename: str) -> str:
    """An error, with the last line of the student's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    what = "MemoryError: it uses too much memory" if isinstance(error, MemoryError) else None
    what = what or f"{type(error).__name__}: {error}"[:200]
    return what + (f" (line {lines[-1]})" if lines else "")


def is_blank(function: ast.AST) -> bool:
    """A function that holds nothing but its docstring and a `raise`."""
    if not isinstance(function, ast.FunctionDef):
        return False
    code = function.body[1:] if ast.get_docstring(function) else function.body
    return len(code) == 1 and isinstance(code[0], ast.Raise)


def _code_of(function: Callable[..., Any]) -> ast.FunctionDef | None:
    try:
        code = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError, IndexError):  # its source is not to be had
        return None
    return code if isinstance(code, ast.FunctionDef) else None


def judge(
    function: Callable[..., Any],
    exercise: Exercise,
    seconds: float,
    doing: Callable[[str], object] = lambda call: None,
) -> Judgement:
    """The verdict, in a notebook's check and in the marker alike.

    The calls share `seconds`. `doing` hears of each first, in case it cannot be stopped.
    """
    if not callable(function):
        hint = f"A later line gives the name {exercise.name} to a value. Use another name there."
        return Judgement(WRONG, [f"yours:    {shown(function)}, which is not a function"], hint)
    limit, code = Limit(seconds), _code_of(function)

    def call(args: tuple[Any, ...]) -> Answer:
        doing(_call_text(exercise.name, args))
        return ask(function, args, exercise, limit)

    for trial in exercise.trials():
        answer = call(trial.args)
        if not exercise.may_use_the_module and (helper := copying.borrowed(limit.called)):
            yours = f"yours:    the handout's own `{helper}` {BORROWED}"
            return Judgement(WRONG, [yours], _BORROWED_HINT)
        limit.called.clear()
        got, is_right = answer.got, _accepted(trial, answer.got)
        if is_right and not (exercise.keeps_input and _has_changed(trial, answer)):
            continue
        if isinstance(got, NotImplementedError) and (code is None or is_blank(code)):
            return Judgement(NOT_STARTED, [])
        yours = _answer_text(got, seconds)
        if is_right:
            yours = f"changed its input to {', '.join(map(shown, answer.args_after))}"
        case = [
            f"input:    {_call_text(exercise.name, trial.args)}",
            f"yours:    {yours}",
            f"expected: {trial.expected}",
            *answer.printed,
        ]
        if is_untouched(code, exercise):
            return Judgement(NOT_STARTED, case)
        if is_right:
            return Judgement(WRONG, case, _CHANGED_HINT)
        if isinstance(got, (TimeoutError, MemoryError)):
            return Judgement(WRONG, case, LOOP_HINT)
        if isinstance(got, NotImplementedError):
            return Judgement(WRONG, case, _leftover_raise(got, exercise.name))
        return Judgement(WRONG, case, _diagnose(call, exercise, trial, answer, code))
    return Judgement(PASSED, [])


def _diagnose(
    call: Callable[[tuple[Any, ...]], Answer],
    exercise: Exercise,
    failed: Trial,
    first: Answer,
    code: ast.FunctionDef | None,
) -> str:
    """Collect the function's answers to every input, since one miss could have many causes."""
    misses, answers = [Miss(failed.args, failed.expected, first.got)], []
    if call(failed.args).summary != first.summary and not isinstance(first.got, BaseException):
        return _UNSTEADY_HINT
    trials = list(exercise.trials())
    for args in [*(trial.args for trial in trials), *exercise.probes]:
        answers.append(call(args))
        if isinstance(answers[-1].got, (TimeoutError, MemoryError)):
            break
    for trial, answer in zip(trials, answers):
        if trial.args != failed.args and not _accepted(trial, answer.got):
            misses.append(Miss(trial.args, trial.expected, answer.got))
    return hints.hint(exercise, answers, misses, code)


def _leftover_raise(error: NotImplementedError, name: str) -> str:
    frame, number = errors.students_line(error) or (None, 0)
    if frame and frame.f_code.co_name != name:
        return f"It calls {frame.f_code.co_name}, which still has its `raise NotImplementedError`."
    return (
        f"Line {number} is still `raise NotImplementedError`, and the function stops there."
        " Delete that line, and end your answer with a `return`."
    )


def _accepted(trial: Trial, got: Any) -> bool:
    if isinstance(got, BaseException):
        return False
    try:
        return trial.accepts(got) if trial.accepts else close(got, trial.expected)
    except WRONG_SHAPE:
        return False


def _has_changed(trial: Trial, answer: Answer) -> bool:
    try:
        return answer.args_after != trial.args
    except ValueError:  # an array has been stored in it
        return True


def _answer_text(got: Any, seconds: float) -> str:
    if isinstance(got, TimeoutError):
        return no_answer(seconds)
    if isinstance(got, BaseException):
        found = errors.students_line(got)
        return f"raised {describe(got, found[0].f_code.co_filename if found else '')}"
    return shown(got)


def _call_text(name: str, args: tuple[Any, ...]) -> str:
    return f"{name}({', '.join(map(shown, args))})"
