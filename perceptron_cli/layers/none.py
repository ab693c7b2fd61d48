"""No fixed layer: the inputs go straight on."""

import math
from typing import Self

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.layers.layer import FixedLayer, Gallery
from perceptron_cli.saved import Json, Saved


class NoLayer(FixedLayer):
    kind = "none"

    def __init__(self, shape: Shape) -> None:
        self.units = math.prod(shape)

    @classmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> Self:
        return cls(inputs.shape[1:])

    @property
    def description(self) -> str:
        return "none"

    def run(self, inputs: Array) -> Array:
        return inputs

    def features(self, inputs: Array) -> Features:
        return Features.of(inputs)

    def galleries(self, weights: Array, shape: Shape) -> list[Gallery]:
        if len(shape) == 1:
            return []
        return [Gallery("The weights for each name", weights.reshape(-1, *shape))]

    def saved(self) -> Json:
        return {}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        return cls(shape)
