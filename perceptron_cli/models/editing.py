"""The datasets behind `add` and `forget`. Storing them anew gives the new model."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.model import Dataset, Model
from perceptron_cli.models.names import natural_key, places_in


def stored_dataset(model: Model) -> Dataset:
    """Return the pictures that the model was made from."""
    if model.settings.rule == "online":
        raise InputError(
            "This model was made by `train`, and what it learned cannot be taken apart. "
            "Run `train` again on the examples you want."
        )
    if model.encoding.source != "folder" or model.inputs is None:
        raise InputError(
            "Only a model that `store` made from picture folders can be changed in place. "
            "Change the data, and run `store` again."
        )
    labels = model.labels
    sources = [f"the stored picture of {model.names[label]}" for label in labels.tolist()]
    return Dataset(
        model.job, model.encoding, model.inputs, labels, model.names, model.targets, sources
    )


def in_order(data: Dataset) -> Dataset:
    """Sort by name and then by picture, so that no answer depends on what files were called."""
    names = sorted(range(len(data.names)), key=lambda name: natural_key(data.names[name]))
    rank = np.argsort(names)
    keys = [
        (rank[label], row.tobytes()) for label, row in zip(data.labels, data.inputs, strict=True)
    ]
    return _selection(data, sorted(range(len(keys)), key=keys.__getitem__), names)


def as_examples_of(data: Dataset, folder: str, names: Sequence[str]) -> Dataset:
    """Take a flat folder that has one of the names for that name's examples."""
    if data.job == "examples" or places_in(names, [folder], absent=-1) == [-1]:
        return data
    labels = np.zeros_like(data.labels)
    return data._replace(job="examples", names=[folder], labels=labels, targets=None)


def without(data: Dataset, unwanted: Sequence[str]) -> Dataset:
    """Return the dataset without these names."""
    places = places_in(data.names, unwanted, absent=-1)
    if absent := [name for name, place in zip(unwanted, places, strict=True) if place < 0]:
        raise InputError(f"The model has no {listing(absent)}. It has {listing(data.names)}.")
    names = sorted(set(range(len(data.names))) - set(places))
    if not names:
        raise InputError("That would leave the model empty. Delete the file instead.")
    return _selection(data, np.flatnonzero(np.isin(data.labels, names)).tolist(), names)


def merged(old: Dataset, new: Dataset, listener: Listener) -> Dataset:
    """Return the old dataset with the new pictures, and any new cards, in it."""
    found = places_in(old.names, new.names, absent=-1)
    names = [*old.names, *(name for name, at in zip(new.names, found, strict=True) if at < 0)]
    # Files called 1.png and 2.png are counted, not named, even where 1 and 2 are names.
    if old.job == "examples" and new.job == "pairs" and (-1 in found or new.names[0].isdecimal()):
        raise InputError(
            f"It is not clear whom these pictures show: {listing(new.sources, 3)}. Put each new "
            "name's pictures in a sub-folder of that name, and give the folder above it."
        )
    limits.check(len(names), limits.NAMES, "names")
    places = np.array(places_in(names, new.names, absent=-1))
    labels = places[new.labels]

    had = {(label, row.tobytes()) for label, row in zip(old.labels, old.inputs, strict=True)}
    fresh = [i for i, row in enumerate(new.inputs) if (labels[i], row.tobytes()) not in had]
    if len(fresh) < len(labels):
        listener.note(
            f"The model already had {counted(len(labels) - len(fresh), 'picture')} of these."
        )
    taken = [names[label] for label in sorted(set(labels[fresh])) if label < len(old.names)]
    if old.job == "pairs" and (taken or new.job == "examples"):
        raise InputError(
            f"A memory holds one picture for each name, and {listing(taken or new.names)} would "
            "have more. `forget` the name first, or `store` anew with a sub-folder for each name."
        )
    if names[len(old.names) :]:
        listener.note(f"New in the model: {listing(names[len(old.names) :])}.")
    return in_order(
        old._replace(
            inputs=np.concatenate([old.inputs, new.inputs[fresh]]),
            labels=np.concatenate([old.labels, labels[fresh]]),
            names=names,
            targets=_merged_cards(old, new, places, names),
            sources=[*old.sources, *(new.sources[i] for i in fresh)],
        )
    )


def on_one_canvas(cards: list[Array]) -> Array:
    """Centre cards of any size on a canvas that holds them all, in the grey of each one's edge."""
    height, width = (max(card.shape[axis] for card in cards) for axis in (0, 1))
    canvas = np.empty((len(cards), height, width), np.uint8)
    for sheet, card in zip(canvas, cards, strict=True):
        top, left = height // 2 - card.shape[0] // 2, width // 2 - card.shape[1] // 2
        edge = np.concatenate([card[0], card[-1], card[:, 0], card[:, -1]])
        sheet[...] = np.bincount(edge).argmax()
        sheet[top : top + card.shape[0], left : left + card.shape[1]] = card
    return canvas


def _merged_cards(old: Dataset, new: Dataset, places: Array, names: list[str]) -> Array | None:
    if old.targets is None:
        if new.targets is not None:
            raise InputError("This model has no cards, so leave out TARGETS.")
        return None
    cards = dict(enumerate(old.targets))
    if new.targets is not None:
        cards.update(zip(places.tolist(), new.targets, strict=True))
    if lacking := [name for place, name in enumerate(names) if place not in cards]:
        raise InputError(f"This model has cards. Give TARGETS, with one for {listing(lacking)}.")
    return on_one_canvas([cards[place] for place in range(len(names))])


def _selection(data: Dataset, rows: list[int], names: list[int]) -> Dataset:
    """Return these rows and these names, in the order given."""
    relabel = np.zeros(len(data.names), int)
    relabel[names] = np.arange(len(names))
    return data._replace(
        inputs=data.inputs[rows],
        labels=relabel[data.labels[rows]],
        names=[data.names[name] for name in names],
        targets=None if data.targets is None else data.targets[names],
        sources=[data.sources[row] for row in rows],
    )
