"""Examples that must be left out together, because one would vouch for another."""

from functools import cached_property

import numpy as np

from perceptron_cli.core.patterns import BLOCK, CACHED, Array, blocks, distances_to, distinct, flat

SKETCH_SIDE = 8  # pictures are compared at this size, at which JPEG and resizing hardly show
NEAR = 0.125  # of the usual distance between examples: copies are nearer than this,
GAP = 0.35  # ...and nearer than this share of the distance to the next example of their name
CHANCE_TWINS = 0.1  # if so many rows have a twin by chance, so will new ones: twins are no copies
LARGEST_GROUP = 3000


class Groups:
    """The rows of one id are a group. Without ids, so are an example and its near copies."""

    def __init__(self, inputs: Array, labels: Array, ids: Array | None = None) -> None:
        self.inputs, self.labels = inputs, labels
        # Each row's group, once it is known.
        self.found = np.full(len(labels), -1) if ids is None else ids

    def of(self, rows: Array) -> Array:
        """Return the group of each of these rows."""
        fresh = rows[self.found[rows] < 0]
        for name in distinct(self.labels[fresh]) if self._copies_show else ():
            if len(members := np.flatnonzero(self.labels == name)) > 1:
                self._join(fresh[self.labels[fresh] == name], members)
        self.found[fresh] = np.where(self.found[fresh] < 0, fresh, self.found[fresh])
        return np.asarray(self.found[rows])

    def whole(self, rows: Array, most: int, rng: "np.random.Generator") -> Array:
        """Return all the rows of these rows' groups, or of as many groups as give `most` rows."""
        groups = rng.permutation(distinct(self.of(rows)))
        sizes = np.bincount(self.found[self.found >= 0])[groups]
        groups, sizes = groups[sizes <= LARGEST_GROUP], sizes[sizes <= LARGEST_GROUP]
        return np.flatnonzero(np.isin(self.found, groups[np.cumsum(sizes) - sizes < most]))

    def share(self, fraction: float, rng: "np.random.Generator") -> Array:
        """Return about this share of each name's rows, in whole groups, but never all of them."""
        counts = np.bincount(self.labels)
        quotas = (counts * fraction + rng.random(len(counts))).astype(int)
        rows = self.whole(_drawn(self.labels, quotas, rng), round(fraction * len(self.labels)), rng)
        for name in np.flatnonzero(np.bincount(self.labels[rows], minlength=len(counts)) == counts):
            own = rows[self.labels[rows] == name]
            rows = (
                rows[self.found[rows] != self.found[own[0]]] if len(own) == counts[name] else rows
            )
        return rows

    def _join(self, rows: Array, members: Array) -> None:
        """Find the copies of some rows among the members of their name."""
        sketches, near = self._sketches(members), self._near
        distances = distances_to(sketches)
        for part in blocks(len(rows), len(members), BLOCK // 4):
            squares = distances(sketches[np.searchsorted(members, rows[part])])
            squares += 1e-3 * near  # what float32 can resolve, below which there can be no gap
            for place in np.flatnonzero(np.count_nonzero(squares <= near, axis=1) > 1):
                if self.found[row := rows[part][place]] < 0:
                    copies = members[_before_gap(squares[place], near)]
                    self.found[copies[self.found[copies] < 0]] = row

    def _sketches(self, rows: Array) -> Array:
        """Return a few numbers for each of these examples."""
        inputs, mixing = self._sketching
        sketches = np.empty((len(rows), mixing.shape[1]), np.float32)
        for part in blocks(len(rows), len(mixing), CACHED):
            np.matmul(flat(inputs[rows[part]]).astype(np.float32), mixing, out=sketches[part])
        return sketches

    @cached_property
    def _sketching(self) -> tuple[Array, Array]:
        """The numbers that sketches are made from, and the matrix that mixes them."""
        inputs = self.inputs
        if inputs.ndim > 2:
            inputs = inputs[:, :: inputs.shape[1] // 64 + 1, :: inputs.shape[2] // 64 + 1]
            y, x = (
                np.indices(inputs.shape[1:])[a] * SKETCH_SIDE // inputs.shape[1 + a] for a in (0, 1)
            )
            mixing = (y * SKETCH_SIDE + x).reshape(-1, 1) == np.arange(SKETCH_SIDE**2)
        elif inputs.shape[1] > 2 * SKETCH_SIDE**2:
            mixing = np.random.default_rng(0).standard_normal((inputs.shape[1], SKETCH_SIDE**2))
        else:
            mixing = np.eye(inputs.shape[1])
        return inputs, mixing.astype(np.float32)

    @cached_property
    def _near(self) -> float:
        """The squared distance between sketches within which copies lie."""
        sample = self._sketches(np.arange(0, len(self.labels), len(self.labels) // 2000 + 1))
        return NEAR**2 * 2 * float(sample.var(axis=0).sum())

    @cached_property
    def _copies_show(self) -> bool:
        """Whether equal rows are copies, and not just what columns of few values give."""
        sample = flat(self.inputs[:: len(self.inputs) // 1000 + 1])
        twins = float(len(self.inputs))
        for column in sample.T if self.inputs.ndim == 2 else ():
            twins *= ((np.unique(column, return_counts=True)[1] / len(sample)) ** 2).sum()
            if twins < CHANCE_TWINS:
                break
        return self.inputs.ndim > 2 or twins < CHANCE_TWINS


def sample_rows(labels: Array, size: int, rng: "np.random.Generator") -> Array:
    """Choose about `size` examples, each name in proportion, and small names whole."""
    if len(labels) <= size:
        return np.arange(len(labels))
    counts = np.bincount(labels)
    quotas = np.minimum(counts, np.maximum(20, counts * size // len(labels)))
    names = rng.permutation(len(counts))
    quotas[names[np.cumsum(quotas[names]) > 1.5 * size]] = 0
    return _drawn(labels, quotas, rng)


def ranks(labels: Array, order: Array) -> Array:
    """Return each row's place among those of its name, when all are taken in this order."""
    order, counts = order[np.argsort(labels[order], kind="stable")], np.bincount(labels)
    places = np.empty(len(labels), int)
    places[order] = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return places


def _drawn(labels: Array, quotas: Array, rng: "np.random.Generator") -> Array:
    return np.flatnonzero(ranks(labels, rng.permutation(len(labels))) < quotas[labels])


def _before_gap(squares: Array, near: float) -> Array:
    """Return the places of the squared distances up to the last gap that follows a near one."""
    close = np.flatnonzero(squares <= near / GAP**2)  # any other leaves such a gap
    ordered = np.sort(squares[close])
    gaps = ordered <= near
    gaps[:-1] &= ordered[:-1] < GAP**2 * ordered[1:]
    return np.asarray(close[squares[close] <= ordered[gaps].max(initial=0)])
