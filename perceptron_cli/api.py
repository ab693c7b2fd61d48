"""The Python interface, over which the commands are thin. docs/python.md describes it.

Each keyword is the option of the same name. Nothing here prints: notes and progress go to the
`listener`, and whatever the caller can fix is an `InputError`.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from perceptron_cli import checks
from perceptron_cli.core.activations import Activation, Function
from perceptron_cli.core.pixels import RECOGNISER_PIXELS
from perceptron_cli.errors import BadCue, InputError, as_input_error
from perceptron_cli.inputs.dataset import Dataset, Measurements, Pairs
from perceptron_cli.inputs.names import ABSENT, places_in
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.layers.patches import PatchLayer
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.model.answers import Answer, AnswerPolicy
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Settings
from perceptron_cli.read.own_activation import attached, named_activation
from perceptron_cli.read.source import Source, TableOptions, table_options
from perceptron_cli.regression.regressor import Regressor
from perceptron_cli.write.model_file import archive

Item = TypeVar("Item")
File = str | os.PathLike[str]
Columns = str | int | Sequence[str | int]  # each by its title, or by its number from 1
Data = Any  # a path, an array, a data frame or Pillow images: whatever `read.objects` takes


def store(
    inputs: Data,
    targets: Data = None,
    *,
    rule: str = "exact",
    ridge: float | None = None,
    activation: str | Function | None = None,
    hidden: str | int | None = None,
    size: str | tuple[int, int] | None = None,
    binarize: bool = False,
    colour: bool | None = None,
    grey: bool = False,
    balance: bool = False,
    pair: str = "name",
    label: str | int | None = None,
    task: str | None = None,
    ignore: Columns = (),
    use: Columns = (),
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    seed: int = 0,
    listener: Listener = SILENT,
) -> Model:
    """Make a model by formula: a memory from pairs, or a recogniser from examples."""
    if ridge and rule == "hebb":
        raise InputError("--ridge is for the exact rule, not for --rule hebb.")
    settings = Settings(
        rule=checks.choice("--rule", rule, "exact", "hebb"),
        hidden=None if hidden is None else str(hidden),
        seed=checks.whole("--seed", seed, 0) or 0,
        ridge=checks.number("--ridge", ridge, 0),
        colour=checks.colour(colour, grey, binarize),
        balance=bool(balance),
    )
    function = named_activation(activation) if activation else None
    table = table_options(
        label=label,
        ignore=ignore,
        use=use,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        task=task,
    )
    source = _source(inputs, targets, pair, table).with_own_arrays()
    source = _with_picture_options(source, size, binarize, settings)
    return _fit(_read_anew(source, settings, listener), settings, function, None, listener)


def train(
    inputs: Data,
    targets: Data = None,
    *,
    epochs: int | None = None,
    steps: int | None = None,
    rate: float | None = None,
    hold_out: float | None = None,
    resume: Model | File | None = None,
    activation: str | Function | None = None,
    hidden: str | int | None = None,
    size: str | tuple[int, int] | None = None,
    binarize: bool = False,
    colour: bool | None = None,
    grey: bool = False,
    balance: bool = False,
    pair: str = "name",
    label: str | int | None = None,
    task: str | None = None,
    ignore: Columns = (),
    use: Columns = (),
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    seed: int | None = None,
    listener: Listener = SILENT,
) -> Model:
    """Make a model by learning from mistakes, or go on from the model in `resume`."""
    checks.one_of(epochs=epochs, steps=steps)
    settings = Settings(
        rule="online",
        hidden=None if hidden is None else str(hidden),
        seed=checks.whole("--seed", seed, 0) or 0,
        rate=checks.number("--rate", rate, 1e-20, 1e20),
        epochs=checks.whole("--epochs", epochs, 1),
        steps=checks.whole("--steps", steps, 1),
        colour=checks.colour(colour, grey, binarize),
        balance=bool(balance),
        hold_out=checks.number("--hold-out", hold_out, 0, 0.9),
    )
    table = table_options(
        label=label,
        ignore=ignore,
        use=use,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        task=task,
    )
    source = _source(inputs, targets, pair, table).with_own_arrays()
    source = _with_picture_options(source, size, binarize, settings)
    if resume is None:
        function = named_activation(activation) if activation else None
        return _fit(_read_anew(source, settings, listener), settings, function, None, listener)

    from perceptron_cli.model.resuming import check_same_names, resumed_settings

    start = attached(resume if isinstance(resume, Model) else load(resume), activation)
    if seed is None:
        settings = settings._replace(seed=start.settings.seed)
    settings = resumed_settings(start, settings)
    start.fixed.prepare(listener)
    data = _read(source, start, listener)
    check_same_names(start, data)
    if start.finds_faces:
        from perceptron_cli.faces.storing import with_faces

        data = with_faces(data, None, listener)
    return _fit(data, settings, start.network.output.activation, start, listener)


def recall(
    model: Model,
    cues: Data,
    *,
    raw: bool = False,
    guess: bool = False,
    threshold: float | None = None,
    top: int = 0,
    explain: bool = False,
    noise: float = 0.0,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    seed: int = 0,
    activation: str | Function | None = None,
    listener: Listener = SILENT,
) -> list[Any]:
    """Return an answer for each cue in a path, a list of paths or an array, or for each face."""
    from perceptron_cli.recalling import RecallOptions, recall_batches

    options = RecallOptions(
        policy=AnswerPolicy(raw, guess, threshold),
        table=table_options(encoding=encoding, sheet=sheet, decimal=decimal),
        top=top,
        noise=noise,
        seed=seed,
        explain=bool(explain),
    )
    if isinstance(model, Regressor):
        from perceptron_cli.regression.recalling import estimate_batches

        batches = _unless_bad(estimate_batches(model, cues, options, listener))
        return [estimate for batch in batches for estimate in batch.answers]
    answers: list[Answer] = []
    for batch in _unless_bad(recall_batches(attached(model, activation), cues, options, listener)):
        outputs = model.targets.for_users(batch.arrays.outputs)
        for answer, output in zip(batch.answers, outputs, strict=True):
            answer.output = output
        answers += batch.answers
    return answers


def evaluate(
    model: Model,
    inputs: Data,
    targets: Data = None,
    *,
    noise: float | Sequence[float] = 0.0,
    raw: bool = False,
    pair: str = "name",
    label: str | int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    seed: int = 0,
    activation: str | Function | None = None,
    listener: Listener = SILENT,
) -> Any:
    """Return how the model names inputs whose names are known, or a list for a list of `noise`."""
    from perceptron_cli.model.evaluation import Evaluator

    levels = [checks.number("--noise", level, 0, 1) or 0.0 for level in np.ravel(noise).tolist()]
    model = attached(model, activation)
    model.fixed.prepare(listener)
    table = table_options(label=label, encoding=encoding, sheet=sheet, decimal=decimal)
    source = _source(inputs, targets, pair, table)
    data = _read(source, model, listener)
    seed = checks.whole("--seed", seed, 0) or 0
    results: list[Any]
    if isinstance(model, Regressor) and isinstance(data, Measurements):
        from perceptron_cli.regression.evaluation import evaluate_numbers
        from perceptron_cli.regression.recalling import refuse_options_for_names

        refuse_options_for_names(raw=raw)
        results = [evaluate_numbers(model, data, level, seed) for level in levels]
    else:
        results = Evaluator(model, data, raw=raw, seed=seed, listener=listener).evaluate(levels)
    return results if np.ndim(noise) else results[0]


def add(
    model: Model,
    inputs: Data,
    targets: Data = None,
    *,
    name: str | None = None,
    pair: str = "name",
    label: str | int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    activation: str | Function | None = None,
    listener: Listener = SILENT,
) -> Model:
    """Return the model with more pictures in it. With a `name`, they are all examples of that."""
    from perceptron_cli.faces.wanted import with_faces_for_adding
    from perceptron_cli.model.editing import merged, stored_pictures

    function = attached(model, activation).network.output.activation
    old = stored_pictures(model)
    table = table_options(label=label, encoding=encoding, sheet=sheet)
    source = _source(inputs, targets, pair, table).with_own_arrays()._replace(adding=True)
    if name is None:
        new = _read(source, old, listener)
    else:
        new = _with_drawn_card(_read(source.all_named(str(name)), old, listener), old, listener)
    old, new = with_faces_for_adding(old, new, model.settings, listener)
    return _fit(merged(old, new, listener), model.settings, function, None, listener)


def forget(
    model: Model,
    names: str | Sequence[str],
    *,
    activation: str | Function | None = None,
    listener: Listener = SILENT,
) -> Model:
    """Return the model without these names and their pictures."""
    from perceptron_cli.model.editing import stored_pictures, without

    function = attached(model, activation).network.output.activation
    data = without(stored_pictures(model), [str(name) for name in np.ravel(names)])
    settings = model.settings
    if model.finds_faces and not data.faces:
        listener.note("No face is left in the model, so it now compares whole pictures.")
        settings = settings._replace(hidden=None)
    return _fit(data, settings, function, None, listener)


def load(path: File) -> Model:
    """Read a model file. It never causes an import, so give your own activation again to use it."""
    with as_input_error():
        return archive.load(Path(path))


def save(model: Model, path: File) -> None:
    """Write the model, wholly or not at all. It replaces only another model or an empty file."""
    with as_input_error():
        archive.check_output(Path(path))
        archive.save(model, Path(path))


def _unless_bad(batches: Iterable[Item | BadCue]) -> Iterator[Item]:
    for batch in batches:
        if isinstance(batch, BadCue):
            raise batch
        yield batch


def _source(inputs: Data, targets: Data, pair: str, table: TableOptions) -> Source:
    from perceptron_cli.read.objects import given, own_images

    return Source(
        inputs=given(inputs),
        targets=None if targets is None else given(targets),
        pairing=checks.choice("--pair", pair, "name", "order"),
        table=table,
        originals=own_images(inputs),
    )


def _with_picture_options(
    source: Source, size: str | tuple[int, int] | None, binarize: bool, settings: Settings
) -> Source:
    source = source._replace(shape=checks.picture_shape(size), binarize=bool(binarize))
    if settings.hidden_option.asks_for(PatchLayer):  # It is made for small pictures.
        return source._replace(pair_pixels=RECOGNISER_PIXELS)
    return source


def _read(source: Source, like: Model | Dataset | None, listener: Listener) -> Dataset:
    """Read the data as `like` has its own, or else as suits the data."""
    from perceptron_cli.read.datasets import read_dataset

    if isinstance(like, Regressor):
        source = source._replace(table=source.table._replace(task="regression"))
    elif like and source.table.task == "regression":
        raise InputError(
            "--task regression does not suit this model, which predicts names, not numbers. Leave "
            "the option out."
        )
    encoding, names = (like.encoding, like.names) if like else (None, ())
    with as_input_error():
        data = read_dataset(source, encoding, names, listener)
    if like:
        goes_by_faces = like.finds_faces if isinstance(like, Model) else like.faces is not None
        if not goes_by_faces:
            _note_resizing(data, listener)
    return data


def _read_anew(source: Source, settings: Settings, listener: Listener) -> Dataset:
    """Read the data for a new model, with their faces if they are photos of people."""
    from perceptron_cli.faces.wanted import with_wanted_faces

    data = _read(source, None, listener)
    with as_input_error():
        data = with_wanted_faces(data, settings, listener)
    if not data.faces:
        _note_resizing(data, listener)
    return data


def _note_resizing(data: Dataset, listener: Listener) -> None:
    """This is not for photos of people, whose faces are cut from the photos at their own size."""
    if data.resizing_note:
        listener.note(data.resizing_note)


def _with_drawn_card(new: Dataset, old: Dataset, listener: Listener) -> Dataset:
    """Give a new name a card, if the model has cards and the user gave none."""
    (name,) = new.names
    if new.cards() or not old.cards() or places_in(old.names, [name]) != [ABSENT]:
        return new
    from perceptron_cli.write.lettering import draw_card

    listener.note(f"Drew a card for {name}, as its target picture. To use your own, give --card.")
    return new.with_cards([draw_card(name)])


def _fit(
    data: Dataset,
    settings: Settings,
    activation: Activation | None,
    start: Model | None,
    listener: Listener,
) -> Model:
    """Pairs make a memory, examples a recogniser, and measurements a model of numbers."""
    if settings.colour is not None and not isinstance(data.encoding, Pictures):
        raise InputError("--colour and --grey are for pictures, and these inputs are numbers.")
    if isinstance(data, Measurements):
        from perceptron_cli.regression.fit import fit_regressor

        return fit_regressor(data, settings, activation, start, listener)
    if isinstance(data, Pairs):
        from perceptron_cli.memory.fit import fit_memory

        return fit_memory(data, settings, activation, start, listener)
    from perceptron_cli.recogniser.fit import fit_recogniser

    return fit_recogniser(data, settings, activation, start, listener)
