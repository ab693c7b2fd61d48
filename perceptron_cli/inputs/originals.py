"""Pictures at their best size. A dataset holds thumbnails, and some encodings need more detail."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np

from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.core.pixels import stacked
from perceptron_cli.core.threads import threaded_map
from perceptron_cli.inputs.pictures import Pictures

ARRAY_BATCH_PIXELS = 2**22
PICTURES_AT_ONCE = 64


class Original(Protocol):
    """One picture, in a file or in memory."""

    def read(self, encoding: Pictures) -> Array:
        """Return its pixels, as the encoding takes a cue."""


class PictureInMemory(NamedTuple):
    pixels: Array

    def read(self, encoding: Pictures) -> Array:
        return np.asarray(encoding.as_cues(self.pixels[None])[0])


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
