"""Turn arrays into a dataset, or into a model's cues."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape, flat
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, resized, shrunk
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Dataset, Examples, Pairs
from perceptron_cli.inputs.encoding import Encoding, Numbers
from perceptron_cli.inputs.names import natural_key
from perceptron_cli.inputs.origin import Origin, RowOrigins
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.read import arrays
from perceptron_cli.read.measurements import (
    ToPredict,
    check_target_count,
    measurements,
    note_rows_left_out,
)
from perceptron_cli.read.pictures.reading import fitted
from perceptron_cli.read.source import Source, called

TALLEST_NARROW_PICTURE = 12  # A picture of more rows than this is wider than four pixels.


def from_arrays(
    inputs: Array, targets: Array, source: Source, encoding: Encoding | None, first_row: int = 0
) -> Dataset:
    """Return pairs if the targets are rows of numbers, and examples if they are labels.

    A pair's name is the number of its row. Arrays count from 0, and tables from 1.
    """
    name = called(source.inputs, "inputs")
    targets_name = called(source.targets, "targets")
    if inputs.ndim < 2 or targets.ndim < 1 or len(inputs) != len(targets):
        raise InputError(
            f"{name} has the shape {inputs.shape} and {targets_name} has {targets.shape}. "
            "They need a row for each input, and the inputs come first."
        )
    arrays.numbers(inputs, name)
    rows = range(first_row, first_row + len(inputs))
    origins = RowOrigins(name, rows)
    if targets.ndim > 1:
        limits.check(min(flat(inputs).shape), limits.PAIRS, "pairs, for inputs this long")
        encoding = encoding or Numbers(inputs[0].size)
        return Pairs(
            encoding=encoding,
            values=array_rows(flat(inputs).astype(float, copy=False), name, encoding),
            labels=np.arange(len(inputs)),
            names=[str(row) for row in rows],
            origins=origins,
            targets=flat(arrays.numbers(targets, targets_name)).astype(float, copy=False),
        )

    if encoding is None and inputs.ndim > 2:
        size = source.shape or shrunk(inputs.shape[1:3], RECOGNISER_PIXELS)
        encoding = Pictures(size, arrays.span_of(inputs), source.binarize)
    encoding = encoding or Table.fitted(inputs)
    if isinstance(encoding, Pictures):
        originals = _eight_bit_pictures(inputs, name, encoding)
        values = resized(originals, encoding.size)
    else:
        originals = None
        values = array_rows(inputs, name, encoding)
    names, codes = arrays.label_texts(targets, targets_name)
    examples = examples_of(encoding, values, names, codes, origins)
    return replace(examples, originals=source.originals or originals)


def measurements_from_array(
    inputs: Array, targets: ToPredict, name: str, encoding: Encoding | None, listener: Listener
) -> Dataset:
    """Return the rows that have a number."""
    if inputs.ndim != 2:
        raise InputError(
            f"A number is predicted from rows (M, N), and {name} has the shape {inputs.shape}."
        )
    check_target_count(len(inputs), len(targets.numbers), name)
    has_number = ~np.isnan(targets.numbers)
    note_rows_left_out(has_number, RowOrigins(name, range(len(inputs))), targets.title, listener)
    inputs = arrays.numbers(inputs, name)[has_number]
    encoding = encoding or Table.fitted(inputs)
    return measurements(
        encoding,
        array_rows(inputs, name, encoding),
        targets._replace(numbers=targets.numbers[has_number]),
        RowOrigins(name, np.flatnonzero(has_number)),
    )


def examples_of(
    encoding: Encoding, values: Array, names: list[str], codes: Array, origins: Sequence[Origin]
) -> Examples:
    """Return examples whose names are in natural order. `codes` are indices into `names`."""
    limits.check(len(names), limits.NAMES, "different labels")
    order = sorted(range(len(names)), key=lambda code: natural_key(names[code]))
    return Examples(
        encoding=encoding,
        values=values,
        labels=np.argsort(order)[codes],
        names=[names[code] for code in order],
        origins=origins,
    )


def array_rows(array: Array, name: str, encoding: Encoding) -> Array:
    """Return an array as the pictures or the rows of numbers that the encoding takes."""
    arrays.numbers(array, name)
    if isinstance(encoding, Pictures):
        return encoding.as_cues(_eight_bit_pictures(array, name, encoding))
    if isinstance(encoding, Table) and encoding.has_text:
        raise InputError(f"This model has columns of text, so it needs a table and not {name}.")
    size = encoding.value_count
    if array.size != size and (array.ndim < 2 or array[0].size != size):
        raise InputError(f"{name} has the shape {array.shape}, but rows of {size} are needed.")
    if not encoding.heading:
        return array.reshape(-1, size)
    # An array has the columns in the order of the model's file, and the model may have sorted them.
    places = np.argsort(np.argsort([column.position for column in encoding.heading.columns]))
    return array.reshape(-1, size)[:, places]


def _eight_bit_pictures(array: Array, name: str, encoding: Pictures) -> Array:
    """Return an array's pictures at their own size. Transparency is laid on white, as in a file."""
    pictures = arrays.grey_levels(_as_pictures(array, name, encoding.shape), encoding.span)
    if pictures.shape[3:] != (4,):
        return pictures
    shape = (*pictures.shape[1:3], 3)
    return np.array([fitted(Image.fromarray(picture), shape) for picture in pictures])


def _as_pictures(array: Array, name: str, model_shape: Shape) -> Array:
    """Return (M, H, W) or (M, H, W, channels), also for one picture or for rows of pixels."""
    if array.ndim < 3 and array.shape[-1] == math.prod(model_shape):
        return array.reshape(-1, *model_shape)
    pictures = array[None] if _is_one_picture(array, model_shape) else array
    if (
        pictures.ndim < 3
        or pictures.shape[3:] not in ((), (1,), (3,), (4,))
        or min(pictures.shape[1:3]) < min(2, *model_shape)
    ):
        raise InputError(
            f"{name} has the shape {array.shape}, but pictures are (M, H, W) or (M, H, W, 3)."
        )
    return pictures[..., 0] if pictures.shape[3:] == (1,) else pictures


def _is_one_picture(array: Array, model_shape: Shape) -> bool:
    """Three axes may be one picture with channels, or several grey ones that are very narrow."""
    if array.ndim != 3:
        return array.ndim == 2
    if array.shape[2] > 4 or array.shape[1:] == model_shape[:2]:
        return False
    return bool(array.shape[1] > TALLEST_NARROW_PICTURE or array.shape[:2] == model_shape[:2])
