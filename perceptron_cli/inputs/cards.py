"""Name cards of different sizes, centred on one canvas so that they can be a network's targets."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.core.pixels import coloured


def on_one_canvas(cards: Sequence[Array]) -> Array:
    """Return the cards at the largest height and width, each padded with its edge's colour."""
    size = np.max([card.shape[:2] for card in cards], axis=0).tolist()
    any_colour = any(card.ndim == 3 for card in cards)
    shape = (*size, 3) if any_colour else size
    canvases = np.empty((len(cards), *shape), np.uint8)
    for canvas, card in zip(canvases, cards, strict=True):
        card = coloured(card[None])[0] if any_colour else card
        if card.shape != canvas.shape:
            canvas[...] = _edge_colour(card)
        middle(canvas, card.shape)[...] = card
    return canvases


def middle(canvas: Array, card_shape: Shape) -> Array:
    """Return a view of the part of a canvas that a card of this shape covers."""
    height, width = card_shape[:2]
    top = canvas.shape[0] // 2 - height // 2
    left = canvas.shape[1] // 2 - width // 2
    return canvas[top : top + height, left : left + width]


def _edge_colour(card: Array) -> Array:
    """Return the commonest level of each channel along the card's edge."""
    edge = np.concatenate([card[0], card[-1], card[:, 0], card[:, -1]])
    return np.apply_along_axis(lambda levels: np.bincount(levels).argmax(), 0, edge)
