"""Pictures as uint8 arrays: grey (M, H, W) or colour (M, H, W, 3).

Pillow is imported only where it is needed, so that work on tables does not wait for it.
"""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks

# The BT.601 luma weights of red, green and blue, and then an offset, as Pillow takes them.
GREY = (0.2989, 0.5870, 0.1140, 0)
# A recogniser's pictures shrink to about 51 by 51, which is enough for the patch layer, and quick.
RECOGNISER_PIXELS = 2600
# Pillow first shrinks by fast box averaging, to no less than this many times the final size. From
# 3 on, the result is hard to tell from resampling all the way.
REDUCING_GAP = 3

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture
WHOLE_PICTURE: Box = (0, 0, 1, 1)


def is_colour(pictures: Array) -> bool:
    return pictures.ndim == 4


def grey(pictures: Array) -> Array:
    """Return 0.2989 R + 0.5870 G + 0.1140 B. Anything but colour pictures passes unchanged."""
    if not is_colour(pictures):
        return pictures
    from PIL import Image

    count, height, width, channels = pictures.shape
    greys = np.empty((count, height, width), np.uint8)
    for part in blocks(count, pictures[0].size):
        # Stacked into one tall image, many pictures take a single call to Pillow.
        tall_image = Image.fromarray(pictures[part].reshape(-1, width, channels))
        greys[part] = np.asarray(tall_image.convert("L", GREY)).reshape(-1, height, width)
    return greys


def coloured(pictures: Array) -> Array:
    """Return pictures with three channels, which are equal if the pictures were grey."""
    return pictures if is_colour(pictures) else np.repeat(pictures[..., None], 3, axis=3)


def planes(pictures: Array) -> Array:
    """Return colour pictures as grey ones (M, H, 3 W), with their three channels side by side."""
    if not is_colour(pictures):
        return pictures
    channels = np.moveaxis(pictures, 3, 0)
    return np.concatenate(channels, axis=2)


def stacked(pictures: Sequence[Array]) -> Array:
    """Return pictures of one size as one array, which is in colour if any of them has colour."""
    if any(_has_colour(picture) for picture in pictures):
        return np.array([coloured(picture[None])[0] for picture in pictures])
    return np.array([picture[..., 0] if picture.ndim == 3 else picture for picture in pictures])


def _has_colour(picture: Array) -> bool:
    """Say whether one picture has channels, and they differ somewhere."""
    return picture.ndim == 3 and bool((picture != picture[..., :1]).any())


def resized(pictures: Array, shape: Shape, box: Box = WHOLE_PICTURE) -> Array:
    """Stretch a part of each picture, by default all of it, to the height and width of `shape`."""
    height, width = pictures.shape[1:3]
    if (height, width) == shape[:2] and box == WHOLE_PICTURE:
        return pictures
    from PIL import Image

    left, top, right, bottom = box
    box_in_pixels = (left * width, top * height, right * width, bottom * height)
    new_height, new_width = shape[:2]
    images = [
        Image.fromarray(picture).resize(
            (new_width, new_height),
            resample=Image.Resampling.BILINEAR,
            box=box_in_pixels,
            reducing_gap=REDUCING_GAP,
        )
        for picture in pictures
    ]
    return np.array(images)


def shrunk(shape: Shape, pixels: int) -> Shape:
    """Return (H, W), made smaller in proportion if it has more than that many pixels."""
    height, width = shape[:2]
    scale = min(1, (pixels / (height * width)) ** 0.5)

    def scaled(side: int) -> int:
        length = int(side * scale + 1e-9)  # A whole number must not round down to the one below.
        # A very thin picture keeps one pixel across, so its long side needs a limit of its own.
        return max(1, min(pixels, length))

    return scaled(height), scaled(width)
