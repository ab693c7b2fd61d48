"""What every fixed layer can do. A new kind is a subclass, and an entry in `kinds.KINDS`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.listener import Listener
from perceptron_cli.saved import Json, Saved


class FixedLayer(ABC):
    """Hidden units that do not learn from the names."""

    kind: ClassVar[str]  # its name in the model file
    pattern: ClassVar[str]  # the values of --hidden that ask for it
    recognises: ClassVar[bool] = False  # it sees past small changes, in pictures of modest size

    view_distance: ClassVar[float | None] = None  # by which a crop moves its outputs, if known
    cost: ClassVar[int] = 0  # of one input, counted in outputs: a slow layer gets small batches

    units: int
    option: str  # the value of --hidden that describes it
    description: str

    @classmethod
    @abstractmethod
    def candidates(cls, option: str, inputs: Array, seed: int) -> Sequence[Self]:
        """Return the layers to try, the likeliest first. For "auto", there may be none."""

    def prepare(self, listener: Listener) -> None:  # noqa: B027
        """Get whatever the layer needs from outside the model."""

    @abstractmethod
    def run(self, inputs: Array) -> Array:
        """Return the units' outputs, a row for each input."""

    @abstractmethod
    def saved(self) -> Json:
        """Return what the model file must hold."""

    @classmethod
    @abstractmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        """Return the layer that was saved, for inputs of this shape."""

    def galleries(self, weights: Array, shape: Shape) -> dict[str, Array]:
        """Return titled sets of pictures that show these weights on the units, a row for each name.

        The last set has a picture for each name.
        """
        return {}

    def features(self, inputs: Array) -> Features:
        return Features(inputs, self.run, self.units)
