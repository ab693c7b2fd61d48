"""Read cues just as a model's own inputs were read."""

import math
import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from perceptron_cli.core.patterns import Array, Shape, flat
from perceptron_cli.core.pixels import resized, stacked
from perceptron_cli.data import arrays
from perceptron_cli.data.files import contents, is_folder
from perceptron_cli.data.pictures.folders import SUFFIXES, picture_files
from perceptron_cli.data.pictures.reading import Picture, read_picture, read_pictures
from perceptron_cli.data.source import Given, Rows, called
from perceptron_cli.errors import InputError, describe
from perceptron_cli.listener import Listener
from perceptron_cli.models.encodings import Encoding, Pictures
from perceptron_cli.models.table import Table

PICTURES_AT_ONCE = 500


class Cues(NamedTuple):
    """Some cues as they were read, and what to call each."""

    names: Sequence[str]
    values: Array


def read_cues(
    sources: Sequence[Given], encoding: Encoding, listener: Listener
) -> Iterator[Cues | InputError]:
    """Yield the cues in the order given, with an error in the place of each bad one."""
    pictures = isinstance(encoding, Pictures)

    def is_picture_file(source: Given) -> bool:
        path = called(source, "")
        return pictures and bool(SUFFIXES.search(path)) and os.path.isfile(path)

    for picture_run, group in groupby(sources, is_picture_file):
        if picture_run:
            yield from _picture_cues(list(map(str, group)), encoding.read_shape, listener)
            continue
        for source in group:
            try:
                if not isinstance(source, str):
                    yield _array_cues(source, "array", encoding)
                elif pictures and is_folder(source):
                    files = picture_files(source, listener)
                    yield from _picture_cues(files, encoding.read_shape, listener)
                else:
                    yield _file_cues(source, encoding, listener)
            except (InputError, OSError) as error:
                yield InputError(describe(error))


def array_rows(array: Array, name: str, encoding: Encoding) -> Array:
    """Return an array as the pictures or the rows of numbers that the encoding takes."""
    arrays.numbers(array, name)
    shape, size = encoding.shape, math.prod(encoding.shape)
    if array.shape in (shape, (size,)) or array.shape[1:] == (size,):
        array = array.reshape(-1, *shape)
    if isinstance(encoding, Pictures):
        if array.ndim != 3:
            raise InputError(
                f"{name} has the shape {array.shape}, but grey pictures, (M, H, W), are needed."
            )
        return resized(arrays.grey_levels(array, encoding.span), shape)
    if isinstance(encoding, Table) and any(column.values for column in encoding.columns):
        raise InputError(f"This model has columns of text, so it needs a table and not {name}.")
    if array.ndim < 2 or array[0].size != size:
        raise InputError(f"{name} has the shape {array.shape}, but rows of {size} are needed.")
    return flat(array)


def _array_cues(array: Array, name: str, encoding: Encoding) -> Cues:
    values = array_rows(array, name, encoding)
    encoding.check_scale(values, name)
    return Cues(Rows(name, range(len(values))), values)


def _picture_cues(
    paths: list[str], shape: Shape, listener: Listener
) -> Iterator[Cues | InputError]:
    for start in range(0, len(paths), PICTURES_AT_ONCE):
        batch = paths[start : start + PICTURES_AT_ONCE]
        read = list(zip(batch, read_pictures(batch, shape, listener), strict=True))
        yield from (error for _, error in read if isinstance(error, InputError))
        if good := [
            (path, picture.pixels) for path, picture in read if isinstance(picture, Picture)
        ]:
            yield Cues([path for path, _ in good], stacked([pixels for _, pixels in good]))
        listener.progress("Recalling", start + len(batch), len(paths))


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
