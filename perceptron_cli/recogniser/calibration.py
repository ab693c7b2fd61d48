"""Turn scores into probabilities that come true: p = softmax(a s + b log s)."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.activations import softmax
from perceptron_cli.core.patterns import Array

LINEAR_FLOOR = 0.02  # linear units scatter around 0, so lower scores say nothing more
SOFTMAX_FLOOR = 1e-9


class Calibration(NamedTuple):
    """Neither a nor b is negative, so the names keep the order of their scores."""

    linear: float  # a
    logarithmic: float  # b
    floor: float  # of s in the logarithm

    def probabilities(self, scores: Array) -> Array:
        return softmax(_terms(scores, self.floor) @ np.array(self[:2]))


# Where no example can be left out: a lead of a half then gives odds of 12 to 1.
UNTESTED = Calibration(5.0, 0.0, LINEAR_FLOOR)
AS_THEY_ARE = Calibration(0.0, 1.0, SOFTMAX_FLOOR)


def calibrated(
    scores: Array,
    labels: Array,
    weights: Array,
    floor: float,
    terms: tuple[list[int], ...] = ([0, 1], [0], [1]),
) -> Calibration:
    """Return the calibration with the least log loss, among fits of these sets of `terms`.

    scores: (P, C), of examples that the units were made without.
    """
    step = scores.size // 10**6 + 1
    scores, labels, weights = scores[::step].astype(float), labels[::step], weights[::step]
    rows, rivals = np.arange(len(labels)), scores.copy()
    rivals[rows, labels] = -np.inf
    # P answers that are all right do not show certainty: by Laplace's rule, 1 in P + 2 is wrong.
    targets, doubt = np.zeros_like(scores), 1 / (len(labels) + 2)
    targets[rows, rivals.argmax(axis=1)] = doubt
    targets[rows, labels] += 1 - doubt
    fits = [(np.inf, [0.0, 0.0])]
    for used in terms:
        both = np.zeros(2)
        loss, both[used] = _fit(_terms(scores, floor)[..., used], targets, weights / weights.sum())
        fits += [(loss, both.tolist())] if both.min() >= 0 else []
        if len(used) == 2 and len(fits) > 1:
            break
    linear, logarithmic = min(fits)[1]
    return Calibration(linear, logarithmic, floor)


def _terms(scores: Array, floor: float) -> Array:
    return np.stack([scores, np.log(np.maximum(scores, floor))], axis=-1)


def _fit(terms: Array, targets: Array, weights: Array) -> tuple[float, Array]:
    """Return the least log loss and its factors, by Newton's method with halved steps."""

    def loss(factors: Array) -> tuple[float, Array]:
        shares = softmax(terms @ factors)
        return -float(weights @ (targets * np.log(shares + 1e-300)).sum(axis=1)), shares

    factors, flat = np.zeros(terms.shape[2]), terms.reshape(-1, terms.shape[2])
    least, shares = loss(factors)
    for _ in range(40):
        means = (shares[:, None] @ terms)[:, 0]
        curvature = flat.T * (shares * weights[:, None]).ravel() @ flat - means.T * weights @ means
        slope = ((shares - targets) * weights[:, None]).ravel() @ flat
        step = np.linalg.solve(curvature + 1e-9 * np.eye(len(factors)), slope)
        if slope @ step < 1e-6:
            break
        while (tried := loss(factors - step))[0] > least:
            step /= 2
        factors, (least, shares) = factors - step, tried
    return least, factors
