"""Find where a table's header and rows are, from the start of its file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from perceptron_cli import limits
from perceptron_cli.data.tables.cells import is_number, number, tidy
from perceptron_cli.data.tables.headers import find_header, numeric_columns, stands_out
from perceptron_cli.errors import InputError, counted, listing
from perceptron_cli.listener import Listener

HEAD_BYTES = 2**20
HEAD_CELLS = 10_000
SNIFFED_CHARACTERS = 8000


class Layout(NamedTuple):
    """A table file, split into its header and the bytes of its rows."""

    name: str
    header: list[str]  # empty if there is none
    width: int
    filled: int  # the width without empty columns at the end
    delimiter: str
    decimal: str | None  # None if the first rows do not show it
    small: list[int]  # the columns whose first rows hold only whole numbers under 1000
    long: list[int]  # ...and only whole numbers of more digits than any measurement has
    data: bytes
    start: int  # of the rows, in data

    def title(self, position: int) -> str:
        """Return what to call a column: its name, or else its number from 1."""
        return (self.header[position] if self.header else "") or f"column {position + 1}"


def not_utf8(name: str) -> InputError:
    return InputError(
        f'{name} is not a table in UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".'
    )


def find_layout(
    data: bytes, name: str, known: Sequence[str], decimal: str | None, listener: Listener
) -> Layout:
    """Return the layout.

    A row with one of the `known` column names is surely the header, and `decimal` is the mark to
    assume if the file does not show its own.
    """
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

    numeric = numeric_columns(rows, width)
    header_row, first = find_header(rows, width, numeric, known)
    if header_row is None and stands_out(rows[first:], numeric):
        header_row, first = first, first + 1
        listener.note(
            f"Took the first row of {name} for its header: {listing(rows[first - 1], 4)}."
        )
    if first == len(rows):
        raise InputError(f"{name} has a header but no rows.")
    if skipped := first - (header_row is not None):
        listener.note(f"Skipped {counted(skipped, 'line')} of text above the rows of {name}.")
    header = [] if header_row is None else _padded(rows[header_row], rows[first:], width)
    start = sum(map(len, head[: found[first - 1][1]])) if first else 0
    data, start = _tidied(data, start, delimiter)
    used = (place for row in (header, *rows[first:]) for place, cell in enumerate(row) if cell)
    filled = min(width, max(used) + 1)
    cells = {cell for row in rows[first:] for cell in row}
    if delimiter == ";":  # here a comma or a point could be either mark, so look further
        marked = re.compile(rb"(?<=[;\n])[0-9]+[.,][0-9.,]+").finditer(data, start, start + 2**22)
        cells |= {match[0].decode() for match in islice(marked, HEAD_CELLS)}
    decimal = _decimal(cells, delimiter, decimal, name)
    body = [row for row in rows[first:] if len(row) == width]
    small = [p for p in numeric if all(row[p].isdecimal() and len(row[p]) < 4 for row in body)]
    long = [p for p in numeric if all(row[p].isdecimal() and len(row[p]) > 14 for row in body)]
    return Layout(name, header, width, filled, delimiter, decimal, small, long, data, start)


def _delimiter(lines: list[str]) -> str:
    sample = io.StringIO()
    for count, line in enumerate(lines):
        if count >= 6 and sample.tell() > SNIFFED_CHARACTERS:
            break
        sample.write(line.replace("\0", "").rstrip("\r\n") + "\n")
    present = [mark for mark in ",;\t|" if mark in sample.getvalue()] or ["\t"]
    if len(present) == 1:
        return present[0]
    from clevercsv import Sniffer  # slow to import

    dialect = Sniffer().sniff(sample.getvalue(), delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else present[0]


def _padded(header: list[str], rows: list[list[str]], width: int) -> list[str]:
    """Fit a header that is one short, for a last empty column or for R's first one of row names."""
    if len(header) < width and any(row[-1] for row in rows):
        header = ["", *header]
    return [*header, *[""] * width][:width]


def _decimal(cells: set[str], delimiter: str, assumed: str | None, name: str) -> str | None:
    """Return the decimal mark that the cells show, or else the one to assume."""
    marked = sorted(cell for cell in cells if ("," in cell or "." in cell) and is_number(cell))
    votes = Counter((number(cell, ".") is None, number(cell, ",") is None) for cell in marked)
    points, commas = votes[False, True], votes[True, False]
    if points or commas:
        return "." if points >= commas else ","
    if delimiter != ";" or not marked:
        return None if assumed == "," and delimiter == "," else assumed
    if all("," in cell for cell in marked):
        return None if assumed == "." else ","
    if assumed:
        return assumed
    raise InputError(
        f"{name}: the point in '{marked[0]}' could mark thousands or decimals. "
        "Save the numbers without thousands separators, or with commas between the columns."
    )


def _tidied(data: bytes, start: int, delimiter: str) -> tuple[bytes, int]:
    """Take out spaces before quotes, and lines of only separators, spaces or a code fence."""
    mark = delimiter.encode()
    if b'"' in data and mark + b' "' in data:
        data, start = re.sub(b'(?<=[%s]) +(?="[^"\r\n%s])' % (mark, mark), b"", data[start:]), 0
    filler, stream = b' \t"' + mark, io.BytesIO(data)
    stream.seek(start)
    # A look at how the lines begin is much faster than the pattern.
    if data.find(b"\n", start, -1) > 0 and {line[0] for line in stream}.isdisjoint(b"`" + filler):
        return data, start
    blank = b"[\r\n](?:[%s]+|```.*?)(?=[\r\n]|\\Z)" % filler
    return re.sub(blank, b"\n", b"\n" + data[start:]), 0
