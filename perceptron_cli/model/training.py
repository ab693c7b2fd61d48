"""`train`: whole shuffled epochs, until everything is learned or there is a reason to stop."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core import backprop
from perceptron_cli.core.activations import TANH, Activation
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer, Network, Signals
from perceptron_cli.core.online import ExampleLearner, PairLearner
from perceptron_cli.core.patterns import Array, blocks, squared_lengths, to_patterns
from perceptron_cli.core.separability import names_not_separable, signs_not_separable
from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Ending, Outcome, Settings
from perceptron_cli.model.targets import Targets, name_weights

Learner = PairLearner | ExampleLearner | backprop.Backprop

PATIENCE = 4 * 10**11  # multiplications that a memory takes by default: some seconds
FIRST_PROOF = 256  # the epoch at which a memory first looks for a proof, and then at each double


class Training(ABC):
    """One run of `train`. A memory's and a recogniser's differ only in the abstract methods."""

    def __init__(
        self,
        features: Features,
        labels: Array,
        rows: Array,  # those that are learned from
        targets: Targets,
        activation: Activation,
        settings: Settings,
        listener: Listener,
    ) -> None:
        self.features, self.labels, self.activation = features, labels, activation
        self.settings, self.listener, self.widths = settings, listener, settings.request().widths
        self.rows, coding = rows, targets.coding(activation)
        self.coded = coding.encode(to_patterns(targets.wanted))  # a row for each name
        self.allowed = coding.scale * targets.tolerance(activation)

    @abstractmethod
    def default_epochs(self) -> int: ...

    @abstractmethod
    def hidden_activation(self) -> Activation: ...

    @abstractmethod
    def online_learner(self, start: Layer | None) -> tuple[Learner, float]:
        """Return the learner, and the safe rate 1 / max |x|^2. Linear units diverge at twice it."""

    @abstractmethod
    def cannot_learn(self, learner: Learner, epochs: int, last: bool) -> bool:
        """Look for a proof that some threshold unit can never be right, if it is time to."""

    @abstractmethod
    def has_learned(self, learner: Learner) -> bool:
        """After an epoch with no mistake, check the weights that would be saved."""

    def run(self, start: Model | None) -> tuple[Network, Outcome]:
        """Return the network, and how it went."""
        count, settings = len(self.rows), self.settings
        planned = settings.steps or count * (settings.epochs or self.default_epochs())
        if self.widths:
            learner, safe_rate = self._layered_learner(start, planned)
        else:
            learner, safe_rate = self.online_learner(start.network.output if start else None)
        risky = not self.widths and learner.rate > 2 * safe_rate
        diverged = (10 if risky else 1000) * (1 + float(np.abs(self.coded).max()))  # an error

        steps, curve = (start.outcome.steps, list(start.outcome.curve)) if start else (0, [])
        first, last = steps, steps + planned
        ending: Ending = "epoch_limit"
        while steps < last and ending == "epoch_limit":
            epoch, done = divmod(steps, count)
            order = self._order(epoch)[done : done + last - steps]
            with np.errstate(all="ignore"):
                errors = learner.learn(order)
            if not errors.max() < diverged:
                raise InputError(
                    f"Learning diverges at a rate of {learner.rate:g}. "
                    f"--rate {safe_rate:.2g} is safe."
                )
            steps += len(order)
            curve.append(
                int((errors > self.allowed).sum()) + (curve.pop() if done and curve else 0)
            )
            self.listener.progress(f"Learning, {curve[-1]:,} not yet right", steps - first, planned)
            self.listener.learned(epoch + 1, lambda: _network(learner))
            if len(order) == count and not curve[-1] and self.has_learned(learner):
                ending = "converged"
            elif self.activation.binary and not self.widths:
                hopeless = self.cannot_learn(learner, epoch + 1, steps == last)
                ending = "not_separable" if hopeless else ending
        return _network(learner), Outcome(
            rate=learner.rate, steps=steps, ending=ending, curve=curve
        )

    def _order(self, epoch: int) -> Array:
        """Return an epoch's rows, shuffled. For --balance, each name is drawn equally often."""
        rng, rows = np.random.default_rng([self.settings.seed, epoch]), self.rows
        if not self.settings.balance:
            return rows[rng.permutation(len(rows))]
        chances = name_weights(self.labels[rows], True)
        return rng.choice(rows, len(rows), p=chances / chances.sum())

    def _signals(self, learner: Learner) -> Iterator[tuple[Array, Signals]]:
        """Yield the labels of some rows at a time, and what the network now makes of them."""
        network = _network(learner)
        for part in blocks(len(self.rows), max(self.features.width, self.coded.shape[1])):
            yield self.labels[self.rows[part]], network.signals(self.features[self.rows[part]])

    def _layered_learner(self, start: Model | None, planned: int) -> tuple[Learner, float]:
        """Return the learner, and a rate to try if it diverges."""
        rows = Centred(self.features, self.listener)
        sizes = np.array([rows.width, *self.widths, self.coded.shape[1]])
        limits.check(int(sizes[:-1] @ sizes[1:]), limits.DENSE_WEIGHTS, "weights for --hidden")
        if start is None:
            kinds = (self.hidden_activation(), self.activation)
            rng = np.random.default_rng(self.settings.seed)
            layers = backprop.random_layers(sizes.tolist(), *kinds, rng)
        else:
            layers = [
                Layer(x.weights.copy(), x.activation, np.array(x.bias))
                for x in start.network.layers
            ]
            weights, bias = rows.unfolded(layers[0])
            layers[0] = Layer(weights, layers[0].activation, bias)
        # Few inputs and few units leave few weights, each of which has further to go.
        weights_count = sizes[:2].prod()
        boost = 15 if weights_count < 100 else 5 if weights_count < 1000 else 1
        rate = self.settings.rate or backprop.DEFAULT_RATE * boost
        learner = backprop.Backprop(
            rows, lambda at: self.coded[self.labels[at]], layers, rate, planned
        )
        return learner, min(backprop.DEFAULT_RATE, rate / 10)


