"""Novelty detection: is a cue near enough to the stored pictures to be given a name?

A cue has two measures, and is known if both are within the limits of its best name:

- Its *distance* is that from its features to the nearest stored picture of that name.
- Its *doubt* is the distance divided by that name's share of all the squared scores. So a cue that
  is torn between several names must be nearer than one that is not.

`recogniser/novelty_limits.py` sets the limits.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import (
    Array,
    distinct,
    flat,
    squared_distances,
    squared_lengths,
    to_grey,
    to_patterns,
)

NO_LIMIT = 1e30  # A model file cannot hold infinity.


class Prototypes(NamedTuple):
    """The features of some stored pictures, rounded to 256 levels to keep the model small."""

    levels: Array  # (P, F). The features are offset + gain * the pattern of each row.
    labels: Array  # (P,)
    offset: float = 0.0
    gain: float = 1.0

    @classmethod
    def of(cls, features: Array, labels: Array) -> "Prototypes":
        if features.dtype == np.uint8:  # With no fixed layer, they are the pictures themselves.
            return cls(flat(features), labels)
        low, high = float(features.min()), float(features.max())
        offset = (low + high) / 2
        gain = (high - low) / 2 or 1.0
        return cls(to_grey((features - offset) / gain), labels, offset, gain)

    def distances(self, features: Array, names: Array, excluded: Array | None = None) -> Array:
        """Return each row's distance from the nearest prototype of its entry in `names`.

        `excluded` (rows, P) marks prototypes that a row must not be compared with.
        """
        squares = np.empty(len(names))
        for name in distinct(names):
            rows = np.flatnonzero(names == name)
            own = np.flatnonzero(self.labels == name)
            stored = self.offset + self.gain * to_patterns(self.levels[own], np.float32)
            between = squared_distances(to_patterns(features[rows], np.float32), stored)
            if excluded is not None:
                between[excluded[np.ix_(rows, own)]] = NO_LIMIT
            squares[rows] = between.min(axis=1)
        return np.sqrt(squares)


@dataclass(eq=False, repr=False, kw_only=True)
class NoveltyDetector:
    kind: ClassVar[str] = "share of squares"  # its name in the model file

    scorer: Layer  # linear units for the names, on the fixed layer's features
    prototypes: Prototypes
    distance_limits: Array  # (C,)
    doubt_limits: Array  # (C,)

    @staticmethod
    def doubts(distances: Array, scores: Array, best: Array) -> Array:
        """Return the doubt of each cue, given all its scores (P, C) and its best name."""
        own_scores = np.maximum(scores[np.arange(len(best)), best], 1e-6)
        return np.asarray(distances * np.maximum(squared_lengths(scores) / own_scores**2, 1))

    def novelty(self, features: Array, best: Array) -> Array:
        """Return how far each cue goes towards its limits. It is known up to a novelty of 1."""
        distances = self.prototypes.distances(features, best)
        doubts = self.doubts(distances, self.scorer.fields(features), best)
        return self.relative_to_limits(distances, doubts, best)

    def relative_to_limits(self, distances: Array, doubts: Array, best: Array) -> Array:
        by_distance = distances / np.maximum(self.distance_limits[best], 1e-9)
        by_doubt = doubts / np.maximum(self.doubt_limits[best], 1e-9)
        return np.asarray(np.maximum(by_distance, by_doubt))
