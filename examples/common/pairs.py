"""Files of word pairs that people have rated. examples/cli.md gives the rule for users."""

from __future__ import annotations

import argparse
import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice
from statistics import mode
from types import ModuleType
from typing import NamedTuple

import fruitfly

from .console import note
from .corpus import as_word, file_name, read_text

Pair = tuple[str, str, float]

_LONGEST_FILE, _LONGEST_LINE = 5_000_000, 10_000  # characters
_DELIMITERS = "\t;,:| "
_TAG = re.compile(r"(?<=.)[-_/](n|v|j|a|r|nn|vb|jj|rb|noun|verb|adj|adv)$", re.IGNORECASE)
_WHOLE = re.compile(r"[-+\N{MINUS SIGN}]?\d+\.?")

# The words in a header's name for the ratings, and for a column that only labels the pairs.
_RATING = "scores?|ratings?|mean|average|avg|similarity|sim|relatedness|human|gold|simlex"
_LABEL = re.compile(r"(\b|_)(id|index|rank|pos|tag|type|relation)\d?(\b|_)", re.IGNORECASE)


def add_pairs_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say how to read pairs. The script adds its own --pairs."""
    add = parser.add_argument_group("the pairs").add_argument
    add("--pairs-encoding", metavar="NAME", help="such as cp1252 or utf-16 (utf-8)")
    add("--rating-column", metavar="NAME|N", help="its name in the header, or its place")


def pairs_from(
    path: str, args: argparse.Namespace, known: Container[str] = (), module: ModuleType = fruitfly
) -> list[Pair]:
    """read_pairs, as told by the flags above and any --tokenized."""
    tokenized = getattr(args, "tokenized", False)
    encoding = args.pairs_encoding or "utf-8"
    return read_pairs(path, encoding, args.rating_column, tokenized, known, module.tokenize)


def read_pairs(
    path: str,
    encoding: str = "utf-8",
    rating_column: str | int | None = None,
    tokenized: bool = False,
    known: Container[str] = (),
    tokenize: Callable[[str], list[str]] = fruitfly.tokenize,
) -> list[Pair]:
    """Rows of two words and a rating, from a table with any of the usual delimiters.

    `rating_column` is a name in the header, or a place counting from 1. Words are spelt
    by `as_word`.
    """
    table = _Table(file_name(path), _read(path, encoding))
    column = table.find_ratings() if rating_column is None else table.column(str(rating_column))
    pairs = table.pairs(column)
    if not tokenized and all(_TAG.search(word) and word not in known for word in pair_words(pairs)):
        note(f"{table.name}: dropped the tags, as in {pairs[0][0]}; --tokenized keeps them")
        pairs = [(_TAG.sub("", a), _TAG.sub("", b), rating) for a, b, rating in pairs]
    spelt = {word: as_word(word, tokenized, known, tokenize) for word in pair_words(pairs)}
    return [(spelt[a], spelt[b], rating) for a, b, rating in pairs]


def pair_words(pairs: Iterable[Pair]) -> set[str]:
    return {word for a, b, _ in pairs for word in (a, b)}


def _read(path: str, encoding: str) -> list[str]:
    """The file's lines. One that is too long is refused as soon as that shows."""
    text = ""
    for block, _ in read_text(path, encoding, "--pairs-encoding"):
        text += block
        if len(text) > _LONGEST_FILE:
            break
    lines = text.split("\n")
    if len(text) > _LONGEST_FILE or max(map(len, lines)) > _LONGEST_LINE:
        raise ValueError(
            f"{file_name(path)} is too long for a file of pairs: the limit is"
            f" {_LONGEST_FILE:,} characters, and {_LONGEST_LINE:,} in a line"
        )
    return lines


class _Row(NamedTuple):
    number: int
    line: str
    cells: list[str]
    is_comment: bool

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def numbers(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if _number(cell) is not None]

    def texts(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell and _number(cell) is None]

    def without_indent(self) -> _Row:
        is_indented = not self.cells[0] and self.texts()[:2] == [1, 2] and self.numbers()
        return self._replace(cells=self.cells[1:]) if is_indented else self

    def may_be_a_pair(self) -> bool:
        return not self.is_comment and len(self.cells) >= 3 and bool(self.numbers())


def _rows(lines: list[str], delimiter: str) -> Iterator[_Row]:
    """The lines that are not empty, split into cells."""
    for number, line in enumerate(lines, 1):
        if not line.strip(_DELIMITERS + '"'):
            continue
        is_comment = line.lstrip(' \t"').startswith("#")
        text = line.replace("#", "", 1) if is_comment else line
        text = " ".join(text.split()) if delimiter == " " else text
        [quoted] = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
        cells = [cell.strip() for cell in quoted]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield _Row(number, line, cells, is_comment)


