"""The `activations` command."""

import math
import sys
from typing import Annotated

from typer import Argument, Option

from perceptron_cli import checks
from perceptron_cli.cli import options
from perceptron_cli.errors import InputError

# The values that are used when none are given.
SOFTMAX_EXAMPLE = [
    "6.53633456 4.97468644 8.767656678 16.6543235 9.23489844",
    "14.8763765 15.3625635 16.8317633 5.98765434 9.4398844",
]
OTHER_EXAMPLE = [str(x) for x in range(-5, 6)]
# Curves are drawn from -5 to 5, by which point sigmoid and tanh have levelled off.
CURVE_INPUTS = [tenths / 10 for tenths in range(-50, 51)]
# The temperature is a divisor, so it must stay above 0.
LOWEST_TEMPERATURE = 1e-20


def activations(
    values: Annotated[
        list[str] | None,
        Argument(metavar="[VALUE]...", help="The numbers to apply it to, or - for standard input."),
    ] = None,
    *,
    function: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The function: step, sigmoid, tanh, relu, linear, threshold or softmax. "
            "Default: softmax.",
        ),
    ] = None,
    temperature: Annotated[
        float | None,
        Option(
            metavar="T",
            help="Divide the values by T before softmax. A larger T evens the probabilities out.",
        ),
    ] = None,
    target: Annotated[
        int | None,
        Option(
            min=0,
            metavar="K",
            help="Also give softmax's cross-entropy loss, if value K is the right class. "
            "K counts from 0.",
        ),
    ] = None,
    plot: options.Plot = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Apply an activation function to numbers.

    With no values, it compares the functions and shows an example of softmax. --plot draws the
    outputs for the values, or else the curves of the functions.

    Example: perceptron activations -1 0 2.5 --function sigmoid
    """
    from perceptron_cli.core.activations import FUNCTIONS
    from perceptron_cli.show.terminal import activations as show

    options.check_plot(plot, force)
    name = (function or "softmax").lower()
    if name not in FUNCTIONS:
        raise InputError(f"--function {function} is not one of {', '.join(FUNCTIONS)}.")
    for option, value in (("--temperature", temperature), ("--target", target)):
        if value is not None and name != "softmax":
            raise InputError(f"{option} is for softmax, and not for {name}.")
    temperature = checks.number("--temperature", temperature, LOWEST_TEMPERATURE) or 1

    example = SOFTMAX_EXAMPLE if name == "softmax" else OTHER_EXAMPLE
    inputs = _parse_numbers(values or example)
    outputs = _apply(name, inputs, temperature)
    loss = None if target is None else _cross_entropy(inputs, target, temperature)
    curve_names = show.COMPARED if name == "softmax" else (name,)
    curves = {
        curve_name: (CURVE_INPUTS, _apply(curve_name, CURVE_INPUTS, temperature))
        for curve_name in curve_names
    }

    if plot:
        from perceptron_cli.show.plots import curves as plots

        if values:
            title = f"{name} of the values"
            if temperature != 1:
                title += f" over {temperature:g}"
            plots.applied(plot, title, inputs, outputs)
        else:
            plots.activations(plot, curves)
    if not values and not function:
        show.comparison(curves, as_json)
    show.applied(name, inputs, outputs, as_json, loss)


def _apply(name: str, numbers: list[float], temperature: float) -> list[float]:
    """Return the named function of the numbers. Only softmax uses the temperature."""
    import numpy as np

    from perceptron_cli.core.activations import FUNCTIONS

    inputs = np.array(numbers)
    if name == "softmax":
        # The largest is taken off before dividing, so that a low temperature cannot overflow it.
        largest = inputs.max()
        with np.errstate(all="ignore"):
            inputs = np.where(inputs == largest, 0, inputs - largest) / temperature
    return list(FUNCTIONS[name](inputs).tolist())


def _cross_entropy(scores: list[float], target: int, temperature: float) -> float:
    """Return -ln softmax(scores / T)[target], even where that probability rounds to 0."""
    if target >= len(scores):
        raise InputError(
            f"--target {target} is not one of the values, which count from 0 to {len(scores) - 1}."
        )
    largest = max(scores)
    shifted = [0 if score == largest else (score - largest) / temperature for score in scores]
    return math.log(sum(map(math.exp, shifted))) - shifted[target]


def _parse_numbers(values: list[str]) -> list[float]:
    """Return the numbers in the arguments, among which "-" stands for all of stdin."""
    text = " ".join(sys.stdin.read() if value == "-" else value for value in values)
    # Pasted or piped text may have commas, typographic minus signs and a byte order mark.
    text = text.replace(",", " ").replace("\N{MINUS SIGN}", "-").lstrip("\ufeff")
    numbers = [_parse_number(word) for word in text.split()]
    if not numbers:
        raise InputError("There are no numbers to apply the function to.")
    return numbers


def _parse_number(word: str) -> float:
    try:
        number = float(word)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        # This command lets unknown options through for the sake of values such as -1, so a
        # misspelt option arrives here.
        expected = "a number or an option" if word.startswith("--") else "a number"
        raise InputError(f"'{word}' is not {expected}.")
    return number
