"""A part of a model file's JSON. The file may hold anything, so each value is checked."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from perceptron_cli.core.patterns import Array

Json = dict[str, Any]
Value = TypeVar("Value", str, int, float, bool)


def need(condition: object, part: str) -> None:
    """Refuse a file whose parts do not fit each other."""
    if not condition:
        raise ValueError(f"bad {part}")


class Saved:
    """One JSON object. Where it stands for an array, it holds that array's key in the file."""

    def __init__(self, fields: Json, arrays: Callable[[str], Array]) -> None:
        self.fields, self.arrays = fields, arrays

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def get(self, key: str, kind: type[Value]) -> Value:
        return _checked(self.fields[key], kind, key)

    def optional(self, key: str, kind: type[Value]) -> Value | None:
        return self.get(key, kind) if self.has(key) else None

    def each(self, key: str, kind: type[Value]) -> list[Value]:
        need(isinstance(self.fields[key], list), key)
        return [_checked(value, kind, key) for value in self.fields[key]]

    def part(self, key: str) -> "Saved":
        return Saved(self.fields[key], self.arrays)

    def parts(self, key: str) -> list["Saved"]:
        return [Saved(fields, self.arrays) for fields in self.fields[key]]

    def array(self, key: str, *shape: int | None) -> Array:
        """Return grey levels or floats whose shape starts so. None is any length."""
        array = self.arrays(self.get(key, str))
        fits = all(want in (None, got) for want, got in zip(shape, array.shape, strict=False))
        need(fits and array.ndim >= len(shape), key)
        need(array.dtype in (np.uint8, np.float32, np.float64), key)
        return array

    def floats(self, key: str, *shape: int | None) -> Array:
        """Return floats of just this shape."""
        array = self.array(key, *shape)
        need(array.ndim == len(shape) and array.dtype != np.uint8, key)
        return array


def _checked(value: Any, kind: type[Value], key: str) -> Value:
    if kind is float:
        need(type(value) in (int, float) and math.isfinite(value), key)
    else:
        need(type(value) is kind, key)
    return kind(value)
