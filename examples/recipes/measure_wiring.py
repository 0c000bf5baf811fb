"""Measure the learned wiring of rules/hebbian.py, beside drawn wiring and the signs of an SVD.

This needs the extra `paper`.
"""

import sys
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from scipy.linalg import eigh

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import Fly, Wiring, correlate, evaluate, project

from ..common import plots
from ..common.console import Parser, note, run
from ..common.pairs import Pair, add_pairs_arguments, pair_words, pairs_from
from ..common.reporting import print_table, spread
from .fixed_fly import add_corpus_arguments, read_corpus, resized

# Bytes -> KCs and winners. The bytes hold the winners' numbers, or at 400 a bit for each KC.
SIZES = {8: (256, 8), 20: (1024, 16), 88: (2048, 64), 400: (3200, 256)}
C, SEEDS = 20, 3


def learned(X: Any, M: Wiring) -> Wiring:
    """What hebbian.py makes of the wiring M, for the rows of X, but at NumPy's speed."""
    by_pn, M = X.T.copy(), list(M)
    for _ in range(3):
        Y = np.array(project(by_pn, M))
        most_active = np.where(Y.max(axis=0) > 0, Y.argmax(axis=0), -1)
        for j in set(most_active) - {-1}:
            sums = X[most_active == j].sum(axis=0)
            sums[M[j]] += 2**-21  # on a tie, a KC keeps what it has
            M[j] = sorted(np.argsort(-sums, kind="stable")[: len(M[j])].tolist())
    return M


def _svd_signs(X: Any) -> Any:
    """For each word, the signs of its row of U, with the strongest direction first."""
    return eigh(X @ X.T, driver="evd")[1][:, ::-1] > 0


def _agreement(a: Any, b: Any) -> float:
    return float(np.mean(a == b))


def _strongest_kc(fly: Fly, word: str) -> str:
    """The labels of the word's most active KC, with those that it fires most first."""
    _, x, y, _ = fly.trace(word)
    labels = sorted(fly.labels(y.index(max(y))), key=lambda label: -x[fly.pns[label]])
    return ", ".join(labels[:8])


def _rhos(counter: Fly, pairs: list[Pair], shown: list[str]) -> plots.Curves:
    """For each kind of hash and each size, ρ with every seed."""
    X = resized(counter, 0, n=1).inputs(counter.counts)
    signs = _svd_signs(X.astype(np.float32))
    rhos: dict[str, dict[int, list[float]]] = {"drawn": {}, "learned": {}, "signs of an SVD": {}}
    for size, (n, winners) in SIZES.items():
        note(f"{n:,} KCs with {winners} winners, in {size} bytes")
        for seed in range(SEEDS):
            fly = resized(counter, seed, n=n, c=C, h=Fraction(winners, n))
            for name, M in ("drawn", fly.M), ("learned", learned(X, fly.M)):
                fly.rewire(M)
                rhos[name].setdefault(size, []).append(evaluate(fly, pairs).rho)
                for word in shown if (size, seed) == (min(SIZES), 0) else ():
                    print(f"{word}'s strongest KC, {name}: {_strongest_kc(fly, word)}", flush=True)
        bits = dict(zip(counter.counts, signs[:, : 8 * size]))
        rhos["signs of an SVD"][size] = [correlate(bits, _agreement, pairs).rho]
    return rhos


def main() -> None:
    parser = Parser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="text files for the fly to learn from")
    add("--pairs", required=True, metavar="FILE", help="rated pairs")
    add("--show", action="append", default=[], metavar="WORD", help="label its strongest KC")
    add("--picture", type=Path, metavar="FILE.svg", help="draw ρ against the bytes")
    add_corpus_arguments(parser)
    add_pairs_arguments(parser)
    args = parser.parse_args()
    if args.picture:
        plots.check_picture(args.picture)
    pairs = pairs_from(args.pairs, args)
    counter = read_corpus(args, keep=pair_words(pairs) | {*args.show})
    if unknown := [word for word in args.show if word not in counter]:
        raise ValueError(f"unknown word {unknown[0]!r}: it is not in the corpus")
    rhos = _rhos(counter, pairs, args.show)
    rows = [[f"{size}", *(spread(line[size]) for line in rhos.values())] for size in rhos["drawn"]]
    print_table([["bytes", *rhos], *rows])
    if args.picture:
        plots.curves(args.picture, {"bytes per word": rhos}, "ρ with people's ratings")


if __name__ == "__main__":
    sys.exit(run(main))
