"""Let a small network learn a table, one row at a time, and keep every step."""

import random
from collections.abc import Iterator, Sequence
from decimal import Decimal, localcontext
from itertools import groupby
from typing import Literal, NamedTuple

from perceptron_cli import limits
from perceptron_cli.teach.network import (
    ON_PAPER,
    ZERO,
    Network,
    Numbers,
    Signals,
    Unit,
    all_units,
    forward,
)
from perceptron_cli.teach.rules import Rule

Ending = Literal["converged", "epoch_limit", "not_separable", "diverged"]

# The weights have settled once no weight ends an epoch further than this from where it began.
SETTLED = Decimal("1e-6")
# Learning has diverged once an epoch's error is so many times that of the first epoch.
DIVERGED_GROWTH = 10**6
LARGEST_SUM = Decimal("1e50")  # Within one epoch, it has diverged once a sum is this large.


class Rows(NamedTuple):
    inputs: Sequence[Numbers]
    targets: Sequence[Numbers]


class Step(NamedTuple):
    epoch: int  # from 1, or 0 if the weights were only tried
    row: int  # from 0
    targets: Numbers
    signals: list[Signals]  # for each layer
    deltas: list[Numbers]  # for each layer
    is_wrong: bool
    before: Network
    after: Network

    @property
    def errors(self) -> Numbers:
        pairs = zip(self.targets, self.signals[-1].outputs, strict=True)
        return tuple(target - output for target, output in pairs)

    @property
    def loss(self) -> Decimal:
        """Half the sum of the squared errors, before the weights changed."""
        return sum((error**2 for error in self.errors), ZERO) / 2


class Trace(NamedTuple):
    rows: Rows
    rule: Rule
    steps: Sequence[Step]
    check: Sequence[Step]  # every row once more, with the final weights and no learning
    ending: Ending

    @property
    def start(self) -> Network:
        return self.steps[0].before

    @property
    def final(self) -> Network:
        return self.steps[-1].after

    @property
    def epochs(self) -> int:
        return self.steps[-1].epoch

    @property
    def updates(self) -> list[Step]:
        """The steps that changed a weight."""
        return [step for step in self.steps if step.after != step.before]

    @property
    def mistakes(self) -> int:
        return sum(step.is_wrong for step in self.steps)

    @property
    def last_movement(self) -> Decimal:
        """How far the last epoch moved any weight, from its beginning to its end."""
        last_epoch = self.steps[-len(self.rows.inputs) :]
        return _distance(last_epoch[0].before, self.final)

    def squared_errors(self) -> list[Decimal]:
        """Return each epoch's sum of squared errors."""
        epochs = groupby(self.steps, lambda step: step.epoch)
        return [_squared_error(list(steps)) for _, steps in epochs]

    def border(self, network: Network) -> Unit | None:
        """Return a unit whose sum is 0 between the classes, if one line separates them."""
        classes = self.rule.classes
        if classes is None or len(network) > 1 or len(network[0]) > 1:
            return None
        ((unit,),) = network
        if self.rule.has_step_outputs:
            return unit
        if self.rule.activations[0].name == "linear":
            return unit._replace(bias=unit.bias - classes.border)
        return None


class Plan(NamedTuple):
    """How long to go on, and in which order."""

    epochs: int  # With 0, the starting weights are only tried.
    is_exact: bool = False  # The user asked for these epochs, so they are more than a limit.
    shuffle_seed: int | None = None


def trace(rows: Rows, rule: Rule, start: Network, plan: Plan, is_separable: bool = True) -> Trace:
    """Learn the rows. `is_separable` is false where no single layer could get them all right."""
    count = len(rows.inputs)
    limits.check(plan.epochs * count, limits.TRACE_STEPS, "steps to trace", "Try `train`.")
    with localcontext(ON_PAPER):
        steps, ending = _learn(rows, rule, start, plan)
        check = tried(rows, rule, steps[-1].after if steps else start)
    if not steps and rule.classes and not any(step.is_wrong for step in check):
        ending = "converged"
    if not is_separable and ending != "diverged":
        ending = "not_separable"
    return Trace(rows, rule, steps or check, check, ending)


