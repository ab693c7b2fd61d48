"""The problem that a rule is given: the same for `store` and `train`."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.activations import SOFTMAX, THRESHOLD, Activation, Coding, coding_for
from perceptron_cli.core.network import Hidden
from perceptron_cli.core.patterns import Array, binarize, to_patterns
from perceptron_cli.core.ridge import one_hot
from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener
from perceptron_cli.models.model import Job


class Lesson(NamedTuple):
    """Inputs, the fixed layer that they pass through, and what the output units should give."""

    job: Job
    inputs: Array
    labels: Array
    targets: Array  # a row for each name: its card, its numbers, or 1 for its own unit and else 0
    hidden: Hidden
    activation: Activation
    coding: Coding

    def coded(self) -> Array:
        """Return the targets in the range of g, a row for each name."""
        return self.coding.encode(to_patterns(self.targets))


def name_targets(names: int) -> Array:
    """Return the targets of one output unit for each name."""
    return one_hot(np.arange(names), names)


def target_range(targets: Array) -> tuple[float, float]:
    """Return the lowest and highest value that such targets can have."""
    return (-1, 1) if targets.dtype == np.uint8 else (float(targets.min()), float(targets.max()))


def tolerance(targets: Array, activation: Activation) -> float:
    """Return how far an output may be from its target and still count: one grey level."""
    if activation is SOFTMAX:
        return 0.1  # softmax only ever approaches 1
    low, high = target_range(targets)
    return (high - low or abs(high) or 1) / 255


def target_coding(targets: Array, activation: Activation) -> Coding:
    """Return the coding that brings these targets within the reach of g."""
    low, high = target_range(targets)
    if activation is THRESHOLD and low == high:
        low, high = (low, low + 2) if low <= 0 else (high - 2, high)
    return coding_for(activation, low, high)


def reachable(targets: Array, activation: Activation, listener: Listener) -> Array:
    """Return cards or numbers that units with this activation can give."""
    if activation is SOFTMAX:
        raise InputError(
            "Softmax outputs add up to 1, so they suit names but not cards or numbers. "
            "Leave out TARGETS, or choose another --activation."
        )
    if activation is not THRESHOLD:
        return targets
    if targets.dtype == np.uint8:
        if ((targets > 0) & (targets < 255)).any():
            listener.note(
                "Threshold units give only +1 or -1, so the cards are now black and white."
            )
            return binarize(targets)
    elif ((targets > targets.min()) & (targets < targets.max())).any():
        listener.note(
            "Threshold units give only +1 or -1: targets above 0 are now +1, the rest -1."
        )
        return np.where(targets > 0, 1.0, -1.0)
    return targets
