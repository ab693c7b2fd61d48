"""Turn a table into values and labels, in the same way for storing, evaluating and cues."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.data.tables.columns import input_columns, positions_in
from perceptron_cli.data.tables.labels import check_labels, label_position, read_labels
from perceptron_cli.data.tables.layout import Layout, find_layout
from perceptron_cli.data.tables.parsing import Sheet, Text
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.encodings import Column, Heading
from perceptron_cli.models.table import Table


def read_labelled(
    data: bytes, name: str, option: str | None, encoding: Table | None, listener: Listener
) -> tuple[Table, Array, Text, Array | None]:
    """Return the encoding, found now if none is given, and each row's values, label and id."""
    heading = encoding.heading if encoding else None
    known = [*(heading.header if heading else ()), *filter(None, [option])]
    layout = find_layout(data, name, known, heading.decimal if heading else None, listener)
    if layout.filled < 2:
        raise InputError(f"{name} has one column. Separate them with commas, semicolons or tabs.")
    label = label_position(layout, option)
    if encoding and heading:
        label = label if option else positions_in(layout, heading, [heading.label])[0]
        sheet, values = _known_values(layout, encoding.columns, heading, [label], listener)
        return encoding, values, read_labels(sheet, label), None

    sheet = Sheet(layout, [label, *layout.long])
    if sheet.rows < 2:
        raise InputError(f"{name} has only one line, which is too little to learn from.")
    labels, title = read_labels(sheet, label), layout.title(label)
    check_labels(labels, f"{title} of {name}", option is not None, listener)
    columns, ids = input_columns(sheet, label, listener)
    width = max(layout.filled, label + 1, *(column.position + 1 for column in columns))
    heading = Heading(Column(title, label), layout.header, width, layout.decimal)
    values = _values(sheet, columns, listener)
    return Table.fitted(values, columns, heading), values, labels, ids


def read_unlabelled(
    data: bytes, name: str, columns: Sequence[Column], heading: Heading, listener: Listener
) -> Array:
    """Return the values of each row of a table, which need not have the label."""
    layout = find_layout(data, name, heading.header, heading.decimal, listener)
    return _known_values(layout, columns, heading, [], listener)[1]


def _known_values(
    layout: Layout,
    columns: Sequence[Column],
    heading: Heading,
    as_text: list[int],
    listener: Listener,
) -> tuple[Sheet, Array]:
    positions = positions_in(layout, heading, columns)
    columns = [c._replace(position=p) for c, p in zip(columns, positions, strict=True)]
    sheet = Sheet(layout, [*as_text, *(c.position for c in columns if c.values is not None)])
    return sheet, _values(sheet, columns, listener)


def _values(sheet: Sheet, columns: Sequence[Column], listener: Listener) -> Array:
    """Return (M, C): numbers, or each text's place among its column's values. Gaps are NaN."""
    name, width = sheet.layout.name, sum(column.inputs for column in columns)
    limits.check(width, limits.COLUMNS, f"inputs from {name}")
    limits.check(4 * width * sheet.rows, limits.FILE_BYTES, f"bytes of inputs from {name}")
    vectors, gaps, rare = [], {}, []
    for column in columns:
        if column.values is None:
            vectors.append(pieces := sheet.pieces(column.position))
            floats = [piece for piece in pieces if piece.dtype.kind == "f"]
            gaps[column.name] = sum(np.isnan(piece).sum() for piece in floats)
            if any((np.abs(piece) > 1e100).any() for piece in floats):
                raise InputError(f"{name}, {column.name}, has infinity or a number beyond 1e100.")
            continue
        text = sheet.text(column.position).keyed()
        index = {value: place for place, value in enumerate(column.values)}
        vectors.append([np.array([index.get(value, np.nan) for value in text.values])[text.codes]])
        rare += [f"'{v}' in {column.name}" for v in text.values if v and v not in index]
        gaps[column.name] = sum(n for v, n in zip(text.values, text.counts(), strict=True) if not v)
    if total := sum(gaps.values()):
        where = listing([f"{count:,} in {title}" for title, count in gaps.items() if count])
        listener.note(f"Filled {counted(total, 'missing value')} of {name} with the mean: {where}.")
    if rare:
        listener.note(f"Too rare or new to use, so treated as missing: {listing(rare)}.")
    kind = np.result_type(*{piece.dtype for pieces in vectors for piece in pieces})
    values = np.empty((len(columns), sheet.rows), kind)
    for row, pieces in zip(values, vectors, strict=True):
        np.concatenate(pieces, out=row)
    return values.T
