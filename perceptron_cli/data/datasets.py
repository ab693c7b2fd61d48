"""Turn INPUTS and TARGETS, whatever they are, into a dataset."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, blocks, flat
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, resized, shrunk
from perceptron_cli.data import arrays
from perceptron_cli.data.cues import array_rows
from perceptron_cli.data.files import STANDARD_INPUT, contents, is_folder
from perceptron_cli.data.pictures.folders import SUFFIXES
from perceptron_cli.data.pictures.sets import read_folders
from perceptron_cli.data.source import Rows, Source, called
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.dataset import Dataset, Examples, Pairs
from perceptron_cli.models.encodings import Encoding, Numbers, Pictures
from perceptron_cli.models.names import natural_key
from perceptron_cli.models.table import Table


def read_dataset(
    source: Source, encoding: Encoding | None, known: Sequence[str], listener: Listener
) -> Dataset:
    """Read the data for a model with this encoding and these names, or else as suits it."""
    inputs, name = source.inputs, called(source.inputs, "inputs")
    for path in (inputs, source.targets):
        if isinstance(path, str) and path != STANDARD_INPUT and not os.path.exists(path):
            raise InputError(f"{path} does not exist.")
    label = source.label
    if not isinstance(inputs, str):
        data = _from_arrays(inputs, source, encoding)
    elif is_folder(inputs) or SUFFIXES.search(inputs):
        data = read_folders(source, encoding, known, listener)
    elif arrays.is_array(raw := contents(inputs)):
        data = _from_arrays(arrays.parse_array(raw, inputs), source, encoding)
    else:
        data, label = _from_table(raw, source, encoding, listener), None
    if encoding:
        encoding.check_scale(data.values, name)
    if label:
        raise InputError(f"--label is for tables, and {name} is not one.")
    if source.shape or source.binarize:
        if not isinstance(pictures := data.encoding, Pictures):
            raise InputError(f"--size and --binarize are for pictures, and {name} holds numbers.")
        if source.shape not in (None, pictures.shape[:2]) or source.binarize > pictures.binarize:
            raise InputError("--resume keeps the --size and --binarize of the model.")
    return data


def _from_arrays(inputs: Array, source: Source, encoding: Encoding | None) -> Dataset:
    name, targets = called(source.inputs, "inputs"), source.targets
    if targets is None or is_folder(called(targets, "")):
        raise InputError(f"{name} is an array, so TARGETS must be an array: an .npy or IDX file.")
    other = called(targets, "targets")
    targets = (
        arrays.parse_array(contents(targets), targets) if isinstance(targets, str) else targets
    )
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
        values = array_rows(flat(inputs).astype(float), name, encoding)
        targets, rows = flat(arrays.numbers(targets, other)).astype(float), np.arange(len(inputs))
        return Pairs(encoding, values, rows, list(map(str, rows)), sources, targets)

    if encoding is None and inputs.ndim > 2:
        shape = source.shape or shrunk(inputs.shape[1:3], RECOGNISER_PIXELS)
        encoding = Pictures(shape, arrays.span_of(inputs), source.binarize)
    encoding = encoding or Table.fitted(inputs)
    values = array_rows(inputs, name, encoding)
    if not isinstance(encoding, Pictures):
        return _examples(encoding, values, *arrays.label_texts(targets, other), sources)

    def reread(sources: Sequence[str], again: Pictures) -> Iterator[Array]:
        pictures = array_rows(inputs, name, again.in_shape(*inputs.shape[1:3]))
        for part in blocks(len(pictures), math.prod(again.shape), 2**21):
            yield resized(pictures[part], again.read_shape(inputs.shape[1:3]))

    examples = _examples(
        encoding, encoding.kept(values), *arrays.label_texts(targets, other), sources
    )
    return replace(examples, reread=reread)


def _from_table(
    raw: bytes, source: Source, encoding: Encoding | None, listener: Listener
) -> Dataset:
    from perceptron_cli.data.tables.reading import read_labelled

    name = str(source.inputs)
    if source.targets is not None:
        raise InputError(
            f"{name} is not a folder or an array, and a table takes no TARGETS. "
            "Its labels are in the column that --label names."
        )
    if encoding is not None and not (isinstance(encoding, Table) and encoding.heading):
        raise InputError(f"This model was not made from a table, so it cannot use {name}.")
    encoding, values, labels, ids = read_labelled(raw, name, source.label, encoding, listener)
    names, codes, rows = *labels, np.arange(1, len(values) + 1)
    if "" in names:
        gap = names.index("")
        kept, left_out = codes != gap, rows[codes == gap].tolist()
        listener.note(
            f"Left out {counted(len(left_out), 'row')} with no label: {listing(left_out)}."
        )
        names, codes = [name for name in names if name], (codes - (codes > gap))[kept]
        values, rows, ids = values[kept], rows[kept], None if ids is None else ids[kept]
    return replace(_examples(encoding, values, names, codes, Rows(name, rows)), ids=ids)


def _examples(
    encoding: Encoding, values: Array, names: list[str], codes: Array, sources: Sequence[str]
) -> Examples:
    limits.check(len(names), limits.NAMES, "different labels")
    order = sorted(range(len(names)), key=lambda name: natural_key(names[name]))
    return Examples(encoding, values, np.argsort(order)[codes], [names[i] for i in order], sources)
