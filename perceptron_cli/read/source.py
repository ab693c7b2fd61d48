"""Where a dataset comes from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli import checks
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.originals import Original

MEMORY_PIXELS = 256 * 256
DECIMAL_MARKS = {"point": ".", "comma": ","}


class Frame(NamedTuple):
    """A table from Python, such as a pandas DataFrame."""

    columns: dict[str, Any]


Given = str | Array | Frame  # a path, or data from Python
Tabular = bytes | Frame  # a table, unless the bytes turn out to be something else


class TableOptions(NamedTuple):
    label: str | None = None
    ignore: Sequence[str] = ()
    use: Sequence[str] = ()
    decimal: str | None = None  # "." or ","
    encoding: str | None = None  # of its text
    sheet: str | None = None
    task: str | None = None  # "classification" or "regression". It is for arrays too.

    def refuse(self, name: str) -> None:
        """Refuse any of these options for what is not a table."""
        for option, value in self._asdict().items():
            if value and option != "task":
                raise InputError(f"--{option} is for tables, and {name} is not one.")


def table_options(
    *,
    label: object = None,
    ignore: object = (),
    use: object = (),
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    task: str | None = None,
) -> TableOptions:
    """Return the options as a user gave them, checked. A column may be a title or a number."""
    return TableOptions(
        label=None if label is None else str(label),
        ignore=_column_list(ignore),
        use=_column_list(use),
        decimal=decimal and DECIMAL_MARKS[checks.choice("--decimal", decimal, *DECIMAL_MARKS)],
        encoding=encoding,
        sheet=sheet,
        task=task and checks.choice("--task", task, "classification", "regression"),
    )


def _column_list(given: object) -> list[str]:
    return [str(column) for column in (given if isinstance(given, list | tuple) else [given])]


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

    def with_own_arrays(self) -> "Source":
        """Copy any arrays, since a model keeps its data and the caller may go on to change them."""
        inputs = self.inputs.copy() if isinstance(self.inputs, np.ndarray) else self.inputs
        targets = self.targets.copy() if isinstance(self.targets, np.ndarray) else self.targets
        return self._replace(inputs=inputs, targets=targets)

    def all_named(self, name: str) -> "Source":
        """Return the source with one name for all its pictures."""
        holds_pixels = isinstance(self.inputs, np.ndarray) and self.inputs.ndim > 1
        if holds_pixels:
            return self._replace(targets=np.full(len(self.inputs), name))
        return self._replace(name=name)


def called(value: Given | None, role: str) -> str:
    """Return what a message calls a path, or data from Python."""
    return value if isinstance(value, str) else role
