"""Normalise marks on a plain background, such as handwriting on paper.

Saved models apply `centred` and `softened` to every cue, so a change to a constant of theirs
changes the answers of those models.
"""

import numpy as np

from perceptron_cli.core.patterns import CACHED, Array, Shape, blocks, even_sample
from perceptron_cli.core.pixels import grey
from perceptron_cli.core.ruling import MEDIAN_TO_SIGMA, may_be_ruled, without_ruling
from perceptron_cli.core.threads import threaded_maths

# A pixel is background if its contrast is at most this share of the strongest ink's.
BACKGROUND_CONTRAST = 0.15
# Strokes cover little of a picture, so more than this share of a mark's picture is background.
MIN_BACKGROUND_SHARE = 0.7
# A picture with a shorter side than this, in pixels, is too coarse to move and scale.
MIN_MARK_SIDE = 8
# About this many pictures are enough to judge what kind a whole set is.
SAMPLE_SIZE = 50

# A page is blank unless its strongest ink has this contrast, in grey levels. Smudges have less.
MIN_INK_CONTRAST = 24
# The ink must also exceed this many standard deviations of the noise, which noise alone does not.
MIN_INK_SIGMAS = 6
# Taking this many standard deviations off every pixel removes nearly all of the paper's grain.
NOISE_FLOOR_SIGMAS = 3
# Only ink above this share of the strongest sets the size and centre, so that shadows do not.
STRONG_INK = 0.3
# This share of the ink at each end is left out of the mark's size, because it may be specks.
STRAY_INK = 0.004
# The mark's longer side fills this share of the result, as MNIST's 20 pixels in 28 do.
MARK_SHARE = 5 / 7
# A mark within this share of the right size is not scaled, because resampling would blur it.
SIZE_TOLERANCE = 0.1
# This keeps a blank page from dividing by zero.
EPSILON = 1e-6


def are_marks(pictures: Array) -> bool:
    """Say whether most of the pictures are mostly plain background."""
    foreground, _ = _subtract_background(grey(even_sample(pictures, SAMPLE_SIZE)))
    contrast = np.abs(foreground)
    background = contrast <= BACKGROUND_CONTRAST * contrast.max(axis=(1, 2), keepdims=True)
    mostly_background = background.mean(axis=(1, 2)) > MIN_BACKGROUND_SHARE
    return bool(mostly_background.mean() > 0.5) and min(contrast.shape[1:]) >= MIN_MARK_SIDE


def centred(pictures: Array, shape: Shape) -> Array:
    """Return each mark in white on black, at one size, with its centre of mass in the middle.

    pictures: (M, H, W) or (M, H, W, 3). Result: (M, *shape), in grey levels.
    Ruling counts as paper, and a blank page becomes all black.
    A mark that is already in this form hardly changes.
    """
    marks = np.empty((len(pictures), *shape), np.uint8)

    def fill(part: slice) -> None:
        ink, peak = _extract_ink(grey(pictures[part]))
        marks[part] = _scale_and_centre(ink, peak, shape)

    threaded_maths(fill, list(blocks(len(pictures), pictures[0].size, CACHED)))
    return marks


