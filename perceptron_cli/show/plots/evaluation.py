"""The plot of `evaluate`: a panel for each thing that it found."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from perceptron_cli.model.evaluation import Evaluation
from perceptron_cli.model.model import Model
from perceptron_cli.show.plots.figures import BLUE, ORANGE, draw_picture, figure, name_ticks
from perceptron_cli.show.plots.regions import draw_regions, has_regions

MOST_BARS = 20
MOST_NUMBERED_NAMES = 12  # A larger confusion matrix has no room for the counts in its cells.
CROSSTALK_TITLE = "Crosstalk: the Hebb rule's outputs are not the targets"
# In inches: the room for the title, and for the pictures of the outputs.
LEAST_WIDTH = 8
PICTURES_WIDTH = 13
PICTURES_HEIGHT = 3.4


def evaluation(path: Path, model: Model, results: Sequence[Evaluation]) -> None:
    """Draw any output pictures across the top, and the other panels in a grid below them."""
    first = results[0]
    has_crosstalk = _has_crosstalk(model, first)
    panels = _panels(model, results, has_crosstalk)
    columns = 2 if len(panels) == 4 else min(3, len(panels) or 1)
    lines = ceil(len(panels) / columns)
    width = 5.8 * columns
    heights = [5.2 * lines] if panels else []
    if model.targets.are_cards:
        width = max(width, PICTURES_WIDTH)
        heights.insert(0, PICTURES_HEIGHT)
    title = CROSSTALK_TITLE if has_crosstalk else first.headline
    with figure(path, max(width, LEAST_WIDTH), sum(heights) + 0.4, title) as sheet:
        parts = sheet.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        if model.targets.are_cards:
            _output_pictures(model, first, parts[0])
        for place, draw in enumerate(panels, 1):
            draw(parts[-1].add_subplot(lines, columns, place))


def _has_crosstalk(model: Model, result: Evaluation) -> bool:
    """A Hebb memory may rank every name right, while its outputs are far from the targets."""
    if model.job != "pairs" or model.settings.rule != "hebb" or result.noise:
        return False
    return not model.comes_back().all()


def _panels(
    model: Model, results: Sequence[Evaluation], has_crosstalk: bool
) -> list[Callable[[Axes], None]]:
    first = results[0]
    by_noise = sorted(results, key=lambda result: result.noise)
    panels: list[Callable[[Axes], None]] = []
    if has_regions(model):
        panels.append(lambda axes: draw_regions(axes, model, first.values, first.labels))
    if has_crosstalk and not model.targets.are_cards:
        panels.append(partial(_output_numbers, model, first))
    if not has_crosstalk or first.accuracy < 1:
        panels += [partial(_confusion, first), partial(_each_name, first)]
    if first.importance:
        panels.append(partial(_importance, first))
    if len(results) > 1:
        panels.append(partial(_against_noise, by_noise))
    if len(results) > 1 and first.output_error is not None:
        panels.append(partial(_output_error, by_noise, has_crosstalk))
    return panels


def _output_pictures(model: Model, result: Evaluation, part: SubFigure) -> None:
    """Draw some inputs, with each one's output above its target."""
    part.suptitle(f"Mean error of an output pixel: {result.output_error:.1f} of 255 grey levels")
    grid = part.subplots(3, len(result.samples), squeeze=False, height_ratios=[2, 1, 1])
    for sample, column in zip(result.samples, grid.T, strict=True):
        output = model.targets.for_users(sample.output[None])[0]
        pictures = sample.seen, output, model.targets.wanted[sample.label]
        for axes, picture in zip(column, pictures, strict=True):
            draw_picture(axes, picture)
    for axes, caption in zip(grid[:, 0], ("input", "output", "target"), strict=True):
        axes.set_ylabel(caption, rotation=0, ha="right", va="center")


def _output_numbers(model: Model, result: Evaluation, axes: Axes) -> None:
    targets = np.concatenate([model.targets.wanted[sample.label] for sample in result.samples])
    outputs = np.concatenate([sample.output for sample in result.samples])
    ends = model.targets.range
    axes.plot(ends, ends, color=ORANGE, label="output = target")
    axes.scatter(targets, outputs, s=60, color=BLUE, alpha=0.6, zorder=3, label="one unit's output")
    axes.set(title="Outputs against targets", xlabel="target", ylabel="output")
    axes.grid()
    axes.legend()


def _confusion(result: Evaluation, axes: Axes) -> None:
    confusion = np.array(result.confusion)
    image = axes.imshow(confusion, cmap="Blues", vmin=0)
    axes.figure.colorbar(image, label="examples", shrink=0.8, ticks=MaxNLocator(integer=True))
    axes.set(title="Confusion matrix", xlabel="best name", ylabel="true name")
    name_ticks(axes, result.names, result.names)
    if len(confusion) > MOST_NUMBERED_NAMES:
        return
    for row, column in np.argwhere(confusion):
        ink = "white" if confusion[row, column] > confusion.max() / 2 else "black"
        axes.text(column, row, confusion[row, column], ha="center", va="center", color=ink, size=11)


def _each_name(result: Evaluation, axes: Axes) -> None:
    shares = [
        (name, share)
        for name, share in zip(result.names, result.recall, strict=True)
        if share is not None
    ]
    _bars(axes, sorted(shares, key=lambda one: one[1]), BLUE)
    axes.set(title="Accuracy for each name, worst first", xlabel="accuracy", xlim=(0, 1))


def _importance(result: Evaluation, axes: Axes) -> None:
    _bars(axes, [(one["column"], one["drop"]) for one in result.importance], ORANGE)
    axes.set(title="How much each column matters", xlabel="fall in accuracy when shuffled")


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
        title="Best-matching name, with noise",
        xlabel="share of the cue replaced by noise",
        ylabel="examples",
        ylim=(-0.03, 1.03),
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    axes.legend()


def _output_error(results: Sequence[Evaluation], has_crosstalk: bool, axes: Axes) -> None:
    errors = [result.output_error or 0 for result in results]
    axes.plot([result.noise for result in results], errors, marker="o", color=ORANGE, clip_on=False)
    if has_crosstalk:
        axes.axhline(
            errors[0], color="0.4", ls="--", lw=1.5, label="crosstalk: the error with no noise"
        )
        axes.legend()
    axes.set(
        title="Error of the outputs, with noise",
        xlabel="share of the cue replaced by noise",
        ylabel="mean error, in grey levels",
        ylim=(0, 1.15 * max(*errors, 1)),
    )
    axes.grid()
