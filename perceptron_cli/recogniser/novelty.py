"""When a model says "unknown": one rule, whose bounds come from the stored pictures alone.

A cue's doubt is its distance from the nearest stored picture or view of its best name, over the
square root of that name's score. The cue is known if its doubt is within the name's bound. Where a
name has enough examples, the distance must also be one that they reach themselves.
"""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array, distinct, squared_distances, to_grey, to_patterns
from perceptron_cli.model.answers import Answers

VIEW_BOUND = 1.1  # times the distance to a picture's own crops: the bound, with no other evidence
KNOWN_BOUND = 1.3  # ...or times the largest doubt of an example left out, if that is less
STRANGERS_NAMED = 0.025  # the share at which the other names set their bound
TELLING_NAMES = 10  # with so many names, that bound counts as much as the views' does
KNOWN_REFUSED = 0.03  # of a name with many examples, for their doubt
TOO_FAR = 0.045  # ...and, mostly the same ones, for their distance
ENOUGH = 8  # examples of a name, to trust a gap between them and strangers
MANY = 100  # left-out examples, from which a name is judged on its own


class Familiarity(NamedTuple):
    scorer: Layer  # linear units for the names, on the fixed layer's features
    prototypes: Array  # (P, F): stored features are offset + gain * the pattern of each row
    owners: Array  # (P,): the name of each
    bounds: Array  # (2, C): on the distance, and on the doubt
    offset: float = 0.0
    gain: float = 1.0
    power: float = 0.5  # of the score. This and `ceiling` differ in models of format version 1
    ceiling: float = 1.0  # a score above it is no further sign of a name

    @classmethod
    def holding(cls, scorer: Layer, features: Array, owners: Array) -> "Familiarity":
        """Return one with no bounds yet, which keeps these features in 256 levels."""
        if features.dtype == np.uint8:
            return cls(scorer, features.reshape(len(owners), -1), owners, np.zeros(0))
        low, high = float(features.min()), float(features.max())
        offset, gain = (low + high) / 2, (high - low) / 2 or 1.0
        return cls(scorer, to_grey((features - offset) / gain), owners, np.zeros(0), offset, gain)

    def doubts(
        self, features: Array, best: Array, scores: Array, barred: Array | None = None
    ) -> Array:
        """Return distances and doubts, (2, cues). `barred` marks prototypes that a cue skips."""
        squares = np.empty(len(best))
        for name in distinct(best):
            rows, own = np.flatnonzero(best == name), np.flatnonzero(self.owners == name)
            stored = self.offset + self.gain * to_patterns(self.prototypes[own], np.float32)
            between = squared_distances(to_patterns(features[rows], np.float32), stored)
            if barred is not None:
                between[barred[np.ix_(rows, own)]] = 1e30
            squares[rows] = between.min(axis=1)
        distances, shares = np.sqrt(squares), np.clip(scores, 1e-12, self.ceiling) ** self.power
        return np.array([distances, distances / shares])

    def strangeness(self, features: Array, best: Array) -> Array:
        """Return each cue's doubt as a multiple of its best name's bound. Up to 1 is known."""
        scores = self.scorer.fields(features)[np.arange(len(best)), best]
        return self.beyond(self.doubts(features, best, scores), best)

    def beyond(self, doubts: Array, best: Array) -> Array:
        return np.asarray((doubts / np.maximum(self.bounds[:, best], 1e-9)).max(axis=0))


def bounds_for(
    counts: Array, view_distance: float, strangers: Array, known: Array, labels: Array
) -> Array:
    """Return each name's bounds, from the `doubts` of names left out and of examples left out.

    The views set a strict bound. It moves towards the one that few `strangers` pass as there are
    more names, and rises to admit a name's `known` examples as there are more of those.
    """
    bound, passed = VIEW_BOUND * view_distance, 0.0
    if len(labels) > 2:  # pictures of a name may differ by much less than crops do
        bound = min(bound, KNOWN_BOUND * known[1].max())
    if strangers.size:
        passed = _quantile(strangers[1], STRANGERS_NAMED)
        trust = 1 / (1 + (TELLING_NAMES / len(counts)) ** 2)
        # The next stranger may well be nearer than any of a few were, so those leave a margin.
        bound = min(passed * (1 - 1 / (len(counts) + 3)), bound ** (1 - trust) * passed**trust)
    bounds = np.full((2, len(counts)), bound)
    for name, count in enumerate(counts.tolist()):
        # A name with few examples of its own is judged with the names that have about as many.
        alike = (counts[labels] <= 2 * count) & (2 * counts[labels] >= count)
        doubts = known[1, labels == name if (labels == name).sum() >= MANY else alike]
        # Left out, one of few examples is far stranger than a new picture would be.
        refused = KNOWN_REFUSED + 5 / count**2 + 0.5 / max(len(doubts), 1e-9)
        if refused >= 1:
            continue
        bounds[:, name] = max(bound, _quantile(doubts, 1 - refused))
        if count >= ENOUGH and passed > doubts.max():  # a clear gap up to the strangers is split
            gap = min(KNOWN_BOUND * doubts.max(), (doubts.max() * passed) ** 0.5)
            bounds[:, name] = max(bounds[1, name], gap)
        elif count >= ENOUGH:  # a few odd examples raise the bound, and let in what is like none
            bounds[0, name] = max(bound, _quantile(known[0, alike], 1 - TOO_FAR))
    return bounds


def overruled(answers: Answers, guess: bool, threshold: float | None) -> Answers:
    """Put the user's own rule in the place of the model's, if there is one."""
    if threshold is not None:
        return answers._replace(known=answers.scores.max(axis=1) >= threshold)
    return answers._replace(known=answers.known | guess)


def _quantile(values: Array, share: float) -> float:
    """As np.quantile, which takes longer to import than a small `store` takes to solve."""
    return float(np.interp(share, np.linspace(0, 1, len(values)), np.sort(values)))
