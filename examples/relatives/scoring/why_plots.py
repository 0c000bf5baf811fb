"""The two measured pictures of why.md. This file needs matplotlib."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, quantiles

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...common.writing import write_whole

_STYLES = ("#0067a3", "o-"), ("#b84a00", "s--")


def overlap(path: Path, series: Mapping[str, Mapping[float, list[float]]], chance: float) -> None:
    """The mean overlap at each cosine, in a band that holds four pairs in five."""
    figure = Figure(figsize=(7.2, 3.6), layout="constrained")
    axes = figure.subplots()
    for (f, pairs), (colour, style) in zip(series.items(), _STYLES):
        deciles = [quantiles(overlaps, n=10, method="inclusive") for overlaps in pairs.values()]
        low, high = [each[0] for each in deciles], [each[-1] for each in deciles]
        axes.fill_between(list(pairs), low, high, color=colour, alpha=0.15, linewidth=0)
        means = [fmean(overlaps) for overlaps in pairs.values()]
        axes.plot(list(pairs), means, style, color=colour, markersize=4, label=f"f = {f}")
    axes.axhline(chance, color="#555", linestyle=":", label=f"chance, {chance:.0%}")
    axes.set(xlabel="cosine of the two inputs", ylabel="winners in common", xlim=(0, 1))
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(frameon=False, loc="upper left")
    _save(figure, path)


def costs(path: Path, panels: Mapping[str, Mapping[str, Mapping[int, list[float]]]]) -> None:
    """A panel for each kind of cost. A line is the mean of the seeds, and a band their range."""
    figure = Figure(figsize=(7.2, 3), layout="constrained")
    row = figure.subplots(ncols=len(panels), sharey=True)
    for axes, (cost, curves) in zip(row, panels.items()):
        for (name, kept), (colour, style) in zip(curves.items(), _STYLES):
            spent = [f"{amount:,}" for amount in kept]
            low, mean, high = ([pick(x) for x in kept.values()] for pick in (min, fmean, max))
            axes.fill_between(spent, low, high, color=colour, alpha=0.15, linewidth=0)
            axes.plot(spent, mean, style, color=colour, markersize=4, label=name)
        axes.set(xlabel=cost, ylim=(0, 1))
        axes.tick_params(labelsize=9)
    row[0].set_ylabel("true neighbours kept")
    row[0].yaxis.set_major_formatter(PercentFormatter(1))
    row[0].legend(frameon=False, loc="upper left")
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    """Text stays text, and the same numbers give the same file."""
    settings = matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fruitfly"})
    with settings, write_whole(path, binary=True) as file:
        figure.savefig(file, format="svg", metadata={"Creator": "fruitfly why.py", "Date": None})
