"""The plot of `gates`: points, decision lines, and the hidden space of two layers."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from perceptron_cli.errors import InputError
from perceptron_cli.show.plots.figures import BLUE, GREEN, ORANGE, PINK, figure, label
from perceptron_cli.show.plots.traces import trace_plot
from perceptron_cli.teach.trace import Trace
from perceptron_cli.teach.units import Gate, Row, Units, all_rows

# Both axes reach beyond the unit square, so that lines which cut off one corner are seen.
AXIS_LIMITS = (-0.45, 1.45)
MOST_COLUMNS = 4
# The colour and dashes of a line. Those of hidden units take turns.
OUTPUT_LINE = ("0.2", "-")
HIDDEN_LINES = ((GREEN, "--"), (PINK, "-."))


class Panel(NamedTuple):
    """A layer with two inputs, and where the gate's four rows lie in the plane of those inputs."""

    title: str
    axis_names: Sequence[str]
    units: Units
    points: list[Row]
    outputs: Row  # the gate's final output for each point


def gate_plot(path: Path, gates: Sequence[tuple[Gate, Trace | None]]) -> None:
    """Draw gates of two inputs: how a single one was learned, or else the lines of each."""
    is_animated = path.suffix.lower() == ".gif"
    if is_animated and len(gates) > 1:
        raise InputError("A .gif shows one gate. Name it, as in `gates --and --learn`.")
    first_gate, run = gates[0]
    if len(gates) == 1 and run is not None and (is_animated or run.ending == "converged"):
        trace_plot(path, run, first_gate.inputs, {0: "gives 0", 1: "gives 1"})
    else:
        _draw_panels(path, [panel for gate, _ in gates for panel in _panels_for(gate)])


def _panels_for(gate: Gate) -> list[Panel]:
    """Return a panel for each of the gate's layers that has two inputs."""
    first_layer = gate.layers[0]
    has_hidden_layer = len(gate.layers) > 1
    input_space = Panel(
        title=f"{gate.name}: hidden units" if has_hidden_layer else gate.name,
        axis_names=gate.inputs,
        units=first_layer,
        points=all_rows(2),
        outputs=gate.outputs(),
    )
    if not has_hidden_layer or len(first_layer.biases) != 2:
        return [input_space]
    hidden_space = Panel(
        title=f"{gate.name}: hidden space",
        axis_names=("h1", "h2"),
        units=gate.layers[1],
        points=[first_layer.run(row) for row in all_rows(2)],
        outputs=gate.outputs(),
    )
    return [input_space, hidden_space]


def _draw_panels(path: Path, panels: Sequence[Panel]) -> None:
    """Save the panels in a grid, with one legend below them all."""
    columns = min(MOST_COLUMNS, len(panels))
    rows = ceil(len(panels) / columns)
    # The legend needs 6 inches of width, and 0.9 of height.
    with figure(path, width=max(4.2 * columns, 6), height=4.6 * rows + 0.9) as sheet:
        grid = sheet.subplots(rows, columns, squeeze=False).ravel()
        for unused_axes in grid[len(panels) :]:
            unused_axes.set_axis_off()

        handles_by_caption: dict[str, Artist] = {}
        for axes, panel in zip(grid, panels, strict=False):
            _draw_panel(axes, panel)
            handles, captions = axes.get_legend_handles_labels()
            handles_by_caption.update(zip(captions, handles, strict=True))
        captions = sorted(handles_by_caption)
        sheet.legend(
            [handles_by_caption[caption] for caption in captions],
            captions,
            loc="outside lower center",
            ncols=min(len(captions), columns + 1),
            frameon=False,
            labelspacing=1,
        )


def _draw_panel(axes: Axes, panel: Panel) -> None:
    _draw_decision_lines(axes, panel.units)
    _draw_points(axes, panel)
    _name_points(axes, panel.points)
    x_name, y_name = panel.axis_names
    axes.set(xlim=AXIS_LIMITS, ylim=AXIS_LIMITS, xticks=[0, 1], yticks=[0, 1], aspect="equal")
    axes.set(title=label(panel.title, longest=36), xlabel=label(x_name), ylabel=label(y_name))


def _draw_decision_lines(axes: Axes, units: Units) -> None:
    """Draw the line on which each unit's sum is 0, and shade the side where it gives 1."""
    samples = np.linspace(*AXIS_LIMITS, 50)
    x, y = np.meshgrid(samples, samples)
    for index, (weights, bias) in enumerate(zip(units.weights, units.biases, strict=True)):
        if len(units.biases) == 1:
            name = "output unit"
            colour, dashes = OUTPUT_LINE
        else:
            name = f"h{index + 1}"
            colour, dashes = HIDDEN_LINES[index % len(HIDDEN_LINES)]
        sums = weights[0] * x + weights[1] * y + bias
        if sums.min() < 0 < sums.max():
            axes.contourf(x, y, sums, levels=[0, np.inf], colors=[colour], alpha=0.12)
            axes.contour(x, y, sums, levels=[0], colors=[colour], linestyles=dashes)
        # A contour gets no entry in the legend, so an empty line stands in for it.
        axes.plot([], [], color=colour, linestyle=dashes, label=f"{name} (1 where shaded)")


def _draw_points(axes: Axes, panel: Panel) -> None:
    for output, colour, marker in ((1, BLUE, "o"), (0, ORANGE, "X")):
        xs, ys = np.array(panel.points)[np.array(panel.outputs) == output].T
        axes.scatter(xs, ys, s=200, color=colour, marker=marker, zorder=3, label=f"gives {output}")


def _name_points(axes: Axes, points: list[Row]) -> None:
    """Write above each point the rows that land on it. In the hidden space, there may be two."""
    rows_by_point: dict[Row, list[str]] = {point: [] for point in set(points)}
    for (a, b), point in zip(all_rows(2), points, strict=True):
        rows_by_point[point].append(f"{a}{b}")
    for (x, y), rows in rows_by_point.items():
        axes.annotate(
            ", ".join(rows), xy=(x, y), xytext=(0, 12), textcoords="offset points", ha="center"
        )
