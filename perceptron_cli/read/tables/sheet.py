"""A table whose header, rows of data and decimal mark have been found."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.heading import Heading, Notation
from perceptron_cli.listener import Listener
from perceptron_cli.read.source import TableOptions, Tabular
from perceptron_cli.read.tables import numbers
from perceptron_cli.read.tables.cells import Cell, Cells, Grid, shown
from perceptron_cli.read.tables.formats.detection import read_grid
from perceptron_cli.read.tables.headers import find_layout, fitted_header
from perceptron_cli.read.tables.text import tidy

# The layout is judged from the first rows: about so many cells, but at least so many rows.
HEAD_CELLS = 10_000
FEWEST_HEAD_ROWS = 20
CODE_FENCE = "```"  # A table that was pasted from a chat or a wiki may lie between two.


class SheetColumn(NamedTuple):
    """One column's cells of data, with what it takes to read them and to point at a bad one."""

    cells: Cells
    position: int
    sheet: "Sheet"

    @property
    def title(self) -> str:
        return self.sheet.title(self.position)

    def plain_numbers(self) -> Array | None:
        return self.cells.plain_numbers(self.sheet.notation.decimal_mark)

    def bad_cell(self, cell: Cell, fault: str, advice: str | None = None) -> InputError:
        """Return an error that names the first row with this one of the distinct cells."""
        values, codes = self.cells.distinct
        row = self.sheet.row_numbers[np.argmax(codes == values.index(cell))]
        # A number could be another column's title.
        option = self.title if self.title.isalnum() else self.position + 1
        ignoring = f"Correct the cell, or learn without its column: --ignore {option}."
        return InputError(
            f"{self.sheet.name}, row {row}, {self.title}: '{shown(cell)}' {fault}. "
            f"{advice or ignoring}"
        )


class Placement(NamedTuple):
    """Where the header and the data lie in the grid, so that answers can be put beside them."""

    header_line: int | None  # among the lines above the grid's columns, and then its rows
    first_row: int  # of the data, in the grid's columns
    is_data: Array  # marks the rows from there on that are not blank


class Sheet(NamedTuple):
    grid: Grid
    placement: Placement
    header: Sequence[str]  # It is empty if the table has none.
    cells: Sequence[Cells]  # of each column, in the rows of data
    row_numbers: Array  # These count the rows of data from 1.
    used_width: int  # without any empty columns at the end
    notation: Notation  # for a column whose own cells do not show their decimal mark

    @property
    def name(self) -> str:
        return self.grid.name

    @property
    def rows(self) -> int:
        return len(self.row_numbers)

    @property
    def width(self) -> int:
        return len(self.cells)

    def title(self, position: int) -> str:
        """Return what to call a column: its name, or else its number from 1."""
        return (self.header[position] if self.header else "") or f"column {position + 1}"

    def column(self, position: int) -> SheetColumn:
        return SheetColumn(self.cells[position], position, self)

    def where(self, mask: Array) -> "Sheet":
        """Return only the marked rows. They keep their numbers."""
        if mask.all():
            return self
        cells = [column.where(mask) for column in self.cells]
        return self._replace(cells=cells, row_numbers=self.row_numbers[mask])

    def own_notation(self) -> Notation:
        """Return only as much of the notation as the table's first rows bear out."""
        mark = self.notation.decimal_mark
        if mark is None:
            return Notation()
        used = numbers.marks_in(_head_text(self.grid, self.cells), mark)
        return Notation(mark if used else None, has_groups=numbers.OTHER_MARK[mark] in used)


def open_sheet(
    data: Tabular, name: str, options: TableOptions, stored: Heading | None, listener: Listener
) -> Sheet:
    """Find the data in a table. `stored` is the heading of the model that it is for, if any."""
    grid = read_grid(data, name, options, listener)
    header: Sequence[str]
    if grid.titles is None:
        known_titles = [*(stored.header if stored else ()), options.label or ""]
        known_titles += [*options.ignore, *options.use]
        header, placement = _find_data(grid, known_titles, listener)
    else:
        header = [tidy(title) for title in grid.titles]
        placement = Placement(None, 0, np.ones(len(grid.columns[0]), bool))

    cells = [column.below(placement.first_row) for column in grid.columns]
    if not placement.is_data.all():
        cells = [column.where(placement.is_data) for column in cells]
    used_width = len(cells)
    while used_width > 1 and not any(header[used_width - 1 :]):
        if cells[used_width - 1].are_filled().any():
            break
        used_width -= 1
    return Sheet(
        grid=grid,
        placement=placement,
        header=header,
        cells=cells,
        row_numbers=np.arange(1, len(cells[0]) + 1),
        used_width=used_width,
        notation=_notation(grid, cells, options.decimal, stored),
    )


def _find_data(
    grid: Grid, known_titles: Sequence[str], listener: Listener
) -> tuple[list[str], Placement]:
    """Return the header, which may be empty, and where it and the data lie."""
    head = [[tidy(shown(cell)) for cell in row] for row in grid.first_rows(_head_rows(grid))]
    lines = [at for at, row in enumerate(head) if any(row) and not row[0].startswith(CODE_FENCE)]
    rows = [head[line] for line in lines]
    if not rows:
        raise InputError(f"{grid.name} has no rows.")
    width = len(grid.columns)
    header_row, start, is_doubtful = find_layout(rows, width, known_titles)
    if start == len(rows):
        raise InputError(f"{grid.name} has a header but no rows.")
    first_row = lines[start] - len(grid.above)
    if first_row < 0:
        raise InputError(
            f"{grid.name} has {width} columns, but this row has {len(rows[start])}: "
            f"{listing(rows[start])}"
        )

    header = [] if header_row is None else fitted_header(rows[header_row], rows[start:], width)
    if is_doubtful:
        listener.note(
            f"Read the first row of {grid.name} as its header (the column titles): "
            f"{listing(header, 4)}."
        )
    skipped = start - 1 if header else start
    if skipped:
        listener.note(f"Skipped {counted(skipped, 'line')} of text above the rows of {grid.name}.")
    header_line = None if header_row is None else lines[header_row]
    return header, Placement(header_line, first_row, _are_not_blank(grid, first_row))


def _are_not_blank(grid: Grid, first_row: int) -> Array:
    filled = np.zeros(len(grid.columns[0]) - first_row, bool)
    for column in grid.columns:
        filled |= column.below(first_row).are_filled()
        if filled.all():
            break
    return filled


def _notation(
    grid: Grid, cells: Sequence[Cells], given_mark: str | None, stored: Heading | None
) -> Notation:
    """Go by --decimal, or by the first rows, or by the stored table, or by the delimiter."""
    mark = given_mark or numbers.shown_mark(_head_text(grid, cells))
    if mark:
        return Notation(mark, has_groups=True)
    if stored and stored.notation.decimal_mark not in (None, grid.delimiter):
        return stored.notation
    # Semicolons are used where the comma is the decimal mark, but also elsewhere.
    return Notation(None if grid.delimiter == ";" else ".")


def _head_text(grid: Grid, cells: Sequence[Cells]) -> Iterator[str]:
    """Yield the text in the first rows of data. Typed cells show no notation."""
    rows = slice(_head_rows(grid))
    for column in cells:
        yield from (cell for cell in column.in_rows(rows) if isinstance(cell, str))


def _head_rows(grid: Grid) -> int:
    return max(FEWEST_HEAD_ROWS, HEAD_CELLS // len(grid.columns))
