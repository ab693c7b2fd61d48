"""A memory has one input for each name, and gives back that input's target."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_cli.core.network import Signals
from perceptron_cli.core.patterns import Array, to_patterns
from perceptron_cli.errors import counted
from perceptron_cli.inputs.dataset import Pairs
from perceptron_cli.model.model import Model

# A weighted sum that is 0 on paper, such as 1/10 + 2/10 - 3/10, may miss 0 by rounding. It counts
# as 0 below this share of the sums that some stored inputs give.
ROUNDING = 1e-12
SAMPLED_INPUTS = 32


@dataclass(eq=False, repr=False, kw_only=True)
class Memory(Model):
    """As it stands, this is the memory of rows of numbers, which answers in one pass."""

    kind = "memory"
    job = "pairs"

    data: Pairs

    @property
    def description(self) -> str:
        return f"an associative memory of {counted(len(self.names), 'pair')}"

    @property
    def saved_data(self) -> Pairs:
        return self.data

    @property
    def says_unknown(self) -> bool:
        return False

    def signals(self, features: Array) -> Signals:
        """Settle what a threshold unit for a number gives when its sum is 0.

        Between the targets -1 and 1 it gives sign(0) = 0. With any others, such as 0 and 1, it
        does not fire, and so gives the lower target.
        """
        signals = super().signals(features)
        if not (self.targets.are_numbers and self.network.output.activation.binary):
            return signals
        at_zero = 0.0 if self.coding.is_identity else self.coding.decode(np.array(-1.0))
        is_zero = np.abs(signals.fields) <= self._rounding_error
        return signals._replace(outputs=np.where(is_zero, at_zero, signals.outputs))

    @cached_property
    def _rounding_error(self) -> float:
        inputs = self.encoding.encode(self.data.values[:SAMPLED_INPUTS])
        sums = self.network.signals(self.fixed.run(inputs)).fields
        return ROUNDING * float(np.abs(sums).max())

    def are_right(self, signals: Signals, labels: Array) -> Array:
        errors = signals.outputs - to_patterns(self.targets.wanted[labels])
        tolerance = self.targets.tolerance(self.network.output.activation)
        return np.asarray(np.abs(errors).max(axis=1) <= tolerance)
