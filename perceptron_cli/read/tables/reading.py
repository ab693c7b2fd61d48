"""Turn a table into values and labels, in the same way for storing, evaluating and cues."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.threads import threaded_map
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.heading import Column, Heading
from perceptron_cli.listener import Listener
from perceptron_cli.read.measurements import look_measured
from perceptron_cli.read.source import TableOptions, Tabular
from perceptron_cli.read.tables.cells import header_key
from perceptron_cli.read.tables.columns import ABSENT, input_columns, positions_in
from perceptron_cli.read.tables.formats import read_grid
from perceptron_cli.read.tables.labels import (
    check_labels,
    label_position,
    measured,
    position_of,
    read_labels,
    refuse_numbers_with_units,
)
from perceptron_cli.read.tables.sheet import Sheet, Text


class Read(NamedTuple):
    heading: Heading
    values: Array  # (M, C): numbers, or each text's place among its column's values. Gaps are NaN
    labels: Text | None
    ids: Array | None = None
    numbers: Array | None = None  # in the place of the labels, if they are to be predicted


def open_sheet(
    data: Tabular, name: str, options: TableOptions, heading: Heading | None, listener: Listener
) -> Sheet:
    known = [*(heading.header if heading else ()), *filter(None, [options.label]), *options.ignore]
    return Sheet(
        read_grid(data, name, options, listener),
        known,
        heading.decimal if heading else None,
        listener,
    )


def read_new(
    sheet: Sheet, options: TableOptions, labelled: bool, in_order: bool, listener: Listener
) -> Read:
    """Find a table's inputs, and its labels if it is `labelled`."""
    ignored = {position_of(sheet, "--ignore", column) for column in options.ignore}
    among, label, labels = [p for p in range(sheet.filled) if p not in ignored], None, None
    numbers = None
    if len(among) <= labelled:
        fault = "has one column. Separate them with commas, semicolons, tabs or spaces"
        raise InputError(
            f"{sheet.name} {'has too few columns left after --ignore' if ignored else fault}."
        )
    if labelled:
        if sheet.rows < 2:
            raise InputError(f"{sheet.name} has only one line, which is too little to learn from.")
        if (
            options.task and options.label is None
        ):  # --task means the last column, whatever it holds.
            position = among[-1]
        else:
            position = label_position(sheet, options.label, among, listener)
        label, labels = Column(sheet.title(position), position), read_labels(sheet, position)
        numbers = _numbers_to_predict(sheet, position, labels, options)
        if numbers is None:
            check_labels(labels, f"{label.name} of {sheet.name}", listener)
        among = [other for other in among if other != position]
    list(threaded_map(sheet.plain, among if sheet.rows > 5000 else []))
    columns, ids = input_columns(sheet, among, listener)
    if sheet.header and not in_order:  # so that the order of a file's columns changes no answer
        columns.sort(key=lambda column: header_key(column.name))
    width = max(sheet.filled, label.position + 1 if label else 0)
    return Read(
        Heading(columns, label, sheet.header, width, sheet.decimal),
        _values(sheet, columns, listener),
        labels,
        ids,
        numbers,
    )


def _numbers_to_predict(
    sheet: Sheet, position: int, labels: Text, options: TableOptions
) -> Array | None:
    """Return the label's numbers if --task asks, or if --label names a measurement."""
    if options.task == "regression":
        return sheet.numbers(position).astype(float)
    if options.task or options.label is None or not measured(labels):
        return None
    if not sheet.mostly_numbers(position):
        refuse_numbers_with_units(labels, f"{sheet.title(position)} of {sheet.name}")
        return None
    numbers = sheet.numbers(position).astype(float)
    return numbers if look_measured(numbers) else None


def read_known(
    sheet: Sheet, heading: Heading, options: TableOptions, labelled: bool, listener: Listener
) -> Read:
    """Read a table that has a model's columns, and its labels if it is `labelled`."""
    positions = positions_in(sheet, heading, heading.columns)
    labels = numbers = None
    if labelled:
        position = _known_label_position(sheet, heading, options.label)
        labels = read_labels(sheet, position)
        numbers = sheet.numbers(position).astype(float) if options.task == "regression" else None
    columns = [c._replace(position=p) for c, p in zip(heading.columns, positions, strict=True)]
    return Read(heading, _values(sheet, columns, listener), labels, numbers=numbers)


def _known_label_position(sheet: Sheet, heading: Heading, given: str | None) -> int:
    if given:
        return position_of(sheet, "--label", given)
    if heading.label:
        return positions_in(sheet, heading, [heading.label])[0]
    raise InputError(f"Give the labels of {sheet.name} as TARGETS, or their column with --label.")


def _values(sheet: Sheet, columns: Sequence[Column], listener: Listener) -> Array:
    name, width = sheet.name, sum(column.inputs for column in columns)
    limits.check(width, limits.COLUMNS, f"inputs from {name}")
    limits.check(4 * width * sheet.rows, limits.FILE_BYTES, f"bytes of inputs from {name}")
    vectors, gaps, rare = [], {}, []
    for column in columns:
        if column.position == ABSENT:
            vector = np.zeros(sheet.rows)
        elif column.values is not None:
            text = sheet.text(column.position, "na" in column.values).keyed()
            index = {value: place for place, value in enumerate(column.values)}
            index[""] = -1
            vector = np.array([index.get(value, -2) for value in text.values], float)[text.codes]
            rare += [f"'{value}' in {column.name}" for value in text.values if value not in index]
            gaps[column.name], vector[vector < 0] = (vector == -1).sum(), np.nan
        else:
            vector = (
                sheet.dates(column.position, column.dates)
                if column.dates
                else sheet.numbers(column.position)
            )
            if vector.dtype.kind == "f":
                gaps[column.name] = np.isnan(vector).sum()
                if (np.abs(vector) > 1e100).any():
                    raise InputError(
                        f"{name}, {column.name}, has infinity or a number beyond 1e100."
                    )
        vectors.append(vector)
    if total := sum(gaps.values()):
        where = listing([f"{count:,} in {title}" for title, count in gaps.items() if count])
        listener.note(f"Filled {counted(total, 'missing value')} of {name} with the mean: {where}.")
    if rare:
        listener.note(f"Too rare or new to use, so treated as missing: {listing(rare)}.")
    return np.array(vectors).T
