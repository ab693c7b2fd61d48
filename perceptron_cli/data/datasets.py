"""Turn INPUTS and TARGETS, whatever they are, into a dataset."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, flat
from perceptron_cli.data import arrays
from perceptron_cli.data.cues import Rows, encoded_array
from perceptron_cli.data.files import STANDARD_INPUT, contents, is_folder
from perceptron_cli.data.pictures import folders
from perceptron_cli.data.pictures.sets import read_folders
from perceptron_cli.data.source import Source
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.editing import as_examples_of
from perceptron_cli.models.model import Dataset, Encoding
from perceptron_cli.models.names import natural_key


def read_dataset(source: Source, encoding: Encoding | None, listener: Listener) -> Dataset:
    """Read the data with a model's encoding, or with one that is found from the data."""
    for path in filter(None, (source.inputs, source.targets)):
        if path != STANDARD_INPUT and not os.path.exists(path):
            raise InputError(f"{path} does not exist.")
    if is_folder(source.inputs) or folders.SUFFIXES.search(source.inputs):
        data = read_folders(source, encoding, listener)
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
        shape = source.working_shape(inputs.shape[1:], "examples")
        encoding = Encoding("array", shape, arrays.span_of(inputs))
    encoding, inputs = encoded_array(inputs, source.inputs, encoding)
    return _examples(encoding, inputs, *arrays.label_texts(targets, source.targets), sources)


def _from_table(
    raw: bytes, source: Source, encoding: Encoding | None, listener: Listener
) -> Dataset:
    from perceptron_cli.data.tables.reading import read_labelled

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
