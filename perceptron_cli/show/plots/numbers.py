"""The plots of a model of numbers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from perceptron_cli.core.patterns import Array, even_sample
from perceptron_cli.model.inspection import input_effects
from perceptron_cli.regression.ranges import COVERAGE
from perceptron_cli.regression.regressor import Estimate, Regressor
from perceptron_cli.show.plots.figures import (
    BLUE,
    ORANGE,
    figure,
    film,
    label,
    name_ticks,
    whole_number_ticks,
)
from perceptron_cli.write.answer_writer import EstimatedBatch, EstimateWriter

MOST_POINTS = 3000
MOST_BARS = 20
RANGE_LABEL = f"{COVERAGE:.0%} range"
RANGE_STYLE: dict[str, Any] = {"color": ORANGE, "alpha": 0.15, "label": RANGE_LABEL}
CURVE_POINTS = 300
MOST_X_TICKS = 5  # Even prices of six digits then have room.


def fit_plot(path: Path, model: Regressor, values: Array, true: Array) -> None:
    """Draw predicted against true values, any fitted curve, and any learning curve."""
    values, true = even_sample(values, MOST_POINTS), even_sample(true, MOST_POINTS)
    panels: list[Callable[[Axes], None]] = [partial(_predicted_against_true, model, values, true)]
    if model.encoding.value_count == 1 and not model.encoding.has_text:
        panels.append(partial(_fitted_curve, model, values[:, 0], true))
    if model.outcome.training:
        panels.append(partial(_learning_curve, model))
    if path.suffix.lower() == ".gif":  # There is nothing to animate, so it is one picture.
        film(path, [lambda sheet: panels[0](sheet.subplots())], 0)
        return
    with figure(path, 6 * len(panels), 5.5) as sheet:
        (cells,) = sheet.subplots(1, len(panels), squeeze=False)
        for draw, axes in zip(panels, cells, strict=True):
            draw(axes)
            axes.grid()
            axes.locator_params(axis="x", nbins=MOST_X_TICKS)


class EstimatePlot(EstimateWriter):
    """Draws each row's value, with its range."""

    def __init__(self, path: Path, model: Regressor) -> None:
        self.path = path
        self.title = label(model.names[0])
        self.estimates: list[Estimate] = []

    def write(self, batch: EstimatedBatch) -> None:
        self.estimates += batch.answers

    def finish(self) -> None:
        if not self.estimates:
            return
        step = len(self.estimates) // MOST_POINTS + 1
        shown = self.estimates[::step]
        rows = 1 + step * np.arange(len(shown))
        values = [estimate.value for estimate in shown]
        margins = [estimate.high - estimate.value for estimate in shown]
        with figure(self.path, 9, 5) as sheet:
            axes = sheet.subplots()
            axes.errorbar(rows, values, margins, fmt="o", ecolor="0.7", elinewidth=1.5)
            axes.set(xlabel="row", ylabel=self.title, title=f"Predicted, with the {RANGE_LABEL}")
            whole_number_ticks(axes.xaxis)


def effects_plot(path: Path, model: Regressor) -> None:
    """Draw how the inputs that matter most change the number."""
    effects = input_effects(model, model.weights)[0] / model.coding.scale
    strongest = np.argsort(-np.abs(effects))[:MOST_BARS]
    with figure(path, 9, 1.8 + 0.35 * len(strongest)) as sheet:
        axes = sheet.subplots()
        axes.barh(range(len(strongest)), effects[strongest], color=BLUE)
        name_ticks(axes, None, np.array(model.encoding.input_names())[strongest].tolist())
        axes.yaxis.set_inverted(True)
        axes.set_title("Effect of raising each input by one standard deviation, in an average row")
        axes.set_xlabel(f"change in {label(model.names[0])}")


def _predicted_against_true(model: Regressor, values: Array, true: Array, axes: Axes) -> None:
    line = np.linspace(true.min(), true.max(), CURVE_POINTS)
    margins = model.margins.of(line)
    axes.plot(line, line, color=ORANGE, label="exactly right")
    axes.fill_betweenx(line, line - margins, line + margins, **RANGE_STYLE)
    axes.legend()
    axes.scatter(true, model.predict(values), s=16, color=BLUE, alpha=0.7)
    name = label(model.names[0])
    axes.set(xlabel=f"true {name}", ylabel=f"predicted {name}", title="Predicted against true")


def _fitted_curve(model: Regressor, inputs: Array, true: Array, axes: Axes) -> None:
    grid = np.linspace(np.nanmin(inputs), np.nanmax(inputs), CURVE_POINTS)
    curve = model.predict(grid[:, None])
    margins = model.margins.of(curve)
    axes.plot(grid, curve, color=ORANGE, label="predicted")
    axes.fill_between(grid, curve - margins, curve + margins, **RANGE_STYLE)
    axes.legend()
    axes.scatter(inputs, true, s=16, color=BLUE, alpha=0.7)
    input_name = model.encoding.input_names()[0]
    axes.set(xlabel=label(input_name), ylabel=label(model.names[0]), title="The fitted curve")


def _learning_curve(model: Regressor, axes: Axes) -> None:
    assert model.outcome.training is not None
    squared_errors = np.array(model.outcome.training.curve) / model.coding.scale**2
    axes.plot(np.arange(len(squared_errors)) + 1, squared_errors, marker=".")
    axes.set(xlabel="epoch", ylabel="sum of squared errors", title="Learning curve")
    axes.set_ylim(bottom=0)
    whole_number_ticks(axes.xaxis)
