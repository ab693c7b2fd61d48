"""Read TARGETS for rows of inputs, from an array or a table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.listener import Listener
from perceptron_cli.read.arrays import loaded
from perceptron_cli.read.measurements import ToPredict, look_measured, to_predict
from perceptron_cli.read.source import Source, Tabular, called

if TYPE_CHECKING:
    from perceptron_cli.read.tables.sheet import Sheet


def read_targets(
    source: Source, inputs: "Sheet | Array", known: Sequence[str], listener: Listener
) -> Array | ToPredict:
    """Return labels (M,), rows of numbers (M, K), or a number to predict.

    `known` has the names of the model that the data are for, if there is one.
    """
    assert source.targets is not None
    targets = loaded(source.targets)
    if isinstance(targets, Tabular):
        from perceptron_cli.read.tables.targets import read_target_table

        return read_target_table(targets, source, inputs, known, listener)
    if isinstance(inputs, np.ndarray):
        source.table.refuse(called(source.inputs, "inputs"))
    task = source.table.task
    may_guess_task = task is None and not known
    if task == "regression" or (may_guess_task and _are_measurements(targets)):
        return to_predict(targets, called(source.targets, "targets"))
    return targets


def _are_measurements(targets: Array) -> bool:
    """An array of whole numbers is always taken for labels."""
    if targets.ndim != 1 or targets.dtype.kind != "f":
        return False
    has_fractions = bool((targets % 1 > 0).any())
    return has_fractions and look_measured(targets)
