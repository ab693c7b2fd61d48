"""Marks on a plain ground, such as handwriting on paper."""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import grey

PLAIN = 0.15  # of the strongest ink: what is nearer than this to the ground is ground


def are_marks(pictures: Array) -> bool:
    """Say whether most of the pictures are mostly plain ground, or all ground and ink."""
    ink = np.abs(ink_of(grey(pictures[:: len(pictures) // 50 + 1])))
    ink /= ink.max(axis=(1, 2), keepdims=True) + 1e-6
    levels = grey(pictures[:: len(pictures) // 50 + 1]).astype(np.float32)
    low, high = levels.min(axis=(1, 2), keepdims=True), levels.max(axis=(1, 2), keepdims=True)
    two_tone = np.minimum(levels - low, high - levels) <= PLAIN * (high - low)
    shares = np.maximum((ink < PLAIN).mean(axis=(1, 2)) - 0.6, two_tone.mean(axis=(1, 2)) - 0.85)
    return bool(np.median(shares) > 0)


def ink_of(pictures: Array) -> Array:
    """Return grey pictures (M, H, W) less the plane that best fits each one's border."""
    y, x = np.mgrid[: pictures.shape[1], : pictures.shape[2]]
    plane = np.stack([np.ones_like(x), y, x], axis=-1).astype(np.float32)
    border = (y == 0) | (x == 0) | (y == y.max()) | (x == x.max())
    slopes = pictures[:, border] @ np.linalg.pinv(plane[border]).T
    return np.asarray(pictures - np.tensordot(slopes, plane, (1, 2)))
