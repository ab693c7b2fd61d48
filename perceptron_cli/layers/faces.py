"""The faces layer: SFace's 128 numbers for a straightened face. It does not learn."""

import math
from typing import Any, Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.inputs.faces import FACE_FEATURES, FACE_SIDE
from perceptron_cli.layers.hub import HubFile
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.opencv import NetworkPool, opencv_map
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.saved import Json, Saved, need

SFACE = HubFile(
    repository="opencv/face_recognition_sface",
    revision="3d7082438a6e4551e840c9b2bb60b71e8da4b524",
    name="face_recognition_sface_2021dec_int8bq.onnx",
    sha256="fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    size=10_667_852,
    purpose="the pretrained layer for faces",
)
# The features of two photos of one person nearly always have a higher cosine than this, and those
# of two people nearly always a lower one.
SAME_PERSON = 0.36
RISE_WITH_FACES = 0.015  # With this, up to about 1% of strangers are named.
# These stand for a photo with no face. They have unit length, and are like nobody's.
NO_FACE = np.full(FACE_FEATURES, FACE_FEATURES**-0.5, np.float32)


def least_cosine_among(stored_faces: int) -> float:
    """Return the cosine above which a face is taken for one of so many stored ones.

    Each stored face is one more chance for a stranger to look like it, so the limit rises.
    """
    return SAME_PERSON + RISE_WITH_FACES * math.log(stored_faces)


def distance_for(cosine: float) -> float:
    """Return the distance between two vectors of unit length that have this cosine."""
    return float(np.sqrt(2 - 2 * cosine))


class FaceLayer(FixedLayer):
    """Its outputs have unit length. The model file holds only the weights' name and checksum."""

    kind = "faces"
    takes_numbers = False
    least_ridge = 1.0  # These features already tell people apart, as the pretrained layer's do.
    units = FACE_FEATURES

    def __init__(self) -> None:
        self._networks = NetworkPool(SFACE, _build_network)

    @classmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> Self:
        return cls()

    @property
    def description(self) -> str:
        return f"faces ({self.units} fixed units, from {SFACE.repository})"

    def match_distance(self) -> float:
        return distance_for(SAME_PERSON)

    def prepare(self, listener: Listener) -> None:
        self._networks.prepare(listener)

    def run(self, inputs: Array) -> Array:
        self.prepare(SILENT)
        features = opencv_map(self._features, list(inputs))
        return np.array(features, np.float32).reshape(len(inputs), self.units)

    def _features(self, face: Array) -> Array:
        if not face.any():
            return NO_FACE
        channels_first = face.transpose(2, 0, 1)[None]
        with self._networks.borrowed() as network:
            network.setInput(np.ascontiguousarray(channels_first, np.float32), "data")
            (features,) = network.forward()
            return np.asarray(features / np.linalg.norm(features))

    def saved(self) -> Json:
        return {"weights": SFACE.repository, "revision": SFACE.revision, "sha256": SFACE.sha256}

    @classmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        need(saved.get("sha256", str) == SFACE.sha256, "weights for faces")
        need(shape == (FACE_SIDE, FACE_SIDE, 3), "faces layer")
        return cls()


def _build_network(contents: Array) -> Any:
    import cv2

    return cv2.dnn.readNetFromONNX(contents)
