"""Stop a student's code when it has had its time, or is filling the memory.

Python calls a trace function before each line, and that is where the code is stopped. This needs
no thread, signal or second process, so it also works in a notebook that runs in a browser.
"""

from __future__ import annotations

import dis
import functools
import os
import random
import re
import sys
import time
import tracemalloc
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

SECONDS = 10  # for one exercise, in a notebook's check and in the marker alike
_MOST_BYTES = 100 * 2**20
_SLOW = 0.1  # seconds. Measuring memory is costly, so it begins only after this long.
_NOT_THE_STUDENTS = ("<frozen", os.path.dirname(random.__file__), os.path.dirname(__file__))
_LIBRARY = re.compile(r"(site|dist)-packages|\bfruitfly\.py$|\.pyx$")


@functools.cache
def is_students(filename: str) -> bool:
    """Code that is not Python's own, an installed package's, the checker's or fruitfly.py's."""
    return not (filename.startswith(_NOT_THE_STUDENTS) or _LIBRARY.search(filename))


@functools.lru_cache
def _jumps_on_the_spot(code: CodeType) -> bool:
    """In Python 3.10 and 3.11, `while True: pass` never begins another line."""
    if sys.version_info < (3, 10):  # there it does, and tracing opcodes too would lose our _Stop
        return False
    steps = dis.get_instructions(code)
    return any("JUMP" in step.opname and step.argval == step.offset for step in steps)


class _Stop(BaseException):
    """Raised in the student's code. It is no Exception, so only a bare `except:` catches it."""

    def __init__(self, when_dropped: Callable[[], None]) -> None:
        self._when_dropped = when_dropped

    def __del__(self) -> None:
        self._when_dropped()


class Limit:
    """The blocks `with limit:` share `seconds`. Afterwards, `exceeded` says what ran out."""

    def __init__(self, seconds: float) -> None:
        self.exceeded: TimeoutError | MemoryError | None = None
        self.called: dict[CodeType, str] = {}  # with their modules' names, but no library's
        self._seconds_left = seconds
        self._stopped_frame: FrameType | None = None
        self._is_measuring = False
        self._imports = 0  # that are under way. Measuring would make a library's far slower.

    def __enter__(self) -> None:
        self._began = time.monotonic()
        self._debugger = sys.gettrace()
        sys.settrace(self._on_call)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        self._stopped_frame, self._imports = None, 0
        sys.settrace(self._debugger)
        self._stop_measuring()
        self._seconds_left -= time.monotonic() - self._began
        if self._seconds_left < 0:
            self.exceeded = self.exceeded or TimeoutError()
        return isinstance(error, _Stop)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if code.co_name == "_find_and_load":  # importlib begins every import with this
            self._imports += 1
            self._stop_measuring()
            return self._on_import
        is_ours = "fruitfly" in code.co_filename and not self._imports  # an import does no work
        if is_students(code.co_filename) or is_ours:
            self.called[code] = str(frame.f_globals.get("__name__"))
        if not is_students(code.co_filename):
            return None
        frame.f_trace_opcodes = _jumps_on_the_spot(code)
        return self._on_line

    def _on_import(self, frame: FrameType, event: str, argument: object) -> Any:
        self._imports -= event == "return"
        return self._on_import

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        seconds = time.monotonic() - self._began
        if seconds > self._seconds_left:
            self.exceeded = self.exceeded or TimeoutError()
        elif seconds > _SLOW and not self._imports and self._bytes_taken() > _MOST_BYTES:
            self.exceeded = MemoryError()
        if self.exceeded and event in ("line", "opcode"):
            self._stopped_frame = frame
            raise _Stop(self._trace_again)
        return self._on_line

    def _bytes_taken(self) -> int:
        if not tracemalloc.is_tracing():
            tracemalloc.start()
            self._is_measuring = True
        return tracemalloc.get_traced_memory()[0] if self._is_measuring else 0

    def _stop_measuring(self) -> None:
        if self._is_measuring:
            tracemalloc.stop()
            self._is_measuring = False

    def _trace_again(self) -> None:
        """Python turns off a trace function that raises. If `except:` drops our _Stop, we go on.

        The next line then comes after that `except:`, so the next _Stop gets further out.
        """
        if self._stopped_frame:
            sys.settrace(self._on_call)
            self._stopped_frame.f_trace = self._on_line
