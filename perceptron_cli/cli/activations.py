import math
import sys
from typing import Annotated

from typer import Argument, Option

from perceptron_cli import checks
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
    temperature: Annotated[float | None, Option(metavar="T", help="Take softmax of x / T.")] = None,
    plot: options.Plot = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Apply an activation function to numbers, or compare the functions.

    The default function is softmax. With no values, it shows the comparison and an example.
    --plot draws the values, or else the comparison or the curve of the --function.

    Example: perceptron activations -1 0 2.5 --function sigmoid
    """
    import numpy as np

    from perceptron_cli.core.activations import FUNCTIONS
    from perceptron_cli.show.terminal import activations as show

    options.check_plot(plot, force)
    name = (function or "softmax").lower()
    if name not in FUNCTIONS:
        raise InputError(f"--function {function} is not one of {', '.join(FUNCTIONS)}.")
    if temperature is not None and name != "softmax":
        raise InputError(f"--temperature is for softmax, and not for {name}.")
    divisor = checks.number("--temperature", temperature, 1e-20) or 1

    def apply(key: str, numbers: list[float]) -> list[float]:
        fields = np.array(numbers)
        if key == "softmax":  # the largest is taken off first, so that none overflows
            with np.errstate(all="ignore"):
                fields = np.where(fields == fields.max(), 0, fields - fields.max()) / divisor
        return list(FUNCTIONS[key](fields).tolist())

    grid = np.arange(-50, 51) / 10
    compared = show.COMPARED if name == "softmax" else (name,)
    curves = {key: (grid.tolist(), apply(key, grid.tolist())) for key in compared}
    inputs = _numbers(values or (EXAMPLE if name == "softmax" else [str(x) for x in range(-5, 6)]))
    outputs = apply(name, inputs)
    if plot:
        from perceptron_cli.show.plots import curves as plots

        if values:
            plots.applied(
                plot,
                f"{name} of the values" + f" over {divisor:g}" * (divisor != 1),
                inputs,
                outputs,
            )
        else:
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
