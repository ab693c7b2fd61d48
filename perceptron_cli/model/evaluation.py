"""How well a model names inputs whose names are known."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.errors import InputError, listing
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.names import ABSENT, places_in
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.targets import PatternUnits
from perceptron_cli.repair.speckle import speckle

JSON_KEYS = (
    "noise examples accuracy balanced_accuracy baseline_accuracy output_error unknown strangers "
    "strangers_named names precision recall confusion importance"
)
SHUFFLED_ROWS = 2000
SHUFFLED_CELLS = 10**8  # in all, which takes a few seconds


class Evaluation(NamedTuple):
    """The model's answer for each input, at one level of noise."""

    noise: float
    names: Sequence[str]
    sources: Sequence[str]
    values: Array  # the inputs, as they were read
    labels: Array  # ABSENT for a stranger: an input whose name the model does not have
    best: Array
    scores: Array
    known: Array
    output_error: float | None  # the outputs' mean distance from the right cards, in grey levels
    importance: list[dict[str, Any]]  # a table's columns, by the `drop` when each is shuffled

    def counts(self, marked: Array | bool = True) -> Array:
        """Return how many of each name's examples are marked."""
        return np.bincount(self.labels[self.named & marked], minlength=len(self.names))

    @property
    def recall(self) -> list[float | None]:
        """For each name, the share of its examples that were given it."""
        return _shares(self.counts(self.best == self.labels), self.counts())

    @property
    def precision(self) -> list[float | None]:
        """For each name, the share of the examples that were given it that were its own."""
        given = np.bincount(self.best[self.named], minlength=len(self.names))
        return _shares(self.counts(self.best == self.labels), given)

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean([share for share in self.recall if share is not None]))

    @property
    def baseline_accuracy(self) -> float:
        """What always giving the commonest name among these examples would get."""
        return int(self.counts().max()) / self.examples

    @property
    def named(self) -> Array:
        """Mark the inputs that are not strangers."""
        return np.asarray(self.labels != ABSENT)

    @property
    def examples(self) -> int:
        return int(self.named.sum())

    @property
    def accuracy(self) -> float:
        return int((self.best == self.labels).sum()) / self.examples

    @property
    def unknown(self) -> int:
        return int((self.named & ~self.known).sum())

    @property
    def strangers(self) -> int:
        return len(self.labels) - self.examples

    @property
    def strangers_named(self) -> int:
        return int((~self.named & self.known).sum())

    @property
    def confusion(self) -> list[list[int]]:
        """Counts, with a row for each true name and a column for each best name."""
        names = len(self.names)
        limits.check(names, limits.NAMES, "names for a confusion matrix", "Try plain output.")
        cells = (self.labels * names + self.best)[self.named]
        return list(np.bincount(cells, minlength=names**2).reshape(names, names).tolist())

    def worst_mistakes(self, most: int) -> Array:
        """Return the rows that were named wrongly with the highest scores."""
        wrong = np.flatnonzero((self.best != self.labels) & (self.named | self.known))
        return wrong[np.argsort(-self.scores[wrong], kind="stable")[:most]]

    def summary(self) -> dict[str, Any]:
        """Return the facts that --json gives."""
        return {key: getattr(self, key) for key in JSON_KEYS.split()}

    def __repr__(self) -> str:
        return f"<{self.accuracy:.1%} right, of {self.examples:,} examples>"


def evaluate(
    model: Model, data: Dataset, levels: Sequence[float], raw: bool, seed: int, listener: Listener
) -> list[Evaluation]:
    """Answer every input as `recall` would, after speckling each of these fractions of it."""
    labels, same = _labels_in(model, data, listener)
    results = []
    for noise in levels:
        cues, columns, errors, done = data.values, [], [], 0
        if noise:
            cues = speckle(cues, noise, model.encoding.extremes(), np.random.default_rng(seed))
        for answers in model.answer(cues, raw):
            columns.append((same[answers.best], answers.scores.max(axis=1), answers.known))
            own = labels[done : (done := done + len(answers.known))]
            errors += model.targets.card_errors(answers.outputs[own != ABSENT], own[own != ABSENT])
            listener.progress("Evaluating", done, len(cues))
        best, scores, known = map(np.concatenate, zip(*columns, strict=True))
        error = float(np.mean(errors)) if errors else None
        results.append(
            Evaluation(
                noise,
                model.names,
                data.sources,
                data.values,
                labels,
                best,
                scores,
                known,
                error,
                [],
            )
        )
    if isinstance(model.encoding, Table) and model.encoding.heading:
        results[0] = results[0]._replace(
            importance=_importance(model, model.encoding, data.values, labels, seed, listener)
        )
    return results


def _importance(
    model: Model, table: Table, values: Array, labels: Array, seed: int, listener: Listener
) -> list[dict[str, Any]]:
    """Rank the columns by how much accuracy falls when each is shuffled among the rows."""
    rng = np.random.default_rng(seed)
    rows = np.flatnonzero(labels != ABSENT)
    width = values.shape[1]
    count = min(SHUFFLED_ROWS, SHUFFLED_CELLS // width**2)
    if count < 100:
        listener.note(f"{width:,} columns are too many to rank.")
        return []
    rows = np.resize(rng.permutation(rows), count)  # a few rows are shuffled many times over
    values, labels, drops = values[rows], labels[rows], []
    usual = np.mean(model.respond(values).best == labels)
    for place, column in enumerate(table.columns):
        shuffled = values.copy()
        shuffled[:, place] = rng.permutation(values[:, place])
        drops.append((column.name, float(usual - np.mean(model.respond(shuffled).best == labels))))
        listener.progress("Shuffling", place + 1, width)
    return [
        {"column": name, "drop": round(drop, 4)}
        for name, drop in sorted(drops, key=lambda d: -d[1])
    ]


def _shares(parts: Array, wholes: Array) -> list[float | None]:
    return [a / b if b else None for a, b in zip(parts.tolist(), wholes.tolist(), strict=True)]


def _labels_in(model: Model, data: Dataset, listener: Listener) -> tuple[Array, Array]:
    """Return each input's name as an index into the model's, and what each of those counts as."""
    if data.targets is not None and data.targets.ndim == 2:  # rows of numbers, which have no names
        targets = model.targets
        if (
            not isinstance(targets, PatternUnits)
            or targets.wanted[0].shape != data.targets[0].shape
        ):
            raise InputError("These targets are not of the length that the model was made for.")
        parts, same = blocks(len(data.targets), len(model.names)), targets.answers()
        return same[np.concatenate([targets.nearest(data.targets[p]) for p in parts])], same
    places = places_in(model.names, data.names)
    absent = [name for name, place in zip(data.names, places, strict=True) if place == ABSENT]
    if len(absent) == len(places):
        raise InputError(
            f"The model has none of these names: {listing(absent)}. It has {listing(model.names)}."
        )
    if absent:
        listener.note(f"Not in the model, so counted as strangers: {listing(absent)}.")
    return np.array(places)[data.labels], np.arange(len(model.names))
