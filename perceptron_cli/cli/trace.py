"""The `trace` command."""

from typing import Annotated, Literal

from typer import Argument, Option

from perceptron_cli import checks
from perceptron_cli.cli import options


def trace(
    table: Annotated[
        str, Argument(metavar="TABLE", help="Rows of inputs and a target, or - for stdin.")
    ],
    *,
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
    decimal: options.Decimal = None,
    plot: options.Film = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Show one unit learning a table, step by step.

    The numbers are used as they are, in the file's order. Targets of 0 and 1 get the step function,
    and any other two get sign.

    Example: perceptron trace and.csv --weights 0.3,-0.1 --bias -0.2 --rate 0.1
    """
    from perceptron_cli.read.source import table_options
    from perceptron_cli.read.tables.exercise import read_exercise
    from perceptron_cli.show.terminal import traces as show
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.teach import trace as tracing
    from perceptron_cli.teach.margin import widest_margin

    checks.one_of(**{"bias": bias, "no-bias": no_bias})
    checks.number("--at-zero", at_zero, -1, 1)
    options.check_plot(plot, force, table, film=True)
    how = table_options(
        label=label, ignore=ignore or (), encoding=encoding, sheet=sheet, decimal=decimal
    )
    input_names, rows, targets, labels = read_exercise(table, how, Reporter())

    start, learning_rate = tracing.starting(len(input_names), weights, bias, rate)
    rule = tracing.Rule(
        update=update,
        rate=learning_rate,
        low=min(labels),  # The keys of `labels` are the two targets, so this is 0 or -1.
        at_zero=tracing.exact(at_zero),
        learns_bias=not no_bias,
    )
    margin = widest_margin(rows, targets, bias=not no_bias)
    run = tracing.trace(
        rows=[tuple(map(tracing.exact, row)) for row in rows],
        targets=targets,
        rule=rule,
        start=start,
        separable=margin is not None,
        epochs=epochs,
        seed=seed if shuffle else None,
    )

    if plot:
        from perceptron_cli.show.plots.traces import moving_line

        moving_line(plot, run, input_names, labels)
    if as_json:
        show.as_json(run, margin)
    else:
        show.explain(run, margin, input_names, labels)
