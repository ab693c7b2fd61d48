"""Give a dataset the face in each of its photos, if the photos show people."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.core.pixels import resized
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.faces.choice import Choice, choose_faces
from perceptron_cli.faces.finder import SEARCH_SIDE, Face, FaceFinder
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.faces import FACE_FEATURES, PORTRAIT_SIDE, StoredFaces
from perceptron_cli.inputs.names import ABSENT, places_in
from perceptron_cli.inputs.originals import Original, one_by_one
from perceptron_cli.layers.faces import NO_FACE, FaceLayer
from perceptron_cli.layers.opencv import opencv_map
from perceptron_cli.layers.weights import NoWeights
from perceptron_cli.listener import Listener

PHOTOS_AT_ONCE = 32  # This many keep the cores busy, and the progress bar still moves.
SAMPLED_PHOTOS = 9  # All the photos are searched only if a third of this many show a clear face.
# A clear face is at least this many pixels wide, and has this score from the detector. Animals
# and patterns that pass for a face seldom score as high.
CLEAR_WIDTH = 24
CLEAR_SCORE = 0.85

NOBODY = StoredFaces(
    features=NO_FACE[None],
    boxes=np.zeros((1, 4), np.float32),
    portraits=np.zeros((1, PORTRAIT_SIDE, PORTRAIT_SIDE, 3), np.uint8),
)


class Found(NamedTuple):
    """The faces in one photo, largest first."""

    faces: list[Face]
    boxes: Array  # (F, 4), as shares of the photo


class FaceSearch:
    """Searches the photos of a dataset."""

    def __init__(self, data: Dataset, listener: Listener) -> None:
        self.data = data
        self.listener = listener
        self._photos = one_by_one(data.best_pictures)
        self._finder = FaceFinder(listener)
        self._sample: dict[int, Found] = {}  # by row, so that these are not searched twice

    def sample_shows_faces(self) -> bool:
        count = len(self._photos)
        rows = np.linspace(0, count - 1, min(count, SAMPLED_PHOTOS)).round().astype(int).tolist()
        self._sample = dict(zip(rows, self._found_in(rows), strict=True))
        clear = [any(map(_is_clear, found.faces)) for found in self._sample.values()]
        return sum(clear) >= len(rows) / 3

    def all_faces(self) -> list[StoredFaces]:
        """Return, for each photo, all its faces."""
        layer = FaceLayer()
        layer.prepare(self.listener)
        of_each_photo = []
        rows = range(len(self._photos))
        for part in blocks(len(rows), 1, PHOTOS_AT_ONCE):
            of_each_photo += _with_features(self._found_in(rows[part]), layer)
            self.listener.progress("Finding faces", len(of_each_photo), len(rows))
        return of_each_photo

    def _found_in(self, rows: Sequence[int]) -> list[Found]:
        self._finder.prepare()
        return opencv_map(lambda row: self._sample.get(row) or self._find(self._photos[row]), rows)

    def _find(self, photo: Original) -> Found:
        view = photo.view(SEARCH_SIDE)
        faces = self._finder.faces(photo, view)
        height, width = view.own_size
        boxes = np.reshape([face.box for face in faces], (-1, 4)) / (width, height, width, height)
        return Found(faces, boxes.astype(np.float32))


def with_faces_if_most_have_one(data: Dataset, listener: Listener) -> Dataset:
    """Return the dataset with its faces, or as it is if it has few or the weights are missing."""
    search = FaceSearch(data, listener)
    try:
        if not search.sample_shows_faces():
            return data
        all_faces = search.all_faces()
    except NoWeights as error:
        listener.note(
            f"{error} Going on without looking for faces. If these photos show people, "
            "few new photos of them will be named until you store them again with those weights."
        )
        return data
    photos_with_a_face = sum(len(faces.boxes) > 0 for faces in all_faces)
    if photos_with_a_face <= len(all_faces) / 2:
        return data
    return _with_chosen(data, all_faces, None, listener)


def with_faces(data: Dataset, earlier: Dataset | None, listener: Listener) -> Dataset:
    """Return the dataset with its faces. `earlier` is the one that it is to be added to, if any."""
    all_faces = FaceSearch(data, listener).all_faces()
    if not any(len(own.boxes) for own in all_faces):
        raise InputError(
            f"No face was found in {listing(data.origins, 3)}, and this model recognises only "
            "faces. For pictures of other things, store a model with --hidden pretrained or "
            "patches."
        )
    return _with_chosen(data, all_faces, earlier, listener)


def _is_clear(face: Face) -> bool:
    return face.box.width >= CLEAR_WIDTH and face.score >= CLEAR_SCORE


def _with_features(photos: Sequence[Found], layer: FaceLayer) -> list[StoredFaces]:
    """Return each photo's faces with their features. Those of all the photos are run together."""
    pixels = np.array([face.pixels for found in photos for face in found.faces])
    features = np.zeros((0, FACE_FEATURES), np.float32)
    portraits = NOBODY.portraits[:0]
    if len(pixels):
        features = layer.run(pixels)
        portraits = resized(pixels, (PORTRAIT_SIDE, PORTRAIT_SIDE))

    of_each_photo = []
    start = 0
    for found in photos:
        rows = slice(start, start + len(found.faces))
        of_each_photo.append(StoredFaces(features[rows], found.boxes, portraits[rows]))
        start = rows.stop
    return of_each_photo


