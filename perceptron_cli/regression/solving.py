"""`store` for numbers: ridge regression on each of a few fixed layers, and then a mix of two."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.ridge import RidgeProblem, ridge_path, solve_ridge
from perceptron_cli.layers.joined import JoinedLayers
from perceptron_cli.layers.kinds import LayerSpec
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.model.outcome import Outcome
from perceptron_cli.recogniser.candidates import layers_for_rows
from perceptron_cli.recogniser.linear import VALIDATED_ROWS
from perceptron_cli.recogniser.selection import RIDGE_EXPONENT
from perceptron_cli.recogniser.task import Step, Task

RIDGES = 10.0 ** np.arange(1, -6.1, -0.5)  # These are tried, as shares of the features' variance.
# A mix is worth its size only if it has less than this share of the best single layer's error.
MIX_GAIN = 0.99


class Fitted(NamedTuple):
    """A unit on a fixed layer, and its predictions for rows that it was fitted without."""

    layer: FixedLayer
    network: Network
    outcome: Outcome
    held_out_rows: Array
    held_out: Array


def solve(task: Task, targets: Array) -> Fitted:
    rng = task.rng(Step.VALIDATION)
    sample = rng.permutation(len(targets))[:VALIDATED_ROWS]
    validated = task.groups.completed(sample, 2 * VALIDATED_ROWS, rng)
    if not len(validated):  # Every group is too large to hold out, so single rows must do.
        validated = np.sort(sample)
    specs = layers_for_rows(task)
    fits = [_fit(spec, task, targets, validated) for spec in specs]

    def error(fit: Fitted) -> float:
        return float(np.mean((fit.held_out - targets[validated]) ** 2))

    best = min(fits, key=error)
    mixes = [_mixed(first, second, targets[validated]) for first, second in combinations(fits, 2)]
    return min([best, *(mix for mix in mixes if error(mix) < MIX_GAIN * error(best))], key=error)


def _fit(spec: LayerSpec, task: Task, targets: Array, validated: Array) -> Fitted:
    layer, features = task.features(task.examples.encoding, spec)
    ridge = task.settings.ridge
    if ridge is None:
        ridge = _best_ridge(features, task, targets)
    problem = RidgeProblem(features, targets[:, None], np.ones(len(targets)))
    output, leave_out = solve_ridge(problem, ridge, validated, task.listener)
    held_out = leave_out.held_out(_groups(task, validated))[:, 0]
    return Fitted(layer, Network(output), Outcome(ridge=ridge), validated, held_out)


def _best_ridge(features: Features, task: Task, targets: Array) -> float:
    """Choose the ridge on a sample, and weaken it for the whole."""
    rows = task.trial_rows
    problem = RidgeProblem(
        Features.of(features.only(rows)), targets[rows, None], np.ones(len(rows))
    )
    groups = _groups(task, rows)
    _, ridge = min(
        (np.mean((leave_out.held_out(groups) - problem.targets) ** 2), ridge)
        for ridge, leave_out in ridge_path(problem, RIDGES)
    )
    return float(ridge * (len(rows) / len(targets)) ** RIDGE_EXPONENT)


def _groups(task: Task, rows: Array) -> Array:
    """Return the rows' groups. Where one would leave little to fit, each row is its own."""
    groups = task.groups.of(rows)
    return groups if 2 * np.bincount(groups).max() <= len(rows) else rows


def _mixed(first: Fitted, second: Fitted, targets: Array) -> Fitted:
    """Return the weighted mean of two fits that has the least held-out error, as one unit."""
    gap = first.held_out - second.held_out
    share = float(np.clip((targets - second.held_out) @ gap / (gap @ gap or 1), 0, 1))
    one, other = first.network.output, second.network.output
    assert one.bias is not None
    assert other.bias is not None
    output = Layer(
        np.hstack([share * one.weights, (1 - share) * other.weights]),
        bias=share * one.bias + (1 - share) * other.bias,
    )
    layer = JoinedLayers([first.layer, second.layer])
    held_out = second.held_out + share * gap
    return Fitted(layer, Network(output), Outcome(), first.held_out_rows, held_out)
