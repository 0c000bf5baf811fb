"""The annotated module: fruitfly.py as a page, with its words and formulas beside its code."""

from __future__ import annotations

import ast
import re
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup

from . import markup
from .links import READING, Links, lines, symbols_in, typeset
from .outline import Entry, Section, outline, paragraphs, without_prompts
from .pages import Docs
from .rule_file import NAME, is_step

PATH = "annotated.html"

_READINGS = "examples/readings.md"
_PLACE = re.compile(r"(§[^:]{1,40}): ")  # how a docstring names its place in the paper
_COLUMNS = re.compile(r"(\S.*?) {2,}(?=\S)")
_END_OF_THE_PAPER = "The paper ends here"

_Shown = dict[str, Any]  # a piece of the page, by the names that the template uses


def annotated(code: dict[str, str], docs: Docs, python: str | None, **measuring: object) -> str:
    """The page. `python` is Pyodide's folder in the site, or None if it has none."""
    source = code["fruitfly.py"]
    sections = outline(source)
    _, citation, *blocks = paragraphs(ast.get_docstring(ast.parse(source)) or "")
    [table] = [block for block in blocks if re.search(r"(?m)^-{3,} ", block)]
    above, below = blocks[: blocks.index(table)], blocks[blocks.index(table) + 1 :]
    symbols = symbols_in(table)
    reasons = _readings(docs)
    names = {entry.name for section in sections for entry in section.entries}
    links = Links(symbols, set(reasons), names)
    writer = _Writer(links, reasons)
    card = writer.card(Entry("fruitfly", "\n\n".join(above), code=""))
    card["words"] += map(writer.block, below)
    return docs.filled(
        "annotated.html",
        PATH,
        title="The annotated module",
        citation=citation,
        opening=card,
        typeset=typeset,
        symbols=symbols,
        links=links,
        parts=[writer.part(section) for section in sections],
        one_screen=lines(markup.highlighted(code["one_screen.py"].rstrip(), "python")),
        python=python,
        rule_file=NAME,
        **measuring,
    )


def _readings(docs: Docs) -> dict[str, _Shown]:
    """The rows of readings.md by their names. A name in bold departs from the printed text."""
    rows: list[list[Token]] = []
    for token in docs.parsed(_READINGS):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and token.level > 3 and rows:  # a cell
            docs.relink(token, _READINGS, PATH)
            rows[-1].append(token)
    found = {}
    for first, *others in rows:
        if READING.fullmatch(name := markup.plain(first)):
            cells = [markup.rendered([cell]) for cell in others]
            found[name] = {"name": name, "departs": first.content.startswith("**"), "cells": cells}
    return found


class _Writer:
    """It is given the sections in their order, and remembers what it has passed."""

    def __init__(self, links: Links, reasons: dict[str, _Shown]) -> None:
        self._links = links
        self._not_yet_shown = dict(reasons)
        self._in_the_paper = True

    def part(self, section: Section) -> _Shown:
        heading = section.title or "Imports and settings"
        if heading.startswith(_END_OF_THE_PAPER):
            self._in_the_paper = False
        number, title = ("", heading) if heading[0] != "§" else heading.split(" ", 1)
        return {
            "anchor": "-".join(["section", *re.findall(r"\w+", (number or title).lower())[:4]]),
            "number": number,
            "title": title,
            "words": [self.block(block) for block in paragraphs(section.words)],
            "cards": [self.card(entry) for entry in section.entries],
            "is_folded": not section.title or heading.startswith(("Appendix", _END_OF_THE_PAPER)),
        }

    def card(self, entry: Entry) -> _Shown:
        place = _PLACE.match(entry.words)
        words, examples = self._words_and_examples(
            entry.words[place.end() :] if place else entry.words, bool(place)
        )
        mentioned = READING.findall(f"{entry.words}\n{entry.code}")
        first_here = [name for name in self._not_yet_shown if name in mentioned]
        return {
            "entry": entry,
            "place": place[1] if place else "",
            "equation": "".join(re.findall(r"^§\S+ (Eq\. \d):", entry.words)),
            "words": words,
            "code": self._links.code(entry.code, self._in_the_paper) if entry.code else Markup(),
            "examples": examples,
            "readings": [self._not_yet_shown.pop(name) for name in first_here],
            "is_step": is_step(entry.name),
        }

    def _words_and_examples(self, text: str, goes_on: bool) -> tuple[list[Markup], list[_Shown]]:
        """The words that lead up to an example with a colon stay with it."""
        if goes_on:  # from the place in the paper, which the page shows apart
            text = re.sub(r"^(a|[a-z]{2,})\b", lambda word: word[0].capitalize(), text)
        blocks = paragraphs(text)
        words: list[Markup] = []
        examples: list[_Shown] = []
        lead = Markup()
        for block, following in zip(blocks, [*blocks[1:], ""]):
            if block.startswith(">>>"):
                html = lines(markup.highlighted(block, "pycon"))
                examples.append({"lead": lead, "source": without_prompts(block), "html": html})
                lead = Markup()
            elif words and block.endswith(":") and following.startswith(">>>"):
                *rest, last = [block] if examples else re.split(r"(?<=\.)\s(?=[A-Z])", block)
                words += [self.block(" ".join(rest))] if rest else []
                lead = self.block(last)
            else:
                words.append(self.block(block))
        return words, examples

    def block(self, block: str) -> Markup:
        """A formula is indented, and a list of terms has two columns."""
        if block.startswith("    "):
            formula = self._links.formula(block.strip())
            return Markup('<div class="formula">{}</div>').format(formula)
        items = [_COLUMNS.match(item) for item in re.split(r"\n(?! )", block)]
        if len(items) > 1 and all(items):
            rows = [
                Markup("<dt><code>{}</code></dt><dd>{}</dd>").format(
                    item[1], self._links.words(item.string[item.end() :])
                )
                for item in filter(None, items)
            ]
            return Markup("<dl>{}</dl>").format(Markup().join(rows))
        return Markup("<p>{}</p>").format(self._links.words(block))
