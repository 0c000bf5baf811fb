"""The figures, drawn from the contents of results.json and table.json."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ..common.writing import write_whole
from .workspace import Result

_RHO = "Spearman's ρ"
_GREY, _RED, _BLUE, _GREEN, _PINK = "#333333", "#D55E00", "#0072B2", "#009E73", "#CC79A7"
_MARKERS = "ovs^D<P>X*ph"

# How a row's name begins -> its family's colour in the plot of rivals.
_FAMILIES = {
    "the tuned fly,": _RED,
    "the paper's fly": _PINK,
    "SVD": _BLUE,
    "PPMI": _BLUE,
    "skip-gram": _GREY,
    "CBOW": _GREY,
}


def _save(figure: Figure, path: Path) -> None:
    with write_whole(path, binary=True) as file:
        figure.savefig(file, format="png")


def _tidy(axes: Any) -> None:
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


@contextmanager
def _figure(path: Path, title: str, ylabel: str) -> Iterator[Any]:
    figure = Figure(figsize=(9, 4.2), dpi=100, layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel="tokens read (millions)", ylabel=ylabel)
    _tidy(axes)
    yield axes
    figure.legend(loc="outside right center", frameon=False)
    _save(figure, path)


def _line(axes: Any, curve: list[list[Any]], label: str, **style: Any) -> None:
    points = [(tokens / 1e6, value) for tokens, value in curve if value is not None]
    axes.plot([x for x, _ in points], [y for _, y in points], label=label, markersize=4, **style)


def _by_threshold(axes: Any, runs: Result, key: str) -> None:
    for k, (t, run) in enumerate(runs.items()):
        if run[key]:
            _line(axes, run[key], f"t = {t}", color=f"C{k}", marker=_MARKERS[k])


def _figure_3(axes: Any, results: Result) -> None:
    """The axis of tokens is logarithmic, because the paper's claims are about the first 15M."""
    if "curve" in results.get("word2vec", {}):
        label = "word2vec ±5, authors' settings"
        _line(axes, results["word2vec"]["curve"], label, color="black", marker="s", lw=2)
    models = {"word2vec": "#999999", "FFA5": _RED, "FFA": _BLUE, "raw counts": _GREEN}
    for model, color in models.items():
        for window, dashes in (5, "-"), (2, ":"):
            name = f"{model} ±{window}"
            if name in results["growth"]:  # word2vec is not, without gensim
                label, marker = (f"{name}, five epochs", "o") if model == "word2vec" else (name, "")
                _line(axes, results["growth"][name], label, color=color, ls=dashes, marker=marker)
    if "rho" in results.get("content", {}):
        dot = [[results["corpus"]["tokens"], results["content"]["rho"]]]
        _line(axes, dot, "FFA ±5, content words", color=_PINK, marker="D", ls="")
    step = results["corpus"]["step"] / 1e6
    ticks = [k * step for k in (1, 2, 5, 15, 30) if k * step * 1e6 < results["corpus"]["tokens"]]
    ticks.append(results["corpus"]["tokens"] / 1e6)
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:.3g}" for tick in ticks])
    axes.minorticks_off()


def draw(results: Result, out: Path) -> None:
    if "growth" in results:
        with _figure(out / "figure-3.png", "Figure 3: learning as the text grows", _RHO) as axes:
            _figure_3(axes, results)
    if "thresholds" in results:
        with _figure(out / "figure-4.png", "Figure 4: feedback thresholds", _RHO) as axes:
            _by_threshold(axes, results["thresholds"], "curve")
        title = "Figure 5: PNs that lose a connection, per round"
        with _figure(out / "figure-5.png", title, "PNs affected") as axes:
            _by_threshold(axes, results["thresholds"], "affected")
            axes.set_yscale("symlog", linthresh=10)
            axes.set_ylim(bottom=0)
    if "slowing" in results:
        with _figure(out / "slowing.png", "Feedback that slows with age", _RHO) as axes:
            for marker, (name, run) in zip(_MARKERS, results["slowing"].items()):
                _line(axes, run["curve"], f"{name} ({run['rounds']})", marker=marker)


def draw_rivals(table: Result, out: Path) -> None:
    """ρ against bytes per word, with a panel for each set of pairs."""
    sets = table["sets"]
    figure = Figure(figsize=(max(9, 3.4 * len(sets)), 5), dpi=100, layout="constrained")
    panels = figure.subplots(1, len(sets), squeeze=False)[0]
    legend = {}
    for axes, name in zip(panels, sets):
        axes.set(xscale="log", xlabel="bytes per word")
        axes.set_title(name, parse_math=False)
        _tidy(axes)
        sharing: dict[int, int] = {}
        for k, (model, row) in enumerate(table["models"].items()):
            # Models of one size are drawn a little apart, so that their intervals can be seen.
            place = sharing[row["bytes"]] = sharing.get(row["bytes"], -1) + 1
            size = row["bytes"] * 1.12**place
            color = next((c for start, c in _FAMILIES.items() if model.startswith(start)), _GREEN)
            marker = _MARKERS[k % len(_MARKERS)]
            axes.vlines(size, *row[name]["interval"], color=color, lw=1, alpha=0.5)
            [legend[model]] = axes.plot(size, row[name]["rho"], marker, color=color)
    panels[0].set_ylabel(f"{_RHO}, with its 95% interval")
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=4, frameon=False)
    _save(figure, out / "rivals.png")
