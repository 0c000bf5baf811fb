"""The text of fruitfly.py, cut into sections, and each section into entries of words and code.

>>> [section] = outline('"A module."\\n# === §1 One ===\\ndef one():\\n "The first."\\n return 1')
>>> section.title, section.entries[0].words, section.entries[0].code
('§1 One', 'The first.', 'def one():\\n return 1')
"""

from __future__ import annotations

import ast
import doctest
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

_HEADING = re.compile(r"# === (.+?) =+")
_FOR_TOOLS = re.compile(r"# fmt: o(n|ff)")


class Entry(NamedTuple):
    name: str  # such as "cutoff", "Fly", "Fly.adapt" or "PAPER"; it may be empty
    words: str  # the docstring, or the comment above a constant
    code: str  # without the docstring, and not indented
    is_editable: bool = False  # a function, a method, or a class that is shown whole


class Section(NamedTuple):
    title: str  # empty for what stands above the first heading
    words: str
    entries: list[Entry]


def outline(source: str) -> list[Section]:
    lines = source.splitlines()
    tree = ast.parse(source)
    sections = [Section("", "", [])]
    (_, docstring), *pieces = _pieces(tree)
    done = _last_line(docstring)  # how many lines have found their place
    for owner, node in pieces:
        gap = [line.strip() for line in lines[done : _first_line(node) - 1]]
        comments = _open_sections(gap, sections)
        entries = sections[-1].entries
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            entries.append(_definition(node, lines, comments, owner))
        else:
            _add_statement(node, lines, comments, "" in gap, entries)
        done = _last_line(node)
    return [section for section in sections if section.entries]


def without_prompts(example: str) -> str:
    calls = doctest.DocTestParser().get_examples(example)
    return "".join(call.source for call in calls).rstrip()


def paragraphs(words: str) -> list[str]:
    return [part for part in re.split(r"\n{2,}", words) if part]


def _pieces(tree: ast.Module) -> Iterator[tuple[str, ast.stmt]]:
    """The statements that are shown. A long class gives itself, and then "Fly." and each method."""
    for node in tree.body:
        yield "", node
        if isinstance(node, ast.ClassDef):
            yield from ((f"{node.name}.", method) for method in _shown_apart(node))


def _shown_apart(node: ast.stmt) -> list[ast.stmt]:
    """A class from its first method on, if any of its methods has a docstring."""
    if isinstance(node, ast.ClassDef):
        methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
        if any(ast.get_docstring(method) for method in methods):
            return node.body[node.body.index(methods[0]) :]
    return []


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _last_line(node: ast.stmt) -> int:
    if isinstance(node, ast.ClassDef) and (methods := _shown_apart(node)):
        head = node.body[: -len(methods)]
        return _last_line(head[-1]) if head else node.lineno
    return node.end_lineno or node.lineno


def _open_sections(gap: list[str], sections: list[Section]) -> list[str]:
    """Begin a section for each heading between two statements, and return the other comments."""
    others = []
    for block in paragraphs("\n".join(gap).strip()):
        first, *rest = block.splitlines()
        if heading := _HEADING.fullmatch(first):
            sections.append(Section(heading[1], _uncommented(rest), []))
        else:
            others += [first, *rest]
    return [line for line in others if not _FOR_TOOLS.fullmatch(line)]


def _uncommented(comments: list[str]) -> str:
    return "\n".join(line.removeprefix("#").removeprefix(" ") for line in comments).strip()


def _definition(
    node: ast.FunctionDef | ast.ClassDef, lines: list[str], comments: list[str], owner: str
) -> Entry:
    first, last = _first_line(node) - 1, _last_line(node)
    code = lines[first:last]
    words = ast.get_docstring(node, clean=False) or ""
    if words:
        docstring = node.body[0]
        after = "\n".join(lines[docstring.end_lineno : last]).lstrip("\n")
        code = [*lines[first : docstring.lineno - 1], after]
        words = words.replace("\n" + " " * docstring.col_offset, "\n").strip()
    text = "\n".join([*comments, textwrap.dedent("\n".join(code))]).rstrip()
    return Entry(owner + node.name, words, text, is_editable=not _shown_apart(node))


def _add_statement(
    node: ast.stmt, lines: list[str], comments: list[str], after_a_gap: bool, entries: list[Entry]
) -> None:
    """A statement with a comment is an entry of its own. Those without one stay together."""
    code = textwrap.dedent("\n".join(lines[node.lineno - 1 : node.end_lineno]))
    if comments:
        target = re.match(r"(\w+) ?[:=]", code)
        entries.append(Entry(target[1] if target else "", _uncommented(comments), code))
    elif entries and not entries[-1].name:
        joint = "\n\n" if after_a_gap else "\n"
        entries[-1] = entries[-1]._replace(code=entries[-1].code + joint + code)
    else:
        entries.append(Entry("", "", code))
