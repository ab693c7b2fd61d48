from typing import Annotated

from typer import Option

from perceptron_cli.cli import options
from perceptron_cli.errors import InputError


def evaluate(
    model: options.ModelFile,
    inputs: options.Inputs,
    targets: options.Targets = None,
    *,
    noise: Annotated[
        str,
        Option(
            metavar="FRACTION,...",
            help="Test at each of these noise levels, such as 0,0.2,0.5. A level is the fraction "
            "of pixels set to black or white at random, or of numbers set high or low.",
        ),
    ] = "0",
    raw: Annotated[
        bool,
        Option(
            "--raw",
            help="Run the network once on each input as it is, without repairing damage first.",
        ),
    ] = False,
    plot: options.Plot = None,
    pair: options.Pair = "name",
    label: options.Label = None,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    seed: options.Seed = 0,
    activation: options.OwnActivation = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Test a model on examples whose correct answers you know.

    It reports how many are named correctly, named wrongly or "unknown". Examples of a name that the
    model never learned are counted separately, as strangers. For a model that predicts a number, it
    reports the size of the errors.

    Example: perceptron evaluate people.npz new-photos/ --noise 0,0.1,0.3
    """
    from perceptron_cli import api
    from perceptron_cli.read.own_activation import attached
    from perceptron_cli.regression.regressor import Regressor
    from perceptron_cli.show.terminal import evaluations as show
    from perceptron_cli.show.terminal.output import Reporter, record

    try:
        levels = [float(level) for level in noise.split(",")]
    except ValueError:
        raise InputError(f"--noise {noise} is not a list of fractions, like 0,0.2,0.5.") from None
    options.check_plot(plot, force, model, inputs, targets)
    ready = attached(api.load(model), activation)
    with Reporter() as listener:
        results = api.evaluate(
            ready,
            inputs,
            targets,
            noise=levels,
            raw=raw,
            pair=pair,
            label=label,
            encoding=encoding,
            sheet=sheet,
            decimal=decimal,
            seed=seed,
            listener=listener,
        )
    if plot and isinstance(ready, Regressor):
        from perceptron_cli.show.plots.numbers import fit_plot

        fit_plot(plot, ready, results[0].values, results[0].true)
    elif plot:
        from perceptron_cli.show.plots.evaluation import evaluation

        evaluation(plot, ready, results)
    if as_json:
        for result in results:
            record(**result.summary())
    elif isinstance(ready, Regressor):
        from perceptron_cli.show.terminal.numbers import print_evaluations

        print_evaluations(results)
    else:
        show.as_tables(results)
