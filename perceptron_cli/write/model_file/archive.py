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
from perceptron_cli.write.model_file import schema, version1

FORMAT_VERSION = 2
VERSION_KEY = "format_version"
DESCRIPTION_KEY = "perceptron"
READERS = {1: version1.restored, 2: schema.restored}


def check_output(path: Path, *inputs: str | None) -> None:
    """Refuse to put a model in the place of anything but a model or an empty file."""
    safeguards.check_writable(path)
    safeguards.check_apart(
        path, [source for source in inputs if source and not files.is_folder(source)]
    )
    if path.exists() and path.stat().st_size:
        try:
            _open(path).close()
        except InputError:
            raise InputError(f"{path} exists and is not a model, so it is left alone.") from None


def save(model: Model, path: Path) -> None:
    """Write the model to exactly this name, atomically."""
    arrays: dict[str, Array] = {}

    def described(value: Any, name: str) -> Any:
        """Return JSON in which each array is replaced by its key. A shared one is stored once."""
        if isinstance(value, np.ndarray):
            key = next((key for key, array in arrays.items() if _same(array, value)), name)
            arrays[key] = value
            return key
        if isinstance(value, dict):
            return {
                key: described(part, f"{name}.{key}".lstrip(".")) for key, part in value.items()
            }
        if isinstance(value, list):
            return [described(part, f"{name}{place}") for place, part in enumerate(value)]
        return value

    description = described(schema.saved(model), "")
    if not all(
        np.isfinite(array.sum(dtype=float)) for array in arrays.values() if array.dtype.kind == "f"
    ):
        raise InputError("The weights are not finite, so no model was written.")
    arrays[VERSION_KEY] = np.array(FORMAT_VERSION)
    arrays[DESCRIPTION_KEY] = np.array(json.dumps(description).encode())
    with files.replacing(path) as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def _same(array: Array, other: Array) -> bool:
    return array is other or (
        array.dtype == other.dtype == np.uint8 and np.array_equal(array, other)
    )


def load(path: Path) -> Model:
    """Read a model. The user's own activation is not imported: see `own_activation.attached`."""
    with _open(path) as archive:

        @cache
        def array(key: str) -> Array:
            return parse_array(archive.read(f"{key}.npy"), f"{key} in {path}")

        try:
            if (version := int(array(VERSION_KEY))) > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, from a newer release than this one, "
                    f"which reads up to version {FORMAT_VERSION}. Upgrade perceptron."
                )
            need(version in READERS, f"format version {version}")
            return READERS[version](Saved(json.loads(array(DESCRIPTION_KEY).item()), array))
        except (InputError, MemoryError):
            raise
        except Exception as error:  # the file may hold anything at all
            raise InputError(f"{path} is a damaged model ({error}).") from None


def _open(path: Path) -> zipfile.ZipFile:
    with path.open("rb") as file:
        start = file.read(2)
        # An archive is read from its end, so one that comes through a pipe is first held whole.
        piped = None if file.seekable() else start + file.read(limits.FILE_BYTES)
    if not start:
        raise InputError(f"{path} is empty, so it is not a model.")
    if start[0] == 0x80:
        raise InputError(f"{path} is a pickle, not a model. Pickles are never loaded.")
    if start != b"PK":
        raise InputError(f"{path} is not a model. Make one with `perceptron store`.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(piped) if piped else path)
    except Exception:
        raise InputError(f"{path} is cut off or damaged, so it cannot be opened.") from None
    size = len(piped) if piped else path.stat().st_size
    if sum(member.file_size for member in archive.infolist()) > 1100 * size:
        raise InputError(f"{path} is a damaged model (it claims more than it holds).")
    if f"{DESCRIPTION_KEY}.npy" not in archive.namelist():
        with archive:
            pickled = any(b"'|O'" in _head(archive, name) for name in archive.namelist())
        if pickled:
            raise InputError(f"{path} is not a model. Its pickled objects are never loaded.")
        raise InputError(f"{path} is a foreign archive, not a perceptron model.")
    return archive


def _head(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        with archive.open(name) as member:
            return member.read(64)
    except Exception:
        return b""
