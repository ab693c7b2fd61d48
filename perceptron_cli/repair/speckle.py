"""Put speckle into cues, and take it out of a picture that is not a copy of a stored one."""

import numpy as np

from perceptron_cli.core.patterns import Array, blocks, pure
from perceptron_cli.core.pixels import planes


def speckle(
    cues: Array, fraction: float, ends: tuple[Array, Array], rng: "np.random.Generator"
) -> Array:
    """Set a fraction of the values to one of their two `ends`, such as black and white."""
    damaged = cues.astype(np.result_type(cues, *ends))
    for part in blocks(len(cues), cues[0].size):
        chance = rng.random(cues[part].shape[:3], np.float32)
        chance = chance[..., None] if cues.ndim == 4 else chance  # one for a pixel's three colours
        np.copyto(damaged[part], ends[0], where=chance < fraction)
        np.copyto(damaged[part], ends[1], where=chance < fraction / 2)
    return damaged


def speckled(pictures: Array) -> Array:
    """Mark the pictures that have many black or white pixels with no neighbour like them."""
    pictures = planes(pictures)
    alone = (_neighbourhoods(pictures) == pictures).sum(axis=0, dtype=np.uint8) == 1
    return np.asarray((alone & pure(pictures)).mean(axis=(1, 2)) > 0.005)


def despeckled(pictures: Array) -> Array:
    """Replace each pure black or white pixel by the median of its neighbours that are not pure.

    Where most of them are black or most are white, as in a drawing, it is the median of all.
    """
    if pictures.ndim == 4:
        return np.stack([despeckled(plane) for plane in np.moveaxis(pictures, 3, 0)], axis=3)
    ordered = np.sort(_neighbourhoods(pictures), axis=0)
    black, white = (ordered == 0).sum(axis=0), (ordered == 255).sum(axis=0)
    drawn = (np.maximum(black, white) > 5) | (black + white == 9)
    middle = np.where(drawn, 4, (8 + black - white) // 2)
    return np.where(pure(pictures), np.take_along_axis(ordered, middle[None], 0)[0], pictures)


def _neighbourhoods(pictures: Array) -> Array:
    """Return each pixel and the eight around it, (9, M, H, W)."""
    _, height, width = pictures.shape
    padded = np.pad(pictures, ((0, 0), (1, 1), (1, 1)), "edge")
    return np.array([padded[:, y : y + height, x : x + width] for y in range(3) for x in range(3)])
