"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from perceptron_cli.cli import headings

ModelFile = Annotated[
    Path, Argument(metavar="MODEL", help="A model file made by store or train.", readable=False)
]
Inputs = Annotated[
    str,
    Argument(
        metavar="INPUTS",
        help="The examples: a folder with one picture for each name, a folder with a sub-folder "
        "of pictures for each name, a table, or an array (.npy or IDX).",
    ),
]
Targets = Annotated[
    str | None,
    Argument(
        metavar="[TARGETS]",
        help="The correct outputs, if INPUTS does not include them: a folder of cards (the "
        "picture to output for each name), or a table or array of labels or target vectors.",
    ),
]
Output = Annotated[
    Path,
    Option("--output", "-o", metavar="MODEL", help="Save the model in this file, such as w.npz."),
]
Activation = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The output units' activation function: linear, threshold, tanh, sigmoid, relu, "
        "softmax, or your own as file.py:function.",
        rich_help_panel=headings.MODEL,
    ),
]
OwnActivation = Annotated[
    str | None,
    Option(
        metavar="FILE:NAME",
        help="If the model was made with your own activation function, give it again, as "
        "file.py:function.",
    ),
]
Hidden = Annotated[
    str | None,
    Option(
        metavar="LAYER",
        help="The hidden layer: auto (choose one to suit the data), none, or a number of fixed "
        "random units. For pictures: patches, patches:FILTERS, faces, pretrained or "
        "pretrained:FOLDER. For tables: steps, kernel or manhattan.",
        rich_help_panel=headings.MODEL,
    ),
]
Size = Annotated[
    str | None,
    Option(
        metavar="WxH",
        help="Resize the input pictures to this width and height, such as 64x48. For a table, "
        "read each row as a picture of this size.",
        rich_help_panel=headings.PICTURES,
    ),
]
Binarize = Annotated[
    bool,
    Option(
        "--binarize", help="Turn every pixel black or white.", rich_help_panel=headings.PICTURES
    ),
]
Colour = Annotated[
    bool,
    Option(
        "--colour",
        "--color",
        help="Always use colour. By default it is used only where it helps.",
        rich_help_panel=headings.PICTURES,
    ),
]
Grey = Annotated[
    bool,
    Option(
        "--grey",
        "--gray",
        help="Ignore colour, and use only grey levels.",
        rich_help_panel=headings.PICTURES,
    ),
]
Balance = Annotated[
    bool,
    Option(
        "--balance",
        help="Make every name (class) count equally, even one with few examples.",
        rich_help_panel=headings.MODEL,
    ),
]
Pair = Annotated[
    Literal["name", "order"],
    Option(
        help="Match each input picture to its card in TARGETS by file name, or by sorted order.",
        rich_help_panel=headings.PICTURES,
    ),
]
Label = Annotated[
    str | None,
    Option(
        metavar="COLUMN",
        help="The column with the correct answers: its title, or its number counting from 1. "
        "Default: the last.",
        rich_help_panel=headings.TABLES,
    ),
]
Task = Annotated[
    Literal["classification", "regression"] | None,
    Option(
        "--task",
        metavar="TASK",
        help="classification (predict a name) or regression (predict a number). "
        "Default: decided from the values in the --label column.",
        rich_help_panel=headings.TABLES,
    ),
]
Ignore = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="Do not use this column as an input. Repeat the option for more columns.",
        rich_help_panel=headings.TABLES,
    ),
]
Use = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="Use this column as an input even if it looks like an id. Repeat the option for more "
        "columns.",
        rich_help_panel=headings.TABLES,
    ),
]
Decimal = Annotated[
    Literal["point", "comma"] | None,
    Option(
        help="The decimal mark, if a number such as 1,234 could be read in two ways.",
        rich_help_panel=headings.TABLES,
    ),
]
TextEncoding = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The file's text encoding, such as cp1252. Default: UTF-8.",
        rich_help_panel=headings.TABLES,
    ),
]
Sheet = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The sheet to read from a workbook. Default: the first.",
        rich_help_panel=headings.TABLES,
    ),
]
Seed = Annotated[
    int,
    Option(
        min=0, metavar="N", help="Seed for the random choices. The same seed gives the same result."
    ),
]
Plot = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Save a plot in this file: .png, .svg or .pdf.",
        rich_help_panel=headings.OUTPUT,
    ),
]
Film = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Save a plot in this file: .png, .svg or .pdf, or .gif for an animation of the "
        "learning.",
        rich_help_panel=headings.OUTPUT,
    ),
]
Weights = Annotated[
    str | None,
    Option(
        metavar="W1,W2,...",
        help="The starting weights, one for each input. Default: all 0.",
        rich_help_panel=headings.LEARNING,
    ),
]
Bias = Annotated[
    float | None,
    Option(metavar="B", help="The starting bias. Default: 0.", rich_help_panel=headings.LEARNING),
]
Rate = Annotated[
    float | None,
    Option(
        metavar="X",
        help="The learning rate, which scales each change to the weights. Default: 1.",
        rich_help_panel=headings.LEARNING,
    ),
]
Force = Annotated[
    bool,
    Option(
        "--force",
        help="Let an output overwrite a file that perceptron did not write.",
        rich_help_panel=headings.OUTPUT,
    ),
]
Json = Annotated[
    bool,
    Option(
        "--json",
        help="Print the results as JSON, one object on each line.",
        rich_help_panel=headings.OUTPUT,
    ),
]


def check_plot(
    path: Path | None, force: bool, *others: str | Path | None, film: bool = False
) -> None:
    """Refuse a plot file that cannot be written, or that is another file of this command."""
    if path is not None:
        from perceptron_cli.write.safeguards import check_output

        suffixes = (".png", ".svg", ".pdf")
        check_output(path, (*suffixes, ".gif") if film else suffixes, others, force)
