"""Linear units for the names, by ridge regression on all the examples and their augmented copies.

These are the output units of `store`. They also set "unknown", whatever the rule.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.ridge import RidgeFit, RidgeProblem, solve_ridge
from perceptron_cli.inputs.dataset import Album
from perceptron_cli.inputs.groups import has_other_example
from perceptron_cli.inputs.labels import balancing_weights, one_hot, stratified_sample
from perceptron_cli.layers.patches import MANY_PICTURES, PatchLayer
from perceptron_cli.recogniser.augmentation import (
    CROPS,
    SLIGHT_CROPS,
    Augmentation,
    keeps_name_in_mirror,
    rows_to_augment,
)
from perceptron_cli.recogniser.held_out import HeldOut
from perceptron_cli.recogniser.selection import Trial, hinge_loss
from perceptron_cli.recogniser.task import Step, Task

# About so many examples are held out in turn. Pictures have more features, so each costs more.
VALIDATED_PICTURES = 1500
VALIDATED_ROWS = 3000
# Refining keeps the validated examples back, which a name can spare only if it has so many.
FEWEST_OF_A_NAME = 200
MOST_REFINED_FEATURES = 2**30  # They are held in memory, at a byte each.


class Rows(NamedTuple):
    """The rows of the regression: first the examples, and then their augmented copies."""

    features: Features
    sources: Array  # the example that each row is, or is a copy of
    labels: Array


def fit_linear(finalists: Sequence[Trial], task: Task) -> "LinearFit":
    """Fit each finalist to all the examples, and return the fit with the least held-out loss."""
    fits = [_with_best_crops(trial, task) for trial in finalists]
    if len(fits) == 1:  # It may never need to be solved.
        return fits[0]
    return min(fits, key=lambda fit: fit.loss)


def _with_best_crops(trial: Trial, task: Task) -> "LinearFit":
    """Return the fit with the candidate's crops, or with slighter ones if those do better.

    Candidates are scored without crops. If the crops then raise the held-out loss, the place
    of things in the picture probably matters.
    """
    augmentation = trial.candidate.augmentation
    fit = LinearFit(trial, task, augmentation)
    if augmentation.crops != CROPS.crops or not task.can_compare:
        return fit
    if fit.loss <= trial.score.loss:
        return fit
    gentler = LinearFit(trial, task, replace(augmentation, crops=SLIGHT_CROPS.crops))
    return gentler if gentler.loss < fit.loss else fit


class LinearFit:
    """Nothing is computed until it is asked for, since `train` may need none of it."""

    def __init__(self, trial: Trial, task: Task, augmentation: Augmentation) -> None:
        self.trial = trial
        self.task = task
        self.augmentation = augmentation

    @cached_property
    def ridge(self) -> float:
        asked = self.task.settings.ridge
        return self.trial.ridge if asked is None else asked

    @cached_property
    def rows(self) -> Rows:
        trial, labels = self.trial, self.task.labels
        augmentation = self.augmentation
        examples = np.arange(len(labels))
        if not augmentation.crops:
            return Rows(trial.features, examples, labels)
        chosen = rows_to_augment(labels)
        pictures = trial.inputs[chosen]
        may_mirror = np.ones(len(chosen), bool)
        if augmentation.mirrors and not self.task.can_compare:
            # Held-out error could not show whether mirror images do harm, so each name is checked.
            features = trial.features[chosen]
            may_mirror = keeps_name_in_mirror(pictures, labels[chosen], trial.layer, features)
        copies, originals = augmentation.copies(pictures, may_mirror)
        sources = np.concatenate([examples, chosen[originals]])
        return Rows(trial.features.extended(copies, trial.layer.run), sources, labels[sources])

    @cached_property
    def validated(self) -> Array:
        """The rows that can be held out: a sample of whole groups, with their augmented copies."""
        task = self.task
        rng = task.rng(Step.VALIDATION)
        size = VALIDATED_PICTURES if task.has_pictures else VALIDATED_ROWS
        examples = task.groups.completed(stratified_sample(task.labels, size, rng), 2 * size, rng)
        return np.flatnonzero(np.isin(self.rows.sources, examples))

    @cached_property
    def solution(self) -> RidgeFit:
        features, _, labels = self.rows
        problem = RidgeProblem(features, one_hot(labels, len(self.task.counts)), self._weights())
        if self.is_refined:
            from perceptron_cli.core.hinge import solve_hinge

            return solve_hinge(problem, self.ridge, self.validated, self.task.listener)
        return solve_ridge(problem, self.ridge, self.validated, self.task.listener)

    @cached_property
    def held_out(self) -> HeldOut:
        """The scores of the validated examples, each from a fit without its group."""
        validated = self.validated  # Choosing these rows searches for their groups.
        groups = self.task.groups.found_so_far()
        scores = self.solution.leave_out.held_out(groups[self.rows.sources[validated]])
        testable = np.flatnonzero(has_other_example(self.task.labels, groups))
        faces = self.task.examples.faces
        if faces and self.task.names_are_people:  # Photos with no face all have the same features.
            testable = testable[faces.found[testable]]
        tested = np.isin(validated, testable)
        rows = validated[tested]
        return HeldOut(rows, self.task.labels[rows], scores[tested])

    @property
    def loss(self) -> float:
        """The held-out loss, as selection measures it."""
        _, labels, scores = self.held_out
        return hinge_loss(scores, labels, self.task) if len(labels) else 0.0

    @property
    def untestable_names(self) -> Array:
        """Mark the names whose examples are all one group, and so are likely to be missed."""
        if self.task.names_are_people:  # One photo of a person does nearly as well as several.
            return np.zeros(len(self.task.counts), bool)
        testable = has_other_example(self.task.labels, self.task.groups.found_so_far())
        return np.asarray(np.bincount(self.task.labels, testable) == 0)

    @property
    def is_refined(self) -> bool:
        """Whether the least-squares weights are refined for the hinge loss, as for many pictures.

        An album's are not, because its limits for "unknown" suit least-squares scores.
        """
        task, features = self.task, self.rows.features
        if task.settings.ridge is not None or isinstance(task.examples, Album):
            return False
        fits_in_memory = len(features) * features.width <= MOST_REFINED_FEATURES
        is_large = len(task.labels) >= MANY_PICTURES and task.counts.min() >= FEWEST_OF_A_NAME
        return isinstance(self.trial.layer, PatchLayer) and is_large and fits_in_memory

    def _weights(self) -> Array:
        """An augmented copy counts as much as an example, unless the names are to be balanced."""
        labels = self.rows.labels
        return balancing_weights(labels) if self.task.balances else np.ones(len(labels))
