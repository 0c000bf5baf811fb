"""The result of a check, as the object that --json prints and as text."""

from __future__ import annotations

import statistics
from pathlib import Path

from ..broken import MISTAKES
from ..cases.held import limits_text
from ..cases.intermediate import intermediate
from ..diagnosis.inquiry import Findings
from ..diagnosis.measures import clearest, results_at
from ..diagnosis.shrinking import Shrunk, sizes_text
from ..reference import ALL_STAGES, Json, level
from .examination import Examination
from .outcomes import Outcome, Tally, short
from .replay import parting, parting_text

_SMALL = 600  # characters of a request and its reply, up to which the values on the way are shown


def first_failure(exam: Examination) -> tuple[str, Outcome] | None:
    """The first row that fails, and its clearest failing case. No reply counts as `{}`."""
    for row, tally in exam.tallies.items():
        if tally.failures:
            return row, clearest(tally.failures)
    if exam.stopped_in and exam.unanswered:
        return exam.stopped_in, Outcome(exam.unanswered, {})
    return None


def result_of(
    exam: Examination, first: tuple[str, Outcome] | None, findings: Findings, overlap: float | None
) -> Json:
    passed = sum(tally.passed for tally in exam.tallies.values())
    verdict = "FAIL" if first or exam.error or not passed else "CLOSE" if overlap else "PASS"
    error = None
    if exam.error:
        case = exam.unanswered and exam.unanswered["name"]
        error = {"message": exam.error, "stage": exam.stopped_in, "case": case}
    return {
        "verdict": verdict,
        "passed": passed,
        "overlap": overlap,
        "settings": exam.held.settings,
        "left_out": dict(exam.held.left_out),
        "skipped_lives": exam.skipped_lives,
        "stages": [_row(exam, row, tally) for row, tally in exam.tallies.items()],
        "failure": first and _failure(exam, *first, findings),
        "error": error,
    }


def _row(exam: Examination, row: str, tally: Tally) -> Json:
    shares = tally.overlaps
    overlap: Json | None = None
    if shares:
        overlap = {"hashes": len(shares), "identical": shares.count(1)}
        overlap |= {"mean": statistics.fmean(shares), "least": min(shares)}
    stopped = row == exam.stopped_in
    return {
        "stage": row,
        "level": level(row) if row in ALL_STAGES else None,
        "passed": tally.passed,
        "failed": len(tally.failures) + stopped,
        "verdict": "FAIL" if stopped else tally.verdict(),
        "failing": list(dict.fromkeys(outcome.case["name"] for outcome in tally.failures)),
        "overlap": overlap,
        "parting": parting(tally.failures[0]) if row == "corpus" and tally.failures else None,
    }


def _failure(exam: Examination, row: str, failure: Outcome, findings: Findings) -> Json:
    case, got = failure
    has_reply = bool(exam.tallies[row].failures) and not got.get("unsupported")
    cause, measured, shrunk = findings
    return {
        "stage": row,
        "case": case["name"],
        "unsupported": bool(got.get("unsupported")),
        "difference": failure.wrong if has_reply else None,
        "parting": parting(failure) if has_reply else None,
        "causes": [_cause(cause)] if cause else [],
        "measured": measured,
        "smallest": shrunk and _smallest(shrunk),
        "saved": None,
    }


def _smallest(shrunk: Shrunk) -> Json:
    smallest, sizes, finished = shrunk
    found = {"difference": smallest.wrong, "parting": parting(smallest)}
    return {**found, "sizes": sizes, "finished": finished}


def _cause(name: str) -> Json:
    return {"name": name, "what": MISTAKES[name].what, "reading": MISTAKES[name].reading}


def print_result(result: Json, failure: Outcome | None) -> None:
    print(f"{'level':6}{'stage':18}{'passed':>7}{'failed':>8}")
    for row in result["stages"]:
        line = f"{row['level'] or '':<6}{row['stage']:18}{row['passed']:7}{row['failed']:8}"
        print(f"{line}  {row['verdict']}{_overlap_text(row['overlap'])}")
    if failure:
        _print_failure(result, failure)
        if where := result["stages"][-1]["parting"]:
            print(f"\nIn your text, after {where['tokens']:,} tokens: {parting_text(where)}.")
    if error := result["error"]:
        place = f"In {error['stage']}: " if error["case"] else ""
        print(f"\n{place}{error['message']}")
    if failure and (path := result["failure"]["saved"]):
        print(f"\nThe request is saved whole, for --replay or --answer, in {path}")

    limits = limits_text(result["settings"], result["left_out"], result["skipped_lives"])
    if result["verdict"] == "PASS":
        stages = sum(row["passed"] > 0 for row in result["stages"])
        print(f"\nPASS: {_count(result['passed'], 'case')} in {_count(stages, 'stage')}{limits}")
    elif result["verdict"] == "CLOSE":
        least = result["overlap"]
        print(f"\nCLOSE: every hash overlaps the reference's by at least {least}{limits}")
    else:
        print(f"\nFAIL{limits if result['left_out'] else ''}")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _overlap_text(overlap: Json | None) -> str:
    if not overlap:
        return ""
    return (
        f": mean overlap {overlap['mean']:.4f}, least {overlap['least']:.4f},"
        f" {overlap['identical']:,} of {overlap['hashes']:,} hashes identical"
    )


def _print_failure(result: Json, failure: Outcome) -> None:
    """`failure` is the smallest that was found."""
    about, request = result["failure"], failure.case["request"]
    stage = request["stage"]
    if about["unsupported"]:
        print(f"\nThe port does not support {stage}. Leave it out with --level or --stages.")
        return
    if not about["difference"]:
        print(f"\nThe port gave no usable reply to the request {short(request)}")
        if about["case"] == "life":
            print("This case is as large as real use, and --skip-lives leaves it out.")
        return
    where = parting(failure)
    what = f", in {parting_text(where)}" if where else f": {failure.wrong}"
    print(f"\nThe first stage that differs is {stage}{what}.")
    for cause in about["causes"]:
        reading = f" (reading {cause['reading']})" if cause["reading"] else ""
        print(f"Probable cause: {cause['what']}{reading}.")
    for sentence in about["measured"]:
        print(sentence)
    if smallest := about["smallest"]:
        in_time = "" if smallest["finished"] else " in the time"
        print(
            f"This is the smallest failing request found{in_time}.", *sizes_text(smallest["sizes"])
        )
    _print_case(failure, where)
    print(f"See '{stage}' in {Path(__file__).parents[1] / 'specification.md'}")


def _print_case(failure: Outcome, where: Json | None) -> None:
    request, right, theirs = failure.case["request"], failure.case["reply"], failure.got
    if where:
        right, theirs = results_at(failure, where["step"])
    print(f"  request    {short(request, 600)}")
    print(f"  reference  {short(right)}")
    print(f"  port       {short(theirs)}")
    if failure.size < _SMALL and (values := intermediate(request)):
        print(f"  on the way {short(values)}")
