"""Print the weight matrix of a small memory, so that it can be checked by hand."""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import escaped
from perceptron_cli.model.inspection import input_titles
from perceptron_cli.model.model import Model
from perceptron_cli.show.terminal.output import console, line, number, on_terminal, say

GAP = 2  # spaces between columns
SIGNIFICANT_DIGITS = 4
ROUNDING = 1e-12  # A weight below this share of the largest is 0, but for rounding error.


def print_weights(model: Model) -> None:
    """Print W. Many books give the Hebb rule without its division by N, so that form follows."""
    weights = model.weights
    titles = input_titles(model)
    _matrix("W", "The weights, with a row for each output unit", weights, titles)
    if model.settings.rule == "hebb":
        width = len(titles)
        caption = f"The sum of target times input, before dividing by the {width} inputs"
        _matrix(f"{width} W", caption, width * weights, titles)
    if not model.coding.is_identity:
        targets = " and ".join(map(number, model.targets.range))
        coded = " and ".join(map(number, model.coding.encode(np.array(model.targets.range))))
        say(f"To suit these units, the targets {targets} were scaled to {coded}.")


def _matrix(symbol: str, caption: str, values: Array, titles: list[str]) -> None:
    values = np.where(np.abs(values) > ROUNDING * np.abs(values).max(), values, 0)
    rows = [[symbol, *map(escaped, titles)]]
    for unit, weights in enumerate(values, 1):
        rows.append([f"output_{unit}", *map(_weight_text, weights)])
    if not on_terminal():
        for row in rows:
            line(*row)
        return
    print()
    say(caption, "bold cyan")
    _print_in_blocks(rows)


def _print_in_blocks(rows: list[list[str]]) -> None:
    """Continue below with the columns that do not fit. A Rich table would break their numbers."""
    label_width = max(len(row[0]) for row in rows)
    cell_width = GAP + max(len(cell) for row in rows for cell in row[1:])
    columns_in_block = max(1, (console().width - label_width) // cell_width)
    for start in range(0, len(rows[0]) - 1, columns_in_block):
        if start:
            print()
        for label, *cells in rows:
            block = cells[start : start + columns_in_block]
            print(label.ljust(label_width) + "".join(cell.rjust(cell_width) for cell in block))


def _weight_text(weight: float) -> str:
    """Keep every digit before the point, and round only those after it."""
    whole_digits = len(f"{abs(weight):.0f}")
    return f"{weight:.{max(SIGNIFICANT_DIGITS, whole_digits)}g}"
