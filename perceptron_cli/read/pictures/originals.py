"""Original pictures, which can be read again whenever more detail is needed."""

from typing import NamedTuple

from PIL import Image

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.inputs.originals import View
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.read.pictures.reading import (
    fitted,
    picture_shape,
    read_picture,
    read_view,
    upright_shape,
    whole_pixels,
)


class PictureFile(NamedTuple):
    path: str
    data: bytes | None = None  # its contents, if it cannot be opened again, as with stdin

    def read(self, encoding: Pictures) -> Array:
        return read_picture(self.path, encoding.cue_shape, self.data).pixels

    def view(self, longer_side: int) -> View:
        return read_view(self.path, longer_side, self.data)

    def own_size(self) -> Shape:
        return picture_shape(self.path, self.data)


class PillowImage(NamedTuple):
    image: Image.Image

    @classmethod
    def loaded(cls, image: Image.Image) -> "PillowImage":
        """Pillow decodes on first use, which two threads must not begin at once."""
        image.load()
        return cls(image)

    def read(self, encoding: Pictures) -> Array:
        return fitted(self.image, encoding.cue_shape(self.own_size()))

    def view(self, longer_side: int) -> View:
        return View(whole_pixels(self.image, longer_side), self.own_size())

    def own_size(self) -> Shape:
        return upright_shape(self.image)