class PairTraining(Training):
    def has_learned(self, learner: Learner) -> bool:
        errors = (
            signals.outputs - self.coded[labels] for labels, signals in self._signals(learner)
        )
        return all(np.abs(error).max() <= self.allowed for error in errors)

    def default_epochs(self) -> int:
        count, binary = len(self.labels), self.activation.binary and not self.widths
        epochs = max(
            100, min(10**7 // count, 3 * 10**9 // count**2) if binary else min(5000, 10**6 // count)
        )
        sides = self.widths[:1] or (min(count, self.features.width),)
        work = count * sides[0] * (self.coded.shape[1] + self.features.width * bool(self.widths))
        return max(20, min(epochs, PATIENCE // work))

    def hidden_activation(self) -> Activation:
        return TANH

    def online_learner(self, start: Layer | None) -> tuple[Learner, float]:
        inputs = self.features.all()
        rate = safe = 1 / self.features.width
        if not self.activation.binary:  # for those units, the rate only scales W
            parts = (to_patterns(inputs[part]) for part in blocks(len(inputs), inputs[0].size))
            safe = 1 / (max(float(squared_lengths(part).max()) for part in parts) or 1)
        rate = self.settings.rate or (rate if rate < 2 * safe else safe)
        return PairLearner(inputs, self.coded, self.activation, rate, start), safe

    def cannot_learn(self, learner: Learner, epochs: int, last: bool) -> bool:
        assert isinstance(learner, PairLearner)
        due = last or (epochs >= FIRST_PROOF and epochs.bit_count() == 1)
        return due and signs_not_separable(self.features, self.coded[:, learner.units])


class ExampleTraining(Training):
    def has_learned(self, learner: Learner) -> bool:
        """Averaged weights may first have to catch up with the last ones."""
        for _ in range(30):
            if all(
                (s.fields.argmax(axis=1) == labels).all() for labels, s in self._signals(learner)
            ):
                return True
            if not isinstance(learner, ExampleLearner):
                break
            learner.extend_average()
        return False

    def default_epochs(self) -> int:
        return min(300, max(10, 200_000 // len(self.labels)))

    def hidden_activation(self) -> Activation:
        return backprop.hidden_activation(self.widths)

    def online_learner(self, start: Layer | None) -> tuple[Learner, float]:
        rows = Centred(self.features, self.listener)
        safe = 1 / rows.width
        if not self.activation.binary:
            chunks = rows.chunks(np.arange(len(self.labels)), constant=True)
            safe = 1 / max(float(squared_lengths(chunk).max()) for _, chunk in chunks)
        rate = self.settings.rate or safe
        learner = ExampleLearner(
            rows, self.labels, self.coded, self.activation, rate=rate, start=start
        )
        return learner, safe

    def cannot_learn(self, learner: Learner, epochs: int, last: bool) -> bool:
        """All epochs are run whatever the answer, because the average goes on improving."""
        return last and names_not_separable(self.features, self.labels, self.rows)


def _network(learner: Learner) -> Network:
    *hidden, output = learner.layers()
    return Network(output, tuple(hidden))
