"""Files of word pairs that people have rated. examples/cli.md gives the rule for users."""

from __future__ import annotations

import argparse
import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from typing import Any, NamedTuple

import fruitfly

from .console import note
from .corpus import as_word, file_name, read_whole

Pair = tuple[str, str, float]

_ORDER = "a row needs three columns, in this order: word, word, rating"
_RATING_NAME = re.compile(r"\b(score|rating|mean|sim|human)", re.IGNORECASE)
_TAG = re.compile(r"(?<=.)[-_/](n|v|j|a|r|nn|vb|jj|rb|noun|verb|adj|adv)$", re.IGNORECASE)
_WHOLE = re.compile(r"[-+\N{MINUS SIGN}]?\d+")


def add_pairs_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say how to read pairs. The script adds its own --pairs."""
    add = parser.add_argument_group("the pairs").add_argument
    add("--pairs-encoding", metavar="NAME", help="if it differs from --encoding")
    add("--rating-column", metavar="NAME|N", help="its name or place (the first with numbers)")


def pairs_from(
    path: str, args: argparse.Namespace, known: Container[str] = (), spelling: Any = fruitfly
) -> list[Pair]:
    """read_pairs, as told by the flags above, --encoding and any --tokenized."""
    encoding = args.pairs_encoding or args.encoding
    tokenized = getattr(args, "tokenized", False)
    return read_pairs(path, encoding, args.rating_column, tokenized, known, spelling.tokenize)


def read_pairs(
    path: str,
    encoding: str = "utf-8",
    rating_column: str | int | None = None,
    tokenized: bool = False,
    known: Container[str] = (),
    tokenize: Callable[[str], list[str]] = fruitfly.tokenize,
) -> list[Pair]:
    """Rows of word, word, rating, split by tabs, semicolons, commas or spaces.

    Empty rows, # comments, a title, a header and row numbers are skipped. The rating is
    the first column of numbers after the words, unless `rating_column` names another or
    counts to it from 1. It may stand before the words. A decimal comma is read as a
    point. Words are spelt by `as_word`.
    """
    name, text = file_name(path), read_whole(path, encoding, "--pairs-encoding")
    turned = _with_rating_last(name, text, rating_column)
    table = _Table(name, text, turned)
    if rating_column is None or turned:
        table.check_first_numbers()
        pairs = table.pairs(table.first_numbers)
        table.note_other_numbers()
    else:
        pairs = table.pairs(table.column(str(rating_column)))
    table.note_other_words()
    words = pair_words(pairs)
    if not tokenized and all(_TAG.search(word) and word not in known for word in words):
        note(f"{table.name}: dropped the tags, as in {pairs[0][0]}; --tokenized keeps them")
        pairs = [(_TAG.sub("", a), _TAG.sub("", b), rating) for a, b, rating in pairs]
    spelt = {word: as_word(word, tokenized, known, tokenize) for word in pair_words(pairs)}
    return [(spelt[a], spelt[b], rating) for a, b, rating in pairs]


def pair_words(pairs: Iterable[Pair]) -> set[str]:
    return {word for a, b, _ in pairs for word in (a, b)}


class _Row(NamedTuple):
    number: int
    line: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def value(self, column: int) -> float | None:
        """The number in a cell, if it holds one."""
        try:
            value = float(self.cell(column).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            return None
        return value if math.isfinite(value) else None

    def words_start(self) -> int:
        """How many numbers or empty cells stand before two words, or 0 if it has no such start."""
        is_text = [bool(cell) and self.value(k) is None for k, cell in enumerate(self.cells)]
        first = is_text.index(True) if any(is_text) else 0
        return first if any(self.cells[:first]) and is_text[first : first + 2] == [True] * 2 else 0

    def numbers(self, start: int) -> list[int]:
        """The columns from `start` on that hold a number."""
        columns = range(start, len(self.cells))
        return [column for column in columns if self.value(column) is not None]


class _Table:
    """A file's rows of pairs, and where in them the words and the numbers stand.

    Columns are found for the whole file and not row by row, so that a row with a faulty
    rating is refused rather than rated by its next number.
    """

    def __init__(self, name: str, text: str, split: tuple[str, list[_Row]] | None) -> None:
        self.name = name
        self._has_points = "." in text
        self._delimiter, rows = split or _split(text)
        self._words = _first_word_column(rows)
        if self._words == 0:  # then an empty cell before three others is only an indent
            rows = [_without_indent(row) for row in rows]
        numbers = Counter(column for row in rows for column in row.numbers(self._words + 2))
        full = [column for column in numbers if numbers[column] > max(numbers.values()) / 2]
        self.first_numbers = min(full, default=self._words + 2)
        self._header: list[str] = []
        below = rows if split else self._below_headings(rows)  # `split` comes without headings
        self._rows = [row for row in below if not self._is_aside(row)]
        if not self._rows:
            raise ValueError(f"no pairs in {name}: {_ORDER}")
        is_wide = all(len(row.cells) > self._words + 3 for row in self._rows)
        for column in self._words, self._words + 1:
            if is_wide and all(row.value(column) is not None for row in self._rows):
                raise ValueError(f"{name} has numbers in column {column + 1}, but {_ORDER}")
        if {len(row.cells) for row in self._rows} == {self._words + len(self._header)}:
            self._header = [""] * self._words + self._header  # R gives row numbers no header

    def _below_headings(self, rows: list[_Row]) -> list[_Row]:
        """Pass over the title and the header, and say so where one may be a faulty pair."""
        for place, row in enumerate(rows):
            rating = row.cell(self.first_numbers)
            if self._is_header(row):
                self._header = row.cells
                if self._delimiter != " ":  # with spaces, it may have been a title
                    return rows[place + 1 :]
            elif self._is_title(row, rows[place + 1 : place + 2]):
                continue
            elif re.match(r"[-+.]?\d", rating) or row.value(self.first_numbers) is not None:
                return rows[place:]  # a mistyped rating, such as `8.5.`, makes no header
            elif len(row.cells) > 1:
                self._header = row.cells
                if self._delimiter != " " or len(row.cells) <= 3 or row.numbers(2):
                    note(f"{self._where(row)}: skipped as a header: {row.line[:80]!r}")
        return []

    def _is_header(self, row: _Row) -> bool:
        # pandas leaves the cell above its index empty, and numbers columns that have no name.
        numbered = [str(column) for column in range(len(row.cells) - 1)]
        by_pandas = self._words > 0 and row.cells == ["", *numbered]
        return by_pandas or bool(_RATING_NAME.search(row.cell(self.first_numbers)))

    def _is_title(self, row: _Row, below: list[_Row]) -> bool:
        """A title such as `Word pairs 2020 edition` is told from a pair by the header below."""
        is_sentence = self._delimiter == " " and len(row.cells) > 3
        return is_sentence and any(
            self._is_header(other) and not other.numbers(2) for other in below
        )

    def _is_aside(self, row: _Row) -> bool:
        """Whether a row is empty but for its number, or a remark in a spreadsheet's margin."""
        pair = row.cells[self._words : self.first_numbers + 1]
        is_numbered = self._words > 0 and len(row.cells) <= self._words
        return is_numbered or not any(pair) and not row.numbers(self._words)

    def column(self, choice: str) -> int:
        """The column that --rating-column names."""
        names = [name.casefold() for name in self._header]
        if choice.isdecimal():
            column = int(choice) - 1
        elif choice.casefold() in names:
            column = names.index(choice.casefold())
        else:
            found = ", ".join(filter(None, self._header))
            advice = f"its header has {found}" if found else "it has no header, so give a number"
            raise ValueError(f"{self.name} has no column {choice!r} for --rating-column: {advice}")
        first, last = self._words + 3, max(len(row.cells) for row in self._rows)
        if not first <= column + 1 <= last:
            raise ValueError(
                f"--rating-column {choice} is not among the columns after the words in"
                f" {self.name}, which are {first} to {last}"
            )
        return column

    def check_first_numbers(self) -> None:
        """Refuse a file in which the first column of numbers may not be the ratings."""
        column = self.first_numbers
        for row in self._rows:
            if earlier := [other for other in row.numbers(self._words + 2) if other < column]:
                raise ValueError(
                    f"{self._where(row)}: column {earlier[0] + 1} has a number here but not in"
                    " most rows; fill it in, or name the ratings with --rating-column"
                )
        next_is_a_column = len(self._header) > column + 1 or any(
            "." in row.cell(column) and row.cell(column + 1).isdecimal() for row in self._rows
        )
        if self._delimiter == "," and not next_is_a_column:
            for row in self._rows:
                whole, fraction = row.cell(column), row.cell(column + 1)
                if _WHOLE.fullmatch(whole) and fraction.isdecimal():
                    raise ValueError(
                        f"{self._where(row)} may hold {whole}.{fraction}, or {whole} and another"
                        f" column; write a decimal point, or give --rating-column {column + 1}"
                    )

    def note_other_numbers(self) -> None:
        column = self.first_numbers
        if any(row.numbers(column + 1) for row in self._rows):
            name = f" ({self._header[column]})" if column < len(self._header) else ""
            note(
                f"{self.name}: the ratings are taken from column {column + 1}{name};"
                " --rating-column chooses another"
            )

    def note_other_words(self) -> None:
        """A third column of text may be a tag, but it may be the second word after a label."""
        if self.first_numbers > self._words + 2:
            a, b, passed = (self._rows[0].cell(self._words + k) for k in range(3))
            where = self._where(self._rows[0])
            note(f"{where}: taking {a!r} and {b!r} as the words, and skipping {passed!r}")

    def pairs(self, column: int) -> list[Pair]:
        """Each row's words as they are typed, and the number in this column."""
        pairs = []
        for row in self._rows:
            a, b, rating = row.cell(self._words), row.cell(self._words + 1), row.value(column)
            if not a or not b or rating is None:
                place = f" in column {column + 1}" if column > 2 else ""
                hint = "; a quoted cell must end on its line" if row.line.count('"') % 2 else ""
                raise ValueError(
                    f"{self._where(row)}: expected two words and a rating{place},"
                    f" found {row.line[:80]!r}{hint}"
                )
            if self._has_points and re.fullmatch(r"[1-9]\d{0,2},\d{3}", row.cell(column)):
                raise ValueError(
                    f"{self._where(row)}: the comma in {row.cell(column)} may mark decimals or"
                    " thousands; write it with a decimal point, or with no comma"
                )
            pairs.append((a, b, rating))
        return pairs

    def _where(self, row: _Row) -> str:
        return f"{self.name}, line {row.number}"


