"""When a model says "unknown". The bounds come from the stored examples alone."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array, squared_lengths, to_patterns
from perceptron_cli.core.ridge import Probe
from perceptron_cli.models.answers import Answers

STRANGERS_NAMED = 0.03
KNOWN_REFUSED = 0.05


class Familiarity(NamedTuple):
    """A cue is known if score >= threshold * distance and distance <= reach, for its best name."""

    scorer: Layer  # linear units for the names, on the fixed layer's features
    centres: Array  # (C, F): each name's mean features, from which the distance is taken
    threshold: float
    reach: float

    def knows(self, features: Array, best: Array) -> Array:
        """Mark the cues that are close enough to their best name to be given it."""
        patterns = to_patterns(features, np.float32)
        scores = self.scorer.fields(patterns)[np.arange(len(best)), best]
        distances = _distances(patterns, self.centres[best])
        return np.asarray((scores >= self.threshold * distances) & (distances <= self.reach))


def overruled(answers: Answers, guess: bool, threshold: float | None) -> Answers:
    """Put the user's own rule in the place of the model's, if there is one."""
    if threshold is not None:
        return answers._replace(known=answers.scores.max(axis=1) >= threshold)
    return answers._replace(known=answers.known | guess)


def calibrate(scorer: Layer, probe: Probe, counts: Array) -> Familiarity:
    """Set the bounds. An example left out acts as a new one, and a name left out as a stranger."""
    labels, sizes = probe.labels, counts[probe.labels]
    spare = sizes > 1
    # Leaving one of n examples out moves the centre away from it by a factor n / (n - 1).
    own = _distances(probe.features, probe.centres[labels]) * sizes / np.maximum(sizes - 1, 1)
    own_ratios = probe.left_out()[np.arange(len(labels)), labels][spare] / own[spare]

    whole = (np.bincount(labels, minlength=len(counts)) == counts) & (len(counts) > 1)
    ratios, distances = [], []
    for name in np.flatnonzero(whole):
        rows = np.flatnonzero(labels == name)
        scores = probe.left_out_together(rows)
        scores[:, name] = -np.inf
        distances.append(_distances(probe.features[rows], probe.centres[scores.argmax(axis=1)]))
        ratios.append(scores.max(axis=1) / distances[-1])

    threshold = _threshold(own_ratios, np.concatenate([[], *ratios]), len(counts) / counts.sum())
    reach = 1.25 * own.max() if spare.any() else max((d.max() for d in distances), default=1e-3)
    return Familiarity(scorer, probe.centres, threshold, float(reach))


def _threshold(known: Array, strangers: Array, share_left_out: float) -> float:
    """Return a bound that few strangers pass, unless that would refuse too many known cues."""
    low = max(0, _quantile(known, KNOWN_REFUSED)) if len(known) else 0.0
    if not len(strangers):
        return low * (1 - min(share_left_out, 0.1))
    # Few strangers say little, so the bound is then raised. In a clear gap, it takes the middle.
    bound = max(0, _quantile(strangers, 1 - STRANGERS_NAMED)) * (1 + 1 / len(strangers))
    bound = max(bound, math.sqrt(bound * low))
    if not len(known):
        return bound
    # Where each name has few examples, leaving one out costs much, so more may fall short.
    return min(bound, _quantile(known, max(KNOWN_REFUSED, share_left_out)))


def _distances(rows: Array, centres: Array) -> Array:
    return np.asarray(np.sqrt(squared_lengths(rows - centres)) + 1e-9)


def _quantile(values: Array, share: float) -> float:
    return float(np.interp(share, np.linspace(0, 1, len(values)), np.sort(values)))
