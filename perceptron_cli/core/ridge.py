"""Weighted ridge regression from features H (M, F) to any targets T (M, K).

The weights W (K, F) and the bias b (K,) minimise

    the sum over examples of u |W h + b - t|^2  +  ridge F |W|^2,

where the examples' weights u are scaled to a mean of 1. The bias is not penalised, which is the
same as centring H and T.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.cholesky import inverse_factor
from perceptron_cli.core.features import Features
from perceptron_cli.core.leave_out import LeaveOut, factored_blocks
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array, blocks, squared_lengths, to_patterns
from perceptron_cli.listener import SILENT, Listener

# Features are float32, so a penalty under this share of the Gram matrix's diagonal is lost.
LEAST_PENALTY = 1e-6
# BLAS is fastest on blocks with about twice as many rows as columns. The cap limits memory.
MOST_BLOCK_ROWS = 6000


class RidgeProblem(NamedTuple):
    features: Features  # H
    targets: Array  # T
    weights: Array  # u, (M,), on any scale

    def root_weights(self) -> Array:
        """Return sqrt(u) as a column. Scaling rows by it gives an unweighted problem."""
        return np.asarray(np.sqrt(self.weights / self.weights.mean())[:, None])

    def target_mean(self) -> Array:
        return np.asarray(
            np.einsum("m,mk->k", self.weights / self.weights.sum(), self.targets, dtype=float)
        )

    def centred_targets(self, rows: Array | slice = slice(None)) -> Array:
        return np.asarray((self.targets[rows] - self.target_mean()) * self.root_weights()[rows])

    def centred_features(self) -> tuple[Array, Array]:
        """Return all the features, centred and scaled by sqrt(u), and their weighted mean."""
        centred = to_patterns(self.features.all(), np.float32).astype(float)
        mean = self.weights @ centred / self.weights.sum()
        centred -= mean
        centred *= self.root_weights()
        return centred, mean


class RidgeFit(NamedTuple):
    layer: Layer  # linear units with the weights W and the bias b
    leave_out: LeaveOut


class NormalEquations(NamedTuple):
    """(H^T H + penalty I) W^T = H^T T, for centred H and T, ready to be solved for any T."""

    factor: Array  # V, where V^T V is the inverse of the matrix
    products: Array  # H^T T, for the problem's own targets
    mean: Array  # of the features

    @classmethod
    def of(cls, problem: RidgeProblem, ridge: float, listener: Listener) -> "NormalEquations":
        gram, products, mean = _moments(problem, listener)
        factor, _ = _penalised_factor(gram, _least_penalty(gram, ridge * problem.features.width))
        return cls(factor, products, mean)

    def layer(self, products: Array, target_mean: Array) -> Layer:
        return _layer(self.factor.T @ (self.factor @ products), self.mean, target_mean)


def solve_ridge(
    problem: RidgeProblem, ridge: float, validated: Array, listener: Listener = SILENT
) -> RidgeFit:
    """Solve the problem, and prepare to cross-validate the rows in `validated`."""
    if len(problem.features) <= problem.features.width:
        return _solve_dual(problem, ridge, validated)
    return _solve_primal(problem, ridge, validated, listener)


def ridge_path(problem: RidgeProblem, shares: Array) -> Iterator[tuple[float, LeaveOut]]:
    """Yield ridges that are these shares of the features' variance, each with its `LeaveOut`.

    With H H^T = V V^T, where V's columns are orthogonal and have the squared lengths e, the hat
    matrix is V diag(1 / (e + ridge F)) V^T. So one eigendecomposition serves every ridge.
    """
    centred, _ = problem.centred_features()
    count, width = centred.shape
    variance = float(np.vdot(centred, centred)) / centred.size or 1.0
    if count <= width:
        eigenvalues, vectors = np.linalg.eigh(centred @ centred.T)
        vectors *= np.sqrt(np.maximum(eigenvalues, 0))
    else:
        eigenvalues, axes = np.linalg.eigh(centred.T @ centred)
        vectors = centred @ axes

    root_weights = problem.root_weights()
    targets = problem.centred_targets()
    projections = vectors.T @ targets
    squared_vectors = np.square(vectors)

    def leave_out(ridge: float) -> LeaveOut:
        gains = 1 / (eigenvalues + ridge * width)
        return LeaveOut(
            targets=problem.targets,
            root_weights=root_weights,
            residuals=targets - vectors @ (gains[:, None] * projections),
            diagonal=1 - squared_vectors @ gains - root_weights[:, 0] ** 2 / count,
            blocks=factored_blocks(vectors, lambda at: vectors[at] * gains, root_weights, count),
        )

    for ridge in (shares * variance).tolist():
        yield ridge, leave_out(ridge)


def _solve_dual(problem: RidgeProblem, ridge: float, validated: Array) -> RidgeFit:
    """Solve W^T = H^T (H H^T + penalty I)^-1 T, which has an equation for each example."""
    centred, mean = problem.centred_features()
    count, width = centred.shape
    root_weights = problem.root_weights()
    gram = centred @ centred.T

    # Centring makes the matrix singular along sqrt(u), the direction that the bias fits. That
    # eigenvalue is raised for the inversion, and the direction is removed afterwards.
    bias_direction = root_weights / np.sqrt(count)
    raised_by = float(gram.trace()) / count
    penalty = _least_penalty(gram, ridge * width)
    gram += (raised_by * bias_direction) @ bias_direction.T
    factor, penalty = _penalised_factor(gram, penalty)
    factor -= (factor @ bias_direction) @ bias_direction.T
    coefficients = factor.T @ (factor @ problem.centred_targets())

    def complement_blocks(groups: Array) -> Array:
        """Here I - A is simply the penalty times the inverse."""
        columns = factor.T[validated[groups]]
        return np.asarray(penalty * columns @ columns.swapaxes(1, 2))

    leave_out = LeaveOut(
        targets=problem.targets[validated],
        root_weights=root_weights[validated],
        residuals=penalty * coefficients[validated],
        diagonal=penalty * squared_lengths(factor.T)[validated],
        blocks=complement_blocks,
    )
    return RidgeFit(_layer(centred.T @ coefficients, mean, problem.target_mean()), leave_out)


def _solve_primal(
    problem: RidgeProblem, ridge: float, validated: Array, listener: Listener
) -> RidgeFit:
    """Solve (H^T H + penalty I) W^T = H^T T, which has an equation for each feature."""
    count = len(problem.targets)
    equations = NormalEquations.of(problem, ridge, listener)
    factor, products, mean = equations
    layer = equations.layer(products, problem.target_mean())

    # With V^T V as the inverse, the hat matrix holds the products of the rows V h.
    root_weights = problem.root_weights()[validated]
    centred = to_patterns(problem.features[validated], np.float32) - mean.astype(np.float32)
    centred *= root_weights.astype(np.float32)
    whitened = centred @ factor.T.astype(np.float32)
    leverages = squared_lengths(whitened) + root_weights[:, 0] ** 2 / count
    leave_out = LeaveOut(
        targets=problem.targets[validated],
        root_weights=root_weights,
        residuals=problem.centred_targets(validated) - centred @ layer.weights.T,
        diagonal=1 - leverages,
        blocks=factored_blocks(whitened, lambda at: whitened[at], root_weights, count),
    )
    return RidgeFit(layer, leave_out)


def _layer(transposed_weights: Array, feature_mean: Array, target_mean: Array) -> Layer:
    bias = target_mean - feature_mean @ transposed_weights
    return Layer(transposed_weights.T.astype(np.float32), bias=bias.astype(np.float32))


def _least_penalty(gram: Array, penalty: float) -> float:
    return max(penalty, LEAST_PENALTY * float(gram.diagonal().mean()), 1e-12)


def _penalised_factor(gram: Array, penalty: float) -> tuple[Array, float]:
    """Return V with V^T V = (gram + penalty I)^-1, and the penalty. The matrix is changed.

    Where rounding errors outweigh the penalty, it is raised until they do not.
    """
    diagonal = gram.diagonal().copy()
    while True:
        np.fill_diagonal(gram, diagonal + penalty)
        try:
            return inverse_factor(gram), penalty
        except np.linalg.LinAlgError:
            if not penalty < diagonal.max():
                raise
            penalty *= 10


def _moments(problem: RidgeProblem, listener: Listener) -> tuple[Array, Array, Array]:
    """Return H^T H and H^T T of the centred problem, and the features' mean.

    They are summed over blocks of rows, so H is never held whole. Its mean is not known until the
    end, so the blocks are centred on an estimate, which keeps their float32 products accurate.
    """
    features, targets, _ = problem
    count, outputs = targets.shape
    width = features.width
    estimated_mean = to_patterns(features.sample(200), np.float32).mean(axis=0)
    target_mean = problem.target_mean()
    root_weights = problem.root_weights().astype(np.float32)

    gram = np.zeros((width, width))
    products = np.zeros((width, outputs))
    totals = np.zeros(width)
    block_size = max(2**20, min(MOST_BLOCK_ROWS, 2 * width) * width)
    parts = list(blocks(count, max(width, outputs), block_size))
    # These two are reused, because fresh memory of this size is slow to get.
    block_buffer = np.empty((parts[0].stop, width), np.float32)
    gram_buffer = np.empty((width, width), np.float32)
    for part in parts:
        block = block_buffer[: part.stop - part.start]
        for piece in blocks(len(block), width):
            rows = slice(part.start + piece.start, part.start + piece.stop)
            np.subtract(to_patterns(features[rows], np.float32), estimated_mean, out=block[piece])
        block *= root_weights[part]
        gram += np.matmul(block.T, block, out=gram_buffer)
        products += block.T @ ((targets[part] - target_mean) * root_weights[part]).astype("f4")
        totals += root_weights[part, 0] @ block
        listener.progress("Solving", part.stop, count + 1)

    # H^T T needs no correction for the estimate's error, because T is centred exactly.
    error = totals / count
    for part in blocks(width, width):
        gram[part] -= count * np.outer(error[part], error)
    return gram, products, estimated_mean + error
