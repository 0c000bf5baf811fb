"""Regenerate vectors/. Ports copy the vectors: add cases, never alter one."""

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
from .cases.catalogue import FOLDER, STORED, large_vectors, vector
from .cases.lives import life_request
from .judging.digests import FILE, record
from .reference import ALL_STAGES, RUNS, Json, level

VERSION = 1


def vectors(stage: str) -> Json:
    cases = [vector(one) for one in STORED if one[0] == stage]
    return {"version": VERSION, "stage": stage, "level": level(stage), "cases": cases}


def main(folder: Path = FOLDER, large: bool = False) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stage in ALL_STAGES:
        path = folder / f"{stage}.json"
        check_output(path, "a file of vectors", lambda p: first_bytes(p).startswith(b'{"version"'))
        content = vectors(stage)
        cases = [
            ",\n   ".join(f'"{key}": {json.dumps(value)}' for key, value in one.items())
            for one in content.pop("cases") + (large_vectors(stage) if large else [])
        ]
        body = ",\n".join(f"  {{{one}}}" for one in cases)
        with write_whole(path) as file:
            file.write(f'{json.dumps(content)[:-1]}, "cases": [\n{body}\n]}}\n')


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
