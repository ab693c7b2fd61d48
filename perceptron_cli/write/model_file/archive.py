"""Put a model's JSON and arrays into an `.npz` archive, and take them out again."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_cli import files, limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.model.model import Model
from perceptron_cli.read.arrays import parse_array
from perceptron_cli.saved import Saved, need
from perceptron_cli.write import safeguards
from perceptron_cli.write.model_file import schema

FORMAT_VERSION = 3
VERSION_KEY = "format_version"
DESCRIPTION_KEY = "perceptron"

ZIP_MAGIC = b"PK"
PICKLE_MAGIC = b"\x80"  # Every pickle of protocol 2 or later begins with this.
# Deflate compresses by at most about 1032 to 1, so an archive that claims more is damaged.
MAX_COMPRESSION_RATIO = 1100
# An .npy header gives the dtype first, so these bytes show whether the array holds pickled objects.
NPY_DTYPE_BYTES = 64
NPY_OBJECT_DTYPE = b"'|O'"


def check_output(path: Path, *inputs: str | None) -> None:
    """Refuse to put a model in the place of an input, or of anything but a model or empty file."""
    safeguards.check_writable(path)
    input_files = [source for source in inputs if source and not files.is_folder(source)]
    safeguards.check_apart(path, input_files)
    if path.exists() and path.stat().st_size > 0:
        try:
            _open_model(path).close()
        except InputError:
            raise InputError(f"{path} exists and is not a model, so it is left alone.") from None


def save(model: Model, path: Path) -> None:
    """Write the model to exactly this name, atomically."""
    arrays: dict[str, Array] = {}
    description = _extract_arrays(schema.saved(model), "", arrays)
    if not all(_is_finite(array) for array in arrays.values()):
        raise InputError("The weights are not finite, so no model was written.")
    arrays[VERSION_KEY] = np.array(FORMAT_VERSION)
    arrays[DESCRIPTION_KEY] = np.array(json.dumps(description).encode())
    with files.replacing(path) as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def _extract_arrays(value: Any, name: str, arrays: dict[str, Array]) -> Any:
    """Move the arrays within `value` to `arrays`, and return JSON with their keys in their place.

    `name` says where `value` lies in the whole description, and an array's key is made from it.
    """
    if isinstance(value, np.ndarray):
        # An array that several parts of the model share is stored once.
        duplicates = (key for key, array in arrays.items() if _is_duplicate(array, value))
        key = next(duplicates, name)
        arrays[key] = value
        return key
    if isinstance(value, dict):
        prefix = f"{name}." if name else ""
        return {key: _extract_arrays(part, f"{prefix}{key}", arrays) for key, part in value.items()}
    if isinstance(value, list):
        return [_extract_arrays(part, f"{name}{index}", arrays) for index, part in enumerate(value)]
    return value


def _is_duplicate(array: Array, other: Array) -> bool:
    """Say whether these are one array, or equal copies of 8-bit pictures."""
    if array is other:
        return True
    return array.dtype == other.dtype == np.uint8 and np.array_equal(array, other)


def _is_finite(array: Array) -> bool:
    if array.dtype.kind != "f":
        return True
    # Any NaN or infinity shows in the sum, which needs no second array of the same size.
    return bool(np.isfinite(array.sum(dtype=float)))


def load(path: Path) -> Model:
    """Read a model. The user's own activation is not imported: see `own_activation.attached`."""
    with _open_model(path) as archive:
        # With the cache, parts of the model that shared an array when saved share it again.
        @cache
        def read_array(key: str) -> Array:
            return parse_array(archive.read(f"{key}.npy"), f"{key} in {path}")

        try:
            version = int(read_array(VERSION_KEY))
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, from a newer release than this one, "
                    f"which reads up to version {FORMAT_VERSION}. Upgrade perceptron."
                )
            need(version >= 1, f"format version {version}")
            description = json.loads(read_array(DESCRIPTION_KEY).item())
            saved = Saved(description, read_array)
            if version < FORMAT_VERSION:
                from perceptron_cli.write.model_file.upgrade import upgrade

                upgrade(saved, version)
            return schema.restored(saved)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # A damaged file may cause any kind of error.
            raise InputError(f"{path} is a damaged model ({error}).") from None


def _open_model(path: Path) -> zipfile.ZipFile:
    """Open a model's archive, or raise an error that says what the file is instead."""
    archive, file_bytes = _open_zip(path)
    unpacked_bytes = sum(member.file_size for member in archive.infolist())
    if unpacked_bytes > MAX_COMPRESSION_RATIO * file_bytes:
        raise InputError(f"{path} is a damaged model (it claims more than it holds).")
    if f"{DESCRIPTION_KEY}.npy" not in archive.namelist():
        with archive:
            has_pickles = any(_is_pickled_array(archive, name) for name in archive.namelist())
        if has_pickles:
            raise InputError(f"{path} is not a model. Its pickled objects are never loaded.")
        raise InputError(f"{path} is a foreign archive, not a perceptron model.")
    return archive


def _open_zip(path: Path) -> tuple[zipfile.ZipFile, int]:
    """Return the zip archive in a file or a pipe, and its size in bytes."""
    with path.open("rb") as file:
        magic = file.read(len(ZIP_MAGIC))
        # An archive is read from its end, so one that comes through a pipe is first held whole.
        piped = None if file.seekable() else magic + file.read(limits.FILE_BYTES)
    if not magic:
        raise InputError(f"{path} is empty, so it is not a model.")
    if magic.startswith(PICKLE_MAGIC):
        raise InputError(f"{path} is a pickle, not a model. Pickles are never loaded.")
    if magic != ZIP_MAGIC:
        raise InputError(f"{path} is not a model. Make one with `perceptron store`.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(piped) if piped else path)
    except Exception:  # `zipfile` raises more kinds of error than BadZipFile.
        raise InputError(f"{path} is cut off or damaged, so it cannot be opened.") from None
    file_bytes = len(piped) if piped else path.stat().st_size
    return archive, file_bytes


def _is_pickled_array(archive: zipfile.ZipFile, name: str) -> bool:
    try:
        with archive.open(name) as member:
            return NPY_OBJECT_DTYPE in member.read(NPY_DTYPE_BYTES)
    except Exception:  # The answer only chooses between two error messages.
        return False
