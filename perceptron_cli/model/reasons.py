"""`recall --explain` for a row: which columns decided its answer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.columns import Column, value_spans
from perceptron_cli.inputs.table import Table

MOST_REASONS = 8
WORDED_REASONS = 3


class Reason(NamedTuple):
    column: str
    value: str | float | None  # None if the cell is missing
    effect: float  # how much higher the output is with this value than with an average one

    def __str__(self) -> str:
        value = f"{self.value:g}" if isinstance(self.value, float) else self.value or "missing"
        return f"{self.column} {value}"


def in_words(because: Sequence[Reason]) -> str:
    """Return the strongest few reasons, as in "skin red (+0.31); weight 170 (-0.2)"."""
    phrases = []
    for reason in because[:WORDED_REASONS]:
        effect = float(f"{reason.effect:.3g}")  # Rounding first gives 14000, and not 1.4e+04.
        phrases.append(f"{reason} ({effect:+g})")
    return "; ".join(phrases)


def reasons(table: Table, values: Array, output: Callable[[Array], Array]) -> list[list[Reason]]:
    """Return each row's strongest reasons. `output` gives a number for each row of inputs."""
    inputs = table.encode(values)
    as_given = output(inputs)
    effects: Array = np.empty((len(values), len(table.columns)))
    for owner in range(len(table.columns)):
        own = table.input_map.owners == owner
        kept = inputs[:, own]
        inputs[:, own] = 0  # A standardised input's average is 0.
        effects[:, owner] = as_given - output(inputs)
        inputs[:, own] = kept

    spans = value_spans(table.columns)
    strongest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :MOST_REASONS].tolist()
    return [
        [_reason(table.columns[at], row[spans[at]], own_effects[at]) for at in owners]
        for row, own_effects, owners in zip(values, effects, strongest, strict=True)
    ]


def _reason(column: Column, values: Array, effect: float) -> Reason:
    cell = None if np.isnan(values[0]) else column.cell(values)
    return Reason(column.name, cell, float(f"{effect:z.5g}"))
