"""The two rules that store pairs by formula.

inputs X: (M, N), one pattern for each row. targets Z: (M, K). Both rules give W (K, N).
"""

from contextlib import suppress

import numpy as np

from perceptron_cli.core.activations import LINEAR, Activation
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import (
    Array,
    blocks,
    first_copies,
    flat,
    mixed,
    overlaps,
    to_patterns,
)
from perceptron_cli.listener import SILENT, Listener

SINGULAR = 1e10  # the growth of a probe, beyond which a matrix counts as singular


def hebb_rule(inputs: Array, targets: Array, activation: Activation = LINEAR) -> Layer:
    """Return units with W = Z^T X / N."""
    count, width = flat(inputs).shape
    if _factors_are_smaller(inputs, targets):
        return Layer(np.eye(count) / width, activation, inputs=inputs, targets=targets)
    return Layer(_summed_products(targets, inputs) / width, activation)


def exact_rule(
    inputs: Array,
    targets: Array,
    activation: Activation = LINEAR,
    ridge: float = 0.0,
    listener: Listener = SILENT,
) -> Layer:
    """Return units with W = Z^T Q^-1 X / N, where Q = X X^T / N + ridge I.

    Where Q is singular, this is the least-squares W of least norm.
    """
    count, width = flat(inputs).shape
    if not ridge and _ill_conditioned(inputs):
        return Layer(np.linalg.lstsq(inputs, to_patterns(targets))[0].T, activation)
    listener.progress("Solving", 0, 2)
    if count > width:
        # The same W from the N-by-N side: Z^T X (X^T X / N + ridge I)^-1 / N.
        square, right = _summed_products(inputs, inputs) / width, _summed_products(inputs, targets)
        return Layer(_solved(square, right, ridge).T / width, activation)
    overlap = _overlaps_without_blanks(inputs)
    listener.progress("Solving", 1, 2)
    if _factors_are_smaller(inputs, targets):
        weights = _solved(overlap, np.eye(count), ridge) / width
        return Layer(
            _credit_first_copies(weights, inputs, targets), activation, None, inputs, targets
        )
    return Layer(mixed(_solved(overlap, to_patterns(targets), ridge).T / width, inputs), activation)


def unmixing(targets: Array) -> Layer:
    """Return units that give the least c (M,) for which Z^T c is nearest to their input (K,)."""
    count, width = flat(targets).shape
    if count > width:
        return Layer(_solved(_summed_products(targets, targets), to_patterns(targets).T, 0).T)
    return Layer(
        _solved(_overlaps_without_blanks(targets), np.eye(count), 0) / width, inputs=targets
    )


def overlap_matrix(inputs: Array) -> Array:
    """Return Q = X X^T / N, (M, M)."""
    overlap = overlaps(inputs, inputs)
    overlap /= inputs[0].size
    return overlap


def _overlaps_without_blanks(inputs: Array) -> Array:
    overlap, blank = overlap_matrix(inputs), mid_grey(inputs)
    overlap[blank] = overlap[:, blank] = 0
    return overlap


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


def _solved(symmetric: Array, right: Array, ridge: float) -> Array:
    """Return (A + ridge I)^-1 B, with the pseudo-inverse if A is singular. A is overwritten."""
    size = float(symmetric.diagonal().mean())
    symmetric[np.diag_indices_from(symmetric)] += ridge
    # Elimination is many times faster than eigenvectors. If A is singular, it blows a probe up.
    probe = np.cos(np.arange(len(symmetric)) ** 2 + 0.5)
    with suppress(np.linalg.LinAlgError):
        solved = np.linalg.solve(symmetric.T, np.column_stack([right, probe]))
        if size * np.abs(solved[:, -1]).max() < SINGULAR:
            return np.ascontiguousarray(solved[:, :-1])
    values, vectors = np.linalg.eigh(symmetric)
    kept = values - ridge > values[-1] * len(values) * np.finfo(float).eps
    return np.asarray((vectors[:, kept] / values[kept]) @ (vectors[:, kept].T @ right))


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
