"""How `train` learns pairs: by the textbook's online rule, from W = 0 and with no bias."""

import numpy as np

from perceptron_cli.core.activations import TANH, Activation
from perceptron_cli.core.features import Features
from perceptron_cli.core.network import Layer
from perceptron_cli.core.online import PairLearner
from perceptron_cli.core.patterns import blocks, squared_lengths, to_patterns
from perceptron_cli.core.separability import signs_not_separable
from perceptron_cli.model.training import Learner, Training

MOST_MULTIPLICATIONS = 4 * 10**11  # By default a run stops after some seconds of work.
LEAST_EPOCHS = 20
USUAL_EPOCHS = 100  # Any run that can afford so many gets them.
# Near their capacity, threshold units need very many steps. Those are cheap for a few pairs, and
# beyond a few the cost of each grows with the pairs.
THRESHOLD_STEPS = 10**7
FEW_PAIRS = 300
# Other units only approach their targets, so further steps would gain little.
OTHER_STEPS = 10**6
MOST_OTHER_EPOCHS = 5000
FIRST_PROOF = 256  # A proof is looked for at this epoch, and then whenever the number has doubled.


class PairTraining(Training):
    def default_epochs(self) -> int:
        pairs = len(self.labels)
        if self.is_one_threshold_layer:
            epochs = THRESHOLD_STEPS // pairs
            if pairs > FEW_PAIRS:
                epochs = epochs * FEW_PAIRS // pairs
        else:
            epochs = min(OTHER_STEPS // pairs, MOST_OTHER_EPOCHS)
        affordable = MOST_MULTIPLICATIONS // (pairs * self._multiplications_per_step())
        wanted = max(epochs, USUAL_EPOCHS)
        return max(LEAST_EPOCHS, min(wanted, affordable))

    def _multiplications_per_step(self) -> int:
        inputs, outputs = self.features.width, self.coded_targets.shape[1]
        if self.hidden_widths:
            return int(self.hidden_widths[0] * (inputs + outputs))
        return int(min(len(self.labels), inputs) * outputs)

    def hidden_activation(self) -> Activation:
        return TANH

    def online_learner(self, start: Layer | None) -> tuple[Learner, float]:
        inputs = self.features.all()
        textbook_rate = 1 / self.features.width
        if self.activation.binary:  # For threshold units, the rate only scales the weights.
            safe_rate = textbook_rate
        else:
            parts = (to_patterns(inputs[part]) for part in blocks(len(inputs), inputs[0].size))
            largest_square = max(float(squared_lengths(part).max()) for part in parts)
            safe_rate = 1 / (largest_square or 1)
        default_rate = textbook_rate if textbook_rate < 2 * safe_rate else safe_rate
        rate = self.settings.rate or default_rate
        return PairLearner(inputs, self.coded_targets, self.activation, rate, start), safe_rate

    def has_learned(self, learner: Learner) -> bool:
        return not self.count_wrong(learner)

    def count_wrong(self, learner: Learner) -> int:
        right = 0
        for labels, signals in self.current_signals(learner, self.rows):
            errors = np.abs(signals.outputs - self.coded_targets[labels]).max(axis=1)
            right += int((errors <= self.tolerance).sum())
        return len(self.rows) - right

    def is_proved_impossible(self, learner: Learner, epochs: int, is_last: bool) -> bool:
        assert isinstance(learner, PairLearner)
        is_due = is_last or (epochs >= FIRST_PROOF and epochs.bit_count() == 1)
        if not is_due:
            return False
        features = Features.of(self.features.only(self.rows))
        return signs_not_separable(features, self.coded_targets[np.ix_(self.rows, learner.units)])
