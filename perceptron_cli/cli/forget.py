from typing import Annotated

from typer import Argument

from perceptron_cli.cli import options


def forget(
    model: options.ModelFile,
    names: Annotated[list[str], Argument(metavar="NAME...", help="The names to take out.")],
    activation: options.OwnActivation = None,
    as_json: options.Json = False,
) -> None:
    """Take names, and all their pictures, out of a model.

    The model must be one that store made from picture folders.

    Example: perceptron forget w.npz cat robot
    """
    from perceptron_cli.cli.making import remake, report
    from perceptron_cli.models.editing import without

    report(*remake(model, activation, lambda data, _: without(data, names)), model, as_json)
