"""The learning rules of a first course.

They differ only in the number, called delta, that they give each unit for a row. Every weight then
changes by rate * delta * its input, and every bias by rate * delta.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from perceptron_cli.teach.network import ONE, ZERO, Activation, Network, Numbers, Signals, Unit

Update = Literal["error", "sign", "delta", "hebb"]


class Classes(NamedTuple):
    """Targets that stand for two classes: `low`, which is 0 or -1, and 1."""

    low: int
    at_border: Decimal = ZERO  # the answer for an output that lies exactly between them

    @property
    def border(self) -> Decimal:
        return Decimal(self.low + 1) / 2

    def nearest(self, output: Decimal) -> Decimal:
        if output == self.border:
            return self.at_border
        return ONE if output > self.border else Decimal(self.low)


class Rule(NamedTuple):
    update: Update
    activations: Sequence[Activation]  # one for each layer
    classes: Classes | None  # None if the targets are any numbers
    rate: Decimal = ONE
    learns_bias: bool = True

    @property
    def has_step_outputs(self) -> bool:
        return self.activations[-1].name == "step"

    @property
    def is_perceptron_rule(self) -> bool:
        return self.has_step_outputs and self.update in ("error", "sign")

    def answers(self, outputs: Numbers) -> Numbers:
        """Return the class that each output stands for, or the outputs if there are no classes."""
        if self.classes is None or self.has_step_outputs:
            return outputs
        return tuple(map(self.classes.nearest, outputs))

    def is_wrong(self, last: Signals, targets: Numbers) -> bool:
        """Say whether any output unit gives the wrong class."""
        if self.update == "sign":  # It counts a sum of exactly 0 as a mistake for either class.
            return any(self._output_deltas(last, targets))
        return self.classes is not None and self.answers(last.outputs) != targets

    def deltas(self, network: Network, signals: list[Signals], targets: Numbers) -> list[Numbers]:
        """Return each layer's deltas. A hidden unit gets its own by backpropagation."""
        output_deltas = self._output_deltas(signals[-1], targets)
        if len(network) == 1:
            return [output_deltas]
        hidden_deltas = []
        for index, output in enumerate(signals[0].outputs):
            pairs = zip(network[1], output_deltas, strict=True)
            blame = sum(unit.weights[index] * delta for unit, delta in pairs)
            hidden_deltas.append(self.activations[0].slope(output) * blame)
        return [tuple(hidden_deltas), output_deltas]

    def changed(self, network: Network, signals: list[Signals], deltas: list[Numbers]) -> Network:
        """Return the network after one step."""
        if not any(deltas[-1]):
            return network
        return tuple(
            tuple(
                self._changed_unit(unit, own.inputs, delta)
                for unit, delta in zip(layer, own_deltas, strict=True)
            )
            for layer, own, own_deltas in zip(network, signals, deltas, strict=True)
        )

    def _changed_unit(self, unit: Unit, inputs: Numbers, delta: Decimal) -> Unit:
        step = self.rate * delta
        weights = tuple(weight + step * x for weight, x in zip(unit.weights, inputs, strict=True))
        return Unit(weights, unit.bias + step if self.learns_bias else unit.bias)

    def _output_deltas(self, last: Signals, targets: Numbers) -> Numbers:
        return tuple(map(self._output_delta, last.sums, last.outputs, targets))

    def _output_delta(self, total: Decimal, output: Decimal, target: Decimal) -> Decimal:
        match self.update:
            case "error":
                return target - output
            case "sign":
                sign = ONE if target == 1 else -ONE
                return sign if sign * total <= 0 else ZERO
            case "delta":  # This is minus the slope of the loss along the sum.
                return (target - output) * self.activations[-1].slope(output)
            case "hebb":
                return target
