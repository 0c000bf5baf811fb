"""Keep a submission to its own copy, with Python's audit hooks.

Python announces each file that it opens, each process and each connection, and a hook can refuse:
https://docs.python.org/3/library/audit_events.html. That holds against ordinary Python. It does
not hold against compiled code, or code that rewrites the marker in its own process.
"""

from __future__ import annotations

import errno
import inspect
import mimetypes
import os
import re
import sys
import traceback
import zoneinfo
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import CodeType
from typing import Any, NoReturn

from .limits import is_students

_READS = {"os.listdir", "os.scandir", "os.chdir"}
_CHANGES_ONE = """os.remove os.rmdir os.mkdir os.truncate os.chmod os.chown os.chflags os.utime
    os.setxattr os.removexattr sqlite3.connect _winapi.CreateFile""".split()
_CHANGES_TWO = "os.rename os.link os.symlink _winapi.CopyFile2 _winapi.CreateJunction".split()
_PROCESSES = """subprocess.Popen os.system os.exec os.fork os.forkpty os.posix_spawn os.spawn
    os.startfile _winapi.CreateProcess""".split()
_SIGNALS = ["os.kill", "os.killpg", "_winapi.OpenProcess"]
_CONNECTIONS = """socket.connect socket.bind socket.sendto socket.sendmsg socket.getaddrinfo
    socket.gethostbyname socket.gethostbyaddr socket.getnameinfo""".split()
_WATCHED = {"open", *_READS, *_CHANGES_ONE, *_CHANGES_TWO, *_PROCESSES, *_SIGNALS, *_CONNECTIONS}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

_PROJECT = str(Path(__file__).resolve().parents[2])
_LIBRARY = re.compile(r"(site|dist)-packages|(lib-dynload|DLLs|python\d+\.zip)$")
# What libraries keep outside their own folders. Debian moves matplotlib's files.
_THEIR_DATA = [*mimetypes.knownfiles, *zoneinfo.TZPATH, "/dev/urandom"]
_THEIR_DATA += ["/etc/matplotlibrc", "/usr/share/matplotlib"]
_NEEDED_TO_START = re.compile(r"SYSTEMROOT|LD_LIBRARY_PATH|PYTHONHOME|PYTHONUTF8|LANG|LC_\w+")


def libraries() -> list[str]:
    """The folders of sys.path that hold Python's own library or installed packages."""
    return [
        folder
        for folder in sys.path
        if folder == os.path.dirname(os.__file__)
        or _LIBRARY.search(folder)
        or any(Path(folder).glob("*.dist-info"))
    ]


def environment(home: Path) -> dict[str, str]:
    """The variables that a submission sees in the place of the teacher's."""
    return {
        **{name: value for name, value in os.environ.items() if _NEEDED_TO_START.fullmatch(name)},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(home)),
        "PATH": os.defpath,
        **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1"),  # threads take memory
        "MPLBACKEND": "agg",  # a plot's window would wait for ever
    }


def confine(own: str, readable: Sequence[str]) -> list[str]:
    """From now on, this process changes only `own`, and reads only that and `readable`.

    The list that is returned grows by a sentence whenever the student's code is refused.
    """
    refusals: list[str] = []
    own = os.path.realpath(own)
    readable = [form for path in [*readable, *_THEIR_DATA] for form in _forms(path)]
    with_solutions = [_PROJECT, *(os.path.join(path, "fruitfly_examples") for path in readable)]

    def refuse(what: str) -> NoReturn:
        if _student_is_asking():
            refusals.append(f"it was not allowed to {what}")
        raise PermissionError(errno.EACCES, f"a submission may not {what}")

    def check(path: Any, verb: str) -> None:
        if isinstance(path, int):  # a file that is open already
            return
        written, real = forms = _forms(os.fsdecode(path or "."))
        if _within([real], [own]) or written == os.path.abspath(os.devnull):
            return
        if verb != "read" or not _within(forms, readable) or _within(forms, with_solutions):
            refuse(f"{verb} {written}")

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event not in _WATCHED:
            return
        if event == "open":  # an open folder would let later calls name files relative to it
            path, _, flags = args
            check(path, "change" if flags & _WRITING or os.path.isdir(path) else "read")
        elif event in _READS:
            check(args[0], "read")
        elif event in _CHANGES_ONE or event in _CHANGES_TWO:
            for path in args[: 1 if event in _CHANGES_ONE else 2]:
                check(path, "change")
        elif event in _PROCESSES:
            refuse("start a process")
        elif event in _SIGNALS:
            refuse("stop a process")
        elif not _is_for_asyncio():
            refuse("open a connection")

    if sys.platform != "win32":  # multiprocessing calls this, which announces nothing
        import _posixsubprocess

        _posixsubprocess.fork_exec = lambda *args: refuse("start a process")
    sys.addaudithook(hook)
    return refusals


def _forms(path: str | os.PathLike[str]) -> tuple[str, str]:
    """As it is written, and where it leads. Some installers make a library out of links."""
    return os.path.abspath(path), os.path.realpath(path)


def _within(paths: Iterable[str], folders: Iterable[str]) -> bool:
    starts = tuple(os.path.normcase(folder + os.sep) for folder in folders)
    return any(os.path.normcase(path + os.sep).startswith(starts) for path in paths)


def _callers() -> list[CodeType]:
    return [frame.f_code for frame, _ in traceback.walk_stack(inspect.currentframe())]


def _student_is_asking() -> bool:
    """What a library looks for while it is imported, such as fonts, is its own affair."""
    for code in _callers():
        if code.co_filename.startswith("<frozen importlib"):
            return False
        if is_students(code.co_filename) and not code.co_filename.startswith(_PROJECT):
            return True
    return False


def _is_for_asyncio() -> bool:
    """On Windows, `await` needs a pair of sockets that are connected only to each other."""
    return any(code.co_name in ("socketpair", "_fallback_socketpair") for code in _callers())
