"""Marks as a spreadsheet's rows, as a student's feedback, and as Gradescope's results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .answers import printable
from .judge import PASSED
from .labs import Lab
from .marker import Paper


def csv_header(lab: Lab, numbers: Sequence[int]) -> list[str]:
    return ["file", "passed", *(f"{n} {lab.exercises[n].name}" for n in numbers), "note"]


def csv_row(name: str, paper: Paper) -> list[object]:
    verdicts = [judgement.status for judgement in paper.judgements.values()]
    passed = paper.passed if paper.is_marked else ""
    return [_as_text(name), passed, *verdicts, _as_text("; ".join(paper.notes))]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a file name such as =1+1 as a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def feedback(name: str, paper: Paper, lab: Lab) -> str:
    verdicts = [j.report(n, lab.exercises[n]) for n, j in paper.judgements.items()]
    return "\n".join([_summary(name, paper, lab), "", *verdicts, ""])


def _summary(name: str, paper: Paper, lab: Lab) -> str:
    heading = f"Lab {lab.number}: {paper.score} in {name}"
    return "\n".join(map(printable, [heading, *(f"note: {note}" for note in paper.notes)]))


def gradescope(name: str, paper: Paper, lab: Lab) -> dict[str, Any]:
    """The results.json of https://gradescope-autograders.readthedocs.io/en/latest/specs/."""
    tests = [
        {
            "number": str(number),
            "name": lab.exercises[number].name,
            "score": int(judgement.status == PASSED),
            "max_score": 1,
            "status": "passed" if judgement.status == PASSED else "failed",
            "output": judgement.report(number, lab.exercises[number], asked_for=True),
        }
        for number, judgement in paper.judgements.items()
    ]
    return {
        "score": paper.passed,
        "output": _summary(name, paper, lab),
        "output_format": "text",  # what a student printed must not be shown as HTML
        "test_output_format": "text",
        "tests": tests,
    }
