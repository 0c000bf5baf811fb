"""Talks to a port, and gives a verdict on one that does not keep to the protocol."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import IO, cast

from ..reference import Json

_LONGEST = 32 * 2**20  # bytes; the full-size reply has about 5 MB


class ProtocolError(Exception):
    """The port cannot be asked anything more."""


class Port:
    """Threads do all the blocking, so that no port can make the checker wait or swell."""

    def __init__(self, command: Sequence[str], extra_bytes: int = 0) -> None:
        self._longest = _LONGEST + extra_bytes  # of one reply
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._requests: Queue[bytes] = Queue()
        self._lines: Queue[bytes] = Queue(maxsize=1)
        self._said: deque[bytes] = deque(maxlen=8)
        self._start(self._write, self._process.stdin)
        self._start(self._read, self._process.stdout)
        self._listener = self._start(self._listen, self._process.stderr)

    def ask(self, request: Json, timeout: float) -> Json:
        self._requests.put(json.dumps(request).encode() + b"\n")
        try:
            line = self._lines.get(timeout=timeout)
        except Empty:
            raise self._error(
                f"gave no reply in {timeout:g} s. Does it flush each line?"
                " If it is only slow, raise --timeout"
            ) from None
        if not line:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            raise self._error(f"stopped without a reply ({self._ending()})")
        if len(line) == self._longest:
            raise self._error(f"floods its output: {self._longest >> 20} MB with no end of line")
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise self._error(f"replied with something that is not a JSON object: {line[:80]!r}")
        if reply == request:
            raise self._error("echoes its input")
        return reply

    def finish(self, timeout: float = 10) -> None:
        """End the port's input. It must have nothing more to say, and exit with status 0."""
        self._requests.put(b"")
        deadline = time.monotonic() + timeout
        with suppress(Empty):
            if line := self._lines.get(timeout=timeout):
                raise self._error(f"floods its output: more lines than requests, as {line[:80]!r}")
        try:
            self._process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            raise self._error(
                f"did not exit within {timeout:g} s of the end of its input"
            ) from None
        if self._process.returncode:
            raise self._error(f"failed at the end of its input ({self._ending()})")

    def _ending(self) -> str:
        status = self._process.returncode
        if status is None:
            return "it closed its output"
        return f"exit status {status}" + (f", {signal.strsignal(-status)}" if status < 0 else "")

    def kill(self) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # a wrapper script's children too
        self._process.kill()
        self._process.wait()

    def _error(self, what: str) -> ProtocolError:
        self.kill()
        self._listener.join(1)
        said = b"".join(self._said.copy()).decode(errors="replace").rstrip()
        return ProtocolError(f"The port {what}." + (said and f"\nIts last words:\n{said}"))

    @staticmethod
    def _start(work: Callable[[IO[bytes]], None], stream: IO[bytes] | None) -> Thread:
        def guarded() -> None:
            with suppress(OSError), cast(IO[bytes], stream) as opened:
                work(opened)

        thread = Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def _write(self, stream: IO[bytes]) -> None:
        while request := self._requests.get():
            stream.write(request)
            stream.flush()

    def _read(self, stream: IO[bytes]) -> None:
        while line := stream.readline(self._longest):
            self._lines.put(line)
        self._lines.put(b"")

    def _listen(self, stream: IO[bytes]) -> None:
        while line := stream.readline(200):
            self._said.append(line)
