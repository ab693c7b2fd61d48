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
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.patterns import Array
from perceptron_cli.data import files
from perceptron_cli.data.arrays import parse_array
from perceptron_cli.errors import InputError
from perceptron_cli.hidden.patches import PatchLayer
from perceptron_cli.models.model import Column, Encoding, Familiarity, Model, Outcome, Settings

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
        if isinstance(value, dict):
            return {
                key: described(part, f"{name}.{key}".lstrip(".")) for key, part in value.items()
            }
        if isinstance(value, list):
            return [described(part, f"{name}{place}") for place, part in enumerate(value)]
        return value

    description = described(_written(model), "")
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


def _written(model: Model) -> Json:
    """Return the model under the format's own keys, whatever its fields are called."""

    def layer(part: Layer | PatchLayer) -> Json:
        if isinstance(part, PatchLayer):
            return {"filters": part.filters}
        factors = {"bias": part.bias, "inputs": part.inputs, "targets": part.targets}
        return {"weights": part.weights, "activation": part.activation.name, **factors}

    def column(part: Column) -> Json:
        return {"name": part.name, "position": part.position, "values": part.values}

    encoding, settings, outcome = model.encoding, model.settings, model.outcome
    bounds = model.familiarity
    return {
        "job": model.job,
        "names": model.names,
        "counts": model.counts,
        "inputs": model.inputs,
        "targets": model.targets,
        "encoding": {
            "source": encoding.source,
            "shape": encoding.shape,
            "span": encoding.span,
            "mean": encoding.mean,
            "scale": encoding.scale,
            "columns": [column(part) for part in encoding.columns],
            "label": encoding.label and column(encoding.label),
            "header": encoding.header,
            "width": encoding.width,
            "decimal": encoding.decimal,
        },
        "layers": [layer(part) for part in (*model.network.hidden, model.network.output)],
        "coding": {"scale": model.coding.scale, "offset": model.coding.offset},
        "unmix": model.unmix and layer(model.unmix),
        "spread": model.spread,
        "familiarity": bounds
        and {
            "depth": bounds.depth,
            "scorer": layer(bounds.scorer),
            "centres": bounds.centres,
            "threshold": bounds.threshold,
            "reach": bounds.reach,
        },
        "settings": {
            "rule": settings.rule,
            "hidden": settings.hidden,
            "binarize": settings.binarize,
            "seed": settings.seed,
            "ridge": settings.ridge,
            "rate": settings.rate,
            "epochs": settings.epochs,
            "steps": settings.steps,
        },
        "outcome": {
            "ridge": outcome.ridge,
            "held_out": outcome.held_out,
            "held_out_examples": outcome.held_out_examples,
            "rate": outcome.rate,
            "steps": outcome.steps,
            "ending": outcome.ending,
            "curve": outcome.curve,
        },
    }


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
