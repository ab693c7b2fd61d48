"""Notice cues that are in other units than the stored rows, such as kilograms for grams."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, even_sample
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.columns import Column, NumberColumn, value_spans
from perceptron_cli.saved import Json, Saved, need

# Numbers are in other units if they are this many times larger, or smaller, than any stored one.
OTHER_UNIT = 10
SAMPLED_ROWS = 500
# Pixels are judged by whole rows too, since those from 0 to 1 lie within the range of 0 to 255.
FEWEST_PIXELS = 64
ADVICE = "Give them in the same units, or add --guess to have `recall` answer anyway."


class StoredSizes(NamedTuple):
    """How large the stored numbers were, without their signs. A bound of 0 is not checked."""

    smallest: Array  # (V,), for each value of a row
    largest: Array  # (V,)
    smallest_peak: float  # Every stored row had a number at least this large.

    @classmethod
    def of(cls, values: Array, ranges: Array) -> "StoredSizes":
        """`ranges` (2, V) has the least and the greatest of the values (M, V)."""
        low, high = ranges
        smallest = np.maximum(np.maximum(low, -high), 0)
        largest = np.maximum(-low, high)
        # A column that is constant, or mostly 0, says little about how large a number can be.
        is_mostly_filled = np.mean(_sizes(values) > 0, axis=0) > 0.5
        is_checked = (low < high) & is_mostly_filled
        peaks = _peaks(values) if values.shape[1] >= FEWEST_PIXELS else np.zeros(0)
        smallest_peak = float(peaks.min()) if len(peaks) else 0.0
        return cls(smallest * is_checked, largest * is_checked, smallest_peak)

    def check(self, values: Array, columns: Sequence[Column], file: str) -> None:
        """Refuse cues whose typical number in some column is far from all the stored ones."""
        sizes = _sizes(values)
        typical = _median_above_zero(sizes)
        is_small = (typical > 0) & (typical < self.smallest / OTHER_UNIT)
        is_large = (self.largest > 0) & (typical > self.largest * OTHER_UNIT)
        if (is_small | is_large).any():
            for column, span in zip(columns, value_spans(columns), strict=True):
                at = span.start
                if isinstance(column, NumberColumn) and (is_small[at] or is_large[at]):
                    if is_small[at]:
                        bound = f"at least {self.smallest[at]:.4g}"
                    else:
                        bound = f"at most {self.largest[at]:.4g}"
                    raise InputError(
                        f"{file} has {column.name} on another scale than the model: its values are "
                        f"about {typical[at]:.4g}, but in the training data they were {bound}. "
                        f"{ADVICE}"
                    )
        (typical_peak,) = _median_above_zero(sizes.max(axis=1, keepdims=True))
        if 0 < typical_peak < self.smallest_peak / OTHER_UNIT:
            raise InputError(
                f"{file} is on another scale than the model: the largest value in a row is about "
                f"{typical_peak:.4g}, but in the training data it was at least "
                f"{self.smallest_peak:.4g}. " + ADVICE
            )

    def saved(self) -> Json:
        lists = {"smallest": self.smallest.tolist(), "largest": self.largest.tolist()}
        return lists | {"smallest_peak": self.smallest_peak}

    @classmethod
    def restored(cls, saved: Saved, value_count: int) -> "StoredSizes":
        smallest, largest = (np.array(saved.each(key, float)) for key in ("smallest", "largest"))
        need(len(smallest) == len(largest) == value_count, "sizes")
        return cls(smallest, largest, saved.get("smallest_peak", float))


def _sizes(values: Array) -> Array:
    """Return the absolute values in a sample of the rows, with 0 for a missing one."""
    sample = even_sample(values, SAMPLED_ROWS).astype(float)
    return np.asarray(np.fmax(np.abs(sample), 0))


def _median_above_zero(sizes: Array) -> Array:
    """Return each column's median, or 0 if it has only zeros. Those are the same in any unit."""
    zeros = np.count_nonzero(sizes == 0, axis=0)
    middle = (zeros + len(sizes) - 1) // 2
    return np.asarray(np.sort(sizes, axis=0)[middle, np.arange(sizes.shape[1])])


def _peaks(values: Array) -> Array:
    """Return the largest size in each row that is not all zeros."""
    highest = np.fmax.reduce(values, axis=1).astype(float)
    lowest = np.fmin.reduce(values, axis=1).astype(float)
    peaks = np.fmax(highest, -lowest)
    return np.asarray(peaks[peaks > 0])
