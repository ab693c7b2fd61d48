"""Turn arrays into a dataset, or into a model's cues."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape, blocks, flat
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, resized, shrunk
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Dataset, Examples, Pairs
from perceptron_cli.inputs.encodings import Encoding, Numbers, Pictures
from perceptron_cli.inputs.names import natural_key
from perceptron_cli.inputs.table import Table
from perceptron_cli.read import arrays
from perceptron_cli.read.pictures.reading import fitted
from perceptron_cli.read.source import Rows, Source, called

TINY = 12  # pixels: the height of the tallest picture that might be just four wide


def from_arrays(
    inputs: Array, targets: Array, source: Source, encoding: Encoding | None
) -> Dataset:
    name, other = called(source.inputs, "inputs"), called(source.targets, "targets")
    if inputs.ndim < 2 or targets.ndim < 1 or len(inputs) != len(targets):
        raise InputError(
            f"{name} has the shape {inputs.shape} and {other} has {targets.shape}. "
            "They need a row for each input, and the inputs come first."
        )
    sources = Rows(name, range(len(inputs)))
    arrays.numbers(inputs, name)
    if targets.ndim > 1:
        limits.check(min(flat(inputs).shape), limits.PAIRS, "pairs, for inputs this long")
        encoding = encoding or Numbers(inputs[0].size)
        values = array_rows(flat(inputs).astype(float, copy=False), name, encoding)
        targets = flat(arrays.numbers(targets, other)).astype(float, copy=False)
        rows = np.arange(len(inputs))
        return Pairs(encoding, values, rows, list(map(str, rows)), sources, targets)

    if encoding is None and inputs.ndim > 2:
        shape = source.shape or shrunk(inputs.shape[1:3], RECOGNISER_PIXELS)
        encoding = Pictures(shape, arrays.span_of(inputs), source.binarize)
    encoding = encoding or Table.fitted(inputs)
    values = array_rows(inputs, name, encoding)
    if not isinstance(encoding, Pictures):
        return examples_of(encoding, values, *arrays.label_texts(targets, other), sources)

    def reread(sources: Sequence[str], again: Pictures) -> Iterator[Array]:
        pictures = array_rows(inputs, name, again.in_shape(*inputs.shape[1:3]))
        for part in blocks(len(pictures), math.prod(again.shape), 2**21):
            yield resized(pictures[part], again.read_shape(inputs.shape[1:3]))

    examples = examples_of(
        encoding, encoding.kept(values), *arrays.label_texts(targets, other), sources
    )
    return replace(examples, reread=reread)


def examples_of(
    encoding: Encoding, values: Array, names: list[str], codes: Array, sources: Sequence[str]
) -> Examples:
    limits.check(len(names), limits.NAMES, "different labels")
    order = sorted(range(len(names)), key=lambda name: natural_key(names[name]))
    return Examples(encoding, values, np.argsort(order)[codes], [names[i] for i in order], sources)


def array_rows(array: Array, name: str, encoding: Encoding) -> Array:
    """Return an array as the pictures or the rows of numbers that the encoding takes."""
    arrays.numbers(array, name)
    if isinstance(encoding, Pictures):
        pictures = arrays.grey_levels(_as_pictures(array, name, encoding.shape), encoding.span)
        if pictures.shape[3:] == (4,):  # what is transparent goes on white, as in a file
            shape = (*pictures.shape[1:3], 3)
            pictures = np.array([fitted(Image.fromarray(one), shape) for one in pictures])
        return resized(pictures, encoding.read_shape(pictures.shape[1:3]))
    if isinstance(encoding, Table) and any(column.values for column in encoding.columns):
        raise InputError(f"This model has columns of text, so it needs a table and not {name}.")
    (size,) = encoding.shape
    if array.size != size and (array.ndim < 2 or array[0].size != size):
        raise InputError(f"{name} has the shape {array.shape}, but rows of {size} are needed.")
    if not encoding.heading:
        return array.reshape(-1, size)
    # An array has the columns in the order of the model's file, and the model may have sorted them.
    places = np.argsort(np.argsort([column.position for column in encoding.heading.columns]))
    return array.reshape(-1, size)[:, places]


def _as_pictures(array: Array, name: str, shape: Shape) -> Array:
    """Return (M, H, W) or with channels, also for one picture, or rows of the model's pixels."""
    if array.ndim < 3 and array.shape[-1] == math.prod(shape):
        return array.reshape(-1, *shape)
    # Three axes are one picture in colour if the last is that of channels, and not a tiny width.
    channels = array.ndim == 3 and array.shape[2] <= 4 and array.shape[1:] != shape[:2]
    single = array.ndim == 2 or (
        channels and (array.shape[1] > TINY or array.shape[:2] == shape[:2])
    )
    array = array[None] if single else array
    if (
        array.ndim < 3
        or array.shape[3:] not in ((), (1,), (3,), (4,))
        or min(array.shape[1:3]) < min(2, *shape)
    ):
        raise InputError(
            f"{name} has the shape {array.shape[single:]}, "
            "but pictures are (M, H, W) or (M, H, W, 3)."
        )
    return array[..., 0] if array.shape[3:] == (1,) else array
