"""Add, detect and remove salt-and-pepper noise, which the commands call speckle.

Removal needs no stored picture, so it also works on a photo that the model has never seen.
"""

import numpy as np

from perceptron_cli.core.patterns import Array, blocks, pure
from perceptron_cli.core.pixels import is_colour, planes

# A picture is noisy if more than this share is isolated black or white. Clean ones have a few.
MIN_ISOLATED_SHARE = 0.005
# A pixel's neighbourhood is the 3x3 window around it.
WINDOW_PIXELS = 9
# With this many black pixels in a window, or this many white, they are likely part of a drawing.
SOLID_PIXELS = 6


def speckle(
    cues: Array, fraction: float, ends: tuple[Array, Array], rng: "np.random.Generator"
) -> Array:
    """Set a fraction of the values to one of their two `ends`, such as black and white."""
    damaged = cues.astype(np.result_type(cues, *ends))
    for part in blocks(len(cues), cues[0].size):
        draws = rng.random(cues[part].shape[:3], np.float32)
        if is_colour(cues):
            # The three channels of a pixel share one draw.
            draws = draws[..., None]
        np.copyto(damaged[part], ends[0], where=draws < fraction)
        np.copyto(damaged[part], ends[1], where=draws < fraction / 2)
    return damaged


def speckled(pictures: Array) -> Array:
    """Mark the pictures that have many black or white pixels with no neighbour like them."""
    pictures = planes(pictures)
    equal_in_window = (_windows(pictures) == pictures).sum(axis=0, dtype=np.uint8)
    isolated = pure(pictures) & (equal_in_window == 1)
    return np.asarray(isolated.mean(axis=(1, 2)) > MIN_ISOLATED_SHARE)


def despeckled(pictures: Array) -> Array:
    """Apply a switching median filter, which replaces only pure black and white pixels.

    Each becomes the median of the pixels in its window that are neither black nor white.
    Where black or white belongs to the picture, as in a drawing, it is the median of them all.
    """
    if is_colour(pictures):
        channels = np.moveaxis(pictures, 3, 0)
        return np.stack([despeckled(channel) for channel in channels], axis=3)
    ordered = np.sort(_windows(pictures), axis=0)
    black = (ordered == 0).sum(axis=0)
    white = (ordered == 255).sum(axis=0)
    solid = np.maximum(black, white) >= SOLID_PIXELS
    no_greys = black + white == WINDOW_PIXELS

    # In sorted order, the greys lie between the black pixels and the white ones.
    first_grey = black
    last_grey = WINDOW_PIXELS - 1 - white
    rank = np.where(solid | no_greys, WINDOW_PIXELS // 2, (first_grey + last_grey) // 2)
    medians = np.take_along_axis(ordered, rank[None], axis=0)[0]
    return np.where(pure(pictures), medians, pictures)


def _windows(pictures: Array) -> Array:
    """Return each pixel and the eight around it, (9, M, H, W)."""
    _, height, width = pictures.shape
    padded = np.pad(pictures, ((0, 0), (1, 1), (1, 1)), "edge")
    return np.array([padded[:, y : y + height, x : x + width] for y, x in np.ndindex(3, 3)])
