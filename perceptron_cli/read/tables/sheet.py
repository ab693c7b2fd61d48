"""A table with its header found, whose columns are read as text, numbers or dates."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import filterfalse, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow
from pyarrow import compute

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.read.tables import cells, dates
from perceptron_cli.read.tables.delimited import Grid
from perceptron_cli.read.tables.headers import header_and_start

HEAD_CELLS = 10_000
JUDGED = 5000  # a column with more different values is given its type by a sample of its rows
TRUTHS = {"true": "1", "false": "0"}  # some workbooks hold the digit, and only show the word
GAP = "^(" + "|".join(map(re.escape, cells.MISSING)) + ")$"


class Text(NamedTuple):
    """A column of text: its distinct values, and each row's index among them."""

    values: list[str]
    codes: Array

    @classmethod
    def merged(cls, values: list[str], codes: Array) -> "Text":
        """Return a column in which equal values have become one, and unused ones are gone."""
        places: dict[str, int] = {}
        used = np.bincount(codes, minlength=len(values)).tolist()
        recode = [
            places.setdefault(v, len(places)) if n else 0 for v, n in zip(values, used, strict=True)
        ]
        return cls(list(places), np.array(recode, int)[codes])

    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.values))

    def keyed(self) -> "Text":
        """Return the column without differences of case, width and spacing."""
        return Text.merged([cells.value_key(value) for value in self.values], self.codes)


