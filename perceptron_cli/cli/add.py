from perceptron_cli.cli import options


def add(
    model: options.ModelFile,
    inputs: options.Inputs,
    targets: options.Targets = None,
    pair: options.Pair = "name",
    activation: options.OwnActivation = None,
    as_json: options.Json = False,
) -> None:
    """Add pictures to a model.

    The model must be one that store made from picture folders. Its original files are not needed.
    INPUTS and TARGETS may also be single pictures.

    Example: perceptron add w.npz more-faces/ more-names/
    """
    from perceptron_cli.cli.making import remake, report
    from perceptron_cli.data.datasets import read_for
    from perceptron_cli.data.source import Source
    from perceptron_cli.listener import Listener
    from perceptron_cli.models.editing import merged
    from perceptron_cli.models.model import Dataset

    def change(old: Dataset, listener: Listener) -> Dataset:
        new = read_for(old.names, Source(inputs, targets, pair), old.encoding, listener)
        return merged(old, new, listener)

    report(*remake(model, activation, change), model, as_json)
