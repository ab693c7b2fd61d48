"""The range around a predicted number, by conformal prediction from held-out errors."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array

COVERAGE = 0.9  # This share of true values should fall within their range.
# Errors often grow with the number, as those of prices do. The range then grows too, if there are
# enough errors to show that, and if it makes the ranges clearly narrower on average.
FEWEST_ERRORS_FOR_A_SLOPE = 50
CLEARLY_NARROWER = 0.95
LEAST_SHARE_OF_MEAN_ERROR = 0.1


class Margins(NamedTuple):
    """How far the range reaches to each side of a prediction.

    It is `at_lowest` for the `lowest` held-out prediction, and changes evenly up to the `highest`.
    """

    lowest: float
    highest: float
    at_lowest: float
    at_highest: float

    def of(self, predicted: Array) -> Array:
        ends = [self.lowest, self.highest]
        return np.asarray(np.interp(predicted, ends, [self.at_lowest, self.at_highest]))

    def scaled(self, factor: float) -> "Margins":
        return self._replace(at_lowest=factor * self.at_lowest, at_highest=factor * self.at_highest)


def fit_margins(predicted: Array, true: Array) -> Margins:
    errors = np.abs(predicted - true)
    ends = float(predicted.min()), float(predicted.max())
    even = Margins(*ends, 1, 1).scaled(conformal_margin(errors))
    if len(errors) < FEWEST_ERRORS_FOR_A_SLOPE or ends[0] == ends[1] or not errors.any():
        return even

    # The least-squares line through the errors gives the shape, and their quantile the size.
    centred = predicted - predicted.mean()
    slope = centred @ errors / (centred @ centred)
    at_ends = errors.mean() + slope * (np.array(ends) - predicted.mean())
    shape = Margins(*ends, *np.maximum(at_ends, LEAST_SHARE_OF_MEAN_ERROR * errors.mean()).tolist())
    sloped = shape.scaled(conformal_margin(errors / shape.of(predicted)))
    return sloped if sloped.of(predicted).mean() < CLEARLY_NARROWER * even.at_lowest else even


def conformal_margin(errors: Array) -> float:
    """Return the size that a new error stays within, with the chance `COVERAGE`.

    A new error is equally likely to fall in each of the n + 1 gaps between n held-out ones. With
    fewer than nine, no gap is high enough, so the largest is stretched by the shortfall.
    """
    sizes = np.sort(np.abs(errors))
    rank = math.ceil(COVERAGE * (len(sizes) + 1))
    return float(sizes[rank - 1] if rank <= len(sizes) else sizes[-1] * rank / len(sizes))
