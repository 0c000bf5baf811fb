"""Mark a student's work in another process, which is started again if an exercise stops it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import roster, workspace
from .judge import BORROWED, LOOP_HINT, NOT_STARTED, PASSED, WRONG, Judgement, no_answer
from .labs import Lab, lab_of
from .running import OUTSIDE, did_not_finish

_ATTEMPT = Path(__file__).resolve().parents[1] / "attempt.py"
_TO_START = 60  # seconds for a process to start and read the file, on a busy machine
_GRACE = 3  # seconds for it to report its own endless loop
_STOPPED = "Python itself stopped"
_UNREADABLE = {"problem": "Python stopped while reading it: is an expression very deep?"}
_NOT_WHOLE = (
    f"only {workspace.MOST_FILES:,} files and {workspace.MOST_MEGABYTES} MB of this folder were"
    " copied for the run, so a file that it needs may have been left out"
)


class Paper(NamedTuple):
    """One file, marked."""

    path: Path
    judgements: dict[int, Judgement]  # by the exercise's number
    notes: list[str]
    problem: str | None = None  # why none of it can run
    started: Sequence[str] = ()  # exercises of either lab

    @property
    def passed(self) -> int:
        return sum(judgement.status == PASSED for judgement in self.judgements.values())

    def other_lab(self, lab: Lab) -> str | None:
        """What to say if all the work in this file is on another lab."""
        labs = {lab_of(name).number for name in self.started}
        if not labs or lab.number in labs:
            return None
        return f"this is work on lab {min(labs)}: check it with --lab {min(labs)}"


def mark_file(
    path: Path, lab: Lab, numbers: Sequence[int], timeout: float, home: Path | None = None
) -> Paper:
    """`home` is what the student handed in. Without it, the files beside `path` are theirs."""
    judgements: dict[int, Judgement] = {}
    waiting, notes = list(numbers), []
    stuck_at: list[str] = []
    while True:
        entries, ending = _attempt(path, home, lab, waiting, timeout, stuck_at)
        survey, *steps = entries or [_UNREADABLE]
        if problem := survey.get("problem"):
            unread = Judgement(WRONG, [f"yours:    {problem}"], "Mend the file first.")
            return Paper(path, dict.fromkeys(numbers, unread), [problem], problem)
        doing = "starting"
        for step in [survey, *steps]:
            if isinstance(step, dict):
                notes += step["notes"]
            elif isinstance(step, str):
                doing = step
            else:
                judgements[waiting.pop(0)], doing = Judgement(*step), "starting"
        place = doing.removesuffix(f", {OUTSIDE}")
        if waiting and place != doing and place not in stuck_at:
            stuck_at.append(place)
            notes.append(did_not_finish(place))
        elif waiting:
            case = [f"input:    {doing}", f"yours:    {ending}"]
            judgements[waiting.pop(0)] = Judgement(WRONG, case, LOOP_HINT * (ending != _STOPPED))
        if not waiting:
            break
    tried = [lab.names[n - 1] for n in judgements if judgements[n].status != NOT_STARTED]
    started = list(dict.fromkeys([*survey["started"], *tried]))
    return Paper(path, judgements, list(dict.fromkeys(notes)), started=started)


def _attempt(
    path: Path, home: Path | None, lab: Lab, numbers: list[int], seconds: float, avoid: list[str]
) -> tuple[list[Any], str]:
    """The entries of attempt.py's report, and why there may be no more."""
    folder = Path(tempfile.mkdtemp())
    report, copy = folder / "report", folder / "work"
    try:
        try:
            work, is_whole = workspace.fill(copy, path, home)
        except OSError as error:
            return [{"problem": f"the file cannot be opened: {error.strerror}"}], ""
        report.touch()
        which = ",".join(map(str, numbers))
        arguments = [work, which, report, lab.number, seconds, copy, *avoid]
        ending = _run(arguments, work.parent, report, seconds)
        text = report.read_bytes()
        entries = [json.loads(line) for line in text.split(b"\n")[:-1]]
        if not is_whole and b"NotFoundError" in text:
            entries.append({"notes": [_NOT_WHOLE]})
        return entries, ending
    except (FileNotFoundError, ValueError):  # the student's code has spoilt the report
        return [{"problem": "its code removes or changes the marker's own files"}], ""
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run(arguments: list[Any], folder: Path, report: Path, seconds: float) -> str:
    """Run attempt.py, and say why it ended, in case that was too soon."""
    environment = {
        **os.environ,
        "OPENBLAS_NUM_THREADS": "1",  # NumPy's threads would fill the memory cap
        "MPLBACKEND": "agg",  # a plot's window would wait for ever
        "IPYTHONDIR": str(report.with_name("ipython")),  # not the teacher's own
        "PIP_NO_INDEX": "1",  # code that calls pip finds nothing to install
    }
    python = [sys.executable, "-S"] if sys.flags.no_site else [sys.executable]
    command, nothing = [*python, str(_ATTEMPT), *map(str, arguments)], subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=nothing, stdout=nothing, stderr=nothing, cwd=folder, env=environment
    ) as process:
        try:
            return _STOPPED if _ends(process, report, seconds) else no_answer(seconds)
        finally:
            process.kill()


