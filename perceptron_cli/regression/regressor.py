"""A model of numbers predicts a value for a row, with a range around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli.core.network import Signals
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import counted
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.inputs.table import Table
from perceptron_cli.model.model import Model
from perceptron_cli.model.reasons import Reason
from perceptron_cli.regression.ranges import Margins

BEYOND = 0.1  # A value is beyond the stored ones if it is outside by this share of their span.
SIGNIFICANT_DIGITS = 7  # The weights are float32, so further digits would be noise.


class Errors(NamedTuple):
    """How far some predictions are from the true values."""

    examples: int
    r2: float | None  # None if the true values are all equal
    mae: float
    rmse: float
    baseline_mae: float  # of always giving the true values' mean

    @classmethod
    def of(cls, predicted: Array, true: Array) -> "Errors":
        squared_error = float(np.mean((predicted - true) ** 2))
        return cls(
            examples=len(true),
            r2=1 - squared_error / float(true.var()) if np.ptp(true) else None,
            mae=float(np.abs(predicted - true).mean()),
            rmse=squared_error**0.5,
            baseline_mae=float(np.abs(true - true.mean()).mean()),
        )


class Estimate(NamedTuple):
    """The answer for one row. About 90% of true values lie between `low` and `high`."""

    origin: Origin
    value: float
    low: float
    high: float
    because: Sequence[Reason] = ()  # if an explanation was asked for

    @property
    def cue(self) -> str:
        return str(self.origin)

    @property
    def output(self) -> Array:
        return np.array([self.value])

    def summary(self) -> dict[str, Any]:
        facts: dict[str, Any] = {
            "cue": self.cue,
            "value": self.value,
            "low": self.low,
            "high": self.high,
        }
        if self.because:
            facts["because"] = [reason._asdict() for reason in self.because]
        return facts


@dataclass(eq=False, repr=False, kw_only=True)
class Regressor(Model):
    """Its one name is that of the number. The unit aims at the number's standard score."""

    kind = "regressor"
    job = "numbers"

    encoding: Table
    held_out: Errors
    margins: Margins

    @property
    def description(self) -> str:
        return f"a regression model of {self.names[0]}, from {counted(self.counts[0], 'row')}"

    @property
    def saved_data(self) -> None:
        return None

    @property
    def says_unknown(self) -> bool:
        return False

    def are_right(self, signals: Signals, labels: Array) -> Array:
        raise TypeError("A number is more or less near, and not right or wrong.")

    def predict(self, values: Array) -> Array:
        """Return the number (P,) for each row of values, as they were read."""
        return self.predict_from_inputs(self.encoding.encode(values))

    def predict_from_inputs(self, inputs: Array) -> Array:
        outputs = [
            self.network.signals(self.fixed.run(inputs[part])).outputs[:, 0]
            for part in self.batches(len(inputs))
        ]
        return self.coding.decode(np.concatenate(outputs).astype(float))

    def beyond_stored(self, values: Array) -> Array:
        """Return how far each value lies beyond the stored ones, as a share of their span."""
        assert self.encoding.ranges is not None
        low, high = self.encoding.ranges
        span = np.where(high > low, high - low, np.inf)
        return np.asarray(np.fmax(np.fmax(low - values, values - high) / span - BEYOND, 0))

    def margins_for(self, values: Array, predicted: Array) -> Array:
        """Return how far each row's range reaches to each side of its prediction.

        Beyond the stored values, the number may go on changing as fast as it did across them.
        """
        predicted_span = self.margins.highest - self.margins.lowest
        beyond = self.beyond_stored(values).max(axis=1)
        return np.asarray(self.margins.of(predicted) + beyond * predicted_span)

    def estimates(self, values: Array, origins: Sequence[Origin]) -> list[Estimate]:
        decimals = SIGNIFICANT_DIGITS - 1 + int(np.log10(self.coding.scale))
        # Rounding these two first keeps each value in the very middle of its range.
        predicted = self.predict(values).round(decimals)
        margins = self.margins_for(values, predicted).round(decimals)
        columns = (
            (numbers.round(decimals) + 0).tolist()  # Adding 0 turns -0.0 into 0.0.
            for numbers in (predicted, predicted - margins, predicted + margins)
        )
        return list(map(Estimate, origins[:], *columns))

    def summary(self) -> dict[str, Any]:
        facts = super().summary()
        del facts["held_out_accuracy"], facts["names"]
        return facts | {
            "held_out_r2": self.held_out.r2,
            "held_out_mae": self.held_out.mae,
            "baseline_mae": self.held_out.baseline_mae,
        }
