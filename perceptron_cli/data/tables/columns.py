"""Choose a table's input columns, and find them again in another table."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.data.tables.cells import header_key
from perceptron_cli.data.tables.layout import Layout
from perceptron_cli.data.tables.parsing import Sheet
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.encodings import Column, Heading

MOST_VALUES = 200  # of one text column: the commonest get an input each
ID_WORDS = "id|index|no|nr|num|number|key|row|serial|uuid|#"
ID_TITLE = re.compile(
    rf"(?i:^(|unnamed: 0|{ID_WORDS}|.*[ _.-](id|no|nr|key|uuid))\.?$)|[a-z]I[dD]$"
)
FEWEST_IDS = 10  # with fewer values, a column is a category, whatever its title


def input_columns(
    table: Sheet, label: int, listener: Listener
) -> tuple[list[Column], Array | None]:
    """Return the columns that can say something of the label, and each row's id if ids repeat."""
    layout, columns, unused, ids = table.layout, [], [], None
    for position in (position for position in range(layout.width) if position != label):
        title = layout.title(position)
        if (codes := _ids(table, position)) is not None:
            repeats = codes.max() + 1 < len(codes)
            why = "an id: its rows are left out together" if repeats else "it numbers the rows"
            unused.append(f"{title} ({why})")
            ids = codes if repeats and (ids is None or codes.max() < ids.max()) else ids
            continue
        if table.mostly_numbers(position):
            columns.append(Column(title, position))
            continue
        text = table.text(position).keyed()
        counts = {v: n for v, n in zip(text.values, text.counts().tolist(), strict=True) if v}
        _refuse_units(list(counts), f"{layout.name}, {title},")
        common = sorted((v for v in counts if counts[v] > 1), key=lambda v: (-counts[v], v))
        if 2 * sum(counts[value] for value in common) > sum(counts.values()):
            columns.append(Column(title, position, sorted(common[:MOST_VALUES])))
        elif counts or position < layout.filled:
            unused.append(f"{title} ({'its text hardly repeats' if counts else 'it is empty'})")
    if unused:
        listener.note(f"Not used as inputs: {listing(unused)}.")
    if not columns:
        raise InputError(f"{layout.name} has no column to use as an input.")
    # Sorted, so that the order of a file's columns changes no answer.
    return sorted(columns, key=lambda c: header_key(c.name)) if layout.header else columns, ids


def positions_in(layout: Layout, heading: Heading, wanted: Sequence[Column]) -> list[int]:
    """Find a model's columns: by name where both tables have a header, and else by position."""
    if layout.header and heading.header:
        here, stored = _numbered(layout.header), list(_numbered(heading.header))
        if missing := [column.name for column in wanted if stored[column.position] not in here]:
            raise InputError(f"{layout.name} has no column named {listing(missing)}.")
        return [here[stored[column.position]] for column in wanted]
    label = heading.label.position
    if heading.width in (layout.width, layout.filled):
        return [column.position for column in wanted]
    if heading.width - 1 in (layout.width, layout.filled) and heading.label not in wanted:
        return [column.position - (column.position > label) for column in wanted]
    raise InputError(
        f"{layout.name} has {counted(layout.filled, 'column')}, and they cannot be matched by "
        f"header. The model was made from {heading.width}, with the label in column {label + 1}."
    )


def _ids(table: Sheet, position: int) -> Array | None:
    """Return each row's id, from 0, if the column holds ids. They would give the answers away."""
    layout = table.layout
    named = bool(layout.header and ID_TITLE.search(layout.header[position]))
    if (
        table.rows < FEWEST_IDS
        or layout.filled < 3
        or (table.plain_numbers(position) and not named and position)
    ):
        return None
    text = table.text(position)
    values = [value for value in text.values if value]
    shapes = {re.sub(r"[0-9]+", "0", value) for value in values}
    if table.mostly_numbers(position):
        whole = shapes <= {"0", "0.0"} and all(float(value).is_integer() for value in values)
        counting = (
            whole and len(values) == table.rows and (np.diff([*map(float, values)]) == 1).all()
        )
        found = whole and (named or (counting and not position) or position in layout.long)
    else:  # C0001, C0002 and so on
        found = named or (
            len(shapes) == 1
            and len(values) > 3 * FEWEST_IDS
            and bool(re.fullmatch(r"[^\W\d]+[-_ ]?0", min(shapes)))
        )
    if not found or len(values) < FEWEST_IDS:
        return None
    gaps = np.array(text.values)[text.codes] == ""
    return np.unique(np.where(gaps, -1 - np.arange(table.rows), text.codes), return_inverse=True)[1]


def _refuse_units(values: list[str], column: str) -> None:
    """Numbers with a unit would pass for text, and lose their order."""
    matches = [re.fullmatch(r"[-+]?[0-9][0-9.,]* ?([^\W\d]{1,5}|°\w?)", value) for value in values]
    if len(values) > 12 and all(matches) and len({match[1] for match in matches if match}) <= 2:
        raise InputError(f"{column} has units in its cells, as in '{values[0]}'. Leave them out.")


def _numbered(header: Sequence[str]) -> dict[tuple[str, int], int]:
    """Map each column's name, and how many before it share that name, to its position."""
    seen: Counter[str] = Counter()
    places = {}
    for position, key in enumerate(map(header_key, header)):
        places[key, seen[key]] = position
        seen[key] += 1
    return places
