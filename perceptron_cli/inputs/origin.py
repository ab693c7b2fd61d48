"""Where an example or a cue came from."""

from collections.abc import Sequence
from typing import NamedTuple, overload

from perceptron_cli.core.patterns import Array


class Box(NamedTuple):
    """Where a face is, in the pixels of the upright photo."""

    left: int
    top: int
    width: int
    height: int


class Origin(NamedTuple):
    file: str  # a path, or what messages call data from Python
    row: int | None = None  # from 0 in an array, and from 1 in a table
    box: Box | None = None  # of one face in the picture

    def __str__(self) -> str:
        return self.file if self.row is None else f"{self.file}:{self.row}"


class RowOrigins(Sequence[Origin]):
    """The origins of some rows of one file. There may be millions, so each is made on demand."""

    def __init__(self, file: str, rows: range | Array) -> None:
        self.file = file
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Origin: ...

    @overload
    def __getitem__(self, index: slice) -> list[Origin]: ...

    def __getitem__(self, index: int | slice) -> Origin | list[Origin]:
        if isinstance(index, slice):
            return [Origin(self.file, int(row)) for row in self.rows[index]]
        return Origin(self.file, int(self.rows[index]))
