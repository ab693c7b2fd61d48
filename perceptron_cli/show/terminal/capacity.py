"""Show what `capacity` measured."""

from collections.abc import Sequence

from perceptron_cli.errors import counted
from perceptron_cli.show.terminal.output import on_terminal, say, table
from perceptron_cli.teach.capacity import Load


def explain(loads: Sequence[Load]) -> None:
    """Put the measured shares beside the theory, for both kinds of unit."""
    linear = [load for load in loads if load.units == "linear"]
    threshold = [load for load in loads if load.units == "threshold"]
    table(
        f"How often one unit with N = {loads[0].inputs} inputs holds all of the random pairs, "
        f"in {counted(loads[0].trials, 'trial')}",
        ["pairs", "pairs/N", "linear", "theory", "threshold", "Cover"],
        [_table_row(*both) for both in zip(linear, threshold, strict=True)],
    )
    if on_terminal():
        from perceptron_cli.show.terminal.sketches import chart

        say("Each measured share is followed by its theory: Cover's, for a threshold unit.")
        curves = {"linear unit": _curve(linear), "threshold unit": _curve(threshold)}
        chart("Share of trials with every pair held", curves, y_range=(0, 1), x_label="pairs / N")


def _table_row(linear: Load, threshold: Load) -> list[object]:
    return [
        linear.patterns,
        f"{linear.patterns / linear.inputs:.2f}",
        f"{linear.stored:.3f}",
        f"{linear.theory:.3f}",
        f"{threshold.stored:.3f}",
        f"{threshold.theory:.3f}",
    ]


def _curve(loads: Sequence[Load]) -> tuple[list[float], list[float]]:
    pairs_per_input = [load.patterns / load.inputs for load in loads]
    shares_stored = [load.stored for load in loads]
    return pairs_per_input, shares_stored
