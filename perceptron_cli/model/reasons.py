"""`recall --explain` for a row: which columns decided its answer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.heading import Column
from perceptron_cli.inputs.table import Table

MOST_REASONS = 8
WORDED_REASONS = 3
SECONDS_IN_A_DAY = 86_400


class Reason(NamedTuple):
    column: str
    value: str | float | None  # None if the cell is missing
    effect: float  # how much higher the output is with this value than with an average one

    def __str__(self) -> str:
        value = f"{self.value:g}" if isinstance(self.value, float) else self.value or "missing"
        return f"{self.column} {value}"


def in_words(because: Sequence[Reason]) -> str:
    """Return the strongest few reasons, as in "skin red (+0.31); weight 170 (-0.2)"."""
    strongest = because[:WORDED_REASONS]
    effects = (float(f"{reason.effect:.3g}") for reason in strongest)  # 14000, and not 1.4e+04
    return "; ".join(map("{} ({:+g})".format, strongest, effects))


def reasons(table: Table, values: Array, output: Callable[[Array], Array]) -> list[list[Reason]]:
    """Return each row's strongest reasons. `output` gives a number for each of such rows."""
    as_given = output(values)
    effects: Array = np.empty(values.shape)
    changed = values.astype(float)
    for place in range(values.shape[1]):
        changed[:, place] = np.nan  # The encoding fills a gap with the column's mean.
        effects[:, place] = as_given - output(changed)
        changed[:, place] = values[:, place]
    strongest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :MOST_REASONS].tolist()
    return [
        [_reason(table.columns[place], row[place], own[place]) for place in places]
        for row, own, places in zip(values, effects, strongest, strict=True)
    ]


def _reason(column: Column, cell: float, effect: float) -> Reason:
    value: str | float | None = float(cell)
    if np.isnan(cell):
        value = None
    elif column.values is not None:
        value = column.values[int(cell)]
    elif column.dates:
        moment = np.datetime64(round(cell * SECONDS_IN_A_DAY), "s")
        value = str(np.datetime_as_string(moment, "auto"))
    return Reason(column.name, value, float(f"{effect:z.5g}"))
