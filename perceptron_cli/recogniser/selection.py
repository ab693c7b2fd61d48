"""Choose a candidate and a ridge by cross-validation, with one group held out at a time."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.features import Features
from perceptron_cli.core.leave_out import LeaveOut
from perceptron_cli.core.patterns import Array, distinct, squared_lengths, to_patterns
from perceptron_cli.core.ridge import RidgeProblem, ridge_path
from perceptron_cli.inputs.labels import balancing_weights, one_hot
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.layers.weights import NoWeights
from perceptron_cli.recogniser.augmentation import rows_to_augment
from perceptron_cli.recogniser.candidates import Candidate, Cost
from perceptron_cli.recogniser.task import Task

RIDGES = 10.0 ** np.arange(1, -5.1, -0.5)  # These are tried, as shares of the features' variance.
# A plane can pass through nearly all of a few rows, and its held-out error is then mostly luck.
# So with no layer, and fewer rows than this for each input, no weaker ridge than this is tried.
FEW_ROWS_FOR_AN_INPUT = 3
LEAST_RIDGE_FOR_FEW_ROWS = 0.1
UNTESTED_RIDGE = 0.01  # the share where no example can be held out
# The ridge is chosen on a sample, and more examples can bear a weaker one. So it is multiplied by
# the sampled share of the examples, to this power.
RIDGE_EXPONENT = 0.75
# Among so few groups, as in a truth table, each has something of its own to teach. Held-out error
# then favours a model that learns nothing, so naming every example rightly comes first.
FEW_GROUPS = 16
NEAR_CHANCE = 0.8  # A candidate with this share of the errors of guessing has learned little.
WORTH_A_DOWNLOAD = 0.05  # A candidate that costs one is tried above this error rate.
# Some layers gain more than others from further rows. So one whose loss on the sample is within
# this factor of the best may yet win.
CONTENDER = 1.25
MANY_ROWS = 10_000  # On more rows than this, each fit takes a while.


class Score(NamedTuple):
    """How a candidate fares with one ridge. Scores compare field by field, and lower is better."""

    misses_own_examples: bool
    loss: float  # the squared hinge loss of held-out scores, scaled by the preference
    error_rate: float  # on held-out examples, averaged over the names
    ridge: float


def select(candidates: Sequence[Candidate], task: Task) -> list["Trial"]:
    """Return the finalists: the best candidate, and then its runner-up if that might overtake it.

    If no held-out score can be measured, the first candidate counts as the best.
    """
    trials: list[Trial] = []
    for tried, candidate in enumerate(candidates):
        task.listener.progress("Comparing hidden layers", tried, len(candidates))
        if trials and not task.can_compare:
            break
        if trials and not _is_worth(candidate.cost, _best(trials)):
            continue
        try:
            trials.append(Trial(candidate, task, trials))
        except NoWeights as error:
            if len(candidates) == 1:
                raise
            task.listener.note(
                f"{error} Going on with the built-in layers, which name photos less well."
            )
    best = _best(trials)
    others = [trial for trial in trials if trial is not best]
    if others and _is_close_call(best, _best(others)):
        return [best, _best(others)]
    return [best]


def _is_close_call(best: "Trial", runner_up: "Trial") -> bool:
    """Say whether the runner-up might win on all the rows of a table, of which it saw a sample."""
    task = best.task
    if task.has_pictures or task.settings.rule != "exact":
        return False
    was_sampled = len(task.trial_rows) < len(task.labels) <= MANY_ROWS
    return was_sampled and runner_up.score.loss < CONTENDER * best.score.loss


def _is_worth(cost: Cost, best_so_far: "Trial") -> bool:
    if cost is Cost.FREE:
        return True
    error_rate = best_so_far.score.error_rate
    if cost is Cost.SOME_TIME:
        return error_rate > 0
    # A few right answers may be luck. By Laplace's rule, n of them leave 1 in n + 2 wrong.
    tested = int(best_so_far.task.testable.sum())
    return (error_rate * tested + 1) / (tested + 2) > WORTH_A_DOWNLOAD


def _best(trials: Sequence["Trial"]) -> "Trial":
    if len(trials) == 1:  # It may never need a score.
        return trials[0]
    return min(trials, key=lambda trial: trial.score)


def hinge_loss(scores: Array, labels: Array, task: Task) -> float:
    """Return the mean squared shortfall from at least 1 for the right name, and 0 for others."""
    shortfalls = np.maximum(np.where(one_hot(labels, scores.shape[1]), 1 - scores, scores), 0)
    weights = balancing_weights(labels) if task.balances else None
    return float(np.average(squared_lengths(shortfalls), weights=weights))


def _variance(features: Array) -> float:
    return float(to_patterns(features, np.float32).var(axis=0).mean()) or 1.0


class Trial:
    """A candidate whose layer is built, and its score on a sample of the examples."""

    def __init__(self, candidate: Candidate, task: Task, earlier: Sequence["Trial"] = ()) -> None:
        self.candidate = candidate
        self.task = task
        self.layer: FixedLayer
        self.features: Features  # of all the examples
        for other in earlier:  # Candidates that differ only in their augmentation share the work.
            same_encoding = other.candidate.encoding == candidate.encoding
            if same_encoding and other.candidate.layer == candidate.layer:
                self.layer, self.features = other.layer, other.features
                return
        self.layer, self.features = task.features(candidate.encoding, candidate.layer)

    @property
    def inputs(self) -> Array:
        return self.task.inputs(self.candidate.encoding)

    @cached_property
    def ridge(self) -> float:
        """The ridge for the fit to all the examples."""
        sampled_share = len(self.task.trial_rows) / len(self.task.labels)
        ridge: float = self.score.ridge * sampled_share**RIDGE_EXPONENT
        # A strong ridge silences rare names, so a layer's least ridge is for even counts only.
        counts = self.task.counts
        evenness = 1 if self.task.names_are_people else counts.min() / counts.max()
        least_share = max(
            self.layer.least_ridge * evenness, self.candidate.augmentation.least_ridge
        )
        if not least_share:
            return ridge
        return max(ridge, float(least_share) * _variance(self.features.sample(300)))

    @cached_property
    def score(self) -> Score:
        """The best score over the ridges."""
        task = self.task
        equations = min(len(task.labels), self.layer.units)  # in the dual or the primal form
        limits.check(
            equations, limits.UNITS, "inputs to each unit for so many examples", "Try --size."
        )
        features, sources = self._sample()
        names, labels = np.unique(task.labels[task.trial_rows], return_inverse=True)
        if len(names) < 2 or not task.testable.any():
            ridge = UNTESTED_RIDGE * _variance(features)
            return Score(misses_own_examples=False, loss=0, error_rate=0, ridge=ridge)

        weights = balancing_weights(labels) if task.balances else np.ones(len(labels))
        # A mirror image and its original share one weight.
        weights = (weights / np.bincount(sources))[sources]
        problem = RidgeProblem(Features.of(features), one_hot(labels[sources], len(names)), weights)
        groups = task.groups.of(task.trial_rows)[sources]
        return min(
            self._score(ridge, leave_out, groups)
            for ridge, leave_out in ridge_path(problem, self._ridges_to_try())
        )

    def _ridges_to_try(self) -> Array:
        weighs_columns = isinstance(self.layer, NoLayer) and not self.task.has_pictures
        if weighs_columns and len(self.task.labels) < FEW_ROWS_FOR_AN_INPUT * self.layer.units:
            return np.asarray(RIDGES[RIDGES >= LEAST_RIDGE_FOR_FEW_ROWS])
        return RIDGES

    def _sample(self) -> tuple[Array, Array]:
        """Return the features of the trial rows and their mirror images, and whose each row is.

        Crops would be five times the work, and help every candidate alike, so they are left out.
        """
        task, rows = self.task, self.task.trial_rows
        features = self.features.only(rows)
        sources = np.arange(len(rows))
        if not (self.candidate.augmentation.mirrors and task.can_compare):
            return features, sources
        mirrored = np.flatnonzero(np.isin(rows, rows_to_augment(task.labels)))
        if not len(mirrored):
            return features, sources
        mirror_features = self.layer.run(self.inputs[rows[mirrored], :, ::-1])
        return np.vstack([features, mirror_features]), np.append(sources, mirrored)

    def _score(self, ridge: float, leave_out: LeaveOut, groups: Array) -> Score:
        tested = np.flatnonzero(self.task.testable)  # These come before any mirror images.
        targets = leave_out.targets[tested]
        labels = targets.argmax(axis=1)
        scores = leave_out.held_out(groups)[tested]

        loss = hinge_loss(scores, labels, self.task)
        error_rate = np.average(scores.argmax(axis=1) != labels, weights=balancing_weights(labels))

        misses_own = False
        if len(distinct(groups)) <= FEW_GROUPS:
            own = slice(len(self.task.testable))
            named = leave_out.fitted()[own].argmax(axis=1)
            misses_own = bool((named != leave_out.targets[own].argmax(axis=1)).any())

        chance_error_rate = 1 - 1 / targets.shape[1]
        if error_rate <= NEAR_CHANCE * chance_error_rate:
            loss /= self.candidate.preference
        else:  # The assumption behind the preference is probably false.
            loss *= self.candidate.preference
        return Score(misses_own, float(loss), float(error_rate), ridge)
