"""Recognise work that is not the student's own: a call to the module, or a copy of our code."""

from __future__ import annotations

import ast
import hashlib
import inspect
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from types import CodeType

import fruitfly

# The handout also has the ports and the relatives' measures, which hold answers too.
_HOLDS_ANSWERS = re.compile(r"fruitfly|(fruitfly_)?examples\.(ports\..*|relatives\.measures)")
# Python finds code equal whatever its file, so these are known after `%run` or under another name.
_THE_MODULES = {f.__code__ for _, f in inspect.getmembers(fruitfly, inspect.isfunction)}
_THE_MODULES -= {code for code in _THE_MODULES if code.co_filename != fruitfly.__file__}
# Sizes, in nodes of the syntax tree, beyond which a match is no chance: that of one function with
# the very same names, and that of several with any names. Lab 1's answers have 2 to 60 nodes.
_LONG, _WHOLESALE = 50, 200


def borrowed(called: Mapping[CodeType, str]) -> str | None:
    """The first function of the module among these, which come with their modules' names."""
    for code, module in called.items():
        if code in _THE_MODULES or _HOLDS_ANSWERS.fullmatch(module):
            return "Fly" if code.co_name == "__init__" else code.co_name
    return None


def functions(source: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def fingerprint(function: ast.FunctionDef, with_names: bool = True) -> str:
    """The same whatever its docstring, comments, annotations and layout, and in every Python."""
    places = {argument.arg: k for k, argument in enumerate(function.args.args)}
    words: list[object] = []
    for node, children in _nodes(function):
        if isinstance(node, ast.Name):
            words.append(node.id if with_names else places.setdefault(node.id, len(places)))
        elif isinstance(node, ast.Constant):
            words.append([node.value])
        else:
            kind = "Assign" if isinstance(node, ast.AnnAssign) else type(node).__name__
            words.append((kind, children, getattr(node, "attr", "")))
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:8]


def _nodes(function: ast.FunctionDef) -> Iterator[tuple[ast.AST, int]]:
    """Each part of its code, and how many parts that has."""
    waiting: list[ast.AST] = [*function.body[1 if ast.get_docstring(function) else 0 :]]
    while waiting:
        node = waiting.pop()
        children = [
            child
            for child in ast.iter_child_nodes(node)
            if not (isinstance(child, ast.expr_context) or child is getattr(node, "annotation", 0))
        ]
        yield node, len(children)
        waiting += children


def signs(function: ast.FunctionDef) -> list[str]:
    """What `copies` needs to know of an original."""
    return [fingerprint(function), fingerprint(function, with_names=False)]


def signs_of_the_module() -> set[str]:
    """Nobody writes one of its docstrings by chance, so those are signs too."""
    originals = functions(inspect.getsource(fruitfly)).values()
    docstrings = filter(None, map(ast.get_docstring, originals))
    return {*docstrings, *(sign for function in originals for sign in signs(function))}


def copies(statements: Iterable[ast.stmt], originals: Collection[str]) -> list[str]:
    """The names of the functions that match an original, if that is more than chance."""
    sizes, is_sure = {}, False
    for node in statements:
        if isinstance(node, ast.FunctionDef) and fingerprint(node, with_names=False) in originals:
            sizes[node.name] = len(list(_nodes(node)))
            is_sure |= sizes[node.name] > _LONG and fingerprint(node) in originals
            is_sure |= ast.get_docstring(node) in originals
    return list(sizes) if is_sure or sum(sizes.values()) > _WHOLESALE else []
