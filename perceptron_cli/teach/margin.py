"""The widest margin that a unit can have, and the bound on mistakes that follows from it."""

from collections.abc import Sequence
from typing import NamedTuple, SupportsFloat

import numpy as np

from perceptron_cli.core.patterns import Array, squared_lengths

# For inputs of at most unit length, a margin below this is only rounding error.
SMALLEST_MARGIN = 1e-14
# The fit is optimal once no gradient exceeds this share of the squared residual.
GRADIENT_TOLERANCE = 1e-9
# Lawson and Hanson's method needs about one round for each row of its matrix. These generous
# limits are there only in case rounding makes it go round in circles.
SPARE_ROUNDS = 100
ROUNDS_PER_ROW = 10


class Margin(NamedTuple):
    """The maximum-margin unit. Its bias counts as the weight of a constant input of 1."""

    width: float  # the least distance of any input from the unit's plane
    weights: list[float]  # of length 1, with the bias last
    radius: float  # the length R of the longest input

    @property
    def mistake_bound(self) -> float:
        """The most mistakes that a perceptron can make from zero weights: (R / margin)^2."""
        return (self.radius / self.width) ** 2


def widest_margin(
    rows: Sequence[Sequence[SupportsFloat]], targets: Sequence[float], bias: bool
) -> Margin | None:
    """Return the margin, or None if no unit separates the targets of 1 from the others.

    Multiply each input by its target's sign. The best weights then point from the origin to the
    nearest point in the convex hull of those signed inputs. Finding that point is a non-negative
    least-squares problem, and the inputs with a positive coefficient are the support vectors.
    """
    constant = np.full(len(rows), 1.0 if bias else 0.0)
    inputs = np.column_stack([np.array(rows, float), constant])  # (M, N + 1)
    radius = float(np.sqrt(squared_lengths(inputs).max())) or 1.0
    signs = np.where(np.array(targets) == 1, 1, -1)
    signed_inputs = inputs * signs[:, None] / radius

    # The first rows ask for a point near the origin, and the last for coefficients that sum to 1.
    matrix = np.vstack([signed_inputs.T, np.ones(len(rows))])
    goal = np.zeros(len(matrix))
    goal[-1] = 1
    coefficients = _non_negative_least_squares(matrix, goal)

    # Adding up the support vectors would lose the digits of a tiny margin by cancellation. Solving
    # w . x = 1 on them gives the same direction, and keeps the digits.
    support_vectors = signed_inputs[coefficients > 0]
    weights = np.linalg.lstsq(support_vectors, np.ones(len(support_vectors)))[0]
    weights /= np.linalg.norm(weights) or 1
    width = float((signed_inputs @ weights).min())
    if width > SMALLEST_MARGIN:
        return Margin(width=width * radius, weights=weights.tolist(), radius=radius)
    return None


def _non_negative_least_squares(matrix: Array, goal: Array) -> Array:
    """Return the u >= 0 that minimises |A u - goal|, by Lawson and Hanson's active-set method.

    Each round frees the coefficient at zero that would lower the residual fastest, and refits.
    """
    coefficients = np.zeros(matrix.shape[1])
    for _ in range(SPARE_ROUNDS + ROUNDS_PER_ROW * len(matrix)):
        residual = goal - matrix @ coefficients
        free = coefficients > 0
        gains = np.where(free, -np.inf, residual @ matrix)
        is_optimal = gains.max() <= GRADIENT_TOLERANCE * residual @ residual
        is_exact = residual @ residual < SMALLEST_MARGIN**2
        if is_optimal or is_exact:
            break
        free[gains.argmax()] = True
        coefficients = _refit(matrix, goal, coefficients, free)
    return coefficients


def _refit(matrix: Array, goal: Array, coefficients: Array, free: Array) -> Array:
    """Fit the `free` coefficients by least squares, and drop from them any that would go negative.

    `coefficients` is the feasible point to start from. It and `free` are overwritten.
    """
    while True:
        fit = np.zeros_like(coefficients)
        fit[free] = np.linalg.lstsq(matrix[:, free], goal)[0]
        falling = np.flatnonzero(free & (fit <= 0))
        if len(falling) == 0:
            return fit
        # Go towards the fit until a coefficient reaches zero, and then fit again without that one.
        drops = coefficients[falling] - fit[falling] + 1e-300  # This is never 0, even for 0 - 0.
        steps_to_zero = coefficients[falling] / drops
        coefficients += steps_to_zero.min() * (fit - coefficients)
        free[falling[steps_to_zero.argmin()]] = False
