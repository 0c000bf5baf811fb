"""The table of readings.md, whose rows the annotated page shows beside the code."""

from __future__ import annotations

from typing import NamedTuple

from markdown_it.token import Token
from markupsafe import Markup

from . import markup
from .links import READING
from .pages import Docs

_SOURCE = "examples/readings.md"


class Reading(NamedTuple):
    name: str
    departs: bool  # from the printed text. The table has those in bold.
    paper: Markup
    here: Markup
    because: Markup


def readings(docs: Docs, path: str) -> dict[str, Reading]:
    """Each reading by its name, with links that work on the page at `path`."""
    rows: list[list[Token]] = []
    for token in docs.parsed(_SOURCE):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and token.level > 3 and rows:  # a cell
            docs.relink(token, _SOURCE, path)
            rows[-1].append(token)
    found = {}
    for first, *others in rows:
        if READING.fullmatch(name := markup.plain(first)):
            paper, here, because = (markup.rendered([cell]) for cell in others)
            found[name] = Reading(name, first.content.startswith("**"), paper, here, because)
    return found
