"""Rows whose label is a number to predict."""

import numpy as np

from perceptron_cli.core.patterns import Array, distinct
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.dataset import Measurements
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.origin import RowOrigins
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.read import arrays
from perceptron_cli.read.array_sets import array_rows
from perceptron_cli.read.source import Source, called

UNNAMED = "target"  # what a number is called that came with no header
FEW_VALUES = 10  # So few different numbers are names, unless they hardly repeat.


def look_measured(numbers: Array) -> bool:
    """Say whether these labels are measurements, such as prices, and not numbers used as names."""
    given = numbers[~np.isnan(numbers)]
    values = len(distinct(given))
    has_fractions = bool((given % 1).any())
    if 4 * values > 3 * len(given):  # They hardly repeat. A row for each digit is still names.
        return values > 2 and (has_fractions or np.ptp(given) >= values)
    return values > FEW_VALUES and (has_fractions or values**2 > 4 * len(given))


def numbers_in(targets: Array, source: Source, encoding: Encoding | None) -> Array | None:
    """Return TARGETS as numbers to predict, with NaN for a gap, or None if they are not that.

    With no --task, they are for a new model if they are measurements with fractions.
    """
    name = called(source.targets, "targets")
    if source.table.task != "regression":
        may_be = not (source.table.task or encoding) and targets.ndim == 1
        has_fractions = may_be and targets.dtype.kind == "f" and (targets % 1 > 0).any()
        return targets if has_fractions and look_measured(targets) else None
    if targets.ndim < 1 or targets.size != len(targets):
        raise InputError(f"{name} has the shape {targets.shape}, but each row needs one number.")
    try:
        return targets.ravel().astype(float)
    except (TypeError, ValueError):
        raise InputError(f"{name} holds text, where numbers to predict are needed.") from None


def measurements(
    values: Array,
    numbers: Array,
    origins: RowOrigins,
    *,
    encoding: Encoding,
    title: str,
    ids: Array | None,
    listener: Listener,
) -> Measurements:
    """Return the rows that have a number."""
    if len(numbers) != len(values):
        raise InputError(
            f"{origins.file} has {counted(len(values), 'row')}, "
            f"but there are {len(numbers):,} numbers to predict."
        )
    has_number = ~np.isnan(numbers)
    rows = np.asarray(origins.rows)
    if not has_number.any():
        raise InputError(f"No row of {origins.file} has a value of {title}.")
    if missing := rows[~has_number].tolist():
        listener.note(
            f"Left out {counted(len(missing), 'row')} with no {title}: {listing(missing)}."
        )
    return Measurements(
        encoding=encoding,
        values=values[has_number],
        numbers=arrays.numbers(numbers[has_number].astype(float), title),
        labels=np.zeros(has_number.sum(), int),
        names=[title],
        origins=RowOrigins(origins.file, rows[has_number]),
        ids=None if ids is None else ids[has_number],
    )


def measurements_from_array(
    inputs: Array, numbers: Array, name: str, encoding: Encoding | None, listener: Listener
) -> Measurements:
    if inputs.ndim != 2:
        raise InputError(
            f"A number is predicted from rows (M, N), and {name} has the shape {inputs.shape}."
        )
    encoding = encoding or Table.fitted(arrays.numbers(inputs, name))
    return measurements(
        array_rows(inputs, name, encoding),
        numbers,
        RowOrigins(name, range(len(inputs))),
        encoding=encoding,
        title=UNNAMED,
        ids=None,
        listener=listener,
    )
