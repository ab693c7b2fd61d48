"""A recogniser has an output unit for each name. It is made from examples, and names new inputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_cli.core.network import Signals
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.probabilities import Calibration
from perceptron_cli.errors import counted
from perceptron_cli.inputs.dataset import Album
from perceptron_cli.inputs.speckle import despeckled, speckled
from perceptron_cli.listener import Listener
from perceptron_cli.model.answers import Answers
from perceptron_cli.model.model import Model


@dataclass(eq=False, repr=False, kw_only=True)
class Recogniser(Model):
    kind = "recogniser"
    job = "examples"

    calibration: Calibration | None = None

    @property
    def description(self) -> str:
        examples = counted(sum(self.counts), "example")
        return f"a recogniser (classifier) of {counted(len(self.names), 'name')}, from {examples}"

    @property
    def saved_data(self) -> Album | None:
        """`add` and `forget` need the pictures, but cannot change what `train` made."""
        return self.data if isinstance(self.data, Album) and not self.settings.learns else None

    @property
    def says_unknown(self) -> bool:
        return self.novelty_detector is not None

    def probabilities(self, scores: Array) -> Array | None:
        return self.calibration.probabilities(scores) if self.calibration else None

    def are_right(self, signals: Signals, labels: Array) -> Array:
        return np.asarray(self.targets.scores(signals).argmax(axis=1) == labels)

    def reconsider(self, answers: Answers, listener: Listener) -> Answers:
        """Give unknown pictures a second chance without their speckle, if they have any."""
        rows = np.flatnonzero(~answers.known)
        if len(rows):
            rows = rows[speckled(answers.cues[rows])]
        if not len(rows):
            return answers
        again = self.one_pass(despeckled(answers.cues[rows]))
        return answers.revised(rows, again._replace(repaired=np.ones(len(rows), bool)))

    def summary(self) -> dict[str, Any]:
        held_out = self.outcome.held_out
        return super().summary() | {
            "baseline_accuracy": max(self.counts) / sum(self.counts),
            "held_out_balanced_accuracy": held_out.balanced if held_out else None,
            "known_refused": self.outcome.known_refused,
            "strangers_named": self.outcome.strangers_named,
        }
