"""Ridge regression from features to names, and what it would say of examples left out.

features H: (M, F). targets T: (M, C), 1 for the example's name and 0 for the others.
The weights minimise the sum of u |H W^T + b - T|^2 + ridge F |W|^2, where u is each example's
weight, with a mean of 1. The bias b is free.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array, blocks, squared_lengths, to_patterns
from perceptron_cli.listener import Listener

RIDGES = 10.0 ** np.arange(1, -5.1, -0.5)  # those tried, as multiples of the features' variance
FEW_RIDGE = 0.01  # used where no name has an example to spare
TINY = 16  # examples, as in a truth table: too few to leave out, so all must be named rightly


class Probe(NamedTuple):
    """Some of the examples, with all that is needed to leave them out without solving again."""

    labels: Array  # (P,)
    roots: Array  # (P, 1): the square roots of their weights
    residuals: Array  # (P, C): roots (T - fit)
    complement: Callable[[Array], Array]  # I - the hat matrix, (G, S, S), for G groups of S rows

    def left_out(self, groups: Array) -> Array:
        """Return the scores (P, C) that each example gets from a fit to all but its group."""
        errors, order = np.empty_like(self.residuals), np.argsort(groups, kind="stable")
        sizes = np.unique(groups[order], return_counts=True)[1]
        for size in np.unique(sizes):
            rows = order[np.repeat(sizes == size, sizes)].reshape(-1, size)
            # A group that is all the examples leaves nothing to fit, and a singular block.
            block = self.complement(rows) + 1e-12 * np.eye(size)
            errors[rows] = np.linalg.solve(block, self.residuals[rows])
        return np.asarray(one_hot(self.labels, errors.shape[1]) - errors / self.roots)


def one_hot(labels: Array, names: int) -> Array:
    """Return T (M, C)."""
    return np.asarray(labels[:, None] == np.arange(names), np.float32)


def spare(labels: Array, groups: Array) -> Array:
    """Mark the examples whose name has another example outside their group."""
    pairs = groups * (labels.max() + 1) + labels
    _, inverse, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    return np.asarray(np.bincount(labels)[labels] > sizes[inverse])


class Loss(NamedTuple):
    """How left-out examples fare. Both are 0 if there are none to leave out."""

    squares: float
    mistakes: float  # their share


def choose_ridge(sample: Array, labels: Array, groups: Array, weights: Array) -> tuple[float, Loss]:
    """Return the ridge with the least loss when each group is left out, and that loss."""
    roots, patterns = _roots(weights), to_patterns(sample, np.float32)
    centred = (patterns - np.average(patterns, 0, weights)) * roots
    count, width = centred.shape
    variance = (float(np.vdot(centred, centred)) / centred.size) or 1.0
    tried = spare(labels, groups)
    if not tried.any() or np.ptp(labels) == 0:
        return FEW_RIDGE * variance, Loss(0, 0)
    if count <= width:
        values, vectors = np.linalg.eigh(centred @ centred.T)
        vectors *= np.sqrt(np.maximum(values, 0))
    else:
        values, vectors = np.linalg.eigh(centred.T @ centred)
        vectors = centred @ vectors
    present = np.unique(labels, return_inverse=True)[1]
    targets = one_hot(present, present.max() + 1)
    deviations = (targets - np.average(targets, 0, weights)) * roots
    projections = vectors.T @ deviations
    tiny = len(np.unique(groups)) <= TINY

    def loss(ridge: float) -> Loss:
        shrunk = vectors / (values + ridge * width)
        residuals = deviations - shrunk @ projections
        probe = Probe(present, roots, residuals, _complement(shrunk, vectors, roots, count))
        scores = probe.left_out(groups)
        # A score beyond its target is no mistake.
        errors = np.maximum((targets - scores) * (2 * targets - 1), 0) * roots
        missed = (
            tiny
            and count <= 4 * TINY
            and ((targets - residuals / roots).argmax(axis=1) != present).any()
        )
        mistakes = float(np.mean((scores.argmax(axis=1) != present)[tried]))
        return Loss(float(np.mean(errors[tried] ** 2)) + 1000 * bool(missed), mistakes)

    least, ridge = min((loss(ridge), ridge) for ridge in (RIDGES * variance).tolist())
    return ridge, least


def solve_ridge(
    features: Features, labels: Array, weights: Array, ridge: float, rows: Array, listener: Listener
) -> tuple[Layer, Probe]:
    """Return the output units, and a probe of the examples in `rows`.

    The equations are solved on their smaller side, M by M or F by F.
    """
    count = len(features)
    width = features.width
    names = int(labels.max()) + 1
    roots = _roots(weights)
    shares = np.bincount(labels, weights) / weights.sum()
    deviations = (one_hot(labels[rows], names) - shares) * roots[rows]
    if count <= width:
        every = to_patterns(features.all(), np.float32)
        mean = np.average(every, 0, weights)
        centred = (every - mean) * roots
        gram = centred @ centred.T
        penalty = _add_penalty(gram, ridge * width)
        # Centring leaves the matrix singular along `roots`, which is the bias's direction. That
        # eigenvalue is lifted for the inverse, and then taken out of it.
        lift, along = gram.trace() / count, roots @ roots.T / count
        inverse = np.linalg.inv(gram + lift * along) - along / (lift + penalty)
        dual = inverse @ (one_hot(labels, names) * roots)
        solved, residuals = centred.T @ dual, penalty * dual[rows]

        def complement(groups: Array, /) -> Array:
            return np.asarray(penalty * inverse[rows[groups][:, :, None], rows[groups][:, None]])

    else:
        guess = to_patterns(features.sample(200), np.float32).mean(axis=0)
        gram, products, mean = _moments(features, labels, roots, guess, listener)
        _add_penalty(gram, ridge * width)
        centred = (to_patterns(features[rows], np.float32) - mean) * roots[rows]
        both = np.linalg.solve(gram, np.hstack([products, centred.T]))
        solved = both[:, :names]
        residuals = deviations - centred @ solved
        complement = _complement(
            centred, np.ascontiguousarray(both[:, names:].T), roots[rows], count
        )
    layer = Layer(solved.T.astype(np.float32), bias=(shares - mean @ solved).astype(np.float32))
    return layer, Probe(labels[rows], roots[rows], residuals, complement)


def nearest_mean(features: Features, labels: Array, rows: Array) -> Layer:
    """Return linear units that name the nearest mean of the examples in `rows`.

    That is the Hebb rule, averaged over each name's examples, with a bias of -|w|^2 / 2 for each.
    """
    counts = np.bincount(labels[rows])
    means = np.zeros((len(counts), features.width))
    for part in blocks(len(rows), max(means.shape)):
        block = to_patterns(features[rows[part]], np.float32)
        means += (one_hot(labels[rows[part]], len(counts)) / counts).T @ block
    centre = means.mean(axis=0)
    means -= centre
    sizes = squared_lengths(means)
    scale = float(sizes.mean()) or 1.0
    return Layer(means / scale, bias=0.5 - (means @ centre + sizes / 2) / scale)


def _roots(weights: Array) -> Array:
    return np.asarray(np.sqrt(weights / weights.mean())[:, None])


def _complement(left: Array, right: Array, roots: Array, count: int) -> Callable[[Array], Array]:
    """Return blocks of I - the hat matrix, which is left right^T and the bias's part."""

    def block(rows: Array) -> Array:
        hat = (
            left[rows] @ right[rows].swapaxes(1, 2)
            + roots[rows] * roots[rows].swapaxes(1, 2) / count
        )
        return np.asarray(np.eye(rows.shape[1]) - hat)

    return block


