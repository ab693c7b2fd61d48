"""What a model is made from: pairs, or examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.core.pixels import coloured, stacked
from perceptron_cli.inputs.encodings import Encoding, Pictures
from perceptron_cli.inputs.names import natural_key
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.listener import Listener


class Embedding(NamedTuple):
    """A slow layer's outputs for a dataset's pictures at full size, so they are computed once."""

    layer: FixedLayer
    encoding: Pictures
    features: Array


@dataclass(eq=False, repr=False)
class Dataset:
    """Inputs as they were read, and their answers."""

    encoding: Encoding
    values: Array  # pictures (M, H, W) or (M, H, W, 3), or numbers (M, N)
    labels: Array  # (M,) indices into names
    names: Sequence[str]
    sources: Sequence[str]  # where each input came from, for messages
    targets: Array | None = None  # for each name, a card (C, h, w) or numbers (C, K)
    card_shapes: Sequence[Shape] = ()  # of each card, before all were put on one canvas
    ids: Array | None = None  # (M,) numbers from 0, where a table says whose each row is
    # Yields the pictures of these `sources` again, in batches, as another encoding reads them.
    reread: Callable[[Sequence[str], Pictures], Iterator[Array]] | None = None
    embedding: Embedding | None = None

    def with_encoded_cards(self) -> Self:
        """Make the cards grey, or black and white, if the pictures are."""
        if self.targets is None or not isinstance(pictures := self.encoding, Pictures):
            return self
        if pictures.colour:
            return self
        return replace(self, targets=pictures.in_shape(*pictures.shape).encode(self.targets))

    def embedded(self, layer: FixedLayer, encoding: Pictures, listener: Listener) -> Self:
        """Return the dataset with the layer's outputs for its pictures, read again for it."""
        assert self.reread is not None
        layer.prepare(listener)
        parts, done = [], 0
        for pictures in self.reread(self.sources, encoding):
            parts.append(layer.run(encoding.encode(pictures)))
            listener.progress("Looking", done := done + len(pictures), len(self.sources))
        return replace(self, embedding=Embedding(layer, encoding, np.concatenate(parts)))

    def cards(self) -> list[Array]:
        """Return each name's card at its own size."""
        sheets = () if self.targets is None else self.targets
        return [s[_middle(s, shape)] for s, shape in zip(sheets, self.card_shapes, strict=False)]

    def with_cards(self, cards: Sequence[Array]) -> Self:
        """Centre cards of any size on a canvas that holds them all, in their edges' colour."""
        if not cards:
            return self
        shapes = [card.shape[:2] for card in cards]
        canvas = np.empty(
            (len(cards), *np.max(shapes, axis=0), 3)[: 1 + max(card.ndim for card in cards)],
            np.uint8,
        )
        for sheet, card in zip(canvas, cards, strict=True):
            card = coloured(card[None])[0] if canvas.ndim == 4 else card
            if card.shape != sheet.shape:
                edge = np.concatenate([card[0], card[-1], card[:, 0], card[:, -1]])
                sheet[...] = np.apply_along_axis(
                    lambda levels: np.bincount(levels).argmax(), 0, edge
                )
            sheet[_middle(sheet, card.shape)] = card
        return replace(self, targets=canvas, card_shapes=shapes)

    def selection(self, rows: Sequence[int], names: Sequence[int]) -> Self:
        """Return these pictures and these names, in the order given."""
        relabel, cards = np.zeros(len(self.names), int), self.cards()
        relabel[list(names)] = np.arange(len(names))
        return replace(
            self,
            values=stacked([self.values[row] for row in rows]),
            labels=relabel[self.labels[list(rows)]],
            names=[self.names[name] for name in names],
            sources=[self.sources[row] for row in rows],
            embedding=self.embedding
            and self.embedding._replace(features=self.embedding.features[list(rows)]),
        ).with_cards([cards[name] for name in names if cards])

    def in_order(self) -> Self:
        """Sort by name and then by picture, so that no answer depends on what files were called."""
        names = sorted(range(len(self.names)), key=lambda name: natural_key(self.names[name]))
        ranks = np.argsort(names)[self.labels].tolist()
        rows = sorted(range(len(ranks)), key=lambda row: (ranks[row], self.values[row].tobytes()))
        return self.selection(rows, names)


class Pairs(Dataset):
    """One input for each name, in the order of the names. They make a memory."""


class Examples(Dataset):
    """Any number of inputs for each name. They make a recogniser."""


class Album(Examples):
    """Examples from folders of pictures, whose recogniser can also say "unknown"."""


def _middle(sheet: Array, shape: Shape) -> tuple[slice, slice]:
    top, left = (sheet.shape[axis] // 2 - shape[axis] // 2 for axis in (0, 1))
    return slice(top, top + shape[0]), slice(left, left + shape[1])
