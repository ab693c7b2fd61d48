"""Turn INPUTS and TARGETS, whatever they are, into a dataset."""

import os
from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.files import STANDARD_INPUT, is_folder
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.listener import Listener
from perceptron_cli.read.array_sets import from_arrays, measurements_from_array
from perceptron_cli.read.arrays import loaded
from perceptron_cli.read.measurements import ToPredict
from perceptron_cli.read.pictures.folders import SUFFIXES
from perceptron_cli.read.pictures.sets import read_folders
from perceptron_cli.read.source import Given, Source, Tabular, called
from perceptron_cli.read.targets import read_targets


def read_dataset(
    source: Source, encoding: Encoding | None, known: Sequence[str], listener: Listener
) -> Dataset:
    """Read the data for a model with this encoding and these names, or else as suits it."""
    inputs, name = source.inputs, called(source.inputs, "inputs")
    for path in (inputs, source.targets):
        if isinstance(path, str) and path != STANDARD_INPUT and not os.path.exists(path):
            raise InputError(f"{path} does not exist.")
    if source.name is not None or _are_picture_files(inputs):
        data = read_folders(source, encoding, known, listener)
    elif isinstance(source.targets, str) and is_folder(source.targets):
        raise InputError(
            f"{source.targets} is a folder, but cards (target pictures) go only with folders of "
            "pictures. Give TARGETS as a table or an array, or leave it out."
        )
    elif isinstance(held := loaded(inputs), Tabular):
        from perceptron_cli.read.table_sets import from_table

        data = from_table(held, source, encoding, known, listener)
    else:
        data = _from_array(held, source, encoding, known, listener)
    if encoding:
        encoding.check_units(data.values, name)
    if source.shape or source.binarize:
        _check_picture_options(source, data.encoding, name)
    return data


def _check_picture_options(source: Source, encoding: Encoding, name: str) -> None:
    """Refuse a --size or a --binarize that the data were not read with."""
    if not isinstance(encoding, Pictures):
        raise InputError(f"--size and --binarize are for pictures, and {name} holds numbers.")
    has_other_size = source.shape not in (None, encoding.size)
    if has_other_size or (source.binarize and not encoding.binarize):
        raise InputError(
            "--resume keeps the --size and --binarize of the model, so leave them out."
        )


def _from_array(
    inputs: Array,
    source: Source,
    encoding: Encoding | None,
    known: Sequence[str],
    listener: Listener,
) -> Dataset:
    name = called(source.inputs, "inputs")
    if source.targets is None:
        raise InputError(
            f"{name} is an array, so TARGETS is needed too. After it, give an array or a table "
            "with the correct answer for each row."
        )
    targets = read_targets(source, inputs, known, listener)
    if isinstance(targets, ToPredict):
        return measurements_from_array(inputs, targets, name, encoding, listener)
    return from_arrays(inputs, targets, source, encoding)


def _are_picture_files(inputs: Given) -> bool:
    if isinstance(inputs, np.ndarray):
        return inputs.ndim == 1 and bool(SUFFIXES.search(str(inputs[0])))
    return isinstance(inputs, str) and (is_folder(inputs) or bool(SUFFIXES.search(inputs)))
