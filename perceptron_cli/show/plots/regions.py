"""Points on the decision regions of a model of two columns."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.typing import ColorType

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.names import ABSENT
from perceptron_cli.inputs.table import Table
from perceptron_cli.model.model import Model
from perceptron_cli.show.plots.figures import BLUE, GREEN, ORANGE, PINK, label

MOST_LINES = 10  # hidden units, whose lines are still a help
MOST_POINTS = 1000
MOST_NAMED = 10  # With more names, the legend leaves them out.
GRID_POINTS = 200  # along each axis
MARKERS = "XosD^v"


def has_regions(model: Model) -> bool:
    table = model.encoding
    return isinstance(table, Table) and table.value_count == 2 and not table.has_text


def draw_regions(
    axes: Axes, model: Model, values: Array, labels: Array, font_size: int = 13
) -> None:
    """Draw the points, and behind them the name that the model gives at each place."""
    drawable = np.flatnonzero(np.isfinite(values).all(axis=1) & (labels != ABSENT))
    if not len(drawable):
        return
    shown = np.random.default_rng(0).permutation(drawable)[:MOST_POINTS]
    points = values[shown].astype(float)
    grid = _grid_around(points)
    colours = _colours(len(model.names))

    _shade_regions(axes, model, grid, colours)
    _draw_hidden_boundaries(axes, model, grid)
    _draw_points(axes, points, labels[shown], model.names, colours)

    titles = model.encoding.input_names()
    axes.set_xlabel(label(titles[0]), size=font_size)
    axes.set_ylabel(label(titles[1]), size=font_size)
    axes.tick_params(labelsize=font_size - 1)
    handles, _ = axes.get_legend_handles_labels()
    if handles:
        axes.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, -0.12),
            ncols=4,
            frameon=False,
            fontsize=font_size - 1,
            columnspacing=1,
        )


def _grid_around(points: Array) -> Array:
    """Return places (GRID_POINTS, GRID_POINTS, 2) that cover the points, with room around them."""
    low, high = points.min(axis=0), points.max(axis=0)
    span = np.where(high > low, high - low, 1)
    room = span * (0.3 if len(points) < 10 else 0.08)
    xs, ys = np.linspace(low - room, high + room, GRID_POINTS).T
    return np.stack(np.meshgrid(xs, ys), axis=2)


def _colours(names: int) -> list[ColorType]:
    if names <= 4:
        return [ORANGE, BLUE, GREEN, PINK]
    # This map has a dark and a light shade of each hue in turn. All the dark ones are used first.
    return [colormaps["tab20"](2 * name % 19) for name in range(names)]


def _shade_regions(axes: Axes, model: Model, grid: Array, colours: list[ColorType]) -> None:
    best = np.concatenate([answers.best for answers in model.answer(grid.reshape(-1, 2))])
    (left, bottom), (right, top) = grid[0, 0], grid[-1, -1]
    axes.imshow(
        best.reshape(grid.shape[:2]),
        ListedColormap(colours),
        vmin=-0.5,
        vmax=len(colours) - 0.5,
        alpha=0.22,
        extent=(left, right, bottom, top),
        origin="lower",
        aspect="auto",
    )


def _draw_hidden_boundaries(axes: Axes, model: Model, grid: Array) -> None:
    """Draw the line where each unit of the first hidden layer has a sum of 0, if they are few."""
    hidden = model.network.hidden
    if not hidden or hidden[0].shape[0] > MOST_LINES:
        return
    x, y = grid[..., 0], grid[..., 1]
    inputs = model.encoding.encode(grid.reshape(-1, 2))
    for sums in hidden[0].fields(inputs).T.reshape(-1, *x.shape):
        if sums.min() < 0 < sums.max():
            axes.contour(x, y, sums, [0], colors="0.35", linestyles="--", linewidths=1.3)
    # A contour gets no entry in the legend, so an empty line stands in for it.
    axes.plot([], [], "--", color="0.35", lw=1.3, label="a hidden unit's boundary")


def _draw_points(
    axes: Axes, points: Array, labels: Array, names: Sequence[str], colours: list[ColorType]
) -> None:
    for name in np.unique(labels).tolist():
        xs, ys = points[labels == name].T
        # The space keeps a name that begins with an underscore in the legend.
        caption = f" {label(names[name])}" if len(names) <= MOST_NAMED else None
        axes.scatter(
            xs,
            ys,
            s=200 if len(points) < 20 else 45,
            color=colours[name],
            marker=MARKERS[name % len(MARKERS)],
            label=caption,
            zorder=3,
        )
