"""Compare the stored faces with each other, to see whether each name is one person."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, even_sample
from perceptron_cli.inputs.faces import StoredFaces
from perceptron_cli.layers.faces import least_cosine_among

MOST_COMPARED = 1000  # Of more faces than this, an even sample is compared with all of them.
# Photos of one person have a higher mean cosine than this, even if they are years apart.
LEAST_MEAN_COSINE = 0.25
# A relative may match too. They count as another person if their cosine is lower by this margin.
KIN_MARGIN = 0.1
MOST_FACES = 0.7  # This share counts as most, which allows for some misfiled or blurred photos.


class Cosines(NamedTuple):
    """For each face, its cosines with other faces. A value is minus infinity if there are none."""

    own_nearest: Array  # among the faces of the same name
    own_mean: Array
    other_nearest: Array  # among the faces of other names


def compare_faces(faces: StoredFaces, labels: Array) -> Cosines:
    features, labels = faces.features[faces.found], labels[faces.found]
    rows = even_sample(np.arange(len(labels)), MOST_COMPARED)
    cosines = features[rows] @ features.T
    other_name = labels[rows, None] != labels
    own_name = ~other_name & (rows[:, None] != np.arange(len(labels)))
    counts = own_name.sum(axis=1)
    means = cosines.sum(axis=1, where=own_name) / np.maximum(counts, 1)
    return Cosines(
        own_nearest=cosines.max(axis=1, where=own_name, initial=-np.inf),
        own_mean=np.where(counts > 0, means, -np.inf),
        other_nearest=cosines.max(axis=1, where=other_name, initial=-np.inf),
    )


def each_name_is_one_person(faces: StoredFaces, labels: Array) -> bool:
    """Say whether the names are people, and not kinds of face such as "mask" and "no mask".

    Most faces must be like the other faces of their name. It must also not be the rule that
    another name shows the same person, though one person may be filed twice by mistake.
    """
    cosines = compare_faces(faces, labels)
    is_only_photo = np.isinf(cosines.own_mean)
    is_like_its_name = is_only_photo | (cosines.own_mean > LEAST_MEAN_COSINE)
    limit = np.maximum(least_cosine_among(len(labels)), cosines.own_nearest - KIN_MARGIN)
    is_under_two_names = ~is_only_photo & (cosines.other_nearest > limit)
    return bool(is_like_its_name.mean() >= MOST_FACES and is_under_two_names.mean() < MOST_FACES)
