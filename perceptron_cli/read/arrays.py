"""Read `.npy` and IDX arrays. A header is believed only as far as the file bears it out."""

import io
import math
import struct

import numpy as np

from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.errors import InputError
from perceptron_cli.files import contents
from perceptron_cli.read.source import Given, Tabular

NPY_MAGIC = b"\x93NUMPY"
IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def loaded(source: Given) -> Array | Tabular:
    """Return the data that is given, or a file's array, or else its bytes."""
    if not isinstance(source, str):
        return source
    return parse_array(data, source) if is_array(data := contents(source)) else data


def is_array(data: bytes) -> bool:
    """Say whether the bytes begin as an `.npy` or IDX file does."""
    idx = len(data) >= 4 and data[:2] == b"\0\0" and data[2] in IDX_TYPES and 1 <= data[3] <= 4
    return idx or data.startswith(NPY_MAGIC)


def parse_array(data: bytes, name: str) -> Array:
    """Return the array in these bytes, without copying it. Nothing is ever unpickled."""
    if not is_array(data):
        raise InputError(f"{name} is not an .npy or IDX file.")
    try:
        header = _npy_header if data.startswith(NPY_MAGIC) else _idx_header
        shape, fortran, dtype, start = header(data)
    except Exception:  # NumPy's parser raises many kinds
        raise InputError(f"{name} has a damaged or cut-off header.") from None
    if dtype.hasobject:
        raise InputError(f"{name} holds pickled objects, which are never loaded.")
    if dtype.kind not in "biufUS" or not dtype.itemsize:
        raise InputError(f"{name} holds values of type {dtype}, not real numbers or text.")
    if min(shape, default=1) < 1 or len(shape) > 4:
        raise InputError(f"{name} has the shape {shape}, which holds no rows to use.")
    claimed, held = math.prod(shape) * dtype.itemsize, len(data) - start
    if claimed != held:
        raise InputError(
            f"{name} is {'cut off' if claimed > held else 'damaged'}: its header claims "
            f"{claimed:,} bytes, and it holds {held:,}."
        )
    return np.frombuffer(data, dtype, offset=start).reshape(shape, order="F" if fortran else "C")


def _npy_header(data: bytes) -> tuple[tuple[int, ...], bool, np.dtype[np.generic], int]:
    stream, npy = io.BytesIO(data), np.lib.format
    short = npy.read_magic(stream) == (1, 0)
    header = (npy.read_array_header_1_0 if short else npy.read_array_header_2_0)(stream)
    return *header, stream.tell()


def _idx_header(data: bytes) -> tuple[tuple[int, ...], bool, np.dtype[np.generic], int]:
    shape = struct.unpack_from(f">{data[3]}I", data, 4)
    return shape, False, np.dtype(IDX_TYPES[data[2]]), 4 + 4 * len(shape)


def numbers(array: Array, name: str) -> Array:
    """Return the array if it holds only finite numbers of a size that can be squared."""
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} holds text or objects where numbers are needed.")
    if array.dtype.kind == "f" and not max(-float(array.min()), float(array.max())) < 1e100:
        row = int((~(np.abs(np.atleast_1d(array).astype(float)) < 1e100)).nonzero()[0][0])
        raise InputError(f"{name} has NaN, infinity or a number beyond 1e100 in row {row}.")
    return array


def span_of(pictures: Array) -> tuple[float, float]:
    """Return the values that stand for black and white in an array of pictures."""
    low, high = float(pictures.min()), float(pictures.max())
    if low >= 0 and high <= 1:
        return 0, 1
    if pictures.dtype == np.uint8 or (low >= 0 and 64 <= high <= 255):
        return 0, 255
    return min(low, 0), max(high, 0)


def grey_levels(pictures: Array, span: tuple[float, float]) -> Array:
    """Return 8-bit pictures. Cues that are plainly on another usual scale are recognised."""
    if span == (0, 1) and pictures.max() > 2:
        span = 0, 255
    elif span == (0, 255) and pictures.dtype.kind in "fb" and np.abs(pictures).max() <= 1:
        span = (1, -1) if pictures.min() < 0 else (0, 1)  # the first are patterns
    if pictures.dtype == np.uint8 and span == (0, 255):
        return pictures
    grey, scale = np.empty(pictures.shape, np.uint8), 255 / (span[1] - span[0])
    for part in blocks(len(grey), grey[0].size):
        grey[part] = np.rint(np.clip((pictures[part].astype(float) - span[0]) * scale, 0, 255))
    return grey


def label_texts(labels: Array, name: str) -> tuple[list[str], Array]:
    """Return the distinct labels as text, and each row's index among them."""
    if labels.dtype.kind == "f" and (numbers(labels, name) % 1).any():
        raise InputError(
            f"{name} holds measurements, not labels. For pairs, save it with the shape (M, 1)."
        )
    if labels.dtype.kind in "OU":
        texts = labels.astype(str)
        gaps = np.isin(texts, ["", "nan", "<NA>"]) | np.array([label is None for label in labels])
        if gaps.any():
            raise InputError(f"{name} has no label in row {gaps.argmax()}. Leave such rows out.")
        labels = texts
    values, codes = np.unique(labels, return_inverse=True)
    if labels.dtype.kind == "f":
        return [str(int(value)) for value in values], codes
    if labels.dtype.kind == "S":
        return [value.decode(errors="surrogateescape") for value in values], codes
    return values.astype(str).tolist(), codes
