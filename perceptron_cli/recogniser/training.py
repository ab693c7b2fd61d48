"""How `train` learns examples: with a bias, and with weights that are averaged over all steps."""

import math
from functools import cached_property

import numpy as np

from perceptron_cli.core import backprop
from perceptron_cli.core.activations import Activation
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.network import Layer
from perceptron_cli.core.online import ExampleLearner
from perceptron_cli.core.patterns import Array, squared_lengths
from perceptron_cli.core.separability import names_not_separable
from perceptron_cli.model.training import Learner, Training

# By default about so many steps are taken, within these bounds on the epochs.
DEFAULT_STEPS = 200_000
LEAST_EPOCHS = 10
MOST_EPOCHS = 300
MOST_DOUBLINGS = 30  # After so many, the average equals the last weights in float32.
# Testing every row after each epoch would slow a large run, so its curve comes from a sample.
MOST_CURVE_ROWS = 2000


class ExampleTraining(Training):
    def default_epochs(self) -> int:
        return min(MOST_EPOCHS, max(LEAST_EPOCHS, DEFAULT_STEPS // len(self.labels)))

    def hidden_activation(self) -> Activation:
        return backprop.hidden_activation(self.hidden_widths)

    def online_learner(self, start: Layer | None) -> tuple[Learner, float]:
        inputs = Centred(self.features, self.listener)
        if self.activation.binary:  # For threshold units, the rate only scales the weights.
            safe_rate = 1 / inputs.width
        else:
            chunks = inputs.chunks(np.arange(len(self.labels)), constant=True)
            safe_rate = 1 / max(float(squared_lengths(chunk).max()) for _, chunk in chunks)
        rate = self.settings.rate or safe_rate
        learner = ExampleLearner(
            inputs, self.labels, self.coded_targets, self.activation, rate=rate, start=start
        )
        return learner, safe_rate

    def has_learned(self, learner: Learner) -> bool:
        """Averaged weights may first have to catch up with the last ones."""
        for _ in range(MOST_DOUBLINGS):
            if not self.count_wrong(learner):
                return True
            if not isinstance(learner, ExampleLearner):
                break
            learner.extend_average()
        return False

    def is_proved_impossible(self, learner: Learner, epochs: int, is_last: bool) -> bool:
        """All epochs are run whatever the answer, because the average goes on improving."""
        return is_last and names_not_separable(self.features, self.labels, self.rows)

    def count_wrong(self, learner: Learner) -> int:
        return self._misclassified(learner, self.rows)

    def curve_point(self, learner: Learner, shortfall: float) -> float:
        """Return how many examples the model would misclassify if it were saved now."""
        sample = self._curve_rows
        return math.ceil(self._misclassified(learner, sample) * len(self.rows) / len(sample))

    @cached_property
    def _curve_rows(self) -> Array:
        return np.sort(np.random.default_rng(0).permutation(self.rows)[:MOST_CURVE_ROWS])

    def _misclassified(self, learner: Learner, rows: Array) -> int:
        return sum(
            int((signals.fields.argmax(axis=1) != labels).sum())
            for labels, signals in self.current_signals(learner, rows)
        )
