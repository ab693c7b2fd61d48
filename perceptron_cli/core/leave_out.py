"""Cross-validation of ridge regression in closed form.

The fitted values are A T, where T holds the targets and A is the hat matrix. If a group G of
examples were left out of the fit, their errors would be (I - A)_GG^-1 r_G, where r holds the
residuals of the full fit. So one fit gives every held-out prediction.

All quantities are for the weighted problem, in which each row is scaled by sqrt(its weight).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, distinct

# A group that holds every example leaves nothing to fit, so its block of I - A is singular.
JITTER = 1e-12

# Takes the rows (G, S) of G groups of equal size, and returns their blocks of I - A, (G, S, S).
Blocks = Callable[[Array], Array]


class LeaveOut(NamedTuple):
    """What is needed to leave out any of P examples without fitting again."""

    targets: Array  # (P, K)
    root_weights: Array  # (P, 1)
    residuals: Array  # (P, K)
    diagonal: Array  # (P,): that of I - A
    blocks: Blocks

    def fitted(self) -> Array:
        """Return the predictions (P, K) of the fit to all the examples."""
        return np.asarray(self.targets - self.residuals / self.root_weights)

    def held_out(self, groups: Array) -> Array:
        """Return each example's prediction (P, K) from a fit to all the groups but its own."""
        errors = self.residuals / (self.diagonal[:, None] + JITTER)  # right for groups of one
        by_group = np.argsort(groups, kind="stable")
        sizes = np.unique(groups, return_counts=True)[1]
        for size in distinct(sizes[sizes > 1]):
            rows = by_group[np.repeat(sizes == size, sizes)].reshape(-1, size)
            blocks = self.blocks(rows) + JITTER * np.eye(size)
            errors[rows] = np.linalg.solve(blocks, self.residuals[rows])
        return np.asarray(self.targets - errors / self.root_weights)


def factored_blocks(
    left: Array, right: Callable[[Array], Array], root_weights: Array, examples: int
) -> Blocks:
    """Return the blocks of I - A for A = left right^T + the part that fits the bias.

    `right` returns the given rows of its factor. `examples` counts all that were fitted.
    """

    def blocks(rows: Array) -> Array:
        hat = np.matmul(left[rows], right(rows).swapaxes(1, 2), dtype=float)
        hat += root_weights[rows] * root_weights[rows].swapaxes(1, 2) / examples
        return np.asarray(np.eye(rows.shape[1]) - hat)

    return blocks
