"""Take what a Python program gives: a path, a data frame, Pillow images, or an array."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image

from perceptron_cli import limits
from perceptron_cli.core.pixels import shrunk, stacked
from perceptron_cli.errors import InputError
from perceptron_cli.read.pictures.reading import fitted, median_shape, upright_shape
from perceptron_cli.read.source import Frame, Given


def given(value: Any) -> Given:
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if hasattr(value, "columns"):
        columns = {str(title): value[title] for title in value.columns}
        if len(columns) < len(value.columns):
            raise InputError("Two columns of the data frame have the same name. Rename one.")
        return Frame(columns)
    value = list(value) if isinstance(value, Iterator) else value
    images = [value] if isinstance(value, Image.Image) else value
    if _all_are(images, Image.Image) and images:
        shape = shrunk(median_shape([*map(upright_shape, images)]), limits.WORKING_PIXELS)
        return stacked([fitted(image, (*shape, 3)) for image in images])
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError("The rows of an array must all have the same shape.") from None
    if not array.size or not array.ndim:
        raise InputError(f"An array of the shape {array.shape} holds no rows to use.")
    return array


def each_given(cues: Any) -> list[Given]:
    """Return paths and images one by one, as each has a size of its own, and all else as one."""
    titles = list(cues.keys()) if hasattr(cues, "keys") and not hasattr(cues, "columns") else []
    if titles and _all_are(titles, str):  # one row of a data frame, or a dictionary like it
        return [Frame({title: [cell] for title, cell in cues.items()})]
    cues = list(cues) if isinstance(cues, Iterator) else cues
    return [*map(given, cues if _all_are(cues, str | os.PathLike | Image.Image) else [cues])]


def _all_are(values: Any, kind: Any) -> bool:
    """Say whether this is a list of such things, or of nothing."""
    return isinstance(values, list | tuple) and all(isinstance(value, kind) for value in values)
