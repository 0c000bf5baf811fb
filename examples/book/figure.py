"""The numbers of the site's one figure: the paper's cat, on its way through a very small fly."""

from __future__ import annotations

from typing import Any

import fruitfly


def cat() -> dict[str, Any]:
    """What web/figure.html draws. These are the inputs of the module's examples for §5.1.

    >>> cat()["winners"]
    [0, 1]
    """
    counts = [15, 5, 0, 0]
    M = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
    x = fruitfly.flatten(counts)
    y = fruitfly.project(x, M)
    winners = fruitfly.winner_takes_all(y, h=0.333)
    contexts = ["meow", "run", "piano", "…"]
    return {"contexts": contexts, "counts": counts, "x": x, "M": M, "y": y, "winners": winners}