class Sheet:
    """`known` names mark the header. `decimal` is the mark to assume if the cells show none."""

    def __init__(self, grid: Grid, known: Sequence[str], decimal: str | None, listener: Listener):
        self.grid, self.name, self.width = grid, grid.name, len(grid.columns)
        head = [[*map(cells.tidy, row)] for row in grid.rows(max(20, HEAD_CELLS // self.width))]
        lines = [line for line, row in enumerate(head) if any(row) and not row[0].startswith("```")]
        lines = list(range(len(head))) if grid.exact else lines
        if not (rows := [head[line] for line in lines]):
            raise InputError(f"{self.name} has no rows.")
        header, first, doubtful = (
            (0, 1, False) if grid.exact else header_and_start(rows, self.width, known)
        )
        if first == len(rows):
            raise InputError(f"{self.name} has a header but no rows.")
        if lines[first] < len(grid.above):
            raise InputError(
                f"{self.name} has {self.width} columns, but this row has {len(rows[first])}: "
                f"{listing(rows[first])}"
            )
        if doubtful and header is not None:
            listener.note(
                f"Took the first row of {self.name} for its header: {listing(rows[header], 4)}."
            )
        if skipped := first - (header is not None):
            listener.note(
                f"Skipped {counted(skipped, 'line')} of text above the rows of {self.name}."
            )
        self.header_line, self.body = None if header is None else lines[header], rows[first:]
        self.header = [] if header is None else _padded(rows[header], self.body, self.width)
        self.start = lines[first] - len(grid.above)  # of the data, among the grid's rows
        self.columns = [column[self.start :] for column in grid.columns]
        # The rows that are not blank.
        self.kept = np.arange(len(self.columns[0])) if grid.exact else _filled_rows(self.columns)
        self.rows = len(self.kept)
        self.unused = np.zeros(self.rows, bool)  # rows, such as a total, whose cells do not matter
        self._texts = cache(self._text)
        self.plain, self.days = cache(self._plain), cache(self._days)
        self.filled = self.width  # without empty columns at the end
        while self.filled > 1 and not (
            any(self.header[self.filled - 1 :])
            or any(row[self.filled - 1] for row in self.body)
            or any(self.text(self.filled - 1).values)
        ):
            self.filled -= 1
        marked = [cell for row in self.body for cell in row]
        if grid.delimiter == ";":  # here a comma or a point could be either mark, so look further
            for column in self.columns[:100]:
                found = column.filter(compute.match_substring_regex(column, "[.,]"))
                marked += found[:100].to_pylist()
        self.decimal = cells.decimal_mark(marked, grid.delimiter, decimal, self.name)

    def close(self) -> None:
        """Give back the memory of the cells, which take several times as much as their numbers."""
        vars(self).clear()
        pyarrow.default_memory_pool().release_unused()

    def title(self, position: int) -> str:
        """Return what to call a column: its name, or else its number from 1."""
        return (self.header[position] if self.header else "") or f"column {position + 1}"

    def text(self, position: int, coded: bool = False) -> Text:
        """Return a column as text, with "" for a missing value. It may be known to be `coded`."""
        return self._texts(position, coded)  # always both, or the cache would hold it twice

    def _text(self, position: int, coded: bool) -> Text:
        encoded = self.columns[position].combine_chunks().dictionary_encode()
        texts = [cells.tidy(value) for value in encoded.dictionary.to_pylist()]
        # Among codes like EU and AS, NA is a code too.
        others = {*texts} - {*cells.MISSING}
        coded |= bool(others) and all(re.fullmatch("[A-Z]{2}", text) for text in others)
        texts = [
            "" if text in cells.MISSING and not (coded and text == "NA") else text for text in texts
        ]
        return Text.merged(texts, np.from_dlpack(encoded.indices)[self.kept])

    def _plain(self, position: int) -> Array | None:
        """Return a column of plainly written numbers, which pyarrow reads fast, or else None."""
        column, head = self.columns[position], [row[position] for row in self.body[:20]]
        if self.rows == len(column) and all(cell.isdecimal() and len(cell) < 4 for cell in head):
            with suppress(pyarrow.ArrowInvalid):  # pixels take a quarter of the memory in 16 bits
                return _array(column.cast(pyarrow.int16()))
        if self.decimal == ",":  # a point then marks thousands, which is not plain
            column = compute.replace_substring(
                compute.replace_substring(column, ".", "_"), ",", "."
            )
        with suppress(pyarrow.ArrowInvalid):
            return _array(column.cast(pyarrow.float64()))[self.kept]
        truths = any(cell.lower() in TRUTHS for cell in head) or not any(head)
        if truths or any(map(cells.is_number, head)):
            column = compute.utf8_trim_whitespace(column)
            for word, digit in TRUTHS.items() if truths else ():
                column = compute.replace_substring_regex(column, f"(?i)^{word}$", digit)
            with suppress(pyarrow.ArrowInvalid):
                column = compute.replace_substring_regex(column, GAP, "nan")
                return _array(column.cast(pyarrow.float64()))[self.kept]
        return None

    def mostly_numbers(self, position: int) -> bool:
        """Say whether a column is numbers with a few slips at most, and not grades or codes."""
        if (plain := self.plain(position)) is not None:
            return plain.dtype.kind == "i" or not np.isnan(plain).all()
        text = self.text(position)
        if len(text.values) > JUDGED:
            text = Text(text.values, np.random.default_rng(0).choice(text.codes, JUDGED))
        counts = zip(text.values, text.counts().tolist(), strict=True)
        given = [(value, n) for value, n in counts if n and not cells.is_gap(value)]
        words = [n for value, n in given if cells.number(value, self.decimal or ".") is None]
        graded, count = len(given) <= 12 and min(words, default=0) > 1, sum(n for _, n in given)
        codes = len(words) > 10 and 20 * sum(words) > count
        return 2 * sum(words) < count and not graded and not codes

    def numbers(self, position: int) -> Array:
        """Return a column as numbers, with NaN for a missing one."""
        if (plain := self.plain(position)) is not None:
            return plain
        text = self._used(position)
        read = [
            np.nan if cells.is_gap(v) else cells.number(v, self.decimal or ".") for v in text.values
        ]
        signs = [re.findall(cells.CURRENCY, cells.value_key(value)) for value in text.values]
        usual = next(filter(None, signs), [])
        for index, value in enumerate(text.values):
            if read[index] is None:
                raise self.bad_cell(position, index, "is not a number")
            if signs[index] not in ([], usual):
                raise self.bad_cell(position, index, f"is in another currency than {usual[0]}")
            if "," in value and not self.decimal:
                raise self.bad_cell(
                    position, index, "has a comma that could mark thousands or decimals"
                )
        return np.asarray(np.array(read, float)[text.codes])

    def date_order(self, position: int, usual: str | None = None) -> str | None:
        """Return the order of day, month and year, if the column is mostly dates."""
        some = list(islice(filterfalse(cells.is_gap, self.text(position).values), 20))
        if 2 * sum(bool(dates.LIKE_A_DATE.fullmatch(value.lower())) for value in some) <= len(some):
            return None
        days = self.days(position)
        faults = np.isinf(days).sum(axis=1)
        fitting = np.flatnonzero(faults == faults.min())
        orders, given = [dates.ORDERS[order] for order in fitting], ~np.isnan(days[0])
        if 2 * faults.min() >= given.sum() or usual in orders:
            return usual
        if (differ := given & (days[fitting[0]] != days[fitting[-1]])).any():
            fault = "could have its day or its month first. Write dates as 2024-01-31"
            raise self.bad_cell(position, int(differ.argmax()), fault)
        return orders[0]

    def dates(self, position: int, usual: str) -> Array:
        text, order = self._used(position), self.date_order(position, usual) or usual
        used = [bool(value) for value in text.values]
        days = np.where(used, self.days(position)[dates.ORDERS.index(order)], np.nan)
        if np.isinf(days).any():
            raise self.bad_cell(position, int(np.isinf(days).argmax()), "is not a date")
        return np.asarray(days[text.codes])

    def _days(self, position: int) -> Array:
        """Return the `readings` (3, V) of a column's values, with NaN for a gap."""
        values = self.text(position).values
        return np.array([[np.nan] * 3 if cells.is_gap(v) else dates.readings(v) for v in values]).T

    def _used(self, position: int) -> Text:
        text = self.text(position)
        used = np.bincount(text.codes[~self.unused], minlength=len(text.values)).tolist()
        return Text(
            [value * bool(count) for value, count in zip(text.values, used, strict=True)],
            text.codes,
        )

    def bad_cell(self, position: int, index: int, fault: str) -> InputError:
        text = self.text(position)
        return InputError(
            f"{self.name}, row {np.argmax(text.codes == index) + 1}, {self.title(position)}: "
            f"'{text.values[index]}' {fault}. "
            f"Mend the cell, or learn without its column: --ignore {position + 1}."
        )


def _array(column: Any) -> Array:
    """`to_numpy` imports pandas where that is installed, which takes longer than most tables."""
    return np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks if len(chunk)])


def _filled_rows(columns: list[Any]) -> Array:
    filled = np.zeros(len(columns[0]), bool)
    for column in columns:
        filled |= _array(compute.binary_length(compute.utf8_trim_whitespace(column))) > 0
        if filled.all():
            break
    return np.flatnonzero(filled)


def _padded(header: list[str], rows: list[list[str]], width: int) -> list[str]:
    """Fit a header that is one short, for a last empty column or for R's first one of row names."""
    if header[0] == "#" and len(header) > width:  # as np.savetxt writes it
        header = header[1:]
    header = [header[0].removeprefix("# "), *header[1:]]
    if len(header) < width and any(row[-1] for row in rows):
        header = ["", *header]
    return [*header, *[""] * width][:width]
