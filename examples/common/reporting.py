"""How the measuring scripts print their progress and their results."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import TypeVar

from .console import Progress, table_text

_Item = TypeVar("_Item")


def with_progress(label: str, items: Sequence[_Item]) -> Iterator[_Item]:
    """The items of a loop. If it is a long one, standard error shows the time that is left."""
    progress = Progress(label, len(items))
    for done, item in enumerate(items):
        progress.update(done)
        yield item
    progress.close()


def spread(values: Sequence[float], form: str = ".3f") -> str:
    """A figure's mean over the seeds, and its range if they differ.

    >>> spread([0.2, 0.3, 0.7], ".0%"), spread([0.25])
    ('40% (20% to 70%)', '0.250')
    """
    mean, low, high = (format(x, form) for x in (fmean(values), min(values), max(values)))
    return mean if low == high else f"{mean} ({low} to {high})"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """A Markdown table that also lines up in a terminal. The first row is its header.

    >>> print_table([["word", "legs"], ["cat", "4"]])
    | word | legs |
    | ---- | ---- |
    | cat  | 4    |
    """
    header, *body = [[table_text(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *body)]
    for row in [header, ["-" * width for width in widths], *body]:
        print(f"| {' | '.join(cell.ljust(width) for cell, width in zip(row, widths))} |")
