"""Pictures of what the recipes and the relatives measure. This file needs matplotlib."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, quantiles

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .writing import check_output, first_bytes, write_whole

Curves = Mapping[str, Mapping[int, list[float]]]  # a line's name -> x -> y for each seed

_COLOURS = "#0067a3", "#b84a00", "#00795c", "#555555", "#a3478a"
_STYLES = list(zip(_COLOURS, ["o-", "s--", "^-.", "D:", "v:"]))


def check_picture(path: Path) -> None:
    """Refuse, before the long work, to draw over anything but an earlier picture of ours."""
    check_output(path, "an earlier picture", lambda old: b"<dc:title>fruitfly" in first_bytes(old))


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


def curves(path: Path, panels: Mapping[str, Curves], ylabel: str) -> None:
    """A panel for each name of x. A line is the mean of the seeds, and a band their range."""
    figure = Figure(figsize=(7.2, 3), layout="constrained")
    [row] = figure.subplots(ncols=len(panels), sharey=True, squeeze=False)
    for axes, (xlabel, lines) in zip(row, panels.items()):
        for (name, points), (colour, style) in zip(lines.items(), _STYLES):
            places = [f"{x:,}" for x in points]
            low, mean, high = ([pick(y) for y in points.values()] for pick in (min, fmean, max))
            axes.fill_between(places, low, high, color=colour, alpha=0.15, linewidth=0)
            axes.plot(places, mean, style, color=colour, markersize=4, label=name)
        axes.set_xlabel(xlabel)
    row[0].set_ylabel(ylabel)
    figure.legend(handles=row[0].lines, frameon=False, loc="outside upper center", ncols=3)
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    """Text stays text, and the same numbers give the same file."""
    settings = matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fruitfly"})
    with settings, write_whole(path, binary=True) as file:
        figure.savefig(file, format="svg", metadata={"Creator": "fruitfly", "Date": None})
