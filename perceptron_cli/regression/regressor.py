"""A model of numbers predicts a value for a row, with a range around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli.core.network import Signals
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import counted
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.model.model import Model
from perceptron_cli.model.reasons import Reason

COVERAGE = 0.9  # This share of true values should fall within their range.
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

    held_out: Errors
    margin: float  # The range reaches this far to each side of the value.
    extents: Array  # (2, C): the least and the greatest stored value in each column

    @property
    def description(self) -> str:
        return f"a model of the number {self.names[0]}, from {counted(self.counts[0], 'row')}"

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
        outputs = [
            self.network.signals(self.fixed.run(self.encoding.encode(values[part]))).outputs[:, 0]
            for part in self.batches(len(values))
        ]
        return self.coding.decode(np.concatenate(outputs).astype(float))

    def are_beyond_stored(self, values: Array) -> Array:
        """Mark the cells (P, C) that lie well outside their column's stored values."""
        low, high = self.extents
        slack = BEYOND * (high - low)
        return np.asarray((low < high) & ((values < low - slack) | (values > high + slack)))

    def estimates(self, values: Array, origins: Sequence[Origin]) -> list[Estimate]:
        predicted = self.predict(values)
        decimals = SIGNIFICANT_DIGITS - 1 + int(np.log10(self.coding.scale))
        # Rounding these two first keeps each value in the very middle of its range.
        predicted, margin = np.round(predicted, decimals), round(self.margin, decimals)
        columns = (
            (np.round(predicted + shift, decimals) + 0).tolist()  # Adding 0 turns -0.0 into 0.0.
            for shift in (0, -margin, margin)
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
