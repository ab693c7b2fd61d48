"""The datasets behind `add` and `forget`. Storing them anew gives the new model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.pixels import stacked
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.dataset import Dataset, Pairs
from perceptron_cli.inputs.names import ABSENT, places_in
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model


def stored_pictures(model: Model) -> Dataset:
    """Return the pictures that the model was made from."""
    if model.settings.learns:
        raise InputError(
            "This model was made by `train`, and what it learned cannot be taken apart. "
            "Run `train` again on the examples you want."
        )
    if model.kept is None or model.kept.values.ndim == 2:
        raise InputError(
            "Only a model that `store` made from picture folders can be changed in place. "
            "Change the data, and run `store` again."
        )
    return replace(model.kept, reread=None)  # its files may be gone


def without(data: Dataset, unwanted: Sequence[str]) -> Dataset:
    """Return the dataset without these names."""
    places = places_in(data.names, unwanted)
    if absent := [name for name, place in zip(unwanted, places, strict=True) if place == ABSENT]:
        raise InputError(f"The model has no {listing(absent)}. It has {listing(data.names)}.")
    names = sorted(set(range(len(data.names))) - set(places))
    if not names:
        raise InputError("That would leave the model empty. Delete the file instead.")
    return data.selection(np.flatnonzero(np.isin(data.labels, names)).tolist(), names)


def merged(old: Dataset, new: Dataset, listener: Listener) -> Dataset:
    """Return the old dataset with the new pictures, and any new cards, in it."""
    found = places_in(old.names, new.names)
    added = [name for name, place in zip(new.names, found, strict=True) if place == ABSENT]
    names, memory, loose = [*old.names, *added], isinstance(old, Pairs), isinstance(new, Pairs)
    # Files called 1.png and 2.png are counted, not named, even where 1 and 2 are names.
    if loose and not memory and (added or new.names[0].isdecimal()):
        raise InputError(
            f"It is not clear whom these pictures show: {listing(new.sources, 3)}. Put each "
            "name's pictures in a sub-folder of that name, and give the folder above it."
        )
    limits.check(len(names), limits.NAMES, "names")
    places = places_in(names, new.names)
    labels = np.array(places)[new.labels]

    before, after = np.split(stacked([*old.values, *new.values]), [len(old.values)])
    had = {(label, row.tobytes()) for label, row in zip(old.labels, before, strict=True)}
    fresh = [i for i, row in enumerate(after) if (labels[i], row.tobytes()) not in had]
    if len(fresh) < len(labels):
        listener.note(
            f"The model already had {counted(len(labels) - len(fresh), 'picture')} of these."
        )
    taken = [names[label] for label in sorted(set(labels[fresh])) if label < len(old.names)]
    if memory and (taken or not loose):
        raise InputError(
            f"A memory holds one picture for each name, and {listing(taken or new.names)} would "
            "have more. `forget` the name first, or `store` anew with a sub-folder for each name."
        )
    if new.cards() and not old.cards():
        raise InputError("This model has no cards, so leave out TARGETS.")
    cards = dict(enumerate(old.cards())) | dict(zip(places, new.cards(), strict=False))
    if cards and (lacking := [name for place, name in enumerate(names) if place not in cards]):
        raise InputError(f"This model has cards. Give TARGETS, with one for {listing(lacking)}.")
    if added:
        listener.note(f"New in the model: {listing(added)}.")
    if old.embedding and new.embedding:
        features = np.concatenate([old.embedding.features, new.embedding.features[fresh]])
        old = replace(old, embedding=old.embedding._replace(features=features))
    both = replace(
        old,
        values=np.concatenate([before, after[fresh]]),
        labels=np.concatenate([old.labels, labels[fresh]]),
        names=names,
        sources=[*old.sources, *(new.sources[i] for i in fresh)],
    )
    return both.with_cards([cards[place] for place in sorted(cards)]).in_order()
