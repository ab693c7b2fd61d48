"""What a fixed layer makes of many inputs, without holding all of it at once."""

from collections.abc import Callable

import numpy as np

from perceptron_cli.core.patterns import Array

MOST_KEPT = 2**25  # numbers. Up to this many are computed once, and more each time they are read


class Features:
    """The rows (M, F) of `layer(inputs)`, computed when they are asked for."""

    def __init__(self, inputs: Array, layer: Callable[[Array], Array] | None, width: int) -> None:
        self.inputs, self.layer, self.width = inputs, layer, width

    @classmethod
    def of(cls, rows: Array) -> "Features":
        """Return features that are these very rows."""
        return cls(rows, None, rows[0].size)

    def __len__(self) -> int:
        return len(self.inputs)

    def __getitem__(self, rows: slice | Array) -> Array:
        if self.layer and len(self) * self.width > MOST_KEPT:
            return self.layer(self.inputs[rows])
        return self.all()[rows]

    def all(self) -> Array:
        if self.layer:
            self.inputs, self.layer = self.layer(self.inputs), None
        return self.inputs

    def joined(self, inputs: Array, layer: Callable[[Array], Array]) -> "Features":
        """Return these features, and then those that their `layer` makes of more inputs."""
        more = inputs if self.layer else layer(inputs)
        return Features(np.concatenate([self.inputs, more]), self.layer, self.width)

    def sample(self, count: int) -> Array:
        """Return up to so many rows, evenly spread."""
        return self[:: len(self) // count + 1]
