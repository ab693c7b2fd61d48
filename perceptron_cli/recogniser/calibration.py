"""Set a recogniser's probabilities from the scores of held-out examples."""

from perceptron_cli.core.activations import Activation
from perceptron_cli.core.probabilities import Calibration, CalibrationProblem
from perceptron_cli.inputs.labels import balancing_weights
from perceptron_cli.recogniser.held_out import HeldOut
from perceptron_cli.recogniser.task import Task

# These serve where no example can be held out. With the first, a lead of a half gives odds of 12
# to 1, and its floor reflects that linear scores scatter around 0. The second changes nothing.
FOR_LINEAR_SCORES = Calibration(linear=5.0, logarithmic=0.0, floor=0.02)
FOR_SOFTMAX_SCORES = Calibration(linear=0.0, logarithmic=1.0, floor=1e-9)


def calibrate(held_out: HeldOut, activation: Activation, task: Task) -> Calibration:
    default = FOR_SOFTMAX_SCORES if activation.sums_to_one else FOR_LINEAR_SCORES
    problem = _problem(held_out, task, default.floor)
    return problem.best() if problem else default


def softmax_gain(held_out: HeldOut | None, task: Task) -> float:
    """Return the factor for linear scores that makes their softmax a true probability."""
    problem = _problem(held_out, task, FOR_LINEAR_SCORES.floor)
    if not problem:
        return FOR_LINEAR_SCORES.linear
    return problem.best_linear_factor() + 1e-3  # A gain of 0 would erase the order of the names.


def _problem(held_out: HeldOut | None, task: Task, floor: float) -> CalibrationProblem | None:
    if held_out is None or not len(held_out.labels) or len(task.counts) < 2:
        return None
    if task.settings.balance:
        weights = balancing_weights(held_out.labels)
    else:
        weights = held_out.weights(task.counts)
    return CalibrationProblem(held_out.scores, held_out.labels, weights, floor)
