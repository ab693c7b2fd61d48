import math
import sys
from typing import Annotated

from typer import Argument, Option

from perceptron_cli.cli import options
from perceptron_cli.errors import InputError

EXAMPLE = [
    "6.53633456 4.97468644 8.767656678 16.6543235 9.23489844",
    "14.8763765 15.3625635 16.8317633 5.98765434 9.4398844",
]


def activations(
    values: Annotated[
        list[str] | None, Argument(metavar="[VALUE]...", help="Numbers, or - for stdin.")
    ] = None,
    function: Annotated[
        str | None,
        Option(metavar="NAME", help="step, sigmoid, tanh, relu, linear, threshold or softmax."),
    ] = None,
    plot: options.Plot = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Apply an activation function to numbers, or compare the functions.

    The default function is softmax. With no values, it shows the comparison and an example.
    --plot draws the comparison, or the curve of any other --function.

    Example: perceptron activations -1 0 2.5 --function sigmoid
    """
    import numpy as np

    from perceptron_cli.core.activations import FUNCTIONS
    from perceptron_cli.show import activations as show

    options.check_plot(plot, force)
    name = (function or "softmax").lower()
    if name not in FUNCTIONS:
        raise InputError(f"--function {function} is not one of {', '.join(FUNCTIONS)}.")
    grid = np.arange(-50, 51) / 10
    compared = show.COMPARED if name == "softmax" else (name,)
    curves = {key: (grid.tolist(), FUNCTIONS[key](grid).tolist()) for key in compared}
    inputs = _numbers(values or (EXAMPLE if name == "softmax" else [str(x) for x in range(-5, 6)]))
    outputs = FUNCTIONS[name](np.array(inputs)).tolist()
    if plot:
        from perceptron_cli.show import plots

        plots.activations(plot, curves)
    if not values and not function:
        show.comparison(curves, as_json)
    show.applied(name, inputs, outputs, as_json)


def _numbers(values: list[str]) -> list[float]:
    text = " ".join(sys.stdin.read() if value == "-" else value for value in values)
    numbers = []
    for word in text.replace(",", " ").replace("\N{MINUS SIGN}", "-").lstrip("\ufeff").split():
        try:
            numbers.append(float(word))
        except ValueError:
            numbers.append(math.nan)
        if math.isnan(numbers[-1]):
            raise InputError(f"'{word}' is not a number{' or an option' * word.startswith('--')}.")
    if not numbers:
        raise InputError("There are no numbers to apply the function to.")
    return numbers
