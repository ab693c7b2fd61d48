"""Standardise columns of numbers: (x - mean) / scale."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.errors import InputError
from perceptron_cli.models.model import Encoding

FARTHEST = 1e6  # standard deviations, so that float32 cannot overflow


def standardise(
    columns: Sequence[tuple[str, Sequence[Array]]], encoding: Encoding
) -> tuple[Encoding, Array]:
    """Return (M, N) inputs from N columns, each a title and its pieces. NaN becomes the mean.

    A constant column has a scale of 0, and gives 0 whatever a cue holds.
    An encoding with no mean and scale yet gets those of these columns.
    """
    count, width, fresh = sum(map(len, columns[0][1])), len(columns), encoding.mean is None
    mean = np.zeros(width) if encoding.mean is None else encoding.mean
    scale = np.ones(width) if encoding.scale is None else encoding.scale
    inputs = np.empty((count, width), np.float32)

    def fill(part: slice) -> None:
        block = np.empty((part.stop - part.start, count), np.float32)
        for row, place in zip(block, range(part.start, part.stop), strict=True):
            title, pieces = columns[place]
            values = np.concatenate(pieces, dtype=float)
            gaps = np.isnan(values) if np.isnan(values.min()) else None
            given = values if gaps is None else values[~gaps]
            low, high = (given.min(), given.max()) if len(given) else (0, 0)
            if max(-low, high) > 1e100:
                raise InputError(f"{title} has infinity or a number beyond 1e100.")
            if fresh:
                mean[place] = given.mean() if low < high else low
            values -= mean[place]
            if gaps is not None:
                values[gaps] = 0
            extreme = max(high - mean[place], mean[place] - low)
            if fresh:
                deviation = (np.dot(values, values) / max(len(given), 1)) ** 0.5
                # A value that is nearly always the same must not dwarf the rest when it differs.
                scale[place] = max(deviation, extreme / 10)
            if extreme > FARTHEST * scale[place]:
                values = values.clip(-FARTHEST * scale[place], FARTHEST * scale[place])
            np.multiply(values, 1 / (scale[place] or np.inf), out=row)
        inputs[:, part] = block.T

    threaded_maths(fill, list(blocks(width, count, max(2**19, 16 * count))))
    return encoding._replace(shape=(width,), mean=mean, scale=scale), inputs
