"""No fixed layer: the inputs go straight on."""

import math
from typing import Self

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.saved import Json, Saved


class NoLayer(FixedLayer):
    kind = pattern = "none"

    def __init__(self, shape: Shape) -> None:
        self.units, self.option, self.description = math.prod(shape), "none", "none"

    @classmethod
    def candidates(cls, option: str, inputs: Array, seed: int) -> list[Self]:
        return [cls(inputs.shape[1:])]

    def run(self, inputs: Array) -> Array:
        return inputs

    def features(self, inputs: Array) -> Features:
        return Features.of(inputs)

    def galleries(self, weights: Array, shape: Shape) -> dict[str, Array]:
        return {"What each name looks for": weights.reshape(-1, *shape)} if shape[1:] else {}

    def saved(self) -> Json:
        return {}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        return cls(shape)
