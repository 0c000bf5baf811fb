"""Pairs of words that people rated in their passages, in the format of SCWS (Huang et al. 2012)."""

import math
import re
from typing import NamedTuple

from ..common.corpus import file_name, read_whole


class Occurrence(NamedTuple):
    before: str
    word: str
    after: str


class RatedPair(NamedTuple):
    first: Occurrence
    second: Occurrence
    rating: float


def read_rated_passages(path: str, encoding: str = "utf-8") -> list[RatedPair]:
    """A row has tabs between its cells. Two passages are followed by their rating.

    Each passage has its word between <b> and </b>. The other cells are ignored, and so are
    empty rows and any heading above the first pair.
    """
    pairs: list[RatedPair] = []
    for number, line in enumerate(read_whole(path, encoding, "--pairs-encoding").split("\n"), 1):
        is_heading = not pairs and not re.search("</?b>", line, re.IGNORECASE)
        if line.strip() and not is_heading:
            try:
                pairs.append(_pair(line.split("\t")))
            except ValueError as error:
                raise ValueError(f"{file_name(path)}, line {number}: {error}") from None
    if not pairs:
        raise ValueError(f"{file_name(path)} has no passage with a word between <b> and </b>")
    return pairs


def _pair(cells: list[str]) -> RatedPair:
    for k, cell in enumerate(cells[:-2]):
        if "<b>" in cell:
            return RatedPair(_occurrence(cell), _occurrence(cells[k + 1]), _rating(cells[k + 2]))
    raise ValueError("expected two passages with a word in <b> and a rating, with tabs between")


def _occurrence(cell: str) -> Occurrence:
    """
    >>> _occurrence("by the <b> bank </b> of the Nile")
    Occurrence(before='by the', word='bank', after='of the Nile')
    """
    # SCWS has bare quotes, which a CSV reader would misread. A spreadsheet wraps and doubles them.
    if re.fullmatch(r'"([^"]|"")*"', cell):
        cell = cell[1:-1].replace('""', '"')
    parts = [part.strip() for part in re.split("</?b>", cell)]
    if len(parts) != 3 or not parts[1]:
        raise ValueError(f"expected one word between <b> and </b> in {cell[:60]!r}")
    return Occurrence(*parts)


def _rating(cell: str) -> float:
    try:
        rating = float(cell.strip('" ').replace(",", "."))
    except ValueError:
        rating = math.nan
    if not math.isfinite(rating):
        raise ValueError(f"expected a rating after the passages, not {cell[:60]!r}")
    return rating
