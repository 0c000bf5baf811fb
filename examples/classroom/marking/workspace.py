"""The temporary copy in which a submission runs. confinement.py keeps it there."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import downloads, kit

# A file may be checked where it lies, even in a folder of downloads. Its nearest neighbours do.
MOST_FILES, MOST_MEGABYTES = 1000, 50
_NEVER_COPIED = re.compile(r"\..*|__pycache__|__MACOSX|node_modules|site-packages")
_CLASS_TEXT = Path(__file__).resolve().parents[3] / "text.txt"  # if this code is in a handout


class Belongings(NamedTuple):
    """All that one student handed in."""

    folders: list[Path]
    loose: dict[str, Path]  # by the names that the student gave them


def leads_out(path: Path, folder: Path) -> bool:
    """Whether it is a link to something that is not in this folder."""
    return not Path(os.path.realpath(path)).is_relative_to(folder.resolve())


def is_an_environment(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def is_our_solution(path: Path) -> bool:
    """A student's own solutions.py is not: it is elsewhere, and lacks the marks that ours has."""
    if re.fullmatch(r"solutions2?\.py", path.name):
        has_marks = path.is_file() and re.search(rb"# BEGIN\sSOLUTION", path.read_bytes())
        return path.parent.name == "classroom" or bool(has_marks)
    return path.parent.name in ("marking", "rubrics") and path.match("mistakes*.txt")


def fill(copy: Path, path: Path, belongings: Belongings) -> tuple[Path, bool]:
    """Copy the student's files, and put the handout round them.

    Returns where `path` is in the copy, and whether all of the files could be copied.
    """
    folder = next((folder for folder in belongings.folders if path.is_relative_to(folder)), None)
    target = copy / (path.relative_to(folder) if folder else downloads.own_names(path.name)[-1])
    handout = {**kit.files(), "text.txt": _CLASS_TEXT}
    for name, source in handout.items():
        _copy(source, target.parent / name)
    is_whole, room = True, MOST_MEGABYTES * 2**20
    for count, (name, source) in enumerate(_nearest_first(folder, belongings.loose)):
        if count == MOST_FILES:
            is_whole = False
            break
        with contextlib.suppress(OSError):  # a file that cannot be read could not be used either
            if source == path:
                continue
            if source.stat().st_size > room:
                is_whole = False
            elif not is_our_solution(source):
                room -= source.stat().st_size
                _copy(source, copy / name)
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, target)
    return target, is_whole


def _copy(source: Path, target: Path) -> None:
    if source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def _nearest_first(root: Path | None, loose: dict[str, Path]) -> Iterator[tuple[str, Path]]:
    """The loose files, and then those in the folder, level by level and with the code first."""
    yield from loose.items()
    waiting = deque([root] if root else [])
    while root and waiting:
        for parent, folders, names in os.walk(waiting.popleft()):
            for name in sorted(names, key=lambda name: (not name.endswith(".py"), name)):
                if not (_NEVER_COPIED.fullmatch(name) or leads_out(Path(parent, name), root)):
                    yield os.path.relpath(Path(parent, name), root), Path(parent, name)
            inside = [Path(parent, f) for f in sorted(folders) if not _NEVER_COPIED.fullmatch(f)]
            waiting += [f for f in inside if not (f.is_symlink() or is_an_environment(f))]
            break
