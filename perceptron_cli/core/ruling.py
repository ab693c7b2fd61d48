"""Remove the ruling of lined or squared paper, and keep the mark that is written on it.

The strokes of a tightly cropped mark also run from edge to edge. Where lines could be either,
they are taken for strokes, and the picture is left alone.
"""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.lines import MIN_LINE_CONTRAST, STRIPS, Line, horizontal_lines
from perceptron_cli.core.patterns import Array

# In a picture with a shorter side than this, in pixels, a line is as thick as a stroke.
MIN_PAGE_SIDE = 32
# The paper is fitted to about this many pixels, which is plenty for six coefficients.
PAPER_SAMPLES = 2000
# Each round refits the paper to the half of the pixels that fitted best, which sheds lines and ink.
PAPER_ROUNDS = 4
# The standard deviation of Gaussian noise is about 1.5 times its median absolute value.
MEDIAN_TO_SIGMA = 1.5
# Grain is below this, in grey levels. A worse fit means that a mark fills the picture.
MAX_PAPER_NOISE = 20
# Printing and light vary along a line, so it may be this many times as strong as its profile.
LINE_VARIATION = 1.3
# Noise seldom exceeds this many standard deviations, so a pixel beyond that on a line is ink.
NOISE_SIGMAS = 3
# Noise alone does not reach this many standard deviations anywhere on a page.
MARK_SIGMAS = 6
# A line with less than this share of the ink's contrast was not drawn with the same pen.
FAINT_LINE = 0.6
# With no mark to compare with, lines are compared with a pen of this contrast, in grey levels.
TYPICAL_INK_CONTRAST = 160
# So many parallel lines inside a picture are ruling. An H, an E or an equals sign has fewer.
MANY_LINES = 3
# A mark below this share of the picture's shorter side is too small to own a stroke that long.
SMALL_MARK = 0.45
# Ink within this share of the shorter side from an edge suggests that the picture was cropped.
CROP_MARGIN = 0.1
# A mark touches a line if it comes within this many pixels of it.
TOUCHING = 2


class UnruledPage(NamedTuple):
    foreground: Array  # (H, W): the signed difference from the paper, without the ruling
    noise: float  # the standard deviation of the paper's grain


def may_be_ruled(foregrounds: Array) -> Array:
    """Mark the pictures (M, H, W) that have something at two opposite edges, as ruling has.

    This test is cheap, and spares most pictures the search for lines.
    """
    candidates = np.zeros(len(foregrounds), bool)
    if min(foregrounds.shape[1:]) < MIN_PAGE_SIDE:
        return candidates
    for turned in (foregrounds, foregrounds.swapaxes(1, 2)):
        strip_width = turned.shape[2] // STRIPS
        left, right = turned[:, :, :strip_width], turned[:, :, -strip_width:]
        at_left = np.ptp(left.mean(axis=2), axis=1) > MIN_LINE_CONTRAST
        at_right = np.ptp(right.mean(axis=2), axis=1) > MIN_LINE_CONTRAST
        candidates |= at_left & at_right
    return candidates


def without_ruling(picture: Array, min_ink_contrast: float) -> UnruledPage | None:
    """Return a grey picture (H, W) less its paper and ruling, or None if it has no ruling.

    Anything fainter than `min_ink_contrast`, in grey levels, does not count as a mark.
    """
    foreground = _subtract_paper(picture)
    noise = _noise(foreground)
    if noise > MAX_PAPER_NOISE:
        return None
    horizontal = horizontal_lines(foreground, noise)
    vertical = horizontal_lines(foreground.T, noise)
    if not any(line.interior for line in horizontal + vertical):
        return None

    # Where two lines cross, their contrasts add up.
    ruling = _draw(horizontal, foreground.shape) + _draw(vertical, foreground.T.shape).T
    on_line = ruling != 0
    if on_line.all():
        return None
    noise = _noise(foreground[~on_line])
    lowest = LINE_VARIATION * np.minimum(ruling, 0) - NOISE_SIGMAS * noise
    highest = LINE_VARIATION * np.maximum(ruling, 0) + NOISE_SIGMAS * noise
    erased = on_line & (foreground >= lowest) & (foreground <= highest)
    remainder = np.where(erased, 0, foreground)

    ink_sign = np.sign(np.vdot(remainder * remainder, remainder)) or 1
    ink = ink_sign * remainder
    # On a line, only what the line cannot account for is evidence of a mark.
    excess = foreground - np.clip(foreground, lowest, highest)
    peak = float(np.where(on_line, ink_sign * excess, ink).max())
    blank = peak < max(min_ink_contrast, MARK_SIGMAS * noise)
    if blank:
        is_ruled = _is_blank_ruled_page(horizontal, vertical)
        return UnruledPage(np.zeros_like(foreground), noise) if is_ruled else None
    if not _is_ruling_behind_mark(horizontal, vertical, ink > peak / 2, peak):
        return None

    # Ink on top of a line is darker than ink on paper, and must not set the mark's contrast.
    ink = np.minimum(ink, peak)
    widest_gap = max(len(line.profile) for line in horizontal + vertical)
    # A line can hide only as much ink as would give the pixel the value that it had.
    hidden_ink = ink_sign * foreground + np.maximum(-ink_sign * ruling, 0)
    ink = np.where(erased, np.minimum(_close_gaps(ink, widest_gap), hidden_ink), ink)
    return UnruledPage(ink_sign * ink, noise)


