"""The plot of `inspect`: the overlaps Q, and the weights as pictures."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil, sqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import SubFigure

from perceptron_cli.core.patterns import Array, unit_rows
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.layers.layer import Gallery
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.model.inspection import input_effects, input_titles
from perceptron_cli.model.model import Model
from perceptron_cli.show.plots.figures import draw_picture, figure, label, name_ticks

MOST_PICTURES = 40
COLOURS = "RdBu"


def inspection(path: Path, model: Model, overlap: Array | None, names: Sequence[str]) -> None:
    """Draw Q, whose rows have these names, and then whatever the model's layers can show."""
    shown_names = model.names[:MOST_PICTURES]
    weights = model.targets.score_weights(model.network.output, MOST_PICTURES)
    panels: list[Callable[[SubFigure], None]] = []
    if overlap is not None:
        rows = Side("stored input", names)
        title = "Overlaps of the stored inputs, Q = X X^T / N"
        panels.append(Heatmap(title, overlap, rows, rows, "overlap").draw)
    galleries = _galleries(model, weights)
    for gallery in galleries:
        captions = shown_names if gallery.one_for_each_name else []
        panels.append(partial(_draw_gallery, gallery, captions))
    takes_pictures = isinstance(model.encoding, Pictures)
    if not galleries and not takes_pictures:
        panels.append(_weight_heatmap(model, weights, Side("name", shown_names)).draw)
    elif takes_pictures and model.saved_data and (model.finds_faces or not galleries):
        panels.append(partial(_draw_examples, model))
    elif not galleries:  # Weights on hidden units mean nothing to the eye, but their angles do.
        units = Side("name", shown_names)
        directions = unit_rows(weights)
        title = "How alike the names' weights are"
        panels.append(Heatmap(title, directions @ directions.T, units, units, "cosine").draw)

    with figure(path, 6.5 * len(panels), 6.5) as sheet:
        places = sheet.subfigures(1, len(panels), squeeze=False)[0]
        for draw, place in zip(panels, places, strict=True):
            draw(place)


class Side(NamedTuple):
    title: str
    ticks: Sequence[str]


class Heatmap(NamedTuple):
    title: str
    values: Array
    rows: Side
    columns: Side
    unit: str

    def draw(self, panel: SubFigure) -> None:
        panel.suptitle(self.title, fontweight="bold")
        axes = panel.subplots()
        largest = float(np.abs(self.values).max()) or 1
        image = axes.imshow(self.values, cmap=COLOURS, vmin=-largest, vmax=largest, aspect="auto")
        panel.colorbar(image, label=self.unit, shrink=0.8)
        name_ticks(axes, self.columns.ticks, self.rows.ticks)
        axes.set(xlabel=self.columns.title, ylabel=self.rows.title)


def _galleries(model: Model, weights: Array) -> list[Gallery]:
    """Return the weights as pictures, where they can be drawn so."""
    shape = model.encoding.shape
    if not model.network.hidden:
        return model.fixed.galleries(weights, shape)
    if not isinstance(model.encoding, Pictures) or not isinstance(model.fixed, NoLayer):
        return []
    first_weights = model.network.hidden[0].weights[:MOST_PICTURES].reshape(-1, *shape)
    title = "What the first hidden units look for"
    return [Gallery(title, first_weights, one_for_each_name=False)]


def _weight_heatmap(model: Model, weights: Array, names: Side) -> Heatmap:
    title = "What each name looks for"
    effects = input_effects(model, weights)
    # Every column that is drawn is named, so of many only the strongest are drawn.
    strongest = np.sort(np.argsort(-np.abs(effects).max(axis=0))[:MOST_PICTURES])
    if len(strongest) < effects.shape[1]:
        title += " most"
    inputs = Side("input", np.array(input_titles(model))[strongest].tolist())
    unit = "weight" if model.hidden == "none" else "effect on the score"
    return Heatmap(title, effects[:, strongest], names, inputs, unit)


def _draw_examples(model: Model, panel: SubFigure) -> None:
    """Draw one stored example of each name."""
    of_each_name = np.split(model.stored_portraits(), np.cumsum(model.counts)[:-1])
    # The one with the most contrast is the easiest to make out, and is never a missing face.
    pictures = [max(own, key=np.std) for own in of_each_name[:MOST_PICTURES]]
    grid = _grid(panel, "An example of each name", len(pictures), model.names)
    for axes, picture in zip(grid, pictures, strict=False):
        draw_picture(axes, picture)


def _grid(panel: SubFigure, title: str, count: int, captions: Sequence[str]) -> Array:
    """Return bare axes for at least so many pictures."""
    panel.suptitle(title, fontweight="bold")
    columns = ceil(sqrt(count))
    grid: Array = panel.subplots(ceil(count / columns), columns, squeeze=False).ravel()
    for axes in grid:
        axes.set_axis_off()
    for axes, caption in zip(grid[:count], captions, strict=False):
        axes.set_title(label(caption, 14), size=12 if columns < 5 else 9)
    return grid


def _draw_gallery(gallery: Gallery, captions: Sequence[str], panel: SubFigure) -> None:
    pictures = gallery.pictures
    grid = _grid(panel, gallery.title, len(pictures), captions)
    for place, picture in enumerate(pictures):
        scaled = picture / (np.quantile(np.abs(picture), 0.99) or 1)
        if scaled.ndim == 3:  # the colour that the weights want
            scaled = np.clip((1 - scaled) / 2, 0, 1)
        image = grid[place].imshow(scaled, cmap=COLOURS, vmin=-1, vmax=1)
    if pictures.ndim == 4:
        return
    bar = panel.colorbar(image, ax=grid, location="bottom", shrink=0.6, aspect=30)
    bar.set_ticks([-1, 0, 1], labels=["favours light", "no weight", "favours dark"])
