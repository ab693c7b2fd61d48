"""The plot of `evaluate`: a panel for each thing that it found."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from perceptron_cli.model.evaluation import Evaluation
from perceptron_cli.model.model import Model
from perceptron_cli.show.plots.figures import BLUE, ORANGE, figure, name_ticks
from perceptron_cli.show.plots.regions import draw_regions, has_regions

MOST_BARS = 20


def evaluation(path: Path, model: Model, results: Sequence[Evaluation]) -> None:
    first = results[0]
    by_noise = sorted(results, key=lambda result: result.noise)
    panels: list[Callable[[Axes], None]] = []
    if has_regions(model):
        panels.append(lambda axes: draw_regions(axes, model, first.values, first.labels))
    panels += [partial(_confusion, first), partial(_each_name, first)]
    if first.importance:
        panels.append(partial(_importance, first))
    if len(results) > 1:
        panels.append(partial(_against_noise, by_noise))
    if first.output_error is not None and (len(results) > 1 or first.output_error > 1):
        panels.append(partial(_output_error, by_noise))
    columns = 2 if len(panels) == 4 else min(3, len(panels))
    lines = ceil(len(panels) / columns)
    with figure(path, 5.8 * columns, 5.2 * lines + 0.4, first.headline) as sheet:
        for place, draw in enumerate(panels, 1):
            draw(sheet.add_subplot(lines, columns, place))


def _confusion(result: Evaluation, axes: Axes) -> None:
    confusion = np.array(result.confusion)
    image = axes.imshow(confusion, cmap="Blues", vmin=0)
    axes.figure.colorbar(image, label="examples", shrink=0.8, ticks=MaxNLocator(integer=True))
    axes.set(title="Confusion matrix", xlabel="best name", ylabel="true name")
    name_ticks(axes, result.names, result.names)
    for row, column in np.argwhere(confusion) if len(confusion) <= 12 else ():
        ink = "white" if confusion[row, column] > confusion.max() / 2 else "black"
        axes.text(column, row, confusion[row, column], ha="center", va="center", color=ink, size=11)


def _each_name(result: Evaluation, axes: Axes) -> None:
    shares = [
        (name, share)
        for name, share in zip(result.names, result.recall, strict=True)
        if share is not None
    ]
    _bars(axes, sorted(shares, key=lambda one: one[1]), BLUE)
    axes.set(title="Each name, worst first", xlabel="best name is right", xlim=(0, 1))


def _importance(result: Evaluation, axes: Axes) -> None:
    _bars(axes, [(one["column"], one["drop"]) for one in result.importance], ORANGE)
    axes.set(title="What matters", xlabel="fall in accuracy when shuffled")


def _bars(axes: Axes, shares: Sequence[tuple[str, float]], colour: str) -> None:
    names, lengths = zip(*shares[:MOST_BARS], strict=True)
    axes.barh(range(len(names)), lengths, color=colour)
    name_ticks(axes, None, names)
    axes.invert_yaxis()
    axes.xaxis.set(major_locator=MaxNLocator(4), major_formatter=PercentFormatter(1))


def _against_noise(results: Sequence[Evaluation], axes: Axes) -> None:
    noise = [result.noise for result in results]
    axes.plot(noise, [result.named_rightly for result in results], marker="o", label="right")
    axes.plot(noise, [result.named_wrongly for result in results], marker="X", label="wrong")
    axes.plot(noise, [result.refused for result in results], marker="s", label="unknown")
    axes.set(
        title="Against noise",
        xlabel="share of the cue speckled",
        ylabel="examples",
        ylim=(-0.03, 1.03),
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    axes.legend()


def _output_error(results: Sequence[Evaluation], axes: Axes) -> None:
    errors = [result.output_error or 0 for result in results]
    axes.plot([result.noise for result in results], errors, marker="o", color=ORANGE, clip_on=False)
    if not results[0].noise and errors[0] > 1:
        axes.axhline(
            errors[0], color="0.4", ls="--", lw=1.5, label="crosstalk: the error with no noise"
        )
        axes.legend()
    axes.set(
        title="Distance from the cards",
        xlabel="share of the cue speckled",
        ylabel="mean error, in grey levels",
        ylim=(0, 1.15 * max(*errors, 1)),
    )
    axes.grid()
