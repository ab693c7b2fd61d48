"""The scores of held-out examples, and the accuracy that follows from them."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.model.outcome import HeldOutAccuracy


class HeldOut(NamedTuple):
    """Some examples, each scored by units that saw neither it nor its group."""

    rows: Array  # (P,)
    labels: Array  # (P,)
    scores: Array  # (P, C)

    def weights(self, counts: Array) -> Array:
        """Return weights under which these examples stand for names with such `counts`."""
        return np.asarray(counts[self.labels] / np.bincount(self.labels)[self.labels])

    def accuracy(self, counts: Array, untestable: Array) -> HeldOutAccuracy | None:
        """Estimate the accuracy over all the names, unless most examples cannot be held out.

        `untestable` marks the names that would have no example left.
        """
        if not len(self.labels) or counts[untestable].sum() > counts.sum() / 2:
            return None
        tested = np.bincount(self.labels, minlength=len(counts))
        right = np.bincount(self.labels, self.scores.argmax(axis=1) == self.labels, len(counts))
        by_name = right / np.maximum(tested, 1)
        was_tested = tested > 0

        # A name with one example fares as a name with two does while one of those is held out.
        has_two = was_tested & (counts == 2)
        by_name[untestable] = by_name[has_two].mean() if has_two.any() else 0
        # Small names that the sample missed are like the small names that it took.
        small = was_tested & (counts <= counts[~was_tested].max(initial=0))
        by_name[~was_tested & ~untestable] = by_name[small if small.any() else was_tested].mean()
        return HeldOutAccuracy(
            overall=float(np.average(by_name, weights=counts)),
            examples=len(self.labels),
            balanced=float(by_name.mean()),
            by_name=np.where(was_tested, by_name, -1).round(4).tolist(),
        )
