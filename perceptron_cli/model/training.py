"""The loop of `train`: shuffled epochs, until all is learned or there is a reason to stop."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core import backprop
from perceptron_cli.core.activations import Activation
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer, Network, Signals
from perceptron_cli.core.online import ExampleLearner, PairLearner
from perceptron_cli.core.patterns import Array, blocks, to_patterns
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.labels import balancing_weights
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.outcome import Ending, TrainingRecord
from perceptron_cli.model.settings import Settings
from perceptron_cli.model.targets import Targets

# A first layer with fewer than so many weights gets this multiple of the usual rate, because each
# of its weights has further to go.
RATE_FACTORS = {100: 15, 1000: 5}

Learner = PairLearner | ExampleLearner | backprop.Backprop

# A narrow hidden layer often ends in a local minimum: two units on XOR do so from 4 in 10 random
# starts. With so many starts, fewer than 1 run in 200 does.
MOST_STARTS = 6
# Only so small a problem is started again. In a larger one, starts cost more, local minima are
# rare, and a mistake is more likely to be noise in the data.
MOST_RESTARTED_ROWS = 32
MOST_RESTARTED_WEIGHTS = 200


class TrainingSet(NamedTuple):
    features: Features
    labels: Array
    rows: Array  # those that are learned. Any others are held out.
    targets: Targets


class Training(ABC):
    """One run of `train`. A memory's and a recogniser's differ only in the abstract methods."""

    def __init__(
        self, data: TrainingSet, activation: Activation, settings: Settings, listener: Listener
    ) -> None:
        self.features, self.labels, self.rows, targets = data
        self.activation = activation
        self.settings = settings
        self.listener = listener
        self.hidden_widths = settings.hidden_option.learned_widths
        coding = targets.coding(activation)
        self.coded_targets = coding.encode(to_patterns(targets.wanted))  # a row for each name
        self.tolerance = coding.scale * targets.tolerance(activation)

    @abstractmethod
    def default_epochs(self) -> int: ...

    @abstractmethod
    def hidden_activation(self) -> Activation: ...

    @abstractmethod
    def online_learner(self, start: Layer | None) -> tuple[Learner, float]:
        """Return the learner, and the safe rate 1 / max |x|^2. Linear units diverge at twice it."""

    @abstractmethod
    def has_learned(self, learner: Learner) -> bool:
        """After an epoch with no mistake, check the weights that would be saved."""

    @abstractmethod
    def count_wrong(self, learner: Learner) -> int:
        """Return how many of the rows the weights that would be saved get wrong."""

    @abstractmethod
    def is_proved_impossible(self, learner: Learner, epochs: int, is_last: bool) -> bool:
        """Look for a proof that some threshold unit can never be right, if it is time to."""

    def run(self, start: Model | None) -> tuple[Network, TrainingRecord]:
        """Train from scratch, or go on from the weights and the record of `start`."""
        if start or not self.may_restart():
            learner, record = self._attempt(start, attempt=0)
            return network_of(learner), record

        wrong_counts = []
        for attempt in range(MOST_STARTS):
            learner, record = self._attempt(None, attempt)
            wrong_counts.append(self.count_wrong(learner))
            if not wrong_counts[-1]:
                break
        best = int(np.argmin(wrong_counts))
        if best != attempt:  # It is run again, so that the last run a listener sees is the result.
            learner, record = self._attempt(None, best)
        return network_of(learner), record._replace(restarts=attempt)

    def may_restart(self) -> bool:
        """Say whether a run that gets stuck begins again. --epochs or --steps allows one run."""
        if not self.hidden_widths or self.settings.epochs or self.settings.steps:
            return False
        return (
            len(self.rows) <= MOST_RESTARTED_ROWS and self._weight_count <= MOST_RESTARTED_WEIGHTS
        )

    @property
    def _widths(self) -> list[int]:
        """The numbers of inputs, of units in each hidden layer, and of output units."""
        return [self.features.width, *self.hidden_widths, self.coded_targets.shape[1]]

    @property
    def _weight_count(self) -> int:
        return sum(inputs * units for inputs, units in pairwise(self._widths))

    def _attempt(self, start: Model | None, attempt: int) -> tuple[Learner, TrainingRecord]:
        epoch_size = len(self.rows)
        epochs = self.settings.epochs or self.default_epochs()
        planned = self.settings.steps or epochs * epoch_size
        if self.hidden_widths:
            learner, safe_rate = self._backpropagation(start, planned, attempt)
        else:
            learner, safe_rate = self.online_learner(start.network.output if start else None)

        earlier = start.outcome.training if start else None
        curve = list(earlier.curve) if earlier else []
        first_step = earlier.steps if earlier else 0
        last_step = first_step + planned
        steps = first_step
        ending: Ending | None = None
        while steps < last_step and not ending:
            epoch, already_shown = divmod(steps, epoch_size)
            order = self._order(epoch)[already_shown:][: last_step - steps]
            mistakes = self._learn(learner, order, safe_rate)
            steps += len(order)
            is_last = steps == last_step
            if len(order) == epoch_size and not mistakes and self.has_learned(learner):
                ending = "converged"
            elif self.is_one_threshold_layer and self.is_proved_impossible(
                learner, epoch + 1, is_last
            ):
                ending = "not_separable"

            if already_shown and curve:  # The run before this one stopped within the epoch.
                mistakes += curve.pop()
            curve.append(self.curve_point(learner, mistakes))
            self.listener.progress(self.progress_text(curve[-1]), steps - first_step, planned)
            self.listener.learned(epoch + 1, lambda: network_of(learner))
        restarts = earlier.restarts if earlier else 0
        record = TrainingRecord(ending or "epoch_limit", steps, curve, learner.rate, restarts)
        return learner, record

    @property
    def is_one_threshold_layer(self) -> bool:
        return self.activation.binary and not self.hidden_widths

    def current_signals(self, learner: Learner, rows: Array) -> Iterator[tuple[Array, Signals]]:
        """Yield the labels of some of the rows at a time, and what the network makes of those."""
        network = network_of(learner)
        widest = max(self.features.width, self.coded_targets.shape[1])
        for part in blocks(len(rows), widest):
            yield self.labels[rows[part]], network.signals(self.features[rows[part]])

    def _order(self, epoch: int) -> Array:
        """Return an epoch's rows, shuffled. For --balance, each name is drawn equally often."""
        rng = np.random.default_rng([self.settings.seed, epoch])
        if not self.settings.balance:
            return self.rows[rng.permutation(len(self.rows))]
        chances = balancing_weights(self.labels[self.rows])
        return rng.choice(self.rows, len(self.rows), p=chances / chances.sum())

    def _learn(self, learner: Learner, order: Array, safe_rate: float) -> float:
        """Take a step for each of these rows, and return their `shortfall`."""
        with np.errstate(all="ignore"):
            errors = learner.learn(order)
        # Where the theory expects divergence, a smaller error is evidence enough of it.
        is_expected = not self.hidden_widths and learner.rate > 2 * safe_rate
        target_size = 1 + float(np.abs(self.coded_targets).max())
        largest_sane_error = (10 if is_expected else 1000) * target_size
        if not errors.max() < largest_sane_error:  # NaN counts too.
            raise InputError(
                f"Learning diverges at a rate of {learner.rate:g}. --rate {safe_rate:.2g} is safe."
            )
        return self.shortfall(errors)

    def shortfall(self, errors: Array) -> float:
        """Return how far these steps were from the targets: the number of mistakes."""
        return int((errors > self.tolerance).sum())

    def curve_point(self, learner: Learner, shortfall: float) -> float:
        """Return what the learning curve shows for an epoch whose steps had this shortfall."""
        return shortfall

    def progress_text(self, shortfall: float) -> str:
        return f"Learning, {shortfall:,} still wrong"

    def _backpropagation(
        self, start: Model | None, planned: int, attempt: int
    ) -> tuple[Learner, float]:
        """Return the learner, and a rate to suggest if it diverges."""
        inputs = Centred(self.features, self.listener)
        widths = self._widths
        limits.check(self._weight_count, limits.DENSE_WEIGHTS, "weights for --hidden")
        if start is None:
            rng = np.random.default_rng([self.settings.seed, 0, attempt])
            hidden = self.hidden_activation()
            layers = backprop.random_layers(widths, hidden, self.activation, rng)
        else:
            layers = [
                Layer(layer.weights.copy(), layer.activation, np.array(layer.bias))
                for layer in start.network.layers
            ]
            weights, bias = inputs.unfolded(layers[0])
            layers[0] = Layer(weights, layers[0].activation, bias)

        def targets(rows: Array) -> Array:
            return np.asarray(self.coded_targets[self.labels[rows]])

        rate = self.settings.rate or _default_rate(first_layer_weights=widths[0] * widths[1])
        learner = backprop.Backprop(inputs, targets, layers, rate, planned)
        return learner, min(backprop.DEFAULT_RATE, rate / 10)


def network_of(learner: Learner) -> Network:
    *hidden, output = learner.layers()
    return Network(output, tuple(hidden))


def _default_rate(first_layer_weights: int) -> float:
    for weights, factor in RATE_FACTORS.items():
        if first_layer_weights < weights:
            return factor * backprop.DEFAULT_RATE
    return backprop.DEFAULT_RATE
