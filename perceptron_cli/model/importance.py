"""Permutation importance: how much accuracy falls when one column is shuffled among the rows."""

from typing import Any

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.columns import value_spans
from perceptron_cli.inputs.names import ABSENT
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model

MOST_ROWS = 2000
LEAST_ROWS = 100  # With fewer, the ranking would be noise.
MOST_CELLS = 10**8  # over all the shuffles, which then take a few seconds


def column_importance(
    model: Model, values: Array, labels: Array, seed: int, listener: Listener
) -> list[dict[str, Any]]:
    """Return each `column` and its `drop`, the largest first. Only a table's model has any."""
    table = model.encoding
    if not isinstance(table, Table) or not table.heading:
        return []
    width = len(table.columns)
    count = min(MOST_ROWS, MOST_CELLS // (width * values.shape[1]))
    if count < LEAST_ROWS:
        listener.note(f"{width:,} columns are too many to rank.")
        return []
    rng = np.random.default_rng(seed)
    # The rows of a small table are repeated, so that each is shuffled many times.
    rows = np.resize(rng.permutation(np.flatnonzero(labels != ABSENT)), count)
    sample = values[rows]

    def accuracy(cues: Array) -> float:
        return float(np.mean(model.one_pass(cues).best == labels[rows]))

    unshuffled = accuracy(sample)
    drops = []
    for place, span in enumerate(value_spans(table.columns)):
        shuffled = sample.copy()
        shuffled[:, span] = rng.permutation(sample[:, span])
        drops.append(unshuffled - accuracy(shuffled))
        listener.progress("Ranking the columns", place + 1, width)
    ranking = sorted(range(width), key=lambda place: -drops[place])
    return [{"column": table.columns[at].name, "drop": round(drops[at], 4)} for at in ranking]
