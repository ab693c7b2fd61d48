"""The plots of `activations` and `capacity`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from perceptron_cli.show.plots.figures import BLUE, ORANGE, PINK, figure, name_ticks
from perceptron_cli.teach.capacity import Load, cover


def activations(path: Path, curves: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> None:
    with figure(path, 8, 5, "Activation functions") as sheet:
        axes = sheet.subplots()
        for name, (xs, ys) in curves.items():
            axes.plot(xs, ys, label=name)
        axes.set(xlim=(-5, 5), ylim=(-1.5, 1.5), xlabel="weighted sum x", ylabel="output g(x)")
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
        axes = sheet.subplots()
        heights = np.nan_to_num(outputs, posinf=0, neginf=0)
        bars = axes.bar(range(len(inputs)), heights, color=BLUE)
        if len(inputs) <= 12:
            captions = [f"{y:.3g}" for y in outputs]
            axes.bar_label(bars, captions, padding=3, size=14 if len(inputs) < 7 else 10)
        name_ticks(axes, [f"{x:.4g}" for x in inputs], None)
        axes.set(xlabel="value x", ylabel="output", ymargin=0.12)
        axes.axhline(0, color="black", lw=1)


def capacity(path: Path, loads: Sequence[Load]) -> None:
    """Draw the measured shares as points, and the theory as a curve, for each kind of unit."""
    inputs, trials = loads[0].inputs, loads[0].trials
    counts = np.arange(loads[0].patterns, loads[-1].patterns + 1)
    at_most_n = [float(count <= inputs) for count in counts]
    covers_curve = [cover(int(count), inputs) for count in counts]
    kinds = (
        ("linear", at_most_n, BLUE, "s", "theory: at most N"),
        ("threshold", covers_curve, ORANGE, "o", "theory: Cover's curve"),
    )

    title = f"How many random pairs fit in one unit with N = {inputs} inputs?"
    with figure(path, 9, 5, title) as sheet:
        axes = sheet.subplots()
        for units, theory, colour, marker, caption in kinds:
            measured = [load for load in loads if load.units == units]
            xs = [load.patterns / inputs for load in measured]
            ys = [load.stored for load in measured]
            axes.plot(xs, ys, marker, color=colour, label=f"{units} unit, measured", ms=8, zorder=3)
            axes.plot(counts / inputs, theory, color=colour, label=caption, lw=2)
        axes.set_xlabel("number of pairs / N")
        axes.set_ylabel(f"share of {trials} trials with every pair stored")
        axes.grid()
        axes.legend(loc="upper right", fontsize=10)
