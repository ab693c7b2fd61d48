"""Pictures as patterns and back.

Throughout the core, a uint8 array holds grey levels and any other array holds plain numbers.
The first axis counts the pictures or patterns.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Shape = tuple[int, ...]  # of one input: (H, W) for a picture, (N,) for numbers

BLOCK = 2**22  # numbers handled at a time, which keeps memory flat
CACHED = 2**17  # numbers that stay in a core's cache from one step to the next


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
    levels = 1.0 - patterns
    levels *= 127.5
    return np.asarray(np.rint(levels.clip(0, 255, out=levels), out=levels), np.uint8)


def overlaps(rows: Array, others: Array, dtype: Any = np.float64) -> Array:
    """Return A B^T (M, P) of the patterns, without holding all of them as floats."""
    same = rows is others
    rows, others = flat(rows), flat(others)
    if rows.dtype == others.dtype == dtype:
        return np.asarray(rows @ others.T)
    if rows.dtype == others.dtype == np.uint8:
        return _grey_overlaps(rows, rows if same else others).astype(dtype, copy=False)
    total = np.zeros((len(rows), len(others)), dtype)
    for part in blocks(rows.shape[1], max(len(rows), len(others)), max(CACHED, total.size)):
        left = to_patterns(rows[:, part], dtype)
        total += left @ (left if same else to_patterns(others[:, part], dtype)).T
    return total


def _grey_overlaps(rows: Array, others: Array) -> Array:
    """With c = level - 128, a pattern is -(c + 1/2) / 127.5.

    In float32, which is twice as fast, a sum of 1,024 products of such whole numbers is exact.
    """
    total = np.zeros((len(rows), len(others)))
    sums, ones = (np.zeros(len(rows)), np.zeros(len(others))), np.ones(1024, np.float32)
    for part in blocks(rows.shape[1], 1, len(ones)):
        left = np.subtract(rows[:, part], 128, dtype=np.float32)
        right = left if others is rows else np.subtract(others[:, part], 128, dtype=np.float32)
        total += left @ right.T
        for own, block in zip(sums, (left, right), strict=True):
            own += block @ ones[: block.shape[1]]
    total += sums[0][:, None] / 2
    total += sums[1] / 2 + rows.shape[1] / 4
    total /= 127.5**2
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
    return distances_to(others)(rows)


def distances_to(others: Array) -> Callable[[Array], Array]:
    """Return `squared_distances` to these others, for many sets of rows.

    |x - y|^2 = (-2 x, |x|^2, 1) . (y, 1, |y|^2), so it is one matrix product.
    """
    mean = others.mean(axis=0)  # taking it out keeps float32 accurate

    def extended(rows: Array, place: int) -> Array:
        longer = np.ones((len(rows), len(mean) + 2), mean.dtype)
        longer[:, place] = squared_lengths(np.subtract(rows, mean, out=longer[:, :-2]))
        return longer

    right = extended(others, -1)

    def squares(rows: Array) -> Array:
        left = extended(rows, -2)
        left[:, :-2] *= -2
        products = left @ right.T
        return np.asarray(np.abs(products, out=products))  # rounding may take a 0 below zero

    return squares


def distinct(values: Array) -> Array:
    """As a plain np.unique, which spends longer on imports than a small `recall` on its cues."""
    return np.unique(values, return_counts=True)[0]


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
