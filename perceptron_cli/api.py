"""The Python interface, over which the commands are thin. docs/python.md describes it.

Each keyword is the option of the same name. Nothing here prints: notes and progress go to the
`listener`, and whatever the caller can fix is an `InputError`.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from perceptron_cli import checks
from perceptron_cli.core.activations import Activation, Function
from perceptron_cli.core.pixels import RECOGNISER_PIXELS
from perceptron_cli.errors import BadCue, InputError, as_input_error, listing
from perceptron_cli.inputs.dataset import Dataset, Pairs
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.model.answers import Answer, Answers
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Settings
from perceptron_cli.read.own_activation import attached, named_activation
from perceptron_cli.read.source import Source, TableOptions
from perceptron_cli.repair.speckle import speckle
from perceptron_cli.write.model_file import archive

if TYPE_CHECKING:
    from perceptron_cli.read.cues import Cues

File = str | os.PathLike[str]
Data = Any  # whatever `data.objects` takes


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
    ignore: str | int | Sequence[str | int] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    seed: int = 0,
    listener: Listener = SILENT,
) -> Model:
    """Make a model by formula: a memory from pairs, or a recogniser from examples."""
    if ridge and rule == "hebb":
        raise InputError("--ridge is for the exact rule, not for --rule hebb.")
    settings = Settings(
        checks.choice("--rule", rule, "exact", "hebb"),
        None if hidden is None else str(hidden),
        checks.whole("--seed", seed, 0) or 0,
        ridge=checks.number("--ridge", ridge, 0),
        colour=checks.colour(colour, grey, binarize),
        balance=bool(balance),
    )
    function = named_activation(activation) if activation else None
    source = _source(
        inputs, targets, pair, _table(label, encoding, sheet, ignore), size, binarize, settings
    )
    return _fit(_read(source, None, listener), settings, function, None, listener)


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
    ignore: str | int | Sequence[str | int] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    seed: int | None = None,
    listener: Listener = SILENT,
) -> Model:
    """Make a model by learning from mistakes, or go on from the model in `resume`."""
    checks.one_of(epochs=epochs, steps=steps)
    settings = Settings(
        "online",
        None if hidden is None else str(hidden),
        checks.whole("--seed", seed, 0) or 0,
        rate=checks.number("--rate", rate, 1e-20, 1e20),
        epochs=checks.whole("--epochs", epochs, 1),
        steps=checks.whole("--steps", steps, 1),
        colour=checks.colour(colour, grey, binarize),
        balance=bool(balance),
        hold_out=checks.number("--hold-out", hold_out, 0, 0.9),
    )
    source = _source(
        inputs, targets, pair, _table(label, encoding, sheet, ignore), size, binarize, settings
    )
    if resume is None:
        function = named_activation(activation) if activation else None
        return _fit(_read(source, None, listener), settings, function, None, listener)
    start = attached(resume if isinstance(resume, Model) else load(resume), activation)
    old = start.settings
    if not old.learns:
        raise InputError("--resume goes on from `train`, and this model was made by `store`.")
    same_hidden = settings.hidden in (None, old.hidden, start.hidden)
    if not same_hidden or hold_out not in (None, old.hold_out):
        raise InputError("--resume keeps the --hidden and --hold-out of the model.")
    if old.hold_out and seed not in (None, old.seed):
        raise InputError("--resume with another --seed would keep back examples that were learned.")
    seed = old.seed if seed is None else settings.seed
    settings = settings._replace(hold_out=old.hold_out, balance=balance or old.balance)
    settings = settings._replace(hidden=old.hidden, rate=settings.rate or old.rate, seed=seed)
    if settings.colour not in (None, len(start.encoding.shape) == 3):
        raise InputError("--resume keeps the --colour or --grey of the model.")
    start.fixed.prepare(listener)
    data = _read(source, start, listener)
    if list(data.names) != list(start.names) or isinstance(data, Pairs) != (start.job == "pairs"):
        raise InputError("--resume needs the same names as the model has.")
    return _fit(data, settings, start.network.output.activation, start, listener)


def recall(
    model: Model,
    cues: Data,
    *,
    raw: bool = False,
    guess: bool = False,
    threshold: float | None = None,
    top: int = 0,
    noise: float = 0.0,
    encoding: str | None = None,
    sheet: str | None = None,
    seed: int = 0,
    activation: str | Function | None = None,
    listener: Listener = SILENT,
) -> list[Answer]:
    """Return an answer for each cue in a path, a list of paths, or an array."""
    found: list[Answer] = []
    model = attached(model, activation)
    for batch in recall_batches(
        model, cues, _table(None, encoding, sheet), raw, guess, threshold, noise, seed, listener
    ):
        if isinstance(batch, BadCue):
            raise batch
        found += batch[1].each(model.names, checks.whole("--top", top, 0) or 0)
    return found


def recall_batches(
    model: Model,
    cues: Data,
    table: TableOptions,
    raw: bool,
    guess: bool,
    threshold: float | None,
    noise: float,
    seed: int,
    listener: Listener,
) -> Iterator[tuple["Cues", Answers] | BadCue]:
    """Yield answers as they are found, with an error in the place of a cue that cannot be read."""
    from perceptron_cli.read.cues import read_cues
    from perceptron_cli.read.objects import each_given

    checks.one_of(raw=raw, guess=guess, threshold=threshold)
    checks.number("--threshold", threshold)
    rng = (
        np.random.default_rng(checks.whole("--seed", seed, 0))
        if checks.number("--noise", noise, 0, 1)
        else None
    )
    model.fixed.prepare(listener)
    answered, stretched = 0, []
    for batch in read_cues(each_given(cues), model, table, listener):
        if isinstance(batch, BadCue):
            yield batch
            continue
        values = (
            speckle(batch.values, noise, model.encoding.extremes(), rng) if rng else batch.values
        )
        done = 0
        for answers in model.answer(values, raw, guess, threshold):
            rows = range(done, done := done + len(answers.known))
            yield batch, answers._replace(sources=[batch.names[row] for row in rows])
            stretched += [
                batch.names[r]
                for r in batch.stretched
                if r in rows and not answers.known[r - rows.start]
            ]
            total = batch.among or len(values)
            answered = answered % total + len(rows) if batch.among else done
            listener.progress("Recalling", answered, total)
    if stretched and model.hidden != "pretrained":
        listener.note(
            f"{listing(stretched, 3)} had another shape than the model's pictures, and so "
            f"got stretched. Crop to the shape of {model.encoding.description}."
        )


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
    seed: int = 0,
    activation: str | Function | None = None,
    listener: Listener = SILENT,
) -> Any:
    """Return how the model names inputs whose names are known, or a list for a list of `noise`."""
    from perceptron_cli.model import evaluation

    levels = [checks.number("--noise", level, 0, 1) or 0.0 for level in np.ravel(noise).tolist()]
    model = attached(model, activation)
    model.fixed.prepare(listener)
    data = _read(_source(inputs, targets, pair, _table(label, encoding, sheet)), model, listener)
    results = evaluation.evaluate(
        model, data, levels, raw, checks.whole("--seed", seed, 0) or 0, listener
    )
    return results if np.ndim(noise) else results[0]


def add(
    model: Model,
    inputs: Data,
    targets: Data = None,
    *,
    pair: str = "name",
    label: str | int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    activation: str | Function | None = None,
    listener: Listener = SILENT,
) -> Model:
    """Return the model with more pictures in it."""
    from perceptron_cli.model.editing import merged, stored_pictures

    old, function = stored_pictures(model), attached(model, activation).network.output.activation
    source = _source(inputs, targets, pair, _table(label, encoding, sheet))
    new = _read(source._replace(adding=True), old, listener)
    if old.embedding:
        new = new.embedded(old.embedding.layer, old.embedding.encoding, listener)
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

    data = without(stored_pictures(model), [str(name) for name in np.ravel(names)])
    function = attached(model, activation).network.output.activation
    # One name alone cannot show that colour matters, and must not then answer for the others.
    in_colour = len(data.names) < 2 and len(model.encoding.shape) == 3
    settings = model.settings._replace(colour=True) if in_colour else model.settings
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


def _table(
    label: object, encoding: str | None, sheet: str | None, ignore: object = ()
) -> TableOptions:
    ignored = [str(column) for column in (ignore if isinstance(ignore, list | tuple) else [ignore])]
    return TableOptions(None if label is None else str(label), ignored, encoding, sheet)


def _source(
    inputs: Data,
    targets: Data,
    pair: str,
    table: TableOptions,
    size: str | tuple[int, int] | None = None,
    binarize: bool = False,
    settings: Settings | None = None,
) -> Source:
    from perceptron_cli.read.objects import given

    source = Source(
        given(inputs),
        None if targets is None else given(targets),
        checks.choice("--pair", pair, "name", "order"),
        table,
        checks.picture_shape(size),
        bool(binarize),
    )
    small = settings and settings.request().recognises
    return source._replace(pair_pixels=RECOGNISER_PIXELS) if small else source


def _read(source: Source, like: Model | Dataset | None, listener: Listener) -> Dataset:
    from perceptron_cli.read.datasets import read_dataset

    with as_input_error():
        return read_dataset(
            source, like.encoding if like else None, like.names if like else (), listener
        )


def _fit(
    data: Dataset,
    settings: Settings,
    activation: Activation | None,
    start: Model | None,
    listener: Listener,
) -> Model:
    """Here the data decide which kind of model it is."""
    if settings.colour is not None and data.values.ndim == 2:
        raise InputError("--colour and --grey are for pictures, and these inputs are numbers.")
    if isinstance(data, Pairs):
        from perceptron_cli.memory.fit import fit_memory

        return fit_memory(data, settings, activation, start, listener)
    from perceptron_cli.recogniser.fit import fit_recogniser

    return fit_recogniser(data, settings, activation, start, listener)
