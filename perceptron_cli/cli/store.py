from typing import Annotated, Literal

from typer import Option

from perceptron_cli.cli import options
from perceptron_cli.errors import InputError


def store(
    inputs: options.Inputs,
    output: options.Output,
    targets: options.Targets = None,
    rule: Annotated[Literal["exact", "hebb"], Option(help="The formula for W.")] = "exact",
    ridge: Annotated[
        float | None,
        Option(metavar="X", help="Added to Q's diagonal. Default: 0, or chosen from examples."),
    ] = None,
    activation: options.Activation = None,
    hidden: options.Hidden = None,
    size: options.Size = None,
    binarize: options.Binarize = False,
    pair: options.Pair = "name",
    label: options.Label = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Make a model by formula.

    Pairs make a memory, from which every pair comes back. Several examples for each name make a
    recogniser, with the hidden layer and ridge that suit them best. Units are linear by default.

    Example: perceptron store faces/ names/ -o w.npz
    """
    from perceptron_cli.cli.making import make, report
    from perceptron_cli.data.source import Source
    from perceptron_cli.models.model import Settings

    options.check_number("--ridge", ridge, low=0)
    if ridge and rule == "hebb":
        raise InputError("--ridge is for the exact rule, not for --rule hebb.")
    source = Source(inputs, targets, pair, label, options.picture_shape(size))
    settings = Settings(rule, hidden, binarize, seed, ridge=ridge)
    report(*make(source, settings, activation, output), output, as_json)
