"""Random units cos(w . x + b) with Gaussian w, which together approximate a Gaussian kernel."""

import math
from typing import Self

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape, to_patterns
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.saved import Json, Saved

FREQUENCIES = (1.0, 2.0, 4.0, 0.25, 0.5)  # those tried, in radians for a typical input


class RandomUnits(FixedLayer):
    kind, pattern = "random", r"[1-9][0-9]{0,17}"

    def __init__(self, weights: Array, phases: Array) -> None:
        self.weights, self.phases, self.units = weights, phases, len(weights)
        self.option, self.description = str(self.units), f"{self.units} fixed random units"

    @classmethod
    def candidates(cls, option: str, inputs: Array, seed: int) -> list[Self]:
        if option == "auto" and inputs.ndim > 2:
            return []
        width, rng = inputs[0].size, np.random.default_rng(seed)
        # More units are always closer to the kernel, but cost time for many rows or many columns.
        affordable = min(6000 if len(inputs) <= 1000 else 2000, 2**23 // width)
        units = affordable if option == "auto" else int(option)
        limits.check(units * width, limits.DENSE_WEIGHTS, "weights in the hidden layer")
        sample = to_patterns(inputs[:: len(inputs) // 1000 + 1])
        size = float(np.sqrt(sample.var(axis=0).sum())) or 1.0
        weights = rng.standard_normal((units, width), np.float32) / size
        phases = rng.uniform(0, 2 * np.pi, units).astype(np.float32)
        return [cls(weights * frequency, phases) for frequency in FREQUENCIES]

    def run(self, inputs: Array) -> Array:
        fields: Array = to_patterns(inputs, np.float32) @ self.weights.T
        fields += self.phases
        return np.asarray(np.cos(fields, out=fields))

    def saved(self) -> Json:
        return {"weights": self.weights, "bias": self.phases}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        weights = saved.floats("weights", None, math.prod(shape))
        return cls(weights, saved.floats("bias", len(weights)))
