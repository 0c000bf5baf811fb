"""The test of Dasgupta, Stevens & Navlakha (2017), on MNIST's digits. It needs NumPy."""

import gzip
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import SplitMix64, connect, project

from ..common.console import Parser, run
from ..common.corpus import DAMAGE
from ..common.reporting import print_table, spread

PIXELS, KCS, LENGTH = 784, 7840, 4  # a hash's length is its winners, or its projections
STEP, QUERIES, SEEDS = 10, 1000, 5


def hashes(digits: Any, seed: int) -> Iterator[tuple[str, Any]]:
    """As in the authors' program, every sum is shifted at random and counted in whole steps."""
    rng = np.random.default_rng(seed)
    sums = digits @ rng.standard_normal((PIXELS, LENGTH))
    yield "Gaussian projections", (sums + rng.uniform(0, STEP, LENGTH)) // STEP

    M = connect(PIXELS, KCS, PIXELS // 10, SplitMix64(seed))
    sums = np.array(project(digits.T.copy(), M)).T  # each x_i is a pixel of all the digits at once
    y = np.floor((sums + rng.uniform(0, STEP, KCS)) / STEP)
    wins = np.zeros(y.shape, bool)
    np.put_along_axis(wins, np.argpartition(-y, LENGTH)[:, :LENGTH], True, axis=1)
    used = wins.any(axis=0)  # a KC that never wins changes no distance
    yield "the fly, whose winners keep their values", y[:, used] * wins[:, used]
    yield "the fly, with winners as bits", wins[:, used].astype(float)


def nearest(points: Any) -> Any:
    """For each of the first points, the nearest 2% of the others by Euclidean distance."""
    distances = (points**2).sum(axis=1) - 2 * points[:QUERIES] @ points.T  # less a constant a row
    np.fill_diagonal(distances, np.inf)
    return np.argsort(distances, kind="stable")[:, : len(points) // 50]


def average_precision(true: Any, found: Any) -> float:
    """The precision at each true neighbour that is found, averaged.
    >>> average_precision(true=[7, 8, 9, 10], found=[7, 1, 2, 9])  # the mean of 1/1 and 2/4
    0.75
    """
    ranks = 1 + np.flatnonzero(np.isin(found, true))
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks)) if len(ranks) else 0.0


def main() -> None:
    parser = Parser(description=__doc__, allow_abbrev=False)
    parser.add_argument("images", type=Path, help="MNIST's t10k-images-idx3-ubyte.gz")
    content = parser.parse_args().images.read_bytes()
    with suppress(*DAMAGE):  # it may be unpacked already, and the check below names any fault
        content = gzip.decompress(content)
    if content[:4] != b"\0\0\x08\x03":
        raise ValueError("this needs MNIST's images, in their own IDX format")
    digits = np.frombuffer(content, np.uint8, offset=16).reshape(-1, PIXELS).astype(float)
    digits = np.random.default_rng(0).permutation(100 * digits / digits.mean(axis=1, keepdims=True))
    true = nearest(digits)
    scores: dict[str, list[float]] = {}
    for seed in range(SEEDS):
        for name, points in hashes(digits, seed):
            precisions = list(map(average_precision, true, nearest(points)))
            scores.setdefault(name, []).append(float(np.mean(precisions)))
    print_table([["hash", "precision"], *([name, spread(scores[name], ".1%")] for name in scores)])


if __name__ == "__main__":
    sys.exit(run(main))
