"""A trace as JSON. For a single unit, its own numbers stand in the place of lists of one."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from perceptron_cli.show.terminal.output import record
from perceptron_cli.teach.lesson import Lesson
from perceptron_cli.teach.network import Network, all_units, plain
from perceptron_cli.teach.rules import Rule
from perceptron_cli.teach.trace import Step

Json = dict[str, Any]


def as_json(lesson: Lesson) -> None:
    _, run, margin, test = lesson
    record(
        **_weights(run.final),
        epochs=run.epochs,
        mistakes=run.mistakes,
        ending=run.ending,
        margin=margin and margin.width,
        mistake_bound=margin and margin.mistake_bound,
        squared_errors=_list(run.squared_errors()),
        steps=[_step(step, run.rule) for step in run.steps],
        test=[_forward(step, run.rule) for step in test],
    )


def _step(step: Step, rule: Rule) -> Json:
    return {
        "epoch": step.epoch,
        **_forward(step, rule),
        "target": _one_or_list(step.targets),
        "loss": plain(step.loss),
        "deltas": [_list(layer) for layer in step.deltas],
        **_weights(step.after),
    }


def _forward(step: Step, rule: Rule) -> Json:
    *hidden, last = step.signals
    # A linear unit with two classes is an Adaline, whose output is the class. Its sum is y.
    is_adaline = not hidden and rule.activations[0].name == "linear"
    fields = {
        "row": step.row + 1,
        "sum": _one_or_list(last.sums),
        "output": _one_or_list(rule.answers(last.outputs) if is_adaline else last.outputs),
    }
    for layer in hidden:
        fields |= {"hidden_sums": _list(layer.sums), "hidden_outputs": _list(layer.outputs)}
    return fields


def _weights(network: Network) -> Json:
    units = all_units(network)
    return {
        "weights": _list([weight for unit in units for weight in unit.weights]),
        "bias": _one_or_list([unit.bias for unit in units]),
        "layers": [
            {
                "weights": [_list(unit.weights) for unit in layer],
                "biases": _list([unit.bias for unit in layer]),
            }
            for layer in network
        ],
    }


def _list(values: Sequence[Decimal]) -> list[float]:
    return [plain(value) for value in values]


def _one_or_list(values: Sequence[Decimal]) -> float | list[float]:
    return plain(values[0]) if len(values) == 1 else _list(values)
