"""A table's cells, as its format gives them.

Every cell of a text file is text. Those of a workbook or a data frame may be numbers, dates or
durations already, and they stay so: only text is ever parsed.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from datetime import date, time, timedelta
from functools import cached_property
from itertools import compress
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.columns import clock_text
from perceptron_cli.read.tables.text import tidy

Cell = str | float | date | time | timedelta  # A blank cell is "".
Value = TypeVar("Value")
Other = TypeVar("Other")


class Distinct(NamedTuple, Generic[Value]):
    """A column as its distinct values, and each row's index among them."""

    values: list[Value]
    codes: Array

    def counts(self) -> Array:
        """Return how many rows have each value."""
        return np.bincount(self.codes, minlength=len(self.values))

    def mapped(self, change: Callable[[Value], Other]) -> "Distinct[Other]":
        """Return the column with each value changed. Values that become equal are merged."""
        changed = distinct_of(map(change, self.values))
        return Distinct(changed.values, changed.codes[self.codes])

    def where(self, mask: Array) -> "Distinct[Value]":
        """Return the marked rows, and only the values that they have."""
        used, codes = np.unique(self.codes[mask], return_inverse=True)
        return Distinct([self.values[code] for code in used.tolist()], codes)

    def by_row(self) -> list[Value]:
        return [self.values[code] for code in self.codes.tolist()]


Text = Distinct[str]


def distinct_of(values: Iterable[Value]) -> Distinct[Value]:
    places: dict[Value, int] = {}
    codes = [places.setdefault(value, len(places)) for value in values]
    return Distinct(list(places), np.array(codes, int))


class Cells(ABC):
    """The cells of one column."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def in_rows(self, rows: slice) -> list[Cell]:
        """Return some cells just as they are."""

    @abstractmethod
    def where(self, mask: Array) -> "Cells":
        """Return the marked cells."""

    @abstractmethod
    def below(self, count: int) -> "Cells":
        """Return all but the first cells."""

    @abstractmethod
    def _untidy_distinct(self) -> Distinct[Cell]: ...

    @cached_property
    def distinct(self) -> Distinct[Cell]:
        """The distinct cells. Text is without the spaces around it."""
        return self._untidy_distinct().mapped(
            lambda cell: tidy(cell) if isinstance(cell, str) else cell
        )

    @cached_property
    def text(self) -> Text:
        """The distinct cells, as a spreadsheet shows them."""
        return self.distinct.mapped(shown)

    def are_filled(self) -> Array:
        values, codes = self.distinct
        return np.asarray(np.array([value != "" for value in values], bool)[codes])

    def plain_numbers(self, decimal_mark: str | None) -> Array | None:
        """Return the column as numbers if that needs no look at each cell, and else None."""
        return None

    def plain_dates(self) -> Array | None:
        """Return the column as days since 1970 if that needs no look at each cell, or else None."""
        return None

    @staticmethod  # noqa: B027
    def release_memory() -> None:
        """Hand the memory of such cells that are no longer used back to the system."""


class ListedCells(Cells):
    """Cells that are Python objects, which may differ in type."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = cells

    def __len__(self) -> int:
        return len(self.cells)

    def in_rows(self, rows: slice) -> list[Cell]:
        return list(self.cells[rows])

    def where(self, mask: Array) -> Cells:
        return ListedCells(list(compress(self.cells, mask.tolist())))

    def below(self, count: int) -> Cells:
        return ListedCells(self.cells[count:])

    def _untidy_distinct(self) -> Distinct[Cell]:
        return distinct_of(self.cells)

    def plain_numbers(self, decimal_mark: str | None) -> Array | None:
        return self._numbers

    @cached_property
    def _numbers(self) -> Array | None:
        are_numbers = set(map(type, self.cells)) <= {float, int}
        return np.array(self.cells, float) if are_numbers else None


class Grid(NamedTuple):
    """All the cells of a table. A blank line is a row of blank cells."""

    name: str
    columns: Sequence[Cells]
    above: Sequence[Sequence[str]] = ()  # the first lines, if they are not as wide as the rest
    # Some formats name their columns. No header is then looked for, and no row is skipped.
    titles: Sequence[str] | None = None
    delimiter: str | None = None  # of a text file, whose cells have no types
    blank_columns: int = 0  # to the left of the table, in a workbook
    is_sparse: bool = False  # A column that is absent is all zeros.

    def first_rows(self, count: int) -> list[Sequence[Cell]]:
        """Return the lines above, and then so many rows."""
        columns = [column.in_rows(slice(count)) for column in self.columns]
        return [*self.above, *zip(*columns, strict=True)]


def shown(cell: Cell) -> str:
    """Return a cell as a spreadsheet shows it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, timedelta):
        return clock_text(cell.total_seconds())
    return str(cell)
