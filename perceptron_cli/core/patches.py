"""The maths of a patch layer: cutting out patches, learning filters, and pooling.

It is the single-layer network of Coates, Lee and Ng (2011), with k-means filters.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from perceptron_cli.core.patterns import Array, unit_rows

SIDE = 5  # of a patch, in pixels
K_MEANS_ROUNDS = 5
WHITENING_FLOOR = 0.1  # It is added to each variance, so that whitening does not amplify noise.


class Patches(NamedTuple):
    """The patch around each pixel of M pictures. A patch has D = SIDE^2 x channels values."""

    centred: Array  # (M, D, H * W): each patch less its mean
    means: Array  # (M, H * W)
    variances: Array  # (M, H * W)


def extract_patches(pictures: Array) -> Patches:
    """Return the patches of grey or colour pictures, whose edges are repeated outwards."""
    count, height, width = pictures.shape[:3]
    reach = SIDE // 2
    rows = np.arange(-reach, height + reach).clip(0, height - 1)
    columns = np.arange(-reach, width + reach).clip(0, width - 1)
    planes = pictures.reshape(count, height, width, -1).transpose(0, 3, 1, 2)
    padded = planes[:, :, rows][..., columns].astype(np.float32, order="C")
    windows = sliding_window_view(padded, (height, width), axis=(2, 3))
    patches = np.array(windows, order="C").reshape(count, -1, height * width)

    size = patches.shape[1]
    means = np.full(size, 1 / size, np.float32) @ patches
    patches -= means[:, None]
    variances = np.einsum("mkp,mkp->mp", patches, patches) / size
    return Patches(patches, means, variances)


def learn_filters(patches: Array, count: int, rng: "np.random.Generator") -> Array:
    """Return filters (count, D), by spherical k-means on whitened patches (P, D).

    A filter and its negative count as one centre. The whitening is folded into the filters.
    """
    variances, axes = np.linalg.eigh(patches.T @ patches / len(patches))
    whitening = (axes / np.sqrt(variances + WHITENING_FLOOR)) @ axes.T
    whitened = patches @ whitening

    centres = unit_rows(rng.standard_normal((count, patches.shape[1]), np.float32))
    responses, strengths = np.empty((2, count, len(patches)), np.float32)
    for _ in range(K_MEANS_ROUNDS):
        np.matmul(centres, whitened.T, out=responses)
        np.abs(responses, out=strengths)
        responses *= strengths == strengths.max(axis=0)  # A patch moves only its nearest centre.
        centres = unit_rows(centres + responses @ whitened)
    return np.asarray(centres @ whitening)


def pool(maps: Array, height: int, width: int, grid: int) -> Array:
    """Average maps (M, C, H * W) onto a grid, (M, C, grid * grid), with Gaussian weights."""
    down = _pooling_weights(height, grid) @ maps.reshape(-1, height, width)
    across = down.reshape(-1, width) @ _pooling_weights(width, grid).T
    return np.asarray(across.reshape(*maps.shape[:2], grid * grid))


@lru_cache
def _pooling_weights(length: int, grid: int) -> Array:
    """Return (grid, length) Gaussian weights, with a sigma of half a cell."""
    positions = (np.arange(length) + 0.5) * grid / length - 0.5
    exponents = -2 * (positions - np.arange(grid)[:, None]) ** 2
    # The far tails are held at e^-20, because subnormal floats are very slow.
    weights = np.exp(np.maximum(exponents - exponents.max(axis=1, keepdims=True), -20))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
