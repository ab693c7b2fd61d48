"""Read the table of an exercise. Its numbers are used just as they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.files import contents
from perceptron_cli.inputs.columns import Column
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.listener import Listener
from perceptron_cli.read.source import TableOptions
from perceptron_cli.read.tables.column_types import holds_numbers
from perceptron_cli.read.tables.labels import read_labels, usual_label_position
from perceptron_cli.read.tables.matching import position_of, positions_in
from perceptron_cli.read.tables.numbers import number
from perceptron_cli.read.tables.reading import usable_positions
from perceptron_cli.read.tables.sheet import Sheet, open_sheet
from perceptron_cli.read.tables.values import read_numbers

LARGEST_NUMBER = 1e30  # The product of two such numbers still has every digit.


class Exercise(NamedTuple):
    heading: Heading
    input_names: list[str]
    target_names: list[str]
    inputs: list[list[float]]
    targets: list[list[float]]
    # If the targets stand for two classes: the lower and the higher, as the table writes them.
    classes: dict[int, str] | None


def read_exercise(
    file: str, options: TableOptions, labels: Sequence[str], needs_classes: bool, listener: Listener
) -> Exercise:
    """Read a table whose targets are in the columns `labels`, or else in its usual label column."""
    # Titles that an option names help to find the header.
    sheet = open_sheet(contents(file), file, options._replace(use=labels), None, listener)
    positions = usable_positions(sheet, options)
    if sheet.header and not sheet.header[0] and 0 in positions:
        positions.remove(0)  # It is the index that pandas and R write.
    target_positions = [position_of(sheet, "--label", label) for label in labels]
    if len(set(target_positions)) < len(target_positions):
        raise InputError("--label names the same column twice.")
    if not labels and positions:
        target_positions = [usual_label_position(sheet, positions, listener)]
    input_positions = [position for position in positions if position not in target_positions]
    if not input_positions:
        raise InputError(f"{file} needs a column for each input, and then one for the target.")

    inputs = _complete_numbers(sheet, input_positions)
    targets, classes = _targets(sheet, target_positions, needs_classes)
    columns = [Column(sheet.title(position), position) for position in input_positions]
    label = Column(sheet.title(target_positions[0]), target_positions[0])
    return Exercise(
        heading=Heading(columns, label, sheet.header, sheet.used_width, sheet.own_notation()),
        input_names=_names(sheet, input_positions, "x"),
        target_names=_names(sheet, target_positions, "t"),
        inputs=inputs.tolist(),
        targets=targets.tolist(),
        classes=classes,
    )


def read_test_rows(
    file: str, options: TableOptions, exercise: Exercise, listener: Listener
) -> list[list[float]]:
    """Read other rows of the same inputs. A missing value is 0, so that it adds nothing."""
    heading = exercise.heading
    sheet = open_sheet(contents(file), file, options._replace(sheet=None), heading, listener)
    positions = [at for at in positions_in(sheet, heading, heading.columns) if at is not None]
    numbers = _numbers(sheet, positions)
    if gaps := int(np.isnan(numbers).sum()):
        listener.note(f"{file} has {counted(gaps, 'missing value')}, taken as 0.")
    return list(np.nan_to_num(numbers).tolist())


def _names(sheet: Sheet, positions: Sequence[int], letter: str) -> list[str]:
    if sheet.header:
        return [sheet.title(position) for position in positions]
    return [f"{letter}{count}" for count in range(1, len(positions) + 1)]


def _numbers(sheet: Sheet, positions: Sequence[int]) -> Array:
    numbers = np.array([read_numbers(sheet.column(position)) for position in positions], float).T
    _refuse_cells(sheet, positions, np.abs(numbers) >= LARGEST_NUMBER, "is beyond 1e30")
    return numbers


def _complete_numbers(sheet: Sheet, positions: Sequence[int]) -> Array:
    numbers = _numbers(sheet, positions)
    _refuse_cells(sheet, positions, np.isnan(numbers), "has no number")
    return numbers


def _refuse_cells(sheet: Sheet, positions: Sequence[int], is_bad: Array, fault: str) -> None:
    if is_bad.any():
        row, column = np.argwhere(is_bad)[0]
        raise InputError(f"{sheet.name}, row {row + 1}, {sheet.title(positions[column])}, {fault}.")


def _targets(
    sheet: Sheet, positions: Sequence[int], needs_classes: bool
) -> tuple[Array, dict[int, str] | None]:
    """Numbers stay as they are where they can. Any other two labels become -1 and 1."""
    if all(holds_numbers(sheet.column(position)) for position in positions):
        numbers = _complete_numbers(sheet, positions)
        for low in (0, -1):
            if np.isin(numbers, (low, 1)).all():
                return numbers, {low: str(low), 1: "1"}
        if not needs_classes:
            return numbers, None

    labels = np.array([read_labels(sheet.column(position)).by_row() for position in positions]).T
    _refuse_cells(sheet, positions, labels == "", "has no target")
    kinds = sorted(set(labels.ravel().tolist()), key=_numbers_first)
    if len(kinds) != 2:
        titles = listing([sheet.title(position) for position in positions])
        raise InputError(
            f"A unit tells two classes apart, but {sheet.name} has {listing(kinds, 5)} in "
            f"{titles}. Choose another column with --label, add --update delta for targets that "
            "are numbers, or use `train` for more classes."
        )
    return np.where(labels == kinds[1], 1, -1), {-1: kinds[0], 1: kinds[1]}


def _numbers_first(label: str) -> tuple[float, str]:
    value = number(label, ".")
    return (np.inf if value is None else value), label
