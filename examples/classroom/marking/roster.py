"""Find the students in a folder of submissions, and the files that hold each one's work."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import downloads
from .downloads import CODE, Name
from .labs import Lab
from .workspace import Belongings, is_an_environment, is_our_solution, leads_out

_CLASSROOM = Path(__file__).parents[1]
# What computers leave behind, and what an earlier marking wrote.
_CLUTTER = re.compile(
    r"\..*|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|submission_metadata\.yml"
    r"|.*\.csv|.*-feedback(-\d+)?"
)
_LIBRARIES = {"fruitfly_examples", "site-packages", "node_modules", "build"}
UNPACK = "unpack the zip into a folder of the same name, and mark again"
_LINK = "{} is a link, which the marker does not follow"


class Student(NamedTuple):
    name: str
    home: Path  # the file or folder that was handed in
    files: list[Path]  # that may hold the answers, the likeliest first
    belongings: Belongings
    notes: list[str]


def students(folder: Path, lab: Lab) -> list[Student]:
    """One for each student in it, even if they handed in nothing to mark."""
    if _is_a_copy_of_ours(folder):
        return [one_student(folder, lab)]
    by_student: dict[str, dict[Path, Name]] = {}
    for entry, name in downloads.names(folder).items():
        is_clutter = not name.system and _CLUTTER.fullmatch(entry.name)
        if not (is_clutter or is_an_environment(entry)):
            by_student.setdefault(name.student, {})[entry] = name
    found: list[Student] = []
    for entries in by_student.values():
        groups = {entry: _group(entry, lab) for entry, name in entries.items() if not name.system}
        found += [student for group in groups.values() for student in group]
        rest = {entry: name for entry, name in entries.items() if not groups.get(entry)}
        student = _student(rest, lab) if rest else None
        # monday.zip beside monday/ is nobody.
        if student and (student.files or not any(groups.values())):
            found.append(student)
    return found


def _student(entries: dict[Path, Name], lab: Lab) -> Student:
    """The one who handed in these files and folders."""
    latest = downloads.last_attempt(entries)
    links = [entry for entry in latest if entry.is_symlink()]
    folders = [one_student(e, lab) for e in latest if e.is_dir() and e not in links]
    loose = [entry for entry in latest if entry.is_file() and entry not in links]
    code = [path for path in loose if CODE.search(path.name)]
    replaced = []
    if any(name.system for name in entries.values()):
        code = [path for path in code if b"class Fly:" not in _content(path)]
        answers = [path for path in code if _defines_an_exercise(path, lab)]
        code = downloads.last_uploads(answers) if answers else code
        replaced = [path for path in answers if path not in code]
    replaced += [entry for entry in entries if entry not in latest and _can_be_work(entry)]

    files = [*code, *(path for folder in folders for path in folder.files)]
    notes = [note for folder in folders for note in folder.notes]
    notes += [_LINK.format(link.name) for link in links]
    notes += [f"an earlier attempt does not count: {path.name}" for path in replaced]
    if not files and any(map(_is_a_zip, loose)):
        notes.append(UNPACK)
    home = [*(folder.home for folder in folders if folder.files), *code, *latest][0]
    belongings = Belongings([folder.home for folder in folders], downloads.by_own_name(loose))
    name = entries[home].student if entries[home].system else home.name
    return Student(name, home, files, belongings, notes)


def one_student(home: Path, lab: Lab) -> Student:
    """The one who handed in just this file or folder."""
    if not home.is_dir():
        return Student(home.name, home, [home], _beside(home, lab), [])
    entries = list(_entries(home))
    code = [p for p in entries if CODE.search(p.name) and p.is_file() and not p.is_symlink()]
    files = [path for path in code if not _came_with_the_project(path) and _has_answers(path, lab)]
    files.sort(key=lambda path: (not _has_our_name(path, lab), path))
    notes = [_LINK.format(path.name) for path in entries if leads_out(path, home)]
    if not files and any(map(_is_a_zip, entries)):
        notes.append(UNPACK)
    return Student(home.resolve().name, home, files, Belongings([home], {}), notes)


def _beside(path: Path, lab: Lab) -> Belongings:
    """A file that is checked by itself has its folder's files, unless it lies among classmates'."""
    folder = path.absolute().parent
    if downloads.is_signed(path.name, folder.name) and not _is_a_copy_of_ours(folder):
        names = downloads.names(path.parent)
        own = [entry for entry in names if names[entry].student == names[path].student]
        others = [e for e in names if e not in own and downloads.is_signed(e.name, folder.name)]
        files = [file for entry in others for file in [entry, *entry.glob("*")]]
        if any(CODE.search(file.name) and _defines_an_exercise(file, lab) for file in files):
            return _student({entry: names[entry] for entry in own}, lab).belongings
    return Belongings([path.parent], {})


def _group(folder: Path, lab: Lab) -> list[Student]:
    """Those in a folder such as monday/, with ada.py and bob/lab1.py. Empty if it is just one's."""
    if folder.is_symlink() or not folder.is_dir():
        return []
    if _is_a_copy_of_ours(folder) or (folder / ".git").exists():
        return []
    if len({name.student for name in downloads.names(folder).values() if name.system}) > 1:
        return students(folder, lab)
    whole, by_owner = one_student(folder, lab), dict[str, list[Path]]()
    for path in whole.files:
        entry = folder / path.relative_to(folder).parts[0]
        owner = downloads.plain_name(entry) if downloads.is_signed(entry.name, folder.name) else ""
        by_owner.setdefault(owner, []).append(path)
    if len(by_owner) < 2:
        return []
    if "" not in by_owner:
        return students(folder, lab)
    # A file that bears no name may be the folder's own student's, and may need all of the folder.
    if len(by_owner) == 2:
        return [whole._replace(files=files) for files in by_owner.values()]
    others = [s for s in students(folder, lab) if not set(s.files) & set(by_owner[""])]
    return [whole._replace(files=by_owner[""]), *others]


