"""A reader's edits as a file for --rules, in which they mean what they meant on the page.

On the page, an edit stands inside the module. A file of rules has a namespace of its own, and
what it imports from fruitfly is unchanged. So the file imports only what no edit can affect,
and carries a copy of each step that lies between two edits. It runs in the reader's browser.

>>> print(rule_file({"c_e": "def c_e(degree_i, n): return Fraction(1, n)"}).text)
... # doctest: +ELLIPSIS
\"""Rules from the annotated module: an edit of c_e.
...
from fractions import Fraction
<BLANKLINE>
<BLANKLINE>
def c_e(degree_i, n): return Fraction(1, n)
<BLANKLINE>
"""

from __future__ import annotations

import ast
import dis
import tempfile
import textwrap
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple

import fruitfly

from ..common.changes import STEPS
from ..ports.rules import RuleError, with_rules
from .editing import (
    DEFINED,
    IMPORTS,
    SOURCE,
    EditError,
    Edits,
    compiled,
    edited_module,
    libraries_put_back,
    run,
)
from .outline import examples, introduction, outline

NAME = "my_rules.py"

_ENTRIES = {entry.name: entry for part in outline(SOURCE) for entry in part.entries if entry.name}
_GENERATOR = "SplitMix64"  # the one class that a rule can replace, and then as a whole


class RuleFile(NamedTuple):
    text: str
    warnings: list[str]


def can_be_a_rule(name: str) -> bool:
    return name in _steps() or _top(name) == _GENERATOR


@cache
def _steps() -> list[str]:
    return [*STEPS - {"adapt"}, "Fly.adapt"]


def rule_file(edits: Edits) -> RuleFile:
    edited_module(edits)  # an edit that cannot be used is refused in the page's own words
    rules = {name: edits[name] for name in _ENTRIES if name in edits and can_be_a_rule(name)}
    others = [name for name in edits if name not in rules]
    if not rules:
        raise EditError(
            f"There is nothing to download. Only a step can be a rule, and {_is_not_one(others)}."
        )
    _check_helpers(rules)
    warnings = []
    if "Fly.adapt" in rules and ".rewire(" not in rules["Fly.adapt"]:
        warnings.append(
            "Your Fly.adapt does not call self.rewire. --rules calls it afterwards, and this page"
            " does not, so their results can differ."
        )
    if others:
        warnings.append(
            f"Only a step can be a rule, and {_is_not_one(others)}. The file leaves"
            " that out, so its results can differ from the page's."
        )
    return RuleFile(_written(rules, warnings), warnings)


def _check_helpers(rules: Edits) -> None:
    for name, code in rules.items():
        defined = [each.name for each in ast.parse(code).body if hasattr(each, "name")]
        for helper in defined:
            if helper != name.rpartition(".")[2] and not helper.startswith("_"):
                raise EditError(
                    f"In a file of rules, a helper's name begins with _. Rename {helper} to"
                    f" _{helper} in your edit of {name}, and download again."
                )


@libraries_put_back()
def checked_rule_file(edits: Edits) -> RuleFile:
    """The file, once the loader of --rules has taken it and run the module's examples with it."""
    text, warnings = rule_file(edits)
    on_the_page = edited_module({name: edits[name] for name in edits if can_be_a_rule(name)})
    from_the_file = _loaded(text)
    for entry in [introduction(SOURCE), *_ENTRIES.values()]:
        if _answers(on_the_page, examples(entry)) != _answers(from_the_file, examples(entry)):
            warnings.append(f"With the file, the example of {entry.name} gives another result.")
    return RuleFile(text, warnings)


def _loaded(text: str) -> ModuleType:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, NAME)
        path.write_bytes(text.encode())
        try:
            return with_rules(path)
        except (RuleError, ValueError) as error:
            cause = str(error).replace(str(path), NAME)
            raise EditError(f"--rules would refuse these edits. {cause}.") from None


