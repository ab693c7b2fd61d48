from typing import Annotated, Literal

from typer import Argument, Option

from perceptron_cli import checks
from perceptron_cli.cli import options


def trace(
    table: Annotated[
        str, Argument(metavar="TABLE", help="Rows of inputs and a target, or - for stdin.")
    ],
    weights: options.Weights = None,
    bias: options.Bias = None,
    no_bias: Annotated[bool, Option("--no-bias", help="A unit with no bias.")] = False,
    rate: options.Rate = None,
    epochs: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after this many passes.")
    ] = None,
    update: Annotated[
        Literal["error", "sign", "delta"], Option(help="The rule for the weights.")
    ] = "error",
    at_zero: Annotated[float, Option(metavar="Y", help="The output for a sum of exactly 0.")] = 0,
    shuffle: Annotated[
        bool, Option("--shuffle", help="Take the rows in a new order each epoch.")
    ] = False,
    seed: options.Seed = 0,
    label: options.Label = None,
    ignore: options.Ignore = None,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    plot: options.Film = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Show one unit learning a table, step by step.

    The numbers are used as they are, in the file's order. Targets of 0 and 1 get the step function,
    and any other two get sign.

    Example: perceptron trace and.csv --weights 0.3,-0.1 --bias -0.2 --rate 0.1
    """
    from perceptron_cli.read.source import TableOptions
    from perceptron_cli.read.tables.exercise import read_exercise
    from perceptron_cli.show.terminal import traces as show
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.teach import trace as tracing
    from perceptron_cli.teach.margin import widest_margin

    checks.one_of(**{"bias": bias, "no-bias": no_bias})
    checks.number("--at-zero", at_zero, -1, 1)
    options.check_plot(plot, force, table, film=True)
    inputs, rows, targets, labels = read_exercise(
        table, TableOptions(label, ignore or (), encoding, sheet), Reporter()
    )
    start, step = tracing.starting(len(inputs), weights, bias, rate)
    rule = tracing.Rule(update, step, min(labels), tracing.exact(at_zero), not no_bias)
    margin = widest_margin(rows, targets, not no_bias)
    exact = [tuple(map(tracing.exact, row)) for row in rows]
    run = tracing.trace(
        exact, targets, rule, start, bool(margin), epochs, seed if shuffle else None
    )
    if plot:
        from perceptron_cli.show.plots.traces import moving_line

        moving_line(plot, run, inputs, labels)
    if as_json:
        show.as_json(run, margin)
    else:
        show.explain(run, margin, inputs, labels)
