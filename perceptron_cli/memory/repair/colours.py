"""Tell a stored picture from one that has the same greys in other colours.

A grey network cannot see this difference, so it would take a green balloon for a red one.
"""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import grey, is_colour, resized

# Colours are compared on a grid this coarse, so that noise and small shifts average out.
GRID = (12, 12)
# A cell is colourful if it lies this many levels from grey. A duller hue depends on the light.
MIN_CHROMA = 25
# A cell whose grey differs by this many levels is occluded or shows something else.
MAX_GREY_DIFFERENCE = 12
# A hue has changed if it turned by more than 45 degrees, which a colour cast seldom does.
SAME_HUE_COSINE = 0.7
# A cue is recoloured if more than this share of the colourful cells changed. Damage changes a few.
MAX_CHANGED_SHARE = 0.15
# At least this share of the grid counts as colourful, so that one speck cannot decide.
MIN_COLOURFUL_SHARE = 0.1


def recoloured(cues: Array, stored: Array) -> Array:
    """Mark the cues in which many cells have their stored picture's grey, but not its hue.

    cues and stored: (M, H, W, 3), paired row by row. If either is grey, no cue is marked.
    """
    if not (is_colour(cues) and is_colour(stored)):
        return np.zeros(len(cues), bool)
    cue_cells = resized(cues, GRID)
    stored_cells = resized(stored, GRID)

    cue_colour, cue_chroma = _colour_and_chroma(cue_cells)
    stored_colour, stored_chroma = _colour_and_chroma(stored_cells)
    both_colourful = np.minimum(cue_chroma, stored_chroma) > MIN_CHROMA
    dot_products = (cue_colour * stored_colour).sum(axis=3)
    other_hue = dot_products < SAME_HUE_COSINE * cue_chroma * stored_chroma
    changed = both_colourful & other_hue & _have_same_grey(cue_cells, stored_cells)

    colourful_cells = (stored_chroma > MIN_CHROMA).sum(axis=(1, 2))
    colourful_cells = np.maximum(colourful_cells, MIN_COLOURFUL_SHARE * GRID[0] * GRID[1])
    return np.asarray(changed.sum(axis=(1, 2)) > MAX_CHANGED_SHARE * colourful_cells)


def _colour_and_chroma(cells: Array) -> tuple[Array, Array]:
    """Return each cell's offset from grey in RGB space, and the length of that offset."""
    offsets = cells - cells.mean(axis=3, keepdims=True)
    return offsets, np.linalg.norm(offsets, axis=3)


def _have_same_grey(cue_cells: Array, stored_cells: Array) -> Array:
    """Mark the cells whose greys agree, once the exposure of the two pictures is made equal."""
    # Adding one level keeps a black picture from dividing by zero.
    cue_grey = grey(cue_cells).astype(float) + 1
    stored_grey = grey(stored_cells).astype(float) + 1
    gain = cue_grey.mean(axis=(1, 2), keepdims=True) / stored_grey.mean(axis=(1, 2), keepdims=True)
    return np.asarray(np.abs(cue_grey - gain * stored_grey) < MAX_GREY_DIFFERENCE)