def _ends(process: subprocess.Popen[bytes], report: Path, seconds: float) -> bool:
    """Wait for it to end, but give up when its report stops growing."""
    deadline, size = time.monotonic() + _TO_START, 0
    while time.monotonic() < deadline:
        try:
            process.wait(timeout=0.5)
            return True
        except subprocess.TimeoutExpired:
            if report.stat().st_size > size:
                deadline, size = time.monotonic() + seconds + _GRACE, report.stat().st_size
    return False


def mark_student(
    home: Path, files: Sequence[Path], lab: Lab, numbers: Sequence[int], timeout: float
) -> Paper:
    """The best of a student's files. `home` is the file or folder that was handed in."""
    earlier = roster.earlier_attempts(home, files)
    not_counted = [f"an earlier attempt does not count: {path.name}" for path in earlier]
    if not files:
        why = "no .py or .ipynb file with this lab's exercises was handed in"
        if roster.has_a_zip(home):
            why += "; unpack the zip into a folder of the same name, and mark again"
        return Paper(home, dict.fromkeys(numbers, Judgement(NOT_STARTED, [])), [why, *not_counted])
    papers = [mark_file(path, lab, numbers, timeout, home) for path in files]
    worked_on = [paper for paper in papers if paper.notes or set(paper.started) & set(lab.names)]
    best = max(worked_on or papers, key=lambda paper: paper.passed)
    notes = best.notes + ([] if best.problem else _reasons(best, lab))
    for other in worked_on:
        if other is not best:
            name = Path(os.path.relpath(other.path, home if home.is_dir() else home.parent))
            result = other.problem or "; ".join([f"{other.passed} passed", *other.notes[:1]])
            notes.append(f"also handed in: {name.as_posix()} ({result})")
    return best._replace(notes=notes + not_counted)


def _reasons(paper: Paper, lab: Lab) -> list[str]:
    """What a teacher should hear of: an exercise that had to be stopped, and any zero."""
    reasons = []
    for number, (_, lines, _) in paper.judgements.items():
        for line in (line for line in lines if line.startswith("yours:")):
            if any(sign in line for sign in ("endless loop", "MemoryError", _STOPPED, BORROWED)):
                reasons.append(f"{lab.names[number - 1]}: {line.split(':', 1)[1].strip()}")
    if paper.passed == 0 and len(paper.judgements) > 1:  # a single verdict is its own reason
        reasons.append(_why_none_passed(paper, lab))
    return reasons


def _why_none_passed(paper: Paper, lab: Lab) -> str:
    judgements = paper.judgements.values()
    if wrong := [judgement for judgement in judgements if judgement.status == WRONG]:
        first = "; ".join(" ".join(line.split()) for line in wrong[0].lines[:3])
        return f"every answer is wrong ({len(wrong)} tried), such as {first}"
    if other := paper.other_lab(lab):
        return other
    if all("no function called" in "".join(lines[:1]) for _, lines, _ in judgements):
        return "it has no function with an exercise's name"
    return "no exercise was started"
