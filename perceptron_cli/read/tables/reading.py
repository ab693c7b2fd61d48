"""Read the input columns of a new table, or of one that is for an existing model."""

from collections.abc import Sequence
from typing import NamedTuple

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.threads import threaded_map
from perceptron_cli.errors import InputError, listing
from perceptron_cli.inputs.columns import Column
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.read.source import TableOptions
from perceptron_cli.read.tables.column_types import input_columns
from perceptron_cli.read.tables.matching import position_of, positions_in
from perceptron_cli.read.tables.sheet import Sheet, SheetColumn
from perceptron_cli.read.tables.text import title_key
from perceptron_cli.read.tables.values import read_values

FEWEST_THREADED_ROWS = 5000


class Rows(NamedTuple):
    heading: Heading
    values: Array  # (M, V), as the heading's columns give them
    ids: Array | None = None  # (M,), if several rows share an id


def usable_positions(sheet: Sheet, options: TableOptions) -> list[int]:
    """Return the columns that --ignore leaves."""
    ignored = {position_of(sheet, "--ignore", given) for given in options.ignore}
    return [position for position in range(sheet.used_width) if position not in ignored]


def read_new(
    sheet: Sheet,
    options: TableOptions,
    label: Column | None,
    listener: Listener,
    *,
    keep_order: bool = False,
    note_missing: bool = True,
) -> Rows:
    """Give a type to each column but the label, and read them.

    The columns are sorted by title, so that their order in the file changes no answer. Pixels and
    patterns must keep theirs.
    """
    positions = usable_positions(sheet, options)
    if label and label.position in positions:
        positions.remove(label.position)
    wanted = {position_of(sheet, "--use", given) for given in options.use}
    _check_wanted(sheet, wanted, positions)
    _parse_on_all_cores(sheet, positions)
    columns, ids = input_columns(sheet, positions, wanted, listener)
    if sheet.header and not keep_order:
        columns.sort(key=lambda column: (title_key(column.name), column.name))
    heading = Heading(
        columns=columns,
        label=label,
        header=sheet.header,
        width=max(sheet.used_width, label.position + 1 if label else 0),
        notation=sheet.own_notation(),
    )
    input_positions = [column.position for column in columns]
    values = read_values(sheet, columns, input_positions, listener if note_missing else SILENT)
    return Rows(heading, values, ids)


def read_known(sheet: Sheet, heading: Heading, listener: Listener) -> Rows:
    """Read a model's columns, with the types that they have in the model."""
    positions = positions_in(sheet, heading, heading.columns)
    _parse_on_all_cores(sheet, [position for position in positions if position is not None])
    return Rows(heading, read_values(sheet, heading.columns, positions, listener))


def _check_wanted(sheet: Sheet, wanted: set[int], positions: Sequence[int]) -> None:
    unusable = [sheet.title(position) for position in sorted(wanted.difference(positions))]
    if unusable:
        raise InputError(f"--use cannot keep {listing(unusable)}: it is the label, or is ignored.")


def _parse_on_all_cores(sheet: Sheet, positions: Sequence[int]) -> None:
    """Convert the columns of plain numbers ahead of time. The cells keep the result."""
    if sheet.rows >= FEWEST_THREADED_ROWS:
        list(threaded_map(SheetColumn.plain_numbers, [sheet.column(at) for at in positions]))
