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
from perceptron_cli.recogniser.selection import CONTENDER, MANY_ROWS, RIDGE_EXPONENT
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
    held_out: Array  # Each is from a fit without the row's group. The report uses these.
    expected: Array  # Here the fit may keep the copies. These choose the model and set its range.


class _Trial(NamedTuple):
    layer: FixedLayer
    features: Features
    ridge: float
    error: float  # on a sample


def solve(task: Task, targets: Array) -> Fitted:
    rng = task.rng(Step.VALIDATION)
    sample = rng.permutation(len(targets))[:VALIDATED_ROWS]
    validated = task.groups.completed(sample, 2 * VALIDATED_ROWS, rng)
    if not len(validated):  # Every group is too large to hold out, so single rows must do.
        validated = np.sort(sample)
    specs = layers_for_rows(task)
    trials = []
    for tried, spec in enumerate(specs):
        task.listener.progress("Comparing hidden layers", tried, len(specs))
        trials.append(_trial(spec, task, targets))
    if len(targets) > MANY_ROWS:  # Only the layers that may yet win are worth fitting.
        least_error = min(trial.error for trial in trials)
        trials = [trial for trial in trials if trial.error <= CONTENDER * least_error]
    singles = [_fit(trial, task, targets, validated) for trial in trials]

    def error(candidate: Fitted) -> float:
        return float(np.mean((candidate.expected - targets[validated]) ** 2))

    best = min(singles, key=error)
    mixes = [_mixed(*pair, targets[validated]) for pair in combinations(singles, 2)]
    worthwhile = [mix for mix in mixes if error(mix) < MIX_GAIN * error(best)]
    return min([best, *worthwhile], key=error)


def _fit(trial: _Trial, task: Task, targets: Array, validated: Array) -> Fitted:
    layer, features, ridge, _ = trial
    problem = RidgeProblem(features, targets[:, None], np.ones(len(targets)))
    output, leave_out = solve_ridge(problem, ridge, validated, task.listener)
    held_out = leave_out.held_out(_groups(task, validated))[:, 0]
    expected = leave_out.held_out(_groups_for_choosing(task, validated))[:, 0]
    return Fitted(layer, Network(output), Outcome(ridge=ridge), validated, held_out, expected)


def _trial(spec: LayerSpec, task: Task, targets: Array) -> _Trial:
    """Choose the ridge on a sample, and weaken it for the whole."""
    layer, features = task.features(task.examples.encoding, spec)
    rows = task.trial_rows
    problem = RidgeProblem(
        Features.of(features.only(rows)), targets[rows, None], np.ones(len(rows))
    )
    groups = _groups_for_choosing(task, rows)
    error, ridge = min(
        (np.mean((leave_out.held_out(groups) - problem.targets) ** 2), ridge)
        for ridge, leave_out in ridge_path(problem, RIDGES)
    )
    ridge *= (len(rows) / len(targets)) ** RIDGE_EXPONENT
    asked = task.settings.ridge
    return _Trial(layer, features, ridge if asked is None else asked, float(error))


def _groups(task: Task, rows: Array) -> Array:
    """Return the rows' groups. Where one would leave little to fit, each row is its own."""
    groups = task.groups.of(rows)
    return groups if 2 * np.bincount(groups).max() <= len(rows) else rows


def _groups_for_choosing(task: Task, rows: Array) -> Array:
    """Where a few rows repeat others, so will a few new rows, and fitting those closely pays.

    Where most rows have a copy, the table was probably pasted twice, and new rows will have none.
    """
    groups = _groups(task, rows)
    has_copy = np.bincount(task.groups.found_so_far())[task.groups.of(rows)] > 1
    return rows if task.examples.ids is None and has_copy.mean() < 0.5 else groups


def _mixed(first: Fitted, second: Fitted, targets: Array) -> Fitted:
    """Return the weighted mean of two fits that has the least held-out error, as one unit."""
    gap = first.expected - second.expected
    share = float(np.clip((targets - second.expected) @ gap / (gap @ gap or 1), 0, 1))

    def mean(of_first: Array | None, of_second: Array | None) -> Array:
        assert of_first is not None
        assert of_second is not None
        return share * of_first + (1 - share) * of_second

    one, other = first.network.output, second.network.output
    weights = np.hstack([share * one.weights, (1 - share) * other.weights])
    return first._replace(
        layer=JoinedLayers([first.layer, second.layer]),
        network=Network(Layer(weights, bias=mean(one.bias, other.bias))),
        outcome=Outcome(),
        held_out=mean(first.held_out, second.held_out),
        expected=mean(first.expected, second.expected),
    )
