"""compare.py's table as a picture."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure

from ..common.writing import check_output, first_bytes, write_whole
from .difference import Judgement

_TITLE = "Rules of the fruit fly, compared"  # stored in the file, to recognise it by
_COLOURS = {"better": "#0072B2", "worse": "#D55E00"}


def check(path: str, inputs: list[str]) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise ValueError(f"cannot draw {path}: its name must end in .png or .svg")
    check_output(path, "an earlier picture", lambda p: _TITLE.encode() in first_bytes(p), inputs)


def draw(rows: list[tuple[str, Judgement]], path: str) -> Figure:
    """A row for each rule: ρ on the left, and the difference with its interval on the right."""
    width = 7 + 0.1 * max(len(name) for name, _ in rows)  # inches
    figure = Figure(figsize=(width, 1.2 + 0.4 * len(rows)), dpi=150, layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    for y, (_, judgement) in enumerate(rows):
        colour = _COLOURS.get(judgement.verdict, "#333333")
        left.plot(judgement.rhos, [y] * len(judgement.rhos), "o", color=colour, alpha=0.5)
        if judgement.gain:
            mean, low, high = judgement.gain
            right.plot([low, mean, high], [y] * 3, "o-", markevery=[1], color=colour)
    right.axvline(0, color="#999999", zorder=0)
    left.set_yticks(range(len(rows)), [name for name, _ in rows], parse_math=False)
    left.set(xlabel="Spearman's ρ, for each seed", ylim=(len(rows) - 0.5, -0.5))
    right.set(xlabel="Difference in ρ, with its 95% interval")
    for axes in left, right:
        axes.locator_params(axis="x", nbins=5)
    with write_whole(path, binary=True) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower(), metadata={"Title": _TITLE})
    return figure
