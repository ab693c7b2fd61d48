from typer import Exit

from perceptron_cli.cli import options


def add(
    model: options.ModelFile,
    inputs: options.Inputs,
    targets: options.Targets = None,
    *,
    pair: options.Pair = "name",
    label: options.Label = None,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    activation: options.OwnActivation = None,
    as_json: options.Json = False,
) -> None:
    """Add pictures to a model.

    The model must be one that store made from picture folders. Its original files are not needed.
    INPUTS and TARGETS may also be single pictures.

    Example: perceptron add w.npz more-faces/ more-names/
    """
    from perceptron_cli import api
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.show.terminal.reports import report
    from perceptron_cli.write.locking import locked

    with Reporter() as listener, locked(model, listener):
        changed = api.add(
            api.load(model),
            inputs,
            targets,
            pair=pair,
            label=label,
            encoding=encoding,
            sheet=sheet,
            activation=activation,
            listener=listener,
        )
        api.save(changed, model)
    raise Exit(report(changed, model, as_json))
