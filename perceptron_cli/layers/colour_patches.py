"""The patch layer for colour pictures, in which what is there counts for more than where."""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.layers.patches import PatchLayer, centred_patches, pool

FAINT = 20  # levels of contrast. Fainter patches, such as sky, stay faint
THRESHOLD = 0.6  # so that a unit answers only to patches much like its filter


class ColourPatchLayer(PatchLayer):
    """Each unit is sqrt(a local average of relu(filter . patch - THRESHOLD)), for both signs."""

    kind, channels, default_filters, grid = "colour patches", (3,), 320, 3

    @staticmethod
    def patches(pictures: Array) -> Array:
        """A patch loses one mean for its three colours, and so keeps its hue."""
        patches, _, variances = centred_patches(pictures)
        patches *= (1 / np.sqrt(variances + FAINT**2))[:, None]
        return patches

    def pooled(self, patches: Array, sizes: tuple[int, int, int]) -> tuple[Array, Array]:
        # NumPy compares with a row several times faster than with a single number.
        responses, row = self.filters @ patches, np.full(patches.shape[2], THRESHOLD, np.float32)
        negative = -pool(np.minimum(responses, -row), *sizes) - THRESHOLD
        return pool(np.maximum(responses, row, out=responses), *sizes) - THRESHOLD, negative
