"""Put columns of answers beside the table that they answer. No row or column of it moves."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.patterns import CACHED, blocks
from perceptron_cli.read.tables.cells import Cell
from perceptron_cli.write.table_formats import TableFormat, table_format

if TYPE_CHECKING:
    from perceptron_cli.read.tables.sheet import Sheet

Columns = dict[str, list[Cell]]  # the cells under each title


def format_like(path: Path, sheet: "Sheet | None") -> TableFormat:
    """Return the format for this path, with the delimiter and the decimal mark of the cues."""
    if sheet is None or sheet.grid.delimiter is None:
        return table_format(path, None, ".")
    return table_format(path, sheet.grid.delimiter, sheet.notation.decimal_mark or ".")


def rows_with(sheet: "Sheet", added: Columns, file: TableFormat) -> Iterator[Sequence[Cell]]:
    """Yield every line of the table with the added columns, its blank rows too."""
    margin: list[Cell] = [""] * sheet.grid.blank_columns
    for line in _lines_above_the_data(sheet, list(added), file):
        yield margin + line

    _, first_row, is_data = sheet.placement
    added_cells = np.full((len(added), len(is_data)), "", object)  # Blank rows have no answer.
    added_cells[:, is_data] = np.array(list(added.values()), object)
    for block in blocks(len(is_data), sheet.width, CACHED):
        rows = slice(first_row + block.start, first_row + block.stop)
        blank_columns = [[cell] * (block.stop - block.start) for cell in margin]
        columns = [_prepared(sheet, own.in_rows(rows), file) for own in sheet.grid.columns]
        yield from zip(*blank_columns, *columns, *added_cells[:, block].tolist(), strict=True)


def _lines_above_the_data(
    sheet: "Sheet", added_titles: list[str], file: TableFormat
) -> Iterator[list[Cell]]:
    """Yield any titles, the header and any row of units. A table with no header gets one."""
    header_line, first_row, _ = sheet.placement
    lines = sheet.grid.first_rows(first_row)
    if header_line is None:
        header_line = len(lines)
        lines.append([sheet.title(position) for position in range(sheet.width)])
    for number, line in enumerate(lines):
        if number == header_line:
            # The header may be written a cell short or long, and `sheet.header` is made to fit.
            header = list(line if len(line) == sheet.width else sheet.header)
            yield [*_prepared(sheet, header, file), *_unused_titles(header, added_titles)]
        else:
            padding: list[Cell] = [""] * (max(sheet.width - len(line), 0) + len(added_titles))
            yield _prepared(sheet, list(line), file) + padding


def _prepared(sheet: "Sheet", cells: list[Cell], file: TableFormat) -> list[Cell]:
    """Return cells of the cue so that a spreadsheet takes them as it took the cue's own."""
    is_text_file = sheet.grid.delimiter is not None
    return file.copied(cells) if is_text_file else [file.typed(cell) for cell in cells]


def _unused_titles(header: Sequence[Cell], wanted: list[str]) -> list[str]:
    """Return the titles of the answers, numbered if the table has such columns already."""
    titles = wanted
    number = 1
    while any(title in header for title in titles):
        number += 1
        titles = [f"{title}_{number}" for title in wanted]
    return titles
