"""The encoding of columns: a table's, or those of an array of examples."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks, distinct
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.errors import InputError, counted
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.heading import Column, Heading
from perceptron_cli.saved import Json, Saved, need

FARTHEST = 1e6  # standard deviations, so that float32 cannot overflow
LONG_TAIL = 12  # median deviations of a column's distinct values. A bell curve ends at about 5
KNOTS = 33
OTHER_SCALE = 30  # times larger or smaller than the model's own numbers


class Table(Encoding):
    """Columns (M, C), each brought to (x - mean) / scale. A gap, which is NaN, gets the mean.

    A column with outliers or a long tail is first replaced by its place among its `knots`, which
    are quantiles. A constant column has a scale of 0, and gives 0 whatever a cue holds. The columns
    of an array have no heading.
    """

    kind = "table"

    def __init__(
        self, mean: Array, scale: Array, knots: dict[int, Array], heading: Heading | None
    ) -> None:
        self.mean = mean
        self.scale = scale
        self.knots = knots
        self.heading = heading
        self.columns = heading.columns if heading else number_columns(len(mean))
        self.shape = mean.shape
        self.sources, self.wanted = _input_sources(self.columns)

    @property
    def description(self) -> str:
        text = counted(len(self.mean), "number")
        if self.heading:
            text += f", from {counted(len(self.columns), 'column')}"
        if self.knots:
            text += f" ({len(self.knots):,} by rank)"
        return text

    @classmethod
    def fitted(cls, values: Array, heading: Heading | None = None) -> "Table":
        """Return the encoding that standardises these values."""
        columns = heading.columns if heading else number_columns(values.shape[1])
        sources, wanted = _input_sources(columns)
        (mean, scale), knots = np.zeros((2, len(sources))), {}

        def measure(part: slice) -> None:
            block = _spread(values, sources[part], wanted[part], "F")
            for place, given in enumerate(block.T, part.start):
                given = given[~np.isnan(given)] if np.isnan(given.min()) else given
                low, high = (given.min(), given.max()) if len(given) else (0, 0)
                if len(own := _knots(given, low, high)):
                    knots[place], given, low, high = own, _ranked(given, own), 0, len(own) - 1
                mean[place] = given.mean() if low < high else low
                given -= mean[place]
                deviation = (np.dot(given, given) / max(len(given), 1)) ** 0.5
                # A value that is nearly always the same must not dwarf the rest when it differs.
                scale[place] = max(deviation, (high - mean[place]) / 10, (mean[place] - low) / 10)

        threaded_maths(measure, list(blocks(len(sources), len(values), 2**18)))
        return cls(mean, scale, dict(sorted(knots.items())), heading)

    def encode(self, values: Array) -> Array:
        inputs = np.empty((len(values), len(self.mean)), np.float32)
        gains = 1 / np.where(self.scale > 0, self.scale, np.inf)

        def fill(part: slice) -> None:
            block = _spread(values[part], self.sources, self.wanted, "C")
            for place, knots in self.knots.items():
                block[:, place] = _ranked(block[:, place], knots)
            block -= self.mean
            block *= gains
            np.copyto(block, 0, where=np.isnan(block))
            np.clip(block, -FARTHEST, FARTHEST, out=inputs[part])

        threaded_maths(fill, list(blocks(len(values), len(self.mean), 2**19)))
        return inputs

    def extremes(self) -> tuple[Array, Array]:
        """A number goes one deviation from its mean, and text to its first or last value."""
        ends = np.array([self.mean - self.scale, self.mean + self.scale])
        for place, knots in self.knots.items():
            ends[:, place] = np.interp(ends[:, place], np.arange(len(knots)), knots)
        low, high = np.zeros((2, len(self.columns)))
        low[self.sources] = np.where(self.wanted < 0, ends[0], 0)
        high[self.sources] = np.where(self.wanted < 0, ends[1], self.wanted)
        return low, high

    def check_scale(self, values: Array, name: str) -> None:
        plain = (self.wanted < 0) & (self.scale > 0)
        plain[list(self.knots)] = False
        sizes = np.abs(
            np.nan_to_num(values[:: len(values) // 500 + 1, self.sources[plain]].astype(float))
        )
        own = (np.abs(self.mean) + self.scale)[plain]
        ratios = np.sort((sizes / own)[sizes > 0])
        if len(ratios) < 8 or sizes.any(axis=0).sum() < 2:  # so few numbers may just be unusual
            return
        if (
            ratios[9 * len(ratios) // 10] < 1 / OTHER_SCALE
            or ratios[len(ratios) // 4] > OTHER_SCALE
        ):
            raise InputError(
                f"{name} is on another scale than the model: its numbers reach {sizes.max():.3g}, "
                f"and the model's own about {own.max():.3g}. Give them in the same units."
            )

    def input_names(self) -> list[str]:
        return [f"{c.name} {value}".strip() for c in self.columns for value in c.values or [""]]

    def saved(self) -> Json:
        fields: Json = {"mean": self.mean, "scale": self.scale}
        fields["ranked"] = [
            {"input": p, "knots": knots.tolist()} for p, knots in self.knots.items()
        ]
        return fields

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        (inputs,) = shape
        mean, scale = saved.floats("mean", inputs), saved.floats("scale", inputs)
        knots = {
            p.get("input", int): np.array(p.each("knots", float)) for p in saved.parts("ranked")
        }
        need(all(place in range(inputs) and len(own) for place, own in knots.items()), "ranks")
        table = cls(mean, scale, knots, Heading.restored(saved))
        need(len(table.sources) == inputs, "columns")
        return table


def _knots(column: Array, low: float, high: float) -> Array:
    """Return quantiles of a column that has outliers or a long tail, and none for any other."""
    sample = np.sort(np.append(column[:: len(column) // 2000 + 1], [low, high]))
    values = distinct(sample)
    middle = values[len(values) // 2]
    deviation = np.sort(np.abs(values - middle))[len(values) // 2]
    if max(high - middle, middle - low) <= LONG_TAIL * deviation:
        return np.zeros(0)
    shares = np.linspace(0, 1, KNOTS)
    quantiles = [some[(shares * (len(some) - 1)).astype(int)] for some in (sample, values)]
    return distinct(np.array(quantiles))


def _ranked(column: Array, knots: Array) -> Array:
    return np.asarray(np.interp(column, knots, np.arange(len(knots))))


def number_columns(count: int) -> list[Column]:
    """Return the columns of an array."""
    return [Column(str(place), place) for place in range(count)]


def _input_sources(columns: Sequence[Column]) -> tuple[Array, Array]:
    """Return each input's column, and the place of the text that it stands for, or else -1."""
    sources = np.repeat(np.arange(len(columns)), [column.inputs for column in columns])
    wanted = [-1 if c.values is None else place for c in columns for place in range(c.inputs)]
    return sources, np.array(wanted)


def _spread(values: Array, sources: Array, wanted: Array, order: "np._OrderKACF") -> Array:
    """Return a column for each of these inputs, with 1 or 0 for text."""
    text = wanted >= 0
    # Where each input is a column of its own, as pixels are, a slice is much faster to copy.
    columns = sources if text.any() else slice(sources[0], sources[-1] + 1)
    block = values[:, columns].astype(float, order)
    return np.where(text & ~np.isnan(block), block == wanted, block) if text.any() else block
