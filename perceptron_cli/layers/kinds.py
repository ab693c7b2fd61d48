"""The kinds of fixed layer, and what --hidden asks of them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from perceptron_cli import limits
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError
from perceptron_cli.layers.colour_patches import ColourPatchLayer
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.layers.patches import PatchLayer
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.layers.random import RandomUnits
from perceptron_cli.layers.steps import StepUnits

# In the order of their claim: a later one is chosen only if it does better.
KINDS: Sequence[type[FixedLayer]] = (
    PatchLayer,
    ColourPatchLayer,
    NoLayer,
    RandomUnits,
    StepUnits,
    PretrainedLayer,
)


class Request(NamedTuple):
    """The fixed layers that may be chosen, and the widths of any layers that learn."""

    option: str
    kinds: Sequence[type[FixedLayer]]
    widths: tuple[int, ...] = ()

    @property
    def recognises(self) -> bool:
        return all(kind.recognises for kind in self.kinds)

    @property
    def pretrained(self) -> bool:
        return list(self.kinds) == [PretrainedLayer]

    def candidates(self, inputs: Array, seed: int) -> list[FixedLayer]:
        return [one for kind in self.kinds for one in kind.candidates(self.option, inputs, seed)]


NO_LAYER = Request("none", [NoLayer])


def parse_request(option: str, learns: bool) -> Request:
    """Read --hidden. Where the rule `learns`, numbers are the widths of layers that it trains."""
    word, colon, rest = option.partition(":")
    option = word.lower().replace(" ", "") + colon + rest.strip()
    if re.fullmatch(r"[1-9][0-9]{0,17}(,[1-9][0-9]{0,17})*", option):
        widths = tuple(map(int, option.split(",")))
        limits.check(len(widths), limits.HIDDEN_LAYERS, "layers in --hidden")
        limits.check(max(widths), limits.UNITS, "units in --hidden")
        if learns:
            return NO_LAYER._replace(widths=widths)
        if len(widths) > 1:
            raise InputError("`store` has one fixed hidden layer at most. For more, use `train`.")
    kinds = [kind for kind in KINDS if option == "auto" or re.fullmatch(kind.pattern, option)]
    if not kinds:
        raise InputError(
            f"--hidden {option} is not auto, none, patches, patches:256, steps, pretrained, 100 "
            "or 200,50."
        )
    return Request(option, kinds)
