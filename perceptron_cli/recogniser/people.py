"""Where the names are people, the faces layer itself says who is a stranger."""

import numpy as np

from perceptron_cli.faces.identity import compare_faces
from perceptron_cli.inputs.faces import StoredFaces
from perceptron_cli.layers.faces import distance_for, least_cosine_among
from perceptron_cli.model.novelty import NO_LIMIT, NoveltyDetector, Prototypes
from perceptron_cli.recogniser.linear import LinearFit
from perceptron_cli.recogniser.novelty_limits import NoveltyFit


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
    own, _, other = compare_faces(faces, labels)
    testable = np.isfinite(own)
    refused = float((own[testable] < least_cosine).mean()) if testable.mean() > 0.5 else None
    named = None
    if has_face.sum() > 2:  # Each face stands in for a stranger among the other names.
        # Half a case is added, since a few trials cannot prove a rate of 0.
        named = float(((other > least_cosine).sum() + 0.5) / (len(other) + 1))
    return NoveltyFit(detector, refused, named)
