"""The cells of a data frame, or of one row from Python. Their types are kept."""

import numbers
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow

from perceptron_cli import limits
from perceptron_cli.errors import InputError
from perceptron_cli.read.source import Frame
from perceptron_cli.read.tables.arrow_cells import ArrowCells, NumberCells, TextCells
from perceptron_cli.read.tables.cells import Cell, Cells, Grid, ListedCells

MISSING_OBJECTS = ("None", "nan", "NaN", "NaT", "<NA>")  # as `str` writes them


def read_frame(frame: Frame, name: str) -> Grid:
    limits.check(len(frame.columns), limits.COLUMNS, f"columns in {name}")
    if not any(map(len, frame.columns.values())):
        raise InputError(f"{name} has no rows.")
    return Grid(
        name, [_cells(column) for column in frame.columns.values()], titles=[*frame.columns]
    )


def _cells(column: Any) -> Cells:
    """Use an array where all the cells have one common type, and else take them one by one."""
    array = None if isinstance(column, list) else _arrow_array(column)
    if array is not None:
        kind = array.type
        if pyarrow.types.is_integer(kind) or pyarrow.types.is_floating(kind):
            return NumberCells(array.to_numpy())
        if pyarrow.types.is_string(kind) or pyarrow.types.is_large_string(kind):
            return TextCells(array.cast(pyarrow.string()).fill_null(""))
        if pyarrow.types.is_temporal(kind) or pyarrow.types.is_boolean(kind):
            return ArrowCells(array)
    return ListedCells([_cell(value) for value in column])


def _arrow_array(column: Any) -> Any:
    try:
        array = pyarrow.table({"column": column}).column(0)
        is_categorical = pyarrow.types.is_dictionary(array.type)
        return array.cast(array.type.value_type) if is_categorical else array
    except (pyarrow.ArrowException, ValueError, TypeError, OverflowError):
        return None  # The cells have several types, or one that pyarrow does not know.


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return str(value)
    if str(value) in MISSING_OBJECTS:
        return ""
    if isinstance(value, np.datetime64 | np.timedelta64):  # Python's own types end at microseconds.
        value = value.astype(f"{value.dtype.kind}8[us]")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int | date | time | timedelta):
        return value
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, list | set | frozenset | np.ndarray):  # It holds several choices.
        return ";".join(map(str, value))
    return str(value)
