"""Turn a table of inputs, and perhaps another of labels or targets, into a dataset."""

import math
from dataclasses import replace

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.origin import RowOrigins
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.read import arrays
from perceptron_cli.read.array_sets import array_rows, examples_of, from_arrays
from perceptron_cli.read.measurements import UNNAMED, measurements, numbers_in
from perceptron_cli.read.source import Source, TableOptions, Tabular, called
from perceptron_cli.read.tables.columns import refuse_shifted, row_ids
from perceptron_cli.read.tables.labels import label_position, measured, position_of, read_labels
from perceptron_cli.read.tables.reading import Read, open_sheet, read_known, read_new
from perceptron_cli.read.tables.sheet import Sheet, Text


def from_table(
    raw: Tabular, source: Source, encoding: Encoding | None, listener: Listener
) -> Dataset:
    """Read a table for a model with this encoding, or for a new model."""
    name = called(source.inputs, "inputs")
    has_own_labels = source.targets is None
    heading = encoding.heading if encoding else None
    sheet = open_sheet(raw, name, source.table, heading, listener)
    targets = None if source.targets is None else arrays.loaded(source.targets)
    if isinstance(targets, Tabular):
        targets = targets_in(targets, source, sheet.rows, listener, sheet)
    numbers = None if targets is None else numbers_in(targets, source, encoding)
    are_pairs = targets is not None and targets.ndim > 1 and numbers is None
    if heading:
        read = read_known(sheet, heading, source.table, has_own_labels, listener)
    else:
        keep_column_order = bool(encoding or source.shape or are_pairs)
        read = read_new(sheet, source.table, has_own_labels, keep_column_order, listener)
    rows = np.arange(1, sheet.rows + 1)
    sheet.close()

    if numbers is not None or read.numbers is not None:
        read = read if numbers is None else read._replace(numbers=numbers)
        return _measurements(read, source, encoding, listener)
    if targets is not None and are_pairs:
        data = from_arrays(plain_numbers(read, name), targets, source, encoding)
    else:
        labels = read.labels or _as_text(np.asarray(targets))
        read, rows = _labelled_rows(read._replace(labels=labels), name, listener)
        data = _examples(read, source, encoding, listener)
    if encoding is None:
        data.encoding.heading = read.heading
    return replace(data, origins=RowOrigins(name, rows))


def _measurements(
    read: Read, source: Source, encoding: Encoding | None, listener: Listener
) -> Dataset:
    assert read.numbers is not None
    name = called(source.inputs, "inputs")
    values = rows_for(read, name, encoding) if encoding and not encoding.heading else read.values
    return measurements(
        values,
        read.numbers,
        RowOrigins(name, range(1, len(values) + 1)),
        encoding=encoding or Table.fitted(values, read.heading),
        title=read.heading.label.name if read.heading.label else UNNAMED,
        ids=read.ids,
        listener=listener,
    )


def _labelled_rows(read: Read, name: str, listener: Listener) -> tuple[Read, Array]:
    """Return the rows that have a label, and their numbers from 1."""
    labels = read.labels
    assert labels is not None
    rows = np.arange(1, len(read.values) + 1)
    if len(labels.codes) != len(rows):
        raise InputError(
            f"{name} has {counted(len(rows), 'row')}, but there are {len(labels.codes):,} labels."
        )
    if "" not in labels.values:
        return read, rows
    labelled = labels.codes != labels.values.index("")
    if not labelled.any():
        raise InputError(f"No row of {name} has a label. Choose its column with --label.")
    unlabelled = rows[~labelled].tolist()
    listener.note(
        f"Left out {counted(len(unlabelled), 'row')} with no label: {listing(unlabelled)}."
    )
    read = read._replace(
        values=read.values[labelled],
        labels=Text.merged(labels.values, labels.codes[labelled]),
        ids=None if read.ids is None else read.ids[labelled],
    )
    return read, rows[labelled]


