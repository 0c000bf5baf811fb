"""HAL, the Hyperspace Analogue to Language (Lund & Burgess 1996).

Count a window of ten words, the nearer the heavier; keep the contexts that vary
most; compare words by Euclidean distance.
"""

from collections.abc import Iterable, Iterator

from fruitfly import Counts

from ..contexts import Observation, pairs_within, tally
from ..vectors import Vectors, at_least, dense, transpose, unit


def ramped_window(tokens: Iterable[str], size: int = 10) -> Iterator[Observation]:
    """w = size + 1 - distance. "_ cat" is a cat after the target, "cat _" one before it.

    The slides write 10 - distance, but their example needs 11 - distance:

    >>> dog = tally(ramped_window("the dog barked at the cat".split()))["dog"]
    >>> dog["_ barked"], dog["_ cat"], dog["the _"]
    (10, 7, 10)
    """
    for word, later, distance in pairs_within(tokens, size):
        yield word, {f"_ {later}": size + 1 - distance}
        yield later, {f"{word} _": size + 1 - distance}


def most_varied(counts: Counts, keep: int) -> list[str]:
    """The `keep` columns of highest variance, which is the mean of x² less the mean squared.

    >>> most_varied({"dog": {"the": 9, "bark": 4}, "cat": {"the": 8, "run": 2}}, keep=2)
    ['bark', 'run']
    """
    at_least(1, keep=keep)
    columns, N = transpose(counts), len(counts)

    def variance(context: str) -> float:
        values = columns[context].values()
        return sum(x * x for x in values) / N - (sum(values) / N) ** 2

    return sorted(columns, key=variance, reverse=True)[:keep]


def hal(tokens: Iterable[str], size: int = 10, keep: int = 200) -> Vectors:
    """Word vectors, for `measures.euclidean`. A word with no kept context has none.

    They are scaled to length 1, a step that the slides omit. Without it, distance
    mostly measures how frequent the two words are.

    >>> vectors = hal("one cat sleeps one dog sleeps".split(), size=1)
    >>> vectors["cat"] == vectors["dog"]
    True
    """
    counts = tally(ramped_window(tokens, size))
    rows = dense(counts, most_varied(counts, keep))
    return {word: unit(row) for word, row in rows.items() if any(row)}
