"""Tries the exercises of one file. The marker runs it in a process that it can stop.

Even reading a student's file happens here, since a very deep expression can crash Python.
The report has a line of JSON for each entry. The first is a dict that says what the file holds.
After it come a string for each step as it begins, a list for each verdict, and dicts with notes.
"""

from __future__ import annotations

import ast
import contextlib
import gc
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from .marking import confinement, copying, hints, plan, submission
from .marking.judge import NOT_STARTED, PASSED, WRONG, Judgement, judge
from .marking.labs import LABS, UNIT, exercise_called
from .marking.marker import Job
from .marking.rubrics.trials import Exercise
from .marking.running import Run, missing_module
from .marking.submission import INSTALL_IPYTHON, Submission

_MEMORY = 600 * 2**20  # bytes. With the marker itself, that fits a container of 768 MB.
_OURS = ("examples", "fruitfly_examples", "fruitfly")


def _judge_work(
    work: Submission, run: Run, exercise: Exercise, doing: Callable[[str], None], seconds: float
) -> Judgement:
    name, functions = exercise.name, vars(run.module)
    judgement = Judgement(NOT_STARTED, [f"there is no function called {name}"])
    if name in functions:
        judgement = judge(functions[name], exercise, seconds, doing)
    earlier = run.before_the_stop.get(name)
    if judgement.status != PASSED and earlier is not None and earlier is not functions.get(name):
        # Run All would have stopped with this version, so the student may have seen it pass.
        second_chance = judge(earlier, exercise, seconds, doing)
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


def _notes_on_copying(work: Submission, copy: str, of_the_module: set[str]) -> Iterator[str]:
    """About the file, and the other files of the student's that it has imported."""
    nodes = work.nodes()
    for name, module in list(sys.modules.items()):
        with contextlib.suppress(Exception):  # a module need not have a file that can be read
            file = vars(module)["__file__"]
            if file.startswith(copy) and name.split(".")[0] not in (*_OURS, "student"):
                nodes += ast.parse(Path(file).read_bytes()).body
    for source, signs in ("the solutions", set(UNIT.solutions)), ("fruitfly.py", of_the_module):
        if names := copying.copies(nodes, signs):
            more = f" and {len(names) - 5} more" if names[5:] else ""
            yield f"the same code as in {source}: {', '.join(names[:5])}{more}"


def _survey(work: Submission) -> dict[str, object]:
    started = [name for lab in LABS.values() for name in lab.names if work.has_started(name)]
    return {"started": started, "notes": work.skipped_cells}


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # macOS may refuse
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))


def _enter(job: Job) -> list[str]:
    """From now on, this process reaches only the copy and the libraries. Returns its refusals.

    The checker keeps the modules that it has, so a student's own fruitfly.py changes no trial.
    """
    hints.catalogue()  # while its file can be read
    for name in list(sys.modules):
        if name.split(".")[0] in _OURS:
            del sys.modules[name]
    sys.path[:] = [os.path.dirname(job.path), job.copy, *job.libraries]
    return confinement.confine(os.path.dirname(job.copy), job.libraries)


def _attempt(job: Job, record: Callable[[object], None]) -> None:
    path = Path(job.path)
    try:
        if submission.is_notebook(path):
            submission.cells_of(path)  # its outputs may need more memory than its code will get
        _cap_memory()
        work = submission.read(path)
    except ValueError as error:
        return record({"problem": str(error)})
    record(_survey(work))
    run = Run(work.statements, job.names, record, job.seconds, job.avoid)
    carry_out, of_the_module = submission.runner(work), copying.signs_of_the_module()
    refusals = _enter(job)
    carry_out(run)
    notes = [*_notes_on_the_run(work, run), *_notes_on_copying(work, job.copy, of_the_module)]
    record({"notes": notes})
    for name in job.names:
        judgement = _judge_work(work, run, exercise_called(name), record, job.seconds)
        gc.collect()  # an endless loop may have filled the memory
        record({"notes": list(_notes_on_an_answer(work, run, name, judgement))})
        if run.problems or judgement.status != PASSED:
            record({"notes": refusals[:3]})
        record(judgement)


def main(job: Job) -> None:
    sys.dont_write_bytecode = True
    sys.path += job.libraries  # the teacher's environment may have named some
    with open(job.report, "w", encoding="ascii", buffering=1) as report:
        _attempt(job, lambda entry: print(json.dumps(entry), file=report))
    os._exit(0)  # without waiting for any thread that the student's code has started


if __name__ == "__main__":
    main(Job(*json.loads(sys.argv[1])))
