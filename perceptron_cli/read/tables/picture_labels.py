"""A table that names pictures: a column of files, and a label or a column for each name."""

from collections.abc import Callable, Sequence

import numpy as np

from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener
from perceptron_cli.read.source import TableOptions
from perceptron_cli.read.tables.labels import LABEL_TITLES, label_position, read_labels
from perceptron_cli.read.tables.sheet import Sheet
from perceptron_cli.read.tables.text import title_key


def files_and_labels(
    sheet: Sheet, find: Callable[[str], str | None], options: TableOptions, listener: Listener
) -> list[tuple[str, str]]:
    """Return each row's file and label. `find` gives the picture that a cell refers to, if any."""

    def pictures_found(position: int) -> int:
        return len({find(cell) for cell in sheet.cells[position].text.values})

    file_position = max(range(sheet.used_width), key=pictures_found)
    others = [position for position in range(sheet.used_width) if position != file_position]
    if not others:
        raise InputError(f"{sheet.name} needs a column of files and a column of labels.")
    files = sheet.cells[file_position].text.by_row()
    if options.label is None and _is_one_hot(sheet, others):
        return list(zip(files, _marked_titles(sheet, others), strict=True))

    position = label_position(sheet, options, others, listener)
    rows = list(zip(files, read_labels(sheet.column(position)).by_row(), strict=True))
    # In a table of words alone, a header looks like any other row. So the first line counts as
    # data exactly when it refers to a picture, whatever the table reader took it for.
    if sheet.header:
        rows.insert(0, (sheet.header[file_position], sheet.header[position]))
    first_file, _ = rows[0]
    return rows if find(first_file) else rows[1:]


def _is_one_hot(sheet: Sheet, positions: Sequence[int]) -> bool:
    """Say whether the columns are named after classes, and hold only 0 and 1."""
    if not sheet.header or len(positions) < 2:
        return False
    if any(title_key(sheet.title(position)) in LABEL_TITLES for position in positions):
        return False
    return all({*read_labels(sheet.column(at)).values} <= {"0", "1", ""} for at in positions)


def _marked_titles(sheet: Sheet, positions: Sequence[int]) -> list[str]:
    """Return the title of the column that has each row's 1, or "" if none has."""
    marks = np.array([read_labels(sheet.column(at)).by_row() for at in positions]).T == "1"
    titles = np.array([sheet.title(position) for position in positions])
    labels = []
    for number, own in zip(sheet.row_numbers.tolist(), marks, strict=True):
        if own.sum() > 1:
            raise InputError(
                f"{sheet.name}, row {number}, has several names: {listing(titles[own].tolist())}. "
                "A picture can have only one. Choose one column with --label."
            )
        labels.append("".join(titles[own]))
    return labels
