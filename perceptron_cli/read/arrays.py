"""Read `.npy` and IDX arrays, and interpret an array as numbers, pictures or labels.

IDX is the format of MNIST. The header of either format is checked against the file's length, so
that a damaged one cannot cause a huge allocation.
"""

import io
import math
import struct
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.errors import InputError
from perceptron_cli.files import contents
from perceptron_cli.read.source import Given, Tabular

NPY_MAGIC = b"\x93NUMPY"
# An IDX file begins with two zero bytes, a type code and the number of dimensions. The size of
# each dimension follows, as a big-endian 32-bit integer.
IDX_MAGIC = b"\0\0"
IDX_PREFIX_BYTES = 4
IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
MAX_DIMENSIONS = 4  # Colour pictures, (M, H, W, 3), have the most.

# These are values of NumPy's `dtype.kind`.
NUMBER_KINDS = "biuf"  # boolean, signed, unsigned and float
TEXT_KINDS = "US"  # str and bytes

# Sums of squares of smaller numbers stay far from the overflow of float64, at about 1e308.
MAX_MAGNITUDE = 1e100
# Pictures that never reach this level more likely have a smaller scale than 0 to 255, as
# scikit-learn's digits, from 0 to 16, do.
DIMMEST_8_BIT_PEAK = 64
# Noise or resampling may take a picture on the scale of 0 to 1 above 1, but hardly above this.
BRIGHTEST_UNIT_PEAK = 2
# NumPy and pandas turn a missing value into one of these texts.
MISSING_LABELS = ["", "nan", "<NA>"]


