"""The plot of `gates`: points, decision lines, and the hidden space of two layers."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from perceptron_cli.errors import InputError
from perceptron_cli.show.plots.figures import BLUE, GREEN, ORANGE, PINK, figure, label
from perceptron_cli.show.plots.traces import moving_line
from perceptron_cli.teach.trace import Trace
from perceptron_cli.teach.units import Gate, Row, Units, all_rows

EDGES = (-0.45, 1.45)


def gate_plot(path: Path, gates: Sequence[tuple[Gate, Trace | None]]) -> None:
    """Draw gates of two inputs: how one alone is learned, or else the lines of each."""
    (gate, run), *others = gates
    if path.suffix.lower() == ".gif" and others:
        raise InputError("A .gif shows one gate. Name it, as in `gates --and --learn`.")
    if run and not others and (run.ending == "converged" or path.suffix.lower() == ".gif"):
        moving_line(path, run, gate.inputs, {0: "gives 0", 1: "gives 1"})
    else:
        _decision_lines(path, [gate for gate, _ in gates])


def _decision_lines(path: Path, gates: Sequence[Gate]) -> None:
    """Each layer with two inputs gets a panel."""
    panels = []
    for gate in gates:
        rows, (first, *later) = all_rows(2), gate.layers
        title = f"{gate.name}: hidden units" if later else gate.name
        panels.append((title, gate.inputs, first, rows, gate.outputs()))
        if later and len(first.biases) == 2:
            codes = [first.run(row) for row in rows]
            panels.append(
                (f"{gate.name}: hidden space", ("h1", "h2"), later[0], codes, gate.outputs())
            )
    columns = min(4, len(panels))
    lines = ceil(len(panels) / columns)
    with figure(path, max(4.2 * columns, 6), 4.6 * lines + 0.9) as sheet:
        grid = sheet.subplots(lines, columns, squeeze=False).ravel()
        for axes in grid[len(panels) :]:
            axes.set_axis_off()
        legend: dict[str, Artist] = {}
        for axes, panel in zip(grid, panels, strict=False):
            _panel(axes, *panel)
            handles, labels = axes.get_legend_handles_labels()
            legend.update(zip(labels, handles, strict=True))
        sheet.legend(
            [legend[caption] for caption in sorted(legend)],
            sorted(legend),
            loc="outside lower center",
            ncols=min(len(legend), columns + 1),
            frameon=False,
            labelspacing=1,
        )


def _panel(
    axes: Axes, title: str, inputs: Sequence[str], units: Units, points: list[Row], outputs: Row
) -> None:
    x, y = np.meshgrid(*[np.linspace(*EDGES, 50)] * 2)
    single = len(units.biases) == 1
    for unit, ((first, second), bias) in enumerate(zip(*units, strict=True)):
        sums = first * x + second * y + bias
        colour, dashes = ("0.2", "-") if single else ((GREEN, "--"), (PINK, "-."))[unit % 2]
        if sums.min() < 0 < sums.max():
            axes.contourf(x, y, sums, [0, np.inf], colors=[colour], alpha=0.12)
            axes.contour(x, y, sums, [0], colors=[colour], linestyles=dashes)
        caption = "output unit" if single else f"h{unit + 1}"
        axes.plot([], [], color=colour, ls=dashes, label=f"{caption} (1 where shaded)")
    for output, colour, marker in ((1, BLUE, "o"), (0, ORANGE, "X")):
        chosen = np.array(
            [p for p, bit in zip(points, outputs, strict=True) if bit == output]
        ).reshape(-1, 2)
        axes.scatter(
            chosen[:, 0],
            chosen[:, 1],
            s=200,
            color=colour,
            marker=marker,
            zorder=3,
            label=f"gives {output}",
        )
    for point in set(points):
        rows = [
            "".join(map(str, row)) for row, p in zip(all_rows(2), points, strict=True) if p == point
        ]
        axes.annotate(
            ", ".join(rows), (point[0], point[1]), (0, 12), textcoords="offset points", ha="center"
        )
    axes.set(xlim=EDGES, ylim=EDGES, xticks=[0, 1], yticks=[0, 1], aspect="equal")
    axes.set(title=label(title, 36), xlabel=label(inputs[0]), ylabel=label(inputs[1]))
