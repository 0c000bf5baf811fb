"""Time and peak memory of fruitfly.py at the paper's size."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from examples import cli
from fruitfly import PAPER, Fly, most_frequent


def seconds(work: Callable[..., object], *args: Any) -> float:
    """CPU time, which a busy machine disturbs less than it does the clock."""
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def peak_memory() -> str:
    if sys.platform == "win32":
        return "not measured on Windows"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6:,.0f} MB"


def grow(fly: Fly, vocabulary: list[str]) -> None:
    """Give every word its PN now, so that growing is timed apart from counting."""
    fly.observe("(growth)", dict.fromkeys(vocabulary, 1))


def main() -> None:
    parser = cli.Parser(description=__doc__)
    parser.add_argument("corpus", nargs="+", metavar="CORPUS")
    files = parser.parse_args().corpus
    vocabulary = most_frequent(cli.read_tokens(files, label="finding words"), 10000)
    fly = Fly(**PAPER, vocabulary=vocabulary)
    growing = seconds(grow, fly, vocabulary)
    print(f"growing from 50 to {fly.m:,} PNs: {growing:.1f} s", flush=True)

    tokens, read, spent = cli.read_tokens(files), 0, 0.0
    while block := list(islice(tokens, 100000)):
        spent += seconds(fly.read, block)
        read += len(block)
        if read in (10**5, 10**6, 10**7):
            print(f"counting the first {read:,} tokens: {spent:.1f} s", flush=True)
    print(f"counting all {read:,} tokens: {spent / read * 1e6:.1f} s per million")

    sample = vocabulary[::50]
    hashing = sum(seconds(fly.hash, word) for word in sample)
    print(f"hashing: {hashing / len(sample) * 1000:.0f} ms per word")
    print(f"peak memory: {peak_memory()}")


if __name__ == "__main__":
    sys.exit(cli.run(main))
