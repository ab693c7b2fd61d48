"""Step units for tables: each fires on one side of a cut in a column, or of two cuts at once."""

from typing import Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks, distinct
from perceptron_cli.errors import InputError
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.saved import Json, Saved, need

MOST_CUTS = 128  # in one column
CATEGORY = 16  # distinct values. A column with so few takes no share of the cuts
SINGLES = 1000  # about so many units of one cut, at most
PAIRS = 1000
PAIR_OUTPUT = 0.5  # with less than a single's 1, the ridge makes pairs the second resort
WIDEST = 300  # columns, for "auto": beyond it, each would get too few cuts


class StepUnits(FixedLayer):
    """A unit gives its output where sign (x - cut) > 0 for both of its columns, and else 0."""

    kind = pattern = "steps"

    def __init__(self, columns: Array, cuts: Array, signs: Array, outputs: Array) -> None:
        self.columns, self.cuts, self.signs, self.outputs = columns, cuts, signs, outputs  # (2, F)
        self.units, self.option = len(outputs), "steps"
        self.description = f"steps ({self.units:,} fixed units)"

    @classmethod
    def candidates(cls, option: str, inputs: Array, seed: int) -> list[Self]:
        if option == "auto" and (inputs.ndim > 2 or inputs.shape[1] > WIDEST):
            return []
        if inputs.ndim > 2:
            raise InputError("--hidden steps needs a table or rows of numbers. Try --hidden auto.")
        sample, rng = inputs[:: len(inputs) // 30_000 + 1], np.random.default_rng(seed)
        levels = [distinct(column) for column in sample.T]
        most = min(
            MOST_CUTS, max(2, SINGLES // max(1, sum(len(values) > CATEGORY for values in levels)))
        )
        each = [
            _cuts(column, values, most) for column, values in zip(sample.T, levels, strict=True)
        ]
        sizes = np.array([len(cuts) for cuts in each])
        columns, cuts = np.repeat(np.arange(len(each)), sizes), np.concatenate(each)
        # A cut is drawn for a pair as often as it splits the rows evenly, and each column alike.
        above = (sample[:: len(sample) // 1000 + 1, columns] > cuts).mean(axis=0)
        chances = np.sqrt(above * (1 - above)) / sizes[columns] + 1e-9
        pairs = rng.choice(len(cuts), (2, PAIRS), p=chances / chances.sum())
        units = np.hstack([np.tile(np.arange(len(cuts)), (2, 1)), pairs])
        signs = np.hstack([np.ones((2, len(cuts))), rng.choice([-1, 1], (2, PAIRS))])
        outputs = np.repeat([1, PAIR_OUTPUT], [len(cuts), PAIRS])
        return [cls(columns[units], *(x.astype(np.float32) for x in (cuts[units], signs, outputs)))]

    def run(self, inputs: Array) -> Array:
        """Each column, and each unit's outputs, lie together in memory, which is faster."""
        columns, features = inputs.T.copy(), np.empty((self.units, len(inputs)), np.float32)
        for part in blocks(self.units, len(inputs), 2**16):
            above = columns[self.columns[:, part]] > self.cuts[:, part, None]
            first, second = above == (self.signs[:, part, None] > 0)
            np.multiply(first & second, self.outputs[part, None], out=features[part])
        return features.T

    def saved(self) -> Json:
        arrays = {"cuts": self.cuts, "signs": self.signs, "outputs": self.outputs}
        return {"columns": self.columns.astype(np.float32), **arrays}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        outputs = saved.floats("outputs", None)
        columns, cuts, signs = (
            saved.floats(k, 2, len(outputs)) for k in ("columns", "cuts", "signs")
        )
        need(len(shape) == 1 and 0 <= columns.min() <= columns.max() < shape[0], "step units")
        return cls(columns.astype(int), cuts, signs, outputs)


def _cuts(column: Array, values: Array, most: int) -> Array:
    """Cut between distinct values, at quantiles of the rows and of the values themselves."""
    middles = (values[:-1] + values[1:]) / 2 if len(values) > 1 else values
    if len(middles) <= most:
        return middles
    shares = np.linspace(0, 1, most // 2 + 2)[1:-1]
    places = np.append(np.searchsorted(middles, np.quantile(column, shares)), shares * len(middles))
    return np.asarray(middles[distinct(places.astype(int).clip(0, len(middles) - 1))])
