"""The encoding of straightened faces, and what a dataset keeps of the face in each picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, flat
from perceptron_cli.inputs.origin import Box
from perceptron_cli.inputs.pictures import Pictures

FACE_SIDE = 112  # of a straightened face, in pixels
FACE_FEATURES = 128
PORTRAIT_SIDE = 48  # A model keeps each face at this size, to show it to the user.


class Faces(Pictures):
    """Faces that were cut out of photos and straightened. An all-black one stands for no face."""

    kind = "faces"

    @classmethod
    def like(cls, pictures: Pictures) -> "Faces":
        return cls((FACE_SIDE, FACE_SIDE, 3), pictures.span, heading=pictures.heading)

    @property
    def description(self) -> str:
        return f"{super().description}: each face in a photo, cut out and straightened"

    def cue_shape(self, own_size: Shape) -> Shape:
        """A cue is a whole photo, which is searched for faces at its own size."""
        return (*own_size, 3)

    def are_blank(self, inputs: Array) -> Array:
        return np.asarray(~flat(inputs).any(axis=1))


class StoredFaces(NamedTuple):
    """M faces. A dataset has one for each of its pictures."""

    features: Array  # (M, 128)
    boxes: Array  # (M, 4): left, top, width and height, as shares of the picture; 0 for no face
    portraits: Array  # (M, 48, 48, 3)

    @property
    def found(self) -> Array:
        """Mark the pictures that have a face."""
        return np.asarray(self.boxes[:, 2] > 0)

    def subset(self, rows: Sequence[int]) -> "StoredFaces":
        return StoredFaces(*(field[list(rows)] for field in self))

    @classmethod
    def joined(cls, parts: Sequence["StoredFaces"]) -> "StoredFaces":
        return cls(*(np.concatenate(fields) for fields in zip(*parts, strict=True)))

    def box_in(self, row: int, size: Shape) -> Box | None:
        """Return where a face is in a copy of its picture that has this height and width."""
        height, width = size
        box = np.rint(self.boxes[row] * (width, height, width, height)).astype(int)
        return Box(*box.tolist()) if self.found[row] else None
