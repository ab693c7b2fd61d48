"""Rows whose label is a number to predict."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, distinct
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.dataset import Measurements
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.origin import RowOrigins
from perceptron_cli.listener import Listener
from perceptron_cli.read import arrays

FEW_VALUES = 10  # So few different numbers are names, unless they hardly repeat.
MOSTLY_DISTINCT = 0.75


class ToPredict(NamedTuple):
    numbers: Array  # (M,), with NaN for a missing one
    title: str = "target"


def look_measured(numbers: Array) -> bool:
    """Say whether these labels are measurements, such as prices, and not numbers used as names."""
    given = numbers[~np.isnan(numbers)]
    values = len(distinct(given))
    has_fractions = bool((given % 1).any())
    if values > MOSTLY_DISTINCT * len(given):
        # Whole numbers with no gaps between them are still names, as with a row for each digit.
        return values > 2 and (has_fractions or np.ptp(given) >= values)
    # Names seldom outnumber the examples of each by far.
    rows_per_value = len(given) / max(values, 1)
    return values > FEW_VALUES and (has_fractions or values > 4 * rows_per_value)


def to_predict(targets: Array, name: str) -> ToPredict:
    """Return an array as numbers to predict."""
    if targets.ndim < 1 or targets.size != len(targets):
        raise InputError(f"{name} has the shape {targets.shape}, but each row needs one number.")
    try:
        return ToPredict(targets.ravel().astype(float))
    except (TypeError, ValueError):
        raise InputError(f"{name} holds text, where numbers to predict are needed.") from None


def check_target_count(rows: int, targets: int, file: str) -> None:
    if rows != targets:
        raise InputError(
            f"{file} has {counted(rows, 'row')}, but TARGETS has {counted(targets, 'label')}. Give "
            "one for each row."
        )


def note_rows_left_out(has_label: Array, rows: RowOrigins, title: str, listener: Listener) -> None:
    if not has_label.any():
        raise InputError(f"No row of {rows.file} has a {title}. Choose its column with --label.")
    left_out = np.asarray(rows.rows)[~has_label].tolist()
    if left_out:
        listener.note(
            f"Left out {counted(len(left_out), 'row')} with no {title}: {listing(left_out)}."
        )


def measurements(
    encoding: Encoding, values: Array, targets: ToPredict, origins: RowOrigins
) -> Measurements:
    return Measurements(
        encoding=encoding,
        values=values,
        numbers=arrays.numbers(targets.numbers, targets.title),
        labels=np.zeros(len(values), int),
        names=[targets.title],
        origins=origins,
    )
