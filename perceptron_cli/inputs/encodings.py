"""How what was read becomes the network's inputs. Examples and cues take the same way."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.marks import centred, softened
from perceptron_cli.core.patterns import Array, Shape, binarize
from perceptron_cli.core.pixels import coloured, grey, shrunk
from perceptron_cli.errors import counted
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.saved import Json, Saved, need

PAGE_PIXELS = 512 * 512  # at which a page is searched for its mark


class Encoding(ABC):
    shape: Shape  # of one input
    description: str
    heading: Heading | None = None  # of the table file that it was made from, if any

    @abstractmethod
    def encode(self, values: Array) -> Array:
        """Return the inputs for a batch of values as they were read."""

    def encode_kept(self, values: Array) -> Array:
        """Return the inputs for values as a dataset holds them."""
        return self.encode(values)

    @abstractmethod
    def extremes(self) -> tuple[Array, Array]:
        """Return the two values to which speckle sets what was read."""

    @abstractmethod
    def saved(self) -> Json:
        """Return what the model file must hold, but for the shape."""

    def toned(self, values: Array) -> Array:
        """Return any pictures in the network's grey or colour, but not in black and white."""
        return coloured(values) if self.shape[2:] else grey(values)

    def are_blank(self, inputs: Array) -> Array:
        """Mark the inputs in which there is nothing to name."""
        return np.zeros(len(inputs), bool)

    def check_scale(self, values: Array, name: str) -> None:  # noqa: B027
        """Refuse values that are plainly in other units than the model's own were."""

    def from_table(self, heading: Heading | None) -> Self:
        """Note that the inputs come from these columns."""
        self.heading = heading
        return self

    def input_names(self) -> list[str]:
        return [str(place) for place in range(np.prod(self.shape))]


class Pictures(Encoding):
    """Grey pictures (M, H, W), or with a shape of (H, W, 3), colour ones.

    In an array of them, `span` is the values of black and white. Pictures are read in colour for a
    grey network too, which has other uses for it, but not for models of format version 1.
    """

    kind = "pictures"

    def __init__(
        self,
        shape: Shape,
        span: Sequence[float] = (0, 255),
        binarize: bool = False,
        reads_colour: bool = True,
    ) -> None:
        self.shape, self.span = shape, (float(span[0]), float(span[1]))
        self.binarize, self.reads_colour, self.colour = binarize, reads_colour, len(shape) == 3
        tones = "black and white" if binarize else "colour" if self.colour else "grey"
        self.description = f"{shape[1]}x{shape[0]} {tones} pixels"

    def in_shape(self, *shape: int) -> "Pictures":
        return Pictures(shape, self.span, self.binarize).from_table(self.heading)

    def read_shape(self, own: Shape) -> Shape:
        """Return the shape in which a picture of this height and width is read."""
        return (*self.shape[:2], 3) if self.reads_colour else self.shape

    def kept(self, values: Array) -> Array:
        """Return pictures as they were read in the form in which a dataset holds them."""
        return values

    def encode(self, values: Array) -> Array:
        pictures = self.toned(values)
        return binarize(pictures) if self.binarize else pictures

    def extremes(self) -> tuple[Array, Array]:
        return np.array(0, np.uint8), np.array(255, np.uint8)

    def saved(self) -> Json:
        flags = {"binarize": self.binarize, "reads_colour": self.reads_colour}
        return {"kind": self.kind, "span": self.span, **flags}

    @classmethod
    def restored(cls, saved: Saved, *shape: int) -> Encoding:
        black, white = saved.each("span", float)
        need(black < white and shape[0] * shape[1] <= limits.WORKING_PIXELS, "pictures")
        need(shape[2:] in ((), (3,)), "pictures")
        return cls(
            shape, (black, white), saved.get("binarize", bool), saved.get("reads_colour", bool)
        )


class Marks(Pictures):
    """Marks on a plain ground, brought to one ink, size and place."""

    kind = "marks"

    def __init__(
        self,
        shape: Shape,
        span: Sequence[float] = (0, 255),
        binarize: bool = False,
        reads_colour: bool = False,
    ) -> None:
        super().__init__(shape[:2], span, binarize, reads_colour)
        self.description += ": marks, brought to one ink, size and place"

    def read_shape(self, own: Shape) -> Shape:
        return shrunk(own, PAGE_PIXELS)

    def kept(self, values: Array) -> Array:
        return centred(values, self.shape)

    def encode(self, values: Array) -> Array:
        return self.encode_kept(self.kept(values))

    def encode_kept(self, values: Array) -> Array:
        return super().encode(softened(values))

    def are_blank(self, inputs: Array) -> Array:
        return np.asarray(~inputs.any(axis=(1, 2)))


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
