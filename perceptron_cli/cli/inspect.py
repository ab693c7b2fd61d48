from pathlib import Path
from typing import Annotated

from typer import Option

from perceptron_cli.cli import options


def inspect(
    model_path: options.ModelFile,
    plot: options.Plot = None,
    export: Annotated[
        Path | None,
        Option(
            metavar="W.npy", help="Save the output layer's weight matrix, with a row for each unit."
        ),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Describe a model, and show its weights.

    For a memory of short vectors, it prints the weight matrix W. For any model, --plot draws the
    weights.

    Example: perceptron inspect w.npz --plot weights.png
    """
    from perceptron_cli import api
    from perceptron_cli.model.inspection import (
        capacity,
        has_printable_weights,
        most_alike,
        stored_overlaps,
    )
    from perceptron_cli.regression.regressor import Regressor
    from perceptron_cli.show.terminal import models
    from perceptron_cli.show.terminal.output import Reporter, facts, record
    from perceptron_cli.show.terminal.weights import print_weights
    from perceptron_cli.write import safeguards

    options.check_plot(plot, force, model_path)
    model = api.load(model_path)
    if export:
        safeguards.check_output(export, (".npy",), [model_path], force)
        safeguards.save_array(export, model.weights)
        if model.hidden != "none" or model.network.output.bias is not None:
            Reporter().note(
                "Only the output layer's W was saved, without any bias or hidden layer."
            )

    overlap, names = stored_overlaps(model)
    alike = [] if overlap is None else most_alike(overlap, names, 3)
    if plot and isinstance(model, Regressor):
        from perceptron_cli.show.plots.numbers import effects_plot

        effects_plot(plot, model)
    elif plot:
        from perceptron_cli.show.plots.weights import inspection

        inspection(plot, model, overlap, names)
    if as_json:
        pairs = [{"names": [a, b], "cosine": cosine} for a, b, cosine in alike]
        contents = {"name_list": model.names, "capacity": capacity(model), "most_alike": pairs}
        if has_printable_weights(model):
            contents["weights"] = model.weights.tolist()
        record(**model.summary(), **contents)
    elif isinstance(model, Regressor):
        from perceptron_cli.show.terminal.numbers import description

        facts(description(model))
    else:
        facts(models.description(model) + models.contents(model, capacity(model), alike))
        if has_printable_weights(model):
            print_weights(model)
