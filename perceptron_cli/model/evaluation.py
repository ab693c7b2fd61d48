"""How well a model names inputs whose names are known."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array, blocks, flat
from perceptron_cli.errors import BadCue, InputError, counted, listing
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.names import ABSENT, places_in
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.inputs.originals import Photo, one_by_one
from perceptron_cli.inputs.speckle import speckle
from perceptron_cli.listener import Listener
from perceptron_cli.model.answers import AnswerPolicy, Answers
from perceptron_cli.model.importance import column_importance
from perceptron_cli.model.model import Model
from perceptron_cli.model.targets import PatternUnits

JSON_KEYS = (
    "noise",
    "examples",
    "named_rightly",
    "named_wrongly",
    "refused",
    "accuracy",
    "balanced_accuracy",
    "baseline_accuracy",
    "output_error",
    "unknown",
    "strangers",
    "strangers_named",
    "names",
    "precision",
    "recall",
    "confusion",
    "importance",
)
MOST_SAMPLES = 8  # About so many outputs fit side by side in a plot.


class Sample(NamedTuple):
    """What the network was given for one example, and what it gave."""

    label: int
    seen: Array
    output: Array


class Evaluation(NamedTuple):
    """The model's answer for each input, at one level of noise.

    An input is an *example* if the model has its name, and else a *stranger*.
    """

    noise: float
    names: Sequence[str]
    origins: Sequence[Origin]
    values: Array  # the inputs, as they were read
    labels: Array  # ABSENT for a stranger
    best: Array
    scores: Array  # of the best name
    known: Array  # whether `recall` would give that name
    output_error: float | None  # the outputs' mean distance from the right cards, in grey levels
    importance: list[dict[str, Any]]  # a table's columns, by the `drop` when each is shuffled
    samples: Sequence[Sample] = ()  # of the first names, one example each
    number_error: float | None = None  # as `output_error`, for targets that are rows of numbers

    @property
    def is_example(self) -> Array:
        return np.asarray(self.labels != ABSENT)

    @property
    def has_best(self) -> Array:
        """Mark the examples that have a best name. A photo with no face has no score at all."""
        return np.asarray(self.is_example & (self.known | (self.scores != 0)))

    @property
    def best_is_right(self) -> Array:
        return np.asarray(self.has_best & (self.best == self.labels))

    @property
    def examples(self) -> int:
        return int(self.is_example.sum())

    def counts(self, marked: Array | bool = True) -> Array:
        """Return how many of each name's examples are marked."""
        return np.bincount(self.labels[self.is_example & marked], minlength=len(self.names))

    def _share(self, marked: Array) -> float:
        return int(self.counts(marked).sum()) / self.examples

    @property
    def named_rightly(self) -> float:
        return self._share(self.known & self.best_is_right)

    @property
    def named_wrongly(self) -> float:
        return self._share(self.known & ~self.best_is_right)

    @property
    def refused(self) -> float:
        return self._share(~self.known)

    @property
    def unknown(self) -> int:
        """The number of examples that were refused."""
        return int(self.counts(~self.known).sum())

    @property
    def accuracy(self) -> float:
        """The share of examples whose best name is right, which is what --guess would get."""
        return self._share(self.best_is_right)

    @property
    def recall(self) -> list[float | None]:
        """For each name, the share of its examples whose best name it is."""
        return _ratios(self.counts(self.best_is_right), self.counts())

    @property
    def precision(self) -> list[float | None]:
        """For each name, the share of its own among the examples whose best name it is."""
        times_best = np.bincount(self.best[self.has_best], minlength=len(self.names))
        return _ratios(self.counts(self.best_is_right), times_best)

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean([share for share in self.recall if share is not None]))

    @property
    def baseline_accuracy(self) -> float:
        """What always giving the commonest name among these examples would get."""
        return int(self.counts().max()) / self.examples

    @property
    def strangers(self) -> int:
        return len(self.labels) - self.examples

    @property
    def strangers_named(self) -> int:
        return int((~self.is_example & self.known).sum())

    @property
    def confusion(self) -> list[list[int]]:
        """Counts, with a row for each true name and a column for each best name."""
        names = len(self.names)
        limits.check(names, limits.NAMES, "names for a confusion matrix", "Try plain output.")
        cells = (self.labels * names + self.best)[self.has_best]
        return list(np.bincount(cells, minlength=names**2).reshape(names, names).tolist())

    def worst_mistakes(self, most: int) -> Array:
        """Return examples with a wrong best name and named strangers, highest score first."""
        wrong = np.flatnonzero(~self.best_is_right & (self.has_best | self.known))
        return wrong[np.argsort(-self.scores[wrong], kind="stable")[:most]]

    def summary(self) -> dict[str, Any]:
        """Return the facts that --json gives."""
        return {key: getattr(self, key) for key in JSON_KEYS}

    @property
    def headline(self) -> str:
        return (
            f"{self.named_rightly:.1%} right, {self.named_wrongly:.1%} wrong and "
            f"{self.refused:.1%} unknown, of {counted(self.examples, 'example')}"
        )

    def __repr__(self) -> str:
        return f"<{self.headline}>"


