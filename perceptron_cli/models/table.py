"""The encoding of columns: a table's, or those of an array of examples."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.core.threads import threaded_maths
from perceptron_cli.errors import counted
from perceptron_cli.models.encodings import Column, Encoding, Heading
from perceptron_cli.saved import Json, Saved, need

FARTHEST = 1e6  # standard deviations, so that float32 cannot overflow


class Table(Encoding):
    """Columns (M, C), each brought to (x - mean) / scale. A gap, which is NaN, gets the mean.

    A constant column has a scale of 0, and gives 0 whatever a cue holds. The columns of an array
    have no heading.
    """

    def __init__(
        self, columns: Sequence[Column], mean: Array, scale: Array, heading: Heading | None
    ) -> None:
        self.columns, self.mean, self.scale, self.heading = columns, mean, scale, heading
        self.shape, self.description = mean.shape, counted(len(mean), "number")
        self.description += f", from {counted(len(columns), 'column')}" if heading else ""
        self.sources, self.wanted = _input_sources(columns)

    @classmethod
    def fitted(
        cls, values: Array, columns: Sequence[Column] = (), heading: Heading | None = None
    ) -> "Table":
        """Return the encoding that standardises these values."""
        columns = columns or number_columns(values.shape[1])
        sources, wanted = _input_sources(columns)
        mean, scale = np.zeros((2, len(sources)))

        def measure(part: slice) -> None:
            block = _spread(values, sources[part], wanted[part], "F")
            for place, given in enumerate(block.T, part.start):
                given = given[~np.isnan(given)] if np.isnan(given.min()) else given
                low, high = (given.min(), given.max()) if len(given) else (0, 0)
                mean[place] = given.mean() if low < high else low
                given -= mean[place]
                deviation = (np.dot(given, given) / max(len(given), 1)) ** 0.5
                # A value that is nearly always the same must not dwarf the rest when it differs.
                scale[place] = max(deviation, (high - mean[place]) / 10, (mean[place] - low) / 10)

        threaded_maths(measure, list(blocks(len(sources), len(values), 2**18)))
        return cls(columns, mean, scale, heading)

    def encode(self, values: Array) -> Array:
        inputs = np.empty((len(values), len(self.mean)), np.float32)
        gains = 1 / np.where(self.scale > 0, self.scale, np.inf)

        def fill(part: slice) -> None:
            block = _spread(values[part], self.sources, self.wanted, "C")
            block -= self.mean
            block *= gains
            np.copyto(block, 0, where=np.isnan(block))
            np.clip(block, -FARTHEST, FARTHEST, out=inputs[part])

        threaded_maths(fill, list(blocks(len(values), len(self.mean), 2**17)))
        return inputs

    def extremes(self) -> tuple[Array, Array]:
        """A number goes one deviation from its mean, and text to its first or last value."""
        low, high = np.zeros((2, len(self.columns)))
        numbers = self.wanted < 0
        low[self.sources] = np.where(numbers, self.mean - self.scale, 0)
        high[self.sources] = np.where(numbers, self.mean + self.scale, self.wanted)
        return low, high

    def input_names(self) -> list[str]:
        return [f"{c.name} {value}".strip() for c in self.columns for value in c.values or [""]]

    def saved(self) -> Json:
        fields: Json = {"kind": "table", "mean": self.mean, "scale": self.scale}
        if heading := self.heading:
            fields.update(header=heading.header, width=heading.width, decimal=heading.decimal)
            fields["label"], *fields["columns"] = (
                {"name": column.name, "position": column.position, "values": column.values}
                for column in (heading.label, *self.columns)
            )
        return fields

    @classmethod
    def restored(cls, saved: Saved, inputs: int) -> Encoding:
        mean, scale = saved.floats("mean", inputs), saved.floats("scale", inputs)
        if not saved.has("label"):
            return cls(number_columns(inputs), mean, scale, None)
        header, width = saved.each("header", str), saved.get("width", int)
        label, *columns = map(_column, (saved.part("label"), *saved.parts("columns")))
        places = range(min(len(header) or width, width))
        need(all(column.position in places for column in (label, *columns)), "columns")
        need(sum(column.inputs for column in columns) == inputs, "columns")
        need((decimal := saved.optional("decimal", str)) in (None, ".", ","), "decimal mark")
        return cls(columns, mean, scale, Heading(label, header, width, decimal))


def _column(saved: Saved) -> Column:
    values = saved.each("values", str) if saved.has("values") else None
    return Column(saved.get("name", str), saved.get("position", int), values)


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
    block, text = values[:, sources].astype(float, order), wanted >= 0
    block[:, text] = np.where(np.isnan(block[:, text]), np.nan, block[:, text] == wanted[text])
    return block
