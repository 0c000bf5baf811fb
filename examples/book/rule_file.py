"""A reader's edits, joined into one file for --rules. The page runs that very file.

>>> print(rule_file({"c_e": "def c_e(degree_i, n): return Fraction(1, n)"}), end="")
\"""Rules from the annotated module.\"""
<BLANKLINE>
from __future__ import annotations
<BLANKLINE>
<BLANKLINE>
# Your edit of c_e
def c_e(degree_i, n): return Fraction(1, n)
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping

from ..common.changes import STEPS

Edits = Mapping[str, str]  # the new code of "cutoff" or "Fly.adapt"

NAME = "my_rules.py"

_HEAD = '"""Rules from the annotated module."""\n\nfrom __future__ import annotations'
_MARK = "# Your edit of "
_GENERATOR = "SplitMix64"  # a rule replaces this class as a whole


def is_step(name: str) -> bool:
    return name in STEPS or name == "Fly.adapt" or name.startswith(f"{_GENERATOR}.")


def rule_file(edits: Edits) -> str:
    parts = [_HEAD]
    for name in filter(is_step, edits):
        part = f"{_MARK}{name}\n{edits[name].rstrip()}"
        if name.startswith(_GENERATOR):
            part = f"class {_GENERATOR}({_GENERATOR}):\n{textwrap.indent(part, '    ')}"
        parts.append(part)
    return "\n\n\n".join(parts) + "\n"


def left_out(edits: Edits) -> list[str]:
    """A warning for each edit that the file cannot hold."""
    return [
        f"Your edit of {name} is left out: it is no step." for name in edits if not is_step(name)
    ]


def in_the_editors_lines(message: str, edits: Edits) -> str:
    """The loader's message names a line of the file, and the reader sees only the edits.

    >>> in_the_editors_lines("/tmp/my_rules.py, line 8: oh", {"c_e": "def c_e():\\n    oh"})
    'Line 2 of your edit of c_e: oh'
    """
    if found := re.match(rf".*?{NAME}, line (\d+)", message):
        above = "\n".join(rule_file(edits).split("\n")[: int(found[1])])
        name, *lines = above.rpartition(_MARK)[2].split("\n")
        return f"Line {len(lines)} of your edit of {name}{message[found.end() :]}"
    return message.rpartition(f"{NAME}: ")[2]
