"""What a terminal or a plot draws of one answer: the cue, what was seen, and the output."""

from typing import NamedTuple

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.pictures import Handwriting, Pictures
from perceptron_cli.model.answers import Answers
from perceptron_cli.write.model_outputs import ModelOutputs


class Panel(NamedTuple):
    caption: str
    values: Array  # a picture, or a row of numbers


def panels(outputs: ModelOutputs, answers: Answers, row: int) -> list[Panel]:
    encoding = outputs.model.encoding
    cue = answers.cues[row] if isinstance(encoding, Pictures) else answers.seen[row]
    shown = [Panel("cue", cue)]
    if isinstance(encoding, Handwriting):
        shown.append(Panel("as seen", answers.seen[row]))
    if not answers.known[row]:
        return shown
    if answers.repaired[row]:
        shown.append(Panel("repaired", answers.seen[row]))
    elif answers.second_look[row]:
        shown.append(Panel("second look", answers.seen[row]))
    return [*shown, Panel("output", outputs.shown(answers, row))]
