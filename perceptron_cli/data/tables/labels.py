"""Find a table's label column, and read it."""

import re
from collections import Counter

import numpy as np

from perceptron_cli.data.tables.cells import header_key, is_number, value_key
from perceptron_cli.data.tables.layout import Layout
from perceptron_cli.data.tables.parsing import Sheet, Text, merged_text
from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener


def label_position(layout: Layout, option: str | None) -> int:
    """Return the position of the column that --label names or numbers, by default the last."""
    if option is None:
        return layout.filled - 1
    keys = [header_key(title) for title in layout.header]
    if keys.count(header_key(option)) == 1:
        return keys.index(header_key(option))
    if re.fullmatch(r"[0-9]{1,9}", option) and 1 <= int(option) <= layout.width:
        return int(option) - 1
    names = f"one of {listing(layout.header, 20)}, or " if layout.header else ""
    raise InputError(
        f"--label {option} is not one column of {layout.name}. "
        f"Give {names}a number from 1 to {layout.width}."
    )


def read_labels(table: Sheet, position: int) -> Text:
    """Return the labels, with "" for a missing one. 2.0 is the same label as 2."""
    text = table.text(position)
    labels = merged_text([_whole(value) for value in text.values], text.codes)
    if labels.values == [""]:
        title, name = table.layout.title(position), table.layout.name
        raise InputError(f"The label column of {name}, {title}, is empty. Choose with --label.")
    return labels


def check_labels(labels: Text, column: str, chosen: bool, listener: Listener) -> None:
    """Refuse what cannot be labels, and point out likely slips. `chosen` means by --label."""
    given = [value for value in labels.values if value]
    if len(given) == 1:
        raise InputError(f"Every row has {given[0]} in {column}. Choose the label with --label.")
    if not chosen and _measured(given, labels):
        raise InputError(
            f"The last column, {column}, looks like a measurement and not a label: "
            f"{listing(given, 3)}. Name the label's column with --label."
        )
    spellings = Counter(value_key(value).rstrip(".") for value in given)
    if alike := [value for value in given if spellings[value_key(value).rstrip(".")] > 1]:
        listener.note(f"These labels are spelled alike but count as different: {listing(alike)}.")
    lonely = [v for v, rows in zip(labels.values, labels.counts(), strict=True) if v and rows == 1]
    if lonely and len(labels.codes) > 5 * len(given):
        listener.note(f"These labels have only one row each: {listing(lonely)}.")


def _whole(label: str) -> str:
    """Write a whole number such as 2.0 or 2.000e+00 plainly. Any other label stays as it is."""
    if re.fullmatch(r"-?[0-9]\.[0-9]+e\+0[0-9]", label) and float(label).is_integer():
        return str(int(float(label)))
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", label)


def _measured(given: list[str], labels: Text) -> bool:
    """Spot many values that hardly repeat, fractions, and years."""
    if len(given) > 10 and np.mean(labels.counts() <= 2) > 0.25:
        return True
    if not all(map(is_number, given)):
        return False
    if not all(re.fullmatch(r"[-+]?[0-9]+", value) for value in given):
        return True
    return min(map(float, given)) > 1000 or len(given) ** 2 > 4 * len(labels.codes)
