from pathlib import Path
from typing import Annotated

from typer import Option

from perceptron_cli.cli import options
from perceptron_cli.errors import InputError


def train(
    inputs: options.Inputs,
    output: options.Output,
    targets: options.Targets = None,
    epochs: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after this many passes over the data.")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop after showing this many inputs.")
    ] = None,
    rate: Annotated[
        float | None, Option(metavar="X", help="The learning rate. Default for pairs: 1/N.")
    ] = None,
    resume: Annotated[
        Path | None, Option(metavar="MODEL", help="Go on from this model's weights.")
    ] = None,
    plot: options.Plot = None,
    activation: options.Activation = None,
    hidden: options.Hidden = None,
    size: options.Size = None,
    binarize: options.Binarize = False,
    pair: options.Pair = "name",
    label: options.Label = None,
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
    from perceptron_cli.cli.making import make, report
    from perceptron_cli.data.model_file import archive as model_file
    from perceptron_cli.data.own_activation import attached
    from perceptron_cli.data.source import Source
    from perceptron_cli.models.model import Settings
    from perceptron_cli.show.models import hidden_option
    from perceptron_cli.show.output import on_terminal

    options.check_one_of(epochs=epochs, steps=steps)
    options.check_number("--rate", rate, low=1e-20, high=1e20)
    options.check_plot(plot, force, inputs, targets, output, resume)
    source = Source(inputs, targets, pair, label, options.picture_shape(size))
    start = attached(model_file.load(resume), activation) if resume else None
    if start:
        same_size = source.shape in (None, start.encoding.shape)
        same_layers = hidden in (None, start.settings.hidden, hidden_option(start))
        if not (same_size and same_layers and binarize <= start.settings.binarize):
            raise InputError(f"--resume keeps the --hidden, --size and --binarize of {resume}.")
        hidden, binarize = start.settings.hidden, start.settings.binarize
        rate, seed = rate or start.settings.rate, start.settings.seed if seed is None else seed
    settings = Settings(
        "online", hidden, binarize, seed or 0, rate=rate, epochs=epochs, steps=steps
    )
    model, data = make(source, settings, activation, output, start)

    curve = model.outcome.curve
    if plot:
        from perceptron_cli.show.plots import learning_curve

        learning_curve(plot, model)
    if on_terminal() and not as_json and len(curve) > 1:
        from perceptron_cli.show.sketches import chart

        title = f"{model.job.capitalize()} not yet learned"
        chart(title, {title: (range(1, len(curve) + 1), curve)}, (0, max(curve)), "epoch")
    report(model, data, output, as_json)