class Evaluator:
    """Answers every input of a dataset as `recall` would."""

    def __init__(self, model: Model, data: Dataset, *, raw: bool, seed: int, listener: Listener):
        self.model = model
        self.data = data
        self.policy = AnswerPolicy(raw=raw)
        self.seed = seed
        self.listener = listener
        if data.targets is None or data.card_shapes:
            self.counts_as = np.arange(len(model.names))
            self.labels = _labels_by_name(model, data, listener)
        else:  # Rows of numbers have no names, so pairs with equal targets are one answer.
            self.counts_as = model.targets.first_with_same_target()
            self.labels = self.counts_as[_labels_by_target(model, data.targets)]

    def evaluate(self, noise_levels: Sequence[float]) -> list[Evaluation]:
        """Return an evaluation for each level. The first also ranks the columns of a table."""
        first, *others = [self._at_noise(noise) for noise in noise_levels]
        importance = column_importance(
            self.model, self.data.values, self.labels, self.seed, self.listener
        )
        return [first._replace(importance=importance), *others]

    def _at_noise(self, noise: float) -> Evaluation:
        best, scores, known = [], [], []
        card_errors = []
        number_errors = []
        samples: dict[int, Sample] = {}
        done = 0
        for answers in self._answers(noise):
            best.append(self.counts_as[answers.best])
            scores.append(answers.scores.max(axis=1))
            known.append(answers.known)
            labels = self.labels[done : done + len(answers.known)]
            examples = labels != ABSENT
            card_errors += self.model.targets.card_errors(
                answers.outputs[examples], labels[examples]
            )
            if self.model.targets.are_numbers and self.data.targets is not None:
                wanted = flat(self.data.targets[done : done + len(labels)])
                number_errors += np.abs(answers.outputs - wanted).mean(axis=1).tolist()
            _add_samples(samples, answers, labels)
            done += len(labels)
            self.listener.progress("Evaluating", done, len(self.labels))
        return Evaluation(
            noise=noise,
            names=self.model.names,
            origins=self.data.origins,
            values=self.data.values,
            labels=self.labels,
            best=np.concatenate(best),
            scores=np.concatenate(scores),
            known=np.concatenate(known),
            output_error=float(np.mean(card_errors)) if card_errors else None,
            importance=[],
            samples=list(samples.values()),
            number_error=float(np.mean(number_errors)) if number_errors else None,
        )

    def _answers(self, noise: float) -> Iterator[Answers]:
        if self.model.answers_each_face(self.policy):
            yield from self._answers_by_faces(noise)
            return
        encoding = self.model.encoding
        rng = np.random.default_rng(self.seed) if noise else None
        for cues in self.data.as_cues(encoding):
            if rng:
                cues = speckle(cues, noise, encoding.extremes(), rng)
            yield from self.model.answer(cues, self.policy, self.listener)

    def _answers_by_faces(self, noise: float) -> Iterator[Answers]:
        """Yield one answer for each photo. It may show others too, so its own face counts."""
        from perceptron_cli.faces.answering import PhotoAnswerer
        from perceptron_cli.faces.noise import with_noise

        photos = list(map(Photo, self.data.origins, one_by_one(self.data.best_pictures)))
        answerer = PhotoAnswerer(self.model, self.policy, self.listener)
        results = answerer.answer(with_noise(photos, noise, self.seed))
        for result, label in zip(results, self.labels, strict=True):
            if isinstance(result, BadCue):
                raise result
            faces = result.answers
            is_named_rightly = faces.known & (faces.best == label)
            # The last key sorts first. Failing a right name, the surest answer counts.
            row = np.lexsort([faces.scores.max(axis=1), faces.known, is_named_rightly])[-1]
            yield faces.rows(row, row + 1)


def _add_samples(samples: dict[int, Sample], answers: Answers, labels: Array) -> None:
    """Keep the first example of each new label, until there are enough."""
    for row, label in enumerate(labels.tolist()):
        if len(samples) == MOST_SAMPLES:
            return
        if label != ABSENT and label not in samples:
            samples[label] = Sample(label, answers.seen[row].copy(), answers.outputs[row].copy())


def _ratios(parts: Array, wholes: Array) -> list[float | None]:
    pairs = zip(parts.tolist(), wholes.tolist(), strict=True)
    return [part / whole if whole else None for part, whole in pairs]


def _labels_by_name(model: Model, data: Dataset, listener: Listener) -> Array:
    """Return each input's name as an index into the model's names."""
    places = places_in(model.names, data.names)
    absent = [name for name, place in zip(data.names, places, strict=True) if place == ABSENT]
    if len(absent) == len(places):
        raise InputError(
            f"The model has none of these names: {listing(absent)}. It has {listing(model.names)}."
        )
    if absent:
        listener.note(f"Not in the model, so counted as strangers: {listing(absent)}.")
    return np.asarray(np.array(places)[data.labels])


def _labels_by_target(model: Model, rows: Array) -> Array:
    """Return the index of the model's target that is nearest to each row of numbers."""
    targets = model.targets
    if not isinstance(targets, PatternUnits) or targets.wanted[0].shape != rows[0].shape:
        raise InputError("These targets are not of the length that the model was made for.")
    parts = blocks(len(rows), len(model.names))
    return np.concatenate([targets.nearest(rows[part]) for part in parts])
