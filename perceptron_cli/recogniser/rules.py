"""The three rules for a recogniser's units, each with the scores of examples left out."""

from collections.abc import Callable

import numpy as np

from perceptron_cli.core.activations import Activation
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer, Network, Signals
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.ridge import TINY, nearest_mean
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.groups import Groups
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Outcome, Settings
from perceptron_cli.model.targets import NameUnits, name_weights
from perceptron_cli.recogniser import calibration
from perceptron_cli.recogniser.held_out import LeftOut
from perceptron_cli.recogniser.solving import Solution

PLENTY = 30_000  # examples, from which `train` can spare some to set its probabilities by
SPARED = 1000
TRIAL_SHARE = 0.25  # of fewer examples, which is left out of trial runs for that purpose
TRIAL_RUNS, TRIED = 4, 300  # at most so many runs, until so many examples have been left out


class _Trial(Listener):
    """Passes on the progress of a trial run, and nothing else."""

    def __init__(self, listener: Listener) -> None:
        self.listener = listener

    def progress(self, task: str, done: int, total: int) -> None:
        self.listener.progress("Calibrating", done, total)


class Rules:
    """Each rule gives a network, its outcome, and the scores of left-out examples."""

    def __init__(
        self,
        features: Features,
        groups: Groups,
        activation: Activation,
        settings: Settings,
        targets: NameUnits,
    ) -> None:
        self.features, self.groups, self.labels = features, groups, groups.labels
        self.activation, self.settings, self.targets = activation, settings, targets
        self.coding, self.counts = targets.coding(activation), np.bincount(groups.labels)
        self.every = np.arange(len(self.labels))
        self.rng = np.random.default_rng([settings.seed, 3])

    def by_ridge(self, solution: Solution) -> tuple[Network, Outcome, LeftOut]:
        left_out = solution.left_out
        low, high = self._ends(left_out)
        network = self._activated(solution.scorer, low, high)
        outcome = left_out.figures(self.counts, solution.lone)
        views = len(solution.shows) - len(self.labels)
        scores = self._scores(network, low + (high - low) * left_out.scores)
        return (
            network,
            outcome._replace(ridge=solution.ridge, views=views),
            left_out._replace(scores=scores),
        )

    def by_means(self) -> tuple[Network, Outcome, LeftOut]:
        def network(rows: Array) -> Network:
            return self._activated(
                nearest_mean(self.features, self.labels, rows), *self._ends(None)
            )

        return network(self.every), Outcome(), self._trial_runs(network)

    def by_learning(
        self, start: Model | None, listener: Listener
    ) -> tuple[Network, Outcome, LeftOut]:
        from perceptron_cli.model.training import ExampleTraining

        def run(
            rows: Array, settings: Settings, start: Model | None, listener: Listener
        ) -> tuple[Network, Outcome]:
            parts = self.features, self.labels, rows, self.targets, self.activation
            return ExampleTraining(*parts, settings, listener).run(start)

        share, count = self.settings.hold_out, len(self.labels)
        share = (SPARED / count if count >= PLENTY else 0) if share is None else share
        back = self.groups.share(share, self.rng) if share else self.every[:0]
        if self.settings.hold_out and not len(back):
            raise InputError(
                f"--hold-out {share:g} keeps back nothing: there are too few examples."
            )
        network, outcome = run(np.delete(self.every, back), self.settings, start, listener)
        if len(back):
            left_out = self._left_out(network, back)
            figures = left_out.figures(self.counts, self.counts < 2)
            learning = {key: getattr(outcome, key) for key in ("rate", "steps", "ending", "curve")}
            return network, figures._replace(**learning), left_out
        settings = self.settings
        if start:  # a trial run starts from nothing, so it needs the earlier epochs too
            settings = settings._replace(epochs=len(outcome.curve), steps=None)
        return (
            network,
            outcome,
            self._trial_runs(lambda rows: run(rows, settings, None, _Trial(listener))[0]),
        )

    def scoring(self, network: Network) -> NameUnits:
        """Return the targets, with the typical size of the fields if those make the scores."""
        if not self.activation.binary:
            return self.targets
        fields = network.signals(self.features.sample(500)).fields
        spread = float(np.abs(fields.max(axis=1)).mean()) or 1.0
        return NameUnits(self.targets.units, self.targets.given, spread)

    def calibrated(self, left_out: LeftOut) -> calibration.Calibration:
        default = calibration.AS_THEY_ARE if self.activation.sums_to_one else calibration.UNTESTED
        if not len(left_out.labels) or len(self.counts) < 2:
            return default
        return calibration.calibrated(*left_out, self._weights(left_out), default.floor)

    def _weights(self, left_out: LeftOut) -> Array:
        return (
            name_weights(left_out.labels, True)
            if self.settings.balance
            else left_out.weights(self.counts)
        )

    def _ends(self, left_out: LeftOut | None) -> tuple[float, float]:
        """Return the fields for linear scores of 0 and 1. Softmax gets those that make it true."""
        low, high = self.activation.field_for(self.coding.encode(np.array([0.0, 1.0]))).tolist()
        if not self.activation.sums_to_one:
            return low, high
        if left_out is None or not len(left_out.labels) or len(self.counts) < 2:
            return 0, calibration.UNTESTED.linear
        linear_only = calibration.calibrated(*left_out, self._weights(left_out), 1, ([0],))
        return 0, linear_only.linear + 1e-3

    def _activated(self, scorer: Layer, low: float, high: float) -> Network:
        """Turn linear units that give 0 and 1 into units with the model's activation."""
        assert scorer.bias is not None
        bias = scorer.bias * (high - low) + low
        return Network(Layer(scorer.weights * (high - low), self.activation, bias))

    def _scores(self, network: Network, fields: Array) -> Array:
        outputs = self.coding.decode(self.activation.function(fields)) if len(fields) else fields
        return self.scoring(network).scores(Signals(fields, fields, outputs))

    def _left_out(self, network: Network, rows: Array) -> LeftOut:
        fields = network.signals(self.features[rows]).fields
        return LeftOut(self._scores(network, fields), self.labels[rows])

    def _trial_runs(self, network: Callable[[Array], Network]) -> LeftOut:
        """Make networks without some of the examples, and return those examples' scores."""
        runs = [LeftOut(np.zeros((0, len(self.counts))), self.labels[:0])]
        for _ in range(TRIAL_RUNS if len(self.labels) > TINY else 0):
            if sum(len(run.labels) for run in runs) >= TRIED:
                break
            back = self.groups.share(min(TRIAL_SHARE, SPARED / len(self.labels)), self.rng)
            if len(back):
                runs.append(self._left_out(network(np.delete(self.every, back)), back))
        return LeftOut(*map(np.concatenate, zip(*runs, strict=True)))
