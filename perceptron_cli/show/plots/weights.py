"""The plot of `inspect`: the overlaps Q, and the weights as pictures."""

from collections.abc import Sequence
from math import ceil, sqrt
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from perceptron_cli.core.patterns import Array
from perceptron_cli.model.inspection import input_effects
from perceptron_cli.model.model import Model
from perceptron_cli.show.plots.figures import figure, label, name_ticks

MOST_PICTURES = 40
COLOURS = "RdBu"


def inspection(path: Path, model: Model, overlap: Array | None, names: Sequence[str]) -> None:
    """Draw Q, whose rows have these names, and then whatever the model's layers can show."""
    hidden, shape, shown = model.network.hidden, model.encoding.shape, model.names[:MOST_PICTURES]
    weights = model.targets.score_weights(model.network.output, MOST_PICTURES)
    galleries: list[tuple[str, Array, Sequence[str]]] = []
    if not hidden:
        sets = list(model.fixed.galleries(weights, shape).items())
        galleries = [(*one, shown if one is sets[-1] else []) for one in sets]
    elif shape[1:] and model.fixed.kind == "none":
        first = hidden[0].weights[:MOST_PICTURES].reshape(-1, *shape)
        galleries = [("What the first hidden units look for", first, [])]

    count = (overlap is not None) + max(1, len(galleries))
    with figure(path, 6.5 * count, 6.5) as sheet:
        panels = list(sheet.subfigures(1, count, squeeze=False)[0])
        if overlap is not None:
            _matrix(
                panels.pop(0), "Overlaps Q of the stored inputs", overlap, names, names, "overlap"
            ).set(xlabel="stored input", ylabel="stored input")
        for panel, gallery in zip(panels, galleries, strict=False):
            _gallery(panel, *gallery)
        if not galleries and shape[1:]:
            units = [str(unit) for unit in range(weights.shape[1])]
            _matrix(panels[0], "What each name looks for", weights, units, shown, "weight").set(
                xlabel="hidden unit", ylabel="name"
            )
        elif not galleries:
            effects = input_effects(model, weights, 1000)
            # Every column that is drawn is named, so of many only the strongest are.
            places = np.sort(np.argsort(-np.abs(effects).max(axis=0))[:MOST_PICTURES])
            columns = np.array(model.encoding.input_names())[places].tolist()
            unit = "effect on the score" if model.hidden != "none" else "weight"
            title = "What each name looks for" + " most" * (len(places) < effects.shape[1])
            axes = _matrix(panels[0], title, effects[:, places], columns, shown, unit)
            axes.set(xlabel="input", ylabel="name")


def _matrix(
    panel: SubFigure,
    title: str,
    values: Array,
    columns: Sequence[str],
    rows: Sequence[str],
    unit: str,
) -> Axes:
    panel.suptitle(title, fontweight="bold")
    axes, largest = panel.subplots(), float(np.abs(values).max()) or 1
    image = axes.imshow(values, cmap=COLOURS, vmin=-largest, vmax=largest, aspect="auto")
    panel.colorbar(image, label=unit, shrink=0.8)
    name_ticks(axes, columns, rows)
    return axes


def _gallery(panel: SubFigure, title: str, pictures: Array, captions: Sequence[str]) -> None:
    panel.suptitle(title, fontweight="bold")
    columns = ceil(sqrt(len(pictures)))
    grid = panel.subplots(ceil(len(pictures) / columns), columns, squeeze=False).ravel()
    for axes in grid:
        axes.set_axis_off()
    for place, picture in enumerate(pictures):
        scaled = picture / (np.quantile(np.abs(picture), 0.99) or 1)
        if scaled.ndim == 3:  # the colour that the weights want
            scaled = np.clip((1 - scaled) / 2, 0, 1)
        image = grid[place].imshow(scaled, cmap=COLOURS, vmin=-1, vmax=1)
        if captions:
            grid[place].set_title(label(captions[place], 14), size=12 if columns < 5 else 9)
    if pictures.ndim == 4:
        return
    bar = panel.colorbar(image, ax=grid, location="bottom", shrink=0.6, aspect=30)
    bar.set_ticks([-1, 0, 1], labels=["wants light", "no weight", "wants dark"])
