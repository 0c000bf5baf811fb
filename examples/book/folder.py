"""Writing the site, so that a new build replaces the last one and nothing else."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

RECORD = ".book"  # a built site lists its files in here


def check_folder(folder: Path) -> None:
    """Refuse a folder that holds other things. Hidden ones such as .git may be there."""
    is_in_use = folder.is_file() or any(folder.glob("[!.]*"))
    if is_in_use and not (folder / RECORD).is_file():
        raise ValueError(f"{folder} exists, and is no earlier build: name a new folder")


def write_folder(folder: Path, files: Mapping[str, str | bytes]) -> int:
    """Write the files, remove those that only the last build had, and return the bytes written."""
    record = folder / RECORD
    earlier = set(record.read_text(encoding="utf-8").splitlines()) if record.exists() else set()
    folder.mkdir(parents=True, exist_ok=True)
    _list(record, earlier | set(files))  # an interrupted build can then be run again
    size = 0
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        size += (folder / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
    for name in earlier - set(files):
        if folder.resolve() in (folder / name).resolve().parents:
            (folder / name).unlink(missing_ok=True)
    _list(record, set(files))
    return size


def _list(record: Path, names: set[str]) -> None:
    record.write_bytes("\n".join(sorted(names)).encode())
