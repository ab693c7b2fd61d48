"""Measure how many random pairs one unit without a bias can store."""

from math import comb
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.separability import separable
from perceptron_cli.listener import SILENT, Listener

# The loads to measure, in pairs per input. They crowd around 2, where a threshold unit gives out.
PAIRS_PER_INPUT = (0.5, 0.75, 1, 1.25, 1.5, 1.7, 1.8, 1.9, 2, 2.1, 2.2, 2.3, 2.5, 3)
# A linear unit's output counts as exact if it misses its target only by this much rounding.
EXACT_TOLERANCE = 1e-7


class Load(NamedTuple):
    """How one kind of unit fared with one number of random pairs."""

    units: str  # "linear" or "threshold"
    inputs: int
    patterns: int
    trials: int
    stored: float  # the share of the trials in which every pair was stored
    theory: float  # the share that theory predicts


def cover(patterns: int, inputs: int) -> float:
    """Return the chance that P random pairs are separable in N dimensions, by Cover's theorem.

    It is 2^(1 - P) times the sum over k < N of C(P - 1, k).
    """
    return float(sum(comb(patterns - 1, k) for k in range(inputs)) / 2 ** (patterns - 1))


def _linear_unit_stores(patterns: Array, signs: Array) -> bool:
    """Say whether some w has w . x = z for all patterns x (P, N) and their signs z (P,)."""
    weights = np.linalg.lstsq(patterns, signs)[0]
    return bool(np.abs(patterns @ weights - signs).max() < EXACT_TOLERANCE)


def measure(inputs: int, trials: int, seed: int, listener: Listener = SILENT) -> list[Load]:
    """Try to store from N / 2 to 3N random pairs, in a linear unit and in a threshold unit.

    The patterns are Gaussian because the theory is for points in general position.
    """
    rng = np.random.default_rng(seed)
    counts = {max(1, round(load * inputs)) for load in PAIRS_PER_INPUT}
    counts.add(inputs + 1)  # This is the first count at which a linear unit fails.

    linear_loads = []
    threshold_loads = []
    for counts_done, count in enumerate(sorted(counts)):
        linear_successes = 0
        threshold_successes = 0
        for trial in range(trials):
            patterns = rng.standard_normal((count, inputs))
            signs = rng.choice([-1.0, 1.0], count)
            if _linear_unit_stores(patterns, signs):
                linear_successes += 1
            if separable(patterns, signs):
                threshold_successes += 1
            listener.progress("Storing", counts_done * trials + trial + 1, len(counts) * trials)
        linear = Load(
            units="linear",
            inputs=inputs,
            patterns=count,
            trials=trials,
            stored=linear_successes / trials,
            theory=1.0 if count <= inputs else 0.0,
        )
        threshold = linear._replace(
            units="threshold", stored=threshold_successes / trials, theory=cover(count, inputs)
        )
        linear_loads.append(linear)
        threshold_loads.append(threshold)
    return linear_loads + threshold_loads
