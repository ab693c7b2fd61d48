"""Find where a table's header and rows are, from the start of its file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from perceptron_cli import limits
from perceptron_cli.data.cells import header_key, is_gap, is_number, number, tidy
from perceptron_cli.errors import InputError, counted
from perceptron_cli.listener import Listener

HEAD_BYTES = 2**20
HEAD_CELLS = 10_000
SNIFFED_CHARACTERS = 8000


class Layout(NamedTuple):
    """A table file, split into its header and the bytes of its rows."""

    name: str
    header: list[str]  # empty if there is none
    width: int
    filled: (
        int  # the width without the empty columns that a separator at the end of each row leaves
    )
    delimiter: str
    decimal: str | None  # None if the first rows do not show it
    data: bytes
    start: int  # of the rows, in data

    def title(self, position: int) -> str:
        """Return what to call a column: its name, or else its number from 1."""
        return (self.header[position] if self.header else "") or f"column {position + 1}"


def not_utf8(name: str) -> InputError:
    return InputError(
        f'{name} is not a table in UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".'
    )


def find_layout(data: bytes, name: str, known: Sequence[str], listener: Listener) -> Layout:
    """Return the layout. A row that has one of the `known` column names is surely the header."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    head = data[:HEAD_BYTES].splitlines(keepends=True)[: -1 if len(data) > HEAD_BYTES else None]
    try:
        lines = [line.decode() for line in head[:300]]
    except UnicodeDecodeError:
        raise not_utf8(name) from None
    delimiter = _delimiter(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    wanted = max(12, HEAD_CELLS // (max((line.count(delimiter) for line in lines), default=0) + 1))
    try:
        found = [([*map(tidy, row)], reader.line_num) for row in islice(reader, wanted)]
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table: {error}.") from None
    found = [(row, end) for row, end in found if any(row) and not row[0].startswith("```")]
    if not found:
        raise InputError(f"{name} has no rows.")
    rows = [row for row, _ in found]
    width = max(Counter(map(len, rows)).items(), key=lambda item: item[0] * item[1])[0]
    limits.check(width, limits.COLUMNS, f"columns in {name}")

    header_row, first = _header_and_first_row(rows, width, known)
    if first == len(rows):
        raise InputError(f"{name} has a header but no rows.")
    if skipped := first - (header_row is not None):
        listener.note(f"Skipped {counted(skipped, 'line')} of text above the rows of {name}.")
    header = [] if header_row is None else _padded(rows[header_row], rows[first:], width)
    start = sum(map(len, head[: found[first - 1][1]])) if first else 0
    data, start = _without_blank_rows(data, start, delimiter)
    used = (place for row in (header, *rows[first:]) for place, cell in enumerate(row) if cell)
    filled = min(width, max(used) + 1)
    return Layout(
        name, header, width, filled, delimiter, _decimal(rows[first:], delimiter), data, start
    )


def _delimiter(lines: list[str]) -> str:
    sample = io.StringIO()
    for count, line in enumerate(lines):
        if count >= 6 and sample.tell() > SNIFFED_CHARACTERS:
            break
        sample.write(line.replace("\0", "").rstrip("\r\n") + "\n")
    present = [mark for mark in ",;\t|" if mark in sample.getvalue()] or [","]
    if len(present) == 1:
        return present[0]
    from clevercsv import Sniffer  # slow to import

    dialect = Sniffer().sniff(sample.getvalue(), delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else present[0]


def _header_and_first_row(
    rows: list[list[str]], width: int, known: Sequence[str]
) -> tuple[int | None, int]:
    """Return the index of the header, if any, and that of the first row of data."""
    full = [row for row in rows if len(row) == width]
    body = full[len(full) // 2 :]
    numeric = [
        column
        for column in range(width)
        if 2 * sum(is_number(row[column]) for row in body)
        > sum(not is_gap(row[column]) for row in body)
    ]

    def is_data(row: list[str]) -> bool:
        if not numeric:
            return len(row) == width and 2 * sum(map(bool, row)) > sum(map(bool, body[-1]))
        cells = [row[column] for column in numeric if column < len(row)]
        words = sum(not (is_number(cell) or is_gap(cell)) for cell in cells)
        if not any(map(is_number, cells)):  # a row of gaps, unless it is a title in the first cell
            return len(row) == width and not words and any(row[1:])
        return 2 * len(row) > width and 2 * words < len(cells)

    first = next((index for index, row in enumerate(rows) if is_data(row)), len(rows))
    keys = {header_key(name) for name in known if not is_number(name)}
    named = [sum(header_key(cell) in keys for cell in row) for row in rows[: first + 1]]
    if max(named) > 0:
        header = named.index(max(named))
        return header, max(first, header + 1)
    above = [index for index in range(first) if width - 1 <= len(rows[index]) <= width + 1]
    header = max(reversed(above), key=lambda index: len(set(rows[index]) - {""}), default=-1)
    if header >= 0 and 2 * sum(map(bool, rows[header])) > sum(map(bool, body[-1])):
        return header, first
    if first < len(rows) - 1 and _stands_out(rows[first], rows[first + 1 :], numeric):
        return first, first + 1
    return None, first


def _stands_out(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Say whether a row that could be data is a header: 0,1,2,3 or names unlike the values."""
    cells = [cell for cell in row if is_number(cell)]
    if len(cells) > 2 and cells == [str(count) for count in range(len(cells))]:
        return True
    if not all(cell.isdecimal() for cell in cells) or len(set(row)) < len(row):
        return False
    verdicts = []
    for column, cell in enumerate(row):
        values = [other[column] for other in below if column < len(other)]
        if column in numeric:
            verdicts += [] if is_number(cell) or is_gap(cell) else [True]
        elif 2 * len(set(values)) <= len(values):
            verdicts.append(cell not in values)
    in_order = cells == sorted(cells, key=int) and all(int(cell) > 1000 for cell in cells)
    return bool(verdicts) and all(verdicts) and (in_order or not cells)


def _padded(header: list[str], rows: list[list[str]], width: int) -> list[str]:
    """Fit a header that is one short, for a last empty column or for R's first one of row names."""
    if len(header) < width and any(row[-1] for row in rows):
        header = ["", *header]
    return [*header, *[""] * width][:width]


def _decimal(rows: list[list[str]], delimiter: str) -> str | None:
    marked = {cell for row in rows for cell in row if "," in cell or "." in cell}
    votes = Counter((number(cell, ".") is None, number(cell, ",") is None) for cell in marked)
    points, commas = votes[False, True], votes[True, False]
    if points or commas:
        return "." if points >= commas else ","
    ambiguous = any("," in cell and is_number(cell) for cell in marked)
    return "," if ambiguous and delimiter == ";" else None


def _without_blank_rows(data: bytes, start: int, delimiter: str) -> tuple[bytes, int]:
    """Empty the lines that hold only separators, spaces or a code fence."""
    filler = b' \t"' + delimiter.encode()
    stream = io.BytesIO(data)
    stream.seek(start)
    # A look at how the lines begin is much faster than the pattern.
    if data.find(b"\n", start, -1) > 0 and {line[0] for line in stream}.isdisjoint(b"`" + filler):
        return data, start
    blank = b"[\r\n](?:[%s]+|```.*?)(?=[\r\n]|\\Z)" % filler
    return re.sub(blank, b"\n", b"\n" + data[start:]), 0
