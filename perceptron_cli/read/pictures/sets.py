"""Turn folders of pictures and of cards into a dataset."""

import os
from collections.abc import Sequence

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, shrunk, stacked
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Album, Dataset, Pairs
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.listener import Listener
from perceptron_cli.read.pictures import folders
from perceptron_cli.read.pictures.layouts import (
    Named,
    files_of_one_name,
    labelled_files,
    listed_files,
    named_files,
)
from perceptron_cli.read.pictures.originals import PictureFile
from perceptron_cli.read.pictures.reading import (
    every_picture,
    median_shape,
    picture_shape,
)
from perceptron_cli.read.source import Source, called

CARD_PIXELS = 512 * 512  # A larger card is shrunk.
SIZE_SAMPLE = 32  # The usual size is the median of about so many pictures.


def read_folders(
    source: Source, encoding: Encoding | None, known: Sequence[str], listener: Listener
) -> Dataset:
    """Read the pictures and any cards, for a model with this encoding and these names, if any."""
    folder = called(source.inputs, "inputs")
    if encoding is not None and not isinstance(encoding, Pictures):
        raise InputError(
            f"This model was made from numbers, but {folder} holds pictures. Give a table or an "
            "array."
        )
    if source.table.task == "regression":
        raise InputError(
            f"Predicting a number needs a table or an array of rows, but {folder} holds pictures."
        )
    named, card_folder = _find_pictures(source, known, listener)
    limits.check(len(named.files), limits.NAMES, f"names in {folder}")
    names = list(named.files)
    cards = []
    if card_folder and source.name is not None:
        cards = _read_cards([card_folder], listener)
    elif card_folder:
        card_files = _find_cards(card_folder, named, source.pairing, listener)
        cards = _read_cards([path for _, path in card_files], listener)
        if not named.album:  # A pair is named by its card.
            names = [name for name, _ in card_files]

    paths = [path for group in named.files.values() for path in group]
    size_is_ours = encoding is None and source.shape is None
    if encoding is None:
        pixels = RECOGNISER_PIXELS if named.album else source.pair_pixels
        size = source.shape or shrunk(_usual_size(paths), pixels)
        encoding = Pictures(size, binarize=source.binarize)
    values, own_sizes = _read_pictures(paths, encoding, listener)

    dataset_type = Album if named.album else Pairs
    data = dataset_type(
        encoding=encoding,
        values=values,
        labels=np.repeat(np.arange(len(names)), [len(group) for group in named.files.values()]),
        names=names,
        origins=[Origin(path) for path in paths],
        originals=None if own_sizes == {encoding.size} else [PictureFile(path) for path in paths],
        resizing_note=_resizing_note(own_sizes, encoding.size, named, size_is_ours),
    )
    return data.with_cards(cards).in_order()


def _find_pictures(
    source: Source, known: Sequence[str], listener: Listener
) -> tuple[Named, str | None]:
    """Return each name's files, and TARGETS if that holds cards and not labels."""
    folder = called(source.inputs, "inputs")
    targets = source.targets
    if source.name is not None:
        if not isinstance(targets, str | None):
            raise InputError("With --name, the card must be the path of one picture file.")
        return files_of_one_name(source.inputs, source.name, listener), targets
    if isinstance(source.inputs, np.ndarray):
        return listed_files(source.inputs, targets), None
    if not isinstance(targets, str | None):
        raise InputError(
            f"{folder} holds pictures, so TARGETS must be a folder of cards or a table."
        )
    if targets and os.path.isdir(folder):
        holds_cards = os.path.isdir(targets) or folders.SUFFIXES.search(targets)
        if not holds_cards:
            return labelled_files(folder, targets, source.table, listener), None
    source.table.refuse(folder)
    by_stem = bool(targets) or source.pairing == "order"
    return named_files(folder, known, by_stem, listener, adding=source.adding), targets


def _find_cards(
    card_folder: str, named: Named, pairing: str, listener: Listener
) -> list[tuple[str, str]]:
    """Return the name and the path of the card for each of the names in `named`."""
    cards = named_files(card_folder, (), True, listener)
    if cards.album:
        raise InputError(f"{card_folder} must hold one card for each name, not sub-folders.")
    card_paths = {name: path for name, (path,) in cards.files.items()}
    input_paths = {
        name: os.path.dirname(paths[0]) if named.album else paths[0]
        for name, paths in named.files.items()
    }
    card_names = folders.paired(input_paths, card_paths, pairing, listener)
    return [(name, card_paths[name]) for name in card_names]


def _read_cards(paths: list[str], listener: Listener) -> list[Array]:
    """Read cards at their own size, unless that is huge, and never crop or squeeze one."""
    pictures = list(every_picture(paths, lambda size: (*shrunk(size, CARD_PIXELS), 3), listener))
    height, width = np.max([picture.pixels.shape[:2] for picture in pictures], axis=0).tolist()
    limits.check(len(paths) * height * width, limits.FILE_BYTES, "pixels in all the cards")
    if {picture.original for picture in pictures} != {(height, width)}:
        listener.note(
            f"The cards (target pictures) were fitted onto {width}x{height} pixels, without "
            "cropping."
        )
    return [stacked([picture.pixels])[0] for picture in pictures]


def _usual_size(paths: list[str]) -> Shape:
    return median_shape([picture_shape(path) for path in paths[:: len(paths) // SIZE_SAMPLE + 1]])


def _read_pictures(
    paths: list[str], encoding: Pictures, listener: Listener
) -> tuple[Array, set[Shape]]:
    """Return the pictures at the encoding's size, and the sizes that they had in their files."""
    height, width = encoding.size
    limits.check(len(paths) * height * width, limits.FILE_BYTES, "pixels in all", "Try --size.")
    pictures = []
    own_sizes = set()
    for picture in every_picture(paths, encoding.stored_shape, listener):
        pictures.append(picture.pixels)
        own_sizes.add(picture.original)
        listener.progress("Reading", len(pictures), len(paths))
    return stacked(pictures), own_sizes


def _resizing_note(own_sizes: set[Shape], size: Shape, named: Named, size_is_ours: bool) -> str:
    """Return what the user should know about resizing, if anything."""
    size_text = f"{size[1]}x{size[0]}"
    size_is_open = named.album and size_is_ours  # It depends on the layer that will be chosen.
    if len(own_sizes) > 1:
        new_size = "the same size" if size_is_open else size_text
        return f"The pictures come in {len(own_sizes)} sizes, so all were resized to {new_size}."
    if size_is_ours and not size_is_open and own_sizes != {size}:
        return f"The pictures were shrunk to {size_text}. Choose another size with --size."
    return ""
