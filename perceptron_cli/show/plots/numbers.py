"""The plots of a model of numbers."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.table import Table
from perceptron_cli.model.inspection import input_effects
from perceptron_cli.regression.regressor import COVERAGE, Estimate, Regressor
from perceptron_cli.show.plots.figures import BLUE, ORANGE, figure, label, name_ticks

MOST_POINTS = 3000
MOST_BARS = 20
RANGE_LABEL = f"{COVERAGE:.0%} range"


def fit_plot(path: Path, model: Regressor, values: Array, true: Array) -> None:
    """Draw predicted against true values, any fitted curve, and any learning curve."""
    shown = slice(None, None, len(true) // MOST_POINTS + 1)
    values, true = values[shown], true[shown]
    panels: list[Callable[[Axes], None]] = [partial(_predicted_against_true, model, values, true)]
    encoding = model.encoding
    if isinstance(encoding, Table) and [column.values for column in encoding.columns] == [None]:
        panels.append(partial(_fitted_curve, model, values[:, 0], true))
    if model.outcome.training:
        panels.append(partial(_learning_curve, model))
    with figure(path, 6 * len(panels), 5.5) as sheet:
        for draw, axes in zip(
            panels, sheet.subplots(1, len(panels), squeeze=False)[0], strict=True
        ):
            draw(axes)
            axes.grid()


def estimates_plot(path: Path, model: Regressor, estimates: Sequence[Estimate]) -> None:
    """Draw each row's value, with its range."""
    rows = np.arange(0, len(estimates), len(estimates) // MOST_POINTS + 1)
    with figure(path, 9, 5) as sheet:
        axes = sheet.subplots()
        values = [estimates[row].value for row in rows.tolist()]
        axes.errorbar(rows + 1, values, model.margin, fmt="o", ecolor="0.7", elinewidth=1.5)
        axes.set(
            xlabel="row", ylabel=label(model.names[0]), title=f"Predicted, with the {RANGE_LABEL}"
        )
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def effects_plot(path: Path, model: Regressor) -> None:
    """Draw how the inputs that matter most change the number."""
    effects = input_effects(model, model.weights)[0] / model.coding.scale
    strongest = np.argsort(-np.abs(effects))[:MOST_BARS]
    with figure(path, 9, 1.8 + 0.35 * len(strongest)) as sheet:
        axes = sheet.subplots()
        axes.barh(range(len(strongest)), effects[strongest], color=BLUE)
        name_ticks(axes, None, np.array(model.encoding.input_names())[strongest].tolist())
        axes.yaxis.set_inverted(True)
        axes.set_title("What one standard deviation more of each input does, in an average row")
        axes.set_xlabel(f"change in {label(model.names[0])}")


def _predicted_against_true(model: Regressor, values: Array, true: Array, axes: Axes) -> None:
    ends = np.array([true.min(), true.max()])
    _line_with_range(axes, ends, ends, model.margin, "exactly right")
    axes.scatter(true, model.predict(values), s=16, color=BLUE, alpha=0.7)
    name = label(model.names[0])
    axes.set(xlabel=f"true {name}", ylabel=f"predicted {name}", title="Predicted against true")


def _fitted_curve(model: Regressor, inputs: Array, true: Array, axes: Axes) -> None:
    grid = np.linspace(np.nanmin(inputs), np.nanmax(inputs), 300)
    _line_with_range(axes, grid, model.predict(grid[:, None]), model.margin, "predicted")
    axes.scatter(inputs, true, s=16, color=BLUE, alpha=0.7)
    (input_name,) = model.encoding.input_names()
    axes.set(xlabel=label(input_name), ylabel=label(model.names[0]), title="The fitted curve")


def _line_with_range(axes: Axes, x: Array, y: Array, margin: float, name: str) -> None:
    axes.plot(x, y, color=ORANGE, label=name)
    axes.fill_between(x, y - margin, y + margin, color=ORANGE, alpha=0.15, label=RANGE_LABEL)
    axes.legend()


def _learning_curve(model: Regressor, axes: Axes) -> None:
    assert model.outcome.training is not None
    squared_errors = np.array(model.outcome.training.curve) / model.coding.scale**2
    axes.plot(np.arange(len(squared_errors)) + 1, squared_errors, marker=".")
    axes.set(xlabel="epoch", ylabel="sum of squared errors", title="Learning curve")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
