"""Turn a table into inputs and labels, in the same way for storing, evaluating and cues."""

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.scaling import standardise
from perceptron_cli.data.tables.columns import input_columns, positions_in
from perceptron_cli.data.tables.labels import check_labels, label_position, read_labels
from perceptron_cli.data.tables.layout import Layout, find_layout
from perceptron_cli.data.tables.parsing import Table, Text
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.model import Column, Encoding


def read_labelled(
    data: bytes, name: str, option: str | None, encoding: Encoding | None, listener: Listener
) -> tuple[Encoding, Array, Text]:
    """Return the encoding, found now if none is given, and the inputs and label of each row."""
    known = [*(encoding.header if encoding else ()), *filter(None, [option])]
    layout = find_layout(data, name, known, encoding.decimal if encoding else None, listener)
    if layout.filled < 2:
        raise InputError(f"{name} has one column. Separate them with commas, semicolons or tabs.")
    label = label_position(layout, option)
    if encoding and encoding.label:
        label = label if option else positions_in(layout, encoding, [encoding.label])[0]
        table, inputs = _known_inputs(layout, encoding, [label], listener)
        return encoding, inputs, read_labels(table, label)

    table = Table(layout, [label])
    if table.rows < 2:
        raise InputError(f"{name} has only one line, which is too little to learn from.")
    labels, title = read_labels(table, label), layout.title(label)
    check_labels(labels, f"{title} of {name}", option is not None, listener)
    columns = input_columns(table, label, listener)
    encoding = Encoding(
        "table",
        shape=(),
        columns=columns,
        label=Column(title, label),
        header=layout.header,
        decimal=layout.decimal,
        width=max(layout.filled, label + 1, *(column.position + 1 for column in columns)),
    )
    return *_inputs(table, encoding, listener), labels


def read_unlabelled(data: bytes, name: str, encoding: Encoding, listener: Listener) -> Array:
    """Return the inputs for each row of a table, which need not have the label."""
    layout = find_layout(data, name, encoding.header, encoding.decimal, listener)
    return _known_inputs(layout, encoding, [], listener)[1]


def _known_inputs(
    layout: Layout, encoding: Encoding, as_text: list[int], listener: Listener
) -> tuple[Table, Array]:
    positions = positions_in(layout, encoding, encoding.columns)
    columns = [c._replace(position=p) for c, p in zip(encoding.columns, positions, strict=True)]
    table = Table(layout, [*as_text, *(c.position for c in columns if c.values is not None)])
    return table, _inputs(table, encoding._replace(columns=columns), listener)[1]


def _inputs(table: Table, encoding: Encoding, listener: Listener) -> tuple[Encoding, Array]:
    """Return standardised inputs (M, N). Gaps and rare values get the column's mean."""
    name = table.layout.name
    width = sum(column.inputs for column in encoding.columns)
    limits.check(width, limits.COLUMNS, f"inputs from {name}")
    limits.check(4 * width * table.rows, limits.FILE_BYTES, f"bytes of inputs from {name}")
    vectors, gaps, rare = [], {}, []
    for column in encoding.columns:
        title = f"{name}, {column.name},"
        if column.values is None:
            pieces = table.pieces(column.position)
            vectors.append((title, pieces))
            gaps[column.name] = sum(np.isnan(p).sum() for p in pieces if p.dtype.kind == "f")
            continue
        text = table.text(column.position).keyed()
        index = {value: place for place, value in enumerate(column.values)}
        places = np.array([index.get(value, -1) for value in text.values])[text.codes]
        gap = np.float16(np.nan)
        vectors += [(title, [np.where(places < 0, gap, places == p)]) for p in index.values()]
        rare += [f"'{v}' in {column.name}" for v in text.values if v and v not in index]
        gaps[column.name] = sum(n for v, n in zip(text.values, text.counts(), strict=True) if not v)
    if total := sum(gaps.values()):
        where = listing([f"{count:,} in {title}" for title, count in gaps.items() if count])
        listener.note(f"Filled {counted(total, 'missing value')} of {name} with the mean: {where}.")
    if rare:
        listener.note(f"Too rare or new to use, so treated as missing: {listing(rare)}.")
    return standardise(vectors, encoding)