def softened(marks: Array) -> Array:
    """Blur marks with a 3x3 binomial kernel, so that resampled ones look like the others."""
    padded = np.pad(marks, ((0, 0), (1, 1), (1, 1))).astype(np.uint16)
    vertical = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
    both_ways = vertical[:, :, :-2] + 2 * vertical[:, :, 1:-1] + vertical[:, :, 2:]
    return np.asarray(both_ways // 16, np.uint8)


def _subtract_background(pictures: Array) -> tuple[Array, Array]:
    """Return the signed foreground (M, H, W), and the standard deviation (M,) of the noise.

    The background is the least-squares plane through the border, which allows for uneven light.
    """
    y, x = np.indices(pictures.shape[1:])
    basis = np.stack([np.ones_like(x), y, x], axis=-1).astype(np.float32)
    border = (y == 0) | (x == 0) | (y == y.max()) | (x == x.max())
    coefficients = pictures[:, border] @ np.linalg.pinv(basis[border]).T
    foreground = pictures - np.tensordot(coefficients, basis, (1, 2))

    border_residuals = np.sort(np.abs(foreground[:, border]), axis=1)
    median_residual = border_residuals[:, border_residuals.shape[1] // 2]
    return foreground, MEDIAN_TO_SIGMA * median_residual


def _extract_ink(pictures: Array) -> tuple[Array, Array]:
    """Return the ink (M, H, W), which is zero on the paper, and its peak (M,) in each picture."""
    ink, noise = _subtract_background(pictures)
    for index in np.flatnonzero(may_be_ruled(ink)):
        if (page := without_ruling(pictures[index], MIN_INK_CONTRAST)) is not None:
            ink[index], noise[index] = page

    # Ink may be darker or lighter than the paper. It lies on the side to which the values skew.
    third_moment = np.einsum("mij,mij->m", ink * ink, ink)
    ink *= np.sign(third_moment)[:, None, None]

    peak = ink.max(axis=(1, 2))
    blank = peak < np.maximum(MIN_INK_CONTRAST, MIN_INK_SIGMAS * noise)
    floor = np.where(blank, peak, NOISE_FLOOR_SIGMAS * noise)
    ink -= floor[:, None, None]
    np.maximum(ink, 0, out=ink)
    return ink, peak - floor


def _scale_and_centre(ink: Array, peak: Array, shape: Shape) -> Array:
    """Resample the ink (M, H, W) to `shape`, and stretch it to the full range of grey levels."""
    strong_ink = ink * (ink > STRONG_INK * peak[:, None, None])
    height, centre_y = _length_and_centre(strong_ink.sum(axis=2))
    width, centre_x = _length_and_centre(strong_ink.sum(axis=1))

    size = np.maximum(height, width)
    wanted_size = MARK_SHARE * min(shape)
    near_enough = np.abs(size - wanted_size) <= SIZE_TOLERANCE * wanted_size
    steps = np.where(near_enough, 1, size / wanted_size)

    row_weights = _resampling_weights(centre_y, steps, shape[0], ink.shape[1])
    column_weights = _resampling_weights(centre_x, steps, shape[1], ink.shape[2])
    marks = row_weights @ ink @ column_weights.swapaxes(1, 2)
    marks *= 255 / np.maximum(marks.max(axis=(1, 2), keepdims=True), EPSILON)
    return np.asarray(np.rint(marks))


def _length_and_centre(projections: Array) -> tuple[Array, Array]:
    """Return the length (M,) and the centre of mass (M,) of ink projected onto one axis (M, L)."""
    shares = projections / np.maximum(projections.sum(axis=1, keepdims=True), EPSILON)
    share_up_to = np.cumsum(shares, axis=1)
    share_before = share_up_to - shares
    inside = (share_up_to > STRAY_INK) & (share_before < 1 - STRAY_INK)
    lengths = np.maximum(inside.sum(axis=1), 1)
    centres = shares @ np.arange(projections.shape[1], dtype=np.float32)
    return lengths, centres


def _resampling_weights(centres: Array, steps: Array, new_length: int, old_length: int) -> Array:
    """Return the weights (M, new_length, old_length) of a triangle filter along one axis.

    `centres` (M,) are the old positions that move to the middle.
    `steps` (M,) are the distances between new pixels, measured in old pixels.
    """
    starts = centres - steps * (new_length - 1) / 2
    # A mark that is not scaled moves by whole pixels, so that it stays sharp.
    starts = np.where(steps == 1, np.rint(starts), starts)
    positions = (starts[:, None] + steps[:, None] * np.arange(new_length)).astype(np.float32)
    # The filter widens when it shrinks a mark, so that thin strokes do not fall between samples.
    radii = np.maximum(steps, 1).astype(np.float32)

    # weight = max(0, 1 - distance / radius), computed in place for speed.
    weights = np.abs(positions[:, :, None] - np.arange(old_length, dtype=np.float32))
    weights /= -radii[:, None, None]
    weights += 1
    return np.asarray(np.maximum(weights, 0, out=weights))
