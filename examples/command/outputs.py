"""The files that the command writes, and the ones that it will not replace."""

from __future__ import annotations

import itertools
import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from fruitfly import Fly

from ..common.console import ERRORS, INTERRUPTED, note, report
from ..common.corpus import DAMAGE, unpacked
from ..common.writing import check_output, first_bytes, is_stream, write_whole
from .exports import is_export, write_export
from .flies import ZIP
from .options import Options


class _Taken(Exception):
    """Another command has written this file, or is just doing so."""


class Outputs:
    """Made before the work, so that no file is lost to a slip, or to another command."""

    def __init__(self, options: Options) -> None:
        targets = self._targets = options.targets
        self._load, self._rules = options.lesson.load, options.rules
        self._inputs = [*options.lesson.files, options.asked.pairs, options.rules]
        paths = {"--archive": targets.archive, "--save": targets.save, "--export": targets.export}
        self._paths = {flag: path for flag, path in paths.items() if path}
        self._stamps = {path: _stamp(path) for path in self._paths.values()}

    # === Before the work =====================================================

    def check_stores(self) -> None:
        save, archive = self._targets.save, self._targets.archive
        if save:
            check_output(save, "a stored fly", lambda _: self._is_fly("--save"), self._inputs)
        if archive:
            others = [*self._inputs, save]
            check_output(archive, "a stored fly", lambda _: self._is_fly("--archive"), others)

    def check_export(self, fly: Fly) -> None:
        if self._targets.export:
            others = [*self._inputs, self._load, self._targets.save, self._targets.archive]
            check_output(self._targets.export, "an export", lambda p: is_export(p, fly), others)

    def _is_fly(self, flag: str) -> bool:
        """Whether the flag's file is a stored fly. One that would be lost there is refused."""
        path = self._paths[flag]
        is_loaded = bool(self._load) and _stamp(path) == _stamp(str(self._load))
        kind = _kind_of_fly(Path(path)) or ("JSON" if is_loaded else None)  # loading will tell
        new_kind = "JSON" if flag == "--save" else "frozen" if self._targets.frozen else "whole"
        if kind is None or self._targets.replace or (kind, flag) == ("frozen", "--archive"):
            return kind is not None
        if new_kind == "frozen":
            why = "it holds a whole fly, and a frozen one cannot learn; name another file"
        elif not is_loaded:
            why = f"it holds another fly; go on from that with --load {shlex.quote(path)}"
        elif kind != new_kind:
            why = f"{flag} would store it in another format; name another file"
        else:
            return True
        raise ValueError(f"will not overwrite {path}: {why}, or add --replace")

    # === After it ============================================================

    def write_all(self, fly: Fly, finished: bool) -> int:
        """Store and export as asked, and return an exit status. Files come before pipes."""
        status = 0
        for flag in sorted(self._paths, key=lambda flag: is_stream(self._paths[flag])):
            path = self._paths[flag]
            try:
                written = self._write(fly, flag, finished)
            except KeyboardInterrupt:
                note(f"interrupted: {path} was not written")
                status = INTERRUPTED
            except BrokenPipeError:  # nobody is listening any more
                raise
            except ERRORS as error:
                report(error)
                note(f"{path} was not written")
                status = status or 1
            else:
                if written != path:
                    self._say_where(flag, written, finished)
                    status = status or 1
        return status

    @contextmanager
    def rescuing(self, fly: Fly) -> Iterator[None]:
        """After a faulty rule no hash would be true, but the counts are, so they are stored."""
        try:
            yield
        except ERRORS:  # nothing has been read
            raise
        except Exception:
            self._paths.pop("--export", None)
            self._targets = self._targets._replace(frozen=False)
            self.write_all(fly, finished=False)
            raise

    def _write(self, fly: Fly, flag: str, finished: bool) -> str:
        """Unfinished work replaces nothing, and no fly replaces one that has come meanwhile."""
        target = self._paths[flag]
        if is_stream(target) or (finished and (flag == "--export" or self._targets.replace)):
            with write_whole(target, binary=True) as file:
                self._fill(file, fly, flag)
            return target
        beside = _beside(target, "other" if finished else "interrupted")
        path = target if finished else next(beside)
        while True:
            try:
                with ExitStack() as lock, write_whole(path, binary=True) as file:
                    self._fill(file, fly, flag)
                    file.flush()
                    os.fsync(file.fileno())  # so that the lock is held for an instant only
                    _claim(path, self._stamps.get(path), lock)
                return path
            except _Taken:
                path = next(beside)

    def _fill(self, file: IO[bytes], fly: Fly, flag: str) -> None:
        if flag == "--export":
            write_export(fly, file, self._paths[flag])
        elif flag == "--save":
            file.write(json.dumps(fly.state(), separators=(",", ":")).encode())
        else:
            from ..ports.archive import write_archive

            write_archive(fly, file, self._targets.frozen, is_stream(self._paths[flag]))

    def _say_where(self, flag: str, path: str, finished: bool) -> None:
        target = self._paths[flag]
        if finished:
            note(f"another command has stored a fly in {target} meanwhile, so this one is {path}")
            return
        note(f"wrote what the fly has learned so far to {path}, and left {target} alone")
        if flag == "--save" or (flag == "--archive" and not self._targets.frozen):
            rules = ["--rules", self._rules] if self._rules else []
            flags = shlex.join(["--load", path, *rules, flag, target, "--replace"])
            note(f"to go on with the rest of the text: fruitfly REST.txt {flags}")


def _kind_of_fly(path: Path) -> str | None:
    if first_bytes(path).startswith(ZIP):
        from ..ports.archive import is_frozen

        with suppress(ValueError):
            return "frozen" if is_frozen(path) else "whole"
        return None
    with suppress(*DAMAGE), open(path, "rb") as file:
        text = unpacked(file)
        if re.match(
            r'\ufeff?\s*{\s*"format"\s*:\s*"fruitfly"', text.read(99).decode(errors="ignore")
        ):
            return "JSON" if text is file else "compressed JSON"
    return None


def _stamp(path: str) -> tuple[int, ...] | None:
    """It changes whenever the file does."""
    with suppress(OSError):
        status = os.stat(path)
        return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
    return None


def _claim(path: str, stamp: tuple[int, ...] | None, lock: ExitStack) -> None:
    """Keep other commands away until our draft has taken the file's place."""
    folder = Path(f"{Path(path).resolve()}.lock")  # only one command can make it
    try:
        folder.mkdir()
    except FileExistsError:
        raise _Taken from None
    lock.callback(folder.rmdir)
    if _stamp(path) not in (stamp, None):
        raise _Taken


def _beside(path: str, label: str) -> Iterator[str]:
    """Free names, such as fly.interrupted.json and fly.interrupted-2.json."""
    stem, suffix = os.path.splitext(path)
    numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (f"{stem}.{label}{number}{suffix}" for number in numbers)
    return (name for name in names if not os.path.lexists(name))
