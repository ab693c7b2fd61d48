"""Cells that pyarrow holds, so that a whole column is converted at once."""

from typing import Any

import numpy as np
import pyarrow
from pyarrow import compute

from perceptron_cli.core.patterns import Array
from perceptron_cli.read.tables.cells import Cell, Cells, Distinct
from perceptron_cli.read.tables.text import MISSING

MICROSECONDS_IN_A_DAY = 86_400e6
GAP_PATTERN = "^(" + "|".join(rf"\Q{word}\E" for word in sorted(MISSING)) + ")$"
# A conversion that fails takes longer than one that works, so it is first tried on so many cells.
TRIED_CELLS = 20


class ArrowCells(Cells):
    """A chunked array of any one type. A null is a blank cell."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def in_rows(self, rows: slice) -> list[Cell]:
        return _as_cells(self.array[rows])

    def where(self, mask: Array) -> Cells:
        bits = pyarrow.py_buffer(np.packbits(mask, bitorder="little"))
        marks = pyarrow.Array.from_buffers(pyarrow.bool_(), len(mask), [None, bits])
        return type(self)(self.array.filter(marks))

    def below(self, count: int) -> Cells:
        return type(self)(self.array[count:])

    def _untidy_distinct(self) -> Distinct[Cell]:
        encoded = self.array.combine_chunks().dictionary_encode(null_encoding="encode")
        return Distinct(_as_cells(encoded.dictionary), np.from_dlpack(encoded.indices))

    def plain_dates(self) -> Array | None:
        kind = self.array.type
        if not (pyarrow.types.is_timestamp(kind) or pyarrow.types.is_string(kind)):
            return None
        moments = _converted(self.array, pyarrow.timestamp("us"))
        if moments is None or moments.null_count:
            return None
        return to_numpy(moments.cast(pyarrow.int64())) / MICROSECONDS_IN_A_DAY

    @staticmethod
    def release_memory() -> None:
        pyarrow.default_memory_pool().release_unused()


class TextCells(ArrowCells):
    """Strings, with no nulls."""

    def __init__(self, array: Any) -> None:
        super().__init__(array)
        self._numbers: dict[str | None, Array | None] = {}

    def are_filled(self) -> Array:
        return to_numpy(compute.binary_length(compute.utf8_trim_whitespace(self.array))) > 0

    def plain_numbers(self, decimal_mark: str | None) -> Array | None:
        if decimal_mark not in self._numbers:
            numbers = _parsed_numbers(self.array, decimal_mark)
            self._numbers[decimal_mark] = None if numbers is None else to_numpy(numbers)
        return self._numbers[decimal_mark]


class NumberCells(Cells):
    """Numbers in a NumPy array. NaN is a blank cell."""

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def in_rows(self, rows: slice) -> list[Cell]:
        return _blank_for_nan(self.numbers[rows])

    def where(self, mask: Array) -> Cells:
        return NumberCells(self.numbers[mask])

    def below(self, count: int) -> Cells:
        return NumberCells(self.numbers[count:])

    def _untidy_distinct(self) -> Distinct[Cell]:
        values, codes = np.unique(self.numbers, return_inverse=True)
        return Distinct(_blank_for_nan(values), codes)

    def plain_numbers(self, decimal_mark: str | None) -> Array | None:
        return self.numbers.astype(float, copy=False)


def _parsed_numbers(text: Any, decimal_mark: str | None) -> Any:
    """Return plainly written numbers, with NaN for a gap, or None if any cell is something else."""
    first_cells = text[:TRIED_CELLS].to_pylist()
    if all(cell.isdecimal() and len(cell) <= 3 for cell in first_cells):
        # These may be pixels, which take a quarter of the memory in 16 bits.
        small_numbers = _converted(text, pyarrow.int16())
        if small_numbers is not None:
            return small_numbers
    if not all(cell.strip() in MISSING or cell.strip()[-1].isdigit() for cell in first_cells):
        return None
    if decimal_mark != ".":  # A point may then mark thousands, so it must fail to convert.
        text = compute.replace_substring(text, ".", "_")
    if decimal_mark == ",":
        text = compute.replace_substring(text, ",", ".")
    numbers = _converted(text, pyarrow.float64())
    if numbers is not None:
        return numbers
    text = compute.replace_substring_regex(compute.utf8_trim_whitespace(text), GAP_PATTERN, "nan")
    return _converted(text, pyarrow.float64())


def _converted(array: Any, kind: Any) -> Any:
    try:
        return array.cast(kind)
    except pyarrow.ArrowInvalid:
        return None


def to_numpy(array: Any) -> Array:
    """pyarrow's own `to_numpy` imports pandas, which takes longer than reading most tables."""
    return np.concatenate([np.from_dlpack(chunk) for chunk in array.chunks if len(chunk)])


def _as_cells(array: Any) -> list[Cell]:
    cells: list[Cell] = array.to_pylist()
    return ["" if cell is None else cell for cell in cells] if array.null_count else cells


def _blank_for_nan(numbers: Array) -> list[Cell]:
    cells = numbers.astype(object)
    cells[np.isnan(numbers)] = ""
    return list(cells.tolist())
