"""Split delimited text into cells, all of which stay text. pyarrow is the one parser."""

import re
from collections import Counter
from typing import Any, NamedTuple

import pyarrow
import pyarrow.csv

from perceptron_cli import limits
from perceptron_cli.errors import InputError

HEAD_BYTES = 2**18
HEAD_LINES = 100
DELIMITERS = "\t;|,"  # the comma is last, as it also stands in numbers and in text


class Grid(NamedTuple):
    """A table's cells, just as they are written. A blank line is a row of empty cells."""

    name: str
    above: list[list[str]]  # the first lines, if they have another width than the rest
    columns: list[Any]  # pyarrow arrays of text
    delimiter: str
    sparse: bool = False  # a column that is absent is all zeros
    exact: bool = False  # the one line above is the header, and even an empty row is a row
    from_workbook: bool = False  # a cell such as =1+1 was marked as text, and is no formula

    def rows(self, count: int) -> list[list[str]]:
        """Return the lines above, and then the first `count` rows."""
        columns = (column[:count].to_pylist() for column in self.columns)
        return [*self.above, *map(list, zip(*columns, strict=True))]


def split(data: bytes, name: str, delimiter: str | None = None) -> Grid:
    """Return the cells of UTF-8 text. The delimiter is the one that gives the most even rows."""
    head = data[: max(HEAD_BYTES, 12 * len(data[: 4 * HEAD_BYTES].partition(b"\n")[0]))]
    head = b"\n".join(head.splitlines()[: -1 if len(head) < len(data) else None][:HEAD_LINES])
    if delimiter is None:
        evenness = {
            mark: _width(_lines(head, mark))[1] for mark in DELIMITERS if mark.encode() in head
        }
        delimiter = max(evenness, key=evenness.__getitem__, default="\t")
        spaced = not re.search(rb"[^\W\d] [^\W\d]+[,;|]|[,;|] ", head) and re.search(
            rb"\d[ \t]+\S|[ \t][-+.]?\d", head
        )
        if spaced and _width(_lines(_tabbed(head), "\t"))[1] > max(0.9, evenness.get(delimiter, 0)):
            return split(_tabbed(data), name, "\t")
    data, lines = _tidied(data, delimiter), _lines(head, delimiter)
    width, start = _width(lines)[0], 0
    above: list[list[str]] = []
    limits.check(width, limits.COLUMNS, f"columns in {name}")
    for text, count in _lines(_tidied(head, delimiter), delimiter):
        place = max(start, data.find(text.encode().partition(b"\n")[0], start))
        above += [[]] * max(0, len(re.findall(rb"\r\n?|\n", data[start:place])) - bool(start))
        if count == width:
            start = place
            break
        above.append(
            [column[0].as_py() for column in _parsed(text.encode(), 0, name, delimiter, count)]
        )
        start = place + len(text.encode())
    grid = Grid(name, above, _parsed(data, start, name, delimiter, width), delimiter)
    if b'"' in data and data.count(b"\n", start) > len(grid.columns[0]):
        _refuse_open_quotes(grid, data)
    return grid


def _lines(head: bytes, delimiter: str) -> list[tuple[str, int]]:
    """Return the text and the number of cells of each row that is not blank."""
    found = []

    def note(row: Any) -> str:
        if row.text.strip(f' \t"`{delimiter}'):
            found.append((row.text, row.actual_columns))
        return "skip"

    # No row is as wide as this, so the parser reports each one.
    width = max(line.count(delimiter.encode()) for line in head.splitlines() or [b""]) * 2 + 9
    _read(head + b"\n", 0, delimiter, min(width, 2 * limits.COLUMNS), note, threads=False)
    return found


def _width(lines: list[tuple[str, int]]) -> tuple[int, float]:
    """Return the usual number of cells, and the share of rows that have it unless it is 1."""
    counts = Counter(count for _, count in lines) or Counter([1])
    width = max(counts, key=lambda count: counts[count] * min(count, 4))
    return width, (width > 1) * counts[width] / counts.total()


def _tabbed(data: bytes) -> bytes:
    """Put one tab for each run of white space that is not in quotes."""
    cells = re.compile(rb'(?:"[^"]*"|\S)+').findall if b'"' in data else bytes.split
    return b"".join(b"\t".join(cells(line)) + b"\n" for line in data.splitlines())


def _tidied(data: bytes, delimiter: str) -> bytes:
    """Take out spaces before quotes, which would make them part of the text."""
    mark = re.escape(delimiter.encode())
    spaced = b'"' in data and delimiter.encode() + b' "' in data
    return re.sub(b'(?<=%s) +(?="[^"\r\n%s])' % (mark, mark), b"", data) if spaced else data


def _parsed(data: bytes, start: int, name: str, delimiter: str, width: int) -> list[Any]:
    ragged = []

    def refuse(row: Any) -> str:
        ragged.append(row)
        return "error"

    try:
        return list(_read(data, start, delimiter, width, refuse).columns)
    except pyarrow.ArrowInvalid as error:
        # Lines of only spaces, delimiters or a code fence are blank. Finding them is slow.
        filler = b"(?m)^(?:[ \t%s]+|```.*?)(?=\r?$)" % re.escape(delimiter.encode())
        if ragged and (blanked := re.sub(filler, b"", data[start:])) != data[start:]:
            return _parsed(blanked, 0, name, delimiter, width)
        if ragged:
            raise InputError(
                f"{name} has {width} columns, but this row has {ragged[0].actual_columns}: "
                f"{ragged[0].text[:80]}"
            ) from None
        raise InputError(
            f"{name} has no rows."
            if "Empty" in str(error)
            else f"{name} cannot be read as a table: {error}"
        ) from None


def _read(
    data: bytes, start: int, delimiter: str, width: int, odd_row: Any, *, threads: bool = True
) -> Any:
    names = [str(position) for position in range(width)]
    return pyarrow.csv.read_csv(
        pyarrow.BufferReader(pyarrow.py_buffer(data).slice(start)),
        pyarrow.csv.ReadOptions(column_names=names, block_size=2**23, use_threads=threads),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=odd_row,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pyarrow.string()),
            include_columns=[] if threads else names[:1],
        ),
    )


def _refuse_open_quotes(grid: Grid, data: bytes) -> None:
    """The parser lets a quote that is never closed take the rows below it into its cell."""
    for position, column in enumerate(grid.columns):
        for row, cell in enumerate(column.to_pylist()):
            if "\n" in cell and cell.count(grid.delimiter) >= len(grid.columns) - 1:
                quoted = re.escape('"' + cell.replace('"', '""') + '"').encode()
                if not re.search(quoted + b" *([\r\n%s]|$)" % grid.delimiter.encode(), data):
                    line = len(grid.above) + row + 1
                    raise InputError(
                        f"{grid.name}, line {line}, column {position + 1}: a quote is not closed."
                    )
