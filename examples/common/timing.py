"""What a piece of work costs, in CPU time and memory."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any


def seconds(work: Callable[..., object], *args: Any) -> float:
    """CPU time, which a busy machine disturbs less than it does the clock."""
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def peak_memory(of_children: bool = False) -> str:
    if sys.platform == "win32":
        return "not measured on Windows"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    whose = resource.RUSAGE_CHILDREN if of_children else resource.RUSAGE_SELF
    return f"{resource.getrusage(whose).ru_maxrss * unit / 1e6:,.0f} MB"
