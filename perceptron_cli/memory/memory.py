"""A memory has one input for each name, and gives back that input's target."""

from dataclasses import dataclass

import numpy as np

from perceptron_cli.core.network import Signals
from perceptron_cli.core.patterns import Array, to_patterns
from perceptron_cli.errors import counted
from perceptron_cli.inputs.dataset import Pairs
from perceptron_cli.model.model import Model


@dataclass(eq=False, repr=False, kw_only=True)
class Memory(Model):
    """As it stands, this is the memory of rows of numbers, which answers in one pass."""

    kind = "memory"
    job = "pairs"

    data: Pairs

    @property
    def description(self) -> str:
        return f"a memory of {counted(len(self.names), 'pair')}"

    @property
    def saved_data(self) -> Pairs:
        return self.data

    @property
    def says_unknown(self) -> bool:
        return False

    def are_right(self, signals: Signals, labels: Array) -> Array:
        errors = signals.outputs - to_patterns(self.targets.wanted[labels])
        tolerance = self.targets.tolerance(self.network.output.activation)
        return np.asarray(np.abs(errors).max(axis=1) <= tolerance)
