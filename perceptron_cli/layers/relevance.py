"""How much each column matters, so that kernel units can ignore those that do not.

A kernel regression is fitted, and each column is then scaled by the root mean square of the
output's gradient along it. This is repeated. It is the diagonal form of the recursive feature
machine of Radhakrishnan, Beaglehole, Pandit and Belkin.
"""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.layers.kernel import REACH_SAMPLE, SAME_ROW, distances, reach_of

MOST_ROUNDS = 6
MOST_OUTPUTS = 10  # The gradients of this many outputs stand for those of all.
RIDGE = 0.03  # This is added to the kernel matrix, whose diagonal is 1.
# A round may gain little before a later one gains much, so only a rising error ends the search.
# The winner must still beat an earlier round by this factor, since each round also fits some noise.
CLEAR_GAIN = 0.95


def column_relevance(inputs: Array, targets: Array) -> Array:
    """Return a scale (N,) for the columns of inputs (M, N), given their targets (M, K)."""
    targets = targets - targets.mean(axis=0)
    best = relevance = np.ones(inputs.shape[1])
    best_error = last_error = np.inf
    # Each round fits N scales to M rows, which makes the error too low by about exp(N / M).
    optimism = np.exp(min(inputs.shape[1] / len(inputs), 20))
    for earlier_rounds in range(MOST_ROUNDS):
        error, slopes = _fit(inputs * relevance, targets)
        fair_error = error * optimism**earlier_rounds
        if fair_error < CLEAR_GAIN * best_error:
            best, best_error = relevance, fair_error
        if error > last_error or not slopes.any():
            break
        last_error = error
        relevance = relevance * slopes / (relevance * slopes).max()
    return best


def _fit(rows: Array, targets: Array) -> tuple[float, Array]:
    """Return a kernel regression's leave-one-out error, and its typical slope along each column."""
    between = distances(rows, rows)
    kernel = np.exp(-between / reach_of(rows[:REACH_SAMPLE]))
    inverse = np.linalg.inv(kernel + RIDGE * np.eye(len(rows)))
    coefficients = inverse @ targets
    error = float(np.mean((coefficients / inverse.diagonal()[:, None]) ** 2))

    # Unit j's gradient at row i is, up to a constant, kernel_ij (row_j - row_i) / distance_ij.
    kernel /= np.where(between > SAME_ROW, between, np.inf)
    squares = np.zeros(rows.shape[1])
    for of_one_output in coefficients.T[:MOST_OUTPUTS]:
        pulled = kernel @ (of_one_output[:, None] * rows)
        squares += np.sum((pulled - (kernel @ of_one_output)[:, None] * rows) ** 2, axis=0)
    return error, np.sqrt(squares)