class _Header(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[np.generic]
    fortran_order: bool
    data_offset: int


def loaded(source: Given) -> Array | Tabular:
    """Return a file's array, or its bytes if it holds none. Data from Python pass unchanged."""
    if not isinstance(source, str):
        return source
    data = contents(source)
    return parse_array(data, source) if is_array(data) else data


def is_array(data: bytes) -> bool:
    """Say whether the bytes begin as an `.npy` or IDX file does."""
    return data.startswith(NPY_MAGIC) or _is_idx(data)


def _is_idx(data: bytes) -> bool:
    if len(data) < IDX_PREFIX_BYTES or not data.startswith(IDX_MAGIC):
        return False
    type_code, dimensions = data[len(IDX_MAGIC) : IDX_PREFIX_BYTES]
    return type_code in IDX_TYPES and 1 <= dimensions <= MAX_DIMENSIONS


def parse_array(data: bytes, name: str) -> Array:
    """Return the array in these bytes, without copying it. Nothing is ever unpickled."""
    if not is_array(data):
        raise InputError(f"{name} is not an .npy or IDX file.")
    try:
        header = _npy_header(data) if data.startswith(NPY_MAGIC) else _idx_header(data)
    except Exception:  # NumPy's parser raises many kinds of error.
        raise InputError(f"{name} has a damaged or cut-off header.") from None
    _check_header(header, len(data), name)
    values = np.frombuffer(data, header.dtype, offset=header.data_offset)
    return values.reshape(header.shape, order="F" if header.fortran_order else "C")


def _npy_header(data: bytes) -> _Header:
    stream = io.BytesIO(data)
    version = np.lib.format.read_magic(stream)
    if version == (1, 0):
        shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
    else:
        shape, fortran_order, dtype = np.lib.format.read_array_header_2_0(stream)
    return _Header(shape, dtype, fortran_order, data_offset=stream.tell())


def _idx_header(data: bytes) -> _Header:
    type_code, dimensions = data[len(IDX_MAGIC) : IDX_PREFIX_BYTES]
    shape_format = f">{dimensions}I"
    return _Header(
        shape=struct.unpack_from(shape_format, data, IDX_PREFIX_BYTES),
        dtype=np.dtype(IDX_TYPES[type_code]),
        fortran_order=False,
        data_offset=IDX_PREFIX_BYTES + struct.calcsize(shape_format),
    )


def _check_header(header: _Header, file_bytes: int, name: str) -> None:
    """Refuse a type or a shape that is of no use, and a size that the file does not have."""
    dtype = header.dtype
    if dtype.hasobject:
        raise InputError(
            f"{name} holds pickled Python objects, which are not safe to load. Save it as an array "
            "of numbers or text."
        )
    if dtype.kind not in NUMBER_KINDS + TEXT_KINDS or dtype.itemsize == 0:
        raise InputError(f"{name} holds values of type {dtype}, not real numbers or text.")
    if any(length < 1 for length in header.shape) or len(header.shape) > MAX_DIMENSIONS:
        raise InputError(f"{name} has the shape {header.shape}, which holds no rows to use.")
    claimed_bytes = math.prod(header.shape) * dtype.itemsize
    actual_bytes = file_bytes - header.data_offset
    if claimed_bytes != actual_bytes:
        fault = "cut off" if claimed_bytes > actual_bytes else "damaged"
        raise InputError(
            f"{name} is {fault}: its header claims {claimed_bytes:,} bytes, "
            f"and it holds {actual_bytes:,}."
        )


def numbers(array: Array, name: str) -> Array:
    """Return the array if it holds only finite numbers that are small enough to be squared."""
    if array.dtype.kind not in NUMBER_KINDS:
        raise InputError(f"{name} holds text or objects where numbers are needed.")
    if array.dtype.kind != "f":
        return array
    # Unlike `np.abs`, the extremes need no copy of the array. A NaN fails every comparison.
    largest_magnitude = max(-float(array.min()), float(array.max()))
    if largest_magnitude < MAX_MAGNITUDE:
        return array
    in_range = np.abs(np.atleast_1d(array).astype(float)) < MAX_MAGNITUDE
    bad_rows = np.nonzero(~in_range)[0]
    raise InputError(f"{name} has NaN, infinity or a number beyond 1e100 in row {bad_rows[0]}.")


def span_of(pictures: Array) -> tuple[float, float]:
    """Return the values that stand for black and white in an array of pictures."""
    low = float(pictures.min())
    high = float(pictures.max())
    if low >= 0 and high <= 1:
        return 0, 1
    if pictures.dtype == np.uint8 or (low >= 0 and DIMMEST_8_BIT_PEAK <= high <= 255):
        return 0, 255
    return min(low, 0), max(high, 0)


def grey_levels(pictures: Array, span: tuple[float, float]) -> Array:
    """Return the pictures with 8-bit levels, given the values that stand for black and white."""
    black, white = _corrected_span(pictures, span)
    if pictures.dtype == np.uint8 and (black, white) == (0, 255):
        return pictures
    scale = 255 / (white - black)
    levels = np.empty(pictures.shape, np.uint8)
    # Working in blocks avoids a float64 copy of all the pictures.
    for block in blocks(len(levels), levels[0].size):
        levels[block] = np.rint(np.clip((pictures[block].astype(float) - black) * scale, 0, 255))
    return levels


def _corrected_span(pictures: Array, span: tuple[float, float]) -> tuple[float, float]:
    """Return `span`, unless the pictures are plainly on another of the usual scales.

    The span comes from the model's own examples, and a cue may have been saved differently.
    """
    if span == (0, 1) and pictures.max() > BRIGHTEST_UNIT_PEAK:
        return 0, 255
    if span == (0, 255) and pictures.dtype.kind in "fb" and np.abs(pictures).max() <= 1:
        # Negative values mean the network's own patterns, in which black is +1 and white is -1.
        return (1, -1) if pictures.min() < 0 else (0, 1)
    return span


def label_texts(labels: Array, name: str) -> tuple[list[str], Array]:
    """Return the distinct labels as text, and each row's index among them."""
    if labels.dtype.kind == "f":
        fractions = numbers(labels, name) % 1
        if fractions.any():
            raise InputError(
                f"{name} holds measurements, not labels: some values have fractions. To use them "
                "as a memory's targets, save them with the shape (M, 1), as one column."
            )
    elif labels.dtype.kind in "OU":
        labels = _texts_without_gaps(labels, name)
    values, codes = np.unique(labels, return_inverse=True)
    if labels.dtype.kind == "f":
        return [str(int(value)) for value in values], codes
    if labels.dtype.kind == "S":
        return [value.decode(errors="surrogateescape") for value in values], codes
    return values.astype(str).tolist(), codes


def _texts_without_gaps(labels: Array, name: str) -> Array:
    """Return strings or Python objects as text, and refuse a missing one."""
    texts = labels.astype(str)
    # None is looked for among the objects, because the text "None" may be a real label.
    is_none = np.array([label is None for label in labels])
    missing = np.isin(texts, MISSING_LABELS) | is_none
    if missing.any():
        raise InputError(f"{name} has no label in row {missing.argmax()}. Leave such rows out.")
    return texts
