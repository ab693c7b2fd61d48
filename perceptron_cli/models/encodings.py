"""How what was read becomes the network's inputs. Examples and cues take the same way."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape, binarize
from perceptron_cli.core.pixels import grey
from perceptron_cli.errors import counted
from perceptron_cli.saved import Json, Saved, need


class Column(NamedTuple):
    """Numbers become one input. Text is read as its place in `values`, and each gets an input."""

    name: str
    position: int  # in its file, from 0
    values: Sequence[str] | None = None

    @property
    def inputs(self) -> int:
        return 1 if self.values is None else len(self.values)


class Heading(NamedTuple):
    """What it takes to find a model's columns again in another table."""

    label: Column
    header: Sequence[str]  # empty if the table had none
    width: int  # its number of columns
    decimal: str | None  # its decimal mark, if it showed one


class Encoding(ABC):
    shape: Shape  # of one input
    description: str
    heading: Heading | None = None  # of the table file that it was made from, if any

    @abstractmethod
    def encode(self, values: Array) -> Array:
        """Return the inputs for a batch of values as they were read."""

    @abstractmethod
    def extremes(self) -> tuple[Array, Array]:
        """Return the two values to which speckle sets what was read."""

    @abstractmethod
    def saved(self) -> Json:
        """Return what the model file must hold, but for the shape."""

    @property
    def read_shape(self) -> Shape:
        """The shape in which one input is read."""
        return self.shape

    def check_scale(self, values: Array, name: str) -> None:  # noqa: B027
        """Refuse values that are plainly in other units than the model's own were."""

    def input_names(self) -> list[str]:
        return [str(place) for place in range(np.prod(self.shape))]


class Pictures(Encoding):
    """Grey pictures (M, H, W). In an array of them, `span` is the values of black and white.

    A model that `reads_colour` has a use for it beside its network.
    """

    def __init__(
        self,
        shape: Shape,
        span: Sequence[float] = (0, 255),
        binarize: bool = False,
        reads_colour: bool = False,
    ) -> None:
        self.shape, self.span = shape, (float(span[0]), float(span[1]))
        self.binarize, self.reads_colour = binarize, reads_colour
        self.description = (
            f"{shape[1]}x{shape[0]} {'black and white' if binarize else 'grey'} pixels"
        )

    @property
    def read_shape(self) -> Shape:
        return (*self.shape, 3) if self.reads_colour else self.shape

    def encode(self, values: Array) -> Array:
        return binarize(grey(values)) if self.binarize else grey(values)

    def extremes(self) -> tuple[Array, Array]:
        return np.array(0, np.uint8), np.array(255, np.uint8)

    def saved(self) -> Json:
        return {
            "kind": "pictures",
            "span": self.span,
            "binarize": self.binarize,
            "reads_colour": self.reads_colour,
        }

    @classmethod
    def restored(cls, saved: Saved, height: int, width: int) -> Encoding:
        black, white = saved.each("span", float)
        need(black < white and height * width <= limits.WORKING_PIXELS, "pictures")
        return cls(
            (height, width),
            (black, white),
            saved.get("binarize", bool),
            saved.get("reads_colour", bool),
        )


class Numbers(Encoding):
    """Rows of numbers (M, N), used as they are."""

    def __init__(self, width: int) -> None:
        self.shape, self.description = (width,), counted(width, "number")

    def encode(self, values: Array) -> Array:
        return values.astype(float, copy=False)

    def extremes(self) -> tuple[Array, Array]:
        return np.array(-1.0), np.array(1.0)

    def saved(self) -> Json:
        return {"kind": "numbers"}

    @classmethod
    def restored(cls, saved: Saved, width: int) -> Encoding:
        return cls(width)
