"""Turn a table of inputs, and perhaps another of labels or targets, into a dataset or into cues."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.columns import Column, TextColumn
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.inputs.origin import RowOrigins
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.read import arrays
from perceptron_cli.read.array_sets import array_rows, examples_of, from_arrays
from perceptron_cli.read.measurements import (
    ToPredict,
    check_target_count,
    measurements,
    note_rows_left_out,
)
from perceptron_cli.read.source import Source, TableOptions, Tabular, called
from perceptron_cli.read.tables.cells import Distinct, Text, distinct_of
from perceptron_cli.read.tables.labels import check_labels, label_position, read_label_column
from perceptron_cli.read.tables.matching import position_of, positions_in, refuse_shifted
from perceptron_cli.read.tables.reading import Rows, read_known, read_new, usable_positions
from perceptron_cli.read.tables.sheet import Sheet, open_sheet
from perceptron_cli.read.targets import read_targets

SMALLEST_PICTURE_SIDE = 8


def from_table(
    raw: Tabular,
    source: Source,
    encoding: Encoding | None,
    known: Sequence[str],
    listener: Listener,
) -> Dataset:
    """Read a table for a model with this encoding and these names, or else for a new model."""
    stored = encoding.heading if encoding else None
    sheet = open_sheet(raw, called(source.inputs, "inputs"), source.table, stored, listener)
    given: Text | ToPredict | Array  # the labels, the numbers to predict, or a memory's targets
    if source.targets is None:
        label, given = _own_targets(sheet, source.table, stored, known, listener)
    else:
        label, given = None, _given_targets(sheet, source, known, listener)
    if not isinstance(given, np.ndarray):
        sheet, given = _rows_with_a_label(sheet, given, listener)

    if stored:
        rows = read_known(sheet, stored, listener)
    else:
        keep_order = bool(encoding or source.shape or isinstance(given, np.ndarray))
        rows = read_new(sheet, source.table, label, listener, keep_order=keep_order)
    origins = RowOrigins(sheet.name, sheet.row_numbers)
    release_memory = sheet.cells[0].release_memory
    del sheet  # Its cells take several times the memory of their values.
    release_memory()

    data = _dataset(rows, given, origins, source, encoding)
    if encoding is None:
        data.encoding.heading = rows.heading
        if isinstance(data.encoding, Table) and isinstance(given, Distinct):
            _suggest_size(rows.values, listener)
    return replace(data, origins=origins, ids=None if isinstance(given, np.ndarray) else rows.ids)


def read_cue_table(
    raw: Tabular, name: str, options: TableOptions, model: Model, listener: Listener
) -> tuple[Sheet, Array]:
    """Return a table of cues, and each row's values."""
    encoding = model.encoding
    sheet = open_sheet(raw, name, options, encoding.heading, listener)
    if encoding.heading:
        refuse_shifted(sheet, encoding.heading, model.names)
        rows = read_known(sheet, encoding.heading, listener)
    else:
        rows = read_new(sheet, options, None, listener, keep_order=True)
    return sheet, _values_for(encoding, rows, name)


def _own_targets(
    sheet: Sheet,
    options: TableOptions,
    stored: Heading | None,
    known: Sequence[str],
    listener: Listener,
) -> tuple[Column, Text | ToPredict]:
    """Return the table's label column, and what it holds."""
    if stored:
        position = _stored_label_position(sheet, stored, options.label)
    else:
        position = _new_label_position(sheet, options, listener)
    column = sheet.column(position)
    task = options.task or ("classification" if known else None)
    targets = read_label_column(column, task, known)
    if not known and isinstance(targets, Distinct):
        check_labels(targets, column, options.task, listener)
    return Column(column.title, position), targets


def _new_label_position(sheet: Sheet, options: TableOptions, listener: Listener) -> int:
    positions = usable_positions(sheet, options)
    if len(positions) < 2 and options.ignore:
        raise InputError(f"{sheet.name} has too few columns left after --ignore.")
    if len(positions) < 2:
        raise InputError(
            f"{sheet.name} has one column. Separate them with commas, semicolons, tabs or spaces."
        )
    if sheet.rows < 2:
        raise InputError(f"{sheet.name} has only one line, which is too little to learn from.")
    return label_position(sheet, options, positions, listener)


