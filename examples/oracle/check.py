"""Check a port of the fly against the reference. README.md is the manual."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from ..common.console import Parser, attempt, note, run
from ..common.corpus import add_text_arguments, file_name, read_whole
from ..common.settings import add_fly_arguments, check_fly_arguments, fly_settings, given_settings
from ..common.writing import check_output, first_bytes, write_whole
from .cases.catalogue import answered, named
from .cases.held import Held
from .cases.own_text import MOST_TOKENS, corpus_request
from .cases.ranges import check_request
from .diagnosis.inquiry import Findings, inquire
from .judging.examination import Examination
from .judging.outcomes import Outcome
from .judging.overlap import EXACT, MEASURED
from .judging.port_process import Port
from .judging.report import first_failure, print_result, result_of
from .reference import ALL_STAGES, RUNS, Json, level


def main(argv: list[str] | None = None) -> int:
    return run(lambda: _command(_arguments(argv)))


def _command(args: argparse.Namespace) -> int:
    if args.answer:
        print(json.dumps(_own_case("answer", args)["reply"]))
        return 0
    if args.save_failure:
        inputs = [args.replay, *(args.corpus or [])]
        check_output(args.save_failure, "a saved request", _is_request, inputs)
    held = Held({key: value for key, value in fly_settings(args).items() if key != "seed"})
    own = (
        _own_case("replay" if args.replay else "corpus", args)
        if args.replay or args.corpus
        else None
    )

    exam = Examination(args, own, held)
    exam.conduct(Port(args.command, extra_bytes=3 * len(json.dumps(own["reply"])) if own else 0))

    first = first_failure(exam)
    findings = _findings(exam, first, args)
    result = result_of(exam, first, findings, args.overlap)
    failure = findings.shrunk.smallest if findings.shrunk else first and first[1]
    if failure and not result["failure"]["unsupported"] and (args.save_failure or not args.replay):
        attempt(_save, failure.case["request"], args.save_failure, result["failure"])
    if args.json:
        print(json.dumps(result, indent=1))
    else:
        print_result(result, failure)
    return int(result["verdict"] == "FAIL")


def _findings(
    exam: Examination, first: tuple[str, Outcome] | None, args: argparse.Namespace
) -> Findings:
    """What further questions show about the first wrong reply, if there is one."""
    if first and not args.overlap and not args.replay:
        row, failure = first
        if exam.tallies[row].failures and not failure.got.get("unsupported"):
            start = partial(Port, args.command)
            return inquire(failure, exam.answers(), start, exam.longest_wait, exam.held)
    return Findings(None, [], None)


def _own_case(name: str, args: argparse.Namespace) -> Json:
    """The case that the user brings, as a text or as a request."""
    path = args.answer or args.replay
    text = read_whole(path, args.encoding) if path else None
    try:
        request = corpus_request(args) if text is None else json.loads(text)
        for excess in check_request(request):
            note(f"this request is wider than the specification asks of a port: {excess}")
        if text is None:
            note("the reference is reading the text")
        return answered(named(name, request))
    except (ValueError, RecursionError) as error:
        if text is None:
            raise
        raise ValueError(f"{file_name(path)} is not one valid request: {error}") from None


def _is_request(path: Path) -> bool:
    return first_bytes(path).startswith(b'{"stage": ')


def _save(request: Json, path: str | None, failure: Json) -> None:
    """Write the request as the port got it, and note where."""
    path = path or str(Path(tempfile.mkdtemp(prefix="fruitfly-oracle-"), "request.json"))
    with write_whole(path) as file:
        print(json.dumps(request), file=file)
    failure["saved"] = path


def _arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__, usage="%(prog)s [options] -- COMMAND...")
    add = parser.add_argument
    add("command", nargs="*", metavar="COMMAND", help="starts the port")
    add("--level", type=int, choices=[1, 2, 3], help="1: no generator; 2: the paper; 3: all (2)")
    add("--stages", metavar="A,B", help=f"only some of: {', '.join(ALL_STAGES)}")
    add("--random", type=int, default=0, metavar="N", help="also N random cases, from --seed")
    add("--full", action="store_true", help="also a case of the paper's size")
    add("--skip-lives", action="store_true", help="leave out the runs as large as real use")
    add("--corpus", nargs="+", metavar="FILE", help="also a run over your own text")
    add("--tokens", type=int, metavar="N", help=f"of that text, at most ({MOST_TOKENS:,})")
    add("--overlap", type=float, metavar="SHARE", help="ask only that hashes agree this far")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each reply (10)")
    add("--json", action="store_true", help="print the result as JSON")
    add("--save-failure", metavar="FILE", help="for the failing request (a temporary file)")
    add("--replay", metavar="FILE", help="ask the port only this request")
    add("--answer", metavar="FILE", help="print the reference's reply to this request")
    add_fly_arguments(parser)
    add_text_arguments(parser)
    args = parser.parse_args(argv)
    check_fly_arguments(parser, args)
    _refuse_what_would_be_ignored(parser, args)
    if args.random < 0 or not 0 < args.timeout <= 86400:
        parser.error("--random must be at least 0, and --timeout between 0 and 86400")
    if args.overlap is not None and not 0 < args.overlap <= 1:
        parser.error("--overlap must be a share above 0 and at most 1, such as 0.95")
    if args.tokens is not None and args.tokens < 1:
        parser.error("--tokens must be at least 1")
    args.stages = [] if args.replay else _stages(parser, args)
    return args


def _refuse_what_would_be_ignored(parser: Parser, args: argparse.Namespace) -> None:
    def given(*names: str) -> list[str]:
        return [f"--{n}" for n in names if vars(args)[n.replace("-", "_")] not in (None, False)]

    if bool(args.command) == bool(args.answer):
        parser.error("give either the command that starts your port, after --, or --answer FILE")
    of_corpus = given("adapt", "tokens", "tokenized", "lines")
    of_corpus += ["--vocabulary"] * (args.vocabulary is not None)
    if of_corpus and not args.corpus:
        parser.error(f"{of_corpus[0]} needs --corpus")
    if args.overlap is not None and args.full:
        parser.error("--full asks for exact answers, and cannot go with --overlap")
    alone = given("answer", "replay")
    others = alone[1:] + given("level", "stages", "random", "full", "corpus", "overlap")
    others += given("skip-lives") + given_settings(args)
    if alone and others:
        parser.error(f"{alone[0]} takes one request alone, and cannot go with {others[0]}")


def _stages(parser: Parser, args: argparse.Namespace) -> list[str]:
    top = args.level or (2 if args.stages is None else 3)  # naming a stage is asking for it
    offered = [stage for stage in ALL_STAGES if level(stage) <= top]
    wanted = offered if args.stages is None else [s.strip() for s in args.stages.split(",")]
    if unknown := [stage for stage in wanted if stage not in offered]:
        parser.error(
            f"{f'level {top}' if args.level else 'the oracle'} has no stage {unknown[0]!r}"
        )
    if args.corpus and not set(wanted) & set(RUNS):
        parser.error(f"--corpus needs one of the stages {', '.join(RUNS)}")
    if args.overlap:
        if not set(wanted) & set(MEASURED):
            parser.error(f"--overlap needs a stage that leads to a hash: {', '.join(MEASURED)}")
        wanted = [stage for stage in wanted if stage in EXACT + MEASURED]
    return [stage for stage in ALL_STAGES if stage in wanted]


if __name__ == "__main__":
    sys.exit(main())
