"""The patch layer: fixed hidden units with local receptive fields, as in Rosenblatt's machine."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape, blocks
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.errors import InputError
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.saved import Json, Saved, need

SIDE = 5  # of a patch, in pixels
AT_ONCE = 2**20  # responses: with fewer, the threads wait for the GIL, and more leave the cache


class PatchLayer(FixedLayer):
    """Each unit is sqrt(a local average of relu(filter . patch)), for a filter or its negative."""

    kind, pattern, recognises = "patches", r"patches(:[1-9][0-9]{0,17})?", True
    channels: Shape = ()
    default_filters, grid = 96, 6  # each filter is pooled onto grid x grid units

    def __init__(self, filters: Array) -> None:
        self.filters = filters  # (F / 2, SIDE * SIDE)
        self.units, self.option = 2 * len(filters) * self.grid**2, f"patches:{2 * len(filters)}"
        self.description = f"{self.option} ({self.units:,} fixed units)"

    @classmethod
    def candidates(cls, option: str, inputs: Array, seed: int) -> list[Self]:
        if inputs.ndim == 2 and option != "auto":
            raise InputError("--hidden patches needs pictures. Try --hidden auto.")
        if inputs.shape[3:] != cls.channels or inputs.ndim == 2:
            return []
        filters = int(option.partition(":")[2] or cls.default_filters)
        limits.check(filters, limits.FILTERS, "filters in --hidden")
        rng = np.random.default_rng(seed)
        return [cls(_learned_filters(inputs, cls.patches, filters + filters % 2, rng))]

    @staticmethod
    def patches(pictures: Array) -> Array:
        """Return the patch around each pixel, (M, SIDE * SIDE, H * W), with its light taken out."""
        patches, means, variances = centred_patches(pictures)
        # Contrast under a tenth of the local brightness, or under two grey levels, is mostly noise.
        patches *= (1 / np.sqrt(variances + 0.01 * means**2 + 4))[:, None]
        return patches

    def saved(self) -> Json:
        return {"filters": self.filters}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        need(len(shape) > 1 and shape[2:] == cls.channels, "patch layer")
        return cls(saved.floats("filters", None, SIDE * SIDE * math.prod(cls.channels)))

    def galleries(self, weights: Array, shape: Shape) -> dict[str, Array]:
        """Return the filters, and for each row of weights the patch it favours in each cell."""
        # Filters act on grey levels, whose sign is opposite to that of patterns.
        filters = -self.filters.reshape(len(self.filters), -1, SIDE, SIDE).mean(axis=1)
        signed = weights.reshape(len(weights), 2, len(filters), self.grid, self.grid)
        mosaics = np.einsum("cfij,fyx->ciyjx", signed[:, 0] - signed[:, 1], filters)
        return {
            "Patch filters": filters[:64],
            "The patches each name looks for": mosaics.reshape(-1, *[self.grid * SIDE] * 2),
        }

    def run(self, pictures: Array) -> Array:
        """Return the units' outputs (M, F * grid * grid)."""
        count, height, width = pictures.shape[:3]
        outputs = np.empty((count, 2, len(self.filters), self.grid**2), np.float32)

        def fill(part: slice) -> None:
            pooled = self.pooled(self.patches(pictures[part]), (height, width, self.grid))
            for sign, averages in enumerate(pooled):
                np.sqrt(np.maximum(averages, 0), out=outputs[part, sign])

        threaded_maths(fill, list(blocks(count, height * width * len(self.filters), AT_ONCE)))
        return outputs.reshape(count, -1)

    def pooled(self, patches: Array, sizes: tuple[int, int, int]) -> tuple[Array, Array]:
        """Return the local averages of the filters' responses, and of their negatives'."""
        # relu(x) = (|x| + x) / 2, and pooling is linear: one pass serves both signs.
        halves = self.filters / 2
        responses = halves @ patches
        size, mean = pool(np.abs(responses, out=responses), *sizes), halves @ pool(patches, *sizes)
        return size + mean, size - mean


def _learned_filters(
    pictures: Array, patches_of: Callable[[Array], Array], filters: int, rng: "np.random.Generator"
) -> Array:
    """Find filters by spherical k-means on whitened patches. No names are used."""
    wanted = max(10_000, 60 * filters)
    chosen = rng.permutation(len(pictures))[: max(1, 8 * wanted // math.prod(pictures.shape[1:3]))]
    every = patches_of(pictures[chosen])
    patches = every[
        rng.integers(len(every), size=wanted), :, rng.integers(every.shape[2], size=wanted)
    ]
    variances, axes = np.linalg.eigh(patches.T @ patches / wanted)
    whitening = (axes / np.sqrt(variances + 0.1)) @ axes.T
    patches = patches @ whitening

    centres = _unit_rows(rng.standard_normal((filters // 2, patches.shape[1]), np.float32))
    responses, sizes = np.empty((2, len(centres), wanted), np.float32)
    for _ in range(5):
        np.abs(np.matmul(centres, patches.T, out=responses), out=sizes)
        responses *= sizes == sizes.max(axis=0)  # each patch counts only for its nearest centre
        centres = _unit_rows(centres + responses @ patches)
    return np.asarray(centres @ whitening)


def _unit_rows(rows: Array) -> Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def centred_patches(pictures: Array) -> tuple[Array, Array, Array]:
    """Return each pixel's patch less its mean, (M, K, H * W), and the means and variances."""
    count, height, width = pictures.shape[:3]
    rows, columns = (np.arange(-(SIDE // 2), n + SIDE // 2).clip(0, n - 1) for n in (height, width))
    planes = pictures.reshape(count, height, width, -1).transpose(0, 3, 1, 2)
    padded = planes[:, :, rows][..., columns].astype(np.float32, order="C")
    windows = sliding_window_view(padded, (height, width), axis=(2, 3))
    patches = np.array(windows, order="C").reshape(count, -1, height * width)
    size = patches.shape[1]
    means = np.full(size, 1 / size, np.float32) @ patches
    patches -= means[:, None]
    return patches, means, np.einsum("mkp,mkp->mp", patches, patches) / size


def pool(maps: Array, height: int, width: int, grid: int) -> Array:
    """Average (M, C, H * W) onto the grid, (M, C, grid * grid), with Gaussian weights."""
    down = _pooling_weights(height, grid) @ maps.reshape(-1, height, width)
    across = down.reshape(-1, width) @ _pooling_weights(width, grid).T
    return np.asarray(across.reshape(*maps.shape[:2], grid * grid))


@lru_cache
def _pooling_weights(length: int, grid: int) -> Array:
    """Return (grid, length) Gaussian weights, with a sigma of half a cell."""
    cells = (np.arange(length) + 0.5) * grid / length - 0.5
    exponents = -2 * (cells - np.arange(grid)[:, None]) ** 2
    # The far tails are cut off because subnormal floats are very slow.
    weights = np.exp(np.maximum(exponents - exponents.max(axis=1, keepdims=True), -20))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
