"""Refuse a sheet in which a stray cell lies far from the table.

The workbook reader makes room for the whole rectangle around a sheet's values, so a file of a few
kilobytes could take gigabytes. An .xlsx or .ods file is therefore measured before it is read.
"""

import re
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

from perceptron_cli import limits
from perceptron_cli.errors import InputError

# The address of an .xlsx cell that holds something, as in <c r="B7"><v>. A cell that has only a
# format is closed at once. A pattern finds these several times as fast as an XML parser.
FILLED_CELL = re.compile(rb"""r=["']([A-Z]{1,9})([0-9]{1,12})["'][^>/]*>\s*<[^/]""")
BLOCK_BYTES = 2**20
OVERLAP_BYTES = 1000  # so that a cell on the border between two blocks is found

ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


# The first and the last (row, column) of a merged cell, counted from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]


class Extent(NamedTuple):
    """The last row and the last column that hold a value, counted from 1."""

    rows: int
    columns: int


def check_extent(extent: Extent, unpacked_bytes: int, name: str) -> None:
    """Refuse a large sheet that is nearly empty. A real cell takes several bytes of its file."""
    if extent.rows * extent.columns > max(limits.SPARSE_SHEET_CELLS, unpacked_bytes):
        raise InputError(
            f"{name} has a sheet that is nearly empty, but reaches row {extent.rows:,} and column "
            f"{extent.columns:,}. Delete the stray cells below and beside the table. "
            "Ctrl+End leads to them."
        )


def xlsx_extent(archive: zipfile.ZipFile, sheet_name: str) -> Extent:
    """Measure one sheet by its cells, since the size that it declares is often wrong."""
    last_row = last_column = 0
    text = b""
    with archive.open(_xlsx_sheet_path(archive, sheet_name)) as file:
        while block := file.read(BLOCK_BYTES):
            text = text[-OVERLAP_BYTES:] + block
            addresses = FILLED_CELL.findall(text)
            rows = {row for _, row in addresses}
            columns = {column for column, _ in addresses}
            last_row = max([last_row, *map(int, rows)])
            last_column = max([last_column, *map(_column_number, columns)])
    return Extent(last_row, last_column)


def _xlsx_sheet_path(archive: zipfile.ZipFile, sheet_name: str) -> str:
    """Return the member of the archive that holds this sheet."""
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheets = {sheet.get("name"): sheet for sheet in workbook.iterfind(".//{*}sheet")}
    # The namespace of the sheet's link differs between editions of the format.
    link_id = next(value for key, value in sheets[sheet_name].items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    path = "xl/" + targets[link_id].removeprefix("/").removeprefix("xl/")
    members = {member.lower(): member for member in archive.namelist()}
    return members[path.lower()]


def _column_number(letters: bytes) -> int:
    """Return 1 for A, 26 for Z and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def ods_layouts(archive: zipfile.ZipFile) -> dict[str, tuple[Extent, list[Merge]]]:
    """Measure every sheet, since all are read when an .ods file is opened.

    The workbook reader does not report this format's merged cells, so they are listed too.
    """
    layouts = {}
    merges: list[Merge] = []
    row = last_row = last_column = 0
    with archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == f"{ODS_TABLE}table-row":
                first_row = row
                row += _ods_count(element, "rows-repeated")
                if width := _read_ods_row(element, first_row, merges):
                    last_row = row
                    last_column = max(last_column, width)
                element.clear()
            elif element.tag == f"{ODS_TABLE}table":
                name = element.get(f"{ODS_TABLE}name", "")
                while name in layouts:  # Only a damaged file has a name twice.
                    name += "'"
                layouts[name] = Extent(last_row, last_column), merges
                merges = []
                row = last_row = last_column = 0
    return layouts


def _read_ods_row(cells: ElementTree.Element, row: int, merges: list[Merge]) -> int:
    """Add the row's merged cells to `merges`, and return the last column that holds a value."""
    column = width = 0
    for cell in cells:
        spanned_rows = _ods_count(cell, "rows-spanned")
        if spanned_rows > 1:
            last_column = column + _ods_count(cell, "columns-spanned") - 1
            merges.append(((row, column), (row + spanned_rows - 1, last_column)))
        column += _ods_count(cell, "columns-repeated")
        if ODS_VALUE_TYPE in cell.attrib:
            width = column
    return width


def _ods_count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{ODS_TABLE}number-{what}", 1))