def _answers(module: ModuleType, calls: list[str]) -> list[str | None]:
    """Errors count as alike, because the loader words a rule's errors in its own way."""
    return [None if result.failed else result.text for result in run(module, calls)]


# === What the file needs =====================================================


def _needs(rules: Edits) -> tuple[set[str], set[str]]:
    """The steps that the file must define, and the names of the module that it can import."""
    affected = _affected_by(rules)
    defined = list(dict.fromkeys(_GENERATOR if _top(n) == _GENERATOR else n for n in rules))
    imported = set()
    for name in defined:  # the list grows as we go
        for used in sorted(_names_used(_code(name, rules)) - set(defined)):
            if used not in affected:
                imported.add(used)
            elif can_be_a_rule(used):
                defined.append(used)
            else:
                raise EditError(
                    f"These edits cannot be downloaded. {name} uses {used}, which is not a step:"
                    f" in a file of rules, {used} would be the unchanged one and miss your edits."
                )
    annotations = {used for name in defined for used in _names_in_annotations(_code(name, rules))}
    return set(defined), (imported | annotations) - set(defined)


def _affected_by(rules: Edits) -> set[str]:
    """The edited names of the module's top level, and all those that lead to one of them."""
    affected = {_top(name) for name in rules}
    while more := {name for name in DEFINED.keys() - affected if _uses(name) & affected}:
        affected |= more
    return affected


@cache
def _uses(name: str) -> set[str]:
    return set() if name in IMPORTS else _names_used(ast.unparse(DEFINED[name]))


def _names_used(code: str) -> set[str]:
    """The names of the module that this code looks up when it runs."""
    programs = [compiled(code, NAME)]
    names = set()
    for program in programs:  # the list grows as we go
        programs += [inner for inner in program.co_consts if isinstance(inner, CodeType)]
        for instruction in dis.get_instructions(program):
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                names.add(instruction.argval)
    return names & DEFINED.keys()


def _names_in_annotations(code: str) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(code)):
        if annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            names |= {each.id for each in ast.walk(annotation) if isinstance(each, ast.Name)}
    return names & DEFINED.keys()


def _code(name: str, rules: Edits) -> str:
    """A step as edited, or else as in the module. A class gets its methods back."""
    methods = [_code(each, rules) for each in _ENTRIES if each.startswith(f"{name}.")]
    indented = [textwrap.indent(method, "    ") for method in methods]
    return "\n\n".join([rules.get(name, _ENTRIES[name].code).strip("\n"), *indented])


def _top(name: str) -> str:
    return name.partition(".")[0]


# === Writing it ==============================================================


def _written(rules: Edits, warnings: list[str]) -> str:
    defined, imported = _needs(rules)
    about = [
        f"Rules from the annotated module: an edit of {_listed(rules)}.",
        f"fruitfly novel.txt --adapt 2 --rules {NAME} --similar whale",
        *(textwrap.fill(warning, 96) for warning in warnings),
    ]
    from_python = sorted(IMPORTS[name] for name in imported if name in IMPORTS)
    from_the_module = [f"from fruitfly import {name}" for name in sorted(imported - IMPORTS.keys())]
    head = [
        '"""' + "\n\n".join(about) + '\n"""',
        "from __future__ import annotations",
        "\n".join(sorted(from_python, key=lambda line: line.startswith("from"))),
        "\n".join(from_the_module),
    ]
    parts = ["\n\n".join(filter(None, head))]
    for name in _ENTRIES:
        if name in defined:
            is_edited = name in rules or name in map(_top, rules)
            why = (
                "" if is_edited else "# Not edited. It is here so that it calls the edited steps.\n"
            )
            parts.append(why + _code(name, rules))
    return "\n\n\n".join(parts) + "\n"


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _is_not_one(names: list[str]) -> str:
    return f"{_listed(names)} {'are not steps' if names[1:] else 'is not one'}"
