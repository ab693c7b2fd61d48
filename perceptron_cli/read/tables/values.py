"""Turn cells into numbers, by the types of their columns. Stored rows and cues both come here."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.columns import (
    DATE_ORDERS,
    NO_DATE_ORDER,
    ChoicesColumn,
    Column,
    DateColumn,
    TextColumn,
)
from perceptron_cli.inputs.heading import Notation
from perceptron_cli.listener import Listener
from perceptron_cli.read.arrays import MAX_MAGNITUDE
from perceptron_cli.read.tables import dates, numbers
from perceptron_cli.read.tables.cells import Cell, Text
from perceptron_cli.read.tables.sheet import Sheet, SheetColumn
from perceptron_cli.read.tables.text import choice_key, is_gap, missing_words


def read_values(
    sheet: Sheet, columns: Sequence[Column], positions: Sequence[int | None], listener: Listener
) -> Array:
    """Return a row of values for each row of the sheet, with NaN for what is missing.

    `positions` says where the sheet has each column, if it does.
    """
    input_count = sum(len(column.inputs()) for column in columns)
    limits.check(input_count, limits.COLUMNS, f"inputs from {sheet.name}")
    limits.check(
        4 * input_count * sheet.rows, limits.FILE_BYTES, f"bytes of inputs from {sheet.name}"
    )
    vectors: list[Array] = []
    oddities = _Oddities()
    for column, position in zip(columns, positions, strict=True):
        if position is None:
            is_zero = sheet.grid.is_sparse or isinstance(column, ChoicesColumn)
            vectors += [np.full(sheet.rows, 0 if is_zero else np.nan)] * column.value_count
        else:
            vectors += _vectors(sheet.column(position), column, oddities)
    oddities.tell(sheet.name, listener)
    return np.array(vectors).T


class _Oddities:
    """Gathers the cells that a user should hear about."""

    def __init__(self) -> None:
        self.gaps: list[tuple[str, int]] = []
        self.unknown: list[str] = []

    def count_gaps(self, column: Column, count: int) -> None:
        if count:
            self.gaps.append((column.name, count))

    def tell(self, file: str, listener: Listener) -> None:
        if self.gaps:
            total = counted(sum(count for _, count in self.gaps), "missing value")
            where = listing([f"{count:,} in {title}" for title, count in self.gaps])
            listener.note(f"{file} has {total}: {where}.")
        if self.unknown:
            listener.note(
                "These values were rare or absent in the training data, so they are treated as "
                f"missing: {listing(self.unknown)}."
            )


def _vectors(source: SheetColumn, column: Column, oddities: _Oddities) -> list[Array]:
    if isinstance(column, TextColumn):
        return _choice_vectors(source, column, oddities)
    if isinstance(column, DateColumn):
        vector, _ = read_days(source, column.order, column.first_year)
    else:
        vector = read_numbers(source)
    if vector.dtype.kind == "f":
        oddities.count_gaps(column, int(np.isnan(vector).sum()))
    return [vector]


# Numbers


def read_numbers(column: SheetColumn) -> Array:
    """Return a column as numbers, with NaN for a missing one."""
    vector = column.plain_numbers()
    if vector is None:
        vector = _numbers_cell_by_cell(column)
    if vector.dtype.kind == "f" and (np.abs(vector) >= MAX_MAGNITUDE).any():
        row = column.sheet.row_numbers[np.argmax(np.abs(vector) >= MAX_MAGNITUDE)]
        raise InputError(
            f"{column.sheet.name}, row {row}, {column.title}, "
            "has infinity or a number beyond 1e100."
        )
    return vector


def _numbers_cell_by_cell(column: SheetColumn) -> Array:
    cells, codes = column.cells.distinct
    own_mark = numbers.shown_mark(cells)
    notation = Notation(own_mark, has_groups=True) if own_mark else column.sheet.notation
    parsed = [_number(column, cell, notation) for cell in cells]
    _check_one_currency(column)
    numbers_but_zero = [cell for cell, value in zip(cells, parsed, strict=True) if abs(value) > 0]
    percentages = [cell for cell in numbers_but_zero if "%" in str(cell)]
    if 0 < len(percentages) < len(numbers_but_zero):
        raise column.bad_cell(percentages[0], "has a % that other numbers in its column lack")
    return np.asarray(np.array(parsed, float)[codes])


def _number(column: SheetColumn, cell: Cell, notation: Notation) -> float:
    if isinstance(cell, int | float):
        return cell
    if is_gap(cell):
        return np.nan
    value = numbers.number(cell, notation.decimal_mark or ".") if isinstance(cell, str) else None
    if value is None:
        raise column.bad_cell(cell, "is not a number")
    if numbers.is_in_doubt(str(cell), notation):
        raise column.bad_cell(
            cell,
            "has a comma or point that could separate either thousands or decimals",
            "Say which is the decimal mark, with --decimal point or --decimal comma.",
        )
    return value


def _check_one_currency(column: SheetColumn) -> None:
    first = None
    for cell in column.cells.distinct.values:
        currency = numbers.currency_of(cell) if isinstance(cell, str) else None
        first = first or currency
        if currency not in (None, first):
            raise column.bad_cell(cell, f"is in another currency than {first}")


# Dates


def read_days(column: SheetColumn, usual_order: str, first_year: int) -> tuple[Array, str]:
    """Return a column of dates or times as days, and the order in which its dates are written."""
    plain = column.cells.plain_dates()
    if plain is not None:
        return plain, NO_DATE_ORDER
    cells, codes = column.cells.distinct
    if (unclear := dates.unclear_lap_time(cells)) is not None:
        raise column.bad_cell(
            unclear, "could be hours or minutes", "Write it as 1:24.0 or 1:24:00."
        )
    gap = [np.nan] * len(DATE_ORDERS)
    readings = [gap if is_gap(cell) else dates.readings(cell, first_year) for cell in cells]
    days = dict(zip(DATE_ORDERS, np.array(readings).T, strict=True))

    faults = {order: np.isinf(days[order]).sum() for order in DATE_ORDERS}
    possible = [order for order in DATE_ORDERS if faults[order] == min(faults.values())]
    order = usual_order if usual_order in possible else possible[0]
    if faults[order]:
        raise column.bad_cell(cells[np.isinf(days[order]).argmax()], "is not a date or a time")
    if order != usual_order:
        is_in_doubt = np.abs(days[order] - days[possible[-1]]) > 0
        if is_in_doubt.any():
            raise column.bad_cell(
                cells[is_in_doubt.argmax()],
                "could have its day or its month first",
                "Write dates as 2024-01-31.",
            )
    # Dates such as 5/5/2024 read the same in both orders, so they show none.
    return days[order][codes], order if len(possible) == 1 else NO_DATE_ORDER


# Text


def read_text(column: SheetColumn, known: Sequence[str] = ()) -> Text:
    """Return a column as text, with "" for a missing value. The model has the `known` values."""
    text = column.cells.text
    missing = missing_words(text.values, known)
    return text.mapped(lambda value: "" if value in missing else value)


def choices_in(text: str, separator: str | None) -> frozenset[str]:
    """Return the set of choices that a cell holds. A blank cell holds none."""
    parts = text.split(separator) if separator else [text]
    return frozenset(map(choice_key, parts)) - {""}


def _choice_vectors(source: SheetColumn, column: TextColumn, oddities: _Oddities) -> list[Array]:
    sets, codes = read_text(source, column.choices).mapped(
        lambda text: choices_in(text, column.separator)
    )
    places = {choice_key(choice): place for place, choice in enumerate(column.choices)}
    unknown = set().union(*sets) - places.keys()
    oddities.unknown += [f"'{choice}' in {column.name}" for choice in sorted(unknown)]
    if isinstance(column, ChoicesColumn):
        return [np.array([choice in own for own in sets], float)[codes] for choice in places]
    if frozenset() in sets:
        oddities.count_gaps(column, int((codes == sets.index(frozenset())).sum()))
    return [np.array([places.get(min(own, default=""), np.nan) for own in sets], float)[codes]]
