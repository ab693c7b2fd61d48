"""Pictures as patterns and back.

Throughout the core, a uint8 array holds grey levels and any other array holds plain numbers.
The first axis counts the pictures or patterns.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Shape = tuple[int, ...]  # of one input: (H, W) for a picture, (N,) for numbers

BLOCK = 2**22  # numbers handled at a time, which keeps memory flat


def blocks(count: int, width: int, size: int = BLOCK) -> Iterator[slice]:
    """Split `count` rows of `width` numbers each into slices of about `size` numbers."""
    step = max(1, size // max(1, width))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def flat(rows: Array) -> Array:
    """View (M, H, W) pictures as (M, N) rows."""
    return rows.reshape(len(rows), -1)


def to_patterns(rows: Array, dtype: Any = np.float64) -> Array:
    """Return (M, N) patterns: S = 1 - 2 grey, so black is +1. Plain numbers pass unchanged."""
    if rows.dtype != np.uint8:
        return flat(rows).astype(dtype, copy=False)
    patterns = flat(rows).astype(dtype)
    patterns /= -127.5
    patterns += 1
    return patterns


def to_grey(patterns: Array) -> Array:
    """Return grey = (1 - R) / 2, clipped and rounded to the nearest of 256 levels."""
    return np.asarray(np.rint(np.clip((1 - patterns) * 127.5, 0, 255)), np.uint8)


def overlaps(rows: Array, others: Array, dtype: Any = np.float64) -> Array:
    """Return A B^T (M, P) of the patterns, without holding all of them as floats."""
    same = rows is others
    rows, others = flat(rows), flat(others)
    if rows.dtype == others.dtype == dtype:
        return np.asarray(rows @ others.T)
    total = np.zeros((len(rows), len(others)), dtype)
    for part in blocks(rows.shape[1], max(len(rows), len(others)), max(BLOCK, total.size)):
        left = to_patterns(rows[:, part], dtype)
        total += left @ (left if same else to_patterns(others[:, part], dtype)).T
    return total


def mixed(coefficients: Array, rows: Array) -> Array:
    """Return C X (P, N): for each of P rows of coefficients, that mix of the M patterns."""
    rows, dtype = flat(rows), np.result_type(coefficients, np.float32)
    parts = blocks(rows.shape[1], len(rows), rows.size if rows.dtype == dtype else BLOCK)
    return np.hstack([coefficients @ to_patterns(rows[:, part], dtype) for part in parts])


def squared_lengths(patterns: Array) -> Array:
    """Return |x|^2 of each row."""
    return np.asarray(np.einsum("ij,ij->i", patterns, patterns))


def squared_distances(rows: Array, others: Array) -> Array:
    """Return |x - y|^2 for each of M rows and P others, (M, P)."""
    mean = others.mean(axis=0)  # taking it out keeps float32 accurate
    rows, others = rows - mean, others - mean
    squares: Array = rows @ (-2 * others.T)
    squares += squared_lengths(rows)[:, None]
    squares += squared_lengths(others)
    return np.asarray(np.maximum(squares, 0, out=squares))


def pure(pictures: Array) -> Array:
    """Mark the pixels that are wholly black or wholly white."""
    return np.asarray((pictures == 0) | (pictures == 255))


def first_copies(rows: Array) -> Array:
    """Return, for each row, the index of the first row that equals it."""
    firsts, seen = np.arange(len(rows)), defaultdict(list)
    # Long rows are filed under a sample of their numbers, and only then compared whole.
    for index, row in enumerate(rows := flat(rows)):
        seen[row[:: len(row) // 64 + 1 | 1].tobytes()].append(index)
    for alike in (indices for indices in seen.values() if indices[1:]):
        whole: dict[bytes, int] = {}
        firsts[alike] = [whole.setdefault(rows[index].tobytes(), index) for index in alike]
    return firsts


def binarize(pictures: Array) -> Array:
    """Make each picture black and white: white where it is above its median.

    On a mostly white picture the median is the paper itself, so that is split halfway between
    ink and paper instead.
    """
    result = np.empty_like(pictures)
    middle = (pictures[0].size - 1) // 2
    for picture, split_picture in zip(pictures, result, strict=True):
        darkest, lightest = float(picture.min()), float(picture.max())
        split = float(np.partition(picture, middle, axis=None)[middle])
        if split >= lightest - (lightest - darkest) / 10:
            split = (darkest + lightest) / 2 if lightest > darkest else 127.5
        split_picture[...] = (picture > split) * np.uint8(255)
    return result
