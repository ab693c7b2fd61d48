"""Read cues just as a model's own inputs were read."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, cast

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import stacked
from perceptron_cli.errors import BadCue, InputError, describe
from perceptron_cli.files import is_folder
from perceptron_cli.inputs.origin import Origin, RowOrigins
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.read.array_sets import array_rows
from perceptron_cli.read.arrays import loaded
from perceptron_cli.read.pictures.folders import SUFFIXES, TABLES, cue_files
from perceptron_cli.read.pictures.reading import Picture, batches, read_picture, read_pictures
from perceptron_cli.read.source import Frame, Given, TableOptions, Tabular, called

if TYPE_CHECKING:
    from perceptron_cli.read.tables.sheet import Sheet

BATCH_PIXELS = 2_000_000
SNIFFED_BYTES = 99  # So much of a file is enough to tell text from a picture.
NOTABLE_STRETCH = 1.15  # A picture's ratio of width to height changes by more than this factor.


class Cues(NamedTuple):
    """Some cues as they were read, and where each came from."""

    origins: Sequence[Origin]
    values: Array
    stretched: Sequence[int] = ()  # the rows whose pictures had quite another shape
    file_count: int = 0  # of the picture files that they are a batch of
    sheet: "Sheet | None" = None  # the table that they are the rows of


def in_stored_units(cues: Cues | BadCue, model: Model) -> Cues | BadCue:
    """Return the cues, or an error in their place if they are in other units than the model's."""
    if isinstance(cues, Cues):
        file = cues.origins[0].file
        try:
            model.encoding.check_units(cues.values, file)
        except InputError as error:
            return BadCue(file, str(error))
    return cues


def read_cues(
    sources: Sequence[Given], model: Model, options: TableOptions, listener: Listener
) -> Iterator[Cues | BadCue]:
    """Yield the cues in the order given, with an error in the place of each bad one."""
    encoding = model.encoding
    pictures = encoding if isinstance(encoding, Pictures) else None

    for are_picture_files, group in groupby(sources, _is_picture_file):
        if pictures and are_picture_files:
            yield from _picture_cues(list(map(str, group)), pictures, listener)
            continue
        for source in group:
            try:
                if pictures and isinstance(source, str) and is_folder(source):
                    yield from _picture_cues(cue_files(source, listener), pictures, listener)
                else:
                    yield _other_cues(source, model, options, listener)
            except (InputError, OSError) as error:
                yield BadCue(called(source, "array"), describe(error))


def _is_picture_file(source: Given) -> bool:
    return isinstance(source, str) and bool(SUFFIXES.search(source)) and os.path.isfile(source)


def _picture_cues(
    paths: list[str], encoding: Pictures, listener: Listener
) -> Iterator[Cues | BadCue]:
    for bad, run in groupby(read_pictures(paths, encoding.cue_shape, listener), _is_error):
        if bad:
            yield from cast(Iterator[BadCue], run)
        else:
            yield from _batched(cast(Iterator[Picture], run), len(paths))


def _is_error(picture: Picture | InputError) -> bool:
    return isinstance(picture, InputError)


def _batched(pictures: Iterator[Picture], file_count: int) -> Iterator[Cues]:
    for batch in batches(pictures, BATCH_PIXELS):
        values = stacked([picture.pixels for picture in batch])
        stretched = [row for row, picture in enumerate(batch) if _was_stretched(picture)]
        yield Cues([Origin(picture.name) for picture in batch], values, stretched, file_count)


def _was_stretched(picture: Picture) -> bool:
    height, width = picture.pixels.shape[:2]
    own_height, own_width = picture.original
    stretch = (width / height) / (own_width / own_height)
    return bool(max(stretch, 1 / stretch) > NOTABLE_STRETCH)


def _other_cues(source: Given, model: Model, options: TableOptions, listener: Listener) -> Cues:
    """Read an array, a table, or a picture that its name does not show to be one."""
    encoding = model.encoding
    name = called(source, "table" if isinstance(source, Frame) else "array")
    if isinstance(source, str) and is_folder(source):
        raise InputError(f"{name} is a folder, and this model takes rows of numbers or a table.")
    data = loaded(source)
    if not isinstance(data, Tabular):
        if isinstance(source, str) and encoding.heading and isinstance(encoding, Table):
            raise InputError(
                f"This model was made from a table, and {name} is an array. Give a table with the "
                "same columns."
            )
        values = array_rows(data, name, encoding)
        cues = Cues(RowOrigins(name, range(len(values))), values)
    elif (
        isinstance(encoding, Pictures)
        and isinstance(data, bytes)
        and _is_picture(data, name, encoding)
    ):
        picture = read_picture(name, encoding.cue_shape, data).noted(listener)
        cues = Cues([Origin(name)], picture.pixels[None])
    else:
        from perceptron_cli.read.table_sets import read_cue_table

        sheet, values = read_cue_table(data, name, options, model, listener)
        cues = Cues(RowOrigins(name, range(1, len(values) + 1)), values, sheet=sheet)
    return cues


def _is_picture(data: bytes, name: str, encoding: Pictures) -> bool:
    """It is, unless it is named as a table, or is text for a model whose pictures were rows."""
    if TABLES.search(name):
        return False
    start = data[:SNIFFED_BYTES]
    looks_like_csv = start.isascii() and b"," in start
    return not (encoding.heading and looks_like_csv)
