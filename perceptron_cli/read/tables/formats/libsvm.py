"""LIBSVM rows: a label, and then index:value for each input that is not 0."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow
import pyarrow.csv

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.read.tables.arrow_cells import NumberCells, to_numpy
from perceptron_cli.read.tables.cells import Grid, ListedCells

QUERY_ID = re.compile(rb"qid:\S+")  # It groups rows for ranking, and is no input.
PAIR = re.compile(rb"[0-9]{1,9}:[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
ONE_PAIR_A_LINE = bytes.maketrans(b" \t", b"\n\n")


class _Line(NamedTuple):
    number: int
    label: str
    pairs: bytes


def read_libsvm(data: bytes, name: str) -> Grid:
    lines = _lines(data)
    indices, values = _pairs(lines, name)
    first = min(1, int(indices.min(initial=1)))  # Some programs count from 0.
    last = int(indices.max(initial=1))
    limits.check(last, limits.COLUMNS, f"columns in {name}")
    limits.check(4 * last * len(lines), limits.FILE_BYTES, f"bytes of inputs from {name}")

    rows = np.repeat(np.arange(len(lines)), [line.pairs.count(b":") for line in lines])
    by_column = np.zeros((last + 1, len(lines)))
    by_column[indices, rows] = values
    return Grid(
        name,
        [*map(NumberCells, by_column[first:]), ListedCells([line.label for line in lines])],
        titles=[*(f"x{index}" for index in range(first, last + 1)), "label"],
        is_sparse=True,
    )


def _lines(data: bytes) -> list[_Line]:
    lines = []
    for number, text in enumerate(data.split(b"\n"), 1):
        label, *rest = text.partition(b"#")[0].split(maxsplit=1) or [b""]
        pairs = b"".join(rest)
        if query_id := QUERY_ID.match(pairs):
            pairs = pairs[query_id.end() :]
        if label:
            lines.append(_Line(number, label.decode(), pairs))
    return lines


def _pairs(lines: list[_Line], name: str) -> tuple[Array, Array]:
    """Return every index and its value. With a line for each pair, they are a table like any."""
    text = b"\n".join([b"1:0", *(line.pairs for line in lines)]).translate(ONE_PAIR_A_LINE)
    types = {"index": pyarrow.uint32(), "value": pyarrow.float64()}
    # A thread of the parser that outlives a short command hangs its exit, and one block needs none.
    threaded = len(text) > pyarrow.csv.ReadOptions().block_size
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=list(types), use_threads=threaded),
            pyarrow.csv.ParseOptions(delimiter=":", quote_char=False),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=[]),
        )
    except pyarrow.ArrowInvalid:
        raise _bad_pair(lines, name) from None
    # The first pair is ours, as pyarrow refuses an empty table.
    return to_numpy(table["index"])[1:], to_numpy(table["value"])[1:]


def _bad_pair(lines: list[_Line], name: str) -> InputError:
    for line in lines:
        for pair in line.pairs.split():
            if not PAIR.fullmatch(pair):
                return InputError(
                    f"{name}, line {line.number}: '{pair.decode()}' is not a LIBSVM index:value."
                )
    return InputError(f"{name} cannot be read as LIBSVM rows.")
