"""The kinds of fixed layer, and what the option --hidden asks for."""

import re
from typing import NamedTuple

from perceptron_cli import limits
from perceptron_cli.core.patterns import Shape
from perceptron_cli.errors import InputError
from perceptron_cli.layers.faces import FaceLayer
from perceptron_cli.layers.kernel import KernelUnits
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.manhattan import ManhattanUnits
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.layers.patches import ColourPatchLayer, LargePatchLayer, PatchLayer
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.layers.random import RandomUnits
from perceptron_cli.layers.steps import StepUnits

SAVED_KINDS: dict[str, type[FixedLayer]] = {
    layer.kind: layer
    for layer in (
        NoLayer,
        PatchLayer,
        LargePatchLayer,
        ColourPatchLayer,
        RandomUnits,
        StepUnits,
        PretrainedLayer,
        FaceLayer,
        KernelUnits,
        ManhattanUnits,
    )
}

COUNT = r"[1-9][0-9]{0,17}"
# The values of --hidden that ask for each kind. The group, if any, is the layer's argument.
PATTERNS: dict[str, type[FixedLayer]] = {
    "none": NoLayer,
    f"patches(?::({COUNT}))?": PatchLayer,
    f"({COUNT})": RandomUnits,
    "steps": StepUnits,
    "kernel": KernelUnits,
    "manhattan": ManhattanUnits,
    "faces": FaceLayer,
    "(?s)pretrained(?::(.+))?": PretrainedLayer,
}


class LayerSpec(NamedTuple):
    """A fixed layer that is not built yet, since building it takes time."""

    kind: type[FixedLayer]
    argument: str = ""

    def check_takes(self, shape: Shape) -> None:
        """Refuse inputs of a shape that this kind of layer cannot take."""
        is_picture = len(shape) > 1
        if not (self.kind.takes_pictures if is_picture else self.kind.takes_numbers):
            needed = "a table or rows of numbers" if is_picture else "pictures"
            raise InputError(f"--hidden {self.kind.kind} needs {needed}. Try --hidden auto.")


class HiddenOption(NamedTuple):
    """What --hidden asks for."""

    fixed: LayerSpec | None  # None leaves the choice to the examples.
    learned_widths: tuple[int, ...] = ()  # of the layers that backpropagation trains

    def asks_for(self, kind: type[FixedLayer]) -> bool:
        return self.fixed is not None and self.fixed.kind is kind


def parse_hidden(text: str, *, learns: bool) -> HiddenOption:
    """Read --hidden. Where the rule `learns`, numbers are the widths of layers that it trains."""
    word, colon, argument = text.partition(":")
    text = word.lower().replace(" ", "") + colon + argument.strip()
    if text == "auto":
        return HiddenOption(None)
    if re.fullmatch(f"{COUNT}(,{COUNT})*", text):
        widths = tuple(int(width) for width in text.split(","))
        limits.check(len(widths), limits.HIDDEN_LAYERS, "layers in --hidden")
        limits.check(max(widths), limits.UNITS, "units in --hidden")
        if learns:
            return HiddenOption(LayerSpec(NoLayer), widths)
        if len(widths) > 1:
            raise InputError(
                "`store` can make only one hidden layer. Give --hidden one number, or use `train` "
                "for more layers."
            )
    for pattern, kind in PATTERNS.items():
        if match := re.fullmatch(pattern, text):
            return HiddenOption(LayerSpec(kind, match[1] if match.lastindex else ""))
    raise InputError(
        f"--hidden {text} is not a kind of hidden layer. Give auto, none, patches, patches:256, "
        "steps, kernel, manhattan, faces, pretrained, or numbers of units such as 100 or 200,50."
    )