def _is_a_copy_of_ours(folder: Path) -> bool:
    """A clone of the project, or a handout."""
    has_package = (folder / "examples").is_dir() or (folder / "fruitfly_examples").is_dir()
    return has_package and (folder / "fruitfly.py").is_file()


def _entries(home: Path) -> Iterator[Path]:
    """The files and folders in it, at any depth, but no libraries and nothing hidden."""
    for parent, folders, names in os.walk(home):
        folders[:] = [
            name
            for name in folders
            if not (_CLUTTER.fullmatch(name) or name in _LIBRARIES)
            and not is_an_environment(Path(parent, name))
        ]
        yield from (Path(parent, name) for name in [*names, *folders] if not name.startswith("."))


def _is_a_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _can_be_work(entry: Path) -> bool:
    return entry.is_dir() or _is_a_zip(entry) or bool(CODE.search(entry.name))


def _came_with_the_project(path: Path) -> bool:
    """fruitfly.py and solutions.py define the exercises' functions too, and earn nobody marks."""
    if path.name == "fruitfly.py":
        return b"class Fly" in _content(path)
    if is_our_solution(path):
        return True
    for folder in path.parents:
        if folder.name == "examples" and _is_a_copy_of_ours(folder.parent):
            is_a_tool = (_CLASSROOM / path.name).exists() and "exercises" not in path.name
            is_a_key = path.name.startswith(("solutions", "test_"))  # a handout has none of these
            return path.parent.name != "classroom" or is_a_tool or is_a_key
    return False


def _has_our_name(path: Path, lab: Lab) -> bool:
    """As it was handed out, or with something added, as in `Copy of lab1 (2).ipynb`."""
    ours = rf"(copy[ _]of[ _])*({Path(lab.file).stem}|lab ?{lab.number})(?!\d)"
    return bool(re.match(ours, path.name.lower()))


def _has_answers(path: Path, lab: Lab) -> bool:
    return _has_our_name(path, lab) or _defines_an_exercise(path, lab)


def _defines_an_exercise(path: Path, lab: Lab) -> bool:
    defines_one = rf"def ({'|'.join(lab.names)})\b".encode()
    text = _content(path).replace(b"\0", b"")  # a file in UTF-16 must be found, to be reported
    return bool(re.search(defines_one, text))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""
