"""Find thin, straight, nearly horizontal lines that run from edge to edge of a picture.

This is a Hough transform on a few vertical strips. A candidate line scores the contrast of its
weakest strip, so a stroke that stops short of an edge scores nothing.
"""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array

# Averaging within so many strips suppresses noise, and hardly smears a tilted line.
STRIPS = 16
# The steepest line rises by this much for each pixel across, which is about 8.5 degrees.
MAX_SLOPE = 0.15
# Perspective lets lines differ in slope from the clearest one by this much, about 2 degrees.
MAX_SLOPE_SPREAD = 0.035
# This penalty on slope is too small to decide anything but a tie.
TIE_BREAK = 1e-3
# A line is at most this share of the picture's shorter side thick. A thicker one is a stroke.
MAX_THICKNESS = 1 / 16
# A line that is fainter than this, in grey levels, does not disturb the reading of a mark.
MIN_LINE_CONTRAST = 6
# A line's cross-section is this quantile along it, so ink may lie on two thirds of its length.
PROFILE_QUANTILE = 1 / 3
# A thin, tilted line shows its full contrast only where it covers a whole pixel. This quantile
# along it finds those places, and still passes over the strokes that cross it.
CORE_QUANTILE = 0.75
# The path of a line is accurate to one pixel, and one more for every so many pixels of its length.
LENGTH_PER_PIXEL_OF_ERROR = 200
# A line's blurred flank ends where it has fallen to this share of the line's contrast.
FLANK_CONTRAST = 0.1


class Line(NamedTuple):
    """A band of B rows that follows a line across a picture of width W."""

    rows: Array  # (B, W): the band's rows in each column, which may lie outside the picture
    profile: Array  # (B,): the line's signed contrast in each of those rows
    contrast: float  # the unsigned contrast of the line's core
    interior: bool  # whether paper shows on both sides of it, all the way across


def _strip_means(foreground: Array) -> Array:
    """Average each row of (..., H, W) within each strip, which gives (..., H, STRIPS)."""
    bounds = np.linspace(0, foreground.shape[-1], STRIPS + 1).astype(int)
    return np.asarray(np.add.reduceat(foreground, bounds[:-1], axis=-1) / np.diff(bounds))


def horizontal_lines(foreground: Array, noise: float) -> list[Line]:
    """Return the lines in a picture (H, W) from which the background has been subtracted."""
    height, width = foreground.shape
    # From one slope to the next, the ends of a line move by half a pixel.
    steepest = int(MAX_SLOPE * width)
    slopes = np.arange(-steepest, steepest + 1) / width
    # A tilted line may cut a corner, so that its middle lies above or below the picture.
    middles = np.arange(-steepest // 2, height + steepest // 2)
    strip_centres = (np.arange(STRIPS) + 0.5) * width / STRIPS - width / 2
    rises = np.rint(strip_centres[:, None] * slopes).astype(int)
    rows = middles + rises[:, :, None]  # (STRIPS, slopes, middles)
    inside = (rows >= 0) & (rows < height)

    strips = np.abs(_strip_means(foreground)).astype(np.float32)
    places = rows.clip(0, height - 1), np.arange(STRIPS)[:, None, None]
    # Smoothing gives a thick line a single ridge, along its middle.
    padded = np.pad(strips, ((1, 1), (0, 0)), "edge")
    samples = (padded[:-2] + 2 * strips + padded[2:])[places]
    # A thin line may miss a candidate by a row, or have left the picture at its first or last row.
    tolerant = _dilate_rows(strips)[1:-1]
    tolerant[[0, -1]] = np.inf
    weakest = np.where(inside, tolerant[places], np.inf).min(axis=0)
    present = weakest > max(MIN_LINE_CONTRAST, noise)
    # Among the candidates that are present, the sum is highest along the middle of a line.
    # The square root keeps a few strips of strong ink from pulling the line their way.
    scores = np.where(present, (np.sqrt(samples) * inside).sum(axis=0), 0)
    # Of candidates that fit equally well, the most level one wins.
    scores *= 1 - TIE_BREAK * np.abs(slopes)[:, None]
    full_length = scores * ((rows > 0) & (rows < height - 1)).all(axis=0)
    if not full_length.any():
        return []
    page_slope = slopes[full_length.max(axis=1).argmax()]
    scores[np.abs(slopes - page_slope) > MAX_SLOPE_SPREAD] = 0

    lines = []
    columns = np.arange(width) - (width - 1) / 2
    while scores.any():
        slope, middle = np.unravel_index(scores.argmax(), scores.shape)
        path = np.rint(middles[middle] + slopes[slope] * columns).astype(int)
        line, radius = _measure_line(foreground, path)
        if line is not None:
            lines.append(line)
        # Non-maximum suppression: drop every candidate that is this line over again.
        scores[:, np.abs(middles - middles[middle]) <= radius] = 0
    return lines


def _measure_line(foreground: Array, path: Array) -> tuple[Line | None, int]:
    """Measure the line whose row in each column is `path` (W,).

    Return the line, or None if it is too thick, and the number of rows it covers on either side.
    """
    height, width = foreground.shape
    max_thickness = int(MAX_THICKNESS * min(height, width))
    centre = max_thickness + 1
    rows = path + np.arange(-centre, centre + 1)[:, None]
    inside = (rows >= 0) & (rows < height)
    band = np.where(inside, foreground[rows.clip(0, height - 1), np.arange(width)], 0)
    band = band[:, inside[centre]]
    if not band.size:
        return None, 0

    sign = np.sign(np.median(band[centre]))
    profile = np.quantile(sign * band, PROFILE_QUANTILE, axis=1)
    # The core of a tilted line wanders between adjacent rows, so each column gives its strongest.
    core = (sign * band[centre - 1 : centre + 2]).max(axis=0)
    contrast = float(np.quantile(core, CORE_QUANTILE))

    first, last = _run_around(profile > profile[centre] / 2, centre)
    if profile[centre] <= 0 or contrast < MIN_LINE_CONTRAST:
        return None, 1
    if last - first >= max_thickness:
        return None, max_thickness
    interior = bool(inside[max(first - 1, 0) : last + 2].all())

    first, last = _run_around(profile > FLANK_CONTRAST * contrast, centre)
    profile = profile[first : last + 1] * contrast / profile[first : last + 1].max()
    path_error = 1 + width // LENGTH_PER_PIXEL_OF_ERROR
    if path[0] != path[-1]:
        # A tilted path is rounded to whole rows, which adds a pixel of error.
        path_error += 1
    for _ in range(path_error):
        profile = _dilate_rows(profile)
    offsets = np.arange(first - path_error, last + path_error + 1) - centre
    line = Line(path + offsets[:, None], sign * profile, contrast, interior)
    return line, max(centre - first, last - centre) + 1


def _dilate_rows(values: Array) -> Array:
    """Give each row the maximum of itself and its neighbours, and add a row at each end."""
    margin = np.zeros((2, *values.shape[1:]), values.dtype)
    padded = np.concatenate([margin, values, margin])
    return np.asarray(np.maximum.reduce([padded[:-2], padded[1:-1], padded[2:]]))


def _run_around(flags: Array, centre: int) -> tuple[int, int]:
    """Return the first and last index of the run of true flags that extends from `centre`."""
    first = last = centre
    while first > 0 and flags[first - 1]:
        first -= 1
    while last < len(flags) - 1 and flags[last + 1]:
        last += 1
    return first, last
