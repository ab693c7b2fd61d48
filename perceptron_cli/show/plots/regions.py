"""Points on the decision regions of a model of two columns."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.table import Table
from perceptron_cli.model.model import Model
from perceptron_cli.show.plots.figures import BLUE, GREEN, ORANGE, PINK, label

MOST_LINES = 10  # hidden units, whose lines are still a help
MOST_POINTS = 1000
MOST_NAMED = 10


def has_regions(model: Model) -> bool:
    table = model.encoding
    return isinstance(table, Table) and table.value_count == 2 and not table.has_text


def draw_regions(axes: Axes, model: Model, values: Array, labels: Array, size: int = 13) -> None:
    """Draw the points, and behind them the name that the model gives at each place."""
    shown = np.flatnonzero(np.isfinite(values).all(axis=1) & (labels >= 0))
    shown = np.random.default_rng(0).permutation(shown)[:MOST_POINTS]
    values, labels, names = values[shown].astype(float), labels[shown], len(model.names)
    low, high = values.min(axis=0, initial=np.inf), values.max(axis=0, initial=-np.inf)
    if not len(shown):
        return
    room = np.where(high > low, high - low, 1) * (0.3 if len(values) < 10 else 0.08)
    across, up = np.meshgrid(*np.linspace(low - room, high + room, 200).T)
    places = np.column_stack([across.ravel(), up.ravel()])
    best = np.concatenate([answers.best for answers in model.answer(places)]).reshape(across.shape)
    colours = (
        [ORANGE, BLUE, GREEN, PINK]
        if names <= 4
        else [colormaps["tab20"](2 * n % 19) for n in range(names)]
    )
    edges = across.min(), across.max(), up.min(), up.max()
    axes.imshow(
        best,
        ListedColormap(colours),
        vmin=-0.5,
        vmax=len(colours) - 0.5,
        alpha=0.22,
        extent=edges,
        origin="lower",
        aspect="auto",
    )
    if model.network.hidden and (first := model.network.hidden[0]).shape[0] <= MOST_LINES:
        for sums in first.fields(model.encoding.encode(places)).T:
            if sums.min() < 0 < sums.max():
                axes.contour(
                    across,
                    up,
                    sums.reshape(across.shape),
                    [0],
                    colors="0.35",
                    linestyles="--",
                    linewidths=1.3,
                )
        axes.plot([], [], "--", color="0.35", lw=1.3, label="a hidden unit's boundary")
    for name in np.unique(labels).tolist():
        caption = f" {label(model.names[name])}" if names <= MOST_NAMED else None
        axes.scatter(
            values[labels == name, 0],
            values[labels == name, 1],
            s=200 if len(values) < 20 else 45,
            color=colours[name],
            marker="XosD^v"[name % 6],
            label=caption,
            zorder=3,
        )
    titles = model.encoding.input_names()
    axes.set_xlabel(label(titles[0]), size=size)
    axes.set_ylabel(label(titles[1]), size=size)
    axes.tick_params(labelsize=size - 1)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, -0.12),
            ncols=4,
            frameon=False,
            fontsize=size - 1,
            columnspacing=1,
        )
