"""Where a dataset comes from."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.errors import InputError

Given = str | Array  # a path, or an array from Python

MEMORY_PIXELS = 256 * 256


class TableOptions(NamedTuple):
    label: str | None = None
    ignore: Sequence[str] = ()
    encoding: str | None = None  # of its text
    sheet: str | None = None

    def refuse(self, name: str) -> None:
        """Refuse any of these options for what is not a table."""
        if given := [option for option, value in self._asdict().items() if value]:
            raise InputError(f"--{given[0]} is for tables, and {name} is not one.")


class Source(NamedTuple):
    """INPUTS and TARGETS, and the options that say how to read them."""

    inputs: Given
    targets: Given | None = None
    pairing: str = "name"
    table: TableOptions = TableOptions()
    shape: Shape | None = None
    binarize: bool = False
    pair_pixels: int = MEMORY_PIXELS  # to which the pictures of pairs are shrunk


class Rows(Sequence[str]):
    """The names `file:0`, `file:1` and so on, made only when asked for."""

    def __init__(self, file: str, numbers: range | Array) -> None:
        self.file, self.numbers = file, numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: int) -> str:  # type: ignore[override]
        return f"{self.file}:{self.numbers[row]}"


def given(value: Any) -> Given:
    """Return a path as text, and anything else as an array."""
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError("The rows of an array must all have the same shape.") from None
    if not array.size or not array.ndim:
        raise InputError(f"An array of the shape {array.shape} holds no rows to use.")
    return array


def called(value: Given | None, role: str) -> str:
    """Return what a message calls a path or an array."""
    return value if isinstance(value, str) else role
