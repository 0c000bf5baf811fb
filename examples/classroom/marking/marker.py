"""Mark a student's work in another process, which is started again if an exercise stops it."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import confinement, workspace
from .judge import BORROWED, LOOP_HINT, NOT_STARTED, PASSED, WRONG, Judgement, no_answer
from .labs import STAMP, Lab, find
from .roster import Student, one_student
from .running import OUTSIDE, did_not_finish
from .workspace import Belongings

NOT_MARKED = "not marked"
_MOST_MEGABYTES = 200  # of the file that is marked
_ATTEMPT = Path(__file__).resolve().parents[1] / "attempt.py"
_TO_START = 60  # seconds for a process to start and read the file, on a busy machine
_GRACE = 3  # seconds for it to report its own endless loop
_STOPPED = "Python itself stopped"
_UNREADABLE = {"problem": "Python stopped while reading it: is an expression very deep?"}
_NOT_WHOLE = (
    f"only {workspace.MOST_FILES:,} files and {workspace.MOST_MEGABYTES} MB of this folder were"
    " copied for the run, so a file that it needs may have been left out"
)


class Job(NamedTuple):
    """What attempt.py is to do."""

    path: str
    copy: str  # the folder with the student's files, which holds `path`
    report: str
    names: list[str]  # of the exercises
    seconds: float
    avoid: list[str]  # places that stopped an earlier attempt
    libraries: list[str]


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

    @property
    def is_marked(self) -> bool:
        return all(judgement.status != NOT_MARKED for judgement in self.judgements.values())

    @property
    def score(self) -> str:
        return f"{self.passed} of {len(self.judgements)} passed" if self.is_marked else NOT_MARKED

    def other_lab(self, lab: Lab) -> str | None:
        """What to say if all the work in this file is on another lab."""
        labs = {find(name)[0].number for name in self.started}
        if not labs or lab.number in labs:
            return None
        return f"this is work on lab {min(labs)}: check it with --lab {min(labs)}"


def other_unit(path: Path, lab: Lab) -> str | None:
    """What to say if the file comes from a handout with other exercises."""
    try:
        units = [] if _is_too_large(path) else re.findall(STAMP, path.read_bytes())
    except OSError:  # the attempt to mark it will say so
        return None
    if not units or lab.unit.encode() in units:
        return None
    return f"this is work on unit {units[0].decode()}: name the folder of that handout with --unit"


def _is_too_large(path: Path) -> bool:
    return path.stat().st_size > _MOST_MEGABYTES * 2**20


def mark_file(
    path: Path, lab: Lab, numbers: Sequence[int], timeout: float, own: Belongings | None = None
) -> Paper:
    """`own` is what the student handed in. Without it, the file is checked where it lies."""
    if why := other_unit(path, lab):
        return Paper(path, dict.fromkeys(numbers, Judgement(NOT_MARKED, [])), [why], why)
    own = own or one_student(path, lab).belongings
    judgements: dict[int, Judgement] = {}
    waiting, notes = list(numbers), []
    stuck_at: list[str] = []
    while True:
        names = [lab.exercises[number].name for number in waiting]
        entries, ending = _attempt(path, own, names, timeout, stuck_at)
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
    tried = [lab.exercises[n].name for n in judgements if judgements[n].status != NOT_STARTED]
    started = list(dict.fromkeys([*survey["started"], *tried]))
    return Paper(path, judgements, list(dict.fromkeys(notes)), started=started)


def _attempt(
    path: Path, own: Belongings, names: list[str], seconds: float, avoid: list[str]
) -> tuple[list[Any], str]:
    """The entries of attempt.py's report, and why there may be no more."""
    folder = Path(tempfile.mkdtemp())
    report, copy = folder / "report", folder / "home" / "work"
    try:
        try:
            if _is_too_large(path):
                return [{"problem": f"the file is over {_MOST_MEGABYTES} MB: clear its output"}], ""
            work, is_whole = workspace.fill(copy, path, own)
        except OSError as error:
            return [{"problem": f"the file cannot be opened: {error.strerror}"}], ""
        report.touch()
        job = Job(str(work), str(copy), str(report), names, seconds, avoid, confinement.libraries())
        ending = _run(job)
        text = report.read_bytes()
        entries = [json.loads(line) for line in text.split(b"\n")[:-1]]
        if not is_whole and b"NotFoundError" in text:
            entries.append({"notes": [_NOT_WHOLE]})
        return entries, ending
    except ValueError:
        return [{"problem": "its code has written into the marker's report"}], ""
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run(job: Job) -> str:
    """Run attempt.py, and say why it ended, in case that was too soon."""
    python = [sys.executable, "-S"] if sys.flags.no_site else [sys.executable]
    with subprocess.Popen(
        [*python, str(_ATTEMPT), json.dumps(job)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=Path(job.path).parent,
        env=confinement.environment(Path(job.copy).parent),
    ) as process:
        try:
            has_ended = _ends(process, Path(job.report), job.seconds)
            return _STOPPED if has_ended else no_answer(job.seconds)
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


def mark_student(student: Student, lab: Lab, numbers: Sequence[int], timeout: float) -> Paper:
    """The best of a student's files."""
    home = student.home
    if not student.files:
        notes = ["no .py or .ipynb file with this lab's exercises was handed in", *student.notes]
        return Paper(home, dict.fromkeys(numbers, Judgement(NOT_STARTED, [])), notes)
    papers = [mark_file(path, lab, numbers, timeout, student.belongings) for path in student.files]
    worked_on = [paper for paper in papers if paper.notes or set(paper.started) & set(lab.names)]
    best = max(worked_on or papers, key=lambda paper: paper.passed)
    notes = best.notes + ([] if best.problem else _reasons(best, lab))
    for other in worked_on:
        if other is not best:
            name = Path(os.path.relpath(other.path, home if home.is_dir() else home.parent))
            result = other.problem or "; ".join([f"{other.passed} passed", *other.notes[:1]])
            notes.append(f"also handed in: {name.as_posix()} ({result})")
    return best._replace(notes=notes + student.notes)


def _reasons(paper: Paper, lab: Lab) -> list[str]:
    """What a teacher should hear of: an exercise that had to be stopped, and any zero."""
    reasons = []
    for number, (_, lines, _) in paper.judgements.items():
        for line in (line for line in lines if line.startswith("yours:")):
            if any(sign in line for sign in ("endless loop", "MemoryError", _STOPPED, BORROWED)):
                reasons.append(f"{lab.exercises[number].name}: {line.split(':', 1)[1].strip()}")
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
