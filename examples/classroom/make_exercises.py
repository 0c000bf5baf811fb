"""Write exercises.py, the students' copy of solutions.py."""

from __future__ import annotations

import re
from pathlib import Path


def student_copy() -> str:
    text = Path(__file__).with_name("solutions.py").read_text(encoding="ascii")
    text = re.sub(r"(?s)# BEGIN SOLUTION.*?# END SOLUTION", "raise NotImplementedError", text)
    return re.sub(r"(?m)^( *).*  # WRONG: (.*)$", r"\1\2", text)


if __name__ == "__main__":
    Path(__file__).with_name("exercises.py").write_bytes(student_copy().encode("ascii"))
