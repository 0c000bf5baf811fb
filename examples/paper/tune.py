"""Search for the best fly or skip-gram, one setting at a time. Give it tuning data only."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

import numba
import numpy as np

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from fruitfly import evaluate

from ..common.console import run
from ..common.pairs import Pair, pair_words, pairs_from
from ..ports.numpy_port import NumpyFly
from ..ports.reading import Reading
from .baselines import has_gensim, rho, word2vec_run
from .workspace import QUICK_TOKENS, Corpus, Result, Workspace, common_arguments

# Each row is tried in turn on the best fly so far, which starts as a running-PPMI fly.
START: Result = {"window": 5, "decay": 0, "prior": 0, "power": 1, "alpha": 1, "shift": 0}
START |= {"n": 40000, "c": 20, "h": 0.08, "t": 0, "refill": False}
STEPS: list[list[dict[str, Any]]] = [
    [{"window": 20, "decay": 0}, {"window": 20, "decay": 0.5}],
    [
        {"alpha": 0.75, "shift": -1.8},  # the shift stands in for normalising the smoothed totals
        {"shift": 0.5},
        {"power": 2},
        {"prior": 0.3, "shift": 0.5},
        {"prior": 0.3, "power": 2},
        {"prior": 0.1, "power": 2},
    ],
    [{"window": 40}, {"window": 40, "decay": 1}],
    [{"c": 5, "h": 0.02}, {"c": 50, "h": 0.04}, {"c": 50, "h": 0.08}],
    [{"n": 10000}, {"n": 160000}],
    [{"t": 2}, {"t": 5}, {"t": 2, "refill": True}],
]
# Skip-gram gets strong subsampling, and one epoch until the last step, to keep its search short.
SKIP_GRAM_START: Result = {"sg": 1, "sample": 1e-5, "epochs": 1}
SKIP_GRAM_STEPS: list[list[dict[str, Any]]] = [
    [{"add_contexts": True}],
    [{"alpha": 0.05}, {"alpha": 0.1}],
    [{"window": 10}, {"window": 20, "negative": 2}],
    [{"epochs": 5}, {"epochs": 5, "alpha": 0.05}],
]
SEEDS = 2
GAIN = 0.002  # less than this is within the seeds' noise, and the earlier model stays


def _flattening(prior: float, power: float, alpha: float, shift: float) -> Any:
    """fruitfly.surprise with any prior and power, smoothed context totals and a shift."""

    def f(count: float, word_total: float, context_total: float, total: float) -> float:
        expected = word_total * math.pow(context_total / total, alpha)
        return math.pow(max(0.0, math.log((count + prior) / (expected + prior)) - shift), power)

    return numba.vectorize(f)


def _refill(fly: NumpyFly) -> None:
    """Give each freed slot to the context that goes best with one that its KC kept."""
    M, names = [list(M_j) for M_j in fly.M], list(fly.pns)
    for M_j in M:
        for i in M_j[: fly.c - len(M_j)]:
            if i < len(names):
                x = fly.inputs([names[i]])[0]
                x[M_j] = -1
                M_j.append(int(np.argmax(x)))
    fly.rewire(M)


def trial(corpus: Corpus, vocabulary: list[str], pairs: list[Pair], s: Result) -> Result:
    f = _flattening(s["prior"], s["power"], s["alpha"], s["shift"])
    sizes = {name: s[name] for name in ("n", "c", "h", "window")}
    weights = [round(256 / d ** s["decay"]) / 256 for d in range(1, s["window"] + 1)]  # in 256ths
    rhos = []
    for seed in range(SEEDS):
        fly = NumpyFly(f=f, **sizes, weights=weights, seed=seed, vocabulary=vocabulary)
        Reading(fly, corpus).learn(s["t"])
        if s["refill"]:
            _refill(fly)
        rhos.append(round(evaluate(fly, pairs).rho, 4))
    return {"settings": s, "rho": round(mean(rhos), 4), "by seed": rhos}


def climb(
    start: Result, steps: list[list[Result]], test: Callable[[str, Result], Result]
) -> Result:
    """Try each step's changes on the best settings so far, and keep the best if it gains."""
    tried: Result = {}

    def attempt(base: Result, change: Result) -> Result:
        label = ", ".join(f"{name} {value}" for name, value in change.items()) or "start"
        result = tried[f"{len(tried)}. {label}"] = test(label, {**base, **change})
        print(f"{result['rho']:.3f}  {label}", flush=True)
        return result

    best = attempt(start, {})
    for step in steps:
        results = [attempt(best["settings"], change) for change in step]
        leader = max(results, key=lambda result: result["rho"])
        if leader["rho"] >= best["rho"] + GAIN:
            best = leader
    print(f"best: {best['rho']:.3f} with {best['settings']}")
    return {"best": best, "tried": tried}


def main(argv: list[str] | None = None) -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--pairs", required=True, metavar="FILE", help="the tuning pairs")
    parser.add_argument("--skip-gram", action="store_true", help="tune skip-gram, not the fly")
    args = parser.parse_args(argv)
    if args.skip_gram and not has_gensim():
        parser.error("--skip-gram needs gensim, which is not installed")
    pairs = pairs_from(args.pairs, args)
    space = Workspace(args.out)
    name = "tuning-skip-gram.json" if args.skip_gram else "tuning.json"
    space.published(name, "best")
    corpus = space.corpus(args.corpus, args.encoding, QUICK_TOKENS if args.quick else None)
    corpus.check_knows(pairs)
    vocabulary = corpus.vocabulary(300 if args.quick else 10000, pair_words(pairs))

    def fly(label: str, settings: Result) -> Result:
        return space.once(label, trial, corpus, vocabulary=vocabulary, pairs=pairs, s=settings)

    def skip_gram(label: str, settings: Result) -> Result:
        trained = word2vec_run(space, label, corpus.only(vocabulary), settings, pairs)
        return {"settings": settings, "rho": rho(trained["scores"], pairs)}

    if args.skip_gram:
        found = climb(SKIP_GRAM_START, SKIP_GRAM_STEPS, skip_gram)
    elif args.quick:
        found = climb({**START, "n": 1000}, [step[-1:] for step in STEPS], fly)
    else:
        found = climb(START, STEPS, fly)
    space.publish(name, found)


if __name__ == "__main__":
    sys.exit(run(main))
