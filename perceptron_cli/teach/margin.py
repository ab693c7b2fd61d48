"""The widest margin that a unit can have, and the bound on mistakes that follows from it."""

from collections.abc import Sequence
from typing import NamedTuple, SupportsFloat

import numpy as np

from perceptron_cli.core.patterns import Array, squared_lengths


class Margin(NamedTuple):
    """The bias counts as the weight of a constant input of 1."""

    width: float  # the least distance of any input from the best unit's plane
    weights: list[float]  # of that unit, of length 1, with the bias last
    radius: float  # the length R of the longest input

    @property
    def mistake_bound(self) -> float:
        """By the convergence theorem, a unit that starts from zero makes no more mistakes."""
        return (self.radius / self.width) ** 2


def widest_margin(
    rows: Sequence[Sequence[SupportsFloat]], targets: Sequence[int], bias: bool
) -> Margin | None:
    """Return the margin, or None if no unit separates the targets of 1 from the others.

    With each input turned to its target's side, the best weights point to the nearest point of
    their convex hull. That is a least-squares problem in shares that may not be negative.
    """
    inputs = np.column_stack([np.array(rows, float), np.full(len(rows), float(bias))])
    radius = float(np.sqrt(squared_lengths(inputs).max())) or 1.0
    turned = inputs * np.where(np.array(targets) == 1, 1, -1)[:, None] / radius
    shares = _non_negative_fit(np.vstack([turned.T, np.ones(len(rows))]))
    # Least squares on the nearest rows alone keeps its digits where the margin is tiny.
    weights = np.linalg.lstsq(turned[shares > 0], np.ones((shares > 0).sum()))[0]
    weights /= np.linalg.norm(weights) or 1
    width = float((turned @ weights).min())
    return Margin(width * radius, weights.tolist(), radius) if width > 1e-14 else None


def _non_negative_fit(matrix: Array) -> Array:
    """Return u >= 0 for which A u is nearest to (0, ..., 0, 1), by Lawson and Hanson's method."""
    wanted, shares = np.eye(len(matrix))[-1], np.zeros(matrix.shape[1])
    for _ in range(100 + 10 * len(matrix)):
        residual = wanted - matrix @ shares
        gains = np.where(shares > 0, -np.inf, residual @ matrix)
        if gains.max() <= 1e-9 * residual @ residual or residual @ residual < 1e-28:
            break
        free = (shares > 0) | (np.arange(len(shares)) == gains.argmax())
        while True:
            fit = np.zeros_like(shares)
            fit[free] = np.linalg.lstsq(matrix[:, free], wanted)[0]
            if not len(falling := np.flatnonzero(free & (fit <= 0))):
                break
            # Go towards the fit until a share reaches zero, and fit again without that one.
            reaches = shares[falling] / (shares[falling] - fit[falling] + 1e-300)
            shares += reaches.min() * (fit - shares)
            free[falling[reaches.argmin()]] = False
        shares = fit
    return shares
