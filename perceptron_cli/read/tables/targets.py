"""TARGETS as a table: a column of labels, a number to predict, or rows of numbers for a memory."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener
from perceptron_cli.read.measurements import ToPredict
from perceptron_cli.read.source import Source, Tabular, called
from perceptron_cli.read.tables.cells import Text
from perceptron_cli.read.tables.column_types import holds_numbers
from perceptron_cli.read.tables.ids import row_ids
from perceptron_cli.read.tables.labels import has_fractions, label_position, read_label_column
from perceptron_cli.read.tables.numbers import is_number
from perceptron_cli.read.tables.sheet import Sheet, open_sheet
from perceptron_cli.read.tables.text import title_key
from perceptron_cli.read.tables.values import read_numbers


def read_target_table(
    raw: Tabular, source: Source, inputs: Sheet | Array, known: Sequence[str], listener: Listener
) -> Array | ToPredict:
    """Return labels (M,), in which a missing one is "", or rows of numbers (M, K), or a number."""
    options = source.table._replace(ignore=(), use=(), sheet=None)
    sheet = open_sheet(raw, called(source.targets, "targets"), options, None, listener)
    last = sheet.used_width - 1
    ids = [position for position in range(last) if row_ids(sheet.column(position)) is not None]
    columns = [sheet.column(position) for position in range(last + 1) if position not in ids]
    if isinstance(inputs, Sheet):
        _check_same_ids(sheet, inputs, ids)
        count, input_width = inputs.rows, inputs.used_width
    else:
        count, input_width = len(inputs), inputs[0].size

    may_be_pairs = not (options.task or options.label) and all(map(holds_numbers, columns))
    if may_be_pairs and len(columns) > 1:
        return np.array([read_numbers(column) for column in columns], float).T
    position = label_position(sheet, options, [column.position for column in columns], listener)
    column = sheet.column(position)
    targets = read_label_column(column, options.task, known)
    if isinstance(targets, ToPredict):
        # A memory holds as many pairs as it has inputs. More rows can only be for prediction.
        is_for_memory = may_be_pairs and (count <= input_width or bool(known))
        return targets.numbers[:, None] if is_for_memory else targets
    if may_be_pairs and has_fractions(targets):
        return read_numbers(column)[:, None]
    return _with_length(targets, sheet, position, count)


def _with_length(labels: Text, sheet: Sheet, position: int, count: int) -> Array:
    """A column of words has no sure sign of a header, so the number of rows may correct it."""
    column = labels.by_row()
    if sheet.header and len(column) == count - 1 and _is_like(sheet.header[position], column):
        column.insert(0, sheet.header[position])
    elif not sheet.header and len(column) == count + 1 and not _is_like(column[0], column[1:]):
        del column[0]
    return np.array(column)


def _is_like(cell: str, labels: Sequence[str]) -> bool:
    return cell in labels or is_number(cell)


def _check_same_ids(targets: Sheet, inputs: Sheet, id_positions: Sequence[int]) -> None:
    if inputs.rows != targets.rows:  # The caller reports that.
        return
    input_titles = [title_key(title) for title in inputs.header]
    for position in id_positions:
        title = targets.title(position)
        if title_key(title) in input_titles:
            ids_of_inputs = inputs.cells[input_titles.index(title_key(title))].text.by_row()
            if targets.cells[position].text.by_row() != ids_of_inputs:
                raise InputError(
                    f"{inputs.name} and {targets.name} differ in their {title} column. Put their "
                    "rows in the same order."
                )
