"""Pictures at their best size. A dataset holds thumbnails, and some encodings need more detail."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks
from perceptron_cli.core.pixels import coloured, stacked
from perceptron_cli.core.threads import threaded_map
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.inputs.pictures import Pictures

ARRAY_BATCH_PIXELS = 2**22
PICTURES_AT_ONCE = 64


class View(NamedTuple):
    """A picture in colour and in its own proportions, perhaps at a fraction of its size."""

    pixels: Array  # (H, W, 3)
    own_size: Shape

    @property
    def size(self) -> Shape:
        return tuple(self.pixels.shape[:2])


class Original(Protocol):
    """One picture, in a file or in memory."""

    def read(self, encoding: Pictures) -> Array:
        """Return its pixels, as the encoding takes a cue."""

    def view(self, longer_side: int) -> View:
        """Return it at whichever size is quickest, but with at least this side if it has that."""

    def own_size(self) -> Shape:
        """Return its upright height and width."""


class Photo(NamedTuple):
    """A cue in which faces are to be found."""

    origin: Origin
    original: Original


class PictureInMemory(NamedTuple):
    pixels: Array

    def read(self, encoding: Pictures) -> Array:
        return np.asarray(encoding.as_cues(self.pixels[None])[0])

    def view(self, longer_side: int) -> View:
        return View(coloured(self.pixels[None])[0], self.own_size())

    def own_size(self) -> Shape:
        return tuple(self.pixels.shape[:2])


Originals = Array | Sequence[Original]  # An array holds pictures of one size.


def one_by_one(originals: Originals) -> list[Original]:
    if isinstance(originals, np.ndarray):
        return [PictureInMemory(pixels) for pixels in originals]
    return list(originals)


def read_in_batches(originals: Originals, encoding: Pictures) -> Iterator[Array]:
    """Yield all the pictures in order, as the encoding takes cues. A batch has one size."""
    if isinstance(originals, np.ndarray):
        pixels = math.prod(encoding.cue_shape(originals.shape[1:3]))
        for part in blocks(len(originals), pixels, ARRAY_BATCH_PIXELS):
            yield encoding.as_cues(originals[part])
        return
    for part in blocks(len(originals), 1, PICTURES_AT_ONCE):
        pictures = list(threaded_map(lambda original: original.read(encoding), originals[part]))
        for _, same_size in groupby(pictures, lambda picture: picture.shape[:2]):
            yield stacked(list(same_size))
