from typing import Annotated, Literal

from typer import Exit, Option

from perceptron_cli.cli import headings, options


def store(
    inputs: options.Inputs,
    targets: options.Targets = None,
    *,
    output: options.Output,
    rule: Annotated[
        Literal["exact", "hebb"],
        Option(
            help="How to compute the weights: exact (the pseudoinverse, or least squares) or hebb "
            "(a sum of outer products).",
            rich_help_panel=headings.MODEL,
        ),
    ] = "exact",
    ridge: Annotated[
        float | None,
        Option(
            metavar="X",
            help="Regularisation: larger values give smaller, smoother weights. Default: 0 for a "
            "memory, and otherwise chosen from the examples.",
            rich_help_panel=headings.MODEL,
        ),
    ] = None,
    activation: options.Activation = None,
    hidden: options.Hidden = None,
    size: options.Size = None,
    binarize: options.Binarize = False,
    colour: options.Colour = False,
    grey: options.Grey = False,
    balance: options.Balance = False,
    pair: options.Pair = "name",
    label: options.Label = None,
    task: options.Task = None,
    ignore: options.Ignore = None,
    use: options.Use = None,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Make a model, computing its weights with a formula.

    Pairs of an input and a target make a memory, which gives back the target when it sees the
    input. Several examples of each name make a recogniser (a classifier), which names new inputs. A
    table whose label is a measurement makes a model that predicts that number. Output units are
    linear by default.

    Example: perceptron store faces/ names/ -o w.npz
    """
    from perceptron_cli import api
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.show.terminal.reports import report
    from perceptron_cli.write.model_file.archive import check_output

    check_output(output, inputs, targets)
    with Reporter() as listener:
        model = api.store(
            inputs,
            targets,
            rule=rule,
            ridge=ridge,
            activation=activation,
            hidden=hidden,
            size=size,
            binarize=binarize,
            colour=colour or None,
            grey=grey,
            balance=balance,
            pair=pair,
            label=label,
            task=task,
            ignore=ignore or (),
            use=use or (),
            encoding=encoding,
            sheet=sheet,
            decimal=decimal,
            seed=seed,
            listener=listener,
        )
    api.save(model, output)
    raise Exit(report(model, output, as_json))
