"""What output units should give, and how their outputs become a score for each name."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from perceptron_cli.core.activations import Activation, Coding, coding_for
from perceptron_cli.core.network import Layer, Signals
from perceptron_cli.core.patterns import (
    MIDDLE_LEVEL,
    Array,
    blocks,
    first_copies,
    overlaps,
    squared_lengths,
    to_grey,
    to_patterns,
)


class Targets(ABC):
    units: int
    given: Array | None  # the card or the numbers that came with each name
    unmix: Layer | None = None  # See PatternUnits.
    spread: float | None = None  # See NameUnits.
    are_cards = False  # Whether the units' targets are pictures,
    are_numbers = False  # or rows of numbers. Otherwise they stand for names.

    @property
    @abstractmethod
    def wanted(self) -> Array:
        """The units' target for each name: numbers, or a card in grey levels."""

    @property
    @abstractmethod
    def range(self) -> tuple[float, float]:
        """The lowest and highest value that such targets can have."""

    @property
    @abstractmethod
    def description(self) -> str:
        """What a report says after the number of units."""

    def coding(self, activation: Activation) -> Coding:
        return coding_for(activation, *self.range)

    def tolerance(self, activation: Activation) -> float:
        """Return how far an output may be from its target and still count as right."""
        low, high = self.range
        return (high - low or abs(high) or 1) * activation.tolerance

    def card_errors(self, outputs: Array, labels: Array) -> list[float]:
        """Return each output's mean distance from its card in grey levels, if outputs are cards."""
        return []

    def for_users(self, outputs: Array) -> Array:
        """Return some cues' outputs as numbers, or as pictures in grey levels if they are cards."""
        return outputs

    @abstractmethod
    def scores(self, signals: Signals) -> Array:
        """Return (P, C): 1 for a stored cue's name, and near 0 for the others."""

    @abstractmethod
    def score_weights(self, output: Layer, names: int) -> Array:
        """Return the weights from the output units' inputs to the first names' scores."""

    @abstractmethod
    def first_with_same_target(self) -> Array:
        """Return, for each name, the first name that the outputs cannot tell from it."""

    @abstractmethod
    def shown(self, outputs: Array, best: int) -> Array | None:
        """Return one cue's outputs as a picture or as numbers, or None for a name alone."""


class NameUnits(Targets):
    """A unit for each name, which gives 1 for its own name and 0 for the others.

    Threshold units say only yes or no, so a recogniser scores them by their pre-activations, whose
    typical size is `spread`.
    """

    def __init__(self, names: int, cards: Array | None = None, spread: float | None = None):
        self.units = names
        self.given = cards
        self.spread = spread

    def with_cards(self, cards: Array | None) -> "NameUnits":
        return NameUnits(self.units, cards, self.spread)

    @cached_property
    def wanted(self) -> Array:
        return np.eye(self.units, dtype=np.float32)

    @property
    def range(self) -> tuple[float, float]:
        return 0, 1

    @property
    def description(self) -> str:
        return ", one for each name"

    def scores(self, signals: Signals) -> Array:
        if self.spread:
            return np.asarray((signals.fields / np.float64(self.spread) + 1) / 2)
        # Units whose outputs tie are still ranked by their pre-activations.
        return np.asarray(signals.outputs + np.float64(1e-9) * np.arctan(signals.fields))

    def score_weights(self, output: Layer, names: int) -> Array:
        return _combined_weights(np.eye(min(names, self.units), self.units), output)

    def first_with_same_target(self) -> Array:
        return np.arange(self.units)

    def shown(self, outputs: Array, best: int) -> Array | None:
        return None if self.given is None else np.asarray(self.given[best])


class PatternUnits(Targets):
    """A unit for each pixel of a card, or for each number of a row.

    A name's score is its share when the outputs are written as a mix of the targets. The exact
    rule's coefficients are those shares. For any other rule, the layer `unmix` finds them.
    """

    given: Array

    def __init__(self, patterns: Array, unmix: Layer | None = None) -> None:
        self.given = patterns
        self.unmix = unmix
        self.units = patterns[0].size
        self.are_cards = patterns.dtype == np.uint8
        self.are_numbers = not self.are_cards

    @property
    def wanted(self) -> Array:
        return self.given

    @property
    def range(self) -> tuple[float, float]:
        return (-1, 1) if self.are_cards else (float(self.given.min()), float(self.given.max()))

    @property
    def description(self) -> str:
        if not self.are_cards:
            return ""
        return f", one for each pixel of a {self.given.shape[2]}x{self.given.shape[1]} picture"

    def card_errors(self, outputs: Array, labels: Array) -> list[float]:
        if not self.are_cards or not len(labels):
            return []
        errors = np.abs(outputs - to_patterns(self.given[labels])).mean(axis=1)
        return list(MIDDLE_LEVEL * errors)  # A pattern's range of 2 is 255 grey levels.

    def nearest(self, outputs: Array) -> Array:
        """Return the index of the target that is closest to each output."""
        parts = (to_patterns(self.given[part]) for part in blocks(len(self.given), self.units))
        squares = np.concatenate([squared_lengths(part) for part in parts])
        return np.asarray((squares - 2 * overlaps(outputs, self.given)).argmin(axis=1))

    def scores(self, signals: Signals) -> Array:
        if self.unmix is None:
            return signals.coefficients
        # Where the targets are not independent, many mixes fit. This is the one that is nearest
        # to a single target.
        nearest = self.nearest(signals.outputs)
        scores = self.unmix.fields(signals.outputs - to_patterns(self.given[nearest]))
        scores[np.arange(len(scores)), nearest] += 1
        return scores

    def score_weights(self, output: Layer, names: int) -> Array:
        if self.unmix is None:
            return output._replace(weights=output.weights[:names], targets=None).dense()
        shares = self.unmix._replace(weights=self.unmix.weights[:names]).dense()
        return _combined_weights(shares, output)

    def first_with_same_target(self) -> Array:
        return first_copies(self.given)

    def shown(self, outputs: Array, best: int) -> Array:
        return np.asarray(self.for_users(outputs[None])[0])

    def for_users(self, outputs: Array) -> Array:
        return to_grey(outputs.reshape(-1, *self.given.shape[1:])) if self.are_cards else outputs


def _combined_weights(shares: Array, output: Layer) -> Array:
    """Return the product of `shares` and W, without multiplying out the factors of W."""
    if output.targets is not None:
        shares = overlaps(shares, output.targets)
    return Layer(shares @ output.weights, inputs=output.inputs).dense()
