"""The encodings of pictures: as they are, or as centred handwriting."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape, binarize
from perceptron_cli.core.pixels import coloured, grey, resized, shrunk
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.saved import Json, Saved, need

BLACK_AND_WHITE = np.array(0, np.uint8), np.array(255, np.uint8)
PAGE_PIXELS = 512 * 512  # A page is shrunk to this before it is searched for its mark.


@dataclass(eq=False)
class Pictures(Encoding):
    """Grey inputs if `shape` is (H, W), and colour ones if it is (H, W, 3)."""

    kind = "pictures"
    # Whether it takes pictures at their own size, so that a thumbnail would lose detail.
    takes_any_size: ClassVar[bool] = False

    shape: Shape
    span: tuple[float, float] = (0.0, 255.0)  # the values of black and white in an array
    binarize: bool = False
    heading: Heading | None = None

    @property
    def size(self) -> Shape:
        """The height and the width."""
        return self.shape[:2]

    @property
    def in_colour(self) -> bool:
        return len(self.shape) == 3

    @property
    def description(self) -> str:
        tones = "colour" if self.in_colour else "grey"
        if self.binarize:
            tones = "black and white"
        return f"{self.shape[1]}x{self.shape[0]} {tones} pixels"

    def variant(self, size: Shape, *, colour: bool) -> "Pictures":
        """Return a plain encoding of the same data at this height and width."""
        shape = (*size, 3) if colour else size
        return Pictures(shape, self.span, self.binarize, self.heading)

    def as_handwriting(self) -> "Handwriting":
        return Handwriting(self.size, self.span, self.binarize, self.heading)

    @property
    def stored_shape(self) -> Shape:
        """The shape in which an example is read.

        It has colour even for a grey network, since `add` may later bring a reason to use it.
        """
        return (*self.size, 3)

    def cue_shape(self, own_size: Shape) -> Shape:
        """Return the shape in which a cue of this height and width is read."""
        return self.stored_shape

    def as_cues(self, pictures: Array) -> Array:
        """Bring pictures to the size at which cues are read."""
        return resized(pictures, self.cue_shape(pictures.shape[1:3]))

    def to_model_channels(self, pictures: Array) -> Array:
        """Return pictures in the network's grey or colour, but not yet in black and white."""
        return coloured(pictures) if self.in_colour else grey(pictures)

    def encode(self, values: Array) -> Array:
        pictures = self.to_model_channels(values)
        return binarize(pictures) if self.binarize else pictures

    def extremes(self) -> tuple[Array, Array]:
        return BLACK_AND_WHITE

    def saved(self) -> Json:
        return {"span": [float(level) for level in self.span], "binarize": self.binarize}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        black, white = saved.each("span", float)
        need(black < white and shape[0] * shape[1] <= limits.WORKING_PIXELS, "pictures")
        need(shape[2:] in ((), (3,)), "pictures")
        return cls(shape, (black, white), saved.get("binarize", bool))


class Handwriting(Pictures):
    """One mark on a plain background, brought to one ink, size and place. It is always grey."""

    kind = "marks"
    takes_any_size = True

    @property
    def description(self) -> str:
        return f"{super().description}: handwriting, centred and scaled to one size and contrast"

    def cue_shape(self, own_size: Shape) -> Shape:
        return shrunk(own_size, PAGE_PIXELS)

    def encode(self, values: Array) -> Array:
        from perceptron_cli.core.marks import centred, softened

        return super().encode(softened(centred(values, self.size)))

    def are_blank(self, inputs: Array) -> Array:
        return np.asarray(~inputs.any(axis=(1, 2)))
