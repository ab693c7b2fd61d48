"""Tell a table's header, and any title above it, from its rows of data."""

import re
from collections.abc import Sequence
from itertools import pairwise

from perceptron_cli.read.tables.cells import header_key, is_gap, is_number, number

Rows = Sequence[Sequence[str]]

# What some tools write under the header, to give each column a type or a role.
ROLES = re.compile(
    r"|continuous|discrete|string|time|class|meta|ignore|weight|numeric|nominal|real|integer|"
    r"(int|float)\d*|double|text|categorical|category|bool(ean)?|object|feature|input|target",
    re.I,
)


def header_and_start(rows: Rows, width: int, known: Sequence[str]) -> tuple[int | None, int, bool]:
    """Return the index of any header, that of the first row of data, and whether it was in doubt.

    A row with one of the `known` column names is surely the header.
    """
    numeric = numeric_columns(rows, width)
    header, first = find_header(rows, width, numeric, known)
    doubtful = header is None and stands_out(rows[first:], numeric)
    if doubtful:
        header, first = first, first + 1
    while (
        header is not None
        and first < len(rows) - 1
        and _gives_roles(rows[first], rows[first + 1 :])
    ):
        first += 1
    return header, first, doubtful


def _gives_roles(row: Sequence[str], below: Rows) -> bool:
    own = [
        cell
        for place, cell in enumerate(row)
        if cell and all(cell not in other[place : place + 1] for other in below[2:])
    ]
    return all(map(ROLES.fullmatch, row)) and len(own) == sum(map(bool, row))


def numeric_columns(rows: Rows, width: int) -> list[int]:
    """Return the columns that hold mostly numbers, going by the later rows."""
    full = [row for row in rows if len(row) == width]
    columns = zip(*full[len(full) // 2 :], strict=True)
    return [
        position
        for position, cells in enumerate(columns)
        if 2 * sum(map(is_number, cells)) > sum(not is_gap(cell) for cell in cells)
    ]


def find_header(
    rows: Rows, width: int, numeric: list[int], known: Sequence[str]
) -> tuple[int | None, int]:
    """Return the index of the header, if there surely is one, and that of the first row of data."""
    usual = max(sum(map(bool, row)) for row in rows[len(rows) // 2 :])

    def mostly_filled(row: Sequence[str]) -> bool:
        return 2 * sum(map(bool, row)) > usual

    def is_data(row: Sequence[str]) -> bool:
        if not numeric:
            return len(row) == width and mostly_filled(row)
        cells = [row[position] for position in numeric if position < len(row)]
        words = sum(not (is_number(cell) or is_gap(cell)) for cell in cells)
        if not any(map(is_number, cells)):  # a row of gaps, unless it is a title in the first cell
            return len(row) == width and not words and any(row[1:])
        only_numbers = len(row) > 1 and all(map(is_number, row))
        return only_numbers or (2 * len(row) > width and 2 * words < len(cells))

    first = next((index for index, row in enumerate(rows) if is_data(row)), len(rows))
    keys = {header_key(name) for name in known if not is_number(name)}
    named = [sum(header_key(cell) in keys for cell in row) for row in rows[: first + 1]]
    if max(named):
        header = named.index(max(named))
    else:
        above = [
            i for i in range(first) if abs(len(rows[i]) - width) <= 1 and mostly_filled(rows[i])
        ]
        if not above:
            return None, first
        header = max(reversed(above), key=lambda i: len(_words(rows[i])))
    # Below the header, only a row of units may be skipped. One with figures is data, if bad.
    figures = (i for i in range(header + 1, first) if _words(rows[i]) != set(rows[i]) - {""})
    return header, next(figures, max(first, header + 1))


def stands_out(rows: Rows, numeric: list[int]) -> bool:
    """Say whether a first row that could be data is a header: 0,1,2,3 or 2019,2020,label."""
    if len(rows) > 1 and rows[0][1:] and list(rows[0]) == ["", *map(str, range(len(rows[0]) - 1))]:
        return True  # as pandas writes it
    if len(rows) < 2 or len(set(rows[0])) < len(rows[0]):
        return False
    row, below = rows[0], [other for other in rows[1:] if len(other) == len(rows[0])]
    figures = [number(cell, ".") or 0 for cell in row if is_number(cell)]
    if not all(a < b for a, b in pairwise(figures)):
        return False
    if list(row) == [str(count) for count in range(len(row))]:
        return len(row) > 2 or not all(cell.isdecimal() for other in below for cell in other)
    verdicts = []
    for position, (cell, *values) in enumerate(zip(row, *below, strict=True)):
        if position in numeric and is_number(cell):
            continue
        repeats = len(set(values)) < 0.7 * len(values)
        verdicts += [not is_gap(cell) and cell not in values] if repeats else []
    return bool(verdicts) and all(verdicts) and len(figures) != 1


def _words(row: Sequence[str]) -> set[str]:
    return {cell for cell in row if cell and not re.match(r"[-+.]?[0-9](?!/)", cell)}
