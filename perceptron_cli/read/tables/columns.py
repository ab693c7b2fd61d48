"""Choose a table's input columns, and find them again in another table."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.inputs.heading import Column, Heading
from perceptron_cli.listener import Listener
from perceptron_cli.read.tables.cells import header_key, is_number
from perceptron_cli.read.tables.labels import whole
from perceptron_cli.read.tables.sheet import Sheet

MOST_VALUES = 200  # of one text column: the commonest get an input each
ID_WORDS = "id|index|no|nr|num|number|key|row|serial|uuid|#"
ID_TITLE = re.compile(
    rf"(?i:^(|unnamed: 0|{ID_WORDS}|.*[ _.-](id|no|nr|key|uuid))\.?$)|[a-z]I[dD]$"
)
FEWEST_IDS = 10  # with fewer values, a column is a category, whatever its title
ABSENT = -1  # the position of a column that a sparse table leaves out


def input_columns(
    sheet: Sheet, among: list[int], listener: Listener
) -> tuple[list[Column], Array | None]:
    """Return the columns that can say something of the label, and each row's id if ids repeat."""
    columns, unused, ids = [], [], None
    for position in among:
        title = sheet.title(position)
        if len(among) > 1 and (codes := row_ids(sheet, position)) is not None:
            repeats = codes.max() + 1 < len(codes)
            why = "an id: its rows are left out together" if repeats else "it numbers the rows"
            unused.append(f"{title} ({why})")
            ids = codes if repeats and (ids is None or codes.max() < ids.max()) else ids
        elif sheet.mostly_numbers(position):
            columns.append(Column(title, position))
        elif order := sheet.date_order(position):
            columns.append(Column(title, position, dates=order))
        elif values := _categories(sheet, position):
            columns.append(Column(title, position, values))
        else:
            why = "its text hardly repeats" if any(sheet.text(position).values) else "it is empty"
            unused.append(f"{title} ({why})")
    if unused:
        listener.note(f"Not used as inputs: {listing(unused)}.")
    if not columns:
        raise InputError(f"{sheet.name} has no column to use as an input.")
    return columns, ids


def positions_in(sheet: Sheet, heading: Heading, wanted: Sequence[Column]) -> list[int]:
    """Find a model's columns: by name where both tables have a header, and else by position."""
    if sheet.header and heading.header:
        here, stored = _numbered(sheet.header), list(_numbered(heading.header))
        missing = [column.name for column in wanted if stored[column.position] not in here]
        if missing and not sheet.grid.sparse:
            raise InputError(f"{sheet.name} has no column named {listing(missing)}.")
        return [here.get(stored[column.position], ABSENT) for column in wanted]
    label = heading.label
    if heading.width in (sheet.width, sheet.filled):
        return [column.position for column in wanted]
    if label and heading.width - 1 in (sheet.width, sheet.filled) and label not in wanted:
        return [column.position - (column.position > label.position) for column in wanted]
    if sheet.filled == len(wanted) == len(heading.columns):  # the inputs alone
        return [sum(other.position < column.position for other in wanted) for column in wanted]
    raise InputError(
        f"{sheet.name} has {counted(sheet.filled, 'column')}, and they cannot be matched by "
        "header. The model was made from "
        f"{heading.width}{f', with the label in column {label.position + 1}' if label else ''}."
    )


def row_ids(sheet: Sheet, position: int) -> Array | None:
    """Return each row's id, from 0, if the column holds ids. They would give the answers away."""
    named = bool(sheet.header and ID_TITLE.search(sheet.header[position]))
    long = all(re.fullmatch("[0-9]{15,}", row[position]) for row in sheet.body)
    plain = sheet.plain(position)
    uneven = plain is not None and (np.diff(plain[:FEWEST_IDS]) != 1).any()
    if (position and uneven and not (named or long)) or sheet.filled < 2:
        return None
    text = sheet.text(position)
    values = [value for value in text.values if value]
    shapes = {re.sub(r"[0-9]+", "0", value) for value in values}
    if sheet.mostly_numbers(position):
        integers = shapes <= {"0", "0.0"} and all(float(value).is_integer() for value in values)
        counting = (
            integers and len(values) == sheet.rows and (np.diff([*map(float, values)]) == 1).all()
        )
        found = integers and (named or long or counting)
    else:  # C0001, C0002 and so on
        coded = len(shapes) == 1 and re.fullmatch(r"[^\W\d]+[-_ ]?0", min(shapes))
        found = named or bool(coded and len(values) > 3 * FEWEST_IDS)
    unnamed_index = sheet.header[:1] == [""] and not position and len(values) == sheet.rows
    if not found or (len(values) < FEWEST_IDS and not unnamed_index):
        return None
    gaps = np.array([not value for value in text.values])[text.codes]
    return np.unique(np.where(gaps, -1 - np.arange(sheet.rows), text.codes), return_inverse=True)[1]


def refuse_shifted(sheet: Sheet, heading: Heading, names: Sequence[str]) -> None:
    """Cues with a number in front and no label are as wide as the model's, but one column off."""
    label, by_name = heading.label, sheet.header and heading.header
    if (
        by_name
        or not label
        or heading.width != sheet.filled
        or min(c.position for c in heading.columns)
    ):
        return
    first, labels = sheet.plain(0), set(map(whole, sheet.text(label.position).values)) - {""}
    counting = first is not None and first[0] in (0, 1) and (np.diff(first) == 1).all()
    if counting and labels and all(map(is_number, labels)) and not labels & {*names}:
        raise InputError(
            f"Column 1 of {sheet.name} may number its rows, as column {label.position + 1} holds "
            "none of the model's labels. Take out whichever of the two is not an input."
        )


def _categories(sheet: Sheet, position: int) -> list[str]:
    """Return a text column's commonest values, or none if its text hardly repeats."""
    text = sheet.text(position).keyed()
    counts = {v: n for v, n in zip(text.values, text.counts().tolist(), strict=True) if v}
    # Numbers with a unit would pass for text, and lose their order.
    shapes = [
        re.fullmatch(r"[-+(]?([^\w\s]{0,2}|\w{1,3} )[0-9][0-9.,' ]*([^\W\d]{0,5}|°\w?)\)?", v)
        for v in counts
    ]
    if len(counts) > 12 and all(shapes) and len({shape.groups() for shape in shapes if shape}) <= 3:
        raise sheet.bad_cell(position, 0, "has units or marks among its digits")
    common = sorted((v for v in counts if counts[v] > 1), key=lambda v: (-counts[v], v))
    repeats = 2 * sum(counts[value] for value in common) > sum(counts.values())
    return sorted(common[:MOST_VALUES]) if repeats else []


def _numbered(header: Sequence[str]) -> dict[tuple[str, int], int]:
    """Map each column's name, and how many before it share that name, to its position."""
    seen: Counter[str] = Counter()
    places = {}
    for position, key in enumerate(map(header_key, header)):
        places[key, seen[key]] = position
        seen[key] += 1
    return places
