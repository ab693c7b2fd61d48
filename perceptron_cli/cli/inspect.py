from pathlib import Path
from typing import Annotated

from typer import Option

from perceptron_cli import limits
from perceptron_cli.cli import options


def inspect(
    model_path: options.ModelFile,
    plot: options.Plot = None,
    export: Annotated[
        Path | None, Option(metavar="W.npy", help="Write the output units' dense W, (K, N).")
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Tell what a model is, and show its weights.

    Example: perceptron inspect w.npz --plot weights.png
    """
    from perceptron_cli.data import files
    from perceptron_cli.data.model_file import archive as model_file
    from perceptron_cli.errors import listing
    from perceptron_cli.models.inspection import fullness, most_alike, stored_overlaps
    from perceptron_cli.show import models
    from perceptron_cli.show.output import Reporter, facts, on_terminal, record

    options.check_plot(plot, force, model_path)
    model = model_file.load(model_path)
    if export:
        files.check_output(export, (".npy",), [model_path], force)
        units, inputs = model.network.output.shape
        advice = (
            f"It would take {units * inputs / 2**27:.1f} GiB. The model file holds its factors."
        )
        limits.check(units * inputs, limits.DENSE_WEIGHTS, "weights to export W", advice)
        files.save_array(export, model.network.output.dense())
        if model.network.hidden or model.network.output.bias is not None:
            Reporter().note("This is the last layer's W alone. The rest is in the model file.")

    overlap, names = stored_overlaps(model)
    alike = [] if overlap is None else most_alike(overlap, names, 3)
    if plot:
        from perceptron_cli.show.weight_plots import inspection

        inspection(plot, model, overlap, names)
    held, capacity = fullness(model)
    if as_json:
        pairs = [{"names": [a, b], "cosine": cosine} for a, b, cosine in alike]
        record(**models.summary(model), name_list=model.names, capacity=capacity, most_alike=pairs)
        return
    full = f"{held / capacity:.1%}: {held:,} of the {capacity:,} that its units can hold"
    if model.job == "examples" and held > capacity:
        full = f"{held:,} examples, past the {capacity:,} that its units could learn by heart"
    names_text = listing(model.names, 60 if on_terminal() else len(model.names))
    rows = [("alike", f"{a} and {b}, with a cosine of {cosine:.3f}") for a, b, cosine in alike]
    facts([*models.description(model), ("names", names_text), ("full", full), *rows])
