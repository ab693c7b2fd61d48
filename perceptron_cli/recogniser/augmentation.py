"""Views: small crops and mirror images, which show a few pictures as they might have been."""

import numpy as np

from perceptron_cli.core.marks import are_glyphs
from perceptron_cli.core.patterns import Array, squared_distances, squared_lengths, to_patterns
from perceptron_cli.core.pixels import Box, resized
from perceptron_cli.layers.layer import FixedLayer

CUT = 0.1  # of the picture, from all its sides and from each in turn
CROPS: list[Box] = [
    (CUT, CUT, 1 - CUT, 1 - CUT),
    (CUT, 0, 1, 1),
    (0, 0, 1 - CUT, 1),
    (0, CUT, 1, 1),
    (0, 0, 1, 1 - CUT),
]
SWAPPED = 0.6  # a mirror image so much nearer to another name, in squares, has become that name
SMALL_SET = 160  # examples, all of which get views. Beyond it, the time outweighs the gain
FEW = 4  # examples of a name, which get views in a set of any size
MOST_VIEWS = 1800  # in all, which keeps the equations small


def views_of(
    pictures: Array, labels: Array, layer: FixedLayer, features: Array
) -> tuple[Array, Array]:
    """Return views of the pictures, whose `features` are known, and the row that each shows."""
    mirrored = _may_mirror(pictures, labels, layer, features)
    every, flips = np.arange(len(pictures)), (1, -1)[: 1 + mirrored.any()]
    kinds = [(box, flip) for box in [(0, 0, 1, 1), *CROPS] for flip in flips][1:]
    views, shown = [], []
    for box, flip in kinds[: MOST_VIEWS // len(pictures)]:
        shown.append(every if flip == 1 else every[mirrored])
        views.append(resized(pictures[shown[-1]], pictures.shape[1:], box)[:, :, ::flip])
    return np.concatenate(views), np.concatenate(shown)


def scarce(labels: Array) -> Array:
    """Return the rows that get views: those of names with few examples, or far fewer."""
    counts = np.bincount(labels)
    # Where most names have enough, one that is a picture short of them is no worse off.
    usual = np.sort(counts)[len(counts) // 2]
    most = max(FEW if usual <= FEW else min(FEW, usual // 2), min(20, counts.max() // 4))
    few = (counts <= most) | (len(labels) <= SMALL_SET)
    rows = np.flatnonzero(few[labels])
    return rows if len(rows) <= MOST_VIEWS else rows[:0]


def view_distance(pictures: Array, layer: FixedLayer) -> float:
    """Return how far a small crop typically moves a picture's features."""
    if layer.view_distance:
        return layer.view_distance
    pictures = pictures[:: len(pictures) // (24 if len(pictures) <= SMALL_SET else 6) + 1]
    crops = np.concatenate([resized(pictures, pictures.shape[1:], box) for box in CROPS])
    whole, cut = (to_patterns(layer.run(some), np.float32) for some in (pictures, crops))
    return float(np.sqrt(squared_lengths(cut - np.tile(whole, (len(CROPS), 1)))).mean())


def _may_mirror(pictures: Array, labels: Array, layer: FixedLayer, features: Array) -> Array:
    """Mark the pictures to mirror: no marks, and no name that a mirror makes into another."""
    if are_glyphs(pictures):
        return np.zeros(len(pictures), bool)
    plain, mirrored = (
        to_patterns(x, np.float32) for x in (features, layer.run(pictures[:, :, ::-1]))
    )
    same = labels[:, None] == labels
    after, before = squared_distances(mirrored, plain), squared_distances(plain, plain)
    to_own, to_other, nearest = (
        np.where(among, squares, np.inf).min(axis=1)
        for squares, among in ((after, same), (after, ~same), (before, ~same))
    )
    swapped = np.bincount(labels, to_other < SWAPPED * np.minimum(to_own, nearest))
    return np.asarray(2 * swapped <= np.bincount(labels))[labels]
