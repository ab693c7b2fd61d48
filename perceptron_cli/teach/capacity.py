"""How many random pairs one unit without a bias can hold."""

from math import comb
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.separability import separable
from perceptron_cli.listener import SILENT, Listener


class Load(NamedTuple):
    """The share of trials in which every one of `patterns` random pairs was stored."""

    units: str
    inputs: int
    patterns: int
    trials: int
    stored: float
    theory: float


def cover(patterns: int, inputs: int) -> float:
    """Return Cover's chance that P pairs are separable: 2^(1-P) sum over k < N of C(P-1, k)."""
    return float(sum(comb(patterns - 1, k) for k in range(inputs)) / 2 ** (patterns - 1))


def linear_unit_stores(patterns: Array, signs: Array) -> bool:
    """Say whether some w has w . x = z for all patterns."""
    weights = np.linalg.lstsq(patterns, signs)[0]
    return bool(np.abs(patterns @ weights - signs).max() < 1e-7)


def measure(inputs: int, trials: int, seed: int, listener: Listener = SILENT) -> list[Load]:
    """Try to store random pairs at loads from N / 2 to 3N, with both kinds of unit.

    The patterns are Gaussian because the theory is for points in general position.
    """
    rng = np.random.default_rng(seed)
    shares = (0.5, 0.75, 1, 1.25, 1.5, 1.7, 1.8, 1.9, 2, 2.1, 2.2, 2.3, 2.5, 3)
    counts = sorted({max(1, round(share * inputs)) for share in shares} | {inputs + 1})
    linear, threshold = [], []
    for done, count in enumerate(counts):
        by_linear = by_threshold = 0
        for trial in range(trials):
            patterns, signs = rng.standard_normal((count, inputs)), rng.choice([-1.0, 1.0], count)
            by_linear += linear_unit_stores(patterns, signs)
            by_threshold += separable(patterns, signs) is True
            listener.progress("Storing", done * trials + trial + 1, len(counts) * trials)
        size = inputs, count, trials
        linear.append(Load("linear", *size, by_linear / trials, float(count <= inputs)))
        threshold.append(Load("threshold", *size, by_threshold / trials, cover(count, inputs)))
    return linear + threshold
