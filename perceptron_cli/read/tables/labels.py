"""Find a table's label column, and read it as names or as numbers to predict."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener
from perceptron_cli.read.measurements import FEW_VALUES, ToPredict, look_measured
from perceptron_cli.read.source import TableOptions
from perceptron_cli.read.tables.cells import Text
from perceptron_cli.read.tables.column_types import holds_numbers
from perceptron_cli.read.tables.matching import position_of
from perceptron_cli.read.tables.numbers import TRUTHS, is_number, number
from perceptron_cli.read.tables.sheet import Sheet, SheetColumn
from perceptron_cli.read.tables.text import folded, title_key, without_zero_decimals
from perceptron_cli.read.tables.values import read_numbers, read_text

LABEL_TITLES = ("label", "class", "target")
NUMBER_WITH_UNIT = re.compile(r"[-+]?[0-9][0-9.,]* ?[^0-9]{0,8}")
WHOLE_NUMBER = re.compile(r"[-+]?[0-9]+([.,' ][0-9]{3})*")
YEAR = re.compile(r"(19|20)[0-9][0-9]")
RARE_SHARE = 0.25  # Names hardly repeat if more than this share of them have only one or two rows.


def label_position(
    sheet: Sheet, options: TableOptions, among: Sequence[int], listener: Listener
) -> int:
    """Return the column of --label, or else the usual one, unless that looks like a measurement."""
    if options.label is not None:
        return position_of(sheet, "--label", options.label)
    last = among[-1]
    if options.task or len(among) == 1:
        return last
    position = usual_label_position(sheet, among, listener)
    if position != last:
        return position
    labels = read_labels(sheet.column(last))
    given = [label for label in labels.values if label]
    if len(given) > 1 and _are_unlikely_names(labels):
        raise InputError(
            f"The last column, {sheet.title(last)} of {sheet.name}, looks like a measurement and "
            f"not a label: {listing(given, 3)}. Name the label's column with --label, give labels "
            "as TARGETS, or predict this number with --task regression."
        )
    return last


def usual_label_position(sheet: Sheet, among: Sequence[int], listener: Listener) -> int:
    """Return the last column, or if that cannot be the label, one with a title such as "label"."""
    last = among[-1]
    titled = [at for at in among if title_key(sheet.title(at)) in LABEL_TITLES]
    if not titled or last in titled:
        return last
    title = sheet.title(last)
    labels = read_labels(sheet.column(last))
    ends_a_series = re.sub(r"\d+", "", title) == re.sub(r"\d+", "", sheet.title(last - 1))
    if ends_a_series or sum(map(bool, labels.values)) < 2 or _are_unlikely_names(labels):
        return titled[0]
    listener.note(
        f"The label is the last column, {title}. To predict {sheet.title(titled[0])} instead, add "
        f"--label {sheet.title(titled[0])}."
    )
    return last


def read_label_column(
    column: SheetColumn, task: str | None, known: Sequence[str]
) -> Text | ToPredict:
    """Return names or numbers, as --task says, or else as the column looks."""
    if task == "regression" or (task is None and _is_measurement(column)):
        return ToPredict(read_numbers(column).astype(float), column.title)
    return read_labels(column, known)


def _is_measurement(column: SheetColumn) -> bool:
    plain = column.plain_numbers()
    if plain is not None:
        return look_measured(plain.astype(float))
    return _are_measured(read_labels(column)) and holds_numbers(column)


def read_labels(column: SheetColumn, known: Sequence[str] = ()) -> Text:
    """Return the labels, with "" for a missing one. The model has the `known` names.

    Spellings of one whole number, such as 1, +1 and 1.0, are one name.
    """
    labels = read_text(column, known).mapped(without_zero_decimals)
    decimal_mark = column.sheet.notation.decimal_mark
    zeros = f"{decimal_mark}000"
    # 1,000 beside 1 is a thousand. Only where no label lacks decimals are three zeros decimals.
    if decimal_mark and all(decimal_mark in label for label in labels.values if label):
        labels = labels.mapped(
            lambda label: label.removesuffix(zeros) if is_number(label) else label
        )
    spellings = {_label_key(name): name for name in (*sorted(labels.values), *known)}
    return labels.mapped(lambda label: label if label in known else spellings[_label_key(label)])


def _label_key(label: str) -> str:
    if label.casefold() in TRUTHS:
        return label.casefold()
    return label.removeprefix("+") if label[1:].isdecimal() else label


def has_fractions(labels: Text) -> bool:
    given = [label for label in labels.values if label and label.casefold() not in TRUTHS]
    return all(map(is_number, given)) and not all(map(WHOLE_NUMBER.fullmatch, given))


def _are_measured(labels: Text) -> bool:
    """Judge the labels that are numbers. Their exact values hardly matter here."""
    values = [_rough_number(label) for label in labels.values]
    return look_measured(np.array(values, float)[labels.codes])


def _rough_number(label: str) -> float | None:
    value = number(label, ".")
    return number(label, ",") if value is None else value


def _are_unlikely_names(labels: Text) -> bool:
    """Say whether a last column is more likely an input than the label."""
    given = [label for label in labels.values if label]
    are_years = all(map(YEAR.fullmatch, given))
    return _hardly_repeat(labels) or _are_measured(labels) or has_fractions(labels) or are_years


def _hardly_repeat(labels: Text) -> bool:
    return len(labels.values) > FEW_VALUES and bool(np.mean(labels.counts() <= 2) > RARE_SHARE)


def check_labels(labels: Text, column: SheetColumn, task: str | None, listener: Listener) -> None:
    """Refuse names that cannot be learned from, and point out likely slips."""
    place = f"{column.title} of {column.sheet.name}"
    given = [label for label in labels.values if label]
    if len(given) < 2:
        raise InputError(
            f"Every row has {listing(given) or 'nothing'} in {place}. "
            "Choose the label with --label."
        )
    have_units = all(map(NUMBER_WITH_UNIT.fullmatch, given)) and not all(map(is_number, given))
    if have_units and not task and _hardly_repeat(labels):
        raise InputError(
            f"{place} holds numbers with units, such as '{given[0]}'. Take the units out to "
            "predict the number, or add --task classification to use these as names."
        )

    keys = {label: folded(label).rstrip(".") for label in given}
    spellings = Counter(keys.values())
    if alike := [label for label in given if spellings[keys[label]] > 1]:
        listener.note(
            f"These labels are spelled alike but count as different: {listing(alike)}. If they "
            "mean the same, spell them the same."
        )
    counts = zip(labels.values, labels.counts().tolist(), strict=True)
    single = [label for label, count in counts if label and count == 1]
    others_have_plenty = len(labels.codes) > 5 * len(given)
    if single and others_have_plenty:
        listener.note(
            f"These labels have only one row each: {listing(single)}. Check them for typing "
            "mistakes."
        )
