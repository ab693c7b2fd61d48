"""The patch layer: fixed hidden units with local receptive fields, as in Rosenblatt's machine."""

from functools import lru_cache
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape, blocks
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.errors import InputError
from perceptron_cli.hidden.layer import FixedLayer
from perceptron_cli.saved import Json, Saved, need

SIDE = 5  # of a patch, in pixels
GRID = 6  # each filter is pooled onto GRID x GRID units
DEFAULT_FILTERS = 96


class PatchLayer(FixedLayer):
    """Each unit is sqrt(a local average of relu(filter . patch)), for a filter or its negative."""

    kind, pattern, recognises = "patches", r"patches(:[1-9][0-9]{0,17})?", True

    def __init__(self, filters: Array) -> None:
        self.filters = filters  # (F / 2, SIDE * SIDE)
        self.units, self.option = 2 * len(filters) * GRID * GRID, f"patches:{2 * len(filters)}"
        self.description = f"{self.option} ({self.units:,} fixed units)"

    @classmethod
    def candidates(cls, option: str, inputs: Array, seed: int) -> list[Self]:
        if inputs.ndim == 2 and option == "auto":
            return []
        if inputs.ndim == 2:
            raise InputError("--hidden patches needs pictures. Try --hidden auto.")
        filters = int(option.partition(":")[2] or DEFAULT_FILTERS)
        limits.check(filters, limits.FILTERS, "filters in --hidden")
        return [cls(_learned_filters(inputs, filters + filters % 2, np.random.default_rng(seed)))]

    def saved(self) -> Json:
        return {"filters": self.filters}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        need(len(shape) == 2, "patch layer")
        return cls(saved.floats("filters", None, SIDE * SIDE))

    def galleries(self, weights: Array, shape: Shape) -> dict[str, Array]:
        """Return the filters, and for each row of weights the patch it favours in each cell."""
        # Filters act on grey levels, whose sign is opposite to that of patterns.
        filters = -self.filters.reshape(-1, SIDE, SIDE)
        signed = weights.reshape(len(weights), 2, len(filters), GRID, GRID)
        mosaics = np.einsum("cfij,fyx->ciyjx", signed[:, 0] - signed[:, 1], filters)
        return {
            "Patch filters": filters[:64],
            "The patches each name looks for": mosaics.reshape(-1, GRID * SIDE, GRID * SIDE),
        }

    def run(self, pictures: Array) -> Array:
        """Return the units' outputs (M, F * GRID * GRID) for pictures (M, H, W)."""
        count, height, width = pictures.shape
        outputs = np.empty((count, 2, len(self.filters), GRID * GRID), np.float32)

        def fill(part: slice) -> None:
            patches = _patches(pictures[part])
            responses = self.filters @ patches
            np.maximum(responses, np.float32(0), out=responses)
            positive = _pool(responses, height, width)
            # relu(-x) = relu(x) - x, and pooling is linear: the negatives need no second pass.
            negative = positive - self.filters @ _pool(patches, height, width)
            np.sqrt(positive, out=outputs[part, 0])
            np.sqrt(np.maximum(negative, 0), out=outputs[part, 1])

        cached = 2**19  # numbers that stay in a core's cache
        threaded_maths(fill, list(blocks(count, height * width * len(self.filters), cached)))
        return outputs.reshape(count, -1)


def _learned_filters(pictures: Array, filters: int, rng: "np.random.Generator") -> Array:
    """Find filters by spherical k-means on whitened patches. No names are used."""
    wanted = max(10_000, 60 * filters)
    chosen = rng.permutation(len(pictures))[: max(1, 8 * wanted // pictures[0].size)]
    every = _patches(pictures[chosen])
    patches = every[
        rng.integers(len(every), size=wanted), :, rng.integers(every.shape[2], size=wanted)
    ]
    variances, axes = np.linalg.eigh(patches.T @ patches / wanted)
    whitening = (axes / np.sqrt(variances + 0.1)) @ axes.T
    patches = patches @ whitening

    centres = _unit_rows(rng.standard_normal((filters // 2, SIDE * SIDE), np.float32))
    for _ in range(5):
        responses = patches @ centres.T
        winners = np.arange(wanted), np.abs(responses).argmax(axis=1)
        won = np.zeros_like(responses)
        won[winners] = responses[winners]
        centres = _unit_rows(centres + won.T @ patches)
    return np.asarray(centres @ whitening)


def _unit_rows(rows: Array) -> Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _patches(pictures: Array) -> Array:
    """Return the patch around each pixel, (M, SIDE * SIDE, H * W), with its light taken out."""
    count, height, width = pictures.shape
    rows, columns = (np.arange(-(SIDE // 2), n + SIDE // 2).clip(0, n - 1) for n in (height, width))
    padded = pictures[:, rows][:, :, columns].astype(np.float32)
    windows = sliding_window_view(padded, (height, width), axis=(1, 2))
    patches = np.array(windows, order="C").reshape(count, SIDE * SIDE, height * width)
    means = np.full(SIDE * SIDE, SIDE**-2, np.float32) @ patches
    patches -= means[:, None]
    variances = np.einsum("mkp,mkp->mp", patches, patches) / SIDE**2
    # Contrast under a tenth of the local brightness, or under two grey levels, is mostly noise.
    patches *= (1 / np.sqrt(variances + 0.01 * means**2 + 4))[:, None]
    return patches


def _pool(maps: Array, height: int, width: int) -> Array:
    """Average (M, C, H * W) onto the grid, (M, C, GRID * GRID), with Gaussian weights."""
    down = _pooling_weights(height) @ maps.reshape(-1, height, width)
    across = down.reshape(-1, width) @ _pooling_weights(width).T
    return np.asarray(across.reshape(*maps.shape[:2], GRID * GRID))


@lru_cache
def _pooling_weights(length: int) -> Array:
    """Return (GRID, length) Gaussian weights, with a sigma of half a cell."""
    cells = (np.arange(length) + 0.5) * GRID / length - 0.5
    exponents = -2 * (cells - np.arange(GRID)[:, None]) ** 2
    # The far tails are cut off because subnormal floats are very slow.
    weights = np.exp(np.maximum(exponents - exponents.max(axis=1, keepdims=True), -20))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
