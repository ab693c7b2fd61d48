"""Guess, from a cue alone, which of its pixels may be covered or speckled."""

from collections.abc import Iterator

import numpy as np

from perceptron_cli.core.patterns import Array, pure

EVEN = 4  # grey levels by which a plain cover may vary
RINGING = 16  # ...and by which JPEG may disturb it near its edge


def visible_parts(cue: Array) -> Iterator[Array]:
    """Yield masks (H, W) of what may be undamaged, the whole cue first."""
    yield np.ones(cue.shape, bool)
    seen = set()
    for hidden in _hidden_parts(cue):
        if 0.002 < hidden.mean() < 0.85 and hidden.tobytes() not in seen:
            seen.add(hidden.tobytes())
            yield ~hidden


def _hidden_parts(cue: Array) -> Iterator[Array]:
    extreme = pure(cue)
    yield extreme

    side = max(1, min(cue.shape) // 12)
    lowest = _sweep(cue, side, np.minimum)
    even = _sweep(cue, side, np.maximum) - lowest <= EVEN
    areas = np.bincount(lowest[even], minlength=1)
    for _ in range(3):  # all the even squares of one of the commonest greys
        level = int(areas.argmax())
        if areas[level] > 2 * side:
            squares = _sweep(np.pad(even & _near(lowest, level, EVEN), side - 1), side, np.maximum)
            yield _grown(_grown(squares, 7) & _near(cue, level, RINGING), 1)
        areas[max(0, level - EVEN) : level + EVEN + 1] = 0

    # A cover of the paper's own colour shows only as blank rows or columns.
    yield (np.ptp(cue, axis=1) <= RINGING)[:, None] | (np.ptp(cue, axis=0) <= RINGING)

    levels = np.bincount(cue[~extreme], minlength=1)
    if extreme.mean() > 0.02 and levels.max() > 0.1 * levels.sum():  # a cover under speckle
        yield extreme | (cue == levels.argmax())


def _near(picture: Array, level: int, distance: int) -> Array:
    return np.asarray(np.abs(picture.astype(np.int16) - level) <= distance)


def _grown(mask: Array, pixels: int) -> Array:
    return _sweep(np.pad(mask, pixels), 2 * pixels + 1, np.maximum)


def _sweep(plane: Array, side: int, combine: np.ufunc) -> Array:
    """Combine the values in every side-by-side square."""
    for _ in range(2):
        length = len(plane) - side + 1
        plane = combine.reduce([plane[start : start + length] for start in range(side)]).T
    return plane
