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
from perceptron_cli.core.patterns import Array, blocks, distinct, squared_lengths, to_patterns
from perceptron_cli.listener import Listener

RIDGES = 10.0 ** np.arange(1, -5.1, -0.5)  # those tried, as multiples of the features' variance
FEW_RIDGE = 0.01  # used where no name has an example to spare
TINY = 16  # examples, as in a truth table: too few to leave out, so all must be named rightly


class Probe(NamedTuple):
    """Some of the examples, with all that is needed to leave them out without solving again."""

    labels: Array  # (P,)
    roots: Array  # (P, 1): the square roots of their weights
    residuals: Array  # (P, C): roots (T - fit)
    diagonal: Array  # (P,): that of I - the hat matrix
    complement: Callable[[Array], Array]  # its blocks (G, S, S), for G groups of S rows

    def left_out(self, groups: Array) -> Array:
        """Return the scores (P, C) that each example gets from a fit to all but its group."""
        # A group that is all the examples leaves nothing to fit, and a singular block.
        errors = self.residuals / (self.diagonal[:, None] + 1e-12)
        order, sizes = np.argsort(groups, kind="stable"), np.unique(groups, return_counts=True)[1]
        for size in distinct(sizes[sizes > 1]):
            rows = order[np.repeat(sizes == size, sizes)].reshape(-1, size)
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
    roots, centred = _roots(weights), _centred(sample, weights)[0]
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
    tiny = len(distinct(groups)) <= TINY
    ridges = RIDGES * variance
    gains = 1 / (values + width * ridges[:, None])  # the hat matrix is V diag(gains) V^T
    diagonals = 1 - gains @ np.square(vectors).T - roots.T**2 / count

    def loss(gain: Array, diagonal: Array) -> Loss:
        residuals = deviations - vectors @ (gain[:, None] * projections)
        complement = _complement(vectors, lambda rows: vectors[rows] * gain, roots, count)
        probe = Probe(present, roots, residuals, diagonal, complement)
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

    least, ridge = min(zip(map(loss, gains, diagonals), ridges.tolist(), strict=True))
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
        centred, mean = _centred(features.all(), weights)
        gram = centred @ centred.T
        penalty = _add_penalty(gram, ridge * width)
        # Centring leaves the matrix singular along `roots`, which is the bias's direction. That
        # eigenvalue is lifted for the inverse, and then taken out of it.
        lift, along = gram.trace() / count, roots @ roots.T / count
        inverse = np.linalg.inv(gram + lift * along) - along / (lift + penalty)
        dual = inverse @ (one_hot(labels, names) * roots)
        solved, residuals = centred.T @ dual, penalty * dual[rows]
        diagonal = penalty * inverse.diagonal()[rows]

        def complement(groups: Array, /) -> Array:
            return np.asarray(penalty * inverse[rows[groups][:, :, None], rows[groups][:, None]])

    else:
        guess = to_patterns(features.sample(200), np.float32).mean(axis=0)
        gram, products, mean = _moments(features, labels, roots, guess, listener)
        _add_penalty(gram, ridge * width)
        sides = np.vstack([products.T, to_patterns(features[rows], np.float32)])
        centred = sides[names:]
        centred -= mean
        centred *= roots[rows]
        both = np.linalg.solve(gram.T, sides.T)  # transposed, they are in LAPACK's order
        solved = both[:, :names]
        residuals = deviations - centred @ solved
        right = both[:, names:].T
        diagonal = 1 - np.einsum("ij,ij->i", centred, right) - roots[rows, 0] ** 2 / count
        complement = _complement(centred, right.__getitem__, roots[rows], count)
    layer = Layer(solved.T.astype(np.float32), bias=(shares - mean @ solved).astype(np.float32))
    return layer, Probe(labels[rows], roots[rows], residuals, diagonal, complement)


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


def _centred(features: Array, weights: Array) -> tuple[Array, Array]:
    """Return the features less their mean and times the roots of their weights, and that mean."""
    centred = to_patterns(features, np.float32).astype(float)
    mean = weights @ centred / weights.sum()
    centred -= mean
    centred *= _roots(weights)
    return centred, mean


def _complement(
    left: Array, right: Callable[[Array], Array], roots: Array, count: int
) -> Callable[[Array], Array]:
    """Return blocks of I - the hat matrix, which is left right^T and the bias's part."""

    def block(rows: Array) -> Array:
        hat = left[rows] @ right(rows).swapaxes(1, 2)
        hat += roots[rows] * roots[rows].swapaxes(1, 2) / count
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
    parts = list(blocks(count, max(width, len(totals)), max(2**20, min(6000, 2 * width) * width)))
    room = np.empty((parts[0].stop, width), np.float32)
    for part in parts:
        block = room[: part.stop - part.start]
        for some in blocks(len(block), width):
            rows = slice(part.start + some.start, part.start + some.stop)
            np.subtract(to_patterns(features[rows], np.float32), guess, out=block[some])
        block *= roots[part]
        gram += np.matmul(block.T, block, out=square)
        products += block.T @ (one_hot(labels[part], len(totals)) * roots[part])
        listener.progress("Solving", part.stop, count + 1)
    offset = products.sum(axis=1) / count
    for part in blocks(width, width):
        gram[part] -= count * np.outer(offset[part], offset)
    return gram, products - np.outer(offset, totals), guess + offset
