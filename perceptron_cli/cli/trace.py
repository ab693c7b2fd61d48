"""The `trace` command."""

from typing import Annotated, Literal

from typer import Argument, Option

from perceptron_cli import checks
from perceptron_cli.cli import headings, options
from perceptron_cli.errors import InputError

ActivationName = Literal["step", "linear", "sigmoid", "tanh", "relu"]

Labels = Annotated[
    list[str] | None,
    Option(
        "--label",
        metavar="COLUMN",
        help="The column of targets: its title, or its number counting from 1. Repeat the option "
        "to get an output unit for each column. Default: the last.",
        rich_help_panel=headings.TABLES,
    ),
]
Hidden = Annotated[
    int | None,
    Option(
        min=1,
        metavar="N",
        help="Add a hidden layer of N units, which learns by backpropagation.",
        rich_help_panel=headings.MODEL,
    ),
]
Activation = Annotated[
    ActivationName | None,
    Option(
        metavar="NAME",
        help="The units' activation function: step, linear, sigmoid, tanh or relu. "
        "Default: step, but linear for --update delta and sigmoid with --hidden.",
        rich_help_panel=headings.MODEL,
    ),
]
OutputActivation = Annotated[
    ActivationName | None,
    Option(
        metavar="NAME",
        help="Give the output units another activation function than the hidden units.",
        rich_help_panel=headings.MODEL,
    ),
]
Weights = Annotated[
    str | None,
    Option(
        metavar="W1,W2,...",
        help="The starting weights, layer by layer and unit by unit. Default: 0, or random with "
        "--hidden.",
        rich_help_panel=headings.MODEL,
    ),
]
Biases = Annotated[
    str | None,
    Option(
        metavar="B1,B2,...",
        help="The starting bias of each unit, in the same order. Default: 0.",
        rich_help_panel=headings.MODEL,
    ),
]
NoBias = Annotated[
    bool, Option("--no-bias", help="Use units that have no bias.", rich_help_panel=headings.MODEL)
]
AtZero = Annotated[
    float,
    Option(
        metavar="Y",
        help="What a step unit outputs when its sum is exactly 0.",
        rich_help_panel=headings.MODEL,
    ),
]
Update = Annotated[
    Literal["error", "sign", "delta", "hebb"] | None,
    Option(
        metavar="RULE",
        help="The learning rule: error (the perceptron rule), sign (Rosenblatt's form of it), "
        "delta (a gradient step, as in Adaline) or hebb. Default: error for step units, and "
        "delta for others.",
        rich_help_panel=headings.LEARNING,
    ),
]
Rate = Annotated[
    float | None,
    Option(metavar="X", help="The learning rate. Default: 1.", rich_help_panel=headings.LEARNING),
]
Epochs = Annotated[
    int | None,
    Option(
        min=0,
        metavar="N",
        help="Go through the rows at most N times. 0 only tries the starting weights. Default: "
        "until learning ends, but 1 for the Hebb rule or with a smooth --activation.",
        rich_help_panel=headings.LEARNING,
    ),
]
Shuffle = Annotated[
    bool,
    Option(
        "--shuffle",
        help="Take the rows in a new order each epoch.",
        rich_help_panel=headings.LEARNING,
    ),
]
Test = Annotated[
    str | None,
    Option(
        metavar="TABLE",
        help="Also show what the final weights give for these other rows.",
        rich_help_panel=headings.LEARNING,
    ),
]


def trace(
    table: Annotated[
        str,
        Argument(metavar="TABLE", help="A table of inputs and targets, or - for standard input."),
    ],
    *,
    hidden: Hidden = None,
    activation: Activation = None,
    output_activation: OutputActivation = None,
    weights: Weights = None,
    bias: Biases = None,
    no_bias: NoBias = False,
    at_zero: AtZero = 0,
    update: Update = None,
    rate: Rate = None,
    epochs: Epochs = None,
    shuffle: Shuffle = False,
    test: Test = None,
    seed: options.Seed = 0,
    labels: Labels = None,
    ignore: options.Ignore = None,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    plot: options.Film = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Check homework: show each step of learning.

    One unit or a small network learns the rows of a table, in the file's order. The numbers are
    used just as they are, so each step can be compared with a calculation by hand.

    Example: perceptron trace and.csv --weights 0.3,-0.1 --bias -0.2 --rate 0.1
    """
    from perceptron_cli.read.source import table_options
    from perceptron_cli.read.tables.exercise import read_exercise, read_test_rows
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.show.terminal.traces import records, report
    from perceptron_cli.teach.lesson import Start, work
    from perceptron_cli.teach.setup import Method
    from perceptron_cli.teach.trace import safe_rate

    checks.one_of(**{"bias": bias, "no-bias": no_bias})
    if output_activation and not hidden:
        raise InputError("--output-activation goes with --hidden. Use --activation instead.")
    options.check_plot(plot, force, table, test, film=True)
    method = Method(
        update=update,
        activation=activation,
        output_activation=output_activation,
        hidden=hidden,
        rate=rate,
        at_zero=at_zero,
        learns_bias=not no_bias,
    )
    reading = table_options(ignore=ignore or (), encoding=encoding, sheet=sheet, decimal=decimal)
    exercise = read_exercise(table, reading, labels or (), method.needs_classes, Reporter())
    test_inputs = [] if test is None else read_test_rows(test, reading, exercise, Reporter())
    lesson = work(exercise, method, Start(weights, bias, epochs, shuffle, seed), test_inputs)

    has_diverged = lesson.run.ending == "diverged"
    if plot and not has_diverged:
        from perceptron_cli.show.plots.traces import trace_plot

        trace_plot(plot, lesson.run, exercise.input_names, exercise.classes)
    if as_json:
        records.as_json(lesson)
    else:
        report.explain(lesson)
    if has_diverged:
        safe = f"--rate {float(safe_rate(lesson.run.rows)):.2g} is safe."
        advice = "Try a tenth of it." if hidden else safe
        raise InputError(f"Learning diverges at a rate of {rate or 1:g}. {advice}")
