"""Write the files that are made from others: exercises.py, and the rubrics' .json files."""

from __future__ import annotations

import sys
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from ..common.console import run
from . import units
from .marking.labs import UNIT_FILE
from .marking.rubrics import catalogue


def main() -> None:
    material = units.build()
    Path(__file__).with_name("exercises.py").write_bytes(material.exercises[1].encode())
    UNIT_FILE.write_bytes(material.record().encode())
    catalogue.write()


if __name__ == "__main__":
    sys.exit(run(main))
