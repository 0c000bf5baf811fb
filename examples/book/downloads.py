"""What the site needs from others: Pyodide, the wheels that Jupyter runs on, and the typefaces.

The user's own npm and pip fetch them, so that mirrors, proxies and certificates work as they
have been set up. pins.json gives each file's version and SHA-256.
"""

from __future__ import annotations

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..common.console import note
from ..common.writing import write_whole


class Pin(NamedTuple):
    tool: str  # "npm" or "pip"
    version: str
    file: str
    sha256: str


PINS = {
    name: Pin(tool, **pin)
    for tool, pins in json.loads(Path(__file__).with_name("pins.json").read_bytes()).items()
    for name, pin in pins.items()
}


class Unavailable(Exception):
    """Something that a part of the site needs is not to be had. The rest can be built."""


class Downloads:
    """A folder that keeps the pinned files from one build to the next."""

    def __init__(self, folder: Path, offline: bool = False) -> None:
        self._folder = folder
        self._offline = offline

    def get(self, names: Iterable[str]) -> dict[str, Path]:
        """The files of these packages, which all come by the same tool."""
        paths = {name: self._folder / PINS[name].file for name in names}
        missing = [name for name, path in paths.items() if not _is_pinned(path, name)]
        if missing and self._offline:
            raise Unavailable(f"{self._folder} has no whole copy of {PINS[missing[0]].file}")
        if missing:
            self._fetch(missing)
        return paths

    def _fetch(self, names: list[str]) -> None:
        tool = PINS[names[0]].tool
        note(f"fetching {', '.join(names)} with {tool}, to keep in {self._folder}")
        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            command = _npm(names, scratch) if tool == "npm" else _pip(names, scratch)
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if done.returncode:
                errors = [line for line in done.stderr.splitlines() if "err" in line.lower()]
                raise Unavailable(f"{tool} failed: {' '.join(errors[:2] or [done.stderr])}")
            for name in names:
                fetched = Path(scratch, PINS[name].file)
                if not _is_pinned(fetched, name):
                    raise Unavailable(f"{tool} gave a {fetched.name} without the pinned SHA-256")
                with write_whole(self._folder / fetched.name, binary=True) as kept:
                    kept.write(fetched.read_bytes())


def _is_pinned(path: Path, name: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == PINS[name].sha256


def _npm(names: list[str], folder: str) -> list[str]:
    npm = shutil.which("npm")
    if npm is None:
        raise Unavailable("npm is not installed (it comes with Node.js)")
    packages = [f"{name}@{PINS[name].version}" for name in names]
    return [npm, "pack", "--ignore-scripts", "--pack-destination", folder, *packages]


def _pip(names: list[str], folder: str) -> list[str]:
    """The wheels are for Pyodide's Python, whose version 314.0.8 means 3.14."""
    python = PINS["pyodide"].version.partition(".")[0]
    options = ["--no-deps", "--only-binary", ":all:", "--python-version", python, "--dest", folder]
    packages = [f"{name}=={PINS[name].version}" for name in names]
    return [sys.executable, "-m", "pip", "download", *options, *packages]


def unpacked(package: Path, names: Iterable[str]) -> dict[str, bytes]:
    """Some files of an npm package."""
    wanted, found = {f"package/{name}": name for name in names}, {}
    with tarfile.open(package) as archive:
        for member in archive:
            if member.name in wanted and (file := archive.extractfile(member)):
                found[wanted[member.name]] = file.read()
    return found
