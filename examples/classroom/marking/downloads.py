"""Whose is each file in a folder of submissions? Its name tells.

    Canvas       exampleada_LATE_101_9001_exercises-1.py
    Moodle       Ada Example_501_assignsubmission_file/exercises.py, or ..._file_exercises.py
    Blackboard   Lab 1_aexample_attempt_2026-03-02-14-05-59_exercises.py
    otherwise    ada.py, ada.pdf and ada/ are one student's

Canvas builds its names in lib/content_zipper.rb, and Moodle in mod/assign/classes/downloader.php.
Blackboard's source is closed, so its pattern comes from downloads that others have published.
"""

from __future__ import annotations

import functools
import re
from pathlib import Path
from typing import NamedTuple

CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)  # editors and browsers add these
_MOODLE = re.compile(r"(?P<student>.+?)_assignsubmission_[a-z]+(_(?P<own>.*))?")
_BLACKBOARD = re.compile(r"(?P<student>.+?)_attempt_(?P<date>\d{4}(-\d\d){5})(_(?P<own>.+)|\.txt)")
_CANVAS = re.compile(
    r"(?:(?P<name>[\w-]+?)_(?:LATE_|late_)?(?P<user>\d+)|(?:LATE_)?(?P<anon>anon_\w{5}))"
    r"_(?:(?P<number>\d+)_(?P<own>.+)|text\.html|link\.html)"
)
_UPLOADED_AGAIN = re.compile(r"-\d+(?=\.[^.]+$)")  # Canvas makes exercises.py exercises-1.py


class Name(NamedTuple):
    system: str  # empty for a name that no system made
    student: str
    own: str  # the name that the student gave the file
    date: str = ""  # of Blackboard's attempt
    number: int = 0  # that Canvas gave the file, which is higher for a later upload


@functools.cache
def _parse(name: str) -> Name | None:
    if match := _MOODLE.fullmatch(name):
        return Name("Moodle", match["student"], match["own"] or "")
    if match := _BLACKBOARD.fullmatch(name):
        return Name("Blackboard", match["student"], match["own"] or "", date=match["date"])
    if match := _CANVAS.fullmatch(name):
        student = match["anon"] or f"{match['name']}_{match['user']}"
        return Name("Canvas", student, match["own"] or "", number=int(match["number"] or 0))
    return None


def _stem(name: str) -> str:
    return CODE.sub("", name) if CODE.search(name) else Path(name).stem


def plain_name(entry: Path) -> str:
    """Colab saves `Copy of lab1.ipynb` as the script `copy_of_lab1.py`, and they are one work."""
    name = entry.name if entry.is_dir() else _stem(entry.name)
    return name.casefold().replace(" ", "_")


def names(folder: Path) -> dict[Path, Name]:
    """What the name of each file and folder in it says."""
    entries = sorted(folder.iterdir(), key=str)  # in one order, on Windows too
    parsed = {entry: name for entry in entries if (name := _parse(entry.name))}
    if not _can_be_from_canvas([name for name in parsed.values() if name.system == "Canvas"]):
        parsed = {entry: name for entry, name in parsed.items() if name.system != "Canvas"}
    return {
        entry: parsed.get(entry) or Name("", plain_name(entry), entry.name) for entry in entries
    }


def _can_be_from_canvas(found: list[Name]) -> bool:
    """lab_1_2026_ada.py and lab_1_2026_bob.py fit Canvas's pattern, but are not one student's."""
    files = {(name.student, name.number, _stem(name.own)) for name in found}
    two_files_share_a_number = len({file[:2] for file in files}) < len(files)
    is_a_class_of_one = len({name.student for name in found}) == 1 and len(files) > 3
    return not (two_files_share_a_number or is_a_class_of_one)


def handed_in(home: Path) -> dict[Path, Name]:
    """All that came from the same student as this file or folder."""
    try:
        found = names(home.parent)
    except OSError:
        found = {}
    if home not in found:  # such as "."
        return {home: Name("", home.name, home.name)}
    return {entry: name for entry, name in found.items() if name.student == found[home].student}


def last_attempt(entries: dict[Path, Name]) -> list[Path]:
    """Of one student's files and folders, those that no later attempt has replaced."""
    last_date = max(name.date for name in entries.values())
    return [entry for entry, name in entries.items() if name.date == last_date]


def last_uploads(files: list[Path]) -> list[Path]:
    """Of one student's files, those that were not uploaded to Canvas again."""
    by_own_name: dict[object, Path] = {}
    for path in sorted(files, key=_number):
        by_own_name[own_names(path.name)[-1] if _number(path) else path] = path
    return [path for path in files if path in by_own_name.values()]


def _number(path: Path) -> int:
    name = _parse(path.name)
    return name.number if name else 0


def own_names(name: str) -> list[str]:
    """What the student may have called this file, and imported it as."""
    parsed = _parse(name)
    if not parsed or not parsed.own:
        return [name]
    return [parsed.own, _UPLOADED_AGAIN.sub("", parsed.own)] if parsed.number else [parsed.own]


def belongings(home: Path, path: Path) -> tuple[Path | None, dict[str, Path]]:
    """The student's folder that holds `path`, if any, and their loose files by their own names."""
    entries = handed_in(home)
    folder = next((entry for entry in entries if entry in path.parents), None)
    files = sorted((entry for entry in last_attempt(entries) if entry.is_file()), key=_number)
    return folder, {name: entry for entry in files for name in own_names(entry.name)}
