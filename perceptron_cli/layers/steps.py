"""Step units for tables: each fires on one side of a cut in a column, or of two cuts at once.

They are decision stumps and pairs of stumps, so they find thresholds that a smooth kernel blurs.
"""

from functools import cached_property
from typing import Self

import numpy as np

from perceptron_cli.core.patterns import CACHED, Array, Shape, blocks, distinct, even_sample
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.saved import Json, Saved, need

SINGLE_UNITS = 1000  # About so many cuts are shared among the columns that have many values.
MOST_CUTS = 128  # With more in one column, too few rows would lie between two cuts.
FEW_VALUES = 16  # A column with no more distinct values needs few cuts, so it takes no share.
PAIR_UNITS = 1000  # The time of a fit grows with the square of the number of units.
# A single cut's unit gives 1. With a smaller output, a pair needs a larger weight, so the ridge
# penalty makes pairs the second resort.
PAIR_OUTPUT = 0.5
MOST_SAMPLED_ROWS = 30_000


class StepUnits(FixedLayer):
    """A unit gives its output where sign (x[column] - cut) > 0 for both of its tests, else 0.

    `columns`, `cuts` and `signs` are (2, F). A unit with one cut has the same test twice.
    """

    kind = "steps"
    takes_pictures = False
    largest_batch = 2048  # The outputs for so many rows stay in the cache.

    def __init__(self, columns: Array, cuts: Array, signs: Array, outputs: Array) -> None:
        self.columns = columns
        self.cuts = cuts
        self.signs = signs
        self.outputs = outputs
        self.units = len(outputs)

    @classmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> Self:
        sample = even_sample(inputs, MOST_SAMPLED_ROWS)
        columns, cuts = _all_cuts(sample)
        rng = np.random.default_rng(seed)
        singles = np.tile(np.arange(len(cuts)), (2, 1))
        pairs = rng.choice(len(cuts), (2, PAIR_UNITS), p=_chances_in_pairs(sample, columns, cuts))
        tests = np.hstack([singles, pairs])
        signs = np.hstack([np.ones(singles.shape), rng.choice([-1, 1], pairs.shape)])
        return cls(
            columns=columns[tests],
            cuts=cuts[tests].astype(np.float32),
            signs=signs.astype(np.float32),
            outputs=np.repeat([1, PAIR_OUTPUT], [len(cuts), PAIR_UNITS]).astype(np.float32),
        )

    def run(self, inputs: Array) -> Array:
        # The work is transposed, so that each test and each unit lies together in memory.
        (columns, cuts, signs), (first, second) = self._distinct_tests
        above = inputs.T[columns.astype(int)] > cuts[:, None]
        passes = above == (signs[:, None] > 0)
        by_unit = np.empty((self.units, len(inputs)), np.float32)
        for part in blocks(self.units, len(inputs), CACHED):
            by_unit[part] = passes[first[part]] & passes[second[part]]
            by_unit[part] *= self.outputs[part, None]
        return by_unit.T

    @cached_property
    def _distinct_tests(self) -> tuple[Array, Array]:
        """Return the column, cut and sign (3, T) of each test, and each unit's two tests (2, F)."""
        tests = np.array([self.columns, self.cuts, self.signs], np.float32).reshape(3, -1)
        distinct_tests, places = np.unique(tests, axis=1, return_inverse=True)
        return distinct_tests, places.reshape(2, -1)

    def saved(self) -> Json:
        return {
            "columns": self.columns.astype(np.float32),
            "cuts": self.cuts,
            "signs": self.signs,
            "outputs": self.outputs,
        }

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        outputs = saved.floats("outputs", None)
        columns = saved.floats("columns", 2, len(outputs))
        need(len(shape) == 1 and 0 <= columns.min() <= columns.max() < shape[0], "step units")
        return cls(
            columns=columns.astype(int),
            cuts=saved.floats("cuts", 2, len(outputs)),
            signs=saved.floats("signs", 2, len(outputs)),
            outputs=outputs,
        )


def _all_cuts(sample: Array) -> tuple[Array, Array]:
    """Return the column and the value of each cut."""
    values = [distinct(column) for column in sample.T]
    continuous_columns = sum(len(own) > FEW_VALUES for own in values)
    most = min(MOST_CUTS, max(2, SINGLE_UNITS // max(1, continuous_columns)))
    cuts = [_column_cuts(column, own, most) for column, own in zip(sample.T, values, strict=True)]
    columns = np.repeat(np.arange(len(cuts)), [len(own) for own in cuts])
    return columns, np.concatenate(cuts)


def _column_cuts(column: Array, values: Array, most: int) -> Array:
    """Return up to `most` cuts at quantiles, each halfway between two distinct values."""
    if len(values) == 1:
        return values
    midpoints: Array = (values[:-1] + values[1:]) / 2
    if len(midpoints) <= most:
        return midpoints
    quantiles = np.quantile(column, np.linspace(0, 1, most + 2)[1:-1])
    places = np.searchsorted(midpoints, quantiles).clip(0, len(midpoints) - 1)
    return np.asarray(midpoints[distinct(places)])


def _chances_in_pairs(sample: Array, columns: Array, cuts: Array) -> Array:
    """Favour cuts that split the rows evenly, but not columns that merely have many cuts."""
    share_above = (even_sample(sample, 1000)[:, columns] > cuts).mean(axis=0)
    chances = np.sqrt(share_above * (1 - share_above)) / np.bincount(columns)[columns] + 1e-9
    return np.asarray(chances / chances.sum())
