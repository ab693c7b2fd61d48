"""The two rules that store pairs by formula.

inputs X: (M, N), one pattern for each row. targets Z: (M, K). Both rules give W (K, N).
"""

import numpy as np

from perceptron_cli.core.activations import LINEAR, Activation
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import (
    Array,
    blocks,
    first_copies,
    flat,
    overlaps,
    to_patterns,
)


def hebb_rule(inputs: Array, targets: Array, activation: Activation = LINEAR) -> Layer:
    """Return units with W = Z^T X / N."""
    count, width = flat(inputs).shape
    if _factors_are_smaller(inputs, targets):
        return Layer(np.eye(count) / width, activation, inputs=inputs, targets=targets)
    return Layer(_summed_products(targets, inputs) / width, activation)


def exact_rule(
    inputs: Array, targets: Array, activation: Activation = LINEAR, ridge: float = 0.0
) -> Layer:
    """Return units with W = Z^T Q^-1 X / N, where Q = X X^T / N + ridge I.

    Where Q is singular, this is the least-squares W of least norm.
    """
    count, width = flat(inputs).shape
    if not ridge and _ill_conditioned(inputs):
        return Layer(np.linalg.lstsq(inputs, to_patterns(targets))[0].T, activation)
    if count > width:
        # The same W from the N-by-N side: Z^T X (X^T X / N + ridge I)^-1 / N.
        inverse = _pseudo_inverse(_summed_products(inputs, inputs) / width, ridge)
        return Layer(_summed_products(targets, inputs) @ inverse / width, activation)
    layer = Layer(inverse_overlaps(inputs, ridge) / width, activation, None, inputs, targets)
    if _factors_are_smaller(inputs, targets):
        return layer._replace(weights=_credit_first_copies(layer.weights, inputs, targets))
    return Layer(layer.dense(), activation)


def unmixing(targets: Array) -> Layer:
    """Return units that give the least c (M,) for which Z^T c is nearest to their input (K,)."""
    count, width = flat(targets).shape
    if count > width:
        return Layer(np.linalg.pinv(to_patterns(targets)).T)
    return Layer(inverse_overlaps(targets) / width, inputs=targets)


def overlap_matrix(inputs: Array) -> Array:
    """Return Q = X X^T / N, (M, M)."""
    return overlaps(inputs, inputs) / int(inputs[0].size)


def inverse_overlaps(inputs: Array, ridge: float = 0.0) -> Array:
    """Return (Q + ridge I)^-1, or its pseudo-inverse."""
    overlap = overlap_matrix(inputs)
    blank = mid_grey(inputs)
    overlap[blank] = overlap[:, blank] = 0
    return _pseudo_inverse(overlap, ridge)


def mid_grey(inputs: Array) -> Array:
    """Mark the pictures whose pattern is zero, but for the rounding to 256 levels."""
    if inputs.dtype != np.uint8:
        return np.zeros(len(inputs), bool)
    return np.asarray((flat(inputs).min(axis=1) >= 127) & (flat(inputs).max(axis=1) <= 128))


def _ill_conditioned(inputs: Array) -> bool:
    """Forming Q squares the condition number. Pictures can bear that, but arrays may not."""
    if inputs.dtype != np.float64 or inputs.size * min(inputs.shape) > 10**9:
        return False
    singular = np.linalg.svd(inputs, compute_uv=False)
    return bool(singular[-1] < 1e-5 * singular[0])


def _pseudo_inverse(symmetric: Array, ridge: float) -> Array:
    values, vectors = np.linalg.eigh(symmetric)
    kept = values > values[-1] * len(values) * np.finfo(float).eps
    return np.asarray((vectors[:, kept] / (values[kept] + ridge)) @ vectors[:, kept].T)


def _summed_products(left: Array, right: Array) -> Array:
    """Return A^T B, summed over blocks of rows."""
    total = np.zeros((left[0].size, right[0].size))
    for part in blocks(len(left), sum(total.shape)):
        total += to_patterns(left[part]).T @ to_patterns(right[part])
    return total


def _factors_are_smaller(inputs: Array, targets: Array) -> bool:
    return bool(len(inputs) ** 2 <= inputs[0].size * targets[0].size)


def _credit_first_copies(weights: Array, inputs: Array, targets: Array) -> Array:
    """Give a repeated pair's whole coefficient to its first copy. W stays the same."""
    same_target = first_copies(targets)
    for copy, first in enumerate(first_copies(inputs)):
        if copy != first and same_target[copy] == same_target[first]:
            weights[first] += weights[copy]
            weights[copy] = 0
    return weights
