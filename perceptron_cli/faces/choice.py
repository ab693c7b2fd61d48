"""Which face in a stored photo is the one that its name means?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, unit_rows
from perceptron_cli.inputs.faces import FACE_FEATURES, StoredFaces
from perceptron_cli.layers.faces import SAME_PERSON, least_cosine_among

RIVAL_AREA = 0.5  # A face with this share of the largest one's area could as well be meant.


class Choice(NamedTuple):
    face: int  # its place among the photo's faces
    in_doubt: bool


class _Merit(NamedTuple):
    """How likely a face is to be the one meant. Merits compare field by field."""

    is_unclaimed: bool  # It is not the usual face of another name.
    sightings: int  # the number of the name's other photos that show it


def choose_faces(photos: Sequence[StoredFaces], labels: Array) -> list[Choice | None]:
    """Choose among each photo's faces, which are largest first. A photo with none gets None.

    A face that is not another name's comes first, then the one that most of the name's other photos
    also show, and then the largest.
    """
    usual_faces = _usual_faces(photos, labels)
    choices: list[Choice | None] = []
    for row, photo in enumerate(photos):
        if len(photo.features) < 2:
            choices.append(Choice(0, in_doubt=False) if len(photo.features) else None)
            continue
        other_names = np.delete(usual_faces, labels[row], axis=0)
        limit = least_cosine_among(len(usual_faces))
        is_claimed = np.asarray((photo.features @ other_names.T > limit).any(axis=1))
        sightings = np.zeros(len(photo.features), int)
        for other in np.flatnonzero(labels == labels[row]).tolist():
            if other != row:
                sightings += (photo.features @ photos[other].features.T > SAME_PERSON).any(axis=1)
        merits = [
            _Merit(not claimed, count) for claimed, count in zip(is_claimed, sightings, strict=True)
        ]
        choices.append(_best(merits, photo.boxes))
    return choices


def _usual_faces(photos: Sequence[StoredFaces], labels: Array) -> Array:
    """Return each name's mean face over its photos of one person, at unit length, or else 0."""
    sums = np.zeros((labels.max() + 1, FACE_FEATURES))
    for photo, label in zip(photos, labels, strict=True):
        if len(photo.features) == 1:
            sums[label] += photo.features[0]
    return unit_rows(sums)


def _best(merits: list[_Merit], boxes: Array) -> Choice:
    """Take the largest face of those with the highest merit."""
    largest, *rivals = [face for face, merit in enumerate(merits) if merit == max(merits)]
    areas = boxes[:, 2] * boxes[:, 3]
    return Choice(largest, in_doubt=bool((areas[rivals] > RIVAL_AREA * areas[largest]).any()))
