"""Read any picture as a viewer would show it on white."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, islice
from typing import NamedTuple, cast

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.core.pixels import GREY
from perceptron_cli.core.threads import threaded_map
from perceptron_cli.errors import BadCue, InputError, describe
from perceptron_cli.listener import Listener
from perceptron_cli.read.pictures.pillow import our_settings

# Only these are ever opened. Some other formats, such as EPS, would start a program.
FORMATS = {
    "png": "PNG",
    "jpg": "JPEG",
    "jpeg": "JPEG",
    "pgm": "PPM",
    "bmp": "BMP",
    "gif": "GIF",
    "tif": "TIFF",
    "webp": "WEBP",
    "avif": "AVIF",
}
HUGE = 2**25  # pixels, of which no second copy is made
READ_AHEAD = 128  # pictures
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Picture(NamedTuple):
    """Grey levels or colours, and what the file held before they were fitted."""

    name: str
    pixels: Array
    original: Shape
    several_frames: bool

    def noted(self, listener: Listener) -> "Picture":
        """Tell the listener what was left out of the picture."""
        if self.several_frames:
            listener.note(f"Only the first frame is used of {self.name}.")
        return self


def picture_shape(path: str) -> Shape:
    """Return the upright (height, width), from the header alone."""
    with _opened(path, None) as image:
        return upright_shape(image)


def read_picture(
    name: str, shape: Shape | Callable[[Shape], Shape], data: bytes | None = None
) -> Picture:
    """Read a file, or `data` from it, and stretch it to `shape`, which may depend on its own.

    For a shape of (H, W, 3), a picture that has colour keeps it.
    """
    with _opened(name, data) as image:
        original, several_frames = upright_shape(image), getattr(image, "is_animated", False)
        shape = shape(original) if callable(shape) else shape
        side = max(shape[:2])
        if min(original) >= 2 * side:  # a JPEG then decodes at as little as 1/8 of its size
            image.draft("RGB" if shape[2:] else "L", (side, side))
        image.filename = ""  # type: ignore[attr-defined]  # no memory map: it garbles turned TIFFs
        return Picture(name, fitted(image, shape), original, several_frames)


def fitted(image: Image.Image, shape: Shape) -> Array:
    """Return the pixels of an open picture, as `read_picture` does."""
    image.load()
    flat, turn = _flattened(image, max(shape[:2])), UPRIGHT.get(_orientation(image))
    flat = flat if shape[2:] or flat.mode == "L" else flat.convert("L", GREY)
    flat = flat if turn is None else flat.transpose(turn)
    if (flat.height, flat.width) != shape[:2]:
        flat = flat.resize((shape[1], shape[0]), Image.Resampling.BILINEAR, reducing_gap=3)
    levels = np.frombuffer(flat.tobytes(), np.uint8)
    return levels.reshape(shape if flat.mode == "RGB" else shape[:2])


def median_shape(shapes: Sequence[Shape]) -> Shape:
    return tuple(np.sort(shapes, axis=0)[len(shapes) // 2].tolist())


def read_pictures(
    paths: Sequence[str], shape: Shape | Callable[[Shape], Shape], listener: Listener
) -> Iterator[Picture | InputError]:
    """Yield each file's picture, or its error."""

    def read(path: str) -> Picture | InputError:
        try:
            return read_picture(path, shape)
        except InputError as error:
            return BadCue(path, str(error))

    # Threads pay only where decoding, which needs no GIL, outweighs Pillow's Python code.
    large = os.path.isfile(paths[0]) and os.path.getsize(paths[0]) > 30_000
    for start in range(0, len(paths), READ_AHEAD):
        with our_settings:
            some = list((threaded_map if large else map)(read, paths[start : start + READ_AHEAD]))
        yield from (one.noted(listener) if isinstance(one, Picture) else one for one in some)


def every_picture(
    paths: Sequence[str], shape: Shape | Callable[[Shape], Shape], listener: Listener
) -> Iterator[Picture]:
    """Yield each file's picture, and stop at the first that cannot be read."""
    for picture in read_pictures(paths, shape, listener):
        if isinstance(picture, InputError):
            raise picture
        yield picture