def _by_delimiter(text: str) -> dict[str, list[_Row]]:
    """The rows that are neither empty nor comments, as each delimiter would split them."""
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(' \t,;"') and not line.lstrip(' \t"').startswith("#")
    ]
    return {
        delimiter: [_Row(number, line, _cells(line, delimiter)) for number, line in lines]
        for delimiter in "\t;, "
    }


def _with_rating_last(
    name: str, text: str, choice: str | int | None
) -> tuple[str, list[_Row]] | None:
    """If the rating stands before the words, the delimiter and rows of word, word, rating."""
    for delimiter, rows in _by_delimiter(text).items():
        starts = [row.words_start() for row in rows]
        words = max(set(starts) - {0}, key=starts.count, default=0)
        rated = [row for row, start in zip(rows, starts) if start == words]
        if not words or len(rated) < len(rows) / 2:
            continue
        above = _headings(rows[: rows.index(rated[0])], words, len(rated[0].cells))
        header = above[-1].cells if above else []
        header = [""] * (len(header) == len(rated[0].cells) - 1) + header  # as R writes it
        column = _leading_rating(name, rated, words, header, choice)
        if column is None:
            return None
        note(f"{name}: the ratings are taken from column {column + 1}, before the words")
        for row in above:
            if len(row.cells) > words and not _RATING_NAME.search(row.cell(column)):
                note(f"{name}, line {row.number}: skipped as a header: {row.line[:80]!r}")
        return delimiter, [
            row._replace(cells=[row.cell(words), row.cell(words + 1), row.cell(column)])
            for row in rows[len(above) :]
            if any(row.cells[column:])
        ]
    return None


