"""Read values from a model file's JSON, checking each, because the file may hold anything.

A failed check raises an ordinary error such as `ValueError` or `KeyError`, which `archive.load`
reports as a damaged model.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from perceptron_cli.core.patterns import Array

Json = dict[str, Any]
Value = TypeVar("Value", str, int, float, bool)

ARRAY_DTYPES = (np.uint8, np.float32, np.float64)  # Pictures have 8 bits, and the rest are floats.


def need(condition: object, part: str) -> None:
    """Refuse the model file, naming this part of it, unless the condition holds."""
    if not condition:
        raise ValueError(f"bad {part}")


class Saved:
    """One JSON object of a model file.

    Arrays are stored beside the JSON, which holds only their keys. `arrays` reads one by its key.
    """

    def __init__(self, fields: Json, arrays: Callable[[str], Array]) -> None:
        self.fields = fields
        self.arrays = arrays

    def has(self, key: str) -> bool:
        """Say whether the key is present, with a value other than null."""
        return self.fields.get(key) is not None

    def get(self, key: str, kind: type[Value]) -> Value:
        """Return a value that must be present and of this type."""
        return _checked(self.fields[key], kind, key)

    def optional(self, key: str, kind: type[Value]) -> Value | None:
        """Return a value of this type, or None if it is absent or null."""
        return self.get(key, kind) if self.has(key) else None

    def each(self, key: str, kind: type[Value]) -> list[Value]:
        """Return a list of values of this type."""
        values = self.fields[key]
        need(isinstance(values, list), key)
        return [_checked(value, kind, key) for value in values]

    def part(self, key: str) -> "Saved":
        """Return a nested object."""
        return Saved(self.fields[key], self.arrays)

    def parts(self, key: str) -> list["Saved"]:
        """Return a list of nested objects."""
        return [Saved(fields, self.arrays) for fields in self.fields[key]]

    def array(self, key: str, *shape: int | None) -> Array:
        """Return 8-bit levels or floats whose shape begins with `shape`. None allows any length."""
        array = self.arrays(self.get(key, str))
        need(array.ndim >= len(shape), key)
        for expected, actual in zip(shape, array.shape, strict=False):
            need(expected is None or expected == actual, key)
        need(array.dtype in ARRAY_DTYPES, key)
        return array

    def floats(self, key: str, *shape: int | None) -> Array:
        """Return floats of exactly this shape. None allows any length."""
        array = self.array(key, *shape)
        need(array.ndim == len(shape), key)
        need(array.dtype != np.uint8, key)
        return array


def _checked(value: Any, kind: type[Value], key: str) -> Value:
    """Return the value if it has this type. An integer will do for a float."""
    # Types are compared exactly, because `isinstance` would take true and false for integers.
    if kind is float:
        need(type(value) in (int, float) and math.isfinite(value), key)
    else:
        need(type(value) is kind, key)
    return kind(value)
