"""How the storing or the training of a model went."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Ending = Literal["converged", "epoch_limit", "not_separable"]


class HeldOutAccuracy(NamedTuple):
    """The accuracy on examples, each named by weights that were made without it."""

    overall: float
    examples: int  # how many were held out
    balanced: float | None = None  # the mean over the names
    by_name: Sequence[float] = ()  # It is -1 for a name of which none was held out.


class Suspect(NamedTuple):
    """An example that confidently gets another name when it is held out, and may be misfiled."""

    example: str  # its file or row
    name: str
    predicted: str


class TrainingRecord(NamedTuple):
    ending: str  # an Ending
    steps: int
    curve: Sequence[float]  # a point for each epoch. See `Training.curve_point`.
    rate: float | None = None
    restarts: int = 0  # how often learning began again from other random weights


class Outcome(NamedTuple):
    """A field is None where it does not apply, or where the examples cannot tell."""

    ridge: float | None = None
    augmented_copies: int = 0
    is_refined: bool = False  # whether the least-squares weights were refined for the hinge loss
    held_out: HeldOutAccuracy | None = None
    known_refused: float | None = None  # the expected share of known cues that get "unknown"
    strangers_named: float | None = None  # the expected share of strangers that get a name
    training: TrainingRecord | None = None
