"""Turn INPUTS and TARGETS, whatever they are, into a dataset."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.editing import as_examples_of, in_order, on_one_canvas
from perceptron_cli.core.model import Dataset, Encoding, Job
from perceptron_cli.core.names import natural_key
from perceptron_cli.core.patterns import Array, flat
from perceptron_cli.data import arrays, folders
from perceptron_cli.data.cues import Rows, encoded_array, read_pictures
from perceptron_cli.data.files import contents, is_folder
from perceptron_cli.data.pictures import Shape, picture_shape, read_picture, shrunk
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener

WORKING_PIXELS = {"pairs": 256 * 256, "examples": 2600}
CARD_PIXELS = 512 * 512


class Source(NamedTuple):
    """INPUTS and TARGETS, and the options that say how to read them."""

    inputs: str
    targets: str | None = None
    pairing: folders.Pairing = "name"
    label: str | None = None
    shape: Shape | None = None
    small: bool = False  # whether pairs, too, get the working size of examples


def read_dataset(source: Source, encoding: Encoding | None, listener: Listener) -> Dataset:
    """Read the data with a model's encoding, or with one that is found from the data."""
    for path in filter(None, (source.inputs, source.targets)):
        if path != "-" and not os.path.exists(path):
            raise InputError(f"{path} does not exist.")
    if is_folder(source.inputs) or folders.SUFFIXES.search(source.inputs):
        data = _from_folders(source, encoding, listener)
    elif encoding and encoding.source == "folder":
        raise InputError(f"This model was made from pictures, and {source.inputs} is not a folder.")
    elif arrays.is_array(raw := contents(source.inputs)):
        data = _from_arrays(arrays.parse_array(raw, source.inputs), source, encoding)
    else:
        data = _from_table(raw, source, encoding, listener)
    if source.label and data.encoding.source != "table":
        raise InputError(f"--label is for tables, and {source.inputs} is not one.")
    if source.shape and not data.encoding.pictures:
        raise InputError(f"--size is for pictures, and {source.inputs} holds numbers.")
    return data


def read_for(
    model_names: Sequence[str], source: Source, encoding: Encoding, listener: Listener
) -> Dataset:
    """Read more data for a model, which may be the folder of just one of its names."""
    data, path = read_dataset(source, encoding, listener), Path(os.path.abspath(source.inputs))
    if source.targets:
        return data
    return as_examples_of(data, (path if path.is_dir() else path.parent).name, model_names)


def _from_folders(source: Source, encoding: Encoding | None, listener: Listener) -> Dataset:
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
        sample = paths[:: len(paths) // 64 + 1]
        sides = np.sort([picture_shape(path) for path in sample], axis=0)[len(sample) // 2]
        shape = _working_shape(tuple(sides.tolist()), job, source)
    limits.check(
        len(paths) * shape[0] * shape[1], limits.FILE_BYTES, "pixels in all", "Try --size."
    )
    inputs, originals = np.empty((len(paths), *shape), np.uint8), set()
    for row, picture in enumerate(_all_or_error(paths, shape, listener)):
        inputs[row] = picture[0]
        originals.add(picture[1])
        listener.progress("Reading", row + 1, len(paths))
    if len(originals) > 1:
        listener.note(f"The pictures have {len(originals)} sizes. All are now {_size(shape)}.")
    elif originals != {shape} and job == "pairs" and not (encoding or source.shape):
        listener.note(f"The pictures were shrunk to {_size(shape)}. Choose another with --size.")
    labels = np.repeat(np.arange(len(names)), [len(group) for group in groups.values()])
    encoding = encoding or Encoding("folder", shape)
    return in_order(Dataset(job, encoding, inputs, labels, names, cards, paths))


def _all_or_error(
    paths: list[str], shape: Shape, listener: Listener
) -> Iterator[tuple[Array, Shape]]:
    for picture in read_pictures(paths, shape, listener):
        if isinstance(picture, InputError):
            raise picture
        yield picture.grey, picture.original


def _working_shape(shape: Shape, job: Job, source: Source) -> Shape:
    return source.shape or shrunk(shape, WORKING_PIXELS["examples" if source.small else job])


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


def _from_arrays(inputs: Array, source: Source, encoding: Encoding | None) -> Dataset:
    if source.targets is None or os.path.isdir(source.targets):
        raise InputError(f"{source.inputs} is an array, so TARGETS must be an .npy or IDX file.")
    targets = arrays.parse_array(contents(source.targets), source.targets)
    if inputs.ndim < 2 or targets.ndim < 1 or len(inputs) != len(targets):
        raise InputError(
            f"{source.inputs} has the shape {inputs.shape} and {source.targets} has "
            f"{targets.shape}. They need a row for each input, and the inputs come first."
        )
    sources = Rows(source.inputs, range(len(inputs)))
    arrays.numbers(inputs, source.inputs)
    if inputs.ndim == 4 and inputs.shape[3] == 1:
        inputs = inputs[..., 0]
    if targets.ndim > 1:
        limits.check(min(flat(inputs).shape), limits.PAIRS, "pairs, for inputs this long")
        encoding, inputs = encoded_array(
            flat(inputs), source.inputs, encoding or Encoding("array", (inputs[0].size,))
        )
        names = [str(row) for row in range(len(inputs))]
        targets = flat(arrays.numbers(targets, source.targets)).astype(float)
        return Dataset("pairs", encoding, inputs, np.arange(len(names)), names, targets, sources)

    if encoding is None and inputs.ndim == 3:
        shape = _working_shape(inputs.shape[1:], "examples", source)
        encoding = Encoding("array", shape, arrays.span_of(inputs))
    encoding, inputs = encoded_array(inputs, source.inputs, encoding)
    return _examples(encoding, inputs, *arrays.label_texts(targets, source.targets), sources)


def _from_table(
    raw: bytes, source: Source, encoding: Encoding | None, listener: Listener
) -> Dataset:
    from perceptron_cli.data.table_inputs import read_labelled

    if source.targets:
        raise InputError(
            f"{source.inputs} is not a folder or an array, and a table takes no TARGETS. "
            "Its labels are in the column that --label names."
        )
    if encoding and encoding.source != "table":
        raise InputError(f"This model was not made from a table, so it cannot use {source.inputs}.")
    encoding, inputs, labels = read_labelled(raw, source.inputs, source.label, encoding, listener)
    names, codes, rows = *labels, np.arange(1, len(inputs) + 1)
    if "" in names:
        gap = names.index("")
        kept, left_out = codes != gap, rows[codes == gap].tolist()
        listener.note(
            f"Left out {counted(len(left_out), 'row')} with no label: {listing(left_out)}."
        )
        names, codes = [name for name in names if name], (codes - (codes > gap))[kept]
        inputs, rows = inputs[kept], rows[kept]
    return _examples(encoding, inputs, names, codes, Rows(source.inputs, rows))


def _examples(
    encoding: Encoding, inputs: Array, names: list[str], codes: Array, sources: Sequence[str]
) -> Dataset:
    limits.check(len(names), limits.NAMES, "different labels")
    order = sorted(range(len(names)), key=lambda name: natural_key(names[name]))
    labels = np.argsort(order)[codes]
    return Dataset("examples", encoding, inputs, labels, [names[i] for i in order], None, sources)
