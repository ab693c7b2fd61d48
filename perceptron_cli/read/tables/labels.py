"""Find a table's label column, and read it."""

import re
from collections import Counter

import numpy as np

from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener
from perceptron_cli.read.tables.cells import header_key, is_number, value_key
from perceptron_cli.read.tables.sheet import Sheet, Text

LABEL_TITLES = ("label", "class", "target")
NUMBER_WITH_UNIT = re.compile(r"[-+]?[0-9][0-9.,]* ?[^0-9]{0,8}")


def position_of(sheet: Sheet, option: str, given: str) -> int:
    """Return the position of the column that an option names or numbers."""
    keys = [header_key(title) for title in sheet.header]
    if keys.count(header_key(given)) == 1:
        return keys.index(header_key(given))
    if re.fullmatch(r"[0-9]{1,9}", given) and 1 <= int(given) <= sheet.width:
        return int(given) - 1
    names = f"one of {listing(sheet.header, 20)}, or " if sheet.header else ""
    raise InputError(
        f"{option} {given} is not one column of {sheet.name}. "
        f"Give {names}a number from 1 to {sheet.width}."
    )


def label_position(sheet: Sheet, given: str | None, among: list[int], listener: Listener) -> int:
    """Return the column of --label, or else the last one, or if that cannot be, one so named."""
    if given is not None:
        return position_of(sheet, "--label", given)
    last, title = among[-1], sheet.title(among[-1])
    named = [p for p in among if header_key(sheet.title(p)) in LABEL_TITLES]
    labels = read_labels(sheet, last)
    values = [value for value in labels.values if value]
    if named and last not in named:
        in_series = re.sub(r"\d+", "", title) == re.sub(r"\d+", "", sheet.title(last - 1))
        if in_series or len(values) < 2 or measured(labels):
            return named[0]
        listener.note(
            f"The label is the last column, {title}. "
            f"--label {sheet.title(named[0])} takes that one."
        )
    if len(values) > 1 and measured(labels):
        raise InputError(
            f"The last column, {title} of {sheet.name}, looks like a measurement and not a label: "
            f"{listing(values, 3)}. Name the label's column with --label, give labels as TARGETS, "
            "or predict this number with --task regression."
        )
    return last


def read_labels(sheet: Sheet, position: int) -> Text:
    """Return the labels, and mark the rows with none, "", as unused. 2.0 is the label 2."""
    text = sheet.text(position)
    sheet.unused = np.array([not value for value in text.values])[text.codes]
    return Text.merged([whole(value) for value in text.values], text.codes)


def check_labels(labels: Text, column: str, listener: Listener) -> None:
    """Refuse what cannot be learned from, and point out likely slips."""
    given = [value for value in labels.values if value]
    if len(given) < 2:
        raise InputError(
            f"Every row has {listing(given) or 'nothing'} in {column}. "
            "Choose the label with --label."
        )
    spellings = Counter(value_key(value).rstrip(".") for value in given)
    if alike := [value for value in given if spellings[value_key(value).rstrip(".")] > 1]:
        listener.note(f"These labels are spelled alike but count as different: {listing(alike)}.")
    lonely = [v for v, rows in zip(labels.values, labels.counts(), strict=True) if v and rows == 1]
    if lonely and len(labels.codes) > 5 * len(given):
        listener.note(f"These labels have only one row each: {listing(lonely)}.")


def refuse_numbers_with_units(labels: Text, column: str) -> None:
    """Refuse labels such as "5.6 m", which hardly repeat and would each become a name."""
    given = [value for value in labels.values if value]
    if all(map(NUMBER_WITH_UNIT.fullmatch, given)):
        raise InputError(
            f"{column} holds numbers with units, such as '{given[0]}'. Take the units out to "
            "predict the number, or add --task classification to use these as names."
        )


def whole(label: str) -> str:
    """Write a whole number such as 2.0 or 2.000e+00 plainly. Any other label stays as it is."""
    if re.fullmatch(r"-?[0-9]\.[0-9]+e\+0[0-9]", label) and float(label).is_integer():
        return str(int(float(label)))
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", label)


def measured(labels: Text) -> bool:
    """Spot many values that hardly repeat, fractions, and years."""
    given = [value for value in labels.values if value]
    if len(given) > 10 and np.mean(labels.counts() <= 2) > 0.25:
        return True
    if not all(map(is_number, given)):
        return False
    if not all(re.fullmatch(r"[-+]?[0-9]+", value) for value in given):
        return True
    return min(map(float, given), default=0) > 1000 or len(given) ** 2 > 4 * len(labels.codes)
