"""Read cues just as a model's own inputs were read."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, flat
from perceptron_cli.core.threads import threaded_map
from perceptron_cli.data import arrays
from perceptron_cli.data.files import contents, is_folder
from perceptron_cli.data.pictures.folders import SUFFIXES, picture_files
from perceptron_cli.data.pictures.reading import Picture, Shape, fitted, read_picture
from perceptron_cli.errors import InputError, describe
from perceptron_cli.listener import Listener
from perceptron_cli.models.model import Encoding

PICTURES_AT_ONCE = 500


class Cues(NamedTuple):
    """Some encoded cues, and what to call each."""

    names: Sequence[str]
    inputs: Array


class Rows(Sequence[str]):
    """The names `file:0`, `file:1` and so on, made only when asked for."""

    def __init__(self, file: str, numbers: range | Array) -> None:
        self.file, self.numbers = file, numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: int) -> str:  # type: ignore[override]
        return f"{self.file}:{self.numbers[row]}"


def read_cues(
    sources: Sequence[str], encoding: Encoding, listener: Listener
) -> Iterator[Cues | InputError]:
    """Yield the cues in the order given, with an error in the place of each bad one."""

    def is_picture_file(source: str) -> bool:
        return encoding.pictures and bool(SUFFIXES.search(source)) and os.path.isfile(source)

    for picture_run, group in groupby(sources, is_picture_file):
        if picture_run:
            yield from _picture_cues(list(group), encoding.shape, listener)
            continue
        for source in group:
            try:
                if encoding.pictures and is_folder(source):
                    files = picture_files(source, listener)
                    yield from _picture_cues(files, encoding.shape, listener)
                else:
                    yield _file_cues(source, encoding, listener)
            except (InputError, OSError) as error:
                yield InputError(describe(error))


def read_pictures(
    paths: Sequence[str], shape: Shape, listener: Listener
) -> Iterator[Picture | InputError]:
    """Yield each file's picture, or its error."""

    def read(path: str) -> Picture | InputError:
        try:
            return read_picture(path, shape)
        except InputError as error:
            return error

    # Threads pay only where decoding, which needs no GIL, outweighs Pillow's Python code.
    large = os.path.isfile(paths[0]) and os.path.getsize(paths[0]) > 30_000
    for path, picture in zip(paths, (threaded_map if large else map)(read, paths), strict=True):
        if isinstance(picture, Picture):
            _note_frames(path, picture, listener)
        yield picture


def encoded_array(array: Array, name: str, encoding: Encoding | None) -> tuple[Encoding, Array]:
    """Return the rows of an array as inputs. With no encoding yet, they are standardised."""
    shape = encoding.shape if encoding else array.shape[-1:]
    size = int(np.prod(shape))
    if array.shape in (shape, (size,)):
        array = array.reshape(1, *shape)
    if encoding and encoding.pictures and array.ndim == 2 and array.shape[1] == size:
        array = array.reshape(-1, *shape)
    if encoding and encoding.pictures and array.ndim == 3:
        return encoding, fitted(arrays.grey_levels(array, encoding.span), shape)
    if array.ndim < 2 or array[0].size != size or len(shape) == 2 or array.ndim > 3:
        wanted = (
            "grey pictures, (M, H, W)," if len(shape) == 2 or array.ndim > 3 else f"rows of {size}"
        )
        raise InputError(f"{name} has the shape {array.shape}, but {wanted} are needed.")
    if encoding and encoding.mean is None:
        return encoding, flat(array).astype(float)
    from perceptron_cli.core.scaling import standardise

    columns = [(name, [column]) for column in flat(array).T]
    return standardise(columns, encoding or Encoding("array", shape))


def _picture_cues(
    paths: list[str], shape: Shape, listener: Listener
) -> Iterator[Cues | InputError]:
    for start in range(0, len(paths), PICTURES_AT_ONCE):
        batch = paths[start : start + PICTURES_AT_ONCE]
        read = list(zip(batch, read_pictures(batch, shape, listener), strict=True))
        yield from (error for _, error in read if isinstance(error, InputError))
        if good := [(path, picture.grey) for path, picture in read if isinstance(picture, Picture)]:
            yield Cues([path for path, _ in good], np.array([grey for _, grey in good]))
        listener.progress("Recalling", start + len(batch), len(paths))


def _file_cues(source: str, encoding: Encoding, listener: Listener) -> Cues:
    data = contents(source)
    if encoding.source == "table":
        if arrays.is_array(data):
            raise InputError(f"This model was made from a table, and {source} is an array.")
        from perceptron_cli.data.tables.reading import read_unlabelled

        inputs = read_unlabelled(data, source, encoding, listener)
        return Cues(Rows(source, range(1, len(inputs) + 1)), inputs)
    if encoding.pictures and not arrays.is_array(data):
        picture = read_picture(source, encoding.shape, data)
        _note_frames(source, picture, listener)
        return Cues([source], picture.grey[None])
    array = arrays.numbers(arrays.parse_array(data, source), source)
    inputs = encoded_array(array, source, encoding)[1]
    return Cues(Rows(source, range(len(inputs))), inputs)


def _note_frames(name: str, picture: Picture, listener: Listener) -> None:
    if picture.several_frames:
        listener.note(f"Only the first frame is used of {name}.")
