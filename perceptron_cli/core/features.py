"""A fixed layer's outputs for many inputs, without holding all of them at once."""

from collections.abc import Callable

import numpy as np

from perceptron_cli.core.patterns import Array

# Up to this many numbers (128 MB) are computed once and cached. More are computed on each use.
MOST_CACHED = 2**25


class Features:
    """The matrix `layer(inputs)`, (M, F), whose rows are computed when they are asked for.

    Where `layer` is None, `inputs` already holds the features.
    """

    def __init__(self, inputs: Array, layer: Callable[[Array], Array] | None, width: int) -> None:
        self.inputs = inputs
        self.layer = layer
        self.width = width

    @classmethod
    def of(cls, rows: Array) -> "Features":
        """Return features that are these very rows."""
        return cls(rows, None, rows[0].size)

    def __len__(self) -> int:
        return len(self.inputs)

    def __getitem__(self, rows: slice | Array) -> Array:
        if self.layer and len(self) * self.width > MOST_CACHED:
            return self.layer(self.inputs[rows])
        return self.all()[rows]

    def all(self) -> Array:
        """Return every row, and cache them."""
        if self.layer:
            self.inputs = self.layer(self.inputs)
            self.layer = None
        return self.inputs

    def only(self, rows: Array) -> Array:
        """Return some distinct rows, in rising order, without computing any others."""
        if self.layer and len(rows) < len(self):
            return self.layer(self.inputs[rows])
        return self.all()[rows]

    def extended(self, inputs: Array, layer: Callable[[Array], Array]) -> "Features":
        """Return these features, followed by those that the same `layer` makes of more inputs."""
        more = inputs if self.layer else layer(inputs)
        return Features(np.concatenate([self.inputs, more]), self.layer, self.width)

    def sample(self, count: int) -> Array:
        """Return up to so many rows, evenly spread."""
        return self[:: len(self) // count + 1]
