"""Read the table of an exercise: its numbers just as they are, and two labels."""

from typing import NamedTuple

import numpy as np

from perceptron_cli.errors import InputError, listing
from perceptron_cli.files import contents
from perceptron_cli.listener import Listener
from perceptron_cli.read.source import TableOptions
from perceptron_cli.read.tables.labels import read_labels, usual_label_position
from perceptron_cli.read.tables.matching import position_of
from perceptron_cli.read.tables.reading import usable_positions
from perceptron_cli.read.tables.sheet import open_sheet
from perceptron_cli.read.tables.values import read_numbers


class Exercise(NamedTuple):
    inputs: list[str]  # their names
    rows: list[list[float]]
    targets: list[int]  # 0 and 1, or -1 and 1
    labels: dict[int, str]  # as the table has each of those two


def read_exercise(name: str, options: TableOptions, listener: Listener) -> Exercise:
    sheet = open_sheet(contents(name), name, options, None, listener)
    # An untitled first column is the index that pandas and R write.
    among = [p for p in usable_positions(sheet, options) if p or sheet.header[:1] != [""]]
    if options.label:
        label = position_of(sheet, "--label", options.label)
    else:
        label = usual_label_position(sheet, among, listener) if among else 0
    if not (among := [position for position in among if position != label]):
        raise InputError(f"{name} needs a column for each input, and then one for the target.")
    values = np.array([read_numbers(sheet.column(position)) for position in among], float).T
    for row, place in np.argwhere(~(np.abs(values) < 1e30))[:1]:
        fault = "has no number" if np.isnan(values[row, place]) else "is beyond 1e30"
        raise InputError(f"{name}, row {row + 1}, {sheet.title(among[place])}, {fault}.")

    text = read_labels(sheet.column(label))
    given = [
        value.removeprefix("+") if value == "+1" else value.replace("\N{MINUS SIGN}", "-")
        for value in text.values
    ]
    kinds = sorted(
        set(given), key=lambda v: (float(v), v) if v.removeprefix("-").isdecimal() else (np.inf, v)
    )
    pair = next((pair for pair in (["0", "1"], ["-1", "1"]) if {*kinds} <= {*pair}), kinds)
    if len(pair) != 2 or "" in pair:
        raise InputError(
            f"One unit tells two targets apart, and {sheet.title(label)} of {name} has "
            f"{listing([kind or 'a gap' for kind in kinds], 5)}. "
            "Choose with --label, or use `train`."
        )
    labels = {0 if pair == ["0", "1"] else -1: pair[0], 1: pair[1]}
    targets = [1 if given[code] == pair[1] else min(labels) for code in text.codes.tolist()]
    names = [sheet.title(p) if sheet.header else f"x{n}" for n, p in enumerate(among, 1)]
    return Exercise(names, values.tolist(), targets, labels)
