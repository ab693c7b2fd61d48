"""Set the limits beyond which a cue is "unknown". `model/novelty.py` defines what is limited.

There are no real strangers to learn from, so the limits rest on three other things:

1. A prior: how far a small crop moves a picture, or a pretrained layer's fixed `match_distance`.
2. Stand-in strangers: each name's examples, scored by a fit without that name.
3. Known cues: each example, scored by a fit without its group.

The first two give strict limits for all names. The third adapts those of a name that has enough
examples to show how much it varies.
"""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, even_sample, squared_lengths, to_patterns
from perceptron_cli.core.pixels import resized
from perceptron_cli.core.ridge import RidgeProblem, solve_ridge
from perceptron_cli.inputs.labels import one_hot, ranks_within_name, stratified_sample
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.model.novelty import NO_LIMIT, NoveltyDetector, Prototypes
from perceptron_cli.recogniser.augmentation import SLIGHT_CROPS, SMALL_SET
from perceptron_cli.recogniser.linear import LinearFit
from perceptron_cli.recogniser.selection import Trial
from perceptron_cli.recogniser.task import TRIAL_EXAMPLES, Step, Task

MOST_PROTOTYPES = 2000  # The model keeps the features of about so many examples.

CROP_MARGIN = 1.1  # A new photo differs from a stored one a little more than a crop does.
# The prior is also at most this multiple of the largest distance of a known cue.
KNOWN_MARGIN = 1.3

STRANGER_QUANTILE = 0.05  # The limit on doubt starts from this quantile of the stand-ins' doubt.
# The more names there are, the likelier it is that a real stranger is the double of one. So the
# limit is that quantile times the number of names to this power, which is 0.66 for 30 names.
STRANGER_EXPONENT = -0.12
TRUSTED_NAMES = 10  # With so many names, the stand-in strangers count as much as the prior.
# A pretrained layer's prior already refuses most strangers. With up to two examples a name, its
# limit on doubt is this lenient multiple of the quantile. That refuses only torn cues.
PRETRAINED_MARGIN = 1.2

KNOWN_REFUSED = 0.03  # This share of the cues of a name with many examples is refused for doubt,
TOO_DISTANT = 0.045  # and this share, mostly the same cues, for distance.
# A held-out example lies further from its name than a new cue, since the name has one picture
# fewer. So a further share may be refused: this over the count squared, or 22% for 5 examples.
FEW_EXAMPLES_EXTRA = 5.5
MANY_EXAMPLES = 8  # From so many, a name's own distances set a limit.


class NoveltyFit(NamedTuple):
    """A detector, and its expected error rates where the examples can tell them."""

    detector: NoveltyDetector | None
    known_refused: float | None
    strangers_named: float | None


NO_NOVELTY_FIT = NoveltyFit(None, None, None)


class Cues(NamedTuple):
    """Some examples in the role of cues, as the detector would measure them."""

    labels: Array
    best: Array
    distances: Array
    doubts: Array

    def novelty(self, detector: NoveltyDetector) -> Array:
        return detector.relative_to_limits(self.distances, self.doubts, self.best)


NO_CUES = Cues(np.zeros(0, int), np.zeros(0, int), np.zeros(0), np.zeros(0))


class Limits(NamedTuple):
    distance: float
    doubt: float


def fit_novelty_detector(linear: LinearFit, task: Task) -> NoveltyFit:
    rng = task.rng(Step.NOVELTY)
    prototype_rows = _prototype_rows(linear, rng)
    rows = linear.rows
    prototypes = Prototypes.of(rows.features[prototype_rows], rows.labels[prototype_rows])
    known = _known_cues(linear, prototypes, prototype_rows)
    strangers = _stand_in_strangers(linear, prototypes, rng)

    strict = _strict_limits(linear.trial, known, strangers, task.counts)
    by_count = {count: _for_count(strict, count, known, task.counts) for count in set(task.counts)}
    distance_limits, doubt_limits = np.array([by_count[count] for count in task.counts]).T
    detector = NoveltyDetector(
        scorer=linear.solution.layer,
        prototypes=prototypes,
        distance_limits=distance_limits,
        doubt_limits=doubt_limits,
    )

    refused = named = None
    if len(known.labels) and not linear.untestable_names.any():
        weights = linear.held_out.weights(task.counts)
        refused = float(np.average(known.novelty(detector) > 1, weights=weights))
    if len(strangers.labels) and len(task.counts) > 2:  # Of two names, the other always wins.
        named = smoothed_share(strangers.novelty(detector) <= 1)
    return NoveltyFit(detector, refused, named)


def _strict_limits(trial: Trial, known: Cues, strangers: Cues, counts: Array) -> Limits:
    """Return the limits that the prior and the stand-in strangers give."""
    match_distance = trial.layer.match_distance()
    prior = match_distance or CROP_MARGIN * crop_distance(trial.inputs, trial.layer)
    if len(known.labels) > 2:
        prior = min(prior, KNOWN_MARGIN * known.distances.max())
    if not len(strangers.labels):
        return Limits(prior, NO_LIMIT)
    near_stranger = quantile(strangers.doubts, STRANGER_QUANTILE)
    names = len(counts)
    below_strangers = near_stranger * names**STRANGER_EXPONENT
    if match_distance:
        lenient = PRETRAINED_MARGIN * near_stranger
        return Limits(prior, below_strangers if counts.max() > 2 else lenient)
    trust = names**2 / (names**2 + TRUSTED_NAMES**2)
    weighted_geometric_mean = prior ** (1 - trust) * near_stranger**trust
    return Limits(NO_LIMIT, min(below_strangers, weighted_geometric_mean))


