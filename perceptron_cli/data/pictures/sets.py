"""Turn folders of pictures and of cards into a dataset."""

import os

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.data.cues import read_pictures
from perceptron_cli.data.pictures import folders
from perceptron_cli.data.pictures.reading import Shape, picture_shape, read_picture, shrunk
from perceptron_cli.data.source import Source
from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.editing import in_order, on_one_canvas
from perceptron_cli.models.model import Dataset, Encoding

CARD_PIXELS = 512 * 512


def read_folders(source: Source, encoding: Encoding | None, listener: Listener) -> Dataset:
    """Read the pictures, at the size of `encoding` if there is one, and any cards."""
    if encoding and not encoding.pictures:
        raise InputError(f"This model was made from numbers, and {source.inputs} holds pictures.")
    job, groups = folders.named_files(source.inputs, listener)
    limits.check(len(groups), limits.NAMES, f"names in {source.inputs}")
    names, cards = list(groups), None
    if source.targets:
        card_job, card_groups = folders.named_files(source.targets, listener)
        if card_job != "pairs":
            raise InputError(f"{source.targets} must hold one card for each name, not sub-folders.")
        card_files = {name: path for name, (path,) in card_groups.items()}
        shown = {
            name: paths[0] if job == "pairs" else os.path.join(source.inputs, name)
            for name, paths in groups.items()
        }
        card_names = folders.paired(shown, card_files, source.pairing, listener)
        cards = _cards([card_files[name] for name in card_names], listener)
        names = card_names if job == "pairs" else names

    paths = [path for group in groups.values() for path in group]
    if encoding:
        shape = encoding.shape
    else:
        sample = paths[:: len(paths) // 32 + 1]
        sides = np.sort([picture_shape(path) for path in sample], axis=0)[len(sample) // 2]
        shape = source.working_shape(tuple(sides.tolist()), job)
    limits.check(
        len(paths) * shape[0] * shape[1], limits.FILE_BYTES, "pixels in all", "Try --size."
    )
    inputs, originals = np.empty((len(paths), *shape), np.uint8), set()
    for row, picture in enumerate(read_pictures(paths, shape, listener)):
        if isinstance(picture, InputError):
            raise picture
        inputs[row] = picture.grey
        originals.add(picture.original)
        listener.progress("Reading", row + 1, len(paths))
    if len(originals) > 1:
        listener.note(f"The pictures have {len(originals)} sizes. All are now {_size(shape)}.")
    elif originals != {shape} and job == "pairs" and not (encoding or source.shape):
        listener.note(f"The pictures were shrunk to {_size(shape)}. Choose another with --size.")
    labels = np.repeat(np.arange(len(names)), [len(group) for group in groups.values()])
    encoding = encoding or Encoding("folder", shape)
    return in_order(Dataset(job, encoding, inputs, labels, names, cards, paths))


def _size(shape: Shape) -> str:
    return f"{shape[1]}x{shape[0]}"


def _cards(paths: list[str], listener: Listener) -> Array:
    """Read cards at their own size, unless that is huge, and never crop or squeeze one."""
    pictures = [read_picture(path, lambda shape: shrunk(shape, CARD_PIXELS)) for path in paths]
    height, width = np.max([picture.grey.shape for picture in pictures], axis=0).tolist()
    limits.check(len(paths) * height * width, limits.FILE_BYTES, "pixels in all the cards")
    if {picture.original for picture in pictures} != {(height, width)}:
        listener.note(f"The cards were fitted, whole, onto {width}x{height} pixels.")
    if animated := [path for path, p in zip(paths, pictures, strict=True) if p.several_frames]:
        listener.note(f"Only the first frame is used of {listing(animated)}.")
    return on_one_canvas([picture.grey for picture in pictures])
