"""A model's outputs in the forms in which they are written or drawn."""

import math
from typing import NamedTuple

from perceptron_cli.core.patterns import Array, to_patterns
from perceptron_cli.model.answers import DECIMALS, Answers
from perceptron_cli.model.model import Model

# Longer outputs would swamp a line or a table of answers. `recall -o out.npy` has any length.
MOST_LISTED_OUTPUTS = 100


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

    @property
    def are_listed(self) -> bool:
        """Whether each answer comes with its output, as it does from a memory of short vectors."""
        targets = self.model.targets
        return targets.are_numbers and targets.units <= MOST_LISTED_OUTPUTS

    def listed(self, answers: Answers) -> list[list[float]]:
        """Return `numbers`, rounded to a precision that suits the size of the targets."""
        size = max(map(abs, self.model.targets.range)) or 1
        decimals = max(DECIMALS, DECIMALS - math.ceil(math.log10(size)))
        rounded = self.numbers(answers).astype(float).round(decimals)
        return list((rounded + 0).tolist())  # Adding 0 turns -0.0 into 0.0.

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
