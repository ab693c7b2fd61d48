from typing import Annotated

from typer import Option

from perceptron_cli.cli import options
from perceptron_cli.errors import InputError


def evaluate(
    model_path: options.ModelFile,
    inputs: options.Inputs,
    targets: options.Targets = None,
    noise: Annotated[
        str, Option(metavar="FRACTION,...", help="Levels of speckle to try, like 0,0.2,0.5.")
    ] = "0",
    plot: options.Plot = None,
    pair: options.Pair = "name",
    label: options.Label = None,
    seed: options.Seed = 0,
    activation: options.OwnActivation = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Measure a model on inputs whose names are known.

    Inputs with a name that the model does not have count as strangers.

    Example: perceptron evaluate people.npz new-photos/ --noise 0,0.1,0.3
    """
    from perceptron_cli.data.datasets import read_for
    from perceptron_cli.data.model_file import archive as model_file
    from perceptron_cli.data.own_activation import attached
    from perceptron_cli.data.source import Source
    from perceptron_cli.models import evaluation
    from perceptron_cli.show import evaluations as show
    from perceptron_cli.show.output import Reporter

    levels = _levels(noise)
    options.check_plot(plot, force, model_path, inputs, targets)
    model = attached(model_file.load(model_path), activation)
    with Reporter() as reporter:
        data = read_for(model.names, Source(inputs, targets, pair, label), model.encoding, reporter)
        labels = evaluation.labels_in(model, data, reporter)
        results = [
            evaluation.evaluate(model, data.inputs, labels, level, seed, reporter)
            for level in levels
        ]
    if plot:
        from perceptron_cli.show import plots

        plots.evaluation(plot, model.names, results)
    if as_json:
        for result in results:
            show.as_json(model.names, result)
    else:
        show.as_tables(model.names, data.sources, results)


def _levels(noise: str) -> list[float]:
    try:
        levels = [float(level) for level in noise.split(",")]
    except ValueError:
        raise InputError(f"--noise {noise} is not a list of fractions, like 0,0.2,0.5.") from None
    for level in levels:
        options.check_number("--noise", level, 0, 1)
    return levels
