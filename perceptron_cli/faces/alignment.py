"""Cut a face out of a photo, turned and scaled so that its landmarks lie where SFace wants them."""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.faces import FACE_SIDE

# The eyes, the tip of the nose and the corners of the mouth in a straightened face, as (x, y).
TEMPLATE = np.array(
    [(38.29, 51.70), (73.53, 51.50), (56.03, 71.74), (41.55, 92.37), (70.73, 92.20)]
)


def similarity(points: Array, wanted: Array) -> Array:
    """Return the rotation, scaling and shift (2, 3) that best map points (P, 2) onto `wanted`.

    With points as complex numbers, this is the least-squares line w = a z + b.
    """
    z, w = points @ [1, 1j], wanted @ [1, 1j]
    centred = z - z.mean()
    a = np.vdot(centred, w - w.mean()) / np.vdot(centred, centred)
    b = w.mean() - a * z.mean()
    return np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag]])


def straightened(pixels: Array, landmarks: Array) -> Array:
    """Return the face (112, 112, 3) that has these landmarks (5, 2) in the photo (H, W, 3)."""
    return warped(pixels, similarity(landmarks, TEMPLATE), FACE_SIDE)


def warped(pixels: Array, transform: Array, side: int) -> Array:
    """Return a square of the photo under a similarity transform (2, 3), with black beyond it."""
    import cv2

    # Interpolation would skip the pixels of a large face. So that is cut out at a multiple of the
    # size, and then averaged down.
    scale = np.hypot(*transform[0, :2])
    factor = max(1, round(1 / scale))
    enlarged = factor * transform
    enlarged[:, 2] += (factor - 1) / 2  # Coordinates are those of the pixels' centres.
    large = cv2.warpAffine(pixels, enlarged, (factor * side, factor * side))
    return np.asarray(cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA))
