"""Ridge regression from features to names, and what it would say of examples left out.

features H: (M, F). targets T: (M, C), 1 for the example's name and 0 for the others.
The weights minimise |H W^T + b - T|^2 + ridge F |W|^2. The bias b is free.
"""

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

    features: Array  # (P, F)
    labels: Array  # (P,)
    residuals: Array  # (P, C): T - fit
    complement: Array  # (P, P): I - the hat matrix, among these examples
    centres: Array  # (C, F): each name's mean, over all its examples

    def left_out(self) -> Array:
        """Return the scores (P, C) that each example gets from a fit to all the others."""
        targets = one_hot(self.labels, self.residuals.shape[1])
        return np.asarray(targets - self.residuals / self.complement.diagonal()[:, None])

    def left_out_together(self, rows: Array) -> Array:
        """Return the scores that these examples get from a fit to all but them."""
        errors = np.linalg.solve(self.complement[np.ix_(rows, rows)], self.residuals[rows])
        return np.asarray(one_hot(self.labels[rows], self.residuals.shape[1]) - errors)


def one_hot(labels: Array, names: int) -> Array:
    """Return T (M, C)."""
    return np.asarray(labels[:, None] == np.arange(names), np.float32)


def sample_rows(labels: Array, size: int, rng: "np.random.Generator") -> Array:
    """Choose about `size` examples, each name in proportion, and small names whole."""
    if len(labels) <= size:
        return np.arange(len(labels))
    counts = np.bincount(labels)
    quotas = np.minimum(counts, np.maximum(20, counts * size // len(labels)))
    names = rng.permutation(len(counts))
    names = names[np.cumsum(quotas[names]) <= 1.5 * size]
    chosen = [rng.permutation(np.flatnonzero(labels == name))[: quotas[name]] for name in names]
    return np.sort(np.concatenate(chosen))


def choose_ridge(sample: Array, labels: Array) -> tuple[float, float]:
    """Return the ridge with the least leave-one-out loss on these features, and that loss."""
    patterns = to_patterns(sample, np.float32)
    centred = patterns - patterns.mean(axis=0, dtype=float)
    count, width = centred.shape
    variance = (float(np.vdot(centred, centred)) / centred.size) or 1.0
    spare = np.bincount(labels)[labels] > 1
    if not spare.any() or np.ptp(labels) == 0:
        return FEW_RIDGE * variance, 0.0
    if count <= width:
        values, vectors = np.linalg.eigh(centred @ centred.T)
        vectors *= np.sqrt(np.maximum(values, 0))
    else:
        values, vectors = np.linalg.eigh(centred.T @ centred)
        vectors = centred @ vectors
    present = np.unique(labels, return_inverse=True)[1]
    targets = one_hot(present, present.max() + 1).astype(float)
    deviations = targets - targets.mean(axis=0)
    projections, squares = vectors.T @ deviations, vectors**2

    def loss(ridge: float) -> float:
        shrink = 1 / (values + ridge * width)
        residuals = deviations - vectors @ (shrink[:, None] * projections)
        scores = targets - residuals / (1 - 1 / count - squares @ shrink)[:, None]
        # A score beyond its target is no mistake.
        errors = np.maximum((targets - scores) * (2 * targets - 1), 0)
        missed = count <= TINY and ((targets - residuals).argmax(axis=1) != present).any()
        return float(np.mean(errors[spare] ** 2)) + 1000 * bool(missed)

    least, ridge = min((loss(ridge), ridge) for ridge in (RIDGES * variance).tolist())
    return ridge, least


def solve_ridge(
    features: Features, labels: Array, ridge: float, rows: Array, listener: Listener
) -> tuple[Layer, Probe]:
    """Return the output units, and a probe of the examples in `rows`.

    The equations are solved on their smaller side, M by M or F by F.
    """
    count, width, names = len(features), features.width, int(labels.max()) + 1
    shares = np.bincount(labels) / count
    if count <= width:
        every = to_patterns(features.all(), np.float32)
        probed, mean = every[rows], every.mean(axis=0, dtype=float)
        centred = every - mean
        # Centring leaves the matrix singular along the vector of ones, which is the bias's
        # direction. That eigenvalue is lifted for the inverse, and then taken out of it.
        gram = centred @ centred.T
        penalty = _add_penalty(gram, ridge * width)
        lift = gram.trace() / count
        inverse = np.linalg.inv(gram + lift / count) - 1 / (count * (lift + penalty))
        targets = one_hot(labels, names)
        dual, products = inverse @ targets, centred.T @ targets
        weights, residuals = centred.T @ dual, penalty * dual[rows]
        complement = penalty * inverse[np.ix_(rows, rows)]
    else:
        probed = to_patterns(features[rows], np.float32)
        gram, products, mean = _moments(features, labels, probed.mean(axis=0), listener)
        _add_penalty(gram, ridge * width)
        centred = probed - mean
        solved = np.linalg.solve(gram, np.hstack([products, centred.T]))
        weights = solved[:, :names]
        residuals = one_hot(labels[rows], names) - shares - centred @ weights
        complement = np.eye(len(rows)) - 1 / count - centred @ solved[:, names:]
    layer = Layer(weights.T.astype(np.float32), bias=(shares - mean @ weights).astype(np.float32))
    centres = np.ascontiguousarray((products / np.bincount(labels)).T + mean, np.float32)
    return layer, Probe(probed, labels[rows], residuals, complement, centres)


def nearest_mean(features: Features, labels: Array) -> Layer:
    """Return linear units that name the nearest mean.

    That is the Hebb rule, averaged over each name's examples, with a bias of -|w|^2 / 2 for each.
    """
    counts = np.bincount(labels)
    means = np.zeros((len(counts), features.width))
    for part in blocks(len(features), max(means.shape)):
        block = to_patterns(features[part], np.float32)
        means += (one_hot(labels[part], len(counts)) / counts).T @ block
    centre = means.mean(axis=0)
    means -= centre
    sizes = squared_lengths(means)
    scale = float(sizes.mean()) or 1.0
    return Layer(means / scale, bias=0.5 - (means @ centre + sizes / 2) / scale)


def _add_penalty(gram: Array, penalty: float) -> float:
    """Add the penalty to the diagonal, but no less than float32 features can resolve."""
    penalty = max(penalty, 1e-6 * float(gram.diagonal().mean()), 1e-12)
    gram[np.diag_indices_from(gram)] += penalty
    return penalty


def _moments(
    features: Features, labels: Array, guess: Array, listener: Listener
) -> tuple[Array, Array, Array]:
    """Return H^T H and H^T T of the centred features, and their mean, a block at a time.

    Subtracting a `guess` of the mean first keeps float32 products accurate.
    """
    count, width, counts = len(features), len(guess), np.bincount(labels)
    gram, products = np.zeros((width, width)), np.zeros((width, len(counts)))
    square = np.empty((width, width), np.float32)
    for part in blocks(count, max(width, len(counts)), max(2**22, 6000 * width)):
        block = to_patterns(features[part], np.float32) - guess
        gram += np.matmul(block.T, block, out=square)
        products += block.T @ one_hot(labels[part], len(counts))
        listener.progress("Solving", part.stop, count + 1)
    offset = products.sum(axis=1) / count
    for part in blocks(width, width):
        gram[part] -= count * np.outer(offset[part], offset)
    return gram, products - np.outer(offset, counts), guess + offset
