"""Kernel units: one at each example, which gives exp(-distance) from it."""

from typing import Self

import numpy as np

from perceptron_cli.core.patterns import (
    CACHED,
    Array,
    Shape,
    blocks,
    distances_to,
    squared_distances,
)
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.saved import Json, Saved, need

# Of more examples than this, a random sample get a unit, since time grows with the square of this.
MOST_UNITS = 1500
MOST_WEIGHTS = 2**23  # This keeps the model of a wide table to 32 MB.
# A unit's output falls to 1/e at this many times the median distance between examples. Such wide
# units give a smooth fit, and their sharp peaks can still follow a single example.
REACH = 3
REACH_SAMPLE = 300  # That median is taken among this many examples.
SAME_ROW = 1e-6  # A smaller distance than this is only rounding error.


class KernelUnits(FixedLayer):
    """A unit gives exp(-|scales (x - centre)|). A column with a small scale hardly counts."""

    kind = "kernel"
    takes_pictures = False

    def __init__(self, centres: Array, scales: Array) -> None:
        self.centres = centres  # (F, N)
        self.scales = scales  # (N,)
        self.units = len(centres)

    @classmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> Self:
        return cls.at(inputs, np.ones(inputs.shape[1]), seed)

    @classmethod
    def at(cls, inputs: Array, relevance: Array, seed: int) -> Self:
        """Return units at the examples, with each column scaled in proportion to its relevance."""
        units = min(MOST_UNITS, MOST_WEIGHTS // inputs.shape[1])
        centres = inputs[np.random.default_rng(seed).permutation(len(inputs))[:units]]
        scales = relevance / cls.reach(centres[:REACH_SAMPLE] * relevance)
        return cls(centres.astype(np.float32), scales.astype(np.float32))

    @staticmethod
    def reach(rows: Array) -> float:
        """Return the distance at which a unit's output falls to 1/e."""
        return REACH * typical_distance(distances(rows, rows))

    def run(self, inputs: Array) -> Array:
        # The squares are float64, for the reason that `distances` gives.
        squares_to_centres = distances_to((self.centres * self.scales).astype(float))
        outputs = np.empty((len(inputs), self.units), np.float32)

        def fill(part: slice) -> None:
            block = outputs[part]
            block[:] = squares_to_centres((inputs[part] * self.scales).astype(float))
            np.sqrt(block, out=block)
            np.exp(np.negative(block, out=block), out=block)

        threaded_maths(fill, list(blocks(len(inputs), self.units, CACHED)))
        return outputs

    def saved(self) -> Json:
        return {"centres": self.centres, "scales": self.scales}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        need(len(shape) == 1, "kernel units")
        return cls(saved.floats("centres", None, shape[0]), saved.floats("scales", shape[0]))


def distances(rows: Array, others: Array) -> Array:
    """The root of a square near 0 magnifies its rounding error, so this works in float64."""
    squares = squared_distances(rows.astype(float), others.astype(float))
    return np.asarray(np.sqrt(squares, out=squares))


def typical_distance(between: Array) -> float:
    """Return the median of the distances between rows that differ."""
    between = between[between > SAME_ROW]
    middle = len(between) // 2
    return float(np.partition(between, middle)[middle]) if len(between) else 1.0
