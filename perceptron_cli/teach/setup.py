"""Turn the options of `trace` into a rule, a starting network and a plan."""

import random
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, pairwise
from typing import NamedTuple

from perceptron_cli import checks
from perceptron_cli.errors import InputError, counted
from perceptron_cli.teach.network import (
    LINEAR,
    SMOOTH,
    Activation,
    Network,
    Unit,
    exact,
    step_function,
)
from perceptron_cli.teach.rules import Classes, Rule, Update
from perceptron_cli.teach.trace import Plan

# With no --epochs, a run that could still converge is given up after so many steps.
PERCEPTRON_STEPS = 200_000
DELTA_STEPS = 20_000
# Where no unit can be right, so many epochs or steps are enough to show it.
HOPELESS_EPOCHS = 8
HOPELESS_STEPS = 400
LARGEST_OPTION = 1e20


class Method(NamedTuple):
    """The options that say how the network computes and learns. None is the default."""

    update: Update | None = None
    activation: str | None = None
    output_activation: str | None = None
    hidden: int | None = None
    rate: float | None = None
    at_zero: float = 0
    learns_bias: bool = True

    @property
    def chosen_update(self) -> Update:
        is_smooth = bool(self.hidden) or self.last_activation in SMOOTH
        return self.update or ("delta" if is_smooth else "error")

    @property
    def last_activation(self) -> str | None:
        return self.output_activation or self.activation or ("sigmoid" if self.hidden else None)

    @property
    def needs_classes(self) -> bool:
        """Whether the output units are step units, so that there must be just two targets."""
        if self.last_activation is None:
            return self.chosen_update in ("error", "sign")
        return self.last_activation == "step"

    def rule(self, low: int | None, learns: bool = True) -> Rule:
        """`low` is the target of the lower class, or None if the targets are any numbers."""
        checks.number("--rate", self.rate, 1 / LARGEST_OPTION, LARGEST_OPTION)
        checks.number("--at-zero", self.at_zero, -1, 1)
        update = self.chosen_update
        step = step_function(low or 0, exact(self.at_zero))
        if self.last_activation:
            activations = [SMOOTH.get(self.last_activation, step)]
        else:
            activations = [LINEAR if update == "delta" or low is None else step]
        if self.hidden:
            activations.insert(0, SMOOTH.get(self.activation or "sigmoid", step))
        if learns:
            self._check_can_learn(activations)
        classes = None if low is None else Classes(low, exact(self.at_zero))
        return Rule(update, activations, classes, exact(self.rate or 1), self.learns_bias)

    def plan(self, epochs: int | None, rows: int, is_separable: bool, seed: int | None) -> Plan:
        if epochs is not None:
            return Plan(epochs, is_exact=True, shuffle_seed=seed)
        if self.chosen_update == "hebb" or self.last_activation in SMOOTH:
            most = 1
        elif self.chosen_update == "delta":
            most = DELTA_STEPS // rows
        elif is_separable:
            most = PERCEPTRON_STEPS // rows
        else:
            most = max(HOPELESS_EPOCHS, HOPELESS_STEPS // rows)
        return Plan(max(1, most), shuffle_seed=seed)

    def _check_can_learn(self, activations: Sequence[Activation]) -> None:
        update = self.chosen_update
        if self.hidden and update != "delta":
            raise InputError(f"--hidden learns by backpropagation, so leave out --update {update}.")
        if update == "delta" and any(own.name == "step" for own in activations):
            raise InputError(
                "The step function has no slope for a gradient to follow. Choose another "
                "--activation, or only try the weights, with --epochs 0."
            )
        if update == "sign" and activations[-1].name != "step":
            raise InputError("--update sign is for step units, so leave out --activation.")


def count_weights(widths: Sequence[int]) -> int:
    return sum(inputs * units for inputs, units in pairwise(widths))


def starting_network(
    widths: Sequence[int], weights: str | None, biases: str | None, seed: int = 0
) -> Network:
    """Return the network that --weights and --bias give. `widths` begins with the inputs."""
    weight_count = count_weights(widths)
    unit_count = sum(widths[1:])
    if unit_count == 1:
        layout = f"for {counted(weight_count, 'input')}. The bias is --bias"
    else:
        layout = f"for {weight_count} weights. Give them layer by layer, and unit by unit"

    if weights is not None:
        given_weights = _numbers("--weights", weights, weight_count, layout)
    elif len(widths) > 2:  # Hidden units that start alike would stay alike.
        chance = random.Random(seed)
        given_weights = (Decimal(chance.randint(-50, 50)) / 100 for _ in range(weight_count))
    else:
        given_weights = iter([Decimal(0)] * weight_count)
    if biases is not None:
        layout = f"for {counted(unit_count, 'unit')}. Give one for each, even where they are equal"
        given_biases = _numbers("--bias", biases, unit_count, layout)
    else:
        given_biases = iter([Decimal(0)] * unit_count)
    return tuple(
        tuple(Unit(tuple(islice(given_weights, inputs)), next(given_biases)) for _ in range(units))
        for inputs, units in pairwise(widths)
    )


def _numbers(option: str, text: str, count: int, layout: str) -> Iterator[Decimal]:
    words = text.replace("\N{MINUS SIGN}", "-").replace(",", " ").replace(";", " ").split()
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        raise InputError(f"{option} {text} is not a list of numbers, like 0.5,-1.") from None
    if len(numbers) != count:
        raise InputError(f"{option} has {counted(len(numbers), 'number')} {layout}.")
    for number in numbers:
        checks.number(option, number, -LARGEST_OPTION, LARGEST_OPTION)
    return map(exact, numbers)