def _with_chosen(
    data: Dataset, all_faces: Sequence[StoredFaces], earlier: Dataset | None, listener: Listener
) -> Dataset:
    """Keep one face of each photo, and tell the user of the photos that need a look."""
    photos = list(all_faces)
    labels = data.labels
    if earlier and earlier.faces:  # Its faces count as further photos, with one face each.
        rows = np.flatnonzero(earlier.faces.found).tolist()
        photos += [earlier.faces.subset([row]) for row in rows]
        labels = np.concatenate([_labels_as_in(earlier, data), earlier.labels[rows]])
    choices = choose_faces(photos, labels)[: len(all_faces)]
    chosen = [
        own.subset([choice.face]) if choice else NOBODY
        for own, choice in zip(all_faces, choices, strict=True)
    ]
    faces = StoredFaces.joined(chosen)
    _note_doubts(data, choices, listener)
    _note_missing(data, faces, earlier, listener)
    return replace(data, faces=faces)


def _labels_as_in(earlier: Dataset, data: Dataset) -> Array:
    """Return the labels of `data` as `earlier` has them, with further numbers for new names."""
    places = np.array(places_in(earlier.names, data.names))
    new_places = len(earlier.names) + np.arange(len(places))
    return np.asarray(np.where(places == ABSENT, new_places, places)[data.labels])


def _note_doubts(data: Dataset, choices: Sequence[Choice | None], listener: Listener) -> None:
    pairs = zip(data.origins, choices, strict=True)
    if doubtful := [origin for origin, choice in pairs if choice and choice.in_doubt]:
        listener.note(
            f"Took the largest of several possible faces in {listing(doubtful, 20)}. "
            "If that is someone else, crop the photo to the right person."
        )


def _note_missing(
    data: Dataset, faces: StoredFaces, earlier: Dataset | None, listener: Listener
) -> None:
    missing = [data.origins[row] for row in np.flatnonzero(~faces.found).tolist()]
    if not missing:
        return
    message = f"No face was found in {counted(len(missing), 'photo')}: {listing(missing, 20)}."
    faceless = np.flatnonzero(np.bincount(data.labels, faces.found) == 0)
    if len(faceless) and not earlier:
        names = listing([data.names[name] for name in faceless.tolist()])
        message += (
            f" New photos of {names} will be unknown. To compare whole pictures instead of faces, "
            "use --hidden pretrained."
        )
    listener.note(message)
