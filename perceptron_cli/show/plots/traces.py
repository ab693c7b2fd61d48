"""The plot of a trace: one unit's line after each update, or else the loss."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from perceptron_cli.core.patterns import Array
from perceptron_cli.show.plots.figures import (
    BLUE,
    GREEN,
    ORANGE,
    figure,
    film,
    label,
    whole_number_ticks,
)
from perceptron_cli.show.terminal.output import formula
from perceptron_cli.teach.margin import widest_margin
from perceptron_cli.teach.network import Network
from perceptron_cli.teach.trace import Trace

MOST_PANELS = 12
MOST_FRAMES = 60
FEW_FRAMES = 15  # So few are each shown for longer.
GRID_POINTS = 60
FEW_POINTS = 10  # So few get more room around them, and larger marks.
FARTHEST_LINE = 1.5  # The view takes in lines within so many spans of the rows' middle.
CLASS_STYLES = ((ORANGE, "X"), (BLUE, "o"))


def trace_plot(
    path: Path, run: Trace, inputs: Sequence[str], classes: Mapping[int, str] | None
) -> None:
    if classes and len(inputs) == 2 and run.border(run.start):
        _moving_line(path, _Scenes(run, inputs, classes))
    elif path.suffix.lower() == ".gif":
        film(path, [lambda sheet: _loss_curve(sheet.subplots(), run)], 0)
    else:
        with figure(path, 8, 5) as sheet:
            _loss_curve(sheet.subplots(), run)


def _loss_curve(axes: Axes, run: Trace) -> None:
    if run.epochs > 1:
        losses = [float(error) / 2 for error in run.squared_errors()]
        axes.set(xlabel="epoch", title="The loss, summed over each epoch")
    else:
        losses = [float(step.loss) for step in run.steps]
        axes.set(xlabel="step", title="The loss of each row, before its update")
    marker = "o" if len(losses) < MOST_FRAMES else ""
    axes.plot(range(1, len(losses) + 1), losses, marker=marker, clip_on=False)
    axes.set_ylabel("half the sum of the squared errors")
    axes.set_ylim(bottom=0)
    whole_number_ticks(axes.xaxis)
    axes.grid()


def _moving_line(path: Path, scenes: "_Scenes") -> None:
    if path.suffix.lower() == ".gif":
        shown = _chosen_scenes(scenes.count, MOST_FRAMES)
        milliseconds = 1200 if len(shown) <= FEW_FRAMES else 500
        film(path, [partial(scenes.frame, scene) for scene in shown], milliseconds)
        return
    shown = _chosen_scenes(scenes.count, MOST_PANELS)
    columns = min(len(shown), 3 if len(shown) in (5, 6, 9) else 4)
    rows = ceil(len(shown) / columns)
    with figure(path, max(4 * columns, 9), 4 * rows + 0.7) as sheet:
        grid = sheet.subplots(rows, columns, squeeze=False).ravel()
        for scene, axes in zip(shown, grid, strict=False):
            scenes.draw(scene, axes, 13)
        for axes in grid[len(shown) :]:
            axes.set_axis_off()
        scenes.legend(sheet, "outside lower center", 3 if columns < 4 else 6)


def _chosen_scenes(count: int, most: int) -> list[int]:
    """Of too many scenes, take the first ones and then ever fewer, up to the last."""
    if count <= most:
        return list(range(count))
    first = most // 2
    later = np.geomspace(first, count - 1, most - first).round().astype(int).tolist()
    return sorted({*range(first), *later})


class _Scenes:
    """Scene 0 is the start, scene n is the unit after update n, and one more is the result."""

    def __init__(self, run: Trace, inputs: Sequence[str], classes: Mapping[int, str]) -> None:
        self.run = run
        self.inputs = inputs
        self.classes = classes
        self.updates = run.updates
        self.count = len(self.updates) + 2
        networks = [run.start, *(step.after for step in self.updates)]
        self.lines = np.array([self._line_of(network) for network in networks])
        self.points = np.array(run.rows.inputs, float)
        self.targets = np.array(run.rows.targets, float)[:, 0]
        self.margin = None
        if run.rule.is_perceptron_rule:
            targets = self.targets.tolist()
            self.margin = widest_margin(run.rows.inputs, targets, run.rule.learns_bias)
        self.grid = self._view()

    def _line_of(self, network: Network) -> list[float]:
        """Return the two weights and the bias of the border between the classes."""
        unit = self.run.border(network)
        assert unit is not None
        return [float(value) for value in (*unit.weights, unit.bias)]

    def _view(self) -> Sequence[Array]:
        """Return a grid that covers the rows, and the nearest point of each line that is near."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        middle = (low + high) / 2
        span = np.where(high > low, high - low, 1)
        weights, biases = self.lines[:MOST_FRAMES, :2], self.lines[:MOST_FRAMES, 2]
        normals = weights * span  # The moves below are in spans.
        squared_lengths = (normals**2).sum(axis=1) + 1e-300
        moves = normals * ((weights @ middle + biases) / squared_lengths)[:, None]
        near = moves[np.abs(moves).max(axis=1) <= FARTHEST_LINE]
        seen = np.vstack([self.points, middle - span * near])
        room = span * (0.3 if len(self.points) < FEW_POINTS else 0.1)
        edges = np.linspace(seen.min(axis=0) - room, seen.max(axis=0) + room, GRID_POINTS)
        return np.meshgrid(*edges.T)

    def frame(self, scene: int, sheet: Figure) -> None:
        self.draw(scene, sheet.subplots(), 18)
        self.legend(sheet, "lower center", 3)

    def draw(self, scene: int, axes: Axes, font_size: int) -> None:
        is_result = scene == self.count - 1
        line = self.lines[min(scene, len(self.updates))]
        sums = self._sums(line)
        # With both weights at 0 there is no line, and one class fills the view.
        sides = np.where(sums > 0, 1, -1) if np.ptp(sums) == 0 else sums
        axes.contourf(*self.grid, sides, [-np.inf, 0, np.inf], colors=[ORANGE, BLUE], alpha=0.13)
        self._draw_line(axes, line, colors="black", linewidths=3.5)
        if is_result:
            title = self._draw_result(axes)
        else:
            title = self._draw_update(axes, scene) if scene else "Start"
        size = 220 if len(self.points) < 2 * FEW_POINTS else 60
        for target, (colour, marker) in zip(self.classes, CLASS_STYLES, strict=True):
            own = self.points[self.targets == target]
            axes.scatter(own[:, 0], own[:, 1], s=size, color=colour, marker=marker, zorder=3)

        axes.set_title(f"{title}\n{self._equation(line)}", size=font_size)
        axes.set_xlabel(label(self.inputs[0]), size=font_size)
        axes.set_ylabel(label(self.inputs[1]), size=font_size)
        axes.tick_params(labelsize=font_size - 1)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=2))

    def _draw_update(self, axes: Axes, scene: int) -> str:
        """Draw the line before and the row that moved it, and return the title."""
        step = self.updates[scene - 1]
        self._draw_line(axes, self.lines[scene - 1], colors="0.5", linestyles="--", linewidths=2)
        x, y = self.points[step.row]
        axes.scatter(x, y, s=900, facecolors="none", edgecolors="black", lw=3, zorder=4)
        return f"Update {scene}: epoch {step.epoch}, row {step.row + 1}"

    def _draw_result(self, axes: Axes) -> str:
        """Draw any margin, and return the title."""
        right = sum(not step.is_wrong for step in self.run.check)
        if self.run.ending == "not_separable":
            return "No line can do it"
        title = "Learned" if right == len(self.points) else f"{right} of {len(self.points)} right"
        if self.margin is None:
            return title
        band = [-self.margin.width, self.margin.width]
        sums = self._sums(np.array(self.margin.weights))
        axes.contourf(*self.grid, sums, band, colors=[GREEN], alpha=0.35)
        return f"{title}; widest margin {self.margin.width:.2g}"

    def _equation(self, line: Array) -> str:
        *weights, bias = (float(f"{value:.3g}") for value in line)
        terms = formula(weights, [label(name, 10) for name in self.inputs], bias)
        if not any(weights):
            return "no line: both weights are 0"
        return f"{terms} = 0" if self._is_in_view(line) else "the line is out of view"

    def legend(self, sheet: Figure, place: str, columns: int) -> None:
        axes = sheet.axes[0]
        for name, (colour, marker) in zip(self.classes.values(), CLASS_STYLES, strict=True):
            axes.plot([], [], marker, color=colour, ms=13, label=f" {label(name)}")
        axes.plot([], [], "-", color="black", lw=3.5, label="the line")
        axes.plot([], [], "--", color="0.5", label="the line before")
        axes.plot(
            [], [], "o", color="black", mfc="none", mew=2.5, ms=17, label="the row that moved it"
        )
        if self.margin:
            axes.plot([], [], "-", color=GREEN, alpha=0.35, lw=12, label="widest margin")
        sheet.legend(loc=place, ncols=columns, frameon=False, fontsize=14)  # type: ignore[call-overload]

    def _sums(self, line: Array) -> Array:
        across, up, bias = line
        return np.asarray(across * self.grid[0] + up * self.grid[1] + bias)

    def _is_in_view(self, line: Array) -> bool:
        sums = self._sums(line)
        return bool(sums.min() < 0 < sums.max())

    def _draw_line(self, axes: Axes, line: Array, **style: Any) -> None:
        if self._is_in_view(line):
            axes.contour(*self.grid, self._sums(line), [0], **style)
