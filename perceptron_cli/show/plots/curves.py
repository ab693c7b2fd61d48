"""Plot files of curves and results."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from perceptron_cli.core.network import Network
from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.encodings import Encoding
from perceptron_cli.model.model import Model
from perceptron_cli.show.plots.figures import BLUE, ORANGE, PINK, figure, film, label, name_ticks
from perceptron_cli.show.plots.regions import draw_regions, forming, has_regions
from perceptron_cli.show.terminal.models import ending_text
from perceptron_cli.show.terminal.output import Reporter
from perceptron_cli.teach.capacity import Load, cover

MOST_BARS = 8


def activations(path: Path, curves: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> None:
    with figure(path, 8, 5, "Activation functions") as sheet:
        axes = sheet.subplots()
        for name, (xs, ys) in curves.items():
            axes.plot(xs, ys, label=name)
        axes.set(xlim=(-5, 5), ylim=(-1.5, 1.5), xlabel="field x", ylabel="output g(x)")
        if "softmax" in curves:
            axes.text(
                0.3,
                -0.15,
                "softmax looks flat: all 101\npoints share a total of 1",
                color=PINK,
                va="top",
            )
        axes.grid()
        axes.legend(loc="lower right")


def applied(path: Path, name: str, inputs: Sequence[float], outputs: Sequence[float]) -> None:
    """Draw a bar for each value's output."""
    with figure(path, 8, 5, f"The {name}") as sheet:
        axes, places = sheet.subplots(), range(len(inputs))
        bars = axes.bar(places, np.nan_to_num(outputs, posinf=0, neginf=0), color=BLUE)
        if len(inputs) <= 12:
            axes.bar_label(
                bars, [f"{y:.3g}" for y in outputs], padding=3, size=14 if len(inputs) < 7 else 10
            )
        name_ticks(axes, [f"{x:.4g}" for x in inputs], None)
        axes.set(xlabel="value x", ylabel="output", ymargin=0.12)
        axes.axhline(0, color="black", lw=1)


def training(path: Path, model: Model, networks: dict[int, Network] | None) -> None:
    """Draw the learning curve, beside any regions. With `networks`, film them."""
    regions = has_regions(model)
    if networks is not None and regions:
        forming(path, model, networks)
    elif networks is not None:
        Reporter().note(
            f"Only a model of two columns has regions, so {path} is its learning curve."
        )
        film(path, [lambda sheet: _learning_curve(sheet.subplots(), model)], 0)
    else:
        with figure(path, 14 if regions else 8, 6.5 if regions else 5) as sheet:
            *first, last = sheet.subplots(1, 1 + regions, squeeze=False)[0]
            _learning_curve(last, model)
            if first and model.data:
                draw_regions(first[0], model, model.data.values, model.data.labels)
                first[0].set_title(
                    f"{model.recalled:,} of {sum(model.counts):,} are named rightly", size=15
                )


def _learning_curve(axes: Axes, model: Model) -> None:
    curve = model.outcome.curve
    axes.plot(range(1, len(curve) + 1), curve, marker="o" if len(curve) < 40 else "", clip_on=False)
    axes.set_title(f"Learning curve\n{ending_text(model)}")
    axes.set(
        xlabel="epoch", ylabel=f"{model.job} not yet learned", ylim=(0, max(curve) * 1.05 + 0.1)
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid()


def capacity(path: Path, loads: Sequence[Load]) -> None:
    inputs, trials, last = loads[0].inputs, loads[0].trials, loads[-1].patterns
    counts = np.arange(loads[0].patterns, last + 1)
    theories = {
        "linear": ([float(count <= inputs) for count in counts], BLUE, "s", "theory: a cliff at N"),
        "threshold": (
            [cover(int(count), inputs) for count in counts],
            ORANGE,
            "o",
            "theory: Cover's curve",
        ),
    }
    with figure(
        path, 9, 5, f"How many random pairs fit in one unit with N = {inputs} inputs?"
    ) as sheet:
        axes = sheet.subplots()
        for units, (theory, colour, marker, caption) in theories.items():
            xs, ys = np.array(
                [(x.patterns / inputs, x.stored) for x in loads if x.units == units]
            ).T
            axes.plot(xs, ys, marker, color=colour, label=f"{units} unit, measured", ms=8, zorder=3)
            axes.plot(counts / inputs, theory, color=colour, label=caption, lw=2)
        axes.set(
            xlabel="load: pairs / N", ylabel=f"share of {trials} trials with every pair stored"
        )
        axes.grid()
        axes.legend(loc="upper right", fontsize=10)


def recalled(path: Path, rows: Sequence[Sequence[tuple[str, Array]]], encoding: Encoding) -> None:
    """Draw a row of captioned pictures, or of bars for numbers, for each cue."""
    columns = max(map(len, rows))
    with figure(path, 3.2 * columns + 1, 2.7 * len(rows)) as sheet:
        grid = sheet.subplots(
            len(rows), columns, squeeze=False, width_ratios=[1] * (columns - 1) + [1.6]
        )
        for row, cells in zip(rows, grid, strict=True):
            for axes in cells[len(row) - 1 : -1]:
                axes.set_axis_off()
            for (caption, values), axes in zip(
                row, [*cells[: len(row) - 1], cells[-1]], strict=True
            ):
                axes.set_title(label(caption, 40 if axes is cells[-1] else 22))
                if values.ndim > 1:
                    axes.imshow(values, cmap="gray", vmin=0, vmax=255, interpolation="antialiased")
                    axes.set(xticks=[], yticks=[])
                    axes.spines[:].set(visible=True, color="0.7")
                elif encoding.heading and values is row[0][1]:
                    places = np.sort(np.argsort(-np.abs(values))[:MOST_BARS])
                    names = encoding.input_names()
                    axes.barh(range(len(places)), values[places], color=BLUE)
                    name_ticks(axes, None, [names[place] for place in places])
                    axes.xaxis.set_major_locator(MaxNLocator(3))
                    axes.set(xlabel="deviations from the mean")
                    axes.yaxis.set_inverted(True)
                else:
                    axes.stairs(values, np.arange(len(values) + 1) - 0.5, fill=True, color=BLUE)
                    axes.set(xlabel="unit", ylabel="value")
                    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