def _examples(read: Read, source: Source, encoding: Encoding | None, listener: Listener) -> Dataset:
    """Return the rows as examples. With --size, or for a model of pictures, they are pixels."""
    assert read.labels is not None
    names, codes = read.labels
    name = called(source.inputs, "inputs")
    size = encoding.size if isinstance(encoding, Pictures) else source.shape
    if size:
        width = read.values.shape[1]
        if width != math.prod(size):
            raise InputError(
                f"{name} has {width:,} inputs, which are not {size[1]}x{size[0]} pixels."
            )
        pictures = np.ascontiguousarray(plain_numbers(read, name)).reshape(-1, *size)
        return replace(
            from_arrays(pictures, np.array(names)[codes], source, encoding), ids=read.ids
        )

    values = read.values
    if encoding is None:
        _suggest_size(values, listener)
        encoding = Table.fitted(values, read.heading)
    elif not encoding.heading:
        values = rows_for(read, name, encoding)
    return replace(examples_of(encoding, values, names, codes, ()), ids=read.ids)


def read_cue_table(
    raw: Tabular, name: str, options: TableOptions, model: Model, listener: Listener
) -> tuple[Sheet, Array]:
    """Return a table of cues, and each row's values."""
    encoding = model.encoding
    sheet = open_sheet(raw, name, options, encoding.heading, listener)
    if encoding.heading:
        refuse_shifted(sheet, encoding.heading, model.names)
        read = read_known(sheet, encoding.heading, options, False, listener)
    else:
        read = read_new(sheet, options, False, True, listener)
    by_column = isinstance(encoding, Table) and encoding.heading
    return sheet, read.values if by_column else rows_for(read, name, encoding)


def targets_in(
    raw: Tabular, source: Source, count: int, listener: Listener, inputs: Sheet | None = None
) -> Array:
    """Return a table's one column of labels (M,), or its columns of numbers (M, K)."""
    targets = called(source.targets, "targets")
    options = source.table
    sheet = open_sheet(raw, targets, options._replace(ignore=(), sheet=None), None, listener)
    among = [p for p in range(sheet.filled) if p == sheet.filled - 1 or row_ids(sheet, p) is None]
    for position in range(sheet.filled) if inputs and inputs.rows == sheet.rows else ():
        if inputs and position not in among and sheet.title(position) in inputs.header:
            own = sheet.text(position)
            other = inputs.text(inputs.header.index(sheet.title(position)))
            if own.values != other.values:
                raise InputError(
                    f"{inputs.name} and {targets} differ in {sheet.title(position)}. "
                    "Put their rows in the same order."
                )
    if options.task == "regression":
        position = position_of(sheet, "--label", options.label) if options.label else among[-1]
        return sheet.numbers(position)
    numbers = not options.task and all(map(sheet.mostly_numbers, among)) and not options.label
    if numbers and (len(among) > 1 or measured(read_labels(sheet, among[0]))):
        return np.array([sheet.numbers(position) for position in among], float).T
    labels = read_labels(
        sheet, label_position(sheet, options.label, among, listener) if among[1:] else among[0]
    )
    # In a column of words alone, only the number of rows can show whether the first is a header.
    column = [*sheet.header[-1:] * (sheet.rows < count), *np.array(labels.values)[labels.codes]]
    return np.array(column[len(column) == count + 1 and not sheet.header :])


def plain_numbers(read: Read, name: str) -> Array:
    if text := [column.name for column in read.heading.columns if column.values]:
        raise InputError(f"{name} has text in {listing(text)}, where only numbers can be used.")
    return arrays.numbers(read.values, name)


def rows_for(read: Read, name: str, encoding: Encoding) -> Array:
    """Return a table's numbers as the rows or the pictures of a model that takes no columns."""
    if read.values.shape[1] != (size := math.prod(encoding.shape)):
        raise InputError(
            f"{name} has {counted(read.values.shape[1], 'input')}, and the model takes {size:,}."
        )
    return array_rows(plain_numbers(read, name), name, encoding)


def _as_text(labels: Array) -> Text:
    if labels.dtype.kind == "U":  # from a table, in which some may be missing
        return Text.merged(labels.tolist(), np.arange(len(labels)))
    return Text(*arrays.label_texts(labels, "TARGETS"))


def _suggest_size(values: Array, listener: Listener) -> None:
    side, some = math.isqrt(values.shape[1]), values[:200]
    if side >= 8 and side**2 == values.shape[1] and 0 <= some.min() <= some.max() <= 255:
        listener.note(f"If the rows are pictures, --size {side}x{side} will name them better.")
