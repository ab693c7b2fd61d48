"""The two closed-form rules that store pairs: Hebb's rule and the pseudo-inverse rule.

inputs X: (M, N), one pattern per row. targets Z: (M, K). Both rules give weights W (K, N).
Q = X X^T / N, (M, M), is the Gram matrix of the inputs, also called their overlap matrix.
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

# A matrix counts as singular beyond this condition number, where a solution in float64 would keep
# only about six of its sixteen digits.
SINGULAR_CONDITION = 1e10
# Forming Q squares the condition number of X, so singular values in this ratio reach that limit.
SMALLEST_SINGULAR_RATIO = 1e-5
# An SVD costs about M N min(M, N) operations. Beyond this many, it is too slow for a mere check.
SVD_WORK = 10**9


def hebb_rule(inputs: Array, targets: Array, activation: Activation = LINEAR) -> Layer:
    """Return units with W = Z^T X / N."""
    count, width = flat(inputs).shape
    if _factored_is_smaller(inputs, targets):
        return Layer(np.eye(count) / width, activation, inputs=inputs, targets=targets)
    return Layer(_cross_product(targets, inputs) / width, activation)


def exact_rule(
    inputs: Array,
    targets: Array,
    activation: Activation = LINEAR,
    ridge: float = 0.0,
    listener: Listener = SILENT,
) -> Layer:
    """Return units with W = Z^T (Q + ridge I)^-1 X / N.

    Where that matrix is singular, this is the least-squares W of least norm.
    """
    count, width = flat(inputs).shape
    if not ridge and _is_ill_conditioned(inputs):
        solution = np.linalg.lstsq(inputs, to_patterns(targets))[0]
        return Layer(solution.T, activation)

    listener.progress("Solving", 0, 2)
    if count > width:
        # The primal form is the smaller system: W = Z^T X (X^T X / N + ridge I)^-1 / N.
        scatter = _cross_product(inputs, inputs) / width
        solution = _solve_symmetric(scatter, _cross_product(inputs, targets), ridge)
        return Layer(solution.T / width, activation)

    gram = _gram_without_blanks(inputs)
    listener.progress("Solving", 1, 2)
    if _factored_is_smaller(inputs, targets):
        inverse = _solve_symmetric(gram, np.eye(count), ridge) / width
        _merge_repeated_pairs(inverse, inputs, targets)
        return Layer(inverse, activation, inputs=inputs, targets=targets)
    dual_coefficients = _solve_symmetric(gram, to_patterns(targets), ridge).T / width
    return Layer(mixed(dual_coefficients, inputs), activation)


def unmixing(targets: Array) -> Layer:
    """Return linear units that express an output r (K,) as a mix of the stored targets Z (M, K).

    They give the coefficients c (M,) of least norm that minimise |Z^T c - r|.
    """
    count, width = flat(targets).shape
    if count > width:
        # c = Z (Z^T Z)^-1 r
        scatter = _cross_product(targets, targets)
        return Layer(_solve_symmetric(scatter, to_patterns(targets).T, ridge=0).T)
    # c = (Z Z^T)^-1 Z r
    gram = _gram_without_blanks(targets)
    return Layer(_solve_symmetric(gram, np.eye(count), ridge=0) / width, inputs=targets)


def overlap_matrix(inputs: Array) -> Array:
    """Return the Gram matrix Q = X X^T / N, (M, M)."""
    gram = overlaps(inputs, inputs)
    gram /= inputs[0].size
    return gram


def mid_grey(inputs: Array) -> Array:
    """Return a mask (M,) of the pictures whose pattern is zero, but for rounding.

    Zero is the grey level 127.5, which a picture has to round to 127 or 128.
    """
    if inputs.dtype != np.uint8:
        return np.zeros(len(inputs), bool)
    levels = flat(inputs)
    return np.asarray((levels.min(axis=1) >= 127) & (levels.max(axis=1) <= 128))


def _gram_without_blanks(inputs: Array) -> Array:
    """Return Q with zeros for mid-grey pictures, so that inverting it does not magnify rounding."""
    gram = overlap_matrix(inputs)
    blank = mid_grey(inputs)
    gram[blank, :] = 0
    gram[:, blank] = 0
    return gram


def _is_ill_conditioned(inputs: Array) -> bool:
    """Say whether forming Q would lose too many digits.

    Only float64 arrays are checked, because pictures have few digits to lose.
    """
    if inputs.dtype != np.float64 or inputs.size * min(inputs.shape) > SVD_WORK:
        return False
    singular_values = np.linalg.svd(inputs, compute_uv=False)
    return bool(singular_values[-1] < SMALLEST_SINGULAR_RATIO * singular_values[0])


def _solve_symmetric(matrix: Array, right_side: Array, ridge: float) -> Array:
    """Return (A + ridge I)^-1 B, with the pseudo-inverse if that is singular.

    matrix A: (D, D), symmetric and positive semi-definite. It is overwritten. right_side B: (D, K).
    """
    mean_eigenvalue = float(matrix.diagonal().mean())
    matrix[np.diag_indices_from(matrix)] += ridge

    # LU is many times faster than an eigendecomposition, but does not notice a nearly singular
    # matrix. So it also solves for a fixed, noise-like probe, whose growth estimates the
    # condition number.
    probe = np.cos(np.arange(len(matrix)) ** 2 + 0.5)
    with suppress(np.linalg.LinAlgError):
        # The transpose is the same matrix, in the column-major order that LAPACK reads.
        solution = np.linalg.solve(matrix.T, np.column_stack([right_side, probe]))
        condition = mean_eigenvalue * np.abs(solution[:, -1]).max()
        if condition < SINGULAR_CONDITION:
            return np.ascontiguousarray(solution[:, :-1])

    eigenvalues, eigenvectors = np.linalg.eigh(matrix)
    rounding_error = eigenvalues[-1] * len(eigenvalues) * np.finfo(float).eps
    nonzero = eigenvalues - ridge > rounding_error
    projections = eigenvectors[:, nonzero].T @ right_side
    return np.asarray((eigenvectors[:, nonzero] / eigenvalues[nonzero]) @ projections)


def _cross_product(left: Array, right: Array) -> Array:
    """Return A^T B (N, K) for patterns A (M, N) and B (M, K), a block of rows at a time."""
    total = np.zeros((left[0].size, right[0].size))
    for part in blocks(len(left), sum(total.shape)):
        total += to_patterns(left[part]).T @ to_patterns(right[part])
    return total


def _factored_is_smaller(inputs: Array, targets: Array) -> bool:
    """Say whether C (M, M) in W = Z^T C X has no more numbers than W (K, N) itself."""
    return bool(len(inputs) ** 2 <= inputs[0].size * targets[0].size)


def _merge_repeated_pairs(weights: Array, inputs: Array, targets: Array) -> None:
    """Give a repeated pair's whole coefficient to its first copy, in place. W stays the same.

    The pseudo-inverse would share the coefficient among the copies, and so make each look weak.
    """
    first_with_target = first_copies(targets)
    for copy, first in enumerate(first_copies(inputs)):
        if copy != first and first_with_target[copy] == first_with_target[first]:
            weights[first] += weights[copy]
            weights[copy] = 0
