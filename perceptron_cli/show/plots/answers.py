"""The plot of `recall`: a row of panels for each cue."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.table import Table
from perceptron_cli.model.answers import Answer
from perceptron_cli.show.panels import Panel, panels, with_boxes
from perceptron_cli.show.plots.doubtful import MostDoubtful, doubt_of
from perceptron_cli.show.plots.figures import BLUE, draw_picture, figure, label, name_ticks
from perceptron_cli.show.terminal.output import Reporter
from perceptron_cli.write.answer_writer import AnsweredBatch, AnswerWriter
from perceptron_cli.write.model_outputs import ModelOutputs

MOST_CUES = 12
EMPTY_CARD = np.full((32, 128), 235, np.uint8)


class AnswerPlot(AnswerWriter):
    def __init__(self, path: Path, outputs: ModelOutputs) -> None:
        self.path = path
        self.outputs = outputs
        self.rows: MostDoubtful[list[Panel]] = MostDoubtful(MOST_CUES)

    def write(self, batch: AnsweredBatch) -> None:
        for row, answer in enumerate(batch.answers):
            self.rows.offer(doubt_of(answer), partial(self._row_of_panels, batch, row))

    def _row_of_panels(self, batch: AnsweredBatch, row: int) -> list[Panel]:
        answer = batch.answers[row]
        shown = panels(self.outputs, batch, row)
        if isinstance(self.outputs.model.encoding, Table):
            (because,) = self.outputs.model.reasons_for(batch.arrays.rows(row, row + 1))
            effects = np.array([reason.effect for reason in because])
            shown[0] = Panel("cue", effects, [str(reason) for reason in because])
        if batch.photo:
            shown[0] = Panel("cue", with_boxes(batch.photo, [answer]))
        return _captioned(answer, shown)

    def finish(self) -> None:
        rows = self.rows.items()
        if not rows:
            return
        columns = max(len(row) for row in rows)
        widths = [1.0] * (columns - 1) + [1.6]  # The last column holds the wide name cards.
        with figure(self.path, 3.2 * columns + 1, 2.7 * len(rows)) as sheet:
            grid = sheet.subplots(len(rows), columns, squeeze=False, width_ratios=widths)
            for row, cells in zip(rows, grid, strict=True):
                self._draw_row(row, list(cells))
        if self.rows.count > MOST_CUES:
            Reporter().note(f"{self.path} shows the {MOST_CUES} most doubtful answers.")

    def _draw_row(self, row: list[Panel], cells: list[Axes]) -> None:
        """The output always stands in the last cell, so a short row leaves a gap before it."""
        *steps, output = row
        for panel, axes in zip(steps, cells, strict=False):
            axes.set_title(label(panel.caption, 22))
            if panel.bar_names:
                _draw_effects(axes, panel.values, panel.bar_names)
            else:
                _draw_values(axes, panel.values)
        for axes in cells[len(steps) : -1]:
            axes.set_axis_off()
        cells[-1].set_title(label(output.caption, 40))
        _draw_values(cells[-1], output.values)


def _captioned(answer: Answer, shown: list[Panel]) -> list[Panel]:
    """Put the cue's file and the answer into the captions."""
    cue, *others = shown
    cue = cue._replace(caption=os.path.basename(answer.cue))
    if answer.name is None:
        return [cue, *others, Panel("unknown", EMPTY_CARD)]
    *steps, output = others
    return [cue, *steps, output._replace(caption=f"{answer.name}, score {answer.score:z.3f}")]


def _draw_values(axes: Axes, values: Array) -> None:
    if values.ndim > 1:
        draw_picture(axes, values)
    else:
        axes.stairs(values, np.arange(len(values) + 1) + 0.5, fill=True, color=BLUE)
        axes.set(xlabel="unit", ylabel="value")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _draw_effects(axes: Axes, effects: Array, names: Sequence[str]) -> None:
    axes.barh(range(len(effects)), effects, color=BLUE)
    name_ticks(axes, None, names)
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.set(xlabel="effect on the score")
    axes.yaxis.set_inverted(True)
