"""Where the names are people, the faces layer itself says who is a stranger."""

import numpy as np

from perceptron_cli.faces.identity import compare_faces
from perceptron_cli.inputs.faces import StoredFaces
from perceptron_cli.layers.faces import distance_for, least_cosine_among
from perceptron_cli.model.novelty import NO_LIMIT, NoveltyDetector, Prototypes
from perceptron_cli.recogniser.linear import LinearFit
from perceptron_cli.recogniser.novelty_limits import NoveltyFit, smoothed_share


def fit_people_detector(linear: LinearFit, faces: StoredFaces) -> NoveltyFit:
    """A face is known if it is near enough to a stored face of its best name."""
    labels = linear.task.labels
    least_cosine = least_cosine_among(int(faces.found.sum()))
    has_face = np.bincount(labels, faces.found) > 0
    detector = NoveltyDetector(
        scorer=linear.solution.layer,
        prototypes=Prototypes.of(faces.features, labels),
        distance_limits=np.where(has_face, distance_for(least_cosine), 0),
        doubt_limits=np.full(len(has_face), NO_LIMIT),
    )
    cosines = compare_faces(faces, labels)
    has_other_photo = np.isfinite(cosines.own_nearest)
    refused = named = None
    if has_other_photo.mean() > 0.5:
        refused = float((cosines.own_nearest[has_other_photo] < least_cosine).mean())
    if has_face.sum() > 2:  # Each face stands in for a stranger among the other names.
        named = smoothed_share(cosines.other_nearest > least_cosine)
    return NoveltyFit(detector, refused, named)