def _add_penalty(gram: Array, penalty: float) -> float:
    """Add the penalty to the diagonal, but no less than float32 features can resolve."""
    penalty = max(penalty, 1e-6 * float(gram.diagonal().mean()), 1e-12)
    gram[np.diag_indices_from(gram)] += penalty
    return penalty


def _moments(
    features: Features, labels: Array, roots: Array, guess: Array, listener: Listener
) -> tuple[Array, Array, Array]:
    """Return H^T H and H^T T of the centred, weighted features, and their mean, a block at a time.

    Subtracting a `guess` of the mean first keeps float32 products accurate.
    """
    count, width, totals = len(features), len(guess), np.bincount(labels, roots[:, 0] ** 2)
    gram, products = np.zeros((width, width)), np.zeros((width, len(totals)))
    square, roots = np.empty((width, width), np.float32), roots.astype(np.float32)
    for part in blocks(count, max(width, len(totals)), max(2**22, 6000 * width)):
        block = to_patterns(features[part], np.float32) - guess
        block *= roots[part]
        gram += np.matmul(block.T, block, out=square)
        products += block.T @ (one_hot(labels[part], len(totals)) * roots[part])
        listener.progress("Solving", part.stop, count + 1)
    offset = products.sum(axis=1) / count
    for part in blocks(width, width):
        gram[part] -= count * np.outer(offset[part], offset)
    return gram, products - np.outer(offset, totals), guess + offset
