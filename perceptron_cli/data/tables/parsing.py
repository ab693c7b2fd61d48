"""Parse the rows of a table into columns of numbers or text."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pyarrow
import pyarrow.csv

from perceptron_cli.core.patterns import Array
from perceptron_cli.data.tables.cells import MISSING, is_gap, number, tidy, value_key
from perceptron_cli.data.tables.layout import Layout, not_utf8
from perceptron_cli.errors import InputError


class Text(NamedTuple):
    """A column of text: its distinct values, and each row's index among them."""

    values: list[str]
    codes: Array

    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.values))

    def keyed(self) -> "Text":
        """Return the column without differences of case, width and spacing."""
        return merged_text([value_key(value) for value in self.values], self.codes)


class Sheet:
    """The rows of a table. The columns in `as_text` are never taken for numbers."""

    def __init__(self, layout: Layout, as_text: Collection[int]) -> None:
        table = _parsed(layout, as_text)
        if times := [
            i for i, kind in enumerate(table.schema.types) if pyarrow.types.is_temporal(kind)
        ]:
            table = _parsed(layout, [*as_text, *times])  # dates and times stay as they are written
        if pyarrow.binary() in table.schema.types:
            raise not_utf8(layout.name)
        self.layout, self.columns, self.rows = layout, table.columns, int(table.num_rows)
        self.texts: dict[int, Text] = {}
        if b'"' in layout.data and layout.data.count(b"\n", layout.start) > self.rows:
            self._refuse_open_quotes()

    def _refuse_open_quotes(self) -> None:
        """A quote that is never closed takes the rows below it into its own cell."""
        layout = self.layout
        for position in (p for p in range(layout.width) if not self.plain_numbers(p)):
            text = self.text(position)
            for index, value in enumerate(text.values):
                counts = [line.count(layout.delimiter) for line in value.splitlines()[1:]]
                if counts and 0 < layout.width - 1 <= min(counts):
                    raise InputError(
                        f"{self._place(text, index, position)}: a quote is not closed."
                    )

    def _place(self, text: Text, index: int, position: int) -> str:
        row = np.argmax(text.codes == index) + 1
        return f"{self.layout.name}, row {row}, {self.layout.title(position)}"

    def plain_numbers(self, position: int) -> bool:
        """Say whether the parser itself took the whole column for numbers."""
        return self.columns[position].type in (pyarrow.int16(), pyarrow.int64(), pyarrow.float64())

    def text(self, position: int) -> Text:
        """Return a column as text, with "" for a missing value."""
        if position not in self.texts:
            raw = merged_text(self.columns[position].to_pylist(), np.arange(self.rows))
            texts = ["" if value is None else tidy(str(value)) for value in raw.values]
            self.texts[position] = merged_text(
                ["" if t in MISSING else t for t in texts], raw.codes
            )
        return self.texts[position]

    def mostly_numbers(self, position: int) -> bool:
        """Say whether a column is numbers with a few slips at most, and not grades or codes."""
        if self.plain_numbers(position):
            return True
        text = self.text(position)
        given = [(v, n) for v, n in zip(text.values, text.counts(), strict=True) if not is_gap(v)]
        words = [n for value, n in given if number(value, self.layout.decimal or ".") is None]
        graded = len(given) <= 12 and min(words, default=0) > 1
        cells = sum(n for _, n in given)
        codes = len(words) > 10 and 20 * sum(words) > cells
        return 2 * sum(words) < cells and not graded and not codes

    def pieces(self, position: int) -> list[Array]:
        """Return a column as numbers, with NaN for a missing one, in uncopied pieces."""
        if not self.plain_numbers(position):
            text = self.text(position)
            values = [self._number(text, index, position) for index in range(len(text.values))]
            return [np.array(values)[text.codes]]
        # `to_numpy` imports pandas where that is installed, which takes longer than most tables.
        return [
            chunk.to_numpy(zero_copy_only=False) if chunk.null_count else np.from_dlpack(chunk)
            for chunk in self.columns[position].chunks
        ]

    def _number(self, text: Text, index: int, position: int) -> float:
        value, layout = text.values[index], self.layout
        if is_gap(value):
            return np.nan
        read = number(value, layout.decimal or ".")
        if read is not None and (layout.decimal or "," not in value):
            return read
        where = self._place(text, index, position)
        if read is None:
            raise InputError(
                f"{where}: '{value}' is not a number. Mend the cell, or remove the column."
            )
        raise InputError(
            f"{where}: the comma in '{value}' could mark thousands or decimals. "
            "Save the numbers without thousands separators."
        )


def _parsed(layout: Layout, as_text: Collection[int]) -> Any:
    """Parse the rows. Pixels and counts take a quarter of the memory if they fit in 16 bits."""
    types = dict.fromkeys(layout.small, pyarrow.int16()) | dict.fromkeys(as_text, pyarrow.string())
    names, ragged = [str(position) for position in range(layout.width)], []

    def refuse(row: Any) -> str:
        ragged.append(row)
        return "error"

    try:
        return pyarrow.csv.read_csv(
            pyarrow.BufferReader(pyarrow.py_buffer(layout.data).slice(layout.start)),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**22),
            pyarrow.csv.ParseOptions(
                delimiter=layout.delimiter,
                newlines_in_values=b'"' in layout.data,
                invalid_row_handler=refuse,
            ),
            pyarrow.csv.ConvertOptions(
                column_types={names[position]: kind for position, kind in types.items()},
                null_values=MISSING,
                true_values=[],
                false_values=[],
                decimal_point=layout.decimal or ".",
            ),
        )
    except pyarrow.ArrowInvalid as error:
        if ragged:
            raise InputError(
                f"{layout.name} has {layout.width} columns, but this row has "
                f"{ragged[0].actual_columns}: {ragged[0].text[:80]}"
            ) from None
        if layout.small:
            return _parsed(layout._replace(small=[]), as_text)
        if "UTF8" in str(error):
            raise not_utf8(layout.name) from None
        raise InputError(f"{layout.name} cannot be read as a table: {error}") from None


def merged_text(values: list[str], codes: Array) -> Text:
    """Return a text column in which equal values have become one."""
    places: dict[str, int] = {}
    recode = np.array([places.setdefault(value, len(places)) for value in values])
    return Text(list(places), recode[codes])
