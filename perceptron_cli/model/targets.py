"""What output units should give, and how their outputs become a score for each name."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from perceptron_cli.core.activations import Activation, Coding, coding_for
from perceptron_cli.core.network import Layer, Signals
from perceptron_cli.core.patterns import (
    Array,
    binarize,
    blocks,
    first_copies,
    overlaps,
    squared_lengths,
    to_grey,
    to_patterns,
)
from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener


class Targets(ABC):
    wanted: Array  # a row for each name
    units: int
    given: Array | None  # the card or the numbers that came with each name
    unmix: Layer | None = None
    spread: float | None = None
    description: str  # of the units, after their number

    @property
    def range(self) -> tuple[float, float]:
        """The lowest and highest value that such targets can have."""
        wanted = self.wanted
        return (-1, 1) if wanted.dtype == np.uint8 else (float(wanted.min()), float(wanted.max()))

    def coding(self, activation: Activation) -> Coding:
        return coding_for(activation, *self.range)

    def tolerance(self, activation: Activation) -> float:
        """Return how far an output may be from its target and still count."""
        low, high = self.range
        return (high - low or abs(high) or 1) * activation.tolerance

    def card_errors(self, outputs: Array, labels: Array) -> list[float]:
        """Return each output's mean distance from its card in grey levels, if it is a card."""
        if self.given is None or self.wanted.ndim < 3 or not len(labels):
            return []
        return list(127.5 * np.abs(outputs - to_patterns(self.wanted[labels])).mean(axis=1))

    @abstractmethod
    def scores(self, signals: Signals) -> Array:
        """Return (P, C): 1 for a stored cue's name, and near 0 for the others."""

    @abstractmethod
    def score_weights(self, output: Layer, names: int) -> Array:
        """Return the weights from the output units' inputs to the first names' scores."""

    @abstractmethod
    def answers(self) -> Array:
        """Return, for each name, the first name with the same target."""

    @abstractmethod
    def shown(self, outputs: Array, best: int) -> Array | None:
        """Return one cue's outputs as a picture or as numbers, or None for a name alone."""


class NameUnits(Targets):
    """A unit for each name, which gives 1 for its own name and 0 for the others.

    A recogniser's threshold units are scored by their fields, whose typical size is `spread`.
    """

    description, range = ", one for each name", (0, 1)

    def __init__(self, names: int, cards: Array | None = None, spread: float | None = None):
        self.units, self.given, self.spread = names, cards, spread

    @cached_property
    def wanted(self) -> Array:  # type: ignore[override]
        return np.eye(self.units, dtype=np.float32)

    def scores(self, signals: Signals) -> Array:
        if self.spread:
            return np.asarray((signals.fields / np.float64(self.spread) + 1) / 2)
        # Units whose outputs tie are still ranked by their fields.
        return np.asarray(signals.outputs + np.float64(1e-9) * np.arctan(signals.fields))

    def score_weights(self, output: Layer, names: int) -> Array:
        return _mixed_weights(np.eye(min(names, self.units), self.units), output)

    def answers(self) -> Array:
        return np.arange(self.units)

    def shown(self, outputs: Array, best: int) -> Array | None:
        return None if self.given is None else np.asarray(self.given[best])


class PatternUnits(Targets):
    """A unit for each pixel of a card, or for each number of a row.

    A name's score is its share when the outputs are written as a mix of the targets. The exact
    rule's coefficients are those shares, and for any other rule the layer `unmix` finds them.
    """

    def __init__(self, wanted: Array, unmix: Layer | None = None) -> None:
        self.wanted, self.unmix, self.units = wanted, unmix, wanted[0].size
        self.given = wanted
        self.description = (
            f", a {wanted.shape[2]}x{wanted.shape[1]} card" if wanted.ndim > 2 else ""
        )

    def nearest(self, outputs: Array) -> Array:
        """Return the index of the target that is closest to each output."""
        wanted = self.wanted
        parts = (to_patterns(wanted[part]) for part in blocks(len(wanted), wanted[0].size))
        squares = np.concatenate([squared_lengths(part) for part in parts])
        return np.asarray((squares - 2 * overlaps(outputs, wanted)).argmin(axis=1))

    def scores(self, signals: Signals) -> Array:
        if self.unmix is None:
            return signals.coefficients
        # Where the targets are not independent many mixes fit. Take that nearest to one target.
        nearest = self.nearest(signals.outputs)
        scores = self.unmix.fields(signals.outputs - to_patterns(self.wanted[nearest]))
        scores[np.arange(len(scores)), nearest] += 1
        return scores

    def score_weights(self, output: Layer, names: int) -> Array:
        if self.unmix is None:
            return output._replace(weights=output.weights[:names], targets=None).dense()
        shares = self.unmix._replace(weights=self.unmix.weights[:names]).dense()
        return _mixed_weights(shares, output)

    def answers(self) -> Array:
        return first_copies(self.wanted)

    def shown(self, outputs: Array, best: int) -> Array:
        return to_grey(outputs.reshape(self.wanted.shape[1:])) if self.wanted.ndim > 2 else outputs


def name_weights(labels: Array, balance: bool) -> Array:
    """Return each example's weight. With `balance`, each name's add up to the same."""
    return np.asarray(1 / np.bincount(labels)[labels] if balance else np.ones(len(labels)))


def _mixed_weights(shares: Array, output: Layer) -> Array:
    """Return shares W, without multiplying W out."""
    shares = shares if output.targets is None else overlaps(shares, output.targets)
    return Layer(shares @ output.weights, inputs=output.inputs).dense()


def reachable(targets: Array, activation: Activation, listener: Listener) -> Array:
    """Return cards or numbers that units with this activation can give."""
    if activation.sums_to_one:
        raise InputError(
            "Softmax outputs add up to 1, so they suit names but not cards or numbers. "
            "Leave out TARGETS, or choose another --activation."
        )
    cards = targets.dtype == np.uint8
    low, high = (0, 255) if cards else (targets.min(), targets.max())
    if not (activation.binary and ((targets > low) & (targets < high)).any()):
        return targets
    if cards:
        listener.note("Threshold units give only +1 or -1, so the cards are now black and white.")
        return binarize(targets)
    listener.note("Threshold units give only +1 or -1: targets above 0 are now +1, the rest -1.")
    return np.where(targets > 0, 1.0, -1.0)
