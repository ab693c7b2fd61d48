"""A model's outputs in the forms in which they are written or drawn."""

from typing import NamedTuple

from perceptron_cli.core.patterns import Array, to_patterns
from perceptron_cli.model.answers import Answers
from perceptron_cli.model.model import Model


class ModelOutputs(NamedTuple):
    model: Model
    clean: bool  # The stored target of the best name takes the place of the network's output.

    def numbers(self, answers: Answers) -> Array:
        """Return a row for each cue."""
        if not self.clean:
            return answers.outputs
        targets = self.model.targets
        stored = targets.wanted if targets.given is None else targets.given
        return to_patterns(stored[answers.best])

    def shown(self, answers: Answers, row: int) -> Array:
        """Return one cue's output as a picture, or else as numbers. A name is drawn on a card."""
        targets = self.model.targets
        best = int(answers.scores[row].argmax())
        outputs = to_patterns(targets.wanted[[best]])[0] if self.clean else answers.outputs[row]
        shown = targets.shown(outputs, best)
        if shown is not None:
            return shown
        from perceptron_cli.write.lettering import draw_card

        return draw_card(self.model.names[best])
