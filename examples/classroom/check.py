"""Mark the exercises in a file or a notebook, or those of every student in a folder."""

from __future__ import annotations

import csv
import functools
import itertools
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from ..common.console import Parser, run
from ..common.writing import check_output, first_bytes, write_whole
from .marking import reports, roster
from .marking.answers import printable
from .marking.labs import LABS, Lab
from .marking.limits import SECONDS
from .marking.marker import mark_file, mark_student, other_unit

HERE = Path(__file__).resolve().parent


def _one_file(path: Path, lab: Lab, numbers: list[int], timeout: float) -> bool:
    path.stat()  # a missing file is the user's slip, not the student's
    paper = mark_file(path, lab, numbers, timeout)
    if paper.problem:
        raise ValueError(printable(f"{path}: {paper.problem}"))
    for number, judgement in paper.judgements.items():
        print(judgement.report(number, lab.exercises[number], asked_for=len(numbers) == 1))
    print(f"\n{paper.score} in {printable(str(path))}")
    for note in paper.notes:
        print(f"note: {printable(note)}")
    if other := paper.other_lab(lab):
        print(f"note: {other}")
    return paper.passed == len(numbers)


def _folder(folder: Path, lab: Lab, numbers: list[int], timeout: float, out: Path) -> bool:
    students = roster.students(folder, lab)
    if not any(student.files for student in students):
        problem = f"no .py files in {folder}, and no notebooks, for lab {lab.number}"
        if any(roster.UNPACK in student.notes for student in students):
            problem += ": unpack each zip into a folder of the same name, and mark again"
        raise ValueError(problem)
    firsts = [student.files[0] for student in students if student.files]
    strays = [f"{path}: {why}" for path in firsts if (why := other_unit(path, lab))]
    if len(strays) > len(firsts) / 2:  # a few get a row that says so
        raise ValueError(printable(strays[0]))
    if out.exists():
        raise ValueError(f"{out} exists, and may hold your own marks: name another with --csv")

    mark_one = functools.partial(mark_student, lab=lab, numbers=numbers, timeout=timeout)
    everyone = True
    with open(out, "w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        table = csv.writer(file)
        table.writerow(reports.csv_header(lab, numbers))
        letters = _unused(out.with_name(f"{out.stem}-feedback"))
        letters.mkdir()
        workers = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
        try:
            for student, paper in zip(students, workers.map(mark_one, students)):
                name = paper.path.relative_to(folder).as_posix()
                table.writerow(reports.csv_row(name, paper))
                letter = reports.feedback(name, paper, lab).encode("utf-8", "backslashreplace")
                who = printable(
                    "-".join([*student.home.relative_to(folder).parts[:-1], student.name])
                )
                _unused(letters / who, ".txt").write_bytes(letter)
                print(f"{printable(name)}: {paper.score.removesuffix(' passed')}", flush=True)
                everyone &= paper.passed == len(numbers)
        finally:
            workers.shutdown(cancel_futures=True)
    print(f"wrote {out}")
    print(f"wrote each student's feedback in {letters}")
    return everyone


def _unused(path: Path, suffix: str = "") -> Path:
    """An earlier marking's feedback may hold the teacher's comments, so it is left alone."""
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (path.with_name(path.name + ending + suffix) for ending in endings)
    return next(candidate for candidate in paths if not candidate.exists())


def _gradescope(path: Path, lab: Lab, numbers: list[int], timeout: float, out: Path) -> None:
    path.stat()
    check_output(out, "an earlier result", lambda p: b'"score"' in first_bytes(p)[:20], [path])
    paper = mark_student(roster.one_student(path, lab), lab, numbers, timeout)
    results = reports.gradescope(paper.path.name, paper, lab)
    with write_whole(out) as file:
        json.dump(results, file, indent=2)
    print(f"{paper.score}; wrote {out}")


def _with_its_own_marker(unit: Path, path: Path, argv: list[str]) -> int:
    """A handout carries the cases that its students saw, and the code that goes with them."""
    if not (unit / "fruitfly_examples/classroom/marking/rubrics/unit.json").is_file():
        raise ValueError(f"{unit} holds no unit: name a folder that the command handout wrote")
    if unit.resolve().is_relative_to(path.resolve()):
        raise ValueError(f"a student may have changed {unit}: name your own copy, outside {path}")
    parser = Parser()
    parser.add_argument("--unit")
    _, others = parser.parse_known_args(argv)
    return subprocess.call([sys.executable, str(unit / "check.py"), *others])


def main(argv: list[str] | None = None, home: Path = HERE, prog: str | None = None) -> int:
    """`home` is the folder with the file to mark, if none is named."""
    parser = Parser(prog=prog, description=__doc__)
    add = parser.add_argument
    what = "a .py file, a notebook, or a folder of submissions (the lab's exercises file)"
    add("path", nargs="?", type=Path, metavar="FILE", help=what)
    add("--lab", type=int, choices=LABS, default=1, help="which lab (1)")
    add("--unit", type=Path, metavar="DIR", help="the handout to mark against, if you changed it")
    add("--only", type=int, metavar="N", help="just this exercise")
    add("--csv", type=Path, metavar="OUT", help="where a folder's marks go (marks.csv)")
    add("--gradescope", type=Path, metavar="OUT", help="write one student's results.json")
    each = f"for each exercise ({SECONDS}, as in a notebook's check)"
    add("--timeout", type=float, default=SECONDS, metavar="SECONDS", help=each)
    argv = sys.argv[1:] if argv is None else argv
    args = parser.parse_args(argv)
    lab = LABS[args.lab]
    path, numbers = args.path or home / lab.file, list(lab.exercises)
    if args.unit:
        return _with_its_own_marker(args.unit, path, [*argv, *[str(path)] * (not args.path)])
    if not 0 < args.timeout <= 3600:
        parser.error("--timeout must be between 0 and 3600")
    if args.only is not None:
        if args.only not in numbers:
            parser.error(f"lab {lab.number} has the exercises {', '.join(map(str, numbers))}")
        numbers = [args.only]
    if args.csv and (args.gradescope or not path.is_dir()):
        parser.error("--csv goes with a folder of submissions")
    if args.gradescope:
        _gradescope(path, lab, numbers, args.timeout, args.gradescope)
        return 0  # the marking worked, whatever the marks
    if path.is_dir():
        return int(not _folder(path, lab, numbers, args.timeout, args.csv or Path("marks.csv")))
    return int(not _one_file(path, lab, numbers, args.timeout))


if __name__ == "__main__":
    sys.exit(run(main))
