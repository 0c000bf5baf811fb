"""The result of a check, as the object that --json prints and as text."""

from __future__ import annotations

import json
import statistics
from pathlib import Path

from ..broken import MISTAKES
from ..diagnosis.cutting import Cut, sizes_text
from ..diagnosis.inquiry import Findings
from ..diagnosis.suspects import parting, size
from ..reference import ALL_STAGES, RUNS, Json, level
from .examination import Examination
from .outcomes import Outcome, Tally, short


def first_failure(exam: Examination) -> tuple[str, Outcome] | None:
    """The first row that fails, and its smallest failing case. No reply counts as `{}`."""
    for row, tally in exam.tallies.items():
        if tally.failures:
            return row, min(tally.failures, key=size)
    if exam.stopped_in and exam.unanswered:
        return exam.stopped_in, Outcome(exam.unanswered, {})
    return None


def result_of(exam: Examination, overlap: float | None, findings: Findings | None = None) -> Json:
    first = first_failure(exam)
    verdict = "FAIL" if first or exam.error else "CLOSE" if overlap else "PASS"
    error = None
    if exam.error:
        case = exam.unanswered and exam.unanswered["name"]
        error = {"message": exam.error, "stage": exam.stopped_in, "case": case}
    return {
        "verdict": verdict,
        "passed": sum(tally.passed for tally in exam.tallies.values()),
        "overlap": overlap,
        "skipped_lives": exam.skipped_lives,
        "stages": [_row(exam, row, tally) for row, tally in exam.tallies.items()],
        "failure": first and _failure(exam, *first, findings or Findings(None, [], None)),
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
        "parting": _parting(tally.failures[0]) if row == "corpus" and tally.failures else None,
    }


def _failure(exam: Examination, row: str, failure: Outcome, findings: Findings) -> Json:
    case, got = failure
    has_reply = bool(exam.tallies[row].failures) and not got.get("unsupported")
    cause, measured, cut = findings
    return {
        "stage": row,
        "case": case["name"],
        "unsupported": bool(got.get("unsupported")),
        "difference": failure.wrong if has_reply else None,
        "parting": _parting(failure) if has_reply else None,
        "causes": [_cause(cause)] if cause else [],
        "measured": measured,
        "smallest": cut and _smallest(cut),
        "saved": None,
    }


def _smallest(cut: Cut) -> Json:
    return {"difference": cut.smallest.wrong, "sizes": cut.sizes, "finished": cut.finished}


def _parting(outcome: Outcome) -> Json | None:
    case, got = outcome
    if case["request"]["stage"] not in RUNS or got.get("unsupported"):
        return None
    return parting(case["request"], case["reply"], got)


def _cause(name: str) -> Json:
    return {"name": name, "what": MISTAKES[name].what, "reading": MISTAKES[name].reading}


def print_result(result: Json, failure: Outcome | None) -> None:
    print(f"{'level':6}{'stage':18}{'passed':>7}{'failed':>8}")
    for row in result["stages"]:
        line = f"{row['level'] or '':<6}{row['stage']:18}{row['passed']:7}{row['failed']:8}"
        print(f"{line}  {row['verdict']}{_overlap_text(row['overlap'])}")
    if failure:
        _print_failure(result, failure)
        last = result["stages"][-1]
        if last["parting"] and last["stage"] != result["failure"]["stage"]:
            print(f"\nOn the corpus too, they first differ in {_parting_text(last['parting'])}.")
    if error := result["error"]:
        place = f"In {error['stage']}, at the case {error['case']}: " if error["case"] else ""
        print(f"\n{place}{error['message']}")
    if failure and (path := result["failure"]["saved"]):
        print(f"\nThe request is saved whole, for --replay or --answer, in {path}")

    if result["verdict"] == "PASS":
        cases, stages = _count(result["passed"], "case"), _count(len(result["stages"]), "stage")
        skipped = ", but the lives were skipped" if result["skipped_lives"] else ""
        print(f"\nPASS: {cases} in {stages}{skipped}")
    elif result["verdict"] == "CLOSE":
        print(f"\nCLOSE: every hash overlaps the reference's by at least {result['overlap']}")
    else:
        print("\nFAIL")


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
    about, (case, got) = result["failure"], failure
    stage = case["request"]["stage"]
    print(f"\nThe first stage that differs is {about['stage']}.")
    if about["unsupported"]:
        print(f"The port does not support {stage}. Leave it out with --level or --stages.")
        return
    if not about["difference"]:
        print(f"The port gave no usable reply to the request {short(case['request'])}")
        if about["case"] == "life":
            print("This case is as large as real use, and --skip-lives leaves it out.")
        if "catches" in case:
            print(f"This case is there to catch: {case['catches']}{_cite(case)}.")
        return
    print(f"Smallest failing case ({about['case']}): {about['difference']}")
    if about["parting"]:
        print(f"They first differ in {_parting_text(about['parting'])}.")
    for clue in about["measured"]:
        print(f"  - {clue}")
    if smallest := about["smallest"]:
        if smallest["sizes"]:
            print(sizes_text(smallest["sizes"]))
        in_time = "" if smallest["finished"] else " in the time"
        print(f"In the smallest failing request that was found{in_time}, {smallest['difference']}.")
    print(f"  request    {short(case['request'])}")
    print(f"  reference  {short(case['reply'])}")
    print(f"  port       {short(got)}")
    if case.get("intermediate"):
        print(f"  on the way {short(case['intermediate'])}")
    for cause in about["causes"]:
        print(f"Probable cause: {cause['what']}{_cite(cause)}.")
    if not about["causes"] and not result["overlap"] and about["stage"] in ALL_STAGES:
        print("No known mistake fits all that the port answered, or several do, or time ran out.")
        first, *later = [row for row in result["stages"] if row["failing"]]
        print(f"The failing cases of this stage: {', '.join(first['failing'])}.")
        print("A case is named after what it was made to catch, which need not be the cause here.")
        if later:
            print(f"Later stages fail too. To look at this one alone: --stages {stage}")
    print(f"See '{stage}' in {Path(__file__).parents[1] / 'specification.md'}")


def _parting_text(where: Json) -> str:
    step = f"step {where['step']:,} ({where['op']}, after {where['tokens']:,} tokens)"
    word = "" if where["word"] is None else f", at the word {_quoted(where['word'])}"
    return f"{step}{word}: {where['what']}"


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=not word.isprintable())


def _cite(about: Json) -> str:
    return f" (reading {about['reading']})" if about["reading"] else ""