def _number(cell: str) -> float | None:
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _delimiter(lines: list[str]) -> str:
    """The one that makes the most of the first lines look like pairs."""

    def evidence(delimiter: str) -> tuple[int, bool, bool]:
        first = islice((row for row in _rows(lines, delimiter) if not row.is_comment), 200)
        rated = [row for row in first if row.may_be_a_pair()]
        worded = [row for row in rated if sum(bool(_letters(cell)) for cell in row.cells) >= 2]
        # Any title or note has spaces, so a wider row of those counts for less.
        clear = [row for row in worded if delimiter != " " or len(row.cells) == 3]
        return len(clear), bool(worded), bool(rated)

    return max(_DELIMITERS, key=evidence)


def _letters(cell: str) -> str:
    return "".join(filter(str.isalpha, cell)).lower()


def _names_ratings(name: str) -> bool:
    """`Human (mean)` does, but `SD(SimLex)` and `mean age` do not."""
    return bool(re.fullmatch(f"({_RATING})+", _letters(name)))


class _Table:
    """A file's header and rows, and the columns that hold the words and the ratings.

    Columns are found for the whole file and not row by row, so that a row with a faulty
    rating is refused rather than rated by its next number.
    """

    def __init__(self, name: str, lines: list[str]) -> None:
        self.name = name
        self._delimiter = _delimiter(lines)
        rows = list(_rows(lines, self._delimiter))
        likely = [row for row in rows if row.may_be_a_pair()]
        times = Counter(column for row in likely for column in row.texts())
        self._texts = sorted(column for column in times if times[column] > len(likely) / 2)
        self._width = mode([len(row.cells) for row in likely] or [3])
        if self._texts[:2] == [0, 1]:
            rows = [row.without_indent() for row in rows]
        self._header: dict[int, str] = {}
        self._rows = [row for row in self._below_headings(rows) if not row.is_comment]
        if not any(row.may_be_a_pair() for row in self._rows):
            raise ValueError(f"no pairs in {name}: a row needs three columns, word, word, rating")
        self._words = self._find_words()

    def _below_headings(self, rows: list[_Row]) -> list[_Row]:
        """Take the header, pass over any title, and say so where one may be a faulty pair."""
        is_sure = False
        for place, row in enumerate(rows):
            if self._is_header(row):
                self._header, is_sure = self._names(row), not row.is_comment
            elif row.is_comment or len(row.cells) == 1 or self._is_title(row, rows[place + 1 :]):
                continue
            elif is_sure or self._is_rated(row):
                return rows[place:]
            else:
                self._header = self._names(row)
                note(f"{self._where(row)}: skipped as a header: {row.line[:80]!r}")
        return []

    def _names(self, header: _Row) -> dict[int, str]:
        """Outside CSV, R and pandas write nothing above the column that numbers the rows."""
        is_short = len(header.cells) == self._width - 1 and self._delimiter != ","
        return dict(enumerate(header.cells, start=int(is_short and 0 not in self._texts)))

    def _is_header(self, row: _Row) -> bool:
        """Whether it names the ratings, or numbers the columns as pandas does."""
        names, filled = self._names(row), [cell for cell in row.cells if cell]
        if len(filled) >= 3 and filled == [str(k) for k in range(len(filled))]:
            return True
        is_sentence = (self._delimiter == " " or row.is_comment) and max(names) + 1 != self._width
        above_numbers = [name for column, name in names.items() if column not in self._texts]
        return len(filled) >= 3 and not is_sentence and any(map(_names_ratings, above_numbers))

    def _is_title(self, row: _Row, below: list[_Row]) -> bool:
        """A title such as `Word pairs 2020 edition` is told from a pair by the header below."""
        is_sentence = self._delimiter == " " and len(row.cells) > 3
        return is_sentence and any(map(self._is_header, below[:1]))

    def _is_rated(self, row: _Row) -> bool:
        """Whether it has a number where pairs have them, even a mistyped one such as `8.5.`."""
        cells = [row.cell(column) for column in range(self._width) if column not in self._texts]
        is_short = len(row.cells) < 3  # as in `Spring term, 2020`
        return not is_short and any(re.match(r"[-+\N{MINUS SIGN}]?[.,]?\d", c) for c in cells)

    def _find_words(self) -> list[int]:
        """The first two columns of text, other than those that the header calls labels."""
        are_numerals = len(self._texts) < 2 and self._width == 3
        columns = [0, 1] if are_numerals else self._texts
        words = [column for column in columns if not self._is_label(column)] or columns
        if len(words) < 2:
            raise ValueError(f"{self.name} does not have two columns of words")
        return words[:2]

    def _is_label(self, column: int) -> bool:
        is_pandas_index = column == 0 and not self._header.get(0) and self._header.get(1)
        return bool(is_pandas_index or _LABEL.search(self._header.get(column, "")))

    def column(self, choice: str) -> int:
        """The column that --rating-column names."""
        places = {name.casefold(): column for column, name in self._header.items() if name}
        column = int(choice) - 1 if choice.isdecimal() else places.get(choice.casefold(), -1)
        if column in self._words or not any(0 <= column < len(row.cells) for row in self._rows):
            raise ValueError(f"{self.name} has no ratings in column {choice!r}; {self._advice()}")
        return column

    def find_ratings(self) -> int:
        """The column that the header names, or the only one of numbers, or else the first."""
        numbers = self._numbers()
        named = [column for column, name in self._header.items() if _names_ratings(name)]
        named = [column for column in named if column not in self._texts]
        choices = named or (numbers if self._header else numbers[:1])
        if len(choices) != 1 or self._is_label(choices[0]):
            raise ValueError(f"{self.name} does not say which are the ratings; {self._advice()}")
        [column] = choices
        self._check_commas(column)
        if numbers != [column] or column < self._words[0]:
            name = f" ({self._header[column]})" if column in self._header else ""
            note(
                f"{self.name}: the ratings are taken from column {column + 1}{name};"
                " --rating-column chooses another"
            )
        return column

    def _numbers(self) -> list[int]:
        """The columns that hold any number, other than those that number the rows."""
        columns = sorted({k for row in self._rows for k in row.numbers()} - set(self._words))

        def numbers_the_rows(column: int) -> bool:
            cells = [row.cell(column) for row in self._rows if row.cell(column)]
            if column > self._words[0] or not all(map(_WHOLE.fullmatch, cells)):
                return False
            values = [_number(cell) or 0 for cell in cells]
            return columns[-1] > self._words[0] or values == sorted(set(values))

        return [column for column in columns if not numbers_the_rows(column)]

    def _check_commas(self, column: int) -> None:
        """Refuse `cat,dog,8,5`, unless the header or another row shows that 5 is a column."""
        if self._delimiter != "," or any(
            "." in row.cell(column) and row.cell(column + 1).isdecimal() for row in self._rows
        ):
            return
        for row in self._rows:
            whole, fraction = row.cell(column), row.cell(column + 1)
            is_unnamed = len(row.cells) > len(self._header)
            if is_unnamed and _WHOLE.fullmatch(whole) and fraction.isdecimal():
                raise ValueError(
                    f"{self._where(row)} may hold {whole}.{fraction}, or {whole} and another"
                    f" column; write a decimal point, or give --rating-column {column + 1}"
                )

    def pairs(self, column: int) -> list[Pair]:
        """Each row's words as they are typed, and the number in this column."""
        has_points = any("." in row.cell(column) for row in self._rows)
        pairs = []
        for row in self._rows:
            a, b, rating = (row.cell(k) for k in (*self._words, column))
            if not (a or b or rating) and all(k < self._words[0] for k in row.numbers()):
                continue  # it has only a row's number, or a remark in the margin
            if not a or not b or (value := _number(rating)) is None:
                hint = "; a quoted cell must end on its line" if row.line.count('"') % 2 else ""
                raise ValueError(
                    f"{self._where(row)}: expected two words and a rating in column {column + 1},"
                    f" found {row.line[:80]!r}{hint}"
                )
            if has_points and re.fullmatch(r"[1-9]\d{0,2},\d{3}", rating):
                raise ValueError(
                    f"{self._where(row)}: the comma in {rating} may mark decimals or"
                    " thousands; write it with a decimal point, or with no comma"
                )
            pairs.append((a, b, value))
        if any(k < column and k not in self._words and not self._is_label(k) for k in self._texts):
            note(f"{self.name}: taking {pairs[0][0]!r} and {pairs[0][1]!r} as a row's two words")
        return pairs

    def _advice(self) -> str:
        names = ", ".join(filter(None, self._header.values()))[:200]
        by_name = f", or their name among {names}" if names else ""
        return f"give --rating-column their place, counting from 1{by_name}"

    def _where(self, row: _Row) -> str:
        return f"{self.name}, line {row.number}"
