"""Write the files that are made from others: exercises.py and marking/rubrics/mistakes.json."""

from __future__ import annotations

import re
import sys
from pathlib import Path

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from .marking.rubrics import catalogue


def student_copy(solutions: str = "solutions.py") -> str:
    text = Path(__file__).with_name(solutions).read_text(encoding="ascii")
    text = re.sub(r"(?s)# BEGIN SOLUTION.*?# END SOLUTION", "raise NotImplementedError", text)
    return re.sub(r"(?m)^( *).*  # WRONG: (.*)$", r"\1\2", text)


if __name__ == "__main__":
    Path(__file__).with_name("exercises.py").write_bytes(student_copy().encode("ascii"))
    catalogue.write()
