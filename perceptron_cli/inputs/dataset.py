"""What a model is made from: pairs, or examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.core.pixels import stacked
from perceptron_cli.inputs.cards import middle, on_one_canvas
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.faces import Faces, StoredFaces
from perceptron_cli.inputs.labels import one_hot
from perceptron_cli.inputs.names import natural_key
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.inputs.originals import Originals, one_by_one, read_in_batches
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.listener import SILENT, Listener


class Derived(NamedTuple):
    """What an encoding and a layer made of the original pictures, a row for each.

    The thumbnails lack the detail to make these rows again, so a model file keeps them for `add`.
    """

    encoding: Pictures
    layer: FixedLayer
    rows: Array


@dataclass(eq=False, repr=False, kw_only=True)
class Dataset:
    """M inputs as they were read, and the name of each among C names."""

    encoding: Encoding  # the one for which the values were read
    values: Array  # pictures (M, H, W) or (M, H, W, 3), or rows of numbers (M, N)
    labels: Array  # (M,) indices into names
    names: Sequence[str]
    origins: Sequence[Origin]
    targets: Array | None = None  # for each name, a card (C, h, w) or numbers (C, K)
    card_shapes: Sequence[Shape] = ()  # of each card, before all were put on one canvas
    ids: Array | None = None  # (M,) numbers from 0, where a table says whose each row is
    originals: Originals | None = None  # if they have more detail than the values
    # The key of each is the `kind` of its encoding and that of its layer.
    derived: dict[tuple[str, str], Derived] = field(default_factory=dict)
    faces: StoredFaces | None = None  # if the pictures are photos of people
    resizing_note: str = ""  # for the user, if the pictures were resized as they were read

    @property
    def counts(self) -> Array:
        """The number of inputs of each name."""
        return np.bincount(self.labels, minlength=len(self.names))

    @property
    def best_pictures(self) -> Originals:
        """The pictures with the most detail that can be had."""
        return self.values if self.originals is None else self.originals

    def wanted_outputs(self, rows: Array) -> Array:
        """Return what linear units should give for these rows: 1 for the name, and else 0."""
        names, labels = np.unique(self.labels[rows], return_inverse=True)
        return one_hot(labels, len(names)).astype(float)

    def as_cues(self, encoding: Encoding) -> Iterator[Array]:
        """Yield the values in batches, as `recall` would read them for a model."""
        if isinstance(encoding, Pictures) and encoding.takes_any_size:
            yield from read_in_batches(self.best_pictures, encoding)
        else:
            yield self.values

    def inputs(self, encoding: Encoding, listener: Listener = SILENT) -> Array:
        """Return all the inputs under an encoding whose size is that of the values."""
        if isinstance(encoding, Pictures) and encoding.takes_any_size:
            return self.derive(encoding, NoLayer(encoding.shape), listener)
        return encoding.encode(self.values)

    def features(self, encoding: Encoding, layer: FixedLayer) -> Features:
        """Return the layer's outputs for all the inputs."""
        if self.faces and isinstance(encoding, Faces):
            return Features.of(self.faces.features)
        if derived := self.derived.get((encoding.kind, layer.kind)):
            return Features.of(derived.rows)
        return layer.features(self.inputs(encoding))

    def derive(self, encoding: Pictures, layer: FixedLayer, listener: Listener) -> Array:
        """Return the layer's outputs for the original pictures. They are computed only once."""
        key = encoding.kind, layer.kind
        if key not in self.derived:
            layer.prepare(listener)
            batches = []
            done = 0
            for pictures in read_in_batches(self.best_pictures, encoding):
                batches.append(layer.run(encoding.encode(pictures)))
                done += len(pictures)
                listener.progress("Computing features", done, len(self.labels))
            self.derived[key] = Derived(encoding, layer, np.concatenate(batches))
        return self.derived[key].rows

    def cards(self) -> list[Array]:
        """Return each name's card at its own size, if there are cards."""
        if self.targets is None:
            return []
        return [middle(*pair) for pair in zip(self.targets, self.card_shapes, strict=False)]

    def with_cards(self, cards: Sequence[Array]) -> Self:
        """Return the dataset with these cards, of any size, as its targets."""
        if not cards:
            return self
        shapes = [card.shape[:2] for card in cards]
        return replace(self, targets=on_one_canvas(cards), card_shapes=shapes)

    def with_cards_like(self, encoding: Encoding) -> Self:
        """Make the cards grey, or black and white, if the model's inputs are."""
        if self.targets is None or not isinstance(encoding, Pictures) or encoding.in_colour:
            return self
        plain = encoding.variant(encoding.size, colour=False)
        return replace(self, targets=plain.encode(self.targets))

    def subset(self, rows: Sequence[int], names: Sequence[int]) -> Self:
        """Return only these pictures and these names, in the order given."""
        rows = list(rows)
        new_labels = np.zeros(len(self.names), int)
        new_labels[list(names)] = np.arange(len(names))
        originals = None if self.originals is None else one_by_one(self.originals)
        cards = self.cards()
        return replace(
            self,
            values=stacked([self.values[row] for row in rows]),
            labels=new_labels[self.labels[rows]],
            names=[self.names[name] for name in names],
            origins=[self.origins[row] for row in rows],
            originals=originals and [originals[row] for row in rows],
            derived={key: old._replace(rows=old.rows[rows]) for key, old in self.derived.items()},
            faces=self.faces and self.faces.subset(rows),
        ).with_cards([cards[name] for name in names] if cards else [])

    def in_order(self) -> Self:
        """Sort by name and then by pixels, so that no answer depends on what files were called."""
        names = sorted(range(len(self.names)), key=lambda name: natural_key(self.names[name]))
        name_ranks = np.argsort(names)[self.labels].tolist()
        rows = sorted(
            range(len(self.labels)), key=lambda row: (name_ranks[row], self.values[row].tobytes())
        )
        return self.subset(rows, names)


class Pairs(Dataset):
    """One input for each name, in the order of the names. They make a memory."""


class Examples(Dataset):
    """Any number of inputs for each name. They make a recogniser."""


class Album(Examples):
    """Examples from folders of pictures. Their recogniser can also say "unknown"."""


@dataclass(eq=False, repr=False, kw_only=True)
class Measurements(Dataset):
    """Rows with a number each. They make a model of numbers. Their one name is the number's."""

    numbers: Array  # (M,)

    def wanted_outputs(self, rows: Array) -> Array:
        return self.numbers[rows, None]
