"""What was asked of `store` or `train`, and how it went."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from perceptron_cli.core.activations import LINEAR, THRESHOLD, Activation
from perceptron_cli.layers.kinds import Request, parse_request

Ending = Literal["converged", "epoch_limit", "not_separable"]


class Settings(NamedTuple):
    """What the user asked for. None leaves the choice to the data."""

    rule: str = "exact"  # or "hebb" or "online"
    hidden: str | None = None
    seed: int = 0
    ridge: float | None = None
    rate: float | None = None
    epochs: int | None = None
    steps: int | None = None
    colour: bool | None = None
    balance: bool = False
    hold_out: float | None = None

    @property
    def learns(self) -> bool:
        """Whether the weights come from `train`, and not from a formula."""
        return self.rule == "online"

    def default_activation(self, layered: Activation) -> Activation:
        """Return the output units' g, given that which suits them after layers that learn."""
        return (layered if self.request().widths else THRESHOLD) if self.learns else LINEAR

    def request(self) -> Request:
        return parse_request(self.hidden or ("none" if self.learns else "auto"), self.learns)


class Outcome(NamedTuple):
    """What was chosen, and how the storing or the training went."""

    ridge: float | None = None
    held_out: float | None = None  # the accuracy on examples that were left out
    held_out_balanced: float | None = None
    held_out_examples: int = 0
    held_out_names: Sequence[float] = ()  # each name's accuracy, or -1 if none was left out
    known_refused: float | None = None
    strangers_named: float | None = None
    views: int = 0
    rate: float | None = None
    steps: int = 0
    ending: str | None = None  # an Ending
    curve: Sequence[int] = ()  # for each epoch, the inputs that were not yet learned
