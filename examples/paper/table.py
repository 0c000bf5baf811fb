"""One table: flies, SVDs, random indexing and word2vec, all on the same text."""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np
from scipy import stats

if not __package__:  # run by its path
    _file = Path(__file__).resolve()
    sys.path.insert(0, str(_file.parents[2]))
    __package__ = ".".join(_file.parts[-3:-1])

from ..common.console import run, table_text
from ..common.pairs import Pair, pairs_from
from . import plots
from .baselines import Scores, rho
from .rivals import Contest
from .workspace import QUICK_TOKENS, Array, Result, Workspace, common_arguments


def resampled(similarities: Scores, pairs: list[Pair]) -> Array:
    """ρ for 1,000 bootstrap draws of the known pairs. Equal coverage gives equal draws."""
    known = np.array([(s, pair[2]) for s, pair in zip(similarities, pairs) if s is not None])
    draws = known[np.random.default_rng(0).integers(len(known), size=(1000, len(known)))]
    ranks = stats.rankdata(draws, axis=1)
    u, v = np.moveaxis(ranks - ranks.mean(axis=1, keepdims=True), 2, 0)
    with np.errstate(invalid="ignore"):
        return np.asarray((u * v).sum(1) / np.sqrt((u * u).sum(1) * (v * v).sum(1)))


def _interval(values: Array) -> list[float]:
    return [round(float(q), 3) for q in np.nanquantile(values, [0.025, 0.975])]


def _judged(scores: dict[str, Scores], pairs: list[Pair], name: str) -> dict[str, Result]:
    """Each model's ρ on one set, and each tuned fly's lead over it on the same draws of pairs."""
    rhos = {model: rho(scores[model], pairs) for model in scores}
    for model, value in rhos.items():
        if value is None:
            raise ValueError(f"rho is undefined on {name}: {model} scores every pair the same")
    draws = {model: resampled(scores[model], pairs) for model in scores}
    flies = [model for model in scores if model.startswith("the tuned fly, ")]
    return {
        model: {
            "rho": rhos[model],
            "interval": _interval(draws[model]),
            "pairs known": sum(score is not None for score in scores[model]),
            "lead of": {fly: _interval(draws[fly] - draws[model]) for fly in flies if fly != model},
        }
        for model in scores
    }


def _rows(runs: dict[str, Result], sets: dict[str, list[Pair]]) -> dict[str, Result]:
    """A run's scores are for all the sets in a row. Cut them apart, and judge each."""
    rows = {model: {k: v for k, v in run.items() if k != "scores"} for model, run in runs.items()}
    start = 0
    for name, pairs in sets.items():
        scores = {model: run["scores"][start : start + len(pairs)] for model, run in runs.items()}
        for model, cell in _judged(scores, pairs, name).items():
            rows[model][name] = cell
        start += len(pairs)
    return rows


def markdown(table: Result) -> str:
    """The contents of table.json as a table."""

    def short(value: float) -> str:
        return f"{value:.3f}".replace("0.", ".")

    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    header = ["Model", *table["sets"], "Bytes per word", "CPU s", "CPU s for 1M more"]
    lines = [line(list(map(table_text, header))), "|---" * len(header) + "|"]
    for model, row in table["models"].items():
        cells = [model]
        for name in table["sets"]:
            low, high = row[name]["interval"]
            cells.append(f"{short(row[name]['rho'])} ({short(low)} to {short(high)})")
        cells.append(f"{row['bytes']:,}")
        cells += [f"{row[key]:,.0f}" for key in ("seconds", "seconds for more")]
        lines.append(line(cells))
    return "\n".join(lines)


def _named(paths: list[str]) -> dict[str, str]:
    """A column is headed by its file's name, or by its path if two files have one name."""
    names = [Path(path).name for path in paths]
    return {name if names.count(name) == 1 else path: path for name, path in zip(names, paths)}


def main(argv: list[str] | None = None) -> None:
    parser = common_arguments(__doc__)
    add = parser.add_argument
    add("--pairs", required=True, action="append", metavar="FILE", help="repeatable")
    add("--adapt", type=int, default=2, metavar="T", help="t for the paper's fly (2)")
    add("--wide-epochs", type=int, metavar="N", help="add word2vec at ±40, with N epochs")
    add("--model", action="append", metavar="NAME", help="make only this row; repeatable")
    args = parser.parse_args(argv)
    if args.wide_epochs is not None and args.wide_epochs < 1:
        parser.error("--wide-epochs must be at least 1")
    if args.adapt < 0:
        parser.error("--adapt must be at least 0")
    contest = Contest(args.adapt, args.wide_epochs, args.quick)
    for name in args.model or []:
        if name not in contest.names:
            parser.error(f'there is no model "{name}"; there are: {"; ".join(contest.names)}')

    sets = {name: pairs_from(path, args) for name, path in _named(args.pairs).items()}
    pairs = [pair for rated in sets.values() for pair in rated]
    space = Workspace(args.out)
    space.published("table.json", "tokens")
    corpus = space.corpus(args.corpus, args.encoding, QUICK_TOKENS if args.quick else None)
    for name, rated in sets.items():
        corpus.check_knows(rated, f"pairs of {name}")

    runs = dict(contest.runs(space, corpus, pairs, args.model or contest.names))
    table = {"tokens": len(corpus), "sets": list(sets), "models": _rows(runs, sets)}
    space.publish("table.json", table)
    print(markdown(table))
    plots.draw_rivals(table, space.out)


if __name__ == "__main__":
    sys.exit(run(main))
