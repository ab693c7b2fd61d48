"""Propose occlusion masks: guess, from a cue alone, which pixels may be covered or noisy.

A guess need not be right. The matcher tries each one, and keeps the one that fits best.
"""

from collections.abc import Iterator

import numpy as np

from perceptron_cli.core.patterns import Array, pure

# A mask may hide at most this share of the cue. So little of a stranger can match by chance.
MAX_HIDDEN_SHARE = 0.85
# An occluder of one colour may vary by this many grey levels, from grain or compression.
FLAT_TOLERANCE = 4
# Near the occluder's edge, JPEG ringing may disturb it by this many grey levels.
RINGING_TOLERANCE = 16
# Ringing stays within one 8x8 JPEG block, so it reaches at most this many pixels.
RINGING_REACH = 7
# A flat window is the cue's shorter side divided by this. Smaller ones are common in any photo.
FLAT_WINDOWS_PER_SIDE = 12
# A flat region needs enough windows to stretch this many window sides. Less is part of the picture.
MIN_FLAT_LENGTH = 2
# So many flat grey levels are tried, because a drawing's background and fill may be commoner.
FLAT_LEVELS = 3
# With a smaller share of pure black and white, a cue has no salt-and-pepper noise to speak of.
MIN_NOISE_SHARE = 0.02


def visible_parts(cue: Array) -> Iterator[Array]:
    """Yield distinct masks (H, W) of the pixels that may be undamaged, the whole cue first."""
    nothing_hidden = np.zeros(cue.shape, bool)
    yield ~nothing_hidden
    tried = {nothing_hidden.tobytes()}
    for hidden in _occlusion_guesses(cue):
        if hidden.mean() < MAX_HIDDEN_SHARE and hidden.tobytes() not in tried:
            tried.add(hidden.tobytes())
            yield ~hidden


def _occlusion_guesses(cue: Array) -> Iterator[Array]:
    """Yield masks (H, W) of the pixels that may be damaged."""
    yield from _flat_regions(cue)
    yield _blank_rows_and_columns(cue)
    # Salt-and-pepper noise and clipped highlights are pure black or white.
    saturated = pure(cue)
    if MIN_NOISE_SHARE < saturated.mean() < 1:
        # An occluder under that noise has no flat window, but its grey is still the commonest.
        commonest_level = np.bincount(cue[~saturated]).argmax()
        yield saturated | (cue == commonest_level)


def _flat_regions(cue: Array) -> Iterator[Array]:
    """Yield the region that is flat at each of the commonest grey levels."""
    side = max(1, min(cue.shape) // FLAT_WINDOWS_PER_SIDE)
    darkest = _filter_windows(cue, side, np.minimum)
    lightest = _filter_windows(cue, side, np.maximum)
    is_flat = lightest - darkest <= FLAT_TOLERANCE
    histogram = np.bincount(darkest[is_flat], minlength=1)

    for _ in range(FLAT_LEVELS):
        if histogram.max() <= MIN_FLAT_LENGTH * side:
            return
        level = int(histogram.argmax())
        windows = is_flat & _is_near(darkest, level, FLAT_TOLERANCE)
        # This turns a flag for each window into a flag for each pixel that lies in one.
        region = _filter_windows(np.pad(windows, side - 1), side, np.maximum)
        with_ringing = _dilate(region, RINGING_REACH) & _is_near(cue, level, RINGING_TOLERANCE)
        # Resizing blends the occluder's outermost pixels with the picture.
        yield _dilate(with_ringing, 1)
        histogram[max(0, level - FLAT_TOLERANCE) : level + FLAT_TOLERANCE + 1] = 0


def _blank_rows_and_columns(cue: Array) -> Array:
    """Find an occluder of the background's own colour, which shows only as blank bands."""
    blank_rows = np.ptp(cue, axis=1) <= RINGING_TOLERANCE
    blank_columns = np.ptp(cue, axis=0) <= RINGING_TOLERANCE
    return np.asarray(blank_rows[:, None] | blank_columns)


def _is_near(picture: Array, level: int, tolerance: int) -> Array:
    return np.asarray(np.abs(picture.astype(np.int16) - level) <= tolerance)


def _dilate(mask: Array, radius: int) -> Array:
    return _filter_windows(np.pad(mask, radius), 2 * radius + 1, np.maximum)


def _filter_windows(plane: Array, side: int, combine: np.ufunc) -> Array:
    """Return the minimum or maximum of each square window, (H - side + 1, W - side + 1)."""
    # The filter is separable. Each pass runs down the columns, and transposes its result.
    for _ in range(2):
        length = len(plane) - side + 1
        shifted_copies = [plane[start : start + length] for start in range(side)]
        plane = combine.reduce(shifted_copies).T
    return plane
