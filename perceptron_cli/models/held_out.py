"""Solve for linear name units, and see how examples fare when they are left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.ridge import sample_rows, solve_ridge
from perceptron_cli.hidden.choice import choose
from perceptron_cli.hidden.layer import FixedLayer
from perceptron_cli.listener import Listener
from perceptron_cli.models.settings import Outcome, Settings
from perceptron_cli.models.unknown import Familiarity, calibrate

PROBE_EXAMPLES = 1500  # about this many are left out in turn


class Solution(NamedTuple):
    fixed: FixedLayer
    features: Features
    scorer: Layer
    familiarity: Familiarity
    outcome: Outcome


def solve_names(
    layers: Sequence[FixedLayer],
    inputs: Array,
    labels: Array,
    settings: Settings,
    listener: Listener,
) -> Solution:
    """Choose one of the layers and a ridge, and solve for the names by ridge regression."""
    rng = np.random.default_rng([settings.seed, 1])
    fixed, ridge, features = choose(layers, inputs, labels, rng)
    ridge = ridge if settings.ridge is None else settings.ridge
    rows, counts = sample_rows(labels, PROBE_EXAMPLES, rng), np.bincount(labels)
    scorer, probe = solve_ridge(features, labels, ridge, rows, listener)
    right = (probe.left_out().argmax(axis=1) == probe.labels)[counts[probe.labels] > 1]
    outcome = Outcome(ridge, float(right.mean()) if len(right) else None, len(right))
    return Solution(fixed, features, scorer, calibrate(scorer, probe, counts), outcome)
