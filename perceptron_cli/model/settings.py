"""What the user asked of `store` or `train`."""

from typing import NamedTuple

from perceptron_cli.core.activations import LINEAR, THRESHOLD, Activation
from perceptron_cli.layers.kinds import HiddenOption, parse_hidden

RULES = ("exact", "hebb", "online")


class Settings(NamedTuple):
    """Each field is the option of that name. None leaves the choice to the data."""

    rule: str = "exact"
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

    @property
    def leaves_layer_open(self) -> bool:
        """Whether the user has named no hidden layer, not even none."""
        return self.hidden is None or self.hidden_option.fixed is None

    @property
    def hidden_option(self) -> HiddenOption:
        default = "none" if self.learns else "auto"
        return parse_hidden(self.hidden or default, learns=self.learns)

    def default_activation(self, after_learned_layers: Activation) -> Activation:
        """Return the output units' activation, where the user has named none."""
        if not self.learns:
            return LINEAR
        return after_learned_layers if self.hidden_option.learned_widths else THRESHOLD