def _headings(above: list[_Row], words: int, width: int) -> list[_Row]:
    """The rows above the first sound pair, less those that are pairs with a faulty rating."""
    for place, row in enumerate(above):
        leading = row.cells[:words] if len(row.cells) == width else []
        if any(re.match(r"[-+.]?\d", cell) for cell in leading):  # as in `8.5.`
            return above[:place]
        if any(_RATING_NAME.search(cell) for cell in leading):  # what follows a header is a pair
            return above[: place + 1]
    return above


def _leading_rating(
    name: str, rows: list[_Row], words: int, header: list[str], choice: str | int | None
) -> int | None:
    """The column of ratings among those before the words, or None if it is not there."""
    if choice is not None:
        names = [cell.casefold() for cell in header[:words]]
        numbers = [str(column + 1) for column in range(words)]
        among = numbers if str(choice).isdecimal() else names
        return among.index(str(choice).casefold()) if str(choice).casefold() in among else None
    columns = [column for column in range(words) if not _numbers_the_rows(rows, column)]
    if any(row.numbers(words) for row in rows):  # then only the header can say that it comes first
        named = [column for column, cell in enumerate(header) if _RATING_NAME.search(cell)]
        if not named or not set(named) <= set(columns):
            return None
    if len(columns) != 1:
        raise ValueError(
            f"{name} has numbers before its words, and it is not clear which are ratings;"
            " name them with --rating-column"
        )
    return columns[0]


