"""Find columns in a table: those that an option names, and those that a model was made from."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.columns import Column
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.read.tables.numbers import is_number
from perceptron_cli.read.tables.sheet import Sheet
from perceptron_cli.read.tables.text import title_key, without_zero_decimals
from perceptron_cli.read.tables.values import read_text

# Titles are compared exactly first, since `r` and `R` may be two columns.
TITLE_KEYS: tuple[Callable[[str], str], ...] = (str, title_key)


def position_of(sheet: Sheet, option: str, given: str) -> int:
    """Return the position of the column that an option gives by its title or its number."""
    for key in TITLE_KEYS:
        keys = [key(title) for title in sheet.header]
        if keys.count(key(given)) == 1:
            return keys.index(key(given))
    if re.fullmatch(r"[0-9]{1,9}", given) and 1 <= int(given) <= sheet.width:
        return int(given) - 1
    titles = f"one of {listing(sheet.header, 20)}, or " if sheet.header else ""
    raise InputError(
        f"{option} {given} does not match exactly one column of {sheet.name}. Give {titles}a "
        f"number from 1 to {sheet.width}."
    )


def positions_in(sheet: Sheet, heading: Heading, wanted: Sequence[Column]) -> list[int | None]:
    """Find a model's columns: by title where both tables have a header, and else by position."""
    if not (sheet.header and heading.header):
        return list(_by_position(sheet, heading, wanted))
    found = _by_title(heading.header, sheet.header)
    missing = [own.name for own in wanted if own.required and own.position not in found]
    if missing and not sheet.grid.is_sparse:
        raise InputError(
            f"{sheet.name} has no column named {listing(missing)}, which the model needs."
        )
    return [found.get(column.position) for column in wanted]


def _by_title(stored: Sequence[str], given: Sequence[str]) -> dict[int, int]:
    """Map positions in the stored header to those in the given one."""
    found: dict[int, int] = {}
    for key in TITLE_KEYS:
        taken = set(found.values())
        unmatched = {at: title for at, title in enumerate(stored) if at not in found}
        free = _numbered({at: title for at, title in enumerate(given) if at not in taken}, key)
        spellings = Counter(map(key, set(unmatched.values())))
        for (title, occurrence), position in _numbered(unmatched, key).items():
            if spellings[title] == 1 and (title, occurrence) in free:
                found[position] = free[title, occurrence]
    return found


def _numbered(titles: Mapping[int, str], key: Callable[[str], str]) -> dict[tuple[str, int], int]:
    """Map each title's key, and how many titles before it share that key, to its position."""
    seen: Counter[str] = Counter()
    positions = {}
    for position, title in titles.items():
        own_key = key(title)
        positions[own_key, seen[own_key]] = position
        seen[own_key] += 1
    return positions


def _by_position(sheet: Sheet, heading: Heading, wanted: Sequence[Column]) -> list[int]:
    """The table may have all the stored columns, all but the label, or only the inputs."""
    label = heading.label
    widths = (sheet.width, sheet.used_width)
    positions = [column.position for column in wanted]
    may_lack_label = bool(label and heading.width - 1 in widths and label.position not in positions)
    label_position = label.position if label else heading.width
    without_label = [position - (position > label_position) for position in positions]
    if heading.width in widths and may_lack_label and without_label != positions:
        raise InputError(
            f"The last column of {sheet.name} is empty, so it is not clear whether column "
            f"{label_position + 1} is the label or an input. Remove the empty column, or write NA "
            "in it."
        )
    if heading.width in widths:
        return positions
    if may_lack_label:
        return without_label
    if sheet.used_width == len(wanted) == len(heading.columns):
        return list(np.argsort(np.argsort(positions)).tolist())
    label_place = f", with the label in column {label.position + 1}" if label else ""
    raise InputError(
        f"{sheet.name} has {counted(sheet.used_width, 'column')}, but the model was made from "
        f"{heading.width}{label_place}. Give the same columns in the same order: they are matched "
        "by title only if both tables have a header."
    )


def refuse_shifted(sheet: Sheet, heading: Heading, names: Sequence[str]) -> None:
    """Cues with row numbers in front and no label have the right width, but are a column off."""
    label = heading.label
    is_matched_by_title = bool(sheet.header and heading.header)
    if is_matched_by_title or not label or heading.width != sheet.used_width:
        return
    first_is_input = any(column.position == 0 for column in heading.columns)
    first = sheet.column(0).plain_numbers()
    if not first_is_input or first is None or first[0] not in (0, 1) or (np.diff(first) != 1).any():
        return
    cells = read_text(sheet.column(label.position)).values
    labels = {without_zero_decimals(cell) for cell in cells if cell}
    if labels and all(map(is_number, labels)) and labels.isdisjoint(names):
        raise InputError(
            f"Column 1 of {sheet.name} looks like row numbers, and column {label.position + 1} "
            "holds none of the model's labels, so the columns may be shifted by one. Remove "
            "whichever of the two is not an input."
        )
