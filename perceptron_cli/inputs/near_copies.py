"""Find examples that are copies of each other, such as a photo and its JPEG, or a row given twice.

Copies are held out together, since each would otherwise vouch for the other. All are learned.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from perceptron_cli.core.patterns import (
    BLOCK,
    CACHED,
    Array,
    blocks,
    distances_to,
    even_sample,
    flat,
)

# Examples are compared by sketches of 8 x 8 numbers, in which JPEG and resizing hardly show.
SKETCH_SIDE = 8
SKETCH_SIZE = SKETCH_SIDE**2
# Copies are nearer to each other than this share of the usual distance between examples,
NEAR = 0.125
# and nearer than this share of the distance to the next example of their name.
GAP = 0.35
# A cluster with more members than both of these is not copies, but the way that its name looks,
# as the frames of a fixed camera are.
FEW_COPIES = 5
LARGEST_SHARE_OF_NAME = 0.2
# If a row is expected to have this many equal rows by chance, then so will new rows.
CHANCE_TWINS = 0.1


class CopyFinder:
    """Searches pictures (M, H, W) or (M, H, W, 3), or standardised rows of numbers (M, N)."""

    def __init__(self, examples: Array) -> None:
        self.examples = examples
        self.are_rows = examples.ndim == 2

    def clusters(self, rows: Array, members: Array) -> Iterator[tuple[int, Array]]:
        """Yield each of `rows` that may have copies among the `members` of its name, with those."""
        if len(members) < 2 or self._rows_repeat_by_chance:
            return
        sketches = self._sketches(members)
        distances = distances_to(sketches)
        places = np.searchsorted(members, rows)
        largest = max(FEW_COPIES, LARGEST_SHARE_OF_NAME * len(members))
        for part in blocks(len(rows), len(members), BLOCK // 4):
            squares = distances(sketches[places[part]])
            itself = np.arange(len(squares)), places[part]
            squares[itself] = np.inf
            has_neighbour = squares.min(axis=1) <= self._near_squared
            squares[itself] = 0
            for place, own in zip(places[part][has_neighbour], squares[has_neighbour], strict=True):
                # Distances below float32's resolution are all the same, and must show no gap.
                cluster = self._before_gap(own + np.float32(1e-3 * self._near_squared))
                if len(cluster) > largest:  # Only exact copies come in such numbers.
                    differences = np.abs(sketches[cluster] - sketches[place]).max(axis=1)
                    cluster = cluster[differences < 1e-4]
                yield int(members[place]), members[cluster]

    def _before_gap(self, squares: Array) -> Array:
        """Return the places of the squared distances up to the last near one before a gap."""
        near = self._near_squared
        close = np.flatnonzero(squares <= near / GAP**2)  # Any others lie beyond a gap.
        ordered = np.sort(squares[close])
        ends_cluster = ordered <= near
        ends_cluster[:-1] &= ordered[:-1] < GAP**2 * ordered[1:]
        return np.asarray(close[squares[close] <= ordered[ends_cluster].max(initial=0)])

    def _sketches(self, rows: Array) -> Array:
        sketches = np.empty((len(rows), self._projection.shape[1]), np.float32)
        for part in blocks(len(rows), len(self._projection), CACHED):
            numbers = flat(self._thinned[rows[part]]).astype(np.float32)
            np.matmul(numbers, self._projection, out=sketches[part])
        return sketches

    @cached_property
    def _thinned(self) -> Array:
        """The examples, with pictures cut down to 64 x 64 of their pixels at most."""
        if self.are_rows:
            return self.examples
        height, width = self.examples.shape[1:3]
        return self.examples[:, :: height // 64 + 1, :: width // 64 + 1]

    @cached_property
    def _projection(self) -> Array:
        """The matrix that turns an example into its sketch."""
        shape = self._thinned.shape[1:]
        if not self.are_rows:  # Each pixel is added to its cell.
            y, x = np.indices(shape)[:2]
            cells = y * SKETCH_SIDE // shape[0] * SKETCH_SIDE + x * SKETCH_SIDE // shape[1]
            return np.asarray(cells.reshape(-1, 1) == np.arange(SKETCH_SIZE), np.float32)
        if shape[0] <= 2 * SKETCH_SIZE:
            return np.eye(shape[0], dtype=np.float32)
        # A random projection roughly keeps the distances between wide rows.
        return np.random.default_rng(0).standard_normal((shape[0], SKETCH_SIZE), np.float32)

    @cached_property
    def _near_squared(self) -> float:
        sample = self._sketches(even_sample(np.arange(len(self.examples)), 2000))
        mean_squared_distance = 2 * float(sample.var(axis=0).sum())
        return NEAR**2 * mean_squared_distance

    @cached_property
    def _rows_repeat_by_chance(self) -> bool:
        """Whether the columns have so few values that equal rows are no sign of copying."""
        if not self.are_rows:
            return False
        sample = even_sample(self.examples, 1000)
        expected_twins = float(len(self.examples))
        for column in sample.T:
            shares = np.unique(column, return_counts=True)[1] / len(sample)
            expected_twins *= (shares**2).sum()
            if expected_twins < CHANCE_TWINS:
                return False
        return True
