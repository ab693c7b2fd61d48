"""Turn a table of inputs, and perhaps another of labels or targets, into a dataset."""

import math
from dataclasses import replace

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.encodings import Encoding, Pictures
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.read import arrays
from perceptron_cli.read.array_sets import array_rows, examples_of, from_arrays
from perceptron_cli.read.source import Rows, Source, TableOptions, Tabular, called
from perceptron_cli.read.tables.columns import refuse_shifted, row_ids
from perceptron_cli.read.tables.labels import label_position, measured, read_labels
from perceptron_cli.read.tables.reading import Read, open_sheet, read_known, read_new
from perceptron_cli.read.tables.sheet import Sheet, Text


def from_table(
    raw: Tabular, source: Source, encoding: Encoding | None, listener: Listener
) -> Dataset:
    name = called(source.inputs, "inputs")
    alone = source.targets is None
    heading = encoding.heading if encoding else None
    sheet = open_sheet(raw, name, source.table, heading, listener)
    targets = None if source.targets is None else arrays.loaded(source.targets)
    if isinstance(targets, Tabular):
        targets = targets_in(
            targets, called(source.targets, "targets"), sheet.rows, source.table, listener, sheet
        )
    pairs = targets is not None and targets.ndim > 1
    if heading:
        read = read_known(sheet, heading, source.table.label, alone, listener)
    else:
        read = read_new(
            sheet, source.table, alone, bool(encoding or source.shape or pairs), listener
        )
    rows, values = np.arange(1, sheet.rows + 1), read.values
    sheet.close()
    if targets is not None and pairs:
        data = from_arrays(plain_numbers(read, name), targets, source, encoding)
        data.encoding.from_table(heading if encoding else read.heading)
        return replace(data, sources=Rows(name, rows))

    labels = read.labels or _as_text(np.asarray(targets))
    if len(labels.codes) != len(rows):
        raise InputError(
            f"{name} has {counted(len(rows), 'row')}, but there are {len(labels.codes):,} labels."
        )
    if "" in labels.values:
        kept = labels.codes != labels.values.index("")
        if not kept.any():
            raise InputError(f"No row of {name} has a label. Choose its column with --label.")
        listener.note(
            f"Left out {counted((~kept).sum(), 'row')} with no label: "
            f"{listing(rows[~kept].tolist())}."
        )
        labels = Text.merged(labels.values, labels.codes[kept])
        values = values[kept]
        rows = rows[kept]
    read = read._replace(values=values, ids=None if read.ids is None else read.ids[rows - 1])
    if shape := encoding.shape if isinstance(encoding, Pictures) else source.shape:
        if values.shape[1] != math.prod(shape[:2]):
            raise InputError(
                f"{name} has {values.shape[1]:,} inputs, which are not {shape[1]}x{shape[0]} "
                "pixels."
            )
        pictures = np.ascontiguousarray(plain_numbers(read, name)).reshape(-1, *shape[:2])
        data = from_arrays(pictures, np.array(labels.values)[labels.codes], source, encoding)
        data.encoding.from_table(heading if encoding else read.heading)
    else:
        if encoding is None:
            _suggest_size(values, listener)
        elif not heading:
            values = rows_for(read, name, encoding)
        data = examples_of(encoding or Table.fitted(values, read.heading), values, *labels, ())
    return replace(data, sources=Rows(name, rows), ids=read.ids)


def read_cue_table(
    raw: Tabular, name: str, options: TableOptions, model: Model, listener: Listener
) -> tuple[Sheet, Array]:
    """Return a table of cues, and each row's values."""
    encoding = model.encoding
    sheet = open_sheet(raw, name, options, encoding.heading, listener)
    if encoding.heading:
        refuse_shifted(sheet, encoding.heading, model.names)
        read = read_known(sheet, encoding.heading, None, False, listener)
    else:
        read = read_new(sheet, options, False, True, listener)
    by_column = isinstance(encoding, Table) and encoding.heading
    return sheet, read.values if by_column else rows_for(read, name, encoding)


def targets_in(
    raw: Tabular,
    targets: str,
    count: int,
    options: TableOptions,
    listener: Listener,
    inputs: Sheet | None = None,
) -> Array:
    """Return a table's one column of labels (M,), or its columns of numbers (M, K)."""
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
    numbers = all(map(sheet.mostly_numbers, among)) and not options.label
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
