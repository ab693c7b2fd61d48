"""Choose a table's input columns, and find them again in another table."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from perceptron_cli.data.tables.cells import header_key
from perceptron_cli.data.tables.layout import Layout
from perceptron_cli.data.tables.parsing import Sheet
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener
from perceptron_cli.models.encodings import Column, Heading

MOST_VALUES = 200  # of one text column: the commonest get an input each
ID_TITLE = re.compile(r"(?i:^(|index|unnamed: 0|(.*[ _.-])?id)$)|[a-z]I[dD]$")


def input_columns(table: Sheet, label: int, listener: Listener) -> list[Column]:
    """Return the columns that can say something of the label."""
    layout, columns, unused = table.layout, [], []
    for position in (position for position in range(layout.width) if position != label):
        title = layout.title(position)
        if table.mostly_numbers(position):
            if _is_index(table, position):
                unused.append(f"{title} (it numbers the rows)")
            else:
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
    return sorted(columns, key=lambda c: header_key(c.name)) if layout.header else columns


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


def _is_index(table: Sheet, position: int) -> bool:
    """Spot row numbers and ids. In a table sorted by label, they would give the answers away."""
    title = table.layout.header[position] if table.layout.header else None
    named = title is not None and bool(ID_TITLE.search(title))
    if table.rows < 10 or table.layout.filled < 3 or not (named or position == 0):
        return False
    values = np.concatenate(table.pieces(position), dtype=float)
    if named:
        return (
            len(np.unique(values)) == len(values)
            and not (np.nan_to_num(values, posinf=0, neginf=0) % 1).any()
        )
    return np.array_equal(values[1:], values[:-1] + 1)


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
