"""`train` for numbers: the delta rule, or backpropagation."""

import numpy as np

from perceptron_cli.core.activations import LINEAR
from perceptron_cli.core.network import Network
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.layers.kinds import LayerSpec
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.model.model import Model
from perceptron_cli.model.outcome import Outcome, TrainingRecord
from perceptron_cli.model.settings import Settings
from perceptron_cli.model.targets import PatternUnits
from perceptron_cli.model.training import Learner, TrainingSet
from perceptron_cli.recogniser.rules import EXTRA_RUN_SHARE, KEPT_BACK
from perceptron_cli.recogniser.task import Step, Task
from perceptron_cli.recogniser.training import ExampleTraining
from perceptron_cli.regression.solving import Fitted


class NumberTraining(ExampleTraining):
    """Each row has a target of its own. The learning curve is the sum of the squared errors."""

    def shortfall(self, errors: Array) -> float:
        return float(errors @ errors)

    def curve_point(self, learner: Learner, shortfall: float) -> float:
        return shortfall

    def may_restart(self) -> bool:
        return False  # Some error always remains, so it is no sign of being stuck.

    def progress_text(self, shortfall: float) -> str:
        return "Learning"

    def has_learned(self, learner: Learner) -> bool:
        return False  # The average of the weights goes on improving to the last epoch.


def learn(task: Task, targets: Array, start: Model | None) -> Fitted:
    settings = task.settings
    spec = settings.hidden_option.fixed or LayerSpec(NoLayer)
    layer, features = task.features(task.examples.encoding, start.fixed if start else spec)
    every_row = np.arange(len(targets))

    def run(rows: Array, own: Settings, earlier: Model | None) -> tuple[Network, TrainingRecord]:
        data = TrainingSet(features, every_row, rows, PatternUnits(targets[:, None]))
        return NumberTraining(data, LINEAR, own, task.listener).run(earlier)

    share = settings.hold_out or min(EXTRA_RUN_SHARE, KEPT_BACK / len(targets))
    left_out = task.groups.hold_out(max(share, 1 / len(targets)), task.rng(Step.TRAINING))
    if not len(left_out):
        raise InputError("These rows are too few, or too alike, to hold any out. Try `store`.")
    # The error is measured with a network that has not seen the rows that were left out.
    others = np.delete(every_row, left_out)
    if settings.hold_out:
        network, record = run(others, settings, start)
        partial_network = network
    else:
        network, record = run(every_row, settings, start)
        partial_network, _ = run(
            others, settings._replace(epochs=len(record.curve), steps=None), None
        )
    held_out = partial_network.signals(features[left_out]).outputs[:, 0].astype(float)
    return Fitted(layer, network, Outcome(training=record), left_out, held_out, held_out)
