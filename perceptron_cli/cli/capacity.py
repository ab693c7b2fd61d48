"""The `capacity` command."""

from typing import Annotated

from typer import Option

from perceptron_cli import limits
from perceptron_cli.cli import options


def capacity(
    *,
    inputs: Annotated[int, Option(min=1, metavar="N", help="How many inputs the unit has.")] = 50,
    trials: Annotated[
        int,
        Option(
            min=1,
            metavar="T",
            help="How many random sets to try for each number of patterns. More give a smoother "
            "curve.",
        ),
    ] = 200,
    seed: options.Seed = 0,
    plot: options.Plot = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Measure how many random patterns one unit can learn.

    It gives a unit more and more random patterns, each with a target of -1 or 1, and counts how
    often some weights get them all right. With N inputs, a linear unit can learn N patterns, and a
    threshold unit about 2N.

    Example: perceptron capacity --inputs 30 --plot capacity.png
    """
    from perceptron_cli.show.terminal import capacity as show
    from perceptron_cli.show.terminal.output import Reporter, record
    from perceptron_cli.teach.capacity import measure

    limits.check(inputs, limits.CAPACITY_INPUTS, "--inputs")
    limits.check(trials, limits.TRIALS, "--trials")
    options.check_plot(plot, force)
    with Reporter() as reporter:
        loads = measure(inputs, trials, seed, reporter)
    if plot:
        from perceptron_cli.show.plots import curves as plots

        plots.capacity(plot, loads)
    if as_json:
        for load in loads:
            record(**load._asdict())
    else:
        show.explain(loads)
