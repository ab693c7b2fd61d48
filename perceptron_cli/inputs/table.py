"""The encoding of columns: a table's, or those of an array of examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks, distinct, even_sample
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.errors import counted
from perceptron_cli.inputs.columns import Column, NumberColumn, TextColumn, value_spans
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.inputs.units import StoredSizes
from perceptron_cli.saved import Json, Saved, need

FARTHEST = 1e6  # An input is clipped at so many standard deviations, so float32 cannot overflow.
# A stored value is at most so many scales from the mean, so that a rare one cannot dwarf the rest.
FARTHEST_STORED = 10
# A column has a long tail if its distinct values reach this many median absolute deviations from
# their median. A bell curve ends at about 5.
LONG_TAIL = 12
KNOTS = 33  # Such a column is ranked by so many quantiles, of a sample of KNOT_SAMPLE rows.
KNOT_SAMPLE = 2000
FEWEST_GAPS = 2  # With so many gaps, a column gets an input for "missing".
CACHED_NUMBERS = 2**18


class InputMap(NamedTuple):
    """How a row of V values becomes N inputs, before they are standardised."""

    names: list[str]
    owners: Array  # (N,): the column that each input belongs to
    sources: Array  # (N,): the value that it is made of
    codes: Array  # (N,): the code that it tests that value for, or NaN if it tests for none
    tests_gap: Array  # (N,): whether it is 1 for a missing value, and else 0

    @classmethod
    def of(cls, columns: Sequence[Column], with_gaps: Sequence[int]) -> "InputMap":
        """The columns whose indices are in `with_gaps` get an input for "missing", at the end."""
        spans = value_spans(columns)
        inputs = [
            (own.name, owner, spans[owner].start + own.value, own.code)
            for owner, column in enumerate(columns)
            for own in column.inputs()
        ]
        ordinary = len(inputs)
        inputs += [(f"{columns[at].name} missing", at, spans[at].start, None) for at in with_gaps]
        names, owners, sources, codes = zip(*inputs, strict=True)
        tests_gap = np.arange(len(inputs)) >= ordinary
        return cls(
            list(names), np.array(owners), np.array(sources), np.array(codes, float), tests_gap
        )

    def apply(self, values: Array, part: slice, order: Literal["C", "F"]) -> Array:
        """Return some of the inputs, in this memory order. A missing number stays NaN."""
        sources, codes, tests_gap = self.sources[part], self.codes[part], self.tests_gap[part]
        tests_code = ~np.isnan(codes)
        if not (tests_code.any() or tests_gap.any()):
            # Each input is a value of its own, as pixels are, and a slice is much faster to copy.
            return values[:, sources[0] : sources[-1] + 1].astype(float, order)
        inputs = values[:, sources].astype(float, order, copy=False)
        np.copyto(inputs, inputs == codes, where=tests_code)
        inputs[:, tests_gap] = np.isnan(inputs[:, tests_gap])
        return inputs


@dataclass(eq=False, repr=False, kw_only=True)
class Table(Encoding):
    """Each input is brought to (x - mean) / scale, and a missing number gets the mean.

    An input with outliers or a long tail is first replaced by its place among its `knots`, which
    are quantiles. A constant input has a scale of 0, and gives 0 whatever a cue holds.
    """

    kind = "table"

    heading: Heading | None  # The columns of an array have none.
    with_gaps: Sequence[int]  # the columns that have an input for "missing"
    mean: Array  # (N,)
    scale: Array  # (N,)
    knots: dict[int, Array]
    ranges: Array | None  # (2, V): the least and greatest stored values. Early models lack them.
    sizes: StoredSizes

    def __post_init__(self) -> None:
        self.shape = self.mean.shape

    @cached_property
    def columns(self) -> Sequence[Column]:
        return _columns(self.heading, len(self.mean) - len(self.with_gaps))

    @cached_property
    def input_map(self) -> InputMap:
        return InputMap.of(self.columns, self.with_gaps)

    @property
    def value_count(self) -> int:
        return len(self.sizes.smallest)

    @property
    def has_text(self) -> bool:
        return any(isinstance(column, TextColumn) for column in self.columns)

    @property
    def description(self) -> str:
        text = counted(len(self.mean), "number")
        return f"{text}, from {counted(len(self.columns), 'column')}" if self.heading else text

    @classmethod
    def fitted(cls, values: Array, heading: Heading | None = None) -> "Table":
        """Return the encoding that standardises these values."""
        columns = _columns(heading, values.shape[1])
        with_gaps = _columns_with_gaps(values, columns)
        input_map = InputMap.of(columns, with_gaps)
        mean, scale = np.zeros((2, len(input_map.names)))
        knots = {}

        def measure(part: slice) -> None:
            for at, column in enumerate(input_map.apply(values, part, "F").T, part.start):
                mean[at], scale[at], own_knots = _measures(column)
                if own_knots is not None:
                    knots[at] = own_knots

        threaded_maths(measure, list(blocks(len(mean), len(values), CACHED_NUMBERS)))
        ranges = np.nan_to_num(np.array([np.fmin.reduce(values), np.fmax.reduce(values)], float))
        return cls(
            heading=heading,
            with_gaps=with_gaps,
            mean=mean,
            scale=scale,
            knots=dict(sorted(knots.items())),
            ranges=ranges,
            sizes=StoredSizes.of(values, ranges),
        )

    def encode(self, values: Array) -> Array:
        inputs = np.empty((len(values), len(self.mean)), np.float32)
        gains = 1 / np.where(self.scale > 0, self.scale, np.inf)

        def fill(part: slice) -> None:
            block = self.input_map.apply(values[part], slice(None), "C")
            for at, knots in self.knots.items():
                block[:, at] = _ranked(block[:, at], knots)
            block -= self.mean
            block *= gains
            np.copyto(block, 0, where=np.isnan(block))
            np.clip(block, -FARTHEST, FARTHEST, out=inputs[part])

        threaded_maths(fill, list(blocks(len(values), len(self.mean), CACHED_NUMBERS)))
        return inputs

    def extremes(self) -> tuple[Array, Array]:
        """A number goes one deviation from its mean, and text to its first or last choice."""
        ends = np.array([self.mean - self.scale, self.mean + self.scale])
        for at, knots in self.knots.items():
            ends[:, at] = np.interp(ends[:, at], np.arange(len(knots)), knots)
        low, high = np.zeros((2, self.value_count))
        for owner, span in enumerate(value_spans(self.columns)):
            column = self.columns[owner]
            if isinstance(column, TextColumn):
                high[span] = 1 if column.separator else len(column.choices) - 1
            else:
                low[span], high[span] = ends[:, np.argmax(self.input_map.owners == owner)]
        return low, high

    def check_units(self, values: Array, file: str) -> None:
        self.sizes.check(values, self.columns, file)

    def input_names(self) -> list[str]:
        return self.input_map.names

    def saved(self) -> Json:
        return {
            "with_gaps": self.with_gaps,
            "mean": self.mean,
            "scale": self.scale,
            "ranked": [{"input": at, "knots": own.tolist()} for at, own in self.knots.items()],
            "ranges": self.ranges,
            "sizes": self.sizes.saved(),
        }

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        (inputs,) = shape
        mean = saved.floats("mean", inputs)
        scale = saved.floats("scale", inputs)
        heading = Heading.restored(saved)
        with_gaps = saved.each("with_gaps", int)
        value_count = value_spans(_columns(heading, inputs - len(with_gaps)))[-1].stop
        knots = {
            part.get("input", int): np.array(part.each("knots", float))
            for part in saved.parts("ranked")
        }
        need(all(at in range(inputs) and len(own) for at, own in knots.items()), "ranks")
        table = cls(
            heading=heading,
            with_gaps=with_gaps,
            mean=mean,
            scale=scale,
            knots=knots,
            ranges=saved.floats("ranges", 2, value_count) if saved.has("ranges") else None,
            sizes=StoredSizes.restored(saved.part("sizes"), value_count),
        )
        need(len(table.input_map.names) == inputs, "columns")
        return table


def _columns(heading: Heading | None, array_width: int) -> Sequence[Column]:
    if heading:
        return heading.columns
    return [NumberColumn(str(position), position) for position in range(array_width)]


def _columns_with_gaps(values: Array, columns: Sequence[Column]) -> list[int]:
    if values.dtype.kind != "f":  # Only floats can be NaN.
        return []
    gaps = np.isnan(values).sum(axis=0)
    return [at for at, span in enumerate(value_spans(columns)) if gaps[span.start] >= FEWEST_GAPS]


def _measures(column: Array) -> tuple[float, float, Array | None]:
    """Return an input's mean and scale, and its knots if it is to be ranked."""
    given = column[~np.isnan(column)] if np.isnan(column.min()) else column
    if not len(given):
        return 0, 0, None
    low, high = given.min(), given.max()
    if low == high:
        return low, 0, None
    knots = _knots(given, low, high)
    if knots is not None:
        given = _ranked(given, knots)
        low, high = 0, len(knots) - 1
    mean = given.mean()
    given -= mean
    deviation = (np.dot(given, given) / len(given)) ** 0.5
    farthest = max(high - mean, mean - low)
    return mean, max(deviation, farthest / FARTHEST_STORED), knots


def _knots(column: Array, low: float, high: float) -> Array | None:
    """Return quantiles of a column if it has outliers or a long tail."""
    sample = np.sort(np.append(even_sample(column, KNOT_SAMPLE), [low, high]))
    values = distinct(sample)
    middle = values[len(values) // 2]
    deviation = np.sort(np.abs(values - middle))[len(values) // 2]
    if max(high - middle, middle - low) <= LONG_TAIL * deviation:
        return None
    # Where most rows share one value, the quantiles of the distinct values still cover the rest.
    shares = np.linspace(0, 1, KNOTS)
    quantiles = [some[(shares * (len(some) - 1)).astype(int)] for some in (sample, values)]
    return distinct(np.array(quantiles))


def _ranked(column: Array, knots: Array) -> Array:
    return np.asarray(np.interp(column, knots, np.arange(len(knots))))
