"""The layout: imports point down, nothing private is shared, and the pages link to what exists."""

import ast
import re
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FLOORS = {"fruitfly": 0, "common": 1, "oracle": 2, "ports": 2, "book": 4}  # the rest: floor 3
# Between rooms of one floor:
DOORS = {("classroom", "relatives"), ("cli", "command"), ("rules", "command"), ("paper", "rules")}
PROTOCOL = "examples.oracle.reference"  # all that a port may import of the oracle


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


SOURCES = {
    module_name(path): ast.parse(path.read_bytes())
    for path in [ROOT / "fruitfly.py", *(ROOT / "examples").rglob("*.py")]
    if "tests" not in path.relative_to(ROOT).parts
}


def room(module):
    return module.removeprefix("examples.").split(".")[0]


def imports(module):
    """Each (module, name) that a module imports, inside functions too. The name may be empty."""
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = module.split(".")[: -node.level] if node.level else []
            source = ".".join([*package, *filter(None, [node.module])])
            for alias in node.names:
                whole = f"{source}.{alias.name}"
                yield (whole, "") if whole in SOURCES else (source, alias.name)


def ours(module):
    return {source for source, _ in imports(module) if source in SOURCES}


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def defined(tree):
    """The names of a file's functions, classes, variables and attributes."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            yield node.name
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            yield getattr(node, "id", None) or getattr(node, "attr", None)


def checks_of_arguments():
    text = (ROOT / "fruitfly.py").read_text(encoding="utf-8")
    [appendix] = [part for part in text.split("\n# === ") if "checking arguments" in part[:40]]
    return set(defined(ast.parse(f"#{appendix}")))


def test_imports_point_down():
    for module in SOURCES:
        for source in ours(module):
            here, there = room(module), room(source)
            points_down = FLOORS.get(there, 3) < FLOORS.get(here, 3)
            has_a_door = (here, there) in DOORS or (here, source) == ("ports", PROTOCOL)
            assert here == there or points_down or has_a_door, f"{module} imports {source}"


def test_imports_make_no_circle():
    order = TopologicalSorter({module: ours(module) for module in SOURCES}).static_order()
    assert set(order) == set(SOURCES)  # a circle is a CycleError, which names it


def test_imports_inside_examples_are_relative():
    for module, tree in SOURCES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and not node.level:
                assert not re.match("(fruitfly_)?examples", node.module), module


def test_no_file_uses_the_private_names_of_another():
    checks = checks_of_arguments()
    named_tuples = {"_asdict", "_replace", "_fields"}
    for module, tree in SOURCES.items():
        attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        borrowed = attributes - set(defined(tree)) - named_tuples - {"_exit"}
        borrowed |= {name for _, name in imports(module)}
        stands_in_for_it = room(module) == "ports" or module == "examples.common.changes"
        allowed = checks if stands_in_for_it else set()
        assert set(filter(is_private, borrowed)) <= allowed, module


def test_every_file_in_common_serves_two_rooms():
    users = {module: {room(module)} for module in SOURCES}
    graph = {module: ours(module) for module in SOURCES}
    for module in reversed(list(TopologicalSorter(graph).static_order())):
        for source in graph[module]:
            users[source] |= users[module]
    for module in SOURCES:
        if room(module) == "common" and not module.endswith("__init__"):
            assert len(users[module] - {"common"}) >= 2, module


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_the_module_imports_only_the_standard_library():
    assert {source.split(".")[0] for source, _ in imports("fruitfly")} <= sys.stdlib_module_names


def test_every_test_is_in_the_one_folder_and_no_folder_is_crowded():
    assert not [module for module in SOURCES if re.search(r"\.(test_|conftest)", module)]
    folders = Counter(module.rpartition(".")[0] for module in SOURCES)
    assert max(folders.values()) <= 20, folders.most_common(1)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "examples").rglob("*.md")]:
        text = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / path if path else page
            assert target.exists(), f"{page} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page} links to {path}#{anchor}"
