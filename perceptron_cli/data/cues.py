"""Read cues just as a model's own inputs were read."""

import math
import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, cast

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.core.pixels import resized, stacked
from perceptron_cli.data import arrays
from perceptron_cli.data.files import contents, is_folder
from perceptron_cli.data.pictures.folders import SUFFIXES, picture_files
from perceptron_cli.data.pictures.reading import Picture, batches, read_picture, read_pictures
from perceptron_cli.data.source import Given, Rows, called
from perceptron_cli.errors import InputError, describe
from perceptron_cli.listener import Listener
from perceptron_cli.models.encodings import Encoding, Pictures
from perceptron_cli.models.table import Table

BATCH_PIXELS = 2_000_000
OTHER_SHAPE = 1.15  # times the model's ratio of width to height, or the other way round


class Cues(NamedTuple):
    """Some cues as they were read, and what to call each."""

    names: Sequence[str]
    values: Array
    stretched: Sequence[int] = ()  # the rows whose pictures had quite another shape
    among: int = 0  # the number of files that they were read with


def read_cues(
    sources: Sequence[Given], encoding: Encoding, listener: Listener
) -> Iterator[Cues | InputError]:
    """Yield the cues in the order given, with an error in the place of each bad one."""
    pictures = encoding if isinstance(encoding, Pictures) else None

    def is_picture_file(source: Given) -> bool:
        return bool(SUFFIXES.search(path := called(source, ""))) and os.path.isfile(path)

    for picture_run, group in groupby(sources, is_picture_file):
        if pictures and picture_run:
            yield from _picture_cues(list(map(str, group)), pictures, listener)
            continue
        for source in group:
            try:
                if not isinstance(source, str):
                    yield _array_cues(source, "array", encoding)
                elif pictures and is_folder(source):
                    yield from _picture_cues(picture_files(source, listener), pictures, listener)
                else:
                    yield _file_cues(source, encoding, listener)
            except (InputError, OSError) as error:
                yield InputError(describe(error))


def array_rows(array: Array, name: str, encoding: Encoding) -> Array:
    """Return an array as the pictures or the rows of numbers that the encoding takes."""
    arrays.numbers(array, name)
    if isinstance(encoding, Pictures):
        pictures = arrays.grey_levels(_as_pictures(array, name, encoding.shape), encoding.span)
        return resized(pictures, encoding.read_shape(pictures.shape[1:3]))
    if isinstance(encoding, Table) and any(column.values for column in encoding.columns):
        raise InputError(f"This model has columns of text, so it needs a table and not {name}.")
    (size,) = encoding.shape
    if array.size != size and (array.ndim < 2 or array[0].size != size):
        raise InputError(f"{name} has the shape {array.shape}, but rows of {size} are needed.")
    return array.reshape(-1, size)


def _as_pictures(array: Array, name: str, shape: Shape) -> Array:
    """Return (M, H, W) or (M, H, W, 3), also for one picture, or rows of the model's pixels."""
    if array.ndim < 3 and array.shape[-1] == math.prod(shape):
        return array.reshape(-1, *shape)
    single = array.ndim == 2 or (array.shape[2:] in ((1,), (3,)) and array.shape[1:] != shape[:2])
    array = array[None] if single else array
    if (
        array.ndim < 3
        or array.shape[3:] not in ((), (1,), (3,))
        or min(array.shape[1:3]) < min(2, *shape)
    ):
        raise InputError(
            f"{name} has the shape {array.shape[single:]}, but pictures are (M, H, W) or (M, H, "
            "W, 3)."
        )
    return array[..., 0] if array.shape[3:] == (1,) else array


def _array_cues(array: Array, name: str, encoding: Encoding) -> Cues:
    values = array_rows(array, name, encoding)
    encoding.check_scale(values, name)
    return Cues(Rows(name, range(len(values))), values)


def _picture_cues(
    paths: list[str], encoding: Pictures, listener: Listener
) -> Iterator[Cues | InputError]:
    for bad, run in groupby(read_pictures(paths, encoding.read_shape, listener), _is_error):
        if bad:
            yield from cast(Iterator[InputError], run)
        else:
            yield from _batched(cast(Iterator[Picture], run), len(paths))


def _is_error(picture: Picture | InputError) -> bool:
    return isinstance(picture, InputError)


def _batched(pictures: Iterator[Picture], among: int) -> Iterator[Cues]:
    for batch in batches(pictures, BATCH_PIXELS):
        values = stacked([picture.pixels for picture in batch])
        ratios = (
            one.original[1] * values.shape[1] / one.original[0] / values.shape[2] for one in batch
        )
        stretched = [row for row, ratio in enumerate(ratios) if max(ratio, 1 / ratio) > OTHER_SHAPE]
        yield Cues([picture.name for picture in batch], values, stretched, among)


def _file_cues(source: str, encoding: Encoding, listener: Listener) -> Cues:
    data = contents(source)
    if isinstance(encoding, Table) and encoding.heading:
        if arrays.is_array(data):
            raise InputError(f"This model was made from a table, and {source} is an array.")
        from perceptron_cli.data.tables.reading import read_unlabelled

        values = read_unlabelled(data, source, encoding.columns, encoding.heading, listener)
        encoding.check_scale(values, source)
        return Cues(Rows(source, range(1, len(values) + 1)), values)
    if isinstance(encoding, Pictures) and not arrays.is_array(data):
        return Cues(
            [source], read_picture(source, encoding.read_shape, data).noted(listener).pixels[None]
        )
    return _array_cues(arrays.parse_array(data, source), source, encoding)
