from typing import Annotated

from typer import Argument, Exit, Option

from perceptron_cli.cli import options
from perceptron_cli.errors import InputError


def add(
    model: options.ModelFile,
    paths: Annotated[
        list[str],
        Argument(
            metavar="INPUTS [TARGETS]",
            help="The new pictures and, optionally, their cards (target pictures): folders as for "
            "store, or single files. With --name, any number of pictures or folders.",
        ),
    ],
    *,
    name: Annotated[
        str | None,
        Option(
            "--name",
            metavar="NAME",
            help="Add all the pictures as examples of this name, which may be new.",
        ),
    ] = None,
    card: Annotated[
        str | None,
        Option(
            metavar="PICTURE",
            help="The picture to output for --name. Default: if the model has cards, one is drawn "
            "for a new name.",
        ),
    ] = None,
    pair: options.Pair = "name",
    label: options.Label = None,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    activation: options.OwnActivation = None,
    as_json: options.Json = False,
) -> None:
    """Add pictures to a model.

    This changes the model file. The model must have been made by store from folders of pictures,
    but you do not need those pictures any more.

    Example: perceptron add w.npz more-faces/ more-names/

    Example: perceptron add w.npz sorted/unknown/1/ --name Ada
    """
    from perceptron_cli import api
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.show.terminal.reports import report
    from perceptron_cli.write.locking import locked

    inputs: str | list[str]
    if name is not None:
        inputs, targets = paths, card
    elif card is None and len(paths) <= 2:
        inputs, targets = paths[0], paths[1] if len(paths) > 1 else None
    else:
        raise InputError("Without --name, give one INPUTS, at most one TARGETS, and no --card.")

    with Reporter() as listener, locked(model, listener):
        changed = api.add(
            api.load(model),
            inputs,
            targets,
            name=name,
            pair=pair,
            label=label,
            encoding=encoding,
            sheet=sheet,
            activation=activation,
            listener=listener,
        )
        api.save(changed, model)
    raise Exit(report(changed, model, as_json))
