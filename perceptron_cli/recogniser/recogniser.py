"""A recogniser: an output unit for each name, made from examples, which names new inputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_cli.core.network import Signals
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import counted
from perceptron_cli.inputs.dataset import Album
from perceptron_cli.model.answers import Answers
from perceptron_cli.model.model import Model
from perceptron_cli.recogniser.calibration import Calibration
from perceptron_cli.repair.speckle import despeckled, speckled
from perceptron_cli.saved import Json, Saved, need


@dataclass(eq=False, repr=False)
class Recogniser(Model):
    job = "examples"
    calibration: Calibration | None = None  # models of format version 1 have none

    def probabilities(self, scores: Array) -> Array | None:
        return self.calibration.probabilities(scores) if self.calibration else None

    def summary(self) -> dict[str, Any]:
        outcome, facts = self.outcome, super().summary()
        facts["baseline_accuracy"] = max(self.counts) / sum(self.counts)
        facts["held_out_balanced_accuracy"] = outcome.held_out_balanced
        facts["known_refused"] = outcome.known_refused
        facts["strangers_named"] = outcome.strangers_named
        return facts

    @property
    def kept(self) -> Album | None:
        """`add` and `forget` need the pictures, and cannot change what `train` made."""
        return self.data if isinstance(self.data, Album) and not self.settings.learns else None

    @property
    def description(self) -> str:
        examples = counted(sum(self.counts), "example")
        return f"a recogniser of {counted(len(self.names), 'name')}, from {examples}"

    @property
    def refuses(self) -> bool:
        return bool(self.familiarity and self.calibration)

    def saved(self) -> Json:
        return {"calibration": self.calibration and list(self.calibration)}

    @staticmethod
    def restored_fields(saved: Saved) -> Json:
        if not saved.has("calibration"):
            return {}
        numbers = saved.each("calibration", float)
        need(0 <= min(numbers) <= max(numbers) < 1e15 and numbers[-1], "calibration")
        return {"calibration": Calibration(*numbers)}

    def are_right(self, signals: Signals, labels: Array) -> Array:
        return np.asarray(self.targets.scores(signals).argmax(axis=1) == labels)

    def reconsidered(self, answers: Answers) -> Answers:
        """Give unknown pictures a second chance, if they are speckled."""
        rows = np.flatnonzero(~answers.known)
        rows = rows[speckled(answers.cues[rows])] if len(rows) else rows
        if not len(rows):
            return answers
        again = self.respond(despeckled(answers.cues[rows]))
        return answers.revised(rows, again._replace(repaired=np.ones(len(rows), bool)))
