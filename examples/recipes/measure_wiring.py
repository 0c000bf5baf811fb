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

from fruitfly import Fly, SplitMix64, connect, correlate, evaluate

from ..common import plots
from ..common.console import Parser, note, run
from ..common.pairs import Pair, add_pairs_arguments, pair_words, pairs_from
from ..common.reporting import print_table, spread
from ..ports.counts import state_in_arrays
from ..ports.engines import engine
from ..ports.rules import with_rules
from .fixed_fly import add_corpus_arguments, read_corpus

# Bytes -> KCs and winners. The bytes hold the winners' numbers, or at 400 a bit for each KC.
SIZES = {8: (256, 8), 20: (1024, 16), 88: (2048, 64), 400: (3200, 256)}
C, SEEDS = 20, 3


def _svd_signs(fly: Fly) -> Any:
    """For each word, the signs of its row of U, with the strongest direction first."""
    X = np.array([np.array(fly.trace(word).x, np.float32) for word in fly.counts])
    _, U = eigh(X @ X.T)
    return U[:, ::-1] > 0


def _agreement(a: Any, b: Any) -> float:
    return float(np.mean(a == b))


def _strongest_kc(fly: Fly, word: str) -> str:
    """The labels of the word's most active KC, with those that it fires most first."""
    _, x, y, _ = fly.trace(word)
    labels = sorted(fly.labels(y.index(max(y))), key=lambda label: -x[fly.pns[label]])
    return ", ".join(labels[:8])


def _rhos(counter: Fly, pairs: list[Pair], shown: list[str]) -> plots.Curves:
    """For each kind of hash and each size, ρ with every seed."""
    hebbian = with_rules(Path(__file__).parents[1] / "rules/hebbian.py")
    kind: Any = engine("numpy", hebbian)
    state, signs = state_in_arrays(counter), _svd_signs(counter)
    rhos: dict[str, dict[int, list[float]]] = {"drawn": {}, "learned": {}, "signs of an SVD": {}}
    for size, (n, winners) in SIZES.items():
        note(f"{n:,} KCs with {winners} winners, in {size} bytes")
        state.update(n=n, c=C, h=Fraction(winners, n))  # the counts stay, and the wiring is new
        for seed in range(SEEDS):
            state["M"] = connect(counter.m, n, C, SplitMix64(seed))
            fly = kind.from_state_in_arrays(state)
            for name, t in ("drawn", 0), ("learned", 1):
                fly.adapt(t)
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
