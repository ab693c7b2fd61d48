"""What every fixed layer can do. A new kind is a subclass, and an entry in `kinds.py`."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple, Self

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, Shape
from perceptron_cli.listener import Listener
from perceptron_cli.saved import Json, Saved


class Gallery(NamedTuple):
    """Pictures that show weights."""

    title: str
    pictures: Array
    one_for_each_name: bool = True


class FixedLayer(ABC):
    """Hidden units that do not learn from the names."""

    kind: ClassVar[str]  # its name in the model file
    takes_pictures: ClassVar[bool] = True
    takes_numbers: ClassVar[bool] = True
    # The weakest ridge that suits its outputs, as a share of their variance.
    least_ridge: ClassVar[float] = 0.0
    # A slow layer is given at most so many cues at once, so that answers keep coming.
    largest_batch: ClassVar[int] = 2**24

    units: int

    @classmethod
    @abstractmethod
    def build(cls, inputs: Array, argument: str, seed: int) -> "FixedLayer":
        """Return a layer for such inputs. `argument` is the user's detail, as in patches:256."""

    @property
    def option(self) -> str:
        """The value of --hidden that describes it."""
        return self.kind

    @property
    def description(self) -> str:
        return f"{self.option} ({self.units:,} fixed units)"

    def prepare(self, listener: Listener) -> None:  # noqa: B027
        """Get whatever the layer needs from outside the model."""

    @abstractmethod
    def run(self, inputs: Array) -> Array:
        """Return the units' outputs, a row for each input."""

    def features(self, inputs: Array) -> Features:
        """Return the same outputs, to be computed when they are needed."""
        return Features(inputs, self.run, self.units)

    def match_distance(self) -> float | None:
        """Return how far apart the outputs for two pictures of one thing lie, at most.

        Only a layer that was trained elsewhere can know that. For others, it is estimated.
        """
        return None

    def galleries(self, weights: Array, shape: Shape) -> list[Gallery]:
        """Draw weights on these units, a row for each name, for inputs of this shape."""
        return []

    @abstractmethod
    def saved(self) -> Json:
        """Return what the model file must hold."""

    @classmethod
    @abstractmethod
    def restored(cls, saved: Saved, shape: Shape) -> Self:
        """Return the layer that was saved, for inputs of this shape."""
