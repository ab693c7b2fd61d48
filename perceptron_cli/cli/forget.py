from typing import Annotated

from typer import Argument, Exit

from perceptron_cli.cli import options


def forget(
    model: options.ModelFile,
    names: Annotated[
        list[str],
        Argument(
            metavar="NAME...",
            help="The names to remove. The inspect command lists a model's names.",
        ),
    ],
    activation: options.OwnActivation = None,
    as_json: options.Json = False,
) -> None:
    """Remove names, and all their pictures, from a model.

    This changes the model file. The model must have been made by store from folders of pictures.

    Example: perceptron forget w.npz cat robot
    """
    from perceptron_cli import api
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.show.terminal.reports import report
    from perceptron_cli.write.locking import locked

    with Reporter() as listener, locked(model, listener):
        changed = api.forget(api.load(model), names, activation=activation, listener=listener)
        api.save(changed, model)
    raise Exit(report(changed, model, as_json))
