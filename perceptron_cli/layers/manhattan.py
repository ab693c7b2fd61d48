"""Kernel units that add up the differences in the columns, where others add up their squares.

One odd column then counts for less, and a unit follows the columns' axes as a decision tree does.
"""

import numpy as np

from perceptron_cli.core.patterns import CACHED, Array, blocks
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.layers.kernel import KernelUnits, typical_distance

# A unit's output falls to 1/e at this share of the median distance between examples. Units this
# narrow suit the tables on which the wide kernel units do worst.
REACH = 0.5


class ManhattanUnits(KernelUnits):
    """A unit gives exp(-sum over the columns of scale |x - centre|)."""

    kind = "manhattan"

    @staticmethod
    def reach(rows: Array) -> float:
        return REACH * typical_distance(_distances(rows, rows))

    def run(self, inputs: Array) -> Array:
        outputs = _distances(inputs * self.scales, self.centres * self.scales)
        return np.asarray(np.exp(np.negative(outputs, out=outputs), out=outputs))


def _distances(rows: Array, others: Array) -> Array:
    """Return the sum of |x - y| over the columns, (M, P), for each of M rows and P others."""
    rows = rows.astype(np.float32)
    by_column = np.ascontiguousarray(others.T, np.float32)
    totals = np.zeros((len(rows), len(others)), np.float32)

    def fill(part: slice) -> None:
        differences = np.empty_like(totals[part])
        for own, of_others in zip(rows[part].T, by_column, strict=True):
            np.subtract(own[:, None], of_others, out=differences)
            totals[part] += np.abs(differences, out=differences)

    threaded_maths(fill, list(blocks(len(rows), len(others), CACHED)))
    return totals
