"""Read a picture as a viewer would show it: upright, in 8 bits, and on a white background."""

import io
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, islice
from typing import NamedTuple, cast

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.core.pixels import GREY, REDUCING_GAP
from perceptron_cli.core.threads import threaded_map
from perceptron_cli.errors import BadCue, InputError, describe
from perceptron_cli.inputs.originals import View
from perceptron_cli.listener import Listener
from perceptron_cli.read.pictures.pillow import our_settings

# These are Pillow's formats by extension. Apart from HEIC, no others are ever opened, because some,
# such as EPS, would start a program.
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

# A picture of this many pixels is converted in strips, because Pillow would take 128 MiB or more
# for each full copy of it.
HUGE = 2**25
STRIP_PIXELS = 2**20  # A copy of a strip then takes only about 4 MiB.
# JPEG can decode at 1/2, 1/4 or 1/8 of the size, so a picture must be at least halved to gain.
SMALLEST_DRAFT_FACTOR = 2

# This many pictures are read at a time, which keeps the threads busy and bounds the memory used.
READ_AHEAD = 128
# Threads help only with files larger than this, where decoding, which releases the GIL, outweighs
# Pillow's Python code.
THREADED_FILE_BYTES = 30_000

# Float and 32-bit pictures do not say which value is white, so it is guessed from the brightest
# pixel. That may overshoot white a little, as after sharpening. If it is far below white, the
# picture is more likely on another scale than nearly black.
USUAL_WHITES = (255.0, 65535.0)
BRIGHTEST_SHARE_OF_WHITE = 1.1
DIMMEST_SHARE_OF_WHITE = 1 / 16
TIFF_WHITE_IS_ZERO = 0  # This is a value of the tag PhotometricInterpretation.

# Pillow finds an orientation under these keys of `Image.info`.
ORIENTATION_SOURCES = {"exif", "xmp", "Raw profile type exif"}
NORMAL_ORIENTATION = 1
SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)  # These swap the width and the height.
# Each other EXIF orientation is turned upright by one of these.
UPRIGHT_TRANSPOSES = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Picture(NamedTuple):
    """A picture's pixels after resizing, and what its file held."""

    name: str
    pixels: Array  # (H, W) grey levels or (H, W, 3) colours, in 8 bits
    original: Shape  # the upright (height, width) in the file
    several_frames: bool

    def noted(self, listener: Listener) -> "Picture":
        """Tell the listener what was left out of the picture, and return the picture."""
        if self.several_frames:
            listener.note(f"{self.name} has several frames. Only the first frame is used.")
        return self


def picture_shape(path: str, data: bytes | None = None) -> Shape:
    """Return a file's upright (height, width), from the header alone."""
    with _open_checked(path, data) as image:
        return upright_shape(image)


def upright_shape(image: Image.Image) -> Shape:
    """Return the (height, width) that an image has once it is turned upright."""
    if _orientation(image) in SIDEWAYS_ORIENTATIONS:
        return image.width, image.height
    return image.height, image.width


