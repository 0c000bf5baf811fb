"""Tries the exercises of one file. The marker runs it in a process that it can stop.

Even reading a student's file happens here, since a very deep expression can crash Python.
The report has a line of JSON for each entry. The first is a dict that says what the file holds.
After it come a string for each step as it begins, a list for each verdict, and dicts with notes.
"""

from __future__ import annotations

import contextlib
import gc
import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from .marking import plan, submission, workspace
from .marking.judge import NOT_STARTED, PASSED, WRONG, Judgement, verdict
from .marking.labs import LABS
from .marking.rubrics.trials import Exercise
from .marking.running import Run, missing_module
from .marking.submission import INSTALL_IPYTHON, Submission

_MEMORY = 600 * 2**20  # bytes. With the marker itself, that fits a container of 768 MB.


def _judge_work(
    work: Submission, run: Run, exercise: Exercise, doing: Callable[[str], None], seconds: float
) -> Judgement:
    name, functions = exercise.name, vars(run.module)
    judgement = Judgement(NOT_STARTED, [f"there is no function called {name}"])
    if name in functions:
        judgement = verdict(functions[name], exercise, seconds, doing)
    earlier = run.before_the_stop.get(name)
    if judgement.status != PASSED and earlier is not None and earlier is not functions.get(name):
        # Run All would have stopped with this version, so the student may have seen it pass.
        second_chance = verdict(earlier, exercise, seconds, doing)
        judgement = second_chance if second_chance.status == PASSED else judgement
    broken_cells = [why for why in work.skipped_cells if re.search(rf"[( ]{name}[,)]", why)]
    if broken_cells and judgement.status == NOT_STARTED:
        return Judgement(WRONG, [f"yours:    {broken_cells[-1]}"], "That cell did not run.")
    also = [f"also:     {problem}" for problem in run.problems[:5]]
    return judgement._replace(lines=judgement.lines + also if judgement.lines else [])


def _notes_on_the_run(work: Submission, run: Run) -> Iterator[str]:
    yield from run.notes
    if run.stopped_at:
        advice = "" if submission.gets_ipython(work.path) else f". {INSTALL_IPYTHON}"
        yield f"{run.stopped_at}. Run All stops at an error, but the marker went on{advice}"


def _notes_on_an_answer(work: Submission, run: Run, name: str, seen: Judgement) -> Iterator[str]:
    """Why the student may have seen it pass, although it does not pass here."""
    text = "\n".join(seen.lines[:2])
    places = [statement.place for statement in work.statements if name in plan.sets(statement.node)]
    where = f"{places[-1]} ({name})" if places else name
    if module := re.search(r"raised ModuleNotFoundError: No module named '(.*?)'", text):
        yield f"{where}: {missing_module(module[1])}"
    if word := re.search(r"raised NameError: name '(display|get_ipython)'", text):
        advice = INSTALL_IPYTHON if submission.is_notebook(work.path) else "Ask for the notebook"
        yield f"{where}: plain Python has no {word[1]}. {advice}"
    if seen.status == NOT_STARTED:
        yield from submission.answers_that_never_run(work, name)
    if run.shell_cells and (seen.status == WRONG or (run.problems and seen.status != PASSED)):
        cells = ", ".join(dict.fromkeys(run.shell_cells))
        yield f"shell lines and installs were skipped, in {cells}"


def _survey(work: Submission) -> dict[str, object]:
    started = [name for lab in LABS.values() for name in lab.names if work.has_started(name)]
    return {"started": started, "notes": work.skipped_cells}


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # macOS may refuse
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))


def main(
    path: str, number: str, report: str, lab: str, seconds: str, copy: str, *avoid: str
) -> None:
    """`number` is an exercise's number, or several with commas between them.

    `copy` is the temporary folder that holds the file, and `avoid` are places not to run.
    """
    with open(report, "w", encoding="ascii", buffering=1) as file:

        def record(entry: object) -> None:
            print(json.dumps(entry), file=file)

        try:
            work = submission.read(Path(path))
        except ValueError as error:
            return record({"problem": str(error)})
        except OSError as error:
            return record({"problem": f"the file cannot be opened: {error.strerror}"})
        record(_survey(work))
        exercises = [LABS[int(lab)].exercises[int(k) - 1] for k in number.split(",") if k]
        if not exercises:
            return None
        names = [exercise.name for exercise in exercises]
        run = Run(work.statements, names, record, float(seconds), avoid)
        carry_out = submission.runner(work)
        workspace.enter([str(work.path.parent), copy])
        carry_out(run)
        record({"notes": list(_notes_on_the_run(work, run))})
        for exercise in exercises:
            judgement = _judge_work(work, run, exercise, record, float(seconds))
            gc.collect()  # an endless loop may have filled the memory
            record({"notes": list(_notes_on_an_answer(work, run, exercise.name, judgement))})
            record(judgement)


if __name__ == "__main__":
    _cap_memory()
    sys.dont_write_bytecode = True
    main(*sys.argv[1:])
