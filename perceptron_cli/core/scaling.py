"""Standardise columns of numbers: (x - mean) / scale."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.model import Encoding
from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.core.threads import threaded_map
from perceptron_cli.errors import InputError


def standardise(
    columns: Sequence[Array], titles: Sequence[str], encoding: Encoding
) -> tuple[Encoding, Array]:
    """Return (M, N) inputs from N columns, in which NaN is a gap and becomes the mean.

    An encoding with no mean and scale yet gets those of these columns.
    """
    count, width, fresh = len(columns[0]), len(columns), encoding.mean is None
    mean = np.zeros(width) if encoding.mean is None else encoding.mean
    scale = np.ones(width) if encoding.scale is None else encoding.scale
    inputs = np.empty((count, width), np.float32)

    def fill(part: slice) -> None:
        block = np.array(columns[part], float)
        gaps = np.isnan(block)
        block[gaps] = 0
        low, high = block.min(axis=1), block.max(axis=1)
        if (huge := np.maximum(-low, high) > 1e100).any():
            raise InputError(
                f"{titles[part][huge.argmax()]} has infinity or a number beyond 1e100."
            )
        given = np.maximum(count - np.count_nonzero(gaps, axis=1), 1) if gaps.any() else count
        if fresh:
            mean[part] = block.sum(axis=1) / given
        block -= mean[part, None]
        block[gaps] = 0
        if fresh:
            deviation = np.sqrt(np.einsum("ij,ij->i", block, block) / given)
            # A value that is nearly always the same must not dwarf the others when it does differ.
            deviation = np.maximum(
                deviation, np.maximum(block.max(axis=1), -block.min(axis=1)) / 10
            )
            constant = deviation <= 1e-12 * np.abs(mean[part])
            scale[part] = np.where(constant, np.inf, deviation)
        block /= scale[part, None]
        inputs[:, part] = block.clip(-1e6, 1e6, out=block).T

    list(threaded_map(fill, list(blocks(width, count, max(2**20, 16 * count)))))
    return encoding._replace(shape=(width,), mean=mean, scale=scale), inputs
