"""Give each new case in vectors/ its reply, or write all the cases to a folder of your own."""

from __future__ import annotations

import json
import sys
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from ..common.console import Parser, run
from ..common.writing import check_output, first_bytes, write_whole
from .cases.catalogue import FOLDER, answered, large_cases, stored_cases
from .cases.intermediate import intermediate
from .cases.lives import life_request
from .judging.digests import FILE, record
from .reference import ALL_STAGES, RUNS, Json, level

_SHORT = 5000  # characters; longer intermediate values would help nobody
_FLATTENING = "flatten", "surprise"  # but for these stages


def vector(case: Json, explained: bool = True) -> Json:
    """A case as vectors/ holds it. One that has its reply stays as it is."""
    if "reply" in case:
        return case
    values = intermediate(case["request"]) if explained else {}
    if len(json.dumps(values)) > _SHORT and case["request"]["stage"] not in _FLATTENING:
        values = {}
    return answered({**case, "intermediate": values})


def main(folder: Path = FOLDER, large: bool = False) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stage in ALL_STAGES:
        path = folder / f"{stage}.json"
        check_output(path, "a file of vectors", lambda p: first_bytes(p).startswith(b'{"version"'))
        cases = [vector(case) for case in stored_cases(stage)]
        if large:
            cases += [vector(case, explained=stage in _FLATTENING) for case in large_cases(stage)]
        head = f'"version": 1, "stage": "{stage}", "level": {level(stage)}'
        body = ",\n".join(map(_key_by_key, cases))
        with write_whole(path) as file:
            file.write(f'{{{head}, "cases": [\n{body}\n]}}\n')


def _key_by_key(case: Json) -> str:
    lines = ",\n   ".join(f'"{key}": {json.dumps(value)}' for key, value in case.items())
    return f"  {{{lines}}}"


def _record_lives() -> None:
    digests = {stage: record(life_request(stage)) for stage in RUNS}
    with write_whole(FILE) as file:
        print(json.dumps(digests, indent=1), file=file)


if __name__ == "__main__":
    _parser = Parser(description=__doc__)
    _add = _parser.add_mutually_exclusive_group().add_argument
    _add("--all", type=Path, metavar="FOLDER", help="write there instead, with the large cases too")
    _add("--lives", action="store_true", help="record lives.json instead, which takes minutes")
    _args = _parser.parse_args()
    if _args.lives:
        sys.exit(run(_record_lives))
    sys.exit(run(lambda: main(_args.all or FOLDER, large=bool(_args.all))))
