"""The pretrained layer: DINOv2's outputs for a photo. The perceptron is still all that learns."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape, blocks, unit_rows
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
# Photos are stretched to a square. DINOv2 was trained at the larger of these sides. The smaller is
# under half the work, and nearly as accurate once a name has several examples.
SIDE = 154
FULL_SIDE = 224
PICTURES_PER_THREAD = 4
# Outputs have unit length, so this distance is a cosine of 0.24. Photos of different kinds of
# thing are seldom nearer.
MATCH_DISTANCE = 1.23


class PretrainedLayer(FixedLayer):
    """The class token, at unit length. The model file holds only the weights' name and checksum."""

    kind = "pretrained"
    takes_numbers = False
    # These features already tell things apart, so a weaker ridge only fits their noise.
    least_ridge = 1.0
    largest_batch = 32

    def __init__(
        self, folder: str | None, checksum: str | None = None, units: int = 384, side: int = SIDE
    ) -> None:
        self.folder = folder
        self.side = side
        self.checksum = checksum or (None if folder else DINOV2.sha256)
        self.units = units
        self.transformer: Transformer | None = None

    @classmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> Self:
        return cls(os.path.abspath(os.path.expanduser(argument)) if argument else None)

    @property
    def description(self) -> str:
        return f"pretrained ({self.units} fixed units, from {self.folder or DINOV2.repository})"

    def match_distance(self) -> float:
        return MATCH_DISTANCE

    def prepare(self, listener: Listener) -> None:
        if self.transformer:
            return
        load = partial(_load_transformer, side=self.side)
        if self.checksum == DINOV2.sha256:
            transformer = weights.load_verified(DINOV2, load, listener, self.folder)
            checksum = DINOV2.sha256
        else:
            transformer, checksum = weights.load_and_hash(self._own_file(), load, self.checksum)
        if self.checksum and transformer.width != self.units:
            raise InputError(
                f"The model does not fit its pretrained weights: it needs {self.units} features, "
                f"but they give {transformer.width}. Make the model again."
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
            tokens = self.transformer.run(coloured(resized(inputs[part], (self.side, self.side))))
            features[part] = unit_rows(tokens)

        # A few pictures are split more finely, so that every core has work.
        at_once = min(PICTURES_PER_THREAD, len(inputs) // (2 * CORES))
        threaded_maths(fill, list(blocks(len(inputs), 1, at_once)))
        return features

    def saved(self) -> Json:
        source = {"weights": DINOV2.repository, "revision": DINOV2.revision}
        return {
            **({"folder": self.folder} if self.folder else source),
            "sha256": self.checksum,
            "units": self.units,
            "side": self.side,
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
        side = saved.optional("side", int) or SIDE
        need(side in (SIDE, FULL_SIDE), "side")
        return cls(folder, checksum, saved.get("units", int), side)


def _load_transformer(path: Path, side: int) -> "Transformer":
    from safetensors.numpy import load_file

    from perceptron_cli.core.transformer import Transformer

    try:
        arrays = {
            key: array.astype(np.float32, copy=False) for key, array in load_file(path).items()
        }
        # Every DINOv2 has heads of 64 numbers.
        transformer = Transformer(arrays, max(1, len(arrays["layernorm.bias"]) // 64), side)
        need(side % transformer.patch == 0, "patch size")
    except Exception as error:  # the file may hold anything at all
        raise weights.NoWeights(f"{path} does not hold DINOv2 weights ({error!r}).") from None
    return transformer
