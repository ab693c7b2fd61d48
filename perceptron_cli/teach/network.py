"""A small network in decimal arithmetic, so that its numbers are those on paper.

In binary floats, 0.1 + 0.2 - 0.3 is above 0, and a step unit would give the wrong output.
"""

from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from operator import mul
from typing import NamedTuple

Numbers = tuple[Decimal, ...]

# Sums and products of what people write are exact with so many digits. Anything else is rounded
# far below the digits that are shown.
ON_PAPER = Context(prec=60)
ZERO = Decimal(0)
ONE = Decimal(1)


def exact(value: float) -> Decimal:
    """Return the number as it was written: 0.1, and not the float nearest to that."""
    return Decimal(repr(value))


def plain(value: Decimal) -> float:
    """Return the number for JSON and plots, as an integer if it is a whole number."""
    is_whole = value == value.to_integral_value() and abs(value) < 10**15
    return int(value) if is_whole else float(value)


class Activation(NamedTuple):
    name: str
    function: Callable[[Decimal], Decimal]
    slope: Callable[[Decimal], Decimal]  # the derivative, as a function of the output


def _sigmoid(total: Decimal) -> Decimal:
    small = (-abs(total)).exp()  # A positive exponent could overflow.
    return 1 / (1 + small) if total >= 0 else small / (1 + small)


LINEAR = Activation("linear", lambda total: total, lambda output: ONE)
SMOOTH = {
    activation.name: activation
    for activation in (
        LINEAR,
        Activation("sigmoid", _sigmoid, lambda output: output * (1 - output)),
        Activation("tanh", lambda total: 2 * _sigmoid(2 * total) - 1, lambda output: 1 - output**2),
        Activation("relu", lambda total: max(total, ZERO), lambda output: Decimal(output > 0)),
    )
}


def step_function(low: int, at_zero: Decimal) -> Activation:
    """Return the function that gives 1 above 0, `low` below 0, and `at_zero` at 0."""

    def step(total: Decimal) -> Decimal:
        if total == 0:
            return at_zero
        return ONE if total > 0 else Decimal(low)

    return Activation("step", step, lambda output: ZERO)


class Unit(NamedTuple):
    weights: Numbers
    bias: Decimal

    def sum(self, inputs: Numbers) -> Decimal:
        return sum(map(mul, self.weights, inputs), self.bias)


Layer = tuple[Unit, ...]
Network = tuple[Layer, ...]  # any hidden layer, and then the output units


class Signals(NamedTuple):
    """What one layer was given for one row, and what it made of that."""

    inputs: Numbers
    sums: Numbers
    outputs: Numbers


def forward(network: Network, activations: Sequence[Activation], row: Numbers) -> list[Signals]:
    """Return each layer's signals. There is an activation for each layer."""
    signals = []
    for layer, activation in zip(network, activations, strict=True):
        sums = tuple(unit.sum(row) for unit in layer)
        outputs = tuple(map(activation.function, sums))
        signals.append(Signals(row, sums, outputs))
        row = outputs
    return signals


def all_units(network: Network) -> list[Unit]:
    return [unit for layer in network for unit in layer]
