"""Turn INPUTS and TARGETS, whatever they are, into a dataset."""

import os
from collections.abc import Sequence

from perceptron_cli.core.patterns import Array
from perceptron_cli.data import arrays
from perceptron_cli.data.array_sets import from_arrays
from perceptron_cli.data.files import STANDARD_INPUT, contents, is_folder
from perceptron_cli.data.pictures.folders import SUFFIXES
from perceptron_cli.data.pictures.sets import read_folders
from perceptron_cli.data.source import Source, called
from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener
from perceptron_cli.models.dataset import Dataset
from perceptron_cli.models.encodings import Encoding, Pictures


def read_dataset(
    source: Source, encoding: Encoding | None, known: Sequence[str], listener: Listener
) -> Dataset:
    """Read the data for a model with this encoding and these names, or else as suits it."""
    inputs, name = source.inputs, called(source.inputs, "inputs")
    for path in (inputs, source.targets):
        if isinstance(path, str) and path != STANDARD_INPUT and not os.path.exists(path):
            raise InputError(f"{path} does not exist.")
    if not isinstance(inputs, str):
        data = _with_targets(inputs, source, encoding, listener)
    elif is_folder(inputs) or SUFFIXES.search(inputs):
        data = read_folders(source, encoding, known, listener)
    elif arrays.is_array(raw := contents(inputs)):
        data = _with_targets(arrays.parse_array(raw, inputs), source, encoding, listener)
    else:
        from perceptron_cli.data.table_sets import from_table

        data = from_table(raw, source, encoding, listener)
    if encoding:
        encoding.check_scale(data.values, name)
    if source.shape or source.binarize:
        if not isinstance(pictures := data.encoding, Pictures):
            raise InputError(f"--size and --binarize are for pictures, and {name} holds numbers.")
        if source.shape not in (None, pictures.shape[:2]) or source.binarize > pictures.binarize:
            raise InputError("--resume keeps the --size and --binarize of the model.")
    return data


def _with_targets(
    inputs: Array, source: Source, encoding: Encoding | None, listener: Listener
) -> Dataset:
    name, targets = called(source.inputs, "inputs"), source.targets
    if targets is None or is_folder(called(targets, "")):
        raise InputError(f"{name} is an array, so TARGETS must be an array or a table of labels.")
    if isinstance(targets, str) and not arrays.is_array(raw := contents(targets)):
        from perceptron_cli.data.table_sets import targets_in

        return from_arrays(
            inputs, targets_in(raw, targets, len(inputs), source.table, listener), source, encoding
        )
    source.table.refuse(name)
    targets = arrays.parse_array(raw, targets) if isinstance(targets, str) else targets
    return from_arrays(inputs, targets, source, encoding)
