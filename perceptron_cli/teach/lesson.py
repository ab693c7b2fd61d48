"""Work an exercise: the trace, and whatever else a lesson shows beside it."""

from collections.abc import Sequence
from typing import NamedTuple

from perceptron_cli import limits
from perceptron_cli.read.tables.exercise import Exercise
from perceptron_cli.teach.margin import Margin, widest_margin
from perceptron_cli.teach.network import Numbers, exact
from perceptron_cli.teach.setup import Method, count_weights, starting_network
from perceptron_cli.teach.trace import Plan, Rows, Step, Trace, trace, tried


class Start(NamedTuple):
    """The options that give the starting weights and the length of the run."""

    weights: str | None
    biases: str | None
    epochs: int | None
    shuffles: bool
    seed: int


class Lesson(NamedTuple):
    exercise: Exercise
    run: Trace
    margin: Margin | None  # only for one unit and the perceptron rule, of which the theorem speaks
    test: Sequence[Step]  # other rows under the final weights. Their targets mean nothing.


def work(
    exercise: Exercise, method: Method, start: Start, test_inputs: Sequence[Sequence[float]]
) -> Lesson:
    rows = Rows(_exact_rows(exercise.inputs), _exact_rows(exercise.targets))
    low = min(exercise.classes) if exercise.classes else None
    rule = method.rule(low, learns=start.epochs != 0)
    hidden = [method.hidden] if method.hidden else []
    widths = [len(exercise.input_names), *hidden, len(exercise.target_names)]

    margins = []
    if rule.classes and not hidden:
        # If the border between the classes is not at a sum of 0, it does the work of a bias.
        is_border_at_zero = (
            rule.has_step_outputs or low == -1 or method.last_activation == "sigmoid"
        )
        has_bias = method.learns_bias or not is_border_at_zero
        for targets in zip(*exercise.targets, strict=True):
            margins.append(widest_margin(exercise.inputs, targets, has_bias))
    is_separable = None not in margins
    seed = start.seed if start.shuffles else None
    plan = method.plan(start.epochs, len(rows.inputs), is_separable, seed)
    if not rule.is_perceptron_rule or hidden:
        plan = _within_limit(plan, len(rows.inputs) * count_weights(widths))
    network = starting_network(widths, start.weights, start.biases, start.seed)
    run = trace(rows, rule, network, plan, is_separable)

    test_rows = Rows(_exact_rows(test_inputs), [rows.targets[0]] * len(test_inputs))
    margin = margins[0] if rule.is_perceptron_rule and len(margins) == 1 else None
    return Lesson(exercise, run, margin, tried(test_rows, rule, run.final))


def _within_limit(plan: Plan, changes_per_epoch: int) -> Plan:
    """Most rules change every weight in every step, and each change is kept in memory."""
    if not plan.is_exact:
        affordable = limits.TRACE_CHANGES // changes_per_epoch
        plan = plan._replace(epochs=max(1, min(plan.epochs, affordable)))
    changes = max(1, plan.epochs) * changes_per_epoch
    limits.check(changes, limits.TRACE_CHANGES, "changes of a weight to trace", "Try `train`.")
    return plan


def _exact_rows(rows: Sequence[Sequence[float]]) -> list[Numbers]:
    return [tuple(map(exact, row)) for row in rows]
