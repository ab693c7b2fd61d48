"""Find the faces in a photo with YuNet, and straighten each."""

import math
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.faces.alignment import straightened, warped
from perceptron_cli.inputs.origin import Box
from perceptron_cli.inputs.originals import Original, View
from perceptron_cli.layers.hub import HubFile
from perceptron_cli.layers.opencv import NetworkPool
from perceptron_cli.listener import Listener

YUNET = HubFile(
    repository="opencv/face_detection_yunet",
    revision="3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    name="face_detection_yunet_2023mar.onnx",
    sha256="8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    size=232_589,
    purpose="the network that finds faces in photos",
)
LEAST_SCORE = 0.7  # Below this, the detector's finds are often not faces.
# The detector sees faces from about 16 to 350 pixels wide. So a photo is searched with its longer
# side at the first of these sizes, and a larger one again at the second, for close-ups.
SEARCH_SIDE = 800
CLOSE_UP_SIDE = 256
SAME_FACE_OVERLAP = 0.5  # Two boxes show one face if they share this part of the smaller.
# A face needs to be about this many pixels wide for precise landmarks and a sharp crop.
DETAILED_WIDTH = 64
SURROUNDINGS_SIDE = 160  # A small face is searched again, enlarged, in a square of this side.
SMALLEST_SIDE = 16  # A picture with a shorter side than this has no room for a face.


class Face(NamedTuple):
    box: Box
    pixels: Array  # (112, 112, 3), straightened
    score: float  # how sure the detector is, from 0 to 1


class Detection(NamedTuple):
    corners: Array  # (2, 2): the top left and the bottom right, as (x, y)
    landmarks: Array  # (5, 2)
    score: float

    @property
    def width(self) -> float:
        return float(self.corners[1, 0] - self.corners[0, 0])

    def scaled(self, factor: Array | float, shift: Array | float = 0) -> "Detection":
        return Detection(self.corners * factor + shift, self.landmarks * factor + shift, self.score)

    def is_same_face(self, other: "Detection") -> bool:
        top_left = np.maximum(self.corners[0], other.corners[0])
        bottom_right = np.minimum(self.corners[1], other.corners[1])
        shared = np.maximum(bottom_right - top_left, 0).prod()
        smaller = min(np.ptp(own.corners, axis=0).prod() for own in (self, other))
        return bool(shared > SAME_FACE_OVERLAP * smaller)


class FaceFinder:
    """Several threads may use one finder at once."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._detectors = NetworkPool(YUNET, _build_detector)

    def prepare(self) -> None:
        """Find or fetch the weights now, and not when the first photo is searched."""
        self._detectors.prepare(self._listener)

    def faces(self, photo: Original, view: View) -> list[Face]:
        """Return the faces, largest first. `view` is `photo.view(SEARCH_SIDE)`."""
        if min(view.size) < SMALLEST_SIDE:
            return []
        detections = self._search(view)
        if not detections:
            return []
        own_side = max(view.own_size)
        smallest = min(detection.width for detection in detections)
        needed_side = min(own_side, math.ceil(own_side * DETAILED_WIDTH / smallest))
        if needed_side > max(view.size):
            view = photo.view(needed_side)
        faces = [self._face(view, detection) for detection in detections]
        return sorted(faces, key=lambda face: -face.box.width * face.box.height)

    def _search(self, view: View) -> list[Detection]:
        """Return the faces in the coordinates of the photo's own pixels."""
        pixels = shrunk_to(view.pixels, SEARCH_SIDE)
        found = self._detect_in(pixels, view.own_size)
        if max(pixels.shape) <= 1.5 * CLOSE_UP_SIDE:
            return found
        # A face that is large enough for this second search is seen whole by it, and so it wins.
        close_ups = [
            detection
            for detection in self._detect_in(shrunk_to(pixels, CLOSE_UP_SIDE), view.own_size)
            if detection.width * CLOSE_UP_SIDE / max(view.own_size) >= DETAILED_WIDTH
        ]
        others = [own for own in found if not any(map(own.is_same_face, close_ups))]
        return close_ups + others

    def _detect_in(self, pixels: Array, own_size: Shape) -> list[Detection]:
        to_own = _factors(pixels.shape[:2], own_size)
        return [detection.scaled(to_own) for detection in self._detect(pixels)]

    def _detect(self, pixels: Array) -> list[Detection]:
        import cv2

        height, width = pixels.shape[:2]
        self.prepare()
        with self._detectors.borrowed() as detector:
            detector.setInputSize((width, height))
            _, rows = detector.detect(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))
        if rows is None:
            return []
        # Each row has a box's corner and size, five landmarks, and a score.
        return [
            Detection(np.array([row[:2], row[:2] + row[2:4]]), row[4:14].reshape(5, 2), row[14])
            for row in rows.astype(float)
        ]

    def _face(self, view: View, detection: Detection) -> Face:
        to_view = _factors(view.own_size, view.size)
        in_view = detection.scaled(to_view)
        searched_width = in_view.width * SEARCH_SIDE / max(view.size)
        if searched_width < min(DETAILED_WIDTH, in_view.width):  # The search lacked this detail.
            in_view = self._refined(view.pixels, in_view)
        box = _box_within(in_view.scaled(1 / to_view).corners, view.own_size)
        return Face(box, straightened(view.pixels, in_view.landmarks), in_view.score)

    def _refined(self, pixels: Array, rough: Detection) -> Detection:
        """Detect a face again in its own surroundings, for better landmarks."""
        factor = DETAILED_WIDTH / rough.width
        shift = SURROUNDINGS_SIDE / 2 - factor * rough.corners.mean(axis=0)
        transform = np.column_stack([factor * np.eye(2), shift])
        for detection in self._detect(warped(pixels, transform, SURROUNDINGS_SIDE)):
            precise = detection.scaled(1 / factor, -shift / factor)
            if precise.is_same_face(rough):
                return precise
        return rough


def shrunk_to(pixels: Array, longer_side: int) -> Array:
    """Return the picture, made smaller in proportion if its longer side is above this."""
    import cv2

    height, width = pixels.shape[:2]
    scale = longer_side / max(height, width)
    if scale >= 1:
        return pixels
    size = max(1, round(width * scale)), max(1, round(height * scale))
    # Linear interpolation is much faster, but skips pixels once it shrinks to less than half.
    method = cv2.INTER_LINEAR if scale >= 0.5 else cv2.INTER_AREA
    return np.asarray(cv2.resize(pixels, size, interpolation=method))


def _factors(size: Shape, new_size: Shape) -> Array:
    """Return the factors for x and y from a picture of one (height, width) to another."""
    return np.asarray(np.divide(new_size, size)[::-1])


def _box_within(corners: Array, size: Shape) -> Box:
    height, width = size
    left, top = np.rint(corners[0]).clip(0, (width - 1, height - 1)).astype(int).tolist()
    right, bottom = np.rint(corners[1]).clip(0, (width, height)).astype(int).tolist()
    return Box(left, top, max(1, right - left), max(1, bottom - top))


def _build_detector(contents: Array) -> Any:
    import cv2

    no_configuration = np.zeros(0, np.uint8)
    size = (SEARCH_SIDE, SEARCH_SIDE)
    return cv2.FaceDetectorYN.create("onnx", contents, no_configuration, size, LEAST_SCORE)