def _for_count(strict: Limits, count: int, known: Cues, counts: Array) -> Limits:
    """Return the limits for a name with `count` examples, so that its own cues are admitted."""
    # One name has few held-out examples, so all the names with about as many are pooled.
    pooled = (count / 2 <= counts[known.labels]) & (counts[known.labels] <= 2 * count)
    if not pooled.any():
        return strict
    # A pool of n examples can place a quantile only to within half of 1 / n.
    refused = KNOWN_REFUSED + FEW_EXAMPLES_EXTRA / count**2 + 0.5 / pooled.sum()
    if refused >= 1:
        return strict
    doubt = max(strict.doubt, quantile(known.doubts[pooled], 1 - refused))
    distance = max(strict.distance, quantile(known.distances[pooled], 1 - refused))
    if count >= MANY_EXAMPLES:
        # A few odd examples raise the limit on doubt, which would let in cues that are like none.
        # Doubt is never below distance, so either strict limit is also a limit on distance.
        distance = max(min(strict), quantile(known.distances[pooled], 1 - TOO_DISTANT))
    return Limits(distance, doubt)


def _prototype_rows(linear: LinearFit, rng: "np.random.Generator") -> Array:
    """Choose the same number of examples of every name, at most, with their augmented copies."""
    labels = linear.task.labels
    ranks = ranks_within_name(labels, rng.permutation(len(labels)))
    totals = np.cumsum(np.bincount(ranks))  # for a quota of 1, 2, 3 and so on
    quota = max(1, int(np.searchsorted(totals, MOST_PROTOTYPES, "right")))
    return np.flatnonzero(ranks[linear.rows.sources] < quota)


def _known_cues(linear: LinearFit, prototypes: Prototypes, prototype_rows: Array) -> Cues:
    rows, labels, scores = linear.held_out
    if not len(rows):
        return NO_CUES
    groups = linear.task.groups.found_so_far()
    own_group = groups[rows, None] == groups[linear.rows.sources[prototype_rows]]
    best = scores.argmax(axis=1)
    distances = prototypes.distances(linear.rows.features[rows], best, excluded=own_group)
    return Cues(labels, best, distances, NoveltyDetector.doubts(distances, scores, best))


def _stand_in_strangers(
    linear: LinearFit, prototypes: Prototypes, rng: "np.random.Generator"
) -> Cues:
    features, _, all_labels = linear.rows
    rows = linear.validated
    names = np.arange(len(linear.task.counts))
    labels = all_labels[rows]
    leave_out = linear.solution.leave_out
    if (np.bincount(labels)[labels] < np.bincount(all_labels)[labels]).any():
        # Only a part of some name was validated, and a name must be left out whole. So the
        # strangers come from a small fit of their own.
        rows = rows[stratified_sample(labels, TRIAL_EXAMPLES, rng)]
        names, labels = np.unique(all_labels[rows], return_inverse=True)
        targets = one_hot(labels, len(names))
        problem = RidgeProblem(Features.of(features[rows]), targets, np.ones(len(rows)))
        leave_out = solve_ridge(problem, linear.ridge, np.arange(len(rows))).leave_out
    if len(names) < 2:
        return NO_CUES

    is_example = rows < len(linear.task.labels)  # Augmented copies are not used as cues.
    scores = leave_out.held_out(groups=labels)[is_example]
    rows, labels = rows[is_example], labels[is_example]
    best = np.where(one_hot(labels, len(names)), -np.inf, scores).argmax(axis=1)
    distances = prototypes.distances(features[rows], names[best])
    doubts = NoveltyDetector.doubts(distances, scores, best)
    return Cues(names[labels], names[best], distances, doubts)


def crop_distance(pictures: Array, layer: FixedLayer) -> float:
    """Return how far a small crop typically moves a picture's features."""
    sample_size = 24 if len(pictures) <= SMALL_SET else 6  # In a large set, it matters little.
    sample = even_sample(pictures, sample_size)
    whole = to_patterns(layer.run(sample), np.float32)
    crops = np.concatenate([resized(sample, sample.shape[1:], box) for box in SLIGHT_CROPS.crops])
    moves = to_patterns(layer.run(crops), np.float32) - np.tile(whole, (len(SLIGHT_CROPS.crops), 1))
    return float(np.sqrt(squared_lengths(moves)).mean())


def smoothed_share(flags: Array) -> float:
    """Return the share that are true, with half a case added: a few trials cannot prove 0%."""
    return (int(flags.sum()) + 0.5) / (len(flags) + 1)


def quantile(values: Array, share: float) -> float:
    """Do as np.quantile, whose imports take longer than a small `store` takes to solve."""
    return float(np.interp(share, np.linspace(0, 1, len(values)), np.sort(values)))
