"""One unit learning step by step, in decimal arithmetic, so that its sums are those on paper."""

import random
from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from operator import mul
from typing import NamedTuple

from perceptron_cli import checks, limits
from perceptron_cli.errors import InputError, counted

Numbers = tuple[Decimal, ...]

ON_PAPER = Context(prec=60)  # digits. Only the delta rule ever needs more, and it rounds far down
DIVERGED = Decimal("1e100")
DEFAULT_STEPS = 200_000
HOPELESS_EPOCHS, HOPELESS_STEPS = 8, 400  # shown by default, where no unit can be right


def exact(value: float) -> Decimal:
    """Return the number as it was written: 0.1, and not the float nearest to that."""
    return Decimal(repr(value))


def plain(value: Decimal) -> float:
    """Return the number for JSON and plots, whole if it is whole."""
    return (
        int(value) if value == value.to_integral_value() and abs(value) < 10**15 else float(value)
    )


class Unit(NamedTuple):
    weights: Numbers
    bias: Decimal

    def sum(self, row: Numbers) -> Decimal:
        return sum(map(mul, self.weights, row), self.bias)


class Rule(NamedTuple):
    update: str = "error"  # or "sign" or "delta"
    rate: Decimal = Decimal(1)
    low: int = 0  # the output below 0: 0 for the step function, and -1 for sign
    at_zero: Decimal = Decimal(0)
    learns_bias: bool = True

    def output(self, total: Decimal) -> Decimal:
        return Decimal(1 if total > 0 else self.low) if total else self.at_zero

    def is_wrong(self, total: Decimal, target: int) -> bool:
        if self.update == "sign":
            return total * (1 if target == 1 else -1) <= 0
        return self.output(total) != target

    def factor(self, total: Decimal, target: int) -> Decimal:
        """Return how much of the row is added to the weights."""
        if self.update == "sign":
            return self.rate * (1 if target == 1 else -1) * self.is_wrong(total, target)
        return self.rate * (target - (total if self.update == "delta" else self.output(total)))


def starting(
    inputs: int, weights: str | None, bias: float | None, rate: float | None
) -> tuple[Unit, Decimal]:
    """Return the unit and the rate that --weights, --bias and --rate ask for."""
    try:
        given = (
            [0.0] * inputs
            if weights is None
            else [*map(float, weights.replace("\N{MINUS SIGN}", "-").replace(",", " ").split())]
        )
    except ValueError:
        raise InputError(f"--weights {weights} is not a list of numbers, like 0.5,-1.") from None
    if len(given) != inputs:
        raise InputError(
            f"--weights has {counted(len(given), 'number')} for {counted(inputs, 'input')}. "
            "The bias is --bias."
        )
    for option, value in (*(("--weights", weight) for weight in given), ("--bias", bias)):
        checks.number(option, value, -1e20, 1e20)
    checks.number("--rate", rate, 1e-20, 1e20)
    return Unit(tuple(map(exact, given)), exact(bias or 0)), exact(rate or 1)


class Step(NamedTuple):
    epoch: int
    row: int  # from 0
    sum: Decimal
    output: Decimal
    target: int
    wrong: bool
    unit: Unit  # after the step


class Trace(NamedTuple):
    rows: Sequence[Numbers]
    targets: Sequence[int]
    rule: Rule
    start: Unit
    steps: Sequence[Step]
    ending: str  # as in `train`

    @property
    def updates(self) -> list[Step]:
        """The steps that changed the unit."""
        before = [self.start, *(step.unit for step in self.steps)]
        return [step for step, unit in zip(self.steps, before, strict=False) if step.unit != unit]


def trace(
    rows: Sequence[Numbers],
    targets: Sequence[int],
    rule: Rule,
    start: Unit,
    separable: bool,
    *,
    epochs: int | None = None,
    seed: int | None = None,
) -> Trace:
    """Go through the rows, in order unless there is a `seed`, until an epoch has no mistake.

    Rows that are not `separable` also end the run when the weights have gone round in a circle.
    The delta rule goes on improving without mistakes, so it runs all `epochs` that are asked for.
    """
    limits.check((epochs or 1) * len(rows), limits.TRACE_STEPS, "steps to trace", "Try `train`.")
    patience = (
        max(1, DEFAULT_STEPS // len(rows))
        if separable
        else max(HOPELESS_EPOCHS, HOPELESS_STEPS // len(rows))
    )
    order, chance, unit = list(range(len(rows))), random.Random(seed), start
    steps: list[Step] = []
    starts, learned = {start}, False
    with localcontext(ON_PAPER):
        for epoch in range(1, (epochs or patience) + 1):
            if seed is not None:
                chance.shuffle(order)
            for row in order:
                total, target = unit.sum(rows[row]), targets[row]
                if factor := rule.factor(total, target):
                    weights = tuple(
                        w + factor * x for w, x in zip(unit.weights, rows[row], strict=True)
                    )
                    unit = Unit(weights, unit.bias + factor * rule.learns_bias)
                if abs(total) > DIVERGED:
                    safe = 1 / max(sum(map(mul, row, row), Decimal(1)) for row in rows)
                    raise InputError(
                        f"Learning diverges at a rate of {plain(rule.rate):g}. "
                        f"--rate {float(safe):.2g} is safe."
                    )
                steps.append(
                    Step(
                        epoch,
                        row,
                        total,
                        rule.output(total),
                        target,
                        rule.is_wrong(total, target),
                        unit,
                    )
                )
            learned = not any(step.wrong for step in steps[-len(rows) :]) and not any(
                map(rule.is_wrong, map(unit.sum, rows), targets)
            )
            circles = unit in starts and seed is None and not epochs
            if circles or (learned and not (epochs and rule.update == "delta")):
                break
            starts.add(unit)
    ending = "converged" if learned else "epoch_limit" if separable else "not_separable"
    return Trace(rows, targets, rule, start, steps, ending)
