"""Several fixed layers side by side, as one."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.layers.kinds import SAVED_KINDS
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.saved import Json, Saved, need


class JoinedLayers(FixedLayer):
    kind = "joined"

    def __init__(self, parts: Sequence[FixedLayer]) -> None:
        self.parts = parts
        self.units = sum(part.units for part in parts)

    @classmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> Self:
        raise TypeError("Layers are joined after each has been built.")

    @property
    def option(self) -> str:
        return "+".join(part.option for part in self.parts)

    def run(self, inputs: Array) -> Array:
        return np.hstack([part.run(inputs) for part in self.parts])

    def saved(self) -> Json:
        return {"parts": [{"kind": part.kind, **part.saved()} for part in self.parts]}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        parts = saved.parts("parts")
        need(parts and len(shape) == 1, "joined layers")
        return cls([SAVED_KINDS[part.get("kind", str)].restored(part, shape) for part in parts])
