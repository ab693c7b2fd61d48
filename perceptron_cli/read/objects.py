"""Take what a Python program gives: a path, a data frame, Pillow images, or an array."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import shrunk, stacked
from perceptron_cli.errors import InputError
from perceptron_cli.read.pictures.originals import PillowImage
from perceptron_cli.read.pictures.reading import fitted, median_shape, upright_shape
from perceptron_cli.read.source import Frame, Given


def given(value: Any) -> Given:
    """Return a Python object as the readers take it: as a path, a `Frame` or an array."""
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, Frame):
        return value
    if is_data_frame(value):
        return to_frame(value)
    if isinstance(value, Iterator):
        value = list(value)
    if isinstance(value, Image.Image):
        return _stack_images([value])
    if _is_list_of(value, Image.Image) and value:
        return _stack_images(value)
    return _to_array(value)


def each_cue(cues: Any) -> list[Any]:
    """Return the cues as a list of sources to read.

    Each path or image is a source of its own, since their sizes may differ. Anything else is one
    source with a cue in each row.
    """
    if _is_named_row(cues):
        return [Frame({title: [cell] for title, cell in cues.items()})]
    if isinstance(cues, Iterator):
        cues = list(cues)
    return list(cues) if _is_list_of(cues, str | os.PathLike | Image.Image) else [cues]


def own_images(value: Any) -> list[PillowImage] | None:
    """Return a list of Pillow images as originals, which keep the shapes that `given` evens out."""
    if not _is_list_of(value, Image.Image):
        return None
    return [PillowImage.loaded(image) for image in value]


def is_data_frame(value: Any) -> bool:
    """Go by the interface, so that no data frame library has to be imported."""
    return hasattr(value, "columns")


def _is_named_row(value: Any) -> bool:
    """Say whether this is one row of a data frame, or a dictionary like one."""
    if not hasattr(value, "keys") or is_data_frame(value):
        return False
    titles = list(value.keys())
    return bool(titles) and _is_list_of(titles, str)


def _is_list_of(values: Any, kind: Any) -> bool:
    """Say whether this is a list or a tuple of only this type. An empty one counts."""
    return isinstance(values, list | tuple) and all(isinstance(value, kind) for value in values)


def to_frame(data_frame: Any) -> Frame:
    columns = {str(title): data_frame[title] for title in data_frame.columns}
    if len(columns) < len(data_frame.columns):
        raise InputError("Two columns of the data frame have the same name. Rename one.")
    return Frame(columns)


def _stack_images(images: Sequence[Image.Image]) -> Array:
    """Return the images in one array, stretched to their median size within the pixel limit."""
    usual_shape = median_shape([upright_shape(image) for image in images])
    height, width = shrunk(usual_shape, limits.WORKING_PIXELS)
    return stacked([fitted(image, (height, width, 3)) for image in images])


def _to_array(value: Any) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError("The rows of an array must all have the same shape.") from None
    if array.size == 0 or array.ndim == 0:
        raise InputError(f"An array of the shape {array.shape} holds no rows to use.")
    return array