def median_shape(shapes: Sequence[Shape]) -> Shape:
    """Return the median height and the median width, which may be those of different pictures."""
    each_axis_sorted = np.sort(shapes, axis=0)
    return tuple(each_axis_sorted[len(shapes) // 2].tolist())


def read_picture(
    name: str, shape: Shape | Callable[[Shape], Shape], data: bytes | None = None
) -> Picture:
    """Read a picture from the file `name`, or from `data` if given, and stretch it to `shape`.

    `shape` may be a function of the picture's own (height, width). For a shape of (H, W, 3), a
    picture that has colour keeps it, and a grey one still comes back as (H, W).
    """
    with _open_checked(name, data) as image:
        original = upright_shape(image)
        several_frames = getattr(image, "is_animated", False)
        if callable(shape):
            shape = shape(original)
        longer_side = max(shape[:2])
        if min(original) >= SMALLEST_DRAFT_FACTOR * longer_side:
            # A JPEG then decodes at a fraction of its size, which is much faster.
            image.draft("RGB" if _has_channels(shape) else "L", (longer_side, longer_side))
        # Without a file name Pillow uses no memory map, which would garble a rotated TIFF.
        image.filename = ""  # type: ignore[attr-defined]
        return Picture(name, fitted(image, shape), original, several_frames)


def read_view(name: str, longer_side: int, data: bytes | None = None) -> View:
    """Read a picture at whichever size is quickest, but with at least this side if it has that."""
    with _open_checked(name, data) as image:
        own_size = upright_shape(image)
        scale = min(1, longer_side / max(own_size))
        # A JPEG then decodes at a fraction of its size. Other formats ignore this.
        image.draft("RGB", (math.ceil(scale * image.width), math.ceil(scale * image.height)))
        image.filename = ""  # type: ignore[attr-defined]  # See `read_picture`.
        return View(whole_pixels(image, longer_side), own_size)


def whole_pixels(image: Image.Image, least_side: int) -> Array:
    """Return an open image in colour. Only a huge one is shrunk, to no less than `least_side`."""
    image.load()
    upright = _upright(_on_white_in_strips(image, least_side), _orientation(image))
    return np.asarray(upright if upright.mode == "RGB" else upright.convert("RGB"))


def _upright(image: Image.Image, orientation: int) -> Image.Image:
    transpose = UPRIGHT_TRANSPOSES.get(orientation)
    return image if transpose is None else image.transpose(transpose)


def fitted(image: Image.Image, shape: Shape) -> Array:
    """Return the pixels of an open image, stretched to `shape` as `read_picture` describes."""
    height, width = shape[:2]
    image.load()
    result = _on_white_in_strips(image, max(height, width))
    if not _has_channels(shape) and result.mode != "L":
        result = result.convert("L", GREY)
    result = _upright(result, _orientation(image))
    if result.size != (width, height):
        result = result.resize(
            (width, height), Image.Resampling.BILINEAR, reducing_gap=REDUCING_GAP
        )
    levels = np.frombuffer(result.tobytes(), np.uint8)
    return levels.reshape(shape if result.mode == "RGB" else (height, width))


def read_pictures(
    paths: Sequence[str], shape: Shape | Callable[[Shape], Shape], listener: Listener
) -> Iterator[Picture | InputError]:
    """Yield each file's picture in order, or an error in the place of one that cannot be read."""

    def read(path: str) -> Picture | InputError:
        try:
            return read_picture(path, shape)
        except InputError as error:
            return BadCue(path, str(error))

    # The first file stands for them all, which saves a system call for each of the others.
    use_threads = any(
        os.path.isfile(path) and os.path.getsize(path) > THREADED_FILE_BYTES for path in paths[:1]
    )
    map_paths = threaded_map if use_threads else map
    for start in range(0, len(paths), READ_AHEAD):
        # The settings are changed once for many files, and restored before the caller's code runs.
        with our_settings:
            results = list(map_paths(read, paths[start : start + READ_AHEAD]))
        for result in results:
            yield result.noted(listener) if isinstance(result, Picture) else result


def every_picture(
    paths: Sequence[str], shape: Shape | Callable[[Shape], Shape], listener: Listener
) -> Iterator[Picture]:
    """Yield each file's picture, and raise the error of the first that cannot be read."""
    for picture in read_pictures(paths, shape, listener):
        if isinstance(picture, InputError):
            raise picture
        yield picture


def batches(pictures: Iterable[Picture], most: int) -> Iterator[list[Picture]]:
    """Yield runs of pictures of one height and width, each of up to about `most` pixels."""
    for (height, width), run in groupby(pictures, lambda picture: picture.pixels.shape[:2]):
        batch_size = most // (height * width) + 1
        while batch := list(islice(run, batch_size)):
            yield batch


def _has_channels(shape: Shape) -> bool:
    return len(shape) > 2


@contextmanager
def _open_checked(name: str, data: bytes | None) -> Iterator[Image.Image]:
    """Open a picture within the pixel limit, and report any fault in it as an `InputError`.

    Pillow decodes only when the pixels are needed, so errors in the caller's block count too.
    """
    try:
        with our_settings, _open_by_content(name, data) as image:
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
    except Exception as error:  # Each decoder raises its own kinds of error.
        # Decoders raise OSError too, but only the operating system's errors name a file.
        if isinstance(error, OSError) and error.filename:
            raise InputError(describe(error)) from None
        raise InputError(f"{name} is a damaged or cut-off picture ({error}).") from None


def _open_by_content(name: str, data: bytes | None) -> Image.Image:
    """Open a picture in any of our formats, whatever its extension says."""
    # The extension's format is tried first, so that Pillow usually imports only that one plugin.
    extension = name.rpartition(".")[2].lower()
    likely_format = FORMATS.get(extension, "PNG")
    if likely_format == "PNG":
        our_settings.allow_png_metadata()
    file = name if data is None else io.BytesIO(data)
    try:
        return Image.open(file, formats=[likely_format, *FORMATS.values()])
    except UnidentifiedImageError:
        from pillow_heif import HeifImageFile, is_supported

        if not is_supported(name if data is None else data):
            raise
        # HEIC is opened directly, because registering it would change Pillow for the whole process.
        return cast(Image.Image, HeifImageFile(name if data is None else io.BytesIO(data)))


def _orientation(image: Image.Image) -> int:
    """Return the EXIF orientation that remains to be applied to the image."""
    # Asking a PNG for EXIF that its header lacks would decode the whole picture.
    has_metadata = not ORIENTATION_SOURCES.isdisjoint(image.info)
    # Pillow turns a TIFF upright by itself.
    if not has_metadata or image.format == "TIFF":
        return NORMAL_ORIENTATION
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, NORMAL_ORIENTATION))
    except Exception:  # Bad metadata is no reason to refuse the picture.
        return NORMAL_ORIENTATION


