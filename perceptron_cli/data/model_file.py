"""Save and load models. docs/model-file.md describes the format."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.activations import BUILT_IN, Activation, Coding, linear
from perceptron_cli.core.consistency import check_model
from perceptron_cli.core.model import Column, Encoding, Familiarity, Model, Outcome, Settings
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.patches import PatchLayer
from perceptron_cli.core.patterns import Array
from perceptron_cli.data import files
from perceptron_cli.data.arrays import parse_array
from perceptron_cli.errors import InputError

FORMAT_VERSION = 1
VERSION_KEY = "format_version"
DESCRIPTION_KEY = "perceptron"

Json = dict[str, Any]


def check_output(path: Path, inputs: list[str | None]) -> None:
    """Refuse to put a model in the place of anything but a model or an empty file."""
    files.check_writable(path)
    files.check_apart(path, [source for source in inputs if source and not files.is_folder(source)])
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
            key = next((key for key, array in arrays.items() if array is value), name)
            arrays[key] = value
            return key
        if isinstance(value, Activation):
            return value.name
        if hasattr(value, "_asdict"):
            return {key: described(part, f"{name}.{key}") for key, part in value._asdict().items()}
        return value

    layers = (*model.network.hidden, model.network.output)
    fields = model._asdict()
    del fields["network"]
    description = {key: described(value, key) for key, value in fields.items()}
    description["encoding"]["columns"] = [column._asdict() for column in model.encoding.columns]
    description["layers"] = [described(layer, f"layer{i}") for i, layer in enumerate(layers)]
    if not all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind == "f"):
        raise InputError("The weights are not finite, so no model was written.")
    arrays[VERSION_KEY] = np.array(FORMAT_VERSION)
    arrays[DESCRIPTION_KEY] = np.array(json.dumps(description).encode())
    with files.replacing(path) as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def load(path: Path) -> Model:
    """Read a model. The user's own activation is not imported: see `own_activation.attached`."""
    with _open(path) as archive:
        arrays: dict[str, Array] = {}

        def array(key: str | None) -> Any:
            if key is not None and key not in arrays:
                arrays[key] = parse_array(archive.read(f"{key}.npy"), f"{key} in {path}")
            return None if key is None else arrays[key]

        try:
            if (version := int(array(VERSION_KEY))) > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, from a newer release than this one, "
                    f"which reads up to version {FORMAT_VERSION}. Upgrade perceptron."
                )
            if version < 1:
                raise ValueError(f"there is no format version {version}")
            model = _model(json.loads(array(DESCRIPTION_KEY).item()), array)
            check_model(model)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # the file may hold anything at all
            raise InputError(f"{path} is a damaged model ({error}).") from None
    return model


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


def _model(saved: Json, array: Any) -> Model:
    def layer(part: Json) -> Layer:
        name = part["activation"]
        factors = (array(part[key]) for key in ("bias", "inputs", "targets"))
        return Layer(array(part["weights"]), BUILT_IN.get(name, Activation(name, linear)), *factors)

    *hidden, output = saved["layers"]
    encoding, bounds = saved["encoding"], saved["familiarity"]
    if bounds is not None:
        bounds |= {"scorer": layer(bounds["scorer"]), "centres": array(bounds["centres"])}
    return Model(
        job=saved["job"],
        encoding=Encoding(
            source=encoding["source"],
            shape=tuple(encoding["shape"]),
            span=tuple(encoding["span"]),
            mean=array(encoding["mean"]),
            scale=array(encoding["scale"]),
            columns=[Column(**column) for column in encoding["columns"]],
            label=None if encoding["label"] is None else Column(**encoding["label"]),
            header=encoding["header"],
            width=encoding["width"],
            decimal=encoding["decimal"],
        ),
        names=saved["names"],
        counts=saved["counts"],
        settings=Settings(**saved["settings"]),
        outcome=Outcome(**saved["outcome"]),
        network=Network(
            layer(output),
            tuple(PatchLayer(array(h["filters"])) if "filters" in h else layer(h) for h in hidden),
        ),
        coding=Coding(**saved["coding"]),
        inputs=array(saved["inputs"]),
        targets=array(saved["targets"]),
        unmix=None if saved["unmix"] is None else layer(saved["unmix"]),
        familiarity=None if bounds is None else Familiarity(**bounds),
        spread=saved["spread"],
    )
