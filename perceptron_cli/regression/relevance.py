"""How much each column matters, so that kernel units can ignore those that do not.

A kernel regression is fitted, and each column is then scaled by the root mean square of the
output's gradient along it. This is repeated. It is the diagonal form of the recursive feature
machine of Radhakrishnan, Beaglehole, Pandit and Belkin.
"""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.layers.kernel import distances, reach_of

MOST_ROUNDS = 6
RIDGE = 0.03  # This is added to the kernel matrix, whose diagonal is 1.
# A round may gain little before a later one gains much, so only a rising error ends the search.
# The winner must still beat an earlier round by this factor, since each round also fits some noise.
CLEAR_GAIN = 0.95


def column_relevance(inputs: Array, targets: Array) -> Array:
    """Return a scale (N,) for the columns of inputs (M, N), given targets (M,) with a mean of 0."""
    best = relevance = np.ones(inputs.shape[1])
    best_error = last_error = np.inf
    for _ in range(MOST_ROUNDS):
        error, slopes = _fit(inputs * relevance, targets)
        if error < CLEAR_GAIN * best_error:
            best, best_error = relevance, error
        if error > last_error or not slopes.any():
            break
        last_error = error
        relevance = relevance * slopes / (relevance * slopes).max()
    return best


def _fit(rows: Array, targets: Array) -> tuple[float, Array]:
    """Return a kernel regression's leave-one-out error, and its typical slope along each column."""
    between = distances(rows, rows)
    kernel = np.exp(-between / reach_of(rows[:300]))
    inverse = np.linalg.inv(kernel + RIDGE * np.eye(len(rows)))
    coefficients = inverse @ targets
    error = float(np.mean((coefficients / inverse.diagonal()) ** 2))

    # Unit j's gradient at row i is, up to a constant, kernel_ij (row_j - row_i) / distance_ij.
    pulls = kernel * coefficients / np.where(between > 1e-6, between, np.inf)
    gradients = pulls @ rows - pulls.sum(axis=1)[:, None] * rows
    return error, np.sqrt(np.mean(gradients**2, axis=0))
