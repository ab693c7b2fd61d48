"""The datasets behind `add` and `forget`. Fitting them anew gives the changed model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, resized, shrunk, stacked
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.dataset import Album, Dataset, Derived, Pairs
from perceptron_cli.inputs.faces import StoredFaces
from perceptron_cli.inputs.names import ABSENT, places_in
from perceptron_cli.inputs.originals import one_by_one
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model


def stored_pictures(model: Model) -> Dataset:
    """Return the pictures that the model was made from."""
    if model.settings.learns:
        raise InputError(
            "This model was made by `train`, and what it learned cannot be taken apart. "
            "Run `train` again on the examples you want."
        )
    data = model.saved_data
    if data is None or not isinstance(data.encoding, Pictures):
        raise InputError(
            "Only a model that `store` made from picture folders can be changed in place. "
            "Change the data, and run `store` again."
        )
    return data


def without(data: Dataset, unwanted: Sequence[str]) -> Dataset:
    """Return the dataset without these names."""
    places = places_in(data.names, unwanted)
    absent = [name for name, place in zip(unwanted, places, strict=True) if place == ABSENT]
    if absent:
        raise InputError(f"The model has no {listing(absent)}. It has {listing(data.names)}.")
    names = sorted(set(range(len(data.names))) - set(places))
    if not names:
        raise InputError("That would leave the model empty. Delete the file instead.")
    rest = data.subset(np.flatnonzero(np.isin(data.labels, names)).tolist(), names)
    has_faces = rest.faces is not None and rest.faces.found.any()
    return rest if has_faces else replace(rest, faces=None)


def merged(old: Dataset, new: Dataset, listener: Listener) -> Dataset:
    """Return the old dataset with the new pictures, and any new cards, in it."""
    found = places_in(old.names, new.names)
    added_names = [name for name, place in zip(new.names, found, strict=True) if place == ABSENT]
    _refuse_unnamed_pictures(old, new, added_names)
    names = [*old.names, *added_names]
    limits.check(len(names), limits.NAMES, "names")
    places = places_in(names, new.names)
    cards = _merged_cards(old, new, names, places)
    both = replace(
        old,
        values=stacked([*old.values, *new.values]),
        labels=np.concatenate([old.labels, np.array(places)[new.labels]]),
        names=names,
        origins=[*old.origins, *new.origins],
        originals=one_by_one(old.best_pictures) + one_by_one(new.best_pictures),
        derived={key: _extended(own, new, listener) for key, own in old.derived.items()},
        faces=StoredFaces.joined([old.faces, new.faces]) if old.faces and new.faces else None,
    ).with_cards(cards)
    both = _without_known_pictures(both, len(old.labels), listener)

    if isinstance(both, Pairs) and both.counts.max() > 1:
        both = _as_album(both, new, listener)
    if added_names:
        listener.note(f"New in the model: {listing(added_names)}.")
    return both.in_order()


def _refuse_unnamed_pictures(old: Dataset, new: Dataset, added_names: Sequence[str]) -> None:
    """Refuse loose files for an album, unless each is called after one of its names."""
    if isinstance(old, Pairs) or not isinstance(new, Pairs):
        return
    # Files called 1.png and 2.png are counted, not named, even where 1 and 2 are names.
    if added_names or new.names[0].isdecimal():
        raise InputError(
            f"It is not clear whom these pictures show: {listing(new.origins, 3)}. Put each "
            "name's pictures in a sub-folder of that name, and give the folder above it."
        )


def _merged_cards(
    old: Dataset, new: Dataset, names: Sequence[str], places: Sequence[int]
) -> list[Array]:
    """Return a card for each name, if the model has cards. A new one replaces an old one."""
    if not old.cards():
        if new.cards():
            raise InputError("This model has no cards, so leave out TARGETS.")
        return []
    cards = dict(enumerate(old.cards())) | dict(zip(places, new.cards(), strict=False))
    lacking = [name for place, name in enumerate(names) if place not in cards]
    if lacking:
        raise InputError(f"This model has cards. Give TARGETS, with one for {listing(lacking)}.")
    return [cards[place] for place in range(len(names))]


def _extended(derived: Derived, new: Dataset, listener: Listener) -> Derived:
    new_rows = new.derive(derived.encoding, derived.layer, listener)
    return derived._replace(rows=np.concatenate([derived.rows, new_rows]))


def _without_known_pictures(both: Dataset, old_count: int, listener: Listener) -> Dataset:
    """Drop the new pictures that the model already has under the same name."""
    keys = [(label, row.tobytes()) for label, row in zip(both.labels, both.values, strict=True)]
    old_keys = set(keys[:old_count])
    rows = [row for row, key in enumerate(keys) if row < old_count or key not in old_keys]
    if len(rows) < len(keys):
        listener.note(
            f"The model already had {counted(len(keys) - len(rows), 'picture')} of these."
        )
    return both.subset(rows, range(len(both.names)))


def _as_album(pairs: Dataset, new: Dataset, listener: Listener) -> Album:
    """Turn a memory that now has several pictures of a name into the examples of a recogniser."""
    repeated = listing([pairs.names[name] for name in np.flatnonzero(pairs.counts > 1).tolist()])
    if isinstance(new, Pairs):  # A loose file may well be meant to replace the old picture.
        raise InputError(
            f"A memory holds one picture for each name, and {repeated} would have more. "
            "`forget` the name first, or use --name to make it a recogniser."
        )
    listener.note(f"The memory is now a recogniser, because it has several pictures of {repeated}.")
    return as_album(pairs)


def as_album(pairs: Dataset) -> Album:
    """Return a memory's pictures as an album, with thumbnails of a recogniser's size."""
    assert isinstance(pairs.encoding, Pictures)
    size = shrunk(pairs.encoding.size, RECOGNISER_PIXELS)
    return Album(
        encoding=pairs.encoding.variant(size, colour=False),
        values=resized(pairs.values, size),
        labels=pairs.labels,
        names=pairs.names,
        origins=pairs.origins,
        targets=pairs.targets,
        card_shapes=pairs.card_shapes,
        originals=pairs.best_pictures,
        faces=pairs.faces,
    )