def _subtract_paper(picture: Array) -> Array:
    """Subtract a quadratic surface, fitted by least trimmed squares, from a picture (H, W).

    A fit to the border will not do here, because a line may lie along the border.
    """
    y = np.linspace(-1, 1, picture.shape[0], dtype=np.float32)[:, None]
    x = np.linspace(-1, 1, picture.shape[1], dtype=np.float32)
    terms = np.broadcast_arrays(np.ones_like(x), y, x, y * y, y * x, x * x)
    # Evenly spaced samples could fall in step with the ruling, so they are random but fixed.
    rows, columns = np.random.default_rng(0).integers(picture.shape, size=(PAPER_SAMPLES, 2)).T
    basis = np.stack([term[rows, columns] for term in terms], axis=1)
    levels = picture[rows, columns].astype(np.float32)

    inliers = np.ones(PAPER_SAMPLES, bool)
    for _ in range(PAPER_ROUNDS):
        coefficients = np.linalg.lstsq(basis[inliers], levels[inliers], rcond=None)[0]
        residuals = np.abs(levels - basis @ coefficients)
        inliers = residuals <= np.median(residuals)
    return np.asarray(picture - np.tensordot(coefficients, terms, 1))


def _noise(foreground: Array) -> float:
    """Return a robust standard deviation. Rounding to grey levels adds up to half a level."""
    return max(MEDIAN_TO_SIGMA * float(np.median(np.abs(foreground))), 0.5)


def _draw(lines: list[Line], shape: tuple[int, ...]) -> Array:
    """Return the signed contrast (H, W) that horizontal lines give to a page."""
    drawing = np.zeros(shape, np.float32)
    for line in lines:
        band_row, column = np.nonzero((line.rows >= 0) & (line.rows < shape[0]))
        drawing[line.rows[band_row, column], column] += line.profile[band_row]
    return drawing


def _most_parallel(horizontal: list[Line], vertical: list[Line]) -> int:
    """Count the interior lines in the direction that has more of them."""
    return max(sum(line.interior for line in lines) for lines in (horizontal, vertical))


def _is_blank_ruled_page(horizontal: list[Line], vertical: list[Line]) -> bool:
    """Say whether lines with nothing beside them are ruling. A single one is a 1 or a minus."""
    count = _most_parallel(horizontal, vertical)
    strongest = max(line.contrast for line in horizontal + vertical)
    faint = strongest < FAINT_LINE * TYPICAL_INK_CONTRAST
    return count >= MANY_LINES or (count > 1 and faint)


def _is_ruling_behind_mark(
    horizontal: list[Line], vertical: list[Line], mark: Array, ink_contrast: float
) -> bool:
    """Say whether lines are ruling, given the mask (H, W) of the ink that is not on them."""
    if _most_parallel(horizontal, vertical) >= MANY_LINES:
        return True
    if all(line.contrast < FAINT_LINE * ink_contrast for line in horizontal + vertical):
        return True

    # These are a few lines as dark as the ink. They can only be its strokes if they meet it.
    if not (_meets(horizontal, mark) or _meets(vertical, mark.T)):
        return True
    # If the rest of the mark comes close to an edge too, this is a tight crop.
    margin = int(CROP_MARGIN * min(mark.shape))
    if mark[margin:-margin, margin:-margin].sum() < mark.sum():
        return False
    # Writing stands between two horizontal lines, and may well touch them.
    if sum(line.interior for line in horizontal) > 1:
        return True
    # A single line may cross a small mark. In a large one it is a stroke, as in a dollar sign.
    size = max(np.ptp(places) + 1 for places in np.nonzero(mark))
    return bool(size < SMALL_MARK * min(mark.shape)) and _most_parallel(horizontal, vertical) == 1


def _meets(lines: list[Line], mark: Array) -> bool:
    """Say whether any horizontal line touches the rows that the mark (H, W) spans."""
    rows = np.flatnonzero(mark.any(axis=1))
    top, bottom = rows[0] - TOUCHING, rows[-1] + TOUCHING
    return any(line.rows.max() >= top and line.rows.min() <= bottom for line in lines)


def _close_gaps(ink: Array, gap: int) -> Array:
    """Rejoin strokes across gaps of up to `gap` pixels.

    This is the maximum of four morphological closings, with a straight structuring element that
    is vertical, horizontal or on either diagonal.
    """
    height, width = ink.shape
    padded = np.pad(ink, gap)
    closed = ink
    for step in ((1, 0), (0, 1), (1, 1), (1, -1)):
        dilated = padded
        for _ in range(gap):
            dilated = np.maximum(dilated, np.roll(dilated, step, (0, 1)))
        eroded = dilated
        for _ in range(gap):
            eroded = np.minimum(eroded, np.roll(eroded, np.negative(step), (0, 1)))
        closed = np.maximum(closed, eroded[gap : gap + height, gap : gap + width])
    return closed
