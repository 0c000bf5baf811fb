"""What a notebook's cells call: check(my_function) and show(...). Neither needs Jupyter."""

from __future__ import annotations

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from fruitfly import Feedback, Fly

from .drawing import charts, fly_pictures
from .drawing.charts import Picture
from .marking import limits
from .marking.judge import PASSED, WRONG, Judgement, judge
from .marking.labs import LABS, find
from .workbench import as_rows, cosine, require

_NOT_RUN = "not run"
_RUN_AGAIN = (
    "Run your answers' cells again, or choose Run All. After a restart, Python knows only the"
    " cells that have run since."
)
_MOST_WORDS = 80  # on a map


class Outcome:
    """True if all passed, as in `if check(flatten):`. The verdict is printed already."""

    def __init__(self, passed: bool) -> None:
        self._passed = passed

    def __bool__(self) -> bool:
        return self._passed

    def __repr__(self) -> str:
        return repr(self._passed)

    def _ipython_display_(self) -> None:
        pass


def check(function: Callable[..., Any]) -> Outcome:
    """Print the verdict on one exercise, which is known by its function's name."""
    if not callable(function):
        raise TypeError("give check the function itself, as in check(flatten), and not its answer")
    name = getattr(function, "__name__", repr(function))
    lab, number = find(name)
    exercise = lab.exercises[number]
    judgement = _cell_did_not_run(name) or judge(function, exercise, limits.SECONDS)
    # A bug to find comes with its failing case. An empty function needs no hint yet.
    print(judgement.report(number, exercise, bool(judgement.lines)))
    return Outcome(judgement.status == PASSED)


def check_all(functions: Mapping[str, Any], lab: int = 1) -> Outcome:
    """Print the verdict on a whole lab: check_all(globals(), lab=2)."""
    if lab not in LABS:
        raise ValueError(f"lab must be 1 or 2, not {lab!r}")
    statuses = []
    for number, exercise in LABS[lab].exercises.items():
        judgement = _cell_did_not_run(exercise.name)
        if not judgement and exercise.name in functions:
            judgement = judge(functions[exercise.name], exercise, limits.SECONDS)
        judgement = judgement or Judgement(_NOT_RUN, [])
        print(judgement.report(number, exercise))
        statuses.append(judgement.status)
    print(f"\n{statuses.count(PASSED)} of {len(statuses)} passed")
    if _NOT_RUN in statuses:
        print(_RUN_AGAIN)
    return Outcome(statuses.count(PASSED) == len(statuses))


def _ipython() -> Any:
    """The IPython that is running this notebook, if there is one."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _cell_did_not_run(name: str) -> Judgement | None:
    """Python keeps the earlier function when a cell has a syntax error. IPython keeps the cell."""
    history = _ipython().user_ns.get("In", []) if _ipython() else []
    cells = [cell for cell in history if re.search(rf"(?m)^\s*def {name}\b", cell)]
    try:
        ast.parse(cells[-1] if cells else "")
    except SyntaxError as error:
        yours = f"its cell did not run: syntax error on line {error.lineno}: {error.msg}"
        return Judgement(WRONG, [f"yours:    {yours}"], "Mend that line, and run the cell again.")
    return None


def _explain_a_missing_answer(cell: Any) -> None:
    """check(flatten) cannot even begin while there is no flatten, so this follows its NameError."""
    error = cell.error_in_exec
    missing = re.match(r"name '(\w+)'", str(error)) if isinstance(error, NameError) else None
    if missing and any(missing[1] in lab.names for lab in LABS.values()):
        print(f"The cell with {missing[1]} did not run. Run it, and mend any error that it shows.")


if _ipython():
    _ipython().events.register("post_run_cell", _explain_a_missing_answer)


def show(what: Any, *more: Any) -> Picture | None:
    """Draw one of these. Outside a notebook, the picture is returned, to be saved.

    show(fly, "cat")                  the word's way through the fly
    show(fly, "cat", "dog")           the two words' overlap, and the reasons for it
    show(fly, fly.adapt(t=2))         a round of feedback
    show(model, ["cat", "dog", ...])  a map of words; a model is a fly, or a dict of vectors
    """
    display = getattr(builtins, "display", None)  # Jupyter puts it there
    if display is None:
        return _picture(what, more)
    try:
        display(_picture(what, more))
    except ValueError as error:  # such as an unknown word, which must not stop Run All
        print(f"There is no picture, because {error}")
    return None


def _picture(what: Any, more: tuple[Any, ...]) -> Picture:
    if isinstance(what, Picture) and not more:
        return what
    if isinstance(what, Feedback) and not more:
        return fly_pictures.feedback(what)
    if isinstance(what, Fly) and len(more) == 1 and isinstance(more[0], Feedback):
        return fly_pictures.feedback(more[0], what)
    if isinstance(what, Fly) and len(more) in (1, 2) and all(isinstance(w, str) for w in more):
        require(what.counts, more)
        return fly_pictures.overlap(what, *more) if more[1:] else fly_pictures.way(what, *more)
    if isinstance(what, (Fly, Mapping)) and not more:
        return _map(what, what.counts if isinstance(what, Fly) else what)
    if isinstance(what, (Fly, Mapping)) and len(more) == 1 and not isinstance(more[0], str):
        return _map(what, more[0])
    raise TypeError(f"show cannot draw that. {inspect.getdoc(show)}")


def _map(model: Any, words: Iterable[str]) -> Picture:
    words = list(dict.fromkeys(words))
    if not 2 <= len(words) <= _MOST_WORDS:
        raise ValueError(f"a map needs a list of 2 to {_MOST_WORDS} words, not {len(words):,}")
    rows = as_rows(model, words)
    similarities = {a: {b: cosine(rows[a], rows[b]) for b in words} for a in words}
    return charts.word_map(f"A map of {len(words)} words", similarities)


def show_table(title: str, columns: Mapping[Any, Iterable[Any]]) -> Picture | None:
    """Lists side by side, each under its heading."""
    return show(charts.table(title, columns))


def show_bars(
    title: str, values: Mapping[Any, float] | Iterable[tuple[Any, float]]
) -> Picture | None:
    """A bar for each name."""
    return show(charts.bars(title, values))


def show_lines(
    title: str, across: str, up: str, series: Mapping[str, Mapping[Any, float]]
) -> Picture | None:
    """A line for each name. `across` and `up` label the axes."""
    return show(charts.lines(title, across, up, series))


def show_figure(name: str) -> Picture | None:
    """One of the pages' own pictures. Colab cannot show SVG in a cell of text."""
    path = Path(__file__).with_name("pages") / name
    drawing = path.read_text(encoding="utf-8")
    return show(Picture(drawing[drawing.index("<svg") :], name))
