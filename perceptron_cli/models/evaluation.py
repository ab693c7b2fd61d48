"""How well a model names inputs whose names are known."""

from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, blocks, first_copies, speckle
from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.answers import answer, nearest_targets
from perceptron_cli.models.model import Dataset, Model
from perceptron_cli.models.names import places_in

STRANGER = -1  # the label of an input whose name the model does not have


class Evaluation(NamedTuple):
    """The model's verdict on each input, at one level of noise."""

    noise: float
    labels: Array
    best: Array
    scores: Array
    known: Array

    @property
    def examples(self) -> Array:
        """Mark the inputs that are not strangers."""
        return np.asarray(self.labels != STRANGER)

    @property
    def accuracy(self) -> float:
        return float(np.mean((self.best == self.labels)[self.examples]))

    def confusion(self, names: int) -> Array:
        """Return counts (C, C), with a row for each true name and a column for each best name."""
        limits.check(names, limits.NAMES, "names for a confusion matrix", "Try plain output.")
        cells = (self.labels * names + self.best)[self.examples]
        return np.bincount(cells, minlength=names**2).reshape(names, names)

    def worst_mistakes(self, most: int) -> Array:
        """Return the rows that were named wrongly with the highest scores."""
        wrong = np.flatnonzero((self.best != self.labels) & (self.examples | self.known))
        return wrong[np.argsort(-self.scores[wrong], kind="stable")[:most]]


def labels_in(model: Model, data: Dataset, listener: Listener) -> Array:
    """Return each input's name as an index into the model's names."""
    if data.targets is not None and data.targets.ndim == 2:
        if model.targets is None or model.targets.shape[1:] != data.targets.shape[1:]:
            raise InputError("These targets are not of the length that the model was made for.")
        parts = blocks(len(data.targets), len(model.targets))
        nearest = np.concatenate([nearest_targets(data.targets[p], model.targets) for p in parts])
        return np.asarray(first_copies(model.targets)[nearest])
    places = places_in(model.names, data.names, STRANGER)
    absent = [name for name, place in zip(data.names, places, strict=True) if place == STRANGER]
    if len(absent) == len(places):
        raise InputError(
            f"The model has none of these names: {listing(absent)}. It has {listing(model.names)}."
        )
    if absent:
        listener.note(f"Not in the model, so counted as strangers: {listing(absent)}.")
    return np.asarray(np.array(places)[data.labels])


def evaluate(
    model: Model, inputs: Array, labels: Array, noise: float, seed: int, listener: Listener
) -> Evaluation:
    """Answer every input as `recall` would, after speckling a fraction of it."""
    cues = speckle(inputs, noise, np.random.default_rng(seed)) if noise else inputs
    columns, done = [], 0
    for answers in answer(model, cues):
        columns.append((answers.best, answers.scores.max(axis=1), answers.known))
        done += len(answers.known)
        listener.progress("Evaluating", done, len(cues))
    best, scores, known = map(np.concatenate, zip(*columns, strict=True))
    if model.targets is not None and model.targets.ndim == 2:
        best = first_copies(model.targets)[best]  # rows with equal targets are one answer
    return Evaluation(noise, labels, best, scores, known)