def _stored_label_position(sheet: Sheet, stored: Heading, given: str | None) -> int:
    if given:
        return position_of(sheet, "--label", given)
    position = positions_in(sheet, stored, [stored.label])[0] if stored.label else None
    if position is None:
        raise InputError(
            f"Give the labels of {sheet.name} as TARGETS, or their column with --label."
        )
    return position


def _given_targets(
    sheet: Sheet, source: Source, known: Sequence[str], listener: Listener
) -> Text | ToPredict | Array:
    targets = read_targets(source, sheet, known, listener)
    if isinstance(targets, ToPredict) or targets.ndim != 1:
        return targets
    if targets.dtype.kind == "U":  # They may come from a table, in which some are missing.
        return distinct_of(targets.tolist())
    return Distinct(*arrays.label_texts(targets, "TARGETS"))


def _rows_with_a_label(
    sheet: Sheet, targets: Text | ToPredict, listener: Listener
) -> tuple[Sheet, Text | ToPredict]:
    """Other rows, such as one of totals, are left out before their cells are read."""
    if isinstance(targets, ToPredict):
        has_label = ~np.isnan(targets.numbers)
        title = targets.title
        targets = targets._replace(numbers=targets.numbers[has_label])
    else:
        has_label = np.array([bool(label) for label in targets.values])[targets.codes]
        title = "label"
        targets = targets.where(has_label)
    check_target_count(sheet.rows, len(has_label), sheet.name)
    note_rows_left_out(has_label, RowOrigins(sheet.name, sheet.row_numbers), title, listener)
    return sheet.where(has_label), targets


def _dataset(
    rows: Rows,
    targets: Text | ToPredict | Array,
    origins: RowOrigins,
    source: Source,
    encoding: Encoding | None,
) -> Dataset:
    file = origins.file
    if isinstance(targets, np.ndarray):
        return from_arrays(_only_numbers(rows, file), targets, source, encoding, first_row=1)
    size = encoding.size if isinstance(encoding, Pictures) else source.shape
    if size and isinstance(targets, Distinct):
        width = rows.values.shape[1]
        if width != math.prod(size):
            raise InputError(
                f"{file} has {width:,} input columns, which are not {size[1]}x{size[0]} pixels."
            )
        pictures = np.ascontiguousarray(_only_numbers(rows, file)).reshape(-1, *size)
        return from_arrays(pictures, np.array(targets.values)[targets.codes], source, encoding)

    encoding = encoding or Table.fitted(rows.values, rows.heading)
    values = _values_for(encoding, rows, file)
    if isinstance(targets, ToPredict):
        return measurements(encoding, values, targets, origins)
    return examples_of(encoding, values, targets.values, targets.codes, origins)


def _values_for(encoding: Encoding, rows: Rows, file: str) -> Array:
    """A model that was not made from typed columns takes the table's numbers as an array."""
    if isinstance(encoding, Table) and encoding.heading:
        return rows.values
    width = rows.values.shape[1]
    if width != encoding.value_count:
        raise InputError(
            f"{file} has {counted(width, 'input')}, and the model takes {encoding.value_count:,}."
        )
    return array_rows(_only_numbers(rows, file), file, encoding)


def _only_numbers(rows: Rows, file: str) -> Array:
    text = [column.name for column in rows.heading.columns if isinstance(column, TextColumn)]
    if text:
        raise InputError(
            f"{file} has text or blanks in {listing(text)}, where only numbers can be used."
        )
    return arrays.numbers(rows.values, file)


def _suggest_size(values: Array, listener: Listener) -> None:
    side = math.isqrt(values.shape[1])
    is_square = side >= SMALLEST_PICTURE_SIDE and side**2 == values.shape[1]
    first_rows = values[:200]
    if is_square and 0 <= first_rows.min() <= first_rows.max() <= 255:
        listener.note(
            f"If the rows are pictures, --size {side}x{side} gives a more accurate model."
        )