def _numbers_the_rows(rows: list[_Row], column: int) -> bool:
    """Whether a column is empty, or holds different whole numbers that rise."""
    cells = [row.cell(column) for row in rows]
    if not all(cell.isdecimal() for cell in cells):
        return not any(cells)
    return all(int(a) < int(b) for a, b in zip(cells, cells[1:]))


def _split(text: str) -> tuple[str, list[_Row]]:
    """The delimiter that makes the most rows look like pairs, and the rows split by it."""
    splits = _by_delimiter(text)

    def pairs_found(delimiter: str) -> int:
        rows = [row for row in splits[delimiter] if row.numbers(2)]
        if delimiter == " ":  # any title or note has spaces, so wider rows are no evidence
            return sum(len(row.cells) == 3 for row in rows)
        return len(rows)

    best = max(splits, key=pairs_found)
    wider = [row for row in splits[" "] if row.numbers(2)]
    if not pairs_found(best) and len(wider) >= len(splits[" "]) / 2:
        best = " "
    return best, splits[best]


def _cells(line: str, delimiter: str) -> list[str]:
    line = " ".join(line.split()) if delimiter == " " else line
    try:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _first_word_column(rows: list[_Row]) -> int:
    """Pass the leading columns that number the rows or are empty."""
    column = 0
    rated = [row for row in rows if row.numbers(2)]
    if rated and _has_empty_corner(rows[0]):  # it stands over an index, which may hold any labels
        column = int(all(row.numbers(3) and row.value(2) is None for row in rated))
    while True:
        wide = [row for row in rated if row.numbers(column + 3)]
        numbered = [row for row in wide if re.fullmatch(r"\d*\.?", row.cell(column))]
        indented = not any(row.cell(column) for row in numbered)
        if len(numbered) <= len(rated) / 2 or indented and len(numbered) < len(rated):
            return column
        column += 1


def _has_empty_corner(header: _Row) -> bool:
    names = header.cells
    return len(names) > 3 and names[0] == "" and names[1] != "" and not header.numbers(2)


def _without_indent(row: _Row) -> _Row:
    is_indented = len(row.cells) == 4 and not row.cells[0] and row.cells[1]
    return row._replace(cells=row.cells[1:]) if is_indented else row
