"""Turn scores s into probabilities that come true: p = softmax(a s + b log s).

The first term suits linear scores, and the second suits scores that are probabilities already.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.activations import softmax
from perceptron_cli.core.patterns import Array

LINEAR_TERM, LOG_TERM = 0, 1
MOST_SCORES = 10**6  # Of more than this, an even sample is fitted.
MOST_NEWTON_STEPS = 40


class Calibration(NamedTuple):
    """Neither a nor b is negative, so the names keep the order of their scores."""

    linear: float  # a
    logarithmic: float  # b
    floor: float  # A smaller s counts as this in the logarithm.

    @property
    def keeps_order(self) -> bool:
        return self.linear >= 0 and self.logarithmic >= 0

    def probabilities(self, scores: Array) -> Array:
        return softmax(_terms(scores, self.floor) @ np.array([self.linear, self.logarithmic]))


class CalibrationProblem:
    """Finds the a and b with the least log loss on the held-out scores (P, C) of some examples."""

    def __init__(self, scores: Array, labels: Array, weights: Array, floor: float) -> None:
        sample = slice(None, None, scores.size // MOST_SCORES + 1)
        scores = scores[sample].astype(float)
        self.floor = floor
        self.terms = _terms(scores, floor)
        self.targets = _smoothed_targets(scores, labels[sample])
        self.weights = weights[sample] / weights[sample].sum()

    def best(self) -> Calibration:
        """Use both terms, or else the better one alone if a factor would be negative."""
        _, both = self._fit([LINEAR_TERM, LOG_TERM])
        if both.keeps_order:
            return both
        fits = [self._fit([LINEAR_TERM]), self._fit([LOG_TERM])]
        allowed = [(loss, calibration) for loss, calibration in fits if calibration.keeps_order]
        if not allowed:
            return Calibration(0.0, 0.0, self.floor)
        _, best = min(allowed)
        return best

    def best_linear_factor(self) -> float:
        """Return a, with b held at 0. This is temperature scaling."""
        _, calibration = self._fit([LINEAR_TERM])
        return max(calibration.linear, 0)

    def _fit(self, used: Sequence[int]) -> tuple[float, Calibration]:
        """Return the least loss with these terms, and its calibration, by Newton's method."""
        terms = self.terms[..., used]
        flat_terms = terms.reshape(-1, len(used))
        weights = self.weights
        factors = np.zeros(len(used))
        loss, chances = self._loss(terms, factors)
        for _ in range(MOST_NEWTON_STEPS):
            gradient = ((chances - self.targets) * weights[:, None]).ravel() @ flat_terms
            # The Hessian is the covariance of the terms under the predicted chances.
            means = (chances[:, None] @ terms)[:, 0]
            second_moments = flat_terms.T * (chances * weights[:, None]).ravel() @ flat_terms
            hessian = second_moments - means.T * weights @ means
            step = np.linalg.solve(hessian + 1e-9 * np.eye(len(used)), gradient)
            if gradient @ step < 1e-6:
                break
            new_loss, chances = self._loss(terms, factors - step)
            while new_loss > loss:
                step /= 2
                new_loss, chances = self._loss(terms, factors - step)
            factors -= step
            loss = new_loss
        found = dict(zip(used, factors.tolist(), strict=True))
        return loss, Calibration(found.get(LINEAR_TERM, 0.0), found.get(LOG_TERM, 0.0), self.floor)

    def _loss(self, terms: Array, factors: Array) -> tuple[float, Array]:
        """Return the mean log loss, and the predicted chances."""
        chances = softmax(terms @ factors)
        losses = -(self.targets * np.log(chances + 1e-300)).sum(axis=1)
        return float(self.weights @ losses), chances


def _terms(scores: Array, floor: float) -> Array:
    return np.stack([scores, np.log(np.maximum(scores, floor))], axis=-1)


def _smoothed_targets(scores: Array, labels: Array) -> Array:
    """P right answers do not show certainty. By Laplace's rule, the next is wrong 1 in P + 2 times.

    So that share of each example's target goes to its strongest rival.
    """
    rows = np.arange(len(labels))
    rivals = scores.copy()
    rivals[rows, labels] = -np.inf
    share = 1 / (len(labels) + 2)
    targets = np.zeros_like(scores)
    targets[rows, rivals.argmax(axis=1)] = share
    targets[rows, labels] += 1 - share
    return targets
