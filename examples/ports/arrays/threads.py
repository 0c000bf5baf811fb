"""Work on other cores. The kernels and the unpackers run outside Python's lock."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def read_ahead(blocks: Iterator[str]) -> Iterator[str]:
    """The blocks, with the next one being unpacked while this one is used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, blocks, None)
        while (block := coming.result()) is not None:
            coming = pool.submit(next, blocks, None)
            yield block


def in_batches(
    work: Callable[[Any], list[Any]], items: Sequence[Any], size: int, in_threads: bool
) -> Iterator[Any]:
    """Each item with what `work`, which takes a batch and changes nothing, gives for it."""
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    with ThreadPoolExecutor(2) as pool:  # more threads would mostly wait for that lock
        results = (pool.map if in_threads and len(batches) > 1 else map)(work, batches)
        for batch, its_results in zip(batches, results):
            yield from zip(batch, its_results)
