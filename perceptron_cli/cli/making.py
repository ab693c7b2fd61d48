"""The steps shared by the commands that write a model: read, fit, check, save, show."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import typer

from perceptron_cli.core.fitting import fit
from perceptron_cli.data.datasets import read_dataset
from perceptron_cli.data.files import check_writable, locked
from perceptron_cli.data.model_file import archive as model_file
from perceptron_cli.data.own_activation import attached, named_activation
from perceptron_cli.data.source import Source
from perceptron_cli.errors import listing
from perceptron_cli.hidden.choice import parse_request
from perceptron_cli.models.answers import come_back
from perceptron_cli.models.editing import stored_dataset
from perceptron_cli.models.model import Dataset, Model, Settings
from perceptron_cli.models.repeats import check_repeats, why_not_back
from perceptron_cli.show import models
from perceptron_cli.show.output import Reporter, facts, record


def make(
    source: Source, settings: Settings, option: str | None, path: Path, start: Model | None = None
) -> tuple[Model, Dataset]:
    """Fit a model to the source and save it. `option` is --activation."""
    model_file.check_output(path, [source.inputs, source.targets])
    source = source._replace(small=parse_request(settings.hidden or "none").filters > 0)
    activation = start.network.output.activation if start else None
    if option and not start:
        activation = named_activation(option)
    with Reporter() as reporter:
        data = read_dataset(source, start.encoding if start else None, reporter)
        check_repeats(data, reporter)
        model = fit(data, settings, activation, start, reporter)
    model_file.save(model, path)
    return model, data


def remake(
    path: Path, option: str | None, change: Callable[[Dataset, Reporter], Dataset]
) -> tuple[Model, Dataset]:
    """Change the pictures that a model holds, and store them anew in its place."""
    check_writable(path)
    with locked(path), Reporter() as reporter:
        old = model_file.load(path)
        data = change(stored_dataset(old), reporter)
        check_repeats(data, reporter)
        activation = attached(old, option).network.output.activation
        model = fit(data, old.settings, activation, listener=reporter)
        model_file.save(model, path)
    return model, data


def report(model: Model, data: Dataset, path: Path, as_json: bool) -> None:
    """Say what was made, and exit with 1 if it is a memory that loses pairs."""
    count, memory = len(data.inputs), model.job == "pairs"
    with Reporter() as reporter:
        # A recogniser is judged on examples left out, so its own are run again only for --json.
        checked = memory or as_json or (model.outcome.held_out is None and count <= 5000)
        back = (
            come_back(model, data.inputs, data.labels, reporter) if checked else np.zeros(0, bool)
        )
    if as_json:
        record(model=str(path), **models.summary(model), recalled=int(back.sum()))
    else:
        recalled = [("recalled", models.recalled_text(model, int(back.sum())))] if checked else []
        facts([*models.description(model), *recalled, ("saved", str(path))])
    if memory and not back.all():
        missing = np.flatnonzero(~back)
        lost = listing([data.sources[row] for row in missing.tolist()], 40)
        reporter.note(f"These do not come back: {lost}. {why_not_back(model, missing)}", "warning")
        raise typer.Exit(1)
    held_out, commonest = model.outcome.held_out, max(model.counts) / count
    if held_out is not None and held_out <= commonest < 1:
        reporter.note("That is no better than always giving the commonest name.", "warning")
    if model.outcome.ending == "not_separable":
        reporter.note("No single layer can learn all of these examples. Try --hidden 100.")
