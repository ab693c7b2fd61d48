"""How `train` learns examples: with a bias, and with weights that are averaged over all steps."""

import numpy as np

from perceptron_cli.core import backprop
from perceptron_cli.core.activations import Activation
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.network import Layer
from perceptron_cli.core.online import ExampleLearner
from perceptron_cli.core.patterns import squared_lengths
from perceptron_cli.core.separability import names_not_separable
from perceptron_cli.model.training import Learner, Training

# By default about so many steps are taken, within these bounds on the epochs.
DEFAULT_STEPS = 200_000
LEAST_EPOCHS = 10
MOST_EPOCHS = 300
MOST_DOUBLINGS = 30  # After so many, the average equals the last weights in float32.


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
            if self._names_all_rightly(learner):
                return True
            if not isinstance(learner, ExampleLearner):
                break
            learner.extend_average()
        return False

    def is_proved_impossible(self, learner: Learner, epochs: int, is_last: bool) -> bool:
        """All epochs are run whatever the answer, because the average goes on improving."""
        return is_last and names_not_separable(self.features, self.labels, self.rows)

    def _names_all_rightly(self, learner: Learner) -> bool:
        return all(
            (signals.fields.argmax(axis=1) == labels).all()
            for labels, signals in self.current_signals(learner)
        )
