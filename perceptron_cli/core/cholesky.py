"""The inverse of a positive definite matrix, as a triangular factor.

NumPy has no triangular solver, and its general one does twice the work at half the speed. Here
nearly all the work is matrix products, which BLAS does fastest.
"""

import numpy as np

from perceptron_cli.core.patterns import Array

SMALLEST_SPLIT = 96  # LAPACK is quicker for a matrix with fewer rows.


def inverse_factor(matrix: Array) -> Array:
    """Return the lower triangular V with V^T V = A^-1. It is the inverse of A's Cholesky factor L.

    Raises `np.linalg.LinAlgError` unless A is positive definite.
    """
    factor = np.zeros_like(matrix)
    _fill(factor, matrix)
    return factor


def _fill(factor: Array, matrix: Array) -> None:
    """In blocks, L21 = A21 V11^T, V22 is the factor for A22 - L21 L21^T, and V21 = -V22 L21 V11."""
    if len(matrix) < SMALLEST_SPLIT:
        factor[:] = np.linalg.inv(np.linalg.cholesky(matrix))
        return
    first = slice(len(matrix) // 2)
    second = slice(len(matrix) // 2, None)
    _fill(factor[first, first], matrix[first, first])
    lower_left = matrix[second, first] @ factor[first, first].T
    _fill(factor[second, second], matrix[second, second] - lower_left @ lower_left.T)
    np.negative(
        factor[second, second] @ (lower_left @ factor[first, first]), out=factor[second, first]
    )