def tried(rows: Rows, rule: Rule, network: Network) -> list[Step]:
    """Return a step for each row, in which nothing is learned."""
    steps = []
    with localcontext(ON_PAPER):
        for row, (inputs, targets) in enumerate(zip(*rows, strict=True)):
            signals = forward(network, rule.activations, inputs)
            is_wrong = rule.is_wrong(signals[-1], targets)
            steps.append(Step(0, row, targets, signals, [], is_wrong, network, network))
    return steps


def safe_rate(rows: Rows) -> Decimal:
    """Return 1 / |x|^2 for the longest input, at which one linear layer cannot diverge."""
    return 1 / max(1 + sum((x**2 for x in inputs), ZERO) for inputs in rows.inputs)


def _learn(rows: Rows, rule: Rule, network: Network, plan: Plan) -> tuple[list[Step], Ending]:
    order = list(range(len(rows.inputs)))
    chance = random.Random(plan.shuffle_seed)
    steps: list[Step] = []
    earlier_starts = {network}
    first_error = None
    ending: Ending = "epoch_limit"
    for epoch in range(1, plan.epochs + 1):
        if plan.shuffle_seed is not None:
            chance.shuffle(order)
        own_steps = list(_epoch(rows, rule, network, epoch, order))
        steps += own_steps
        network = own_steps[-1].after

        if not rule.is_perceptron_rule and rule.update != "hebb":
            error = _squared_error(own_steps)
            first_error = first_error or error
            if error > DIVERGED_GROWTH * first_error or _has_exploded(own_steps[-1]):
                return steps, "diverged"
        ending = "converged" if _has_converged(rows, rule, own_steps) else "epoch_limit"
        # The perceptron rule changes nothing more. The others can still show further digits.
        if ending == "converged" and (rule.is_perceptron_rule or not plan.is_exact):
            break
        goes_in_circles = network in earlier_starts and plan.shuffle_seed is None
        if goes_in_circles and not plan.is_exact:
            break
        earlier_starts.add(network)
    return steps, ending


def _epoch(
    rows: Rows, rule: Rule, network: Network, epoch: int, order: list[int]
) -> Iterator[Step]:
    for row in order:
        targets = rows.targets[row]
        signals = forward(network, rule.activations, rows.inputs[row])
        deltas = rule.deltas(network, signals, targets)
        after = rule.changed(network, signals, deltas)
        is_wrong = rule.is_wrong(signals[-1], targets)
        step = Step(epoch, row, targets, signals, deltas, is_wrong, network, after)
        yield step
        if not rule.has_step_outputs and rule.update != "hebb" and _has_exploded(step):
            return
        network = after


def _has_converged(rows: Rows, rule: Rule, epoch: list[Step]) -> bool:
    if rule.is_perceptron_rule:
        return not any(step.is_wrong for step in epoch)
    if rule.update == "hebb":  # Its weights grow for ever, so only its answers can be right.
        check = tried(rows, rule, epoch[-1].after)
        return not any(step.is_wrong if rule.classes else step.loss for step in check)
    return _distance(epoch[0].before, epoch[-1].after) < SETTLED


def _has_exploded(step: Step) -> bool:
    return any(abs(total) > LARGEST_SUM for layer in step.signals for total in layer.sums)


def _squared_error(steps: Sequence[Step]) -> Decimal:
    return 2 * sum((step.loss for step in steps), ZERO)


def _distance(first: Network, second: Network) -> Decimal:
    """Return the largest difference between two networks' weights or biases."""
    pairs = zip(_parameters(first), _parameters(second), strict=True)
    return max(abs(one - other) for one, other in pairs)


def _parameters(network: Network) -> list[Decimal]:
    return [value for unit in all_units(network) for value in (*unit.weights, unit.bias)]
