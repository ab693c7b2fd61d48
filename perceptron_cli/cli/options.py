"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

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
        metavar="[TARGETS]", help="A folder of cards, or an array or table of labels or targets."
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
    Option(
        metavar="LAYER",
        help="auto, none, patches, patches:FILTERS, steps, kernel, manhattan, faces, "
        "pretrained, pretrained:FOLDER, or widths like 200,50.",
    ),
]
Size = Annotated[str | None, Option(metavar="WxH", help="The size to bring input pictures to.")]
Binarize = Annotated[bool, Option("--binarize", help="Make pictures black and white.")]
Colour = Annotated[bool, Option("--colour", "--color", help="Use the pictures' colour.")]
Grey = Annotated[bool, Option("--grey", "--gray", help="Use only their grey.")]
Balance = Annotated[
    bool, Option("--balance", help="Give each name the same weight, however few its examples.")
]
Pair = Annotated[
    Literal["name", "order"], Option(help="Pair inputs with cards by name, or in sorted order.")
]
Label = Annotated[
    str | None,
    Option(metavar="COLUMN", help="A table's label column, by name or from 1. Default: the last."),
]
Task = Annotated[
    Literal["classification", "regression"] | None,
    Option(help="Whether the label is a name or a number. Default: as a --label column looks."),
]
Ignore = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="Leave a table's column out. May repeat.")
]
Use = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Keep a column that would be left out as an id. May repeat."),
]
Decimal = Annotated[
    Literal["point", "comma"] | None,
    Option(help="A table's decimal mark, for numbers like 1,234 that do not show it."),
]
TextEncoding = Annotated[
    str | None, Option(metavar="NAME", help="A table's text encoding, like cp1252. Default: UTF-8.")
]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="A workbook's sheet. Default: the first.")
]
Seed = Annotated[int, Option(min=0, metavar="N", help="The seed of all random choices.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw a plot: .png, .svg or .pdf.")]
Film = Annotated[
    Path | None,
    Option(metavar="FILE", help="Draw a plot: .png, .svg, .pdf, or .gif to animate it."),
]
Weights = Annotated[
    str | None, Option(metavar="W1,W2,...", help="The starting weights. Default: 0.")
]
Bias = Annotated[float | None, Option(metavar="B", help="The starting bias. Default: 0.")]
Rate = Annotated[float | None, Option(metavar="X", help="The learning rate. Default: 1.")]
Force = Annotated[bool, Option("--force", help="Replace a file that perceptron did not write.")]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]


def check_plot(
    path: Path | None, force: bool, *others: str | Path | None, film: bool = False
) -> None:
    """Refuse a plot file that cannot be written, or that is another file of this command."""
    if path is not None:
        from perceptron_cli.write.safeguards import check_output

        check_output(path, (".png", ".svg", ".pdf", *[".gif"] * film), others, force)
