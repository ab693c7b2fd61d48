"""Groups of examples that must be held out together: the rows of one id, or near copies."""

import numpy as np

from perceptron_cli.core.patterns import Array, distinct
from perceptron_cli.inputs.labels import draw_rows
from perceptron_cli.inputs.near_copies import CopyFinder

NOT_SEARCHED = -1
LARGEST_GROUP = 3000  # Holding out a group takes time that grows with the cube of its size.


class Groups:
    """Searching a large dataset for copies is slow, so it is done only for rows that are used."""

    def __init__(self, examples: Array, labels: Array, ids: Array | None = None) -> None:
        self.labels = labels
        self._finder = CopyFinder(examples)
        self._groups = np.full(len(labels), NOT_SEARCHED) if ids is None else ids

    def of(self, rows: Array) -> Array:
        """Return the number of each row's group."""
        new_rows = rows[self._groups[rows] == NOT_SEARCHED]
        for name in distinct(self.labels[new_rows]):
            members = np.flatnonzero(self.labels == name)
            own_rows = new_rows[self.labels[new_rows] == name]
            for row, copies in self._finder.clusters(own_rows, members):
                if self._groups[row] == NOT_SEARCHED:
                    self._groups[copies[self._groups[copies] == NOT_SEARCHED]] = row
        alone = new_rows[self._groups[new_rows] == NOT_SEARCHED]
        self._groups[alone] = alone
        return np.asarray(self._groups[rows])

    def found_so_far(self) -> Array:
        """Return a group for every row. A row that was never searched is alone in its group."""
        count = len(self.labels)
        return np.where(self._groups == NOT_SEARCHED, count + np.arange(count), self._groups)

    def completed(self, rows: Array, most: int, rng: "np.random.Generator") -> Array:
        """Return all the rows of these rows' groups, or of as many groups as give `most` rows."""
        groups = rng.permutation(distinct(self.of(rows)))
        sizes = np.bincount(self.found_so_far())
        groups = groups[sizes[groups] <= LARGEST_GROUP]
        rows_before = np.cumsum(sizes[groups]) - sizes[groups]
        return np.flatnonzero(np.isin(self._groups, groups[rows_before < most]))

    def hold_out(self, share: float, rng: "np.random.Generator") -> Array:
        """Return about this share of each name's rows, in whole groups, but never all of them."""
        counts = np.bincount(self.labels)
        quotas = (counts * share + rng.random(len(counts))).astype(int)  # rounded at random
        drawn = draw_rows(self.labels, quotas, rng)
        rows = self.completed(drawn, round(share * len(self.labels)), rng)
        emptied = np.bincount(self.labels[rows], minlength=len(counts)) == counts
        for name in np.flatnonzero(emptied):
            own_rows = rows[self.labels[rows] == name]
            if len(own_rows) == counts[name]:  # No group that was given back had this name.
                rows = rows[self._groups[rows] != self._groups[own_rows[0]]]
        return rows


def has_other_example(labels: Array, groups: Array) -> Array:
    """Mark the examples whose name has another example outside their group.

    Only these can be named rightly while their group is held out.
    """
    group_and_name = groups * (labels.max() + 1) + labels
    _, inverse, sizes = np.unique(group_and_name, return_inverse=True, return_counts=True)
    return np.asarray(np.bincount(labels)[labels] > sizes[inverse])
