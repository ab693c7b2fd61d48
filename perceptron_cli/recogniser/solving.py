"""Solve for linear name units: choose the layer, add views, and leave examples out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, to_patterns
from perceptron_cli.core.ridge import solve_ridge, spare
from perceptron_cli.inputs.groups import Groups, ranks, sample_rows
from perceptron_cli.layers.choice import Sample, tried
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.model.settings import Settings
from perceptron_cli.model.targets import name_weights
from perceptron_cli.recogniser.augmentation import scarce, view_distance, views_of
from perceptron_cli.recogniser.held_out import LeftOut
from perceptron_cli.recogniser.novelty import Familiarity, bounds_for

TRIAL_EXAMPLES = (600, 5000)  # on which layers are tried, and tried again after a close result
PROBE_EXAMPLES = 1500  # about so many are left out in turn, or four times as many rows of a table
VIEW_RIDGE = 0.05  # of the features' variance, at least: views are too alike to fit exactly
PROTOTYPES = 2000  # about so many examples are kept for "unknown"


class Choice(NamedTuple):
    layer: FixedLayer
    ridge: float
    inputs: Array
    features: Features  # of all the inputs
    loss: float
    mistakes: float  # the share of left-out examples that it named wrongly


def choose(
    layers: Sequence[FixedLayer], inputs: Array, groups: Groups, settings: Settings
) -> Choice:
    """Return the layer and ridge with the least loss on examples that are left out."""
    labels, rng = groups.labels, np.random.default_rng([settings.seed, 1])
    side = min(len(inputs), max(layer.units for layer in layers))
    limits.check(side, limits.UNITS, "inputs to each unit for so many examples", "Try --size.")
    for size in TRIAL_EXAMPLES:
        rows = sample_rows(labels, size, rng)
        weights = name_weights(labels[rows], settings.balance)
        best, *close = tried(layers, Sample(inputs[rows], labels[rows], groups.of(rows), weights))
        layers = [layer for layer in layers if layer in [trial.layer for trial in (best, *close)]]
        if not close or len(inputs) < 4 * size or inputs.ndim > 2:
            break
    ridge = best.ridge * (len(rows) / len(inputs)) ** 0.5  # more examples need less restraint
    features = (
        Features.of(best.features) if len(rows) == len(inputs) else best.layer.features(inputs)
    )
    return Choice(best.layer, ridge, inputs, features, best.loss, best.mistakes)


class Solution:
    """Linear units for the names, by ridge regression on the examples and their views."""

    def __init__(
        self, choice: Choice, groups: Groups, settings: Settings, listener: Listener
    ) -> None:
        self.layer, self.ridge, self.inputs, self.features = choice[:4]
        self.counts = np.bincount(groups.labels)
        self.rng, count = np.random.default_rng([settings.seed, 2]), len(groups.labels)
        self.shows = np.arange(count)  # the example that each row of `features` is, or is a view of
        if self.layer.recognises and len(rows := scarce(groups.labels)):
            self._add_views(rows, groups.labels[rows])
        self.labels = groups.labels[self.shows]
        self.ridge = self.ridge if settings.ridge is None else settings.ridge

        size = PROBE_EXAMPLES * (4 if self.inputs.ndim == 2 else 1)
        examples = groups.whole(sample_rows(groups.labels, size, self.rng), 2 * size, self.rng)
        self.rows = np.flatnonzero(np.isin(self.shows, examples))  # those that are probed
        self.groups = groups.found[self.shows]
        # A name weighs as its examples do. Views add to that only where it is far behind.
        sizes, behind = np.bincount(self.labels), self.counts.max() / 4
        totals = 1 if settings.balance else np.maximum(self.counts, np.minimum(sizes, behind))
        weights = (totals / sizes)[self.labels]
        self.scorer, self.probe = solve_ridge(
            self.features, self.labels, weights, self.ridge, self.rows, listener
        )

        # A row whose group is unknown was not sampled, and is in no sampled row's group.
        spares = spare(
            groups.labels, np.where(groups.found < 0, count + np.arange(count), groups.found)
        )
        self.lone = np.bincount(groups.labels, spares) == 0
        self.tried = self.rows[self.rows < count][spares[examples]]
        scores = self.probe.left_out(self.groups[self.rows])[: len(examples)][spares[examples]]
        self.left_out = LeftOut(scores, self.labels[self.tried])

    def _add_views(self, rows: Array, labels: Array) -> None:
        own = self.features[rows]
        views, shown = views_of(self.inputs[rows], labels, self.layer, own)
        self.features = self.features.joined(views, self.layer.run)
        self.shows = np.concatenate([self.shows, rows[shown]])
        variance = to_patterns(self.features.sample(300), np.float32).var(axis=0).mean()
        self.ridge = max(self.ridge, VIEW_RIDGE * float(variance))

    def familiarity(self) -> tuple[Familiarity, float | None, float | None]:
        """Return the rule for "unknown", and the shares of known refused and strangers named."""
        count = self.counts.sum()
        places = ranks(self.labels[:count], self.rng.permutation(count))
        quota = max(1, int(np.searchsorted(np.cumsum(np.bincount(places)), PROTOTYPES, "right")))
        kept = np.flatnonzero(places[self.shows] < quota)
        rule = Familiarity.holding(self.scorer, self.features[kept], self.labels[kept])

        scores, labels = self.left_out
        barred = self.groups[self.tried, None] == self.groups[kept]
        best = scores.argmax(axis=1)
        known = (
            rule.doubts(self.features[self.tried], best, scores.max(axis=1), barred)
            if len(best)
            else np.zeros((2, 0))
        )
        rows, others, top = self._strangers()
        strangers = rule.doubts(self.features[rows], others, top) if len(rows) else np.zeros((2, 0))
        bounds = bounds_for(
            self.counts, view_distance(self.inputs, self.layer), strangers, known, labels
        )

        rule, refused, named = rule._replace(bounds=bounds), None, None
        if len(best) and not self.lone.any():
            refused = float(
                np.average(rule.beyond(known, best) > 1, weights=self.left_out.weights(self.counts))
            )
        if len(self.counts) > 2 and len(rows):  # of two names, one left out leaves no choice
            named = (float((rule.beyond(strangers, others) <= 1).sum()) + 0.5) / (len(rows) + 1)
        return rule, refused, named

    def _strangers(self) -> tuple[Array, Array, Array]:
        """Leave out each name in turn. Return the rows, and their best names and scores."""
        rows, probe, labels = self.rows, self.probe, self.labels[self.rows]
        names = np.arange(len(self.counts))
        if (np.bincount(labels)[labels] < np.bincount(self.labels)[labels]).any():
            # Only a whole name can be left out, so units are solved for a sample alone.
            rows = rows[sample_rows(labels, TRIAL_EXAMPLES[0], self.rng)]
            names, labels = np.unique(self.labels[rows], return_inverse=True)
            sample, every = Features.of(self.features[rows]), np.arange(len(rows))
            probe = solve_ridge(sample, labels, np.ones(len(rows)), self.ridge, every, SILENT)[1]
        if len(names) < 2:
            return rows[:0], rows[:0], rows[:0]
        scores, examples = probe.left_out(labels), rows < self.counts.sum()
        scores[np.arange(len(labels)), labels] = -np.inf
        return rows[examples], names[scores[examples].argmax(axis=1)], scores[examples].max(axis=1)
