"""The plot of `recall` for a model of faces: the photos, with a labelled box on each face."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from perceptron_cli.inputs.originals import Photo
from perceptron_cli.model.answers import Answer
from perceptron_cli.show.panels import box_colour, small_view
from perceptron_cli.show.plots.doubtful import MostDoubtful, doubt_of
from perceptron_cli.show.plots.figures import figure, label
from perceptron_cli.show.terminal.output import Reporter
from perceptron_cli.write.answer_writer import AnsweredBatch, AnswerWriter

MOST_PHOTOS = 12
WIDTH_INCHES = 11
ROOMY = 8  # With more faces than this across the plot, the names get smaller letters.


class PhotoPlot(AnswerWriter):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.photos: MostDoubtful[tuple[Photo, Sequence[Answer]]] = MostDoubtful(MOST_PHOTOS)

    def write(self, batch: AnsweredBatch) -> None:
        photo = batch.photo
        assert photo is not None
        self.photos.offer(min(map(doubt_of, batch.answers)), lambda: (photo, batch.answers))

    def finish(self) -> None:
        shown = self.photos.items()
        if not shown:
            return
        columns = math.ceil(math.sqrt(len(shown)))
        rows = math.ceil(len(shown) / columns)
        sizes = [photo.original.own_size() for photo, _ in shown]
        tallness = min(1.3, max(height / width for height, width in sizes))
        row_inches = tallness * WIDTH_INCHES / columns + 0.4
        with figure(self.path, WIDTH_INCHES, rows * row_inches) as sheet:
            cells = sheet.subplots(rows, columns, squeeze=False).ravel()
            for axes in cells:
                axes.set_axis_off()
            for (photo, answers), axes in zip(shown, cells, strict=False):
                _draw_photo(axes, photo, answers, columns)
        if self.photos.count > MOST_PHOTOS:
            Reporter().note(f"{self.path} shows the {MOST_PHOTOS} most doubtful photos.")


def _draw_photo(axes: Axes, photo: Photo, answers: Sequence[Answer], columns: int) -> None:
    view = small_view(photo)
    height, width = view.own_size
    axes.imshow(view.pixels, extent=(0, width, height, 0), interpolation="antialiased")
    title = label(os.path.join(*Path(str(photo.origin)).parts[-2:]), 96 // columns)
    if answers[0].box is None:
        title += f": {label(answers[0].name or 'no face')}"
    axes.set_title(title, size=11)
    for answer in answers:
        if answer.box:
            left, top, box_width, box_height = answer.box
            colour = box_colour(answer)
            axes.add_patch(
                Rectangle((left, top), box_width, box_height, fill=False, color=colour, linewidth=2)
            )
            name = axes.text(
                left + box_width / 2,
                top + box_height,
                label("unknown" if answer.name is None else answer.name),
                color="white",
                size=11 if columns * len(answers) <= ROOMY else 8,
                horizontalalignment="center",
                verticalalignment="top",
                bbox={"facecolor": colour, "linewidth": 0, "pad": 1.5},
            )
            name.set_in_layout(False)
