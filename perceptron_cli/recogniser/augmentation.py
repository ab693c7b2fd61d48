"""Augmentation: crops and mirror images, which show a few pictures as they might have been."""

from dataclasses import dataclass

import numpy as np

from perceptron_cli.core.patterns import Array, squared_distances, to_patterns
from perceptron_cli.core.pixels import WHOLE_PICTURE, Box, resized
from perceptron_cli.layers.layer import FixedLayer

# Copies are so alike that fitting them exactly would magnify their differences. So this is the
# weakest ridge for them, as a share of the features' variance.
LEAST_RIDGE = 0.05
SMALL_SET = 160  # All of so few examples are augmented. In larger sets the gain is not worth it.
FEW_EXAMPLES = 4  # A name with so few is augmented in a set of any size.
# So is a name with up to so many, if another name has this factor more.
RARE_EXAMPLES = 20
RARE_FACTOR = 4
CUT = 0.2  # Two photos of one thing are often framed this differently.
SLIGHT_CUT = 0.1  # Handwriting is centred, so it moves less.
MOST_COPIES = 1800  # This keeps the equations quick to solve.
# A mirror image has become another name if its squared distance from that name is less than this
# share of the usual ones.
SWAPPED = 0.6


@dataclass(frozen=True)
class Augmentation:
    crops: tuple[Box, ...] = ()
    mirrors: bool = False

    @property
    def least_ridge(self) -> float:
        return LEAST_RIDGE if self.crops else 0

    def copies(self, pictures: Array, may_mirror: Array) -> tuple[Array, Array]:
        """Return altered copies of the pictures, and the row of each copy's original."""
        every_row = np.arange(len(pictures))
        mirrored_rows = np.flatnonzero(may_mirror & self.mirrors)
        alterations = []
        for box in (WHOLE_PICTURE, *self.crops):
            if box != WHOLE_PICTURE:
                alterations.append((box, every_row, False))
            if len(mirrored_rows):
                alterations.append((box, mirrored_rows, True))

        copies, sources = [], []
        for box, rows, mirror in alterations[: MOST_COPIES // len(pictures)]:
            cropped = resized(pictures[rows], pictures.shape[1:], box)
            copies.append(cropped[:, :, ::-1] if mirror else cropped)
            sources.append(rows)
        return np.concatenate(copies), np.concatenate(sources)


def _crop_boxes(cut: float) -> tuple[Box, ...]:
    """Return a zoom, and four crops that each remove the share `cut` from one side."""
    zoom = (SLIGHT_CUT, SLIGHT_CUT, 1 - SLIGHT_CUT, 1 - SLIGHT_CUT)
    return zoom, (cut, 0, 1, 1), (0, 0, 1 - cut, 1), (0, cut, 1, 1), (0, 0, 1, 1 - cut)


NO_AUGMENTATION = Augmentation()
SLIGHT_CROPS = Augmentation(_crop_boxes(SLIGHT_CUT))
CROPS = Augmentation(_crop_boxes(CUT))
CROPS_AND_MIRRORS = Augmentation(CROPS.crops, mirrors=True)


def rows_to_augment(labels: Array) -> Array:
    """Return all the rows of a small set, and else those of names that are short of examples."""
    if len(labels) <= SMALL_SET:
        return np.arange(len(labels))
    counts = np.bincount(labels)
    median = np.sort(counts)[len(counts) // 2]
    # Where most names have enough, a name counts as short only if it has at most half as many.
    few = FEW_EXAMPLES if median <= FEW_EXAMPLES else min(FEW_EXAMPLES, median // 2)
    rare = min(RARE_EXAMPLES, counts.max() // RARE_FACTOR)
    rows = np.flatnonzero(counts[labels] <= max(few, rare))
    return rows if len(rows) <= MOST_COPIES else rows[:0]


def keeps_name_in_mirror(
    pictures: Array, labels: Array, layer: FixedLayer, features: Array
) -> Array:
    """Mark the pictures of all names but those that a mirror turns into another, as b into d."""
    plain = to_patterns(features, np.float32)
    mirrored = to_patterns(layer.run(pictures[:, :, ::-1]), np.float32)
    same_name = labels[:, None] == labels
    from_mirror = squared_distances(mirrored, plain)
    mirror_to_own = np.where(same_name, from_mirror, np.inf).min(axis=1)
    mirror_to_other = np.where(same_name, np.inf, from_mirror).min(axis=1)
    plain_to_other = np.where(same_name, np.inf, squared_distances(plain, plain)).min(axis=1)
    swapped = mirror_to_other < SWAPPED * np.minimum(mirror_to_own, plain_to_other)
    mostly_swapped = 2 * np.bincount(labels, swapped) > np.bincount(labels)
    return np.asarray(~mostly_swapped[labels])