def _has_high_bit_depth(image: Image.Image) -> bool:
    """Say whether the pixels are 16-bit or 32-bit integers, or floats."""
    return image.mode.startswith(("I", "F"))


def _on_white_in_strips(image: Image.Image, final_side: int) -> Image.Image:
    """Do as `_on_white` does, but convert a huge picture in strips, shrinking each at once."""
    # A picture of high bit depth stays whole, because its white may depend on its brightest pixel.
    if image.width * image.height < HUGE or _has_high_bit_depth(image):
        return _on_white(image)
    factor = max(1, min(image.size) // (REDUCING_GAP * final_side))
    # The height of a strip is a multiple of the factor, so that the shrunk strips have no seams.
    strip_height = factor * (STRIP_PIXELS // (image.width * factor) + 1)
    shrunk_strips = []
    for top in range(0, image.height, strip_height):
        bottom = min(top + strip_height, image.height)
        strip = _on_white(image.crop((0, top, image.width, bottom)))
        shrunk_strips.append(np.asarray(strip.reduce(factor)))
    return Image.fromarray(np.concatenate(shrunk_strips))


def _on_white(image: Image.Image) -> Image.Image:
    """Return 8-bit grey or RGB, with anything transparent laid on white."""
    if _has_high_bit_depth(image):
        return _to_8_bit_grey(image)
    if image.has_transparency_data:
        background = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(background, image.convert("RGBA"))
    mode = "L" if image.mode in ("L", "1") else "RGB"
    # `convert` would copy an image that has the mode already.
    return image if image.mode == mode else image.convert(mode)


def _to_8_bit_grey(image: Image.Image) -> Image.Image:
    """Scale 16-bit, 32-bit or float pixels, which Pillow's own conversion would clip at 255."""
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    tiff_tags = getattr(image, "tag_v2", {})
    # Pillow may open a 16-bit PNG or PGM file in its 32-bit mode, "I".
    is_widened = image.mode == "I" and image.format in ("PNG", "PPM")
    if image.mode.startswith("I;16") or is_widened:
        bits = tiff_tags.get(ExifTags.Base.BitsPerSample, [16])[0]
        white = 2.0**bits - 1
    else:
        white = _guess_white(float(values.max()))
    grey = np.rint(np.clip(values * (255 / white), 0, 255)).astype(np.uint8)
    if tiff_tags.get(ExifTags.Base.PhotometricInterpretation) == TIFF_WHITE_IS_ZERO:
        grey = 255 - grey
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)


def _guess_white(brightest: float) -> float:
    """Return whichever of 1, 255 and 65535 suits the brightest pixel, or else that pixel."""
    if brightest <= BRIGHTEST_SHARE_OF_WHITE:
        return 1.0
    for white in USUAL_WHITES:
        if DIMMEST_SHARE_OF_WHITE * white <= brightest <= BRIGHTEST_SHARE_OF_WHITE * white:
            return white
    return brightest
