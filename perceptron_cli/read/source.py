"""Where a dataset comes from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.originals import Original

MEMORY_PIXELS = 256 * 256


class Frame(NamedTuple):
    """A table from Python, such as a pandas DataFrame."""

    columns: dict[str, Any]


Given = str | Array | Frame  # a path, or data from Python
Tabular = bytes | Frame  # a table, unless the bytes turn out to be something else


class TableOptions(NamedTuple):
    label: str | None = None
    ignore: Sequence[str] = ()
    encoding: str | None = None  # of its text
    sheet: str | None = None
    task: str | None = None  # "classification" or "regression". It is for arrays too.

    def refuse(self, name: str) -> None:
        """Refuse any of these options for what is not a table."""
        if given := [
            option for option, value in self._asdict().items() if value and option != "task"
        ]:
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
    adding: bool = False  # whether the pictures are to be added to an existing model
    name: str | None = None  # that of all the pictures, whatever their files are called
    originals: Sequence[Original] | None = None  # of an array that was made of Pillow images

    def all_named(self, name: str) -> "Source":
        """Return the source with one name for all its pictures."""
        holds_pixels = isinstance(self.inputs, np.ndarray) and self.inputs.ndim > 1
        if holds_pixels:
            return self._replace(targets=np.full(len(self.inputs), name))
        return self._replace(name=name)


def called(value: Given | None, role: str) -> str:
    """Return what a message calls a path, or data from Python."""
    return value if isinstance(value, str) else role
