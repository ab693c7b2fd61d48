from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from perceptron_cli.cli import headings, options


def train(
    inputs: options.Inputs,
    targets: options.Targets = None,
    *,
    output: options.Output,
    epochs: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="Stop after at most this many passes through the examples.",
            rich_help_panel=headings.LEARNING,
        ),
    ] = None,
    steps: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="Stop after at most this many steps. Each step shows the model one example.",
            rich_help_panel=headings.LEARNING,
        ),
    ] = None,
    rate: Annotated[
        float | None,
        Option(
            metavar="X",
            help="The learning rate, which scales each change to the weights. Default: chosen to "
            "suit the model, usually 1 / (number of inputs) for a memory.",
            rich_help_panel=headings.LEARNING,
        ),
    ] = None,
    hold_out: Annotated[
        float | None,
        Option(
            metavar="FRACTION",
            help="Keep this fraction of the examples out of training, such as 0.2, and report how "
            "well the model does on them.",
            rich_help_panel=headings.LEARNING,
        ),
    ] = None,
    resume: Annotated[
        Path | None,
        Option(
            metavar="MODEL",
            help="Continue training from this model's weights.",
            rich_help_panel=headings.LEARNING,
        ),
    ] = None,
    plot: options.Film = None,
    activation: options.Activation = None,
    hidden: Annotated[
        str | None,
        Option(
            metavar="LAYER",
            help="The hidden layers. Give their sizes, such as 100 or 200,50, to train them by "
            "backpropagation. Or give auto, none, or a fixed layer. For pictures: patches, "
            "patches:FILTERS, faces, pretrained or pretrained:FOLDER. For tables: steps, "
            "kernel or manhattan.",
            rich_help_panel=headings.MODEL,
        ),
    ] = None,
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
    seed: Annotated[
        int | None,
        Option(
            min=0,
            metavar="N",
            help="Seed for the random choices. The same seed gives the same result. Default: 0, "
            "or the seed of the --resume model.",
        ),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Make a model, learning its weights step by step.

    The model sees one example at a time, and its weights are corrected after each error. Training
    stops when every example is learned, when that proves impossible, or at a limit on the epochs.
    By default the output units are threshold units, which learn by the perceptron rule.

    Example: perceptron train faces/ names/ -o w.npz --plot curve.png
    """
    from perceptron_cli import api
    from perceptron_cli.inputs.dataset import Measurements
    from perceptron_cli.regression.regressor import Regressor
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.show.terminal.reports import report, sketch_curve
    from perceptron_cli.write.model_file.archive import check_output

    options.check_plot(plot, force, inputs, targets, output, resume, film=True)
    check_output(output, inputs, targets)
    camera = None
    if plot and plot.suffix.lower() == ".gif":
        from perceptron_cli.show.plots.training import Camera

        camera = Camera()
    with camera or Reporter() as listener:
        model = api.train(
            inputs,
            targets,
            epochs=epochs,
            steps=steps,
            rate=rate,
            hold_out=hold_out,
            resume=resume,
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
    if plot and isinstance(model, Regressor) and isinstance(model.data, Measurements):
        from perceptron_cli.show.plots.numbers import fit_plot

        fit_plot(plot, model, model.data.values, model.data.numbers)
    elif plot:
        from perceptron_cli.show.plots.training import training

        training(plot, model, camera.networks if camera else None)
    if not as_json and not isinstance(model, Regressor):
        sketch_curve(model)
    raise Exit(report(model, output, as_json))
