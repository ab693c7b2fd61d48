"""A recogniser's output units, by the exact rule, the Hebb rule or learning."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.activations import Activation, Coding
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer, Network, Signals
from perceptron_cli.core.patterns import Array, blocks, squared_lengths, to_patterns
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.labels import one_hot
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.outcome import Outcome
from perceptron_cli.model.settings import Settings
from perceptron_cli.model.targets import NameUnits
from perceptron_cli.model.training import TrainingSet
from perceptron_cli.recogniser.calibration import softmax_gain
from perceptron_cli.recogniser.held_out import HeldOut
from perceptron_cli.recogniser.linear import LinearFit
from perceptron_cli.recogniser.selection import FEW_GROUPS
from perceptron_cli.recogniser.task import Step, Task

# Probabilities are set from held-out scores, which only ridge regression gives without a new fit.
# With at least PLENTY examples, `train` gets them by keeping about KEPT_BACK out of its training.
PLENTY = 30_000
KEPT_BACK = 1000
# Otherwise extra runs are made, each without a share of the examples, until enough are scored.
EXTRA_RUN_SHARE = 0.25
MOST_EXTRA_RUNS = 4
ENOUGH_SCORED = 300


class FittedUnits(NamedTuple):
    network: Network
    coding: Coding
    targets: NameUnits
    outcome: Outcome
    held_out: HeldOut  # scored as the finished model scores a cue


class OutputUnits:
    """One unit for each name, which weighs these features."""

    def __init__(self, features: Features, activation: Activation, task: Task) -> None:
        self.features = features
        self.activation = activation
        self.task = task
        self.targets = NameUnits(len(task.counts))
        self.coding = self.targets.coding(activation)
        self.all_rows = np.arange(len(task.labels))
        self.rng = task.rng(Step.TRAINING)

    def fit(self, linear: LinearFit, start: Model | None) -> FittedUnits:
        """Return the units by the rule in the settings. Learning goes on from `start`, if any."""
        if self.task.settings.learns:
            network, outcome, held_out = self._by_learning(start)
        elif self.task.settings.rule == "hebb":
            network, outcome, held_out = self._by_hebb_rule()
        else:
            network, outcome, held_out = self._by_exact_rule(linear)
        return FittedUnits(network, self.coding, self._scoring(network), outcome, held_out)

    def _by_exact_rule(self, linear: LinearFit) -> tuple[Network, Outcome, HeldOut]:
        """For examples, the exact rule is ridge regression."""
        held_out = linear.held_out
        gain, offset = self._gain_and_offset(held_out)
        network = self._activated(linear.solution.layer, gain, offset)
        outcome = Outcome(
            ridge=linear.ridge,
            is_refined=linear.is_refined,
            augmented_copies=len(linear.rows.labels) - len(self.all_rows),
            held_out=held_out.accuracy(self.task.counts, linear.untestable_names),
        )
        scores = self._scores(network, gain * held_out.scores + offset)
        return network, outcome, held_out._replace(scores=scores)

    def _by_hebb_rule(self) -> tuple[Network, Outcome, HeldOut]:
        def fit(rows: Array) -> Network:
            layer = _nearest_mean(self.features, self.task.labels, rows)
            return self._activated(layer, *self._gain_and_offset(None))

        return fit(self.all_rows), Outcome(), self._extra_runs(fit)

    def _by_learning(self, start: Model | None) -> tuple[Network, Outcome, HeldOut]:
        from perceptron_cli.recogniser.training import ExampleTraining

        task = self.task

        def training(rows: Array, settings: Settings, listener: Listener) -> ExampleTraining:
            data = TrainingSet(self.features, task.labels, rows, self.targets)
            return ExampleTraining(data, self.activation, settings, listener)

        kept_back = self._kept_back()
        rows = np.delete(self.all_rows, kept_back)
        network, record = training(rows, task.settings, task.listener).run(start)
        if len(kept_back):
            held_out = self._held_out(network, kept_back)
            accuracy = held_out.accuracy(task.counts, untestable=task.counts < 2)
            return network, Outcome(held_out=accuracy, training=record), held_out

        settings = task.settings
        if start:  # An extra run starts from nothing, so it needs the earlier epochs too.
            settings = settings._replace(epochs=len(record.curve), steps=None)
        listener = _ExtraRunListener(task.listener)
        held_out = self._extra_runs(lambda rows: training(rows, settings, listener).run(None)[0])
        return network, Outcome(training=record), held_out

    def _kept_back(self) -> Array:
        """Return the rows that `train` does not learn."""
        asked = self.task.settings.hold_out
        count = len(self.all_rows)
        default = KEPT_BACK / count if count >= PLENTY else 0
        share = default if asked is None else asked
        rows = self.task.groups.hold_out(share, self.rng) if share else self.all_rows[:0]
        if asked and not len(rows):
            raise InputError(
                f"--hold-out {asked:g} keeps back nothing: there are too few examples."
            )
        return rows

    def _extra_runs(self, fit: Callable[[Array], Network]) -> HeldOut:
        """Fit networks without some of the examples, and return those examples' scores."""
        count = len(self.all_rows)
        no_rows = self.all_rows[:0]
        runs = [HeldOut(no_rows, no_rows, np.zeros((0, self.targets.units)))]
        for _ in range(MOST_EXTRA_RUNS):
            if count <= FEW_GROUPS or sum(len(run.rows) for run in runs) >= ENOUGH_SCORED:
                break
            rows = self.task.groups.hold_out(min(EXTRA_RUN_SHARE, KEPT_BACK / count), self.rng)
            if len(rows):
                runs.append(self._held_out(fit(np.delete(self.all_rows, rows)), rows))
        return HeldOut(*(np.concatenate(field) for field in zip(*runs, strict=True)))

    def _held_out(self, network: Network, rows: Array) -> HeldOut:
        sums = network.signals(self.features[rows]).fields
        return HeldOut(rows, self.task.labels[rows], self._scores(network, sums))

    def _gain_and_offset(self, held_out: HeldOut | None) -> tuple[float, float]:
        """Return the gain and offset that turn linear scores into the activation's input."""
        if self.activation.sums_to_one:
            return softmax_gain(held_out, self.task), 0
        low, high = self.activation.field_for(self.coding.encode(np.array([0.0, 1.0]))).tolist()
        return high - low, low

    def _activated(self, linear: Layer, gain: float, offset: float) -> Network:
        assert linear.bias is not None
        return Network(Layer(gain * linear.weights, self.activation, gain * linear.bias + offset))

    def _scores(self, network: Network, sums: Array) -> Array:
        """Return the scores that go with these pre-activations of the output units."""
        if not len(sums):
            return sums
        outputs = self.coding.decode(self.activation.function(sums))
        return self._scoring(network).scores(Signals(sums, sums, outputs))

    def _scoring(self, network: Network) -> NameUnits:
        """Return the targets. For threshold units, they also hold the pre-activations' size."""
        if not self.activation.binary:
            return self.targets
        sums = network.signals(self.features.sample(500)).fields
        return NameUnits(self.targets.units, spread=float(np.abs(sums.max(axis=1)).mean()) or 1.0)


class _ExtraRunListener(Listener):
    """Passes on the progress of an extra run, and nothing else."""

    def __init__(self, listener: Listener) -> None:
        self.listener = listener

    def progress(self, task: str, done: int, total: int) -> None:
        self.listener.progress("Calibrating", done, total)


def _nearest_mean(features: Features, labels: Array, rows: Array) -> Layer:
    """Return linear units that name the nearest mean of the examples in `rows`.

    That is the Hebb rule, averaged over each name's examples, with a bias of -|w|^2 / 2 for each.
    The units are then scaled, so that their outputs run from about 0 to 1.
    """
    counts = np.bincount(labels[rows])
    means = np.zeros((len(counts), features.width))
    for part in blocks(len(rows), max(means.shape)):
        shares = one_hot(labels[rows[part]], len(counts)) / counts
        means += shares.T @ to_patterns(features[rows[part]], np.float32)
    centre = means.mean(axis=0)
    means -= centre
    squares = squared_lengths(means)
    scale = float(squares.mean()) or 1.0
    return Layer(means / scale, bias=0.5 - (means @ centre + squares / 2) / scale)
