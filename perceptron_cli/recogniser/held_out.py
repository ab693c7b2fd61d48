"""How examples fare that the units were made without, and the figures that follow from it."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.model.settings import Outcome


class LeftOut(NamedTuple):
    """The scores (P, C) of some examples, each from units that never saw it or its group."""

    scores: Array
    labels: Array

    def weights(self, counts: Array) -> Array:
        """Return weights under which these examples stand for names with such `counts`."""
        return np.asarray(counts[self.labels] / np.bincount(self.labels)[self.labels])

    def figures(self, counts: Array, lone: Array) -> Outcome:
        """Return the accuracy over all the data. `lone` marks names with no example to spare.

        A name with one example is taken to fare as one with two does when either is left out.
        """
        if not len(self.labels) or 2 * counts[lone].sum() > counts.sum():
            return Outcome()
        tried = np.bincount(self.labels, minlength=len(counts))
        right = np.bincount(self.labels, self.scores.argmax(axis=1) == self.labels, len(counts))
        shares, pairs = right / np.maximum(tried, 1), (counts == 2) & (tried > 0)
        shares[lone] = shares[pairs].mean() if pairs.any() else 0
        # Small names that the sample missed are like the small names that it took.
        missed = (tried == 0) & ~lone
        small = (tried > 0) & (counts <= counts[tried == 0].max(initial=0))
        shares[missed] = shares[small if small.any() else tried > 0].mean()
        return Outcome(
            held_out=float(np.average(shares, weights=counts)),
            held_out_balanced=float(shares.mean()),
            held_out_examples=len(self.labels),
            held_out_names=np.where(tried > 0, shares, -1).round(4).tolist(),
        )
