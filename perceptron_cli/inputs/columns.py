"""The types that a table's column can have.

A type says which numbers, called *values*, stand for a cell, and which inputs are made of those.
A missing cell has the value NaN.
"""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import ClassVar, NamedTuple, Self

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import listing
from perceptron_cli.saved import Json, Saved, need

SECONDS_IN_A_DAY = 86_400
NO_DATE_ORDER = "ymd"  # Dates with the year in front leave open how others would be written.
DATE_ORDERS = (NO_DATE_ORDER, "dmy", "mdy")
DESCRIBED_CHOICES = 6


class Input(NamedTuple):
    """One of a column's inputs: a value as it is, or whether that value is a certain code."""

    name: str
    value: int = 0  # which of the column's values it is made of
    code: int | None = None


class Column:
    """A named place in a table. The label is a plain `Column`, and each input has a subclass."""

    kind: ClassVar[str]  # its name in the model file and in reports
    value_count = 1

    def __init__(self, name: str, position: int, required: bool = True) -> None:
        self.name = name
        self.position = position  # in the stored table, from 0
        self.required = required  # A cue need not have a column that was constant or nearly blank.

    def inputs(self) -> list[Input]:
        return [Input(self.name)]

    def cell(self, values: Array) -> str | float:
        """Return what a cell with these values holds. It must not be missing."""
        return float(values[0])

    def description(self, low: Array, high: Array) -> str:
        """Say what the cells hold, given their least and greatest values."""
        return self.kind

    def saved(self) -> Json:
        return {"name": self.name, "position": self.position, "required": self.required}

    @classmethod
    def restored(cls, saved: Saved) -> Self:
        return cls(*_common_fields(saved))


class NumberColumn(Column):
    kind = "numbers"

    def description(self, low: Array, high: Array) -> str:
        return f"numbers from {low[0]:.7g} to {high[0]:.7g}"


class DateColumn(Column):
    """The value is the number of days since 1970."""

    kind = "dates"

    def __init__(self, name: str, position: int, required: bool, order: str, first_year: int):
        super().__init__(name, position, required)
        self.order = order  # of day, month and year
        self.first_year = first_year  # of the hundred that a year of two digits is among

    def cell(self, values: Array) -> str:
        moment = np.datetime64(round(values[0] * SECONDS_IN_A_DAY), "s")
        return str(np.datetime_as_string(moment, "auto"))

    def description(self, low: Array, high: Array) -> str:
        order = {"dmy": ", with the day first", "mdy": ", with the month first"}.get(self.order, "")
        return f"{self.kind} from {self.cell(low)} to {self.cell(high)}{order}"

    def saved(self) -> Json:
        return super().saved() | {"order": self.order, "first_year": self.first_year}

    @classmethod
    def restored(cls, saved: Saved) -> Self:
        need(saved.get("order", str) in DATE_ORDERS, "order of dates")
        return cls(*_common_fields(saved), saved.get("order", str), saved.get("first_year", int))


class TimeColumn(DateColumn):
    """Times of day, or durations. The value is in days."""

    kind = "times"

    def cell(self, values: Array) -> str:
        return clock_text(float(values[0]) * SECONDS_IN_A_DAY)


class TextColumn(Column):
    """A cell holds one choice. Its value is that choice's index, and each choice has an input."""

    kind = "text"

    def __init__(
        self,
        name: str,
        position: int,
        required: bool,
        choices: Sequence[str],
        separator: str | None = None,
    ) -> None:
        super().__init__(name, position, required)
        self.choices = choices
        self.separator = separator

    def inputs(self) -> list[Input]:
        return [Input(f"{self.name} {own}", code=code) for code, own in enumerate(self.choices)]

    def cell(self, values: Array) -> str:
        return self.choices[int(values[0])]

    def description(self, low: Array, high: Array) -> str:
        return f"text: {listing(self.choices, DESCRIBED_CHOICES)}"

    def saved(self) -> Json:
        return super().saved() | {"choices": self.choices, "separator": self.separator}

    @classmethod
    def restored(cls, saved: Saved) -> Self:
        choices = saved.each("choices", str)
        need(choices, "choices")
        return cls(*_common_fields(saved), choices, saved.optional("separator", str))


class ChoicesColumn(TextColumn):
    """A cell holds any number of choices, as "darts;choir" does. Each has a value of 1 or 0."""

    kind = "choices"

    @property
    def value_count(self) -> int:  # type: ignore[override]
        return len(self.choices)

    def inputs(self) -> list[Input]:
        return [Input(f"{self.name} {own}", value=at) for at, own in enumerate(self.choices)]

    def cell(self, values: Array) -> str:
        return str(self.separator).join(compress(self.choices, values.tolist()))

    def description(self, low: Array, high: Array) -> str:
        choices = listing(self.choices, DESCRIBED_CHOICES)
        return f"choices with '{self.separator}' between them: {choices}"


COLUMN_TYPES: dict[str, type[Column]] = {
    own.kind: own for own in (NumberColumn, DateColumn, TimeColumn, TextColumn, ChoicesColumn)
}


def value_spans(columns: Sequence[Column]) -> list[slice]:
    """Return where each column's values lie in a row of values."""
    starts = np.cumsum([0, *(column.value_count for column in columns)]).tolist()
    return [slice(start, stop) for start, stop in pairwise(starts)]


def clock_text(seconds: float) -> str:
    """Write a duration as 32:14:00 or 0:00:10.05."""
    minutes, rest = divmod(round(abs(seconds), 6), 60)
    hours, minutes = divmod(int(minutes), 60)
    sign = "-" if seconds < 0 else ""
    return f"{sign}{hours}:{minutes:02}:{rest:09.6f}".rstrip("0").rstrip(".")


def _common_fields(saved: Saved) -> tuple[str, int, bool]:
    return saved.get("name", str), saved.get("position", int), saved.get("required", bool)
