"""Arguments and options that several commands share."""

import math
import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from perceptron_cli import limits
from perceptron_cli.errors import InputError

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model file.", readable=False)]
Inputs = Annotated[
    str,
    Argument(
        metavar="INPUTS",
        help="A folder of pictures, a folder with a sub-folder for each name, an .npy or IDX "
        "file, or a table.",
    ),
]
Targets = Annotated[
    str | None,
    Argument(
        metavar="[TARGETS]", help="A folder of cards, or an .npy or IDX file of targets or labels."
    ),
]
Output = Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")]
Activation = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="linear, threshold, tanh, sigmoid, relu, softmax, or your own file.py:function.",
    ),
]
OwnActivation = Annotated[
    str | None, Option(metavar="FILE:NAME", help="Your own activation, if the model uses one.")
]
Hidden = Annotated[
    str | None,
    Option(metavar="LAYER", help="auto, none, patches, patches:FILTERS, or widths like 200,50."),
]
Size = Annotated[str | None, Option(metavar="WxH", help="The size to bring input pictures to.")]
Binarize = Annotated[bool, Option("--binarize", help="Make pictures black and white.")]
Pair = Annotated[
    Literal["name", "order"], Option(help="Pair inputs with cards by name, or in sorted order.")
]
Label = Annotated[
    str | None,
    Option(metavar="COLUMN", help="A table's label column, by name or from 1. Default: the last."),
]
Seed = Annotated[int, Option(min=0, metavar="N", help="The seed of all random choices.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw a plot: .png, .svg or .pdf.")]
Force = Annotated[bool, Option("--force", help="Replace a file that perceptron did not write.")]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]


def picture_shape(size: str | None) -> tuple[int, int] | None:
    """Return (height, width) for --size."""
    if size is None:
        return None
    match = re.fullmatch(r"([1-9][0-9]{0,17})[xX]([1-9][0-9]{0,17})", size)
    if not match:
        raise InputError(f"--size {size} is not a width and a height, like 64x48.")
    limits.check(int(match[1]) * int(match[2]), limits.WORKING_PIXELS, "pixels in --size")
    return int(match[2]), int(match[1])


def check_number(
    option: str, value: float | None, low: float = -math.inf, high: float = math.inf
) -> None:
    """Refuse NaN, infinity and values out of range."""
    if value is not None and not (low <= value <= high and math.isfinite(value)):
        bounds = f" from {low:g} to {high:g}" if high < math.inf else f" of at least {low:g}"
        raise InputError(f"{option} {value:g} must be a finite number{bounds * (low > -math.inf)}.")


def check_one_of(**given: object) -> None:
    """Refuse options that rule each other out."""
    names = [
        f"--{name}" for name, value in given.items() if value is not None and value is not False
    ]
    if len(names) > 1:
        raise InputError(f"{' and '.join(names)} cannot be used together.")


def check_plot(path: Path | None, force: bool, *others: str | Path | None) -> None:
    """Refuse a plot file that cannot be written, or that is another file of this command."""
    if path is not None:
        from perceptron_cli.data.files import check_output

        check_output(path, (".png", ".svg", ".pdf"), others, force)
