"""What a script says to its user: progress, notes and one-line errors."""

from __future__ import annotations

import argparse
import io
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TextIO

ERRORS = (OSError, ValueError, MemoryError)  # the user can mend these, and needs no traceback
INTERRUPTED = 130  # the exit status after Ctrl-C


def note(message: str) -> None:
    """Say something that is not a result."""
    _say(f"{message}\n")


def _say(text: str) -> None:
    """Standard error may be closed or full, and that must not cost the user the work."""
    if sys.stderr is None:
        return
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    """Let what is written go nowhere. Else Python fails again while it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


class Progress:
    """Time left, on standard error, once work has run for two seconds."""

    def __init__(self, label: str, total: float) -> None:
        self._label, self._total = label, total
        self._start = time.monotonic()
        self._due = self._start + 2

    def update(self, done: float) -> None:
        now = time.monotonic()
        if now < self._due or not done:
            return
        if self._total:
            left = (now - self._start) * max(0, self._total - done) / done
            line = f"{self._label}: {min(1, done / self._total):.0%}, {left:.0f} s left"
        else:
            line = f"{self._label}: {now - self._start:.0f} s so far"
        if _is_watched():  # the next thing printed starts by writing over it
            _say(line.ljust(40) + "\r")
            self._due = now + 0.25
        else:
            note(line)
            self._due = now + 15

    def close(self) -> None:
        if _is_watched():
            _say(" " * 60 + "\r")


def table_text(text: str) -> str:
    """Text for a cell of a Markdown table, where a file's name must not become markup."""
    return re.sub(r"[\\|<>&*_`\[\]]", r"\\\g<0>", " ".join(text.split()))


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see --help)\n")


def run(command: Callable[[], int | None]) -> int:
    """Run a script's work with UTF-8 output, and turn its errors into one line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with _stopping_as_for_ctrl_c():
            status = command() or 0
        print(end="", flush=True)
        return status
    except KeyboardInterrupt:
        note("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _silence(sys.stdout)
        return 141
    except ERRORS as error:
        report(error)
        return 1


@contextmanager
def _stopping_as_for_ctrl_c() -> Iterator[None]:
    """Treat `kill` and a closed terminal as Ctrl-C. What nohup has us ignore stays ignored."""
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    stops = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    if threading.current_thread() is not threading.main_thread():  # only that one may set them
        stops = []
    for stop in stops:
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)


def attempt(step: Callable[..., object], *arguments: object) -> bool:
    """Run a step whose failure should not stop the later ones, and return whether it worked."""
    try:
        step(*arguments)
    except BrokenPipeError:  # nobody is listening any more
        raise
    except ERRORS as error:
        report(error)
        return False
    return True


def report(error: BaseException) -> None:
    """Say what went wrong, in one line."""
    if isinstance(error, MemoryError):
        note("error: out of memory; use a smaller vocabulary or fewer KCs")
    elif isinstance(error, OSError) and error.filename:
        note(f"error: {error.filename}: {error.strerror}")
    else:
        note(f"error: {error}")
