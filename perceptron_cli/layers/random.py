"""Random Fourier features: units cos(w . x + b), which together approximate a Gaussian kernel."""

import math
from typing import ClassVar, Self

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape, even_sample, to_patterns
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.saved import Json, Saved


class RandomUnits(FixedLayer):
    kind = "random"
    # This is the spread of w . x over the examples, in radians. It sets the width of the kernel.
    frequency: ClassVar[float] = 1.0

    def __init__(self, weights: Array, phases: Array) -> None:
        self.weights = weights
        self.phases = phases
        self.units = len(weights)

    @classmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> Self:
        width = inputs[0].size
        units = int(argument)
        limits.check(units * width, limits.DENSE_WEIGHTS, "weights in the hidden layer")
        sample = to_patterns(even_sample(inputs, 1000))
        spread = float(np.sqrt(sample.var(axis=0).sum())) or 1.0
        rng = np.random.default_rng(seed)
        weights = rng.standard_normal((units, width), np.float32) * (cls.frequency / spread)
        phases = rng.uniform(0, 2 * np.pi, units).astype(np.float32)
        return cls(weights, phases)

    @property
    def option(self) -> str:
        return str(self.units)

    @property
    def description(self) -> str:
        return f"{self.units} fixed random units"

    def run(self, inputs: Array) -> Array:
        angles: Array = to_patterns(inputs, np.float32) @ self.weights.T
        angles += self.phases
        return np.asarray(np.cos(angles, out=angles))

    def saved(self) -> Json:
        return {"weights": self.weights, "bias": self.phases}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        weights = saved.floats("weights", None, math.prod(shape))
        return cls(weights, saved.floats("bias", len(weights)))


class SmoothRandomUnits(RandomUnits):
    """A wider kernel, which suits tables in which many columns do not matter."""

    frequency = 0.5


class SharpRandomUnits(RandomUnits):
    """A narrower kernel, which can follow a winding boundary."""

    frequency = 2.0
