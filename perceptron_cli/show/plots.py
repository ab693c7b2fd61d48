"""Plot files of curves and results."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from perceptron_cli.core.capacity import Load, cover
from perceptron_cli.core.patterns import Array
from perceptron_cli.models.encodings import Encoding
from perceptron_cli.models.evaluation import Evaluation
from perceptron_cli.models.model import Model
from perceptron_cli.show.figures import BLUE, ORANGE, figure, label, name_ticks
from perceptron_cli.show.models import ending_text

MOST_BARS = 8


def activations(path: Path, curves: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> None:
    with figure(path, 8, 5, "Activation functions") as sheet:
        axes = sheet.subplots()
        for name, (xs, ys) in curves.items():
            axes.plot(xs, ys, label=name)
        axes.set(xlim=(-5, 5), ylim=(-1.5, 1.5), xlabel="field x", ylabel="output g(x)")
        axes.grid()
        axes.legend(loc="lower right")


def learning_curve(path: Path, model: Model) -> None:
    curve = model.outcome.curve
    with figure(path, 8, 5, "Learning curve") as sheet:
        axes = sheet.subplots()
        axes.plot(
            range(1, len(curve) + 1), curve, marker="o" if len(curve) < 40 else "", clip_on=False
        )
        axes.set(title=ending_text(model), xlabel="epoch", ylabel=f"{model.job} not yet learned")
        axes.set_ylim(0, max(curve) * 1.05 + 0.1)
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


def evaluation(path: Path, results: Sequence[Evaluation]) -> None:
    first, noisy = results[0], len(results) > 1
    names, confusion = first.names, np.array(first.confusion)
    title = f"Accuracy {first.accuracy:.1%} on {first.examples:,} examples"
    count = 2 + noisy + bool(first.importance)
    with figure(path, 4 + 4 * count, 6, title) as sheet:
        matrix, bars, *rest = sheet.subplots(1, count, width_ratios=[3] + [2] * (count - 1))
        if ranked := first.importance[:15]:
            axes = rest.pop(0)
            axes.barh(range(len(ranked)), [one["drop"] for one in ranked], color=ORANGE)
            name_ticks(axes, [], [one["column"] for one in ranked])
            axes.set(title="What matters", xlabel="fall in accuracy when shuffled", yinverted=True)
            axes.xaxis.set(major_locator=MaxNLocator(4), major_formatter=PercentFormatter(1))
        sheet.colorbar(
            matrix.imshow(confusion, cmap="Blues", vmin=0),
            label="examples",
            shrink=0.8,
            ticks=MaxNLocator(integer=True),
        )
        matrix.set(title="Confusion matrix", xlabel="best name", ylabel="true name")
        name_ticks(matrix, names, names)
        for row, column in np.argwhere(confusion) if len(names) <= 12 else ():
            ink = "white" if confusion[row, column] > confusion.max() / 2 else "black"
            matrix.text(
                column, row, confusion[row, column], ha="center", va="center", color=ink, size=9
            )

        present = np.flatnonzero(confusion.sum(axis=1))
        shares = confusion.diagonal()[present] / confusion.sum(axis=1)[present]
        worst = np.argsort(shares, kind="stable")[:20]
        bars.barh(range(len(worst)), shares[worst], color=BLUE)
        name_ticks(bars, [], [names[name] for name in present[worst]])
        bars.set(
            title="Each name, worst first", xlabel="named rightly", xlim=(0, 1), xticks=[0, 0.5, 1]
        )
        bars.invert_yaxis()
        bars.xaxis.set_major_formatter(PercentFormatter(1))
        for axes in rest:
            ordered = sorted(results, key=lambda result: result.noise)
            noise = [result.noise for result in ordered]
            axes.plot(noise, [r.accuracy for r in ordered], marker="o", label="best name is right")
            axes.plot(
                noise,
                [r.unknown / r.examples for r in ordered],
                marker="s",
                label="unknown",
            )
            axes.set(title="Against noise", xlabel="share of the cue speckled", ylabel="examples")
            axes.set_ylim(-0.03, 1.03)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.grid()
            axes.legend()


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
                axes.set_title(label(caption, 40))
                if values.ndim > 1:
                    axes.imshow(values, cmap="gray", vmin=0, vmax=255, interpolation="antialiased")
                    axes.set(xticks=[], yticks=[])
                    axes.spines[:].set(visible=True, color="0.7")
                elif encoding.heading and values is row[0][1]:
                    places, names = (
                        np.sort(np.argsort(-np.abs(values))[:MOST_BARS]),
                        encoding.input_names(),
                    )
                    axes.barh(range(len(places)), values[places], color=BLUE)
                    name_ticks(axes, [], [names[place] for place in places])
                    axes.xaxis.set_major_locator(MaxNLocator(3))
                    axes.set(xlabel="deviations from the mean", yinverted=True)
                else:
                    axes.stairs(values, np.arange(len(values) + 1) - 0.5, fill=True, color=BLUE)
                    axes.set(xlabel="unit", ylabel="value")
                    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
