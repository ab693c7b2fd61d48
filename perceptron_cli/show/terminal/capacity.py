"""Show what `capacity` measured."""

from collections.abc import Sequence

from perceptron_cli.show.terminal.output import on_terminal, table
from perceptron_cli.teach.capacity import Load


def explain(loads: Sequence[Load]) -> None:
    """Put the measured shares beside the theory, for both kinds of unit."""
    kinds = {units: [x for x in loads if x.units == units] for units in ("linear", "threshold")}
    table(
        f"Share of {loads[0].trials} trials with every pair stored, for N = {loads[0].inputs}",
        ["pairs", "pairs/N", "linear", "theory", "threshold", "Cover"],
        (
            [
                a.patterns,
                f"{a.patterns / a.inputs:.2f}",
                *(f"{x:.3f}" for x in (a.stored, a.theory, b.stored, b.theory)),
            ]
            for a, b in zip(*kinds.values(), strict=True)
        ),
    )
    if on_terminal():
        from perceptron_cli.show.terminal.sketches import chart

        curves = {
            f"{units} unit": ([x.patterns / x.inputs for x in own], [x.stored for x in own])
            for units, own in kinds.items()
        }
        chart("Measured", curves, (0, 1), "pairs / N")
