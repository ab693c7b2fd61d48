"""An encoding turns values as they were read into inputs. Examples and cues both go through it."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.errors import counted
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.saved import Json, Saved


class Encoding(ABC):
    kind: ClassVar[str]  # its name in the model file

    shape: Shape  # of one input
    heading: Heading | None = None  # of the table that the values came from, if any

    @property
    @abstractmethod
    def description(self) -> str: ...

    @abstractmethod
    def encode(self, values: Array) -> Array:
        """Return the inputs for a batch of values."""

    @abstractmethod
    def extremes(self) -> tuple[Array, Array]:
        """Return the low and the high value to which --noise sets a cue's values."""

    @abstractmethod
    def saved(self) -> Json:
        """Return what the model file must hold, besides the kind, the shape and the heading."""

    @classmethod
    @abstractmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self: ...

    def are_blank(self, inputs: Array) -> Array:
        """Mark the inputs in which there is nothing to name."""
        return np.zeros(len(inputs), bool)

    @property
    def value_count(self) -> int:
        """How many numbers one example or cue has, before it is encoded."""
        return math.prod(self.shape)

    def check_units(self, values: Array, file: str) -> None:  # noqa: B027
        """Refuse values that are plainly in other units than the model's own were."""

    def input_names(self) -> list[str]:
        return [str(place) for place in range(np.prod(self.shape))]


class Numbers(Encoding):
    """Rows of numbers (M, N), used as they are."""

    kind = "numbers"

    def __init__(self, width: int) -> None:
        self.shape = (width,)

    @property
    def description(self) -> str:
        return counted(self.shape[0], "number")

    def encode(self, values: Array) -> Array:
        return values.astype(float, copy=False)

    def extremes(self) -> tuple[Array, Array]:
        return np.array(-1.0), np.array(1.0)

    def saved(self) -> Json:
        return {}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        (width,) = shape
        return cls(width)
