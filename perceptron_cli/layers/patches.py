"""Patch layers: fixed hidden units with local receptive fields, as in Rosenblatt's machine."""

import math
from typing import ClassVar, Self

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patches import SIDE, extract_patches, learn_filters, pool
from perceptron_cli.core.patterns import Array, Shape, blocks
from perceptron_cli.core.pixels import is_colour
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.layers.layer import FixedLayer, Gallery
from perceptron_cli.saved import Json, Saved, need

# A thread computes so many filter responses at once. With fewer, the threads wait for the GIL,
# and more do not fit in the processor's cache.
RESPONSES_AT_ONCE = 2**20
# Filters are learned from a sample of patches, which is drawn from eight times as many.
LEAST_SAMPLE = 10_000
SAMPLE_PER_FILTER = 60
MOST_FILTERS_DRAWN = 64
MANY_PICTURES = 30_000


class PatchLayer(FixedLayer):
    """Each unit is the square root of a local average of one filter's rectified response.

    Every filter is used with both signs, and is pooled onto `grid` x `grid` units. This is the
    layer for grey pictures, such as faces and handwriting, where the place of a feature matters.
    """

    kind = "patches"
    takes_numbers = False
    channel_shape: ClassVar[Shape] = ()
    default_filters: ClassVar[int] = 96  # counting both signs
    grid: ClassVar[int] = 6
    # Contrast under this share of the local brightness, or under so many levels, is not amplified.
    faint_share: ClassVar[float] = 0.1
    faint_levels: ClassVar[float] = 2

    def __init__(self, filters: Array) -> None:
        self.filters = filters  # a row for each pair of signs
        self.units = 2 * len(filters) * self.grid**2

    @classmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> "PatchLayer":
        """Return a grey or a colour layer, with filters that are learned from the pictures."""
        grey_kind = LargePatchLayer if len(inputs) >= MANY_PICTURES else PatchLayer
        kind = ColourPatchLayer if is_colour(inputs) else grey_kind
        filters = int(argument or kind.default_filters)
        limits.check(filters, limits.FILTERS, "filters in --hidden")
        pairs = math.ceil(filters / 2)
        rng = np.random.default_rng(seed)
        size = max(LEAST_SAMPLE, SAMPLE_PER_FILTER * 2 * pairs)
        return kind(learn_filters(kind._sample_patches(inputs, size, rng), pairs, rng))

    @classmethod
    def _sample_patches(cls, pictures: Array, size: int, rng: "np.random.Generator") -> Array:
        pictures_needed = max(1, 8 * size // math.prod(pictures.shape[1:3]))
        patches = cls.normalised_patches(pictures[rng.permutation(len(pictures))[:pictures_needed]])
        picture = rng.integers(len(patches), size=size)
        position = rng.integers(patches.shape[2], size=size)
        return np.asarray(patches[picture, :, position])

    @classmethod
    def normalised_patches(cls, pictures: Array) -> Array:
        """Return the patch around each pixel, (M, D, H * W), with the lighting taken out.

        A colour patch loses one mean for all three colours, and so keeps its hue.
        """
        patches, means, variances = extract_patches(pictures)
        faint = cls.faint_share**2 * means**2 + cls.faint_levels**2
        patches *= (1 / np.sqrt(variances + faint))[:, None]
        return patches

    def pooled_responses(self, patches: Array, height: int, width: int) -> tuple[Array, Array]:
        """Return the local averages of the rectified responses, for each sign of the filters."""
        # relu(x) = |x| / 2 + x / 2, and pooling is linear, so one pass serves both signs.
        halves = self.filters / 2
        responses = halves @ patches
        even_part = pool(np.abs(responses, out=responses), height, width, self.grid)
        odd_part = halves @ pool(patches, height, width, self.grid)
        return even_part + odd_part, even_part - odd_part

    @property
    def option(self) -> str:
        return f"patches:{2 * len(self.filters)}"

    def run(self, inputs: Array) -> Array:
        count, height, width = inputs.shape[:3]
        outputs = np.empty((count, 2, len(self.filters), self.grid**2), np.float32)

        def fill(part: slice) -> None:
            patches = self.normalised_patches(inputs[part])
            for sign, averages in enumerate(self.pooled_responses(patches, height, width)):
                np.sqrt(np.maximum(averages, 0), out=outputs[part, sign])

        responses = height * width * len(self.filters)
        threaded_maths(fill, list(blocks(count, responses, RESPONSES_AT_ONCE)))
        return outputs.reshape(count, -1)

    def galleries(self, weights: Array, shape: Shape) -> list[Gallery]:
        """Draw the filters, and for each name the patch that it favours in each cell."""
        # Filters act on grey levels, whose sign is opposite to that of patterns.
        filters = -self.filters.reshape(len(self.filters), -1, SIDE, SIDE).mean(axis=1)
        by_sign = weights.reshape(len(weights), 2, len(filters), self.grid, self.grid)
        mosaics = np.einsum("cfij,fyx->ciyjx", by_sign[:, 0] - by_sign[:, 1], filters)
        side = self.grid * SIDE
        return [
            Gallery("Patch filters", filters[:MOST_FILTERS_DRAWN], one_for_each_name=False),
            Gallery("The patches that raise each name's score", mosaics.reshape(-1, side, side)),
        ]

    def saved(self) -> Json:
        return {"filters": self.filters}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        need(len(shape) > 1 and shape[2:] == cls.channel_shape, "patch layer")
        return cls(saved.floats("filters", None, SIDE * SIDE * math.prod(cls.channel_shape)))


class LargePatchLayer(PatchLayer):
    """For many grey pictures, which can make use of more filters.

    They also show enough kinds of lighting that less of it needs to be taken out.
    """

    kind = "large patches"
    default_filters = 112
    faint_share = 0
    faint_levels = 10


class ColourPatchLayer(PatchLayer):
    """For things in colour, where what is in the picture counts for more than where it is."""

    kind = "colour patches"
    channel_shape = (3,)
    default_filters = 320
    grid = 3
    faint_share = 0
    faint_levels = 20  # The texture of a sky is fainter.

    THRESHOLD = 0.6  # With it, a unit responds only to patches that are much like its filter.

    def pooled_responses(self, patches: Array, height: int, width: int) -> tuple[Array, Array]:
        # relu(x - t) = max(x, t) - t. NumPy compares with a row much faster than with one number.
        thresholds = np.full(patches.shape[2], self.THRESHOLD, np.float32)
        responses = self.filters @ patches
        negative = -pool(np.minimum(responses, -thresholds), height, width, self.grid)
        positive = pool(np.maximum(responses, thresholds, out=responses), height, width, self.grid)
        return positive - self.THRESHOLD, negative - self.THRESHOLD
