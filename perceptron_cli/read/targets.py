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
    is_open = task is None and not known and targets.ndim == 1 and targets.dtype.kind == "f"
    if task == "regression" or (is_open and (targets % 1 > 0).any() and look_measured(targets)):
        return to_predict(targets, called(source.targets, "targets"))
    return targets
