"""What a terminal or a plot draws of one answer: the cue, what was seen, and the output."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.originals import Photo, View
from perceptron_cli.inputs.pictures import Handwriting
from perceptron_cli.model.answers import Answer
from perceptron_cli.write.answer_writer import AnsweredBatch
from perceptron_cli.write.model_outputs import ModelOutputs

PHOTO_SIDE = 800  # A photo is drawn with at most this longer side.
NAMED_COLOUR = "#009E73"
UNKNOWN_COLOUR = "#D55E00"


class Panel(NamedTuple):
    caption: str
    values: Array  # a picture, or a row of numbers
    bar_names: Sequence[str] = ()  # of the numbers, if they are the effects of a row's cells


def panels(outputs: ModelOutputs, batch: AnsweredBatch, row: int) -> list[Panel]:
    """Return the steps from the cue to the output. An unknown cue has no output.

    A cue is shown as the network takes it in: in grey, say, or in black and white.
    """
    encoding = outputs.model.encoding
    answers = batch.arrays
    if isinstance(encoding, Handwriting):  # Its input is only a small part of the page.
        shown = [Panel("cue", answers.cues[row]), Panel("as seen", answers.seen[row])]
    elif batch.photo:  # The cue is a face that was cut from the photo.
        shown = [Panel("cue", answers.cues[row])]
    else:
        shown = [Panel("cue as seen", encoding.encode(answers.cues[row : row + 1])[0])]
    nearest = batch.answers[row].nearest
    shown += [Panel(f"{near.name} {near.similarity:z.2f}", near.picture) for near in nearest]
    if not answers.known[row]:
        return shown
    if answers.repaired[row]:
        shown.append(Panel("repaired", answers.seen[row]))
    elif answers.second_look[row] and not nearest:
        shown.append(Panel("stored match", answers.seen[row]))
    return [*shown, Panel("output", outputs.shown(answers, row))]


def small_view(photo: Photo) -> View:
    from PIL import Image

    view = photo.original.view(PHOTO_SIDE)
    image = Image.fromarray(view.pixels)
    image.thumbnail((PHOTO_SIDE, PHOTO_SIDE))
    return view._replace(pixels=np.asarray(image))


def box_colour(answer: Answer) -> str:
    return UNKNOWN_COLOUR if answer.name is None else NAMED_COLOUR


def with_boxes(photo: Photo, answers: Sequence[Answer]) -> Array:
    """Return the photo with a box around each face, thick enough to show in a terminal."""
    from PIL import Image, ImageDraw

    view = small_view(photo)
    image = Image.fromarray(view.pixels)
    scale = image.width / view.own_size[1]
    line = max(image.size) // 45 + 1
    for answer in answers:
        if answer.box:
            left, top, width, height = (scale * side for side in answer.box)
            corners = left - line, top - line, left + width + line, top + height + line
            ImageDraw.Draw(image).rectangle(corners, outline=box_colour(answer), width=line)
    return np.asarray(image)