def batches(pictures: Iterable[Picture], most: int) -> Iterator[list[Picture]]:
    """Yield runs of pictures of one height and width, each of up to about `most` pixels."""
    for (height, width), run in groupby(pictures, lambda picture: picture.pixels.shape[:2]):
        while batch := list(islice(run, most // (height * width) + 1)):
            yield batch


@contextmanager
def _opened(name: str, data: bytes | None) -> Iterator[Image.Image]:
    try:
        with our_settings, _identified(name, data) as image:
            limits.check(image.width * image.height, limits.PICTURE_PIXELS, f"pixels in {name}")
            yield image
    except UnidentifiedImageError:
        raise InputError(
            f"{name} is not a PNG, JPEG, GIF, BMP, TIFF, PNM, WebP, AVIF or HEIC picture."
        ) from None
    except Image.DecompressionBombError:
        raise InputError(
            f"{name} has too many pixels: the limit is {limits.PICTURE_PIXELS:,}."
        ) from None
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decoder has its own kinds
        if isinstance(error, OSError) and error.filename:
            raise InputError(describe(error)) from None
        raise InputError(f"{name} is a damaged or cut-off picture ({error}).") from None


def _identified(name: str, data: bytes | None) -> Image.Image:
    """Go by content, but try the extension's format first: Pillow then loads only that one."""
    likely = FORMATS.get(name.rpartition(".")[2].lower(), "PNG")
    if likely == "PNG":
        our_settings.allow_png_metadata()
    file = name if data is None else io.BytesIO(data)
    try:
        return Image.open(file, formats=[likely, *FORMATS.values()])
    except UnidentifiedImageError:
        from pillow_heif import HeifImageFile, is_supported

        if not is_supported(file if data is None else data):
            raise
        # Opened directly, because registering the format would change Pillow for the whole process.
        return cast(Image.Image, HeifImageFile(name if data is None else io.BytesIO(data)))


def _orientation(image: Image.Image) -> int:
    """Return the EXIF orientation. Pillow turns a TIFF upright by itself."""
    tagged = {"exif", "xmp", "Raw profile type exif"} & image.info.keys()
    if not tagged or image.format == "TIFF":
        return 1
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # bad metadata spoils no picture
        return 1


def upright_shape(image: Image.Image) -> Shape:
    return image.size if 5 <= _orientation(image) <= 8 else image.size[::-1]


def _flattened(image: Image.Image, side: int) -> Image.Image:
    """Return `_on_white`. A huge picture is done in strips, each shrunk towards `side` at once."""
    if image.width * image.height < HUGE or image.mode.startswith(("I", "F")):
        return _on_white(image)
    factor = max(1, min(image.size) // (3 * side))
    rows = factor * (2**20 // (image.width * factor) + 1)
    strips = (
        image.crop((0, top, image.width, min(top + rows, image.height)))
        for top in range(0, image.height, rows)
    )
    return Image.fromarray(
        np.concatenate([np.asarray(_on_white(strip).reduce(factor)) for strip in strips])
    )


def _on_white(image: Image.Image) -> Image.Image:
    """Return 8-bit grey or RGB, with anything transparent laid on white."""
    if image.mode.startswith(("I", "F")):
        return _grey_from_deep(image)
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    if image.mode in ("L", "1"):
        return image if image.mode == "L" else image.convert("L")
    return image if image.mode == "RGB" else image.convert("RGB")


def _grey_from_deep(image: Image.Image) -> Image.Image:
    """Scale 16-bit, 32-bit and float pixels. The last two do not say what their white is."""
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    tags = getattr(image, "tag_v2", {})
    if image.mode.startswith("I;16") or (image.mode == "I" and image.format in ("PNG", "PPM")):
        white = 2.0 ** tags.get(ExifTags.Base.BitsPerSample, [16])[0] - 1
    else:
        top = float(values.max())
        usual = (full for full in (255.0, 65535.0) if full / 16 <= top <= 1.1 * full)
        white = 1.0 if top <= 1.1 else next(usual, top)
    grey = np.rint(np.clip(values * (255 / white), 0, 255)).astype(np.uint8)
    if tags.get(ExifTags.Base.PhotometricInterpretation) == 0:  # a TIFF in which white is zero
        grey = 255 - grey
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)
