"""Which of the module's steps differ from those that the faster code was written for.

Faster code asks once, when a fly is made or a text is opened. It keeps its own code for
each group of steps that is unchanged, and calls the module for the others.
"""

from __future__ import annotations

import ast
import hashlib
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from .console import note

# The module that the faster code follows. Renew this only after changing that code to match.
DIGEST = "cb32bcda741f0697"

TOKENISING = {"tokenize", "_one_spelling", "_usual_form"}
# "adapt" is Fly.adapt.
GROUPS = {
    "text": {*TOKENISING, "most_frequent"},
    "counting": {"count", "connect", "connectivity", "expand", "_choose_kcs", "SplitMix64"},
    "hashing": {"flatten", "_round_for_exact_sums", "project", "winner_takes_all"}
    | {"_flatten_otherwise", "_flattening", "running_ppmi", "surprise"},
    "feedback": {"adapt", "observed_activation", "kl_divergence", "cutoff", "most_divergent"}
    | {"freq", "connectivity", "c_o", "c_e", "F_over", "disconnect"},
    "comparing": {"cosine", "neighbours", "labels", "back_trace", "shared", "_strongest_first"},
}
STEPS = frozenset().union(*GROUPS.values())

_NO_EFFECT = {"annotation", "returns", "ctx", "kind", "type_comment"}
_say_once = cache(note)


def changed_steps(module: ModuleType) -> frozenset[str]:
    """The steps that a rule or an assignment has replaced. After any other change, all of them.

    >>> import fruitfly
    >>> changed_steps(fruitfly)
    frozenset()
    """
    home = module._whole.__code__.co_filename
    replaced = {
        step
        for step, name, function in _functions(module)
        if getattr(getattr(function, "__code__", None), "co_filename", None) != home
        or function.__name__ != name
    }
    if replaced - STEPS or _is_edited(module.__file__, loaded=module._whole):
        return STEPS
    return frozenset(replaced)


def _functions(module: ModuleType) -> Iterator[tuple[str, str, Any]]:
    """Each step, public function and method: what it counts as, its name, and what runs."""
    for name in (STEPS | {*module.__all__}) - {"adapt", "SplitMix64"}:
        value = getattr(module, name)
        if hasattr(value, "cache_info"):  # functools.cache stands in front of it
            value = value.__wrapped__
        if name in STEPS or hasattr(value, "__code__"):
            yield name, name, value
    for name in "__init__", "next", "sample":
        yield "SplitMix64", name, getattr(module.SplitMix64, name, None)
    for name in dir(module.Fly):
        if hasattr(getattr(module.Fly, name), "__code__") or name == "adapt":
            yield name if name == "adapt" else "Fly", name, getattr(module.Fly, name)


def say_slower(changed: Collection[str], group: str, effect: str, remedy: str) -> None:
    """One line on why a run is slower, and how to be quick."""
    if changed == STEPS:
        _say_once(
            "fruitfly.py has been changed, so every step runs as written, which is slower;"
            " to be quick, undo that and put your steps in a file of rules"
        )
    elif steps := sorted(GROUPS[group].intersection(changed)):
        _say_once(f"{steps[0]} has been changed, so {effect}, which is slower; {remedy}")


# === An edited file ==========================================================


@cache
def _is_edited(path: str, loaded: object) -> bool:
    """The file is read once for each time that it is `loaded`."""
    try:
        return digest(Path(path).read_bytes()) != DIGEST
    except (OSError, SyntaxError, ValueError):
        return True


@cache
def digest(source: bytes) -> str:
    """Comments, docstrings, annotations and layout do not count.

    >>> digest(b"x = (1)  # one") == digest(b"x=1") != digest(b"x = 2")
    True
    """
    return hashlib.sha256(_written_out(ast.parse(source)).encode()).hexdigest()[:16]


def _written_out(node: object) -> str:
    """A tree as text. `ast.dump` and `ast.unparse` would differ from one Python to the next."""
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = []
    for field, value in ast.iter_fields(node):
        parts = value if isinstance(value, list) else [value]
        parts = [part for part in parts if part is not None and not _says_nothing(part)]
        if parts and field not in _NO_EFFECT:
            fields.append(f"{field}={','.join(map(_written_out, parts))}")
    return f"{type(node).__name__}({' '.join(sorted(fields))})"


def _says_nothing(node: object) -> bool:
    """Whether this is a docstring."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
