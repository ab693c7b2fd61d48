from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from perceptron_cli.cli import options
from perceptron_cli.errors import InputError


def train(
    inputs: options.Inputs,
    targets: options.Targets = None,
    *,
    output: options.Output,
    epochs: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after this many passes over the data.")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after showing this many inputs.")
    ] = None,
    rate: Annotated[
        float | None, Option(metavar="X", help="The learning rate. Default for pairs: 1/N.")
    ] = None,
    hold_out: Annotated[
        float | None,
        Option(metavar="FRACTION", help="Keep this share back, and report its accuracy."),
    ] = None,
    resume: Annotated[
        Path | None, Option(metavar="MODEL", help="Go on from this model's weights.")
    ] = None,
    plot: options.Film = None,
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
    seed: Annotated[
        int | None,
        Option(
            min=0, metavar="N", help="The seed of all random choices. Default: 0, or as resumed."
        ),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Make a model by learning from mistakes.

    The online rule runs until everything is learned, and says how it ended. Units are threshold
    units by default. --hidden 100 adds a layer that learns by backpropagation.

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
    if camera and isinstance(model, Regressor):
        raise InputError(
            "A model of numbers has no animation, so give --plot a .png, .svg or .pdf."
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
