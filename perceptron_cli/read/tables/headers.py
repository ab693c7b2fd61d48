"""Tell a table's header, and any title above it, from its rows of data.

The main sign is a column of numbers: the data begin where its numbers do.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from perceptron_cli.read.tables.numbers import is_number, number
from perceptron_cli.read.tables.text import is_gap, title_key

Row = Sequence[str]

# Some tools write these under the header, to give each column a type or a role.
ROLE = re.compile(
    r"|continuous|discrete|string|time|class|meta|ignore|weight|numeric|nominal|real|integer|"
    r"(int|float)\d*|double|text|categorical|category|bool(ean)?|object|feature|input|target",
    re.I,
)
STARTS_WITH_A_FIGURE = re.compile(r"[-+.]?[0-9](?!/)")  # A unit such as 1/s does not count.
MOST_DISTINCT_SHARE = 0.7  # In a column with fewer distinct cells, a new one is conspicuous.
JUDGED_ROWS = 50  # So many rows show whether a column holds numbers.


class Layout(NamedTuple):
    header: int | None  # the index of its row
    first_data_row: int
    is_doubtful: bool = False  # The header could also be a row of data.


def find_layout(rows: Sequence[Row], width: int, known_titles: Sequence[str]) -> Layout:
    """Judge a table by its first rows, of which none is blank."""
    judge = _Judge(rows, width)
    start = next((index for index, row in enumerate(rows) if judge.is_data(row)), len(rows))
    header = _row_with_titles(rows[: start + 1], known_titles)
    if header is None:
        header = judge.likeliest_header(rows[:start])
    if header is not None:
        return Layout(header, _after_roles(rows, _after_units(rows, header, start)))
    if _stands_out(rows[start:], judge.number_columns):
        return Layout(start, _after_roles(rows, start + 1), is_doubtful=True)
    return Layout(None, start)


def fitted_header(header: Row, rows: Sequence[Row], width: int) -> list[str]:
    """Return a title for each column, though the header may be a cell short or long."""
    titles = list(header)
    # np.savetxt writes a comment mark before the header.
    if titles[0] == "#" and len(titles) > width:
        del titles[0]
    titles[0] = titles[0].removeprefix("# ")
    # R writes no title for its first column, which holds the rows' names.
    if len(titles) < width and any(row[-1] for row in rows):
        titles.insert(0, "")
    return (titles + [""] * width)[:width]


class _Judge:
    """Compares rows with the later ones, which are surely data."""

    def __init__(self, rows: Sequence[Row], width: int) -> None:
        self.width = width
        self.usual_filled = max(map(_filled_count, rows[len(rows) // 2 :]))
        full_rows = [row for row in rows if len(row) == width]
        later_rows = full_rows[len(full_rows) // 2 :]
        self.number_columns = [
            position
            for position, cells in enumerate(zip(*later_rows, strict=True))
            if _are_mostly_numbers([cell for cell in cells if cell][:JUDGED_ROWS])
        ]

    def is_data(self, row: Row) -> bool:
        if not self.number_columns:
            return len(row) == self.width and self._is_mostly_filled(row)
        cells = [row[position] for position in self.number_columns if position < len(row)]
        numbers = sum(map(is_number, cells))
        words = len(cells) - numbers - sum(map(is_gap, cells))
        if not numbers:  # It is a row of gaps, unless it is a title in the first cell.
            return len(row) == self.width and not words and any(row[1:])
        has_only_numbers = len(row) > 1 and all(map(is_number, row))
        return has_only_numbers or (2 * len(row) > self.width and 2 * words < len(cells))

    def likeliest_header(self, rows: Sequence[Row]) -> int | None:
        """Return the last of the full rows that have the most distinct words."""
        full = [
            index
            for index, row in enumerate(rows)
            if abs(len(row) - self.width) <= 1 and self._is_mostly_filled(row)
        ]
        return max(reversed(full), key=lambda index: len(_words(rows[index])), default=None)

    def _is_mostly_filled(self, row: Row) -> bool:
        return 2 * _filled_count(row) > self.usual_filled


def _row_with_titles(rows: Sequence[Row], titles: Sequence[str]) -> int | None:
    """Return the row that has the most of the titles that the model or an option names."""
    keys = {title_key(title) for title in titles if title and not is_number(title)}
    counts = [sum(title_key(cell) in keys for cell in row) for row in rows] if keys else [0]
    return counts.index(max(counts)) if max(counts) else None


def _after_units(rows: Sequence[Row], header: int, start: int) -> int:
    """Skip rows of words below the header. A row with a figure is data, even if it is bad."""
    for index in range(header + 1, start):
        if any(map(STARTS_WITH_A_FIGURE.match, rows[index])):
            return index
    return max(start, header + 1)


def _after_roles(rows: Sequence[Row], start: int) -> int:
    """Skip rows of types or roles, unless their words come again in the data."""
    while start < len(rows) - 1 and all(map(ROLE.fullmatch, rows[start])):
        data = rows[start + 3 :]  # There may be three such rows.
        for position, cell in enumerate(rows[start]):
            if cell and any(cell in row[position : position + 1] for row in data):
                return start
        start += 1
    return start


def _stands_out(rows: Sequence[Row], number_columns: list[int]) -> bool:
    """Say whether a first row that could be data is a header, such as 0,1,2 or 2019,2020,label."""
    if len(rows) < 2:
        return False
    first = list(rows[0])
    below = [row for row in rows[1:] if len(row) == len(first)]
    counting = [str(count) for count in range(len(first))]
    if len(first) > 1 and first == ["", *counting[:-1]]:  # pandas writes this.
        return True
    if first == counting:  # But 0,1 may well be a row among whole numbers.
        return len(first) > 2 or not all(cell.isdecimal() for row in below for cell in row)

    figures = [number(cell, ".") or 0 for cell in first if is_number(cell)]
    are_a_series = len(figures) != 1 and all(a < b for a, b in pairwise(figures))
    if not are_a_series or len(set(first)) < len(first):
        return False
    is_new_word = [
        not is_gap(cell) and cell not in others
        for position, (cell, *others) in enumerate(zip(first, *below, strict=True))
        if not (position in number_columns and is_number(cell))
        and len(set(others)) < MOST_DISTINCT_SHARE * len(others)
    ]
    return bool(is_new_word) and all(is_new_word)


def _are_mostly_numbers(cells: Sequence[str]) -> bool:
    others = [cell for cell in cells if not is_number(cell)]
    words = sum(not is_gap(cell) for cell in others)
    return len(cells) - len(others) > words


def _filled_count(row: Row) -> int:
    return sum(map(bool, row))


def _words(row: Row) -> set[str]:
    return {cell for cell in row if cell and not STARTS_WITH_A_FIGURE.match(cell)}
