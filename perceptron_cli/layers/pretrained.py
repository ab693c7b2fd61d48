"""The pretrained layer: DINOv2's outputs for a photo. The perceptron is still all that learns."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks
from perceptron_cli.core.pixels import coloured, resized
from perceptron_cli.core.threads import CORES, threaded_maths
from perceptron_cli.errors import InputError
from perceptron_cli.layers import weights
from perceptron_cli.layers.hub import HubFile
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.saved import Json, Saved, need

if TYPE_CHECKING:
    from perceptron_cli.core.transformer import Transformer

# This layer fetches nothing else, whatever a model file says.
DINOV2 = HubFile(
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    name="model.safetensors",
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    size=88_249_960,
    purpose="the pretrained layer for photos",
)
SIDE = 154  # 11 patches of 14 pixels: half the work of the usual 224, and about as accurate
AT_ONCE = 4  # pictures for each thread


class PretrainedLayer(FixedLayer):
    """The class token, at unit length. The model file holds only the weights' name and checksum."""

    kind, pattern, view_distance, cost = "pretrained", r"(?s)pretrained(:.+)?", 0.45, 2**19

    def __init__(self, folder: str | None, checksum: str | None = None, units: int = 384) -> None:
        self.folder, self.units, self.option = folder, units, "pretrained"
        self.checksum = checksum or (None if folder else DINOV2.sha256)
        self.transformer: Transformer | None = None

    @property
    def description(self) -> str:  # type: ignore[override]
        return f"pretrained ({self.units} fixed units, from {self.folder or DINOV2.repository})"

    @classmethod
    def candidates(cls, option: str, inputs: Array, seed: int) -> list[Self]:
        """It may have to be fetched, so for "auto" it is tried only once the others fall short."""
        if option == "auto":
            return []
        if inputs.ndim == 2:
            raise InputError("--hidden pretrained needs pictures. Try --hidden auto.")
        folder = option.partition(":")[2]
        return [cls(os.path.abspath(os.path.expanduser(folder)) if folder else None)]

    def prepare(self, listener: Listener) -> None:
        if self.transformer:
            return
        if self.checksum == DINOV2.sha256:
            transformer = weights.load_verified(DINOV2, _loaded, listener, self.folder)
            checksum = DINOV2.sha256
        else:
            transformer, checksum = weights.load_and_hash(self._own_file(), _loaded, self.checksum)
        if self.checksum and transformer.width != self.units:
            raise InputError(
                f"The model does not fit its pretrained weights: it takes {self.units} units, "
                f"and they give {transformer.width}."
            )
        self.transformer, self.checksum, self.units = transformer, checksum, transformer.width

    def _own_file(self) -> Path:
        """Return the file of weights that the user supplied, which the hub cannot replace."""
        if path := weights.find_in_folders(DINOV2.name, self.folder):
            return path
        raise weights.NoWeights(
            f"The pretrained weights {Path(self.folder or '', DINOV2.name)} are missing. "
            f"If they moved, set {weights.FOLDER_VARIABLE} to their folder."
        )

    def run(self, inputs: Array) -> Array:
        self.prepare(SILENT)
        features = np.empty((len(inputs), self.units), np.float32)

        def fill(part: slice) -> None:
            assert self.transformer is not None
            tokens = self.transformer.run(coloured(resized(inputs[part], (SIDE, SIDE))))
            features[part] = tokens / np.linalg.norm(tokens, axis=1, keepdims=True)

        threaded_maths(fill, list(blocks(len(inputs), 1, min(AT_ONCE, len(inputs) // (2 * CORES)))))
        return features

    def saved(self) -> Json:
        source = {"weights": DINOV2.repository, "revision": DINOV2.revision}
        return {
            **({"folder": self.folder} if self.folder else source),
            "sha256": self.checksum,
            "units": self.units,
        }

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        folder, checksum = saved.optional("folder", str), saved.get("sha256", str)
        named = saved.fields.get("weights"), saved.fields.get("revision"), checksum
        need(
            folder or named == (DINOV2.repository, DINOV2.revision, DINOV2.sha256),
            "pretrained weights",
        )
        need(len(shape) > 1 and checksum, "pretrained layer")
        return cls(folder, checksum, saved.get("units", int))


def _loaded(path: Path) -> "Transformer":
    from safetensors.numpy import load_file

    from perceptron_cli.core.transformer import Transformer

    try:
        arrays = {
            key: array.astype(np.float32, copy=False) for key, array in load_file(path).items()
        }
        # Every DINOv2 has heads of 64 numbers.
        transformer = Transformer(arrays, max(1, len(arrays["layernorm.bias"]) // 64), SIDE)
        need(SIDE % transformer.patch == 0, "patch size")
    except Exception as error:  # the file may hold anything at all
        raise weights.NoWeights(f"{path} does not hold DINOv2 weights ({error!r}).") from None
    return transformer
