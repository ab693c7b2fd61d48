"""Give each column of a new table one type: numbers, dates, times, text, or sets of choices."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from itertools import filterfalse, islice

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, listing
from perceptron_cli.inputs.columns import (
    NO_DATE_ORDER,
    ChoicesColumn,
    Column,
    DateColumn,
    NumberColumn,
    TextColumn,
    TimeColumn,
)
from perceptron_cli.listener import Listener
from perceptron_cli.read.tables import dates
from perceptron_cli.read.tables.cells import Cell, Distinct, Text
from perceptron_cli.read.tables.ids import row_ids
from perceptron_cli.read.tables.numbers import is_number
from perceptron_cli.read.tables.sheet import Sheet, SheetColumn
from perceptron_cli.read.tables.text import folded, is_gap
from perceptron_cli.read.tables.values import choices_in, read_days, read_numbers, read_text

USE_ADVICE = " To use one anyway, add --use COLUMN."
MOST_CHOICES = 200  # Of one column's text, the commonest so many values get an input each.
SEPARATORS = ";|,"  # between the choices in one cell
FEW_VALUES = 12  # So few distinct cells may be grades, such as 2, 3, 4 and "5 or more".
JUDGED_ROWS = 5000  # A column with more distinct cells than this is judged by a sample.
JUDGED_DATES = 20
# A year of two digits lies at most so many years ahead, unless the column shows otherwise.
YEARS_AHEAD = 10
# A column with no more filled cells than both of these holds stray remarks.
FEW_REMARKS = 4
FEW_REMARKS_SHARE = 0.1
NUMBER_WITH_UNIT = re.compile(
    r"[-+(]?(?P<before>[^\w\s]{0,2}|\w{1,3} )[0-9][0-9.,' ]*(?P<after>[^\W\d]{0,5}|°\w?)\)?"
)
MOST_UNITS = 3


def input_columns(
    sheet: Sheet, positions: Sequence[int], wanted: Collection[int], listener: Listener
) -> tuple[list[Column], Array | None]:
    """Return the columns to learn from, and each row's id if several rows share an id.

    Ids, and text that hardly repeats, are left out unless they are `wanted`.
    """
    columns = []
    left_out = []
    shared_ids = []
    for position in positions:
        source = sheet.column(position)
        ids = None if position in wanted or len(positions) == 1 else row_ids(source)
        if ids is not None and ids.max() + 1 < len(ids):
            shared_ids.append(ids)
            left_out.append(
                f"{source.title} (an id: rows that share it are held out together for testing)"
            )
        elif ids is not None:
            left_out.append(f"{source.title} (it numbers the rows)")
        elif column := _column_type(source, position in wanted):
            columns.append(column)
        else:
            reason = (
                "nearly every row has different text"
                if any(read_text(source).values)
                else "it is empty"
            )
            left_out.append(f"{source.title} ({reason})")
    if left_out:
        listener.note(f"Not used as inputs: {listing(left_out)}.{USE_ADVICE}")
    if not columns:
        raise InputError(f"{sheet.name} has no column to use as an input.")
    return columns, min(shared_ids, key=np.max, default=None)


def holds_numbers(column: SheetColumn) -> bool:
    """Say whether a column is numbers, with a few slips at most, and not grades or codes."""
    plain = column.plain_numbers()
    if plain is not None:
        return plain.dtype.kind != "f" or not np.isnan(plain).all()
    counts = _sampled_counts(column.cells.distinct)
    words = [count for cell, count in counts.items() if not is_number(cell)]
    total = sum(counts.values())
    are_grades = len(counts) <= FEW_VALUES and min(words, default=0) > 1
    are_codes = len(words) > FEW_VALUES and sum(words) > total / 20
    return sum(words) < total / 2 and not are_grades and not are_codes


def _sampled_counts(column: Distinct[Cell]) -> dict[Cell, int]:
    """Return how often each cell comes, apart from the gaps."""
    if len(column.values) > JUDGED_ROWS:
        column = column._replace(codes=np.random.default_rng(0).choice(column.codes, JUDGED_ROWS))
    counts = zip(column.values, column.counts().tolist(), strict=True)
    return {cell: count for cell, count in counts if count and not is_gap(cell)}


def _column_type(source: SheetColumn, is_wanted: bool) -> Column | None:
    if holds_numbers(source):
        numbers = read_numbers(source)
        given = numbers[~np.isnan(numbers)] if numbers.dtype.kind == "f" else numbers
        varies = bool(given.min() < given.max())
        # One number among blanks is a tick, which is text like any other.
        if varies or len(given) == len(numbers):
            required = varies and not _are_remarks(len(given), len(numbers))
            return NumberColumn(source.title, source.position, required)
    elif column := _date_type(source):
        return column
    return _text_type(source, is_wanted)


def _date_type(source: SheetColumn) -> DateColumn | None:
    first_year = date.today().year + YEARS_AHEAD - 99
    sample = list(islice(filterfalse(is_gap, source.cells.distinct.values), JUDGED_DATES))
    date_count = sum(min(dates.readings(cell, first_year)) < dates.NO_DATE for cell in sample)
    if date_count <= len(sample) / 2 or all(map(dates.is_season, sample)):
        return None
    days, order = read_days(source, NO_DATE_ORDER, first_year)
    given = days[~np.isnan(days)]
    are_times = all(dates.duration(cell) is not None for cell in sample)
    middle_year = dates.year_of((given.min() + given.max()) / 2)
    return (TimeColumn if are_times else DateColumn)(
        source.title,
        source.position,
        required=bool(np.ptp(given)) and not _are_remarks(len(given), len(days)),
        order=order,
        first_year=middle_year - 49,
    )


def _text_type(source: SheetColumn, is_wanted: bool) -> TextColumn | None:
    text = read_text(source)
    separator = _separator(text)
    counts: Counter[str] = Counter()
    for value, count in zip(text.values, text.counts().tolist(), strict=True):
        counts.update(dict.fromkeys(choices_in(value, separator), count))
    choices = [choice for choice, count in counts.items() if count > 1 or is_wanted]
    if not is_wanted:
        _refuse_numbers_with_units(source, text)
    if sum(counts[choice] for choice in choices) <= counts.total() / 2:
        return None

    commonest = sorted(choices, key=lambda choice: (-counts[choice], choice))[:MOST_CHOICES]
    filled = int(text.counts() @ [bool(value) for value in text.values])
    required = len(text.values) > 1 and not _are_remarks(filled, len(text.codes))
    kind = ChoicesColumn if separator else TextColumn
    return kind(source.title, source.position, required, sorted(commonest), separator)


def _separator(text: Text) -> str | None:
    """Return the mark between choices, if a few choices come in many combinations."""
    for separator in SEPARATORS:
        if any(separator in value for value in text.values):
            sets = {choices_in(value, separator) for value in text.values if value}
            if len(frozenset().union(*sets)) < len(sets):
                return separator
    return None


def _are_remarks(filled: int, rows: int) -> bool:
    return filled <= min(FEW_REMARKS, FEW_REMARKS_SHARE * rows)


def _refuse_numbers_with_units(source: SheetColumn, text: Text) -> None:
    """As text, cells such as "12 kg" would lose their order."""
    values = [value for value in text.values if value]
    if len(values) <= FEW_VALUES:
        return
    units = set()
    for value in values:
        match = NUMBER_WITH_UNIT.fullmatch(folded(value))
        if not match:
            return
        units.add((match["before"], match["after"]))
    if len(units) <= MOST_UNITS:
        cell = next(filterfalse(is_gap, source.cells.distinct.values))
        raise source.bad_cell(cell, "has units or marks among its digits")
