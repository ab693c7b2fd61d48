"""Choose a fixed layer and a ridge by how left-out examples fare."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.ridge import choose_ridge, sample_rows
from perceptron_cli.hidden.layer import FixedLayer

TRIAL_EXAMPLES = 600


class Choice(NamedTuple):
    layer: FixedLayer
    ridge: float
    features: Features  # of all the inputs


def choose(
    layers: Sequence[FixedLayer], inputs: Array, labels: Array, rng: "np.random.Generator"
) -> Choice:
    """Return the layer and ridge with the least leave-one-out loss on a sample of the examples."""
    side = min(len(inputs), max(layer.units for layer in layers))
    limits.check(side, limits.UNITS, "inputs to each unit for so many examples", "Try --size.")
    rows = sample_rows(labels, TRIAL_EXAMPLES, rng)
    trials: list[tuple[float, Choice]] = []
    for layer in layers:
        sample = layer.run(inputs[rows])
        ridge, loss = choose_ridge(sample, labels[rows])
        ridge *= (len(rows) / len(inputs)) ** 0.5  # more examples need less restraint
        loss *= 1 + 10 / len(rows) if trials else 1  # a later layer must win by more than luck
        features = Features.of(sample) if len(rows) == len(inputs) else layer.features(inputs)
        trials.append((loss, Choice(layer, ridge, features)))
    return min(trials, key=lambda trial: trial[0])[1]
