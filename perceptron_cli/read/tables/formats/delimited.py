"""Split delimited text into cells, all of which stay text. pyarrow is the one parser."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import pyarrow
import pyarrow.csv

from perceptron_cli import limits
from perceptron_cli.errors import InputError
from perceptron_cli.read.tables.arrow_cells import TextCells
from perceptron_cli.read.tables.cells import Grid

# The delimiter and the width are judged from the first lines.
HEAD_LINES = 100
HEAD_BYTES = 2**18
FEWEST_HEAD_LINES = 12  # of a table so wide that fewer would fit in those bytes
DELIMITERS = "\t;|,"  # Of equally good ones, the first wins. Commas also stand within cells.
LEAST_EVENNESS_FOR_SPACES = 0.9
# Spaces separate the columns only if some lie beside digits, and none look like those of prose.
SPACE_BESIDE_DIGIT = re.compile(rb"\d[ \t]+\S|[ \t][-+.]?\d")
SPACE_IN_PROSE = re.compile(rb"[^\W\d] [^\W\d]+[,;|]|[,;|] ")
# In choosing the usual width, a row counts once for each cell, up to so many. A few full rows
# then outweigh more lines of a title.
MOST_VOTES = 4
BLOCK_BYTES = 2**23  # No row can be longer.


class _Line(NamedTuple):
    text: bytes
    width: int  # its number of cells


def read_delimited(data: bytes, name: str) -> Grid:
    """Return the cells of UTF-8 text. The delimiter is the one that gives the most even rows."""
    head = _head(data)
    evenness = {mark: _evenness(head, mark) for mark in DELIMITERS if mark.encode() in head}
    delimiter = max(evenness, key=evenness.__getitem__, default="\t")
    if SPACE_BESIDE_DIGIT.search(head) and not SPACE_IN_PROSE.search(head):
        to_beat = max(LEAST_EVENNESS_FOR_SPACES, evenness.get(delimiter, 0))
        if _evenness(_with_tabs_for_spaces(head), "\t") > to_beat:
            return _split(_with_tabs_for_spaces(data), name, "\t")
    return _split(_without_spaces_before_quotes(data, delimiter), name, delimiter)


def _split(data: bytes, name: str, delimiter: str) -> Grid:
    lines = _lines(_head(data), delimiter)
    width = _usual_width(lines)
    limits.check(width, limits.COLUMNS, f"columns in {name}")

    # Lines of another width may come first. Blank ones among them are kept, so that no row moves.
    above: list[list[str]] = []
    start = 0
    for line in lines:
        line_start = max(start, data.find(line.text.partition(b"\n")[0], start))
        line_ends = len(re.findall(rb"\r\n?|\n", data[start:line_start]))
        blank_lines = line_ends - 1 if start else line_ends
        above += [[]] * blank_lines
        if line.width == width:
            start = line_start
            break
        above.append(
            [cells[0].as_py() for cells in _columns(line.text, 0, name, delimiter, line.width)]
        )
        start = line_start + len(line.text)

    columns = _columns(data, start, name, delimiter, width)
    grid = Grid(name, [TextCells(column) for column in columns], above, delimiter=delimiter)
    if b'"' in data and data.count(b"\n", start) > len(columns[0]):
        _refuse_open_quotes(grid, data, delimiter)
    return grid


def _head(data: bytes) -> bytes:
    first_line = data[: 4 * HEAD_BYTES].partition(b"\n")[0]
    size = max(HEAD_BYTES, FEWEST_HEAD_LINES * len(first_line))
    lines = data[:size].splitlines()
    if size < len(data):
        del lines[-1]  # It is cut off.
    return b"\n".join(lines[:HEAD_LINES])


def _lines(head: bytes, delimiter: str) -> list[_Line]:
    """Return the rows that are not blank."""
    lines = []

    def keep(row: Any) -> str:
        if row.text.strip(f' \t"`{delimiter}'):
            lines.append(_Line(row.text.encode(), row.actual_columns))
        return "skip"

    # The parser reports only rows of the wrong width, so it is told a width that no row has.
    most_delimiters = max(line.count(delimiter.encode()) for line in head.splitlines() or [b""])
    impossible_width = min(2 * most_delimiters + 9, 2 * limits.COLUMNS)
    _parse(head + b"\n", 0, delimiter, impossible_width, keep, only_to_check=True)
    return lines


def _usual_width(lines: list[_Line]) -> int:
    counts = Counter(line.width for line in lines)
    return max(counts, key=lambda width: counts[width] * min(width, MOST_VOTES), default=1)


def _evenness(head: bytes, delimiter: str) -> float:
    """Return the share of the rows that have the usual width, or 0 if that is one cell."""
    lines = _lines(head, delimiter)
    width = _usual_width(lines)
    return sum(line.width == width for line in lines) / len(lines) if width > 1 else 0


def _with_tabs_for_spaces(data: bytes) -> bytes:
    """Put one tab for each run of white space that is not in quotes."""
    cells = re.compile(rb'(?:"[^"]*"|\S)+').findall if b'"' in data else bytes.split
    return b"".join(b"\t".join(cells(line)) + b"\n" for line in data.splitlines())


def _without_spaces_before_quotes(data: bytes, delimiter: str) -> bytes:
    """After a space, the parser would take a quote for part of the text."""
    if b'"' not in data or f'{delimiter} "'.encode() not in data:
        return data
    mark = re.escape(delimiter)
    return re.sub(f'(?<={mark}) +(?="[^"\r\n{mark}])'.encode(), b"", data)


def _columns(data: bytes, start: int, name: str, delimiter: str, width: int) -> list[Any]:
    """Return an array for each column of the rows from `start` on, which must all be so wide."""
    ragged = []

    def refuse(row: Any) -> str:
        ragged.append(row)
        return "error"

    try:
        return list(_parse(data, start, delimiter, width, refuse).columns)
    except pyarrow.ArrowInvalid as error:
        if not ragged:
            fault = "has no rows." if "Empty" in str(error) else f"cannot be read: {error}"
            raise InputError(f"{name} {fault}") from None
    # A line of only spaces, delimiters or a code fence is blank. Finding such lines is slow, so it
    # is done only after a row has proved ragged.
    filler = rf"(?m)^(?:[ \t{re.escape(delimiter)}]+|```.*?)(?=\r?$)"
    blanked, count = re.subn(filler.encode(), b"", data[start:])
    if count:
        return _columns(blanked, 0, name, delimiter, width)
    raise InputError(
        f"{name} has {width} columns, but this row has {ragged[0].actual_columns}: "
        f"{ragged[0].text[:80]}"
    )


def _parse(
    data: bytes,
    start: int,
    delimiter: str,
    width: int,
    on_other_width: Callable[[Any], str],
    *,
    only_to_check: bool = False,
) -> Any:
    names = [str(position) for position in range(width)]
    # A thread of the parser that outlives a short command hangs its exit, and one block needs none.
    threaded = len(data) > BLOCK_BYTES and not only_to_check
    return pyarrow.csv.read_csv(
        pyarrow.BufferReader(pyarrow.py_buffer(data).slice(start)),
        pyarrow.csv.ReadOptions(column_names=names, block_size=BLOCK_BYTES, use_threads=threaded),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=on_other_width,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pyarrow.string()),
            include_columns=names[:1] if only_to_check else names,
        ),
    )


def _refuse_open_quotes(grid: Grid, data: bytes, delimiter: str) -> None:
    """The parser lets a quote that is never closed take the rows below it into its cell."""
    cell_end = rf" *([\r\n{re.escape(delimiter)}]|$)"
    for position, column in enumerate(grid.columns):
        for row, cell in enumerate(map(str, column.in_rows(slice(None)))):
            could_hold_a_row = "\n" in cell and cell.count(delimiter) >= len(grid.columns) - 1
            if not could_hold_a_row:
                continue
            quoted = '"' + cell.replace('"', '""') + '"'
            if not re.search((re.escape(quoted) + cell_end).encode(), data):
                line = len(grid.above) + row + 1
                raise InputError(
                    f"{grid.name}, line {line}, column {position + 1}: a quote is not closed."
                )
