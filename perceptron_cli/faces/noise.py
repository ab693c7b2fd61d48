"""`--noise` for photos, which are read at several sizes. Each reading is speckled."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.inputs.originals import Original, Photo, View
from perceptron_cli.inputs.pictures import BLACK_AND_WHITE, Pictures
from perceptron_cli.inputs.speckle import speckle


class SpeckledOriginal(NamedTuple):
    clean: Original
    fraction: float
    seed: tuple[int, int]  # Each photo has its own, since threads read them in any order.

    def read(self, encoding: Pictures) -> Array:
        return self._speckled(self.clean.read(encoding))

    def view(self, longer_side: int) -> View:
        view = self.clean.view(longer_side)
        return view._replace(pixels=self._speckled(view.pixels))

    def own_size(self) -> Shape:
        return self.clean.own_size()

    def _speckled(self, pixels: Array) -> Array:
        rng = np.random.default_rng(self.seed)
        return np.asarray(speckle(pixels[None], self.fraction, BLACK_AND_WHITE, rng)[0])


def with_noise(photos: list[Photo], fraction: float, seed: int) -> list[Photo]:
    if not fraction:
        return photos
    return [
        photo._replace(original=SpeckledOriginal(photo.original, fraction, (seed, number)))
        for number, photo in enumerate(photos)
    ]
