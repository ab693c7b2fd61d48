"""How near a model of numbers comes to true values."""

from typing import Any, NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.dataset import Measurements
from perceptron_cli.inputs.speckle import speckle
from perceptron_cli.regression.regressor import Errors, Regressor


class NumberEvaluation(NamedTuple):
    noise: float
    examples: int
    r2: float | None
    mae: float
    rmse: float
    baseline_mae: float
    in_range: float  # the share of the true values that lie between `low` and `high`
    values: Array  # the rows, as they were read
    predicted: Array
    true: Array

    def summary(self) -> dict[str, Any]:
        """Return the facts that --json gives."""
        return {key: getattr(self, key) for key in ("noise", *Errors._fields, "in_range")}

    def __repr__(self) -> str:
        return f"<a mean error of {self.mae:.4g}, on {self.examples:,} rows>"


def evaluate_numbers(
    model: Regressor, rows: Measurements, noise: float, seed: int
) -> NumberEvaluation:
    values = rows.values
    if noise:
        values = speckle(values, noise, model.encoding.extremes(), np.random.default_rng(seed))
    predicted = model.predict(values)
    is_in_range = np.abs(predicted - rows.numbers) <= model.margins_for(values, predicted)
    return NumberEvaluation(
        noise=noise,
        **Errors.of(predicted, rows.numbers)._asdict(),
        in_range=float(is_in_range.mean()),
        values=rows.values,
        predicted=predicted,
        true=rows.numbers,
    )
