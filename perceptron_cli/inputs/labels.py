"""Labels, which number the names from 0: as targets, as weights, and for sampling rows."""

import numpy as np

from perceptron_cli.core.patterns import Array

LEAST_SAMPLED = 20  # examples of each name, so that a sample says something of the rare ones


def one_hot(labels: Array, names: int) -> Array:
    """Return targets (M, C) that are true for each example's own name."""
    return np.asarray(labels[:, None] == np.arange(names))


def balancing_weights(labels: Array) -> Array:
    """Return a weight for each example, such that each name's weights add up to 1."""
    return np.asarray(1 / np.bincount(labels)[labels])


def ranks_within_name(labels: Array, order: Array) -> Array:
    """Return each row's place among the rows of its name, when all are taken in this order."""
    by_name = order[np.argsort(labels[order], kind="stable")]
    counts = np.bincount(labels)
    starts = np.cumsum(counts) - counts
    ranks = np.empty(len(labels), int)
    ranks[by_name] = np.arange(len(labels)) - np.repeat(starts, counts)
    return ranks


def draw_rows(labels: Array, quotas: Array, rng: "np.random.Generator") -> Array:
    """Return `quotas[name]` random rows of each name, in rising order."""
    ranks = ranks_within_name(labels, rng.permutation(len(labels)))
    return np.flatnonzero(ranks < quotas[labels])


def stratified_sample(labels: Array, size: int, rng: "np.random.Generator") -> Array:
    """Return about `size` rows, of each name in proportion, and of small names all."""
    if len(labels) <= size:
        return np.arange(len(labels))
    counts = np.bincount(labels)
    quotas = np.clip(counts * size // len(labels), LEAST_SAMPLED, counts)
    # Where there are very many small names, only some of them fit.
    names = rng.permutation(len(counts))
    quotas[names[np.cumsum(quotas[names]) > 1.5 * size]] = 0
    return draw_rows(labels, quotas, rng)
