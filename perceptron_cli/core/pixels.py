"""Pictures as arrays: grey (M, H, W) or colour (M, H, W, 3), in 256 levels."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks

GREY = (0.2989, 0.5870, 0.1140, 0)
RECOGNISER_PIXELS = 2600  # enough for the patch layer, and quick
Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture


def grey(pictures: Array) -> Array:
    """Return 0.2989 R + 0.5870 G + 0.1140 B. Anything but colour pictures passes unchanged."""
    if pictures.ndim < 4:
        return pictures
    from PIL import Image

    greys = np.empty(pictures.shape[:3], np.uint8)
    for part in blocks(len(pictures), pictures[0].size):
        sheet = Image.fromarray(pictures[part].reshape(-1, *pictures.shape[2:]))
        greys[part] = np.asarray(sheet.convert("L", GREY)).reshape(-1, *greys.shape[1:])
    return greys


def coloured(pictures: Array) -> Array:
    """Return pictures with three channels, which are equal if the pictures were grey."""
    return pictures if pictures.ndim == 4 else np.repeat(pictures[..., None], 3, axis=3)


def planes(pictures: Array) -> Array:
    """Return colour pictures as grey ones (M, H, 3 W), with their three planes side by side."""
    return pictures if pictures.ndim < 4 else np.concatenate(np.moveaxis(pictures, 3, 0), axis=2)


def stacked(pictures: Sequence[Array]) -> Array:
    """Return pictures of one size as one array, which is in colour if any of them has colour."""
    if any(picture.ndim == 3 and (picture != picture[..., :1]).any() for picture in pictures):
        return np.array([coloured(picture[None])[0] for picture in pictures])
    return np.array([picture[..., 0] if picture.ndim == 3 else picture for picture in pictures])


def resized(pictures: Array, shape: Shape, box: Box = (0, 0, 1, 1)) -> Array:
    """Stretch a part of each picture, by default all of it, to the height and width of `shape`."""
    height, width = pictures.shape[1:3]
    if (height, width) == shape[:2] and box == (0, 0, 1, 1):
        return pictures
    from PIL import Image

    size, bilinear = (shape[1], shape[0]), Image.Resampling.BILINEAR
    corners = box[0] * width, box[1] * height, box[2] * width, box[3] * height
    images = map(Image.fromarray, pictures)
    return np.array([image.resize(size, bilinear, corners, reducing_gap=3) for image in images])


def shrunk(shape: Shape, pixels: int) -> Shape:
    """Return (H, W), made smaller in proportion if it has more than that many pixels."""
    scale = min(1, (pixels / (shape[0] * shape[1])) ** 0.5)
    return tuple(max(1, min(pixels, int(side * scale + 1e-9))) for side in shape[:2])
