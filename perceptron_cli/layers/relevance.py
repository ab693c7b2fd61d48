"""How much each column matters, so that kernel units can ignore those that do not.

A kernel regression is fitted, and each column is then scaled by the root mean square of the
output's gradient along it. This is repeated. It is the diagonal form of the recursive feature
machine of Radhakrishnan, Beaglehole, Pandit and Belkin.
"""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.cholesky import inverse_factor
from perceptron_cli.core.patterns import Array, squared_lengths
from perceptron_cli.layers.kernel import REACH, REACH_SAMPLE, SAME_ROW, distances, typical_distance

MOST_ROUNDS = 8
MOST_OUTPUTS = 10  # The gradients of this many outputs stand for those of all.
RIDGE = 0.03  # This is added to the kernel matrix, whose diagonal is 1.
# A round may gain little before a later one gains much, so only a rising error ends the search.
# The winner must still beat an earlier round by this factor, since each round also fits some noise.
CLEAR_GAIN = 0.95


class Relevance(NamedTuple):
    scales: Array  # (N,)
    unexplained: float  # the held-out error with these scales, as a share of the targets' variance


def column_relevance(inputs: Array, targets: Array) -> Relevance:
    """Return a scale for each column of inputs (M, N), given their targets (M, K)."""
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
    return Relevance(best, float(best_error / (targets.var() or 1)))


def column_slopes(inputs: Array, targets: Array) -> Relevance:
    """Return the scales that one round gives, without asking whether they lower the error."""
    targets = targets - targets.mean(axis=0)
    error, slopes = _fit(inputs, targets)
    scales = slopes / slopes.max() if slopes.any() else np.ones(len(slopes))
    return Relevance(scales, float(error / (targets.var() or 1)))


def _fit(rows: Array, targets: Array) -> tuple[float, Array]:
    """Return a kernel regression's leave-one-out error, and its typical slope along each column."""
    between = distances(rows, rows)
    kernel = np.exp(-between / (REACH * typical_distance(between[:REACH_SAMPLE, :REACH_SAMPLE])))
    factor = inverse_factor(kernel + RIDGE * np.eye(len(rows)))
    coefficients = factor.T @ (factor @ targets)
    error = float(np.mean((coefficients / squared_lengths(factor.T)[:, None]) ** 2))

    # Unit j's gradient at row i is, up to a constant, kernel_ij (row_j - row_i) / distance_ij.
    kernel /= np.where(between > SAME_ROW, between, np.inf)
    squares = np.zeros(rows.shape[1])
    for of_one_output in coefficients.T[:MOST_OUTPUTS]:
        pulled = kernel @ (of_one_output[:, None] * rows)
        squares += np.sum((pulled - (kernel @ of_one_output)[:, None] * rows) ** 2, axis=0)
    return error, np.sqrt(squares)
