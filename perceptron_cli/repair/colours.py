"""Tell a stored picture from another that has its greys in other colours."""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import grey, resized

CELLS = (12, 12)
VIVID = 25  # levels from grey, below which a cell's hue depends on the light
SAME_GREY = 12  # levels. A cell that differs by more is covered, or shows something else
MOST_RECOLOURED = 0.15  # of the stored picture's vivid cells


def recoloured(cues: Array, stored: Array) -> Array:
    """Mark the cues in which many cells have their stored picture's grey, but not its hue."""
    if min(cues.ndim, stored.ndim) < 4:
        return np.zeros(len(cues), bool)
    cells = resized(cues, CELLS), resized(stored, CELLS)
    light, own_light = (grey(some).astype(float) + 1 for some in cells)
    gain = light.mean(axis=(1, 2), keepdims=True) / own_light.mean(axis=(1, 2), keepdims=True)
    hue, own_hue = (some - some.mean(axis=3, keepdims=True) for some in cells)
    vivid, own_vivid = (np.linalg.norm(some, axis=3) for some in (hue, own_hue))
    turned = (hue * own_hue).sum(axis=3) < 0.7 * vivid * own_vivid  # by more than 45 degrees
    alike = (np.abs(light - gain * own_light) < SAME_GREY) & (np.minimum(vivid, own_vivid) > VIVID)
    changed = (alike & turned).sum(axis=(1, 2))
    coloured = (own_vivid > VIVID).sum(axis=(1, 2))
    return np.asarray(changed > MOST_RECOLOURED * np.maximum(coloured, own_vivid[0].size / 10))
