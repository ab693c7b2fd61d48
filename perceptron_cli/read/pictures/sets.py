"""Turn folders of pictures and of cards into a dataset."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, shrunk, stacked
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Album, Dataset, Pairs
from perceptron_cli.inputs.encodings import Encoding, Pictures
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.read.pictures import folders
from perceptron_cli.read.pictures.layouts import labelled_files, listed_files, named_files
from perceptron_cli.read.pictures.reading import batches, every_picture, median_shape, picture_shape
from perceptron_cli.read.source import Source, called

BATCH_PIXELS = 750_000  # which are 32 photos for the pretrained layer
CARD_PIXELS = 512 * 512


def read_folders(
    source: Source, encoding: Encoding | None, known: Sequence[str], listener: Listener
) -> Dataset:
    """Read the pictures and any cards, for a model with this encoding and these names, if any."""
    folder = called(source.inputs, "inputs")
    if encoding is not None and not isinstance(encoding, Pictures):
        raise InputError(f"This model was made from numbers, and {folder} holds pictures.")
    targets = source.targets
    if isinstance(source.inputs, np.ndarray):
        (groups, album), targets = listed_files(source.inputs, targets), None
    elif not isinstance(targets, str | None):
        raise InputError(
            f"{folder} holds pictures, so TARGETS must be a folder of cards or a table."
        )
    elif (
        targets
        and os.path.isdir(folder)
        and not (os.path.isdir(targets) or folders.SUFFIXES.search(targets))
    ):
        (groups, album), targets = labelled_files(folder, targets, source.table, listener), None
    else:
        source.table.refuse(folder)
        groups, album = named_files(
            folder,
            known,
            bool(targets) or source.pairing == "order",
            listener,
            adding=source.adding,
        )
    limits.check(len(groups), limits.NAMES, f"names in {folder}")
    names, cards = list(groups), []
    if targets:
        card_groups, nested = named_files(targets, (), True, listener)
        if nested:
            raise InputError(f"{source.targets} must hold one card for each name, not sub-folders.")
        card_files = {name: path for name, (path,) in card_groups.items()}
        shown = {n: os.path.dirname(paths[0]) if album else paths[0] for n, paths in groups.items()}
        card_names = folders.paired(shown, card_files, source.pairing, listener)
        cards = _cards([card_files[name] for name in card_names], listener)
        names = names if album else card_names

    paths = [path for group in groups.values() for path in group]
    chosen = not (encoding or source.shape)
    pixels = RECOGNISER_PIXELS if album else source.pair_pixels
    shape = encoding.shape[:2] if encoding else source.shape or shrunk(_usual_shape(paths), pixels)
    limits.check(
        len(paths) * shape[0] * shape[1], limits.FILE_BYTES, "pixels in all", "Try --size."
    )
    encoding = encoding or Pictures(shape, binarize=source.binarize)
    pictures: list[Array] = []
    originals: set[Shape] = set()
    for batch in batches(every_picture(paths, encoding.read_shape, listener), BATCH_PIXELS):
        pictures += list(encoding.kept(stacked([picture.pixels for picture in batch])))
        originals.update(picture.original for picture in batch)
        listener.progress("Reading", len(pictures), len(paths))
    values = stacked(pictures)
    pictures.clear()
    size = f"{shape[1]}x{shape[0]}"
    if len(originals) > 1 and album and chosen:  # its size then depends on the layer
        listener.note(f"The pictures have {len(originals)} sizes, and are brought to one.")
    elif len(originals) > 1:
        listener.note(f"The pictures have {len(originals)} sizes. All are now {size}.")
    elif originals != {shape} and chosen and not album:
        listener.note(f"The pictures were shrunk to {size}. Choose another with --size.")
    labels = np.repeat(np.arange(len(names)), [len(group) for group in groups.values()])
    data = (Album if album else Pairs)(encoding, values, labels, names, paths, reread=_reread)
    return data.with_cards(cards).in_order()


def _reread(paths: Sequence[str], encoding: Pictures) -> Iterator[Array]:
    for batch in batches(every_picture(paths, encoding.read_shape, SILENT), BATCH_PIXELS):
        yield stacked([picture.pixels for picture in batch])


def _usual_shape(paths: list[str]) -> Shape:
    """Return the median height and width of a sample."""
    return median_shape([picture_shape(path) for path in paths[:: len(paths) // 32 + 1]])


def _cards(paths: list[str], listener: Listener) -> list[Array]:
    """Read cards at their own size, unless that is huge, and never crop or squeeze one."""
    pictures = list(every_picture(paths, lambda shape: (*shrunk(shape, CARD_PIXELS), 3), listener))
    height, width = np.max([picture.pixels.shape[:2] for picture in pictures], axis=0).tolist()
    limits.check(len(paths) * height * width, limits.FILE_BYTES, "pixels in all the cards")
    if {picture.original for picture in pictures} != {(height, width)}:
        listener.note(f"The cards were fitted, whole, onto {width}x{height} pixels.")
    return [stacked([picture.pixels])[0] for picture in pictures]
