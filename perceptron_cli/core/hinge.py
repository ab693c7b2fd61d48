"""Linear units that minimise the squared hinge loss, by solving ridge regression a few times.

Least squares penalises a score of 1.5 for the right name as much as one of 0.5. Here, a score that
is beyond its target becomes the target for the next round, so it no longer pulls on the weights.
Every round has the same matrix, so only the first is costly.
"""

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.leave_out import LeaveOut
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import CACHED, MIDDLE_LEVEL, Array, blocks
from perceptron_cli.core.ridge import NormalEquations, RidgeFit, RidgeProblem
from perceptron_cli.core.threads import one_blas_thread, threaded_map
from perceptron_cli.listener import Listener

ROUNDS = 7  # Further rounds gain no accuracy on held-out pictures.
RIDGE_FACTOR = 4  # Fewer examples hold the weights in place, so the ridge must be stronger.
COMPUTED_ROWS = 1024  # So many rows of features are held as floats at a time.
SAMPLE_ROWS = 1000  # The range of the features is taken from so many rows.
HEADROOM = 1.25  # The 8-bit levels cover this multiple of the range of a sample's features.


def solve_hinge(
    problem: RidgeProblem, ridge: float, kept_back: Array, listener: Listener
) -> RidgeFit:
    """Fit targets of 1 and 0. The rows `kept_back` are not learned, but only scored."""
    levels, gain, offset = _quantised(problem.features, listener)
    row_weights = problem.weights.copy()
    row_weights[kept_back] = 0
    quantised = RidgeProblem(Features.of(levels), problem.targets, row_weights)

    equations = NormalEquations.of(quantised, RIDGE_FACTOR * ridge * gain**2, listener)
    layer = equations.layer(equations.products, quantised.target_mean())
    layer = _widen_margins(layer, equations, quantised, listener)
    leave_out = _never_learned(problem.targets[kept_back], layer.fields(levels[kept_back]))

    # The layer takes gain * feature + offset, so those two are folded into its weights and bias.
    assert layer.bias is not None
    bias = layer.bias + offset * layer.weights.sum(axis=1)
    return RidgeFit(Layer(layer.weights * np.float32(gain), bias=bias), leave_out)


def _never_learned(targets: Array, scores: Array) -> LeaveOut:
    """Leaving out rows that were not learned changes nothing, so I - A is the identity."""
    count = len(targets)
    return LeaveOut(
        targets=targets,
        root_weights=np.ones((count, 1)),
        residuals=targets - scores,
        diagonal=np.ones(count),
        blocks=lambda groups: np.tile(np.eye(groups.shape[1]), (len(groups), 1, 1)),
    )


def _widen_margins(
    layer: Layer, equations: NormalEquations, problem: RidgeProblem, listener: Listener
) -> Layer:
    """Take the rounds with Nesterov's momentum, so that fewer are needed."""
    previous = layer
    for done in range(ROUNDS):
        momentum = done / (done + 3)
        assert layer.bias is not None
        assert previous.bias is not None
        ahead = Layer(
            layer.weights + momentum * (layer.weights - previous.weights),
            bias=layer.bias + momentum * (layer.bias - previous.bias),
        )
        previous = layer
        layer = _refitted(ahead, equations, problem)
        listener.progress("Refining", done + 1, ROUNDS)
    return layer


def _refitted(layer: Layer, equations: NormalEquations, problem: RidgeProblem) -> Layer:
    """Return the ridge fit to new targets: where a score is beyond its 1 or 0, that score."""
    levels = problem.features.all()
    row_weights = (problem.weights / problem.weights.mean()).astype(np.float32)[:, None]
    # A pattern is 1 - level / 127.5. Working on the levels saves two passes over them.
    weights = np.ascontiguousarray(layer.weights.T / -MIDDLE_LEVEL)
    bias = layer.weights.sum(axis=1) + layer.bias

    def sums(part: slice) -> tuple[Array, Array]:
        """Return T^T levels (K, F) and the sum of T (K,), for these rows' weighted targets T."""
        block = levels[part].astype(np.float32)
        scores = block @ weights + bias
        targets = np.where(problem.targets[part], np.maximum(scores, 1), np.minimum(scores, 0))
        targets *= row_weights[part]
        return targets.T @ block, targets.sum(axis=0)

    level_products = np.zeros(layer.weights.shape)
    totals = np.zeros(len(level_products))
    with one_blas_thread():
        parts = list(blocks(len(levels), levels.shape[1], 2 * CACHED))
        for own_products, own_totals in threaded_map(sums, parts):
            level_products += own_products
            totals += own_totals
    # This is H^T T for the centred patterns H = 1 - level / 127.5 - mean.
    products = np.outer(1 - equations.mean, totals) - level_products.T / MIDDLE_LEVEL
    return equations.layer(products, totals / len(levels))


def _quantised(features: Features, listener: Listener) -> tuple[Array, float, float]:
    """Return the features as 8-bit levels, in a quarter of the memory, with a gain and an offset.

    `to_patterns` turns the levels into gain * feature + offset. Rounding acts as a slight ridge.
    """
    sample = features.sample(SAMPLE_ROWS)
    low = float(sample.min())
    step = HEADROOM * (float(sample.max()) - low) / 255 or 1.0
    levels = np.empty((len(features), features.width), np.uint8)
    for part in blocks(len(features), 1, COMPUTED_ROWS):
        computed = features[part]
        for piece in blocks(len(computed), features.width, CACHED):
            block = computed[piece] * np.float32(1 / step)
            block += np.float32(0.5 - low / step)
            levels[part][piece] = block.clip(0, 255, out=block)
        listener.progress("Computing features", part.stop, len(features))
    gain = -1 / (step * MIDDLE_LEVEL)
    return levels, gain, 1 - gain * low
