"""Pictures as patterns and back, and products of patterns that need little memory.

A "pattern" is an input as a vector of floats. For a picture, black is +1 and white is -1.
Throughout the core, a uint8 array holds grey levels and any other array holds plain numbers.
Pictures stay in uint8, which is an eighth of the size, and become patterns a block at a time.
The first axis counts the pictures or patterns.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Shape = tuple[int, ...]  # of one input: (H, W) for a picture, (N,) for numbers

# This many numbers are handled at a time, so that memory does not grow with the data.
BLOCK = 2**22
# This many numbers stay in a core's cache from one operation to the next.
CACHED = 2**17

# The grey level whose pattern is 0, halfway from black (0) to white (255).
MIDDLE_LEVEL = 127.5
# float32 holds whole numbers exactly up to 2^24, and a product of two centred levels is at most
# 2^14. So a sum of this many products is exact.
EXACT_FLOAT32_TERMS = 1024
# About this many of a row's numbers are enough to tell it from nearly all other rows.
FINGERPRINT_LENGTH = 64
# A median within one part in this many of a picture's lightest level is taken to be blank paper.
PAPER_PARTS = 10


def blocks(count: int, width: int, size: int = BLOCK) -> Iterator[slice]:
    """Split `count` rows of `width` numbers each into slices of about `size` numbers."""
    step = max(1, size // max(1, width))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def even_sample(rows: Array, most: int) -> Array:
    """Return a view of up to `most` rows, evenly spaced from the first on."""
    return rows[:: len(rows) // most + 1]


def flat(rows: Array) -> Array:
    """View (M, H, W) pictures as (M, N) rows."""
    return rows.reshape(len(rows), -1)


def to_patterns(rows: Array, dtype: Any = np.float64) -> Array:
    """Return (M, N) patterns, 1 - level / 127.5 for pictures. Plain numbers keep their values."""
    if rows.dtype != np.uint8:
        return flat(rows).astype(dtype, copy=False)
    patterns = flat(rows).astype(dtype)
    patterns /= -MIDDLE_LEVEL
    patterns += 1
    return patterns


def to_grey(patterns: Array) -> Array:
    """Return the grey levels 127.5 (1 - pattern), clipped and rounded to uint8."""
    levels = 1.0 - patterns
    levels *= MIDDLE_LEVEL
    levels.clip(0, 255, out=levels)
    np.rint(levels, out=levels)
    return np.asarray(levels, np.uint8)


def overlaps(rows: Array, others: Array, dtype: Any = np.float64) -> Array:
    """Return the dot products A B^T (M, P) of patterns A (M, N) and B (P, N).

    The patterns are never all held as floats at once.
    """
    # For a Gram matrix, one array serves as both factors, and NumPy then does half the work.
    is_gram = rows is others
    rows = flat(rows)
    others = flat(others)
    if rows.dtype == others.dtype == dtype:
        return np.asarray(rows @ others.T)
    if rows.dtype == others.dtype == np.uint8:
        return _grey_overlaps(rows, rows if is_gram else others).astype(dtype, copy=False)

    total = np.zeros((len(rows), len(others)), dtype)
    # Each block costs a pass over `total`, so blocks are no smaller than that.
    block_size = max(CACHED, total.size)
    for columns in blocks(rows.shape[1], max(len(rows), len(others)), block_size):
        left = to_patterns(rows[:, columns], dtype)
        right = left if is_gram else to_patterns(others[:, columns], dtype)
        total += left @ right.T
    return total


def _grey_overlaps(rows: Array, others: Array) -> Array:
    """Return `overlaps` of two uint8 arrays, with float32's speed but without its rounding.

    With the whole numbers c = level - 128, a pattern is -(c + 1/2) / 127.5. So the dot product of
    two patterns is (c . c' + sum(c) / 2 + sum(c') / 2 + N / 4) / 127.5^2.
    """
    width = rows.shape[1]
    total = np.zeros((len(rows), len(others)))
    row_sums = np.zeros(len(rows))
    other_sums = np.zeros(len(others))
    for start in range(0, width, EXACT_FLOAT32_TERMS):
        columns = slice(start, start + EXACT_FLOAT32_TERMS)
        left = np.subtract(rows[:, columns], 128, dtype=np.float32)
        right = left if others is rows else np.subtract(others[:, columns], 128, dtype=np.float32)
        total += left @ right.T
        # A product with ones is faster than `sum`.
        ones = np.ones(left.shape[1], np.float32)
        row_sums += left @ ones
        other_sums += right @ ones
    total += row_sums[:, None] / 2
    total += other_sums / 2 + width / 4
    total /= MIDDLE_LEVEL**2
    return total


def mixed(coefficients: Array, rows: Array) -> Array:
    """Return the linear combinations C X (P, N), for coefficients C (P, M) of patterns X (M, N)."""
    rows = flat(rows)
    dtype = np.result_type(coefficients, np.float32)
    # Rows that need no conversion take no extra memory, so they go in one block.
    block_size = rows.size if rows.dtype == dtype else BLOCK
    column_blocks = blocks(rows.shape[1], len(rows), block_size)
    return np.hstack([coefficients @ to_patterns(rows[:, part], dtype) for part in column_blocks])


def squared_lengths(patterns: Array) -> Array:
    """Return |x|^2 of each row."""
    return np.asarray(np.einsum("ij,ij->i", patterns, patterns))


def unit_rows(rows: Array) -> Array:
    """Scale each row to a length of 1. A row of zeros stays as it is."""
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))


def squared_distances(rows: Array, others: Array) -> Array:
    """Return |x - y|^2 for each of M rows and P others, (M, P)."""
    return distances_to(others)(rows)


def distances_to(others: Array) -> Callable[[Array], Array]:
    """Return a function that gives `squared_distances` to these others, which are prepared once.

    |x - y|^2 = (-2 x, |x|^2, 1) . (y, 1, |y|^2), so with two more columns it is one matrix product.
    """
    # Far from the origin, these terms would cancel and float32 would lose the distance.
    mean = others.mean(axis=0)

    def centred_and_extended(rows: Array, length_column: int) -> Array:
        extended = np.ones((len(rows), len(mean) + 2), mean.dtype)
        centred = np.subtract(rows, mean, out=extended[:, :-2])
        extended[:, length_column] = squared_lengths(centred)
        return extended

    right = centred_and_extended(others, length_column=-1)

    def squared_distances_from(rows: Array) -> Array:
        left = centred_and_extended(rows, length_column=-2)
        left[:, :-2] *= -2
        products = left @ right.T
        # Rounding may take a distance of 0 just below zero.
        return np.asarray(np.abs(products, out=products))

    return squared_distances_from


def distinct(values: Array) -> Array:
    """Return the sorted distinct values, as np.unique does."""
    # Without `return_counts`, np.unique imports a module that takes longer than a small `recall`.
    return np.unique(values, return_counts=True)[0]


def pure(pictures: Array) -> Array:
    """Return a mask of the pixels that are wholly black or wholly white."""
    return np.asarray((pictures == 0) | (pictures == 255))


def first_copies(rows: Array) -> Array:
    """Return, for each row, the index of the first row that equals it."""
    rows = flat(rows)
    # Hashing long rows is slow, so they are grouped by a sample of their numbers first. The stride
    # is made odd, so that it does not keep to the same few columns of a picture of even width.
    stride = (rows.shape[1] // FINGERPRINT_LENGTH + 1) | 1
    by_fingerprint = defaultdict(list)
    for index, row in enumerate(rows):
        by_fingerprint[row[::stride].tobytes()].append(index)

    firsts = np.arange(len(rows))
    for group in by_fingerprint.values():
        if len(group) > 1:
            first_with_bytes: dict[bytes, int] = {}
            for index in group:
                firsts[index] = first_with_bytes.setdefault(rows[index].tobytes(), index)
    return firsts


def binarize(pictures: Array) -> Array:
    """Make each picture black and white: white where it is above its median.

    On a mostly white picture the median is the paper itself, so that is split halfway between
    ink and paper instead.
    """
    result = np.empty_like(pictures)
    for index, picture in enumerate(pictures):
        is_white = picture > _white_threshold(picture)
        result[index] = is_white * np.uint8(255)
    return result


def _white_threshold(picture: Array) -> float:
    darkest = float(picture.min())
    lightest = float(picture.max())
    if darkest == lightest:
        return MIDDLE_LEVEL
    middle = (picture.size - 1) // 2
    median = float(np.partition(picture, middle, axis=None)[middle])
    median_is_paper = median >= lightest - (lightest - darkest) / PAPER_PARTS
    return (darkest + lightest) / 2 if median_is_paper else median
