"""The line of one unit after each update, side by side or as a film."""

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
from perceptron_cli.errors import InputError
from perceptron_cli.show.plots.figures import BLUE, GREEN, ORANGE, figure, film, label
from perceptron_cli.show.terminal.output import formula
from perceptron_cli.teach.margin import widest_margin
from perceptron_cli.teach.trace import Trace, Unit

MOST_PANELS, MOST_FRAMES = 12, 60


def moving_line(path: Path, run: Trace, inputs: Sequence[str], labels: Mapping[int, str]) -> None:
    if len(inputs) != 2:
        raise InputError(f"--plot draws rows of two inputs, and these have {len(inputs)}.")
    scenes, animated = _Scenes(run, inputs, labels), path.suffix.lower() == ".gif"
    count, most = len(scenes.updates), MOST_FRAMES if animated else MOST_PANELS
    # Of many updates, the first ones are shown and then ever fewer. The last scene is the result.
    later = (
        np.geomspace(most // 2, count + 1, most - most // 2).round()
        if count + 2 > most
        else range(count + 2)
    )
    shown = sorted({*range(min(count, most // 2)), *map(int, later)})
    if animated:
        film(path, [partial(scenes.frame, scene) for scene in shown], 1200 if count < 15 else 500)
        return
    columns = min(len(shown), 3 if len(shown) in (5, 6, 9) else 4)
    lines = ceil(len(shown) / columns)
    with figure(path, max(4 * columns, 9), 4 * lines + 0.7) as sheet:
        grid = sheet.subplots(lines, columns, squeeze=False).ravel()
        for scene, axes in zip(shown, grid, strict=False):
            scenes.draw(scene, axes, 13)
        for axes in grid[len(shown) :]:
            axes.set_axis_off()
        scenes.legend(sheet, "outside lower center", 3 if columns < 4 else 6)


class _Scenes:
    """Scene 0 is the start, scene n is the unit after update n, and one more is the result."""

    def __init__(self, run: Trace, inputs: Sequence[str], labels: Mapping[int, str]) -> None:
        self.run, self.inputs, self.labels, self.updates = run, inputs, labels, run.updates
        self.units = [run.start, *(step.unit for step in self.updates)]
        self.points = np.array(run.rows, float)
        self.margin = widest_margin(run.rows, run.targets, run.rule.learns_bias)
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        span = np.where(high > low, high - low, 1)
        # The view takes in the nearest point of each line, unless that is far from the rows.
        lines = np.array([[*unit.weights, unit.bias] for unit in self.units[:MOST_FRAMES]], float)
        middle = (low + high) / 2
        normals = lines[:, :2] * span
        moves = (
            normals
            * ((lines[:, :2] @ middle + lines[:, 2]) / ((normals**2).sum(axis=1) + 1e-300))[:, None]
        )
        seen = np.vstack([self.points, middle - span * moves[np.abs(moves).max(axis=1) <= 1.5]])
        low = seen.min(axis=0)
        high = seen.max(axis=0)
        room = span * (0.3 if len(self.points) < 10 else 0.1)
        self.grid = np.meshgrid(*np.linspace(low - room, high + room, 60).T)

    def frame(self, scene: int, sheet: Figure) -> None:
        self.draw(scene, sheet.subplots(), 18)
        self.legend(sheet, "lower center", 3)

    def draw(self, scene: int, axes: Axes, size: int) -> None:
        unit, last = self.units[min(scene, len(self.updates))], scene > len(self.updates)
        sums, title = self._sums(unit), "Start"
        sides = np.where(sums > 0, 1, -1) if np.ptp(sums) == 0 else sums
        axes.contourf(*self.grid, sides, [-np.inf, 0, np.inf], colors=[ORANGE, BLUE], alpha=0.13)
        self._line(axes, sums, colors="black", linewidths=3.5)
        away = ", out of view" * (not sums.min() < 0 < sums.max())
        if last:
            title = {"converged": "Learned", "not_separable": "No line can do it"}.get(
                self.run.ending, "At the limit"
            )
        elif scene:
            step = self.updates[scene - 1]
            title = f"Update {scene}: epoch {step.epoch}, row {step.row + 1}"
            before = self._sums(self.units[scene - 1])
            self._line(axes, before, colors="0.5", linestyles="--", linewidths=2)
            axes.scatter(
                self.points[step.row, 0],
                self.points[step.row, 1],
                s=900,
                facecolors="none",
                edgecolors="black",
                lw=3,
                zorder=4,
            )
        if last and self.margin:
            across, up, bias = self.margin.weights
            best = across * self.grid[0] + up * self.grid[1] + bias
            axes.contourf(
                *self.grid,
                best,
                [-self.margin.width, self.margin.width],
                colors=[GREEN],
                alpha=0.35,
            )
            title += f"; widest margin {self.margin.width:.2g}"
        for target, colour, marker in zip(self.labels, (ORANGE, BLUE), "Xo", strict=True):
            own = self.points[np.array(self.run.targets) == target]
            axes.scatter(
                own[:, 0],
                own[:, 1],
                s=220 if len(self.points) < 20 else 60,
                color=colour,
                marker=marker,
                zorder=3,
            )
        terms = formula(
            [float(f"{w:.3g}") for w in unit.weights],
            [label(name, 10) for name in self.inputs],
            float(f"{unit.bias:.3g}"),
        )
        line = f"{terms} = 0{away}" if any(unit.weights) else f"no line: every sum is {terms}"
        axes.set_title(f"{title}\n{line}", size=size)
        axes.set_xlabel(label(self.inputs[0]), size=size)
        axes.set_ylabel(label(self.inputs[1]), size=size)
        axes.tick_params(labelsize=size - 1)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=2))

    def legend(self, sheet: Figure, place: str, columns: int) -> None:
        axes = sheet.axes[0]
        for name, colour, marker in zip(self.labels.values(), (ORANGE, BLUE), "Xo", strict=True):
            axes.plot([], [], marker, color=colour, ms=13, label=f" {label(name)}")
        axes.plot([], [], "-", color="black", lw=3.5, label="the line")
        axes.plot([], [], "--", color="0.5", label="the line before")
        axes.plot(
            [], [], "o", color="black", mfc="none", mew=2.5, ms=17, label="the row that moved it"
        )
        if self.margin:
            axes.plot([], [], "-", color=GREEN, alpha=0.35, lw=12, label="widest margin")
        sheet.legend(loc=place, ncols=columns, frameon=False, fontsize=14)  # type: ignore[call-overload]

    def _sums(self, unit: Unit) -> Array:
        across, up = map(float, unit.weights)
        return np.asarray(across * self.grid[0] + up * self.grid[1] + float(unit.bias))

    def _line(self, axes: Axes, sums: Array, **style: Any) -> None:
        if sums.min() < 0 < sums.max():
            axes.contour(*self.grid, sums, [0], **style)
