"""Read the cells of one sheet of an .xlsx, .xls or .ods workbook."""

import io
import os
import re
import threading
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import cast

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from perceptron_cli import limits
from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener
from perceptron_cli.read.tables.cells import Cell, Grid, ListedCells
from perceptron_cli.read.tables.formats.extent import (
    Extent,
    Merge,
    check_extent,
    ods_layouts,
    xlsx_extent,
)

ODS_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S")
STDERR = 2
_STDERR_LOCK = threading.Lock()  # Threads share the descriptor, and each must restore the real one.


def read_workbook(data: bytes, name: str, wanted: str | None, listener: Listener) -> Grid:
    """Return the cells of the `wanted` sheet, or else of the first visible one."""
    try:
        return _read_sheet(data, name, wanted, listener)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The readers of ZIP, XML and workbooks raise many kinds.
        raise InputError(f"{name} is a damaged or locked workbook or archive ({error}).") from None


def _read_sheet(data: bytes, name: str, wanted: str | None, listener: Listener) -> Grid:
    # Every kind of workbook but the old .xls is a ZIP archive.
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    members = archive.namelist() if archive else []
    size = sum(member.file_size for member in archive.infolist()) if archive else len(data)
    limits.check(size, limits.FILE_BYTES, f"bytes in {name} when unpacked")
    _refuse_other_archives(members, name)

    ods_sheets = ods_layouts(archive) if archive and "content.xml" in members else {}
    for extent, _ in ods_sheets.values():
        check_extent(extent, size, name)
    with _reader_failures(f"{name} is a damaged workbook."):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheet_name = _choose_sheet(book, name, wanted, listener)
    if archive and "xl/workbook.xml" in members:
        check_extent(xlsx_extent(archive, sheet_name), size, name)
    with _reader_failures(f"{name} has a damaged sheet, {sheet_name}."):
        sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=not ods_sheets)
    # The binary formats can be measured only now, which is still before the costliest step.
    check_extent(Extent(sheet.height, sheet.width), size, name)

    with _reader_failures(
        f"{name} has a date or a duration that is out of range, in the sheet {sheet_name}. Correct "
        "the cell, which may show as ####, or format it as a number."
    ):
        rows = [[_cell(value) for value in row] for row in sheet.to_python(preserve_errors=True)]
    if not rows or sheet.start is None:
        raise InputError(f"{name} has no rows in the sheet {sheet_name}.")
    limits.check(len(rows[0]), limits.COLUMNS, f"columns in {name}")
    merges = ods_sheets[sheet_name][1] if ods_sheets else sheet.merged_cell_ranges
    _fill_merged_cells(rows, merges or (), sheet.start)
    top, left = sheet.start
    columns = [ListedCells(column) for column in zip(*rows, strict=True)]
    return Grid(name, columns, above=[[]] * top, blank_columns=left)


def _cell(value: object) -> Cell:
    """Return a cell as the sheet shows it."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, str) and (duration := ODS_DURATION.fullmatch(value)):
        hours, minutes, seconds = map(float, duration.groups()[1:])
        length = timedelta(hours=hours, minutes=minutes, seconds=seconds)
        return -length if duration[1] else length
    return cast(Cell, value)


def _fill_merged_cells(
    rows: list[list[Cell]], merges: Sequence[Merge], start: tuple[int, int]
) -> None:
    """Give the value of a cell that spans several rows to each of them.

    One that spans several columns is left alone, since it is usually a title.
    """
    top, left = start
    for (first_row, column), (last_row, last_column) in merges:
        spanned = rows[first_row - top : last_row - top + 1] if first_row >= top else []
        if spanned and column == last_column and 0 <= column - left < len(spanned[0]):
            for row in spanned[1:]:
                row[column - left] = spanned[0][column - left]


@contextmanager
def _reader_failures(message: str) -> Iterator[None]:
    """Raise an `InputError` with this message if the workbook reader overflows or panics.

    The reader is written in Rust, which prints a panic straight to the descriptor of stderr. So
    that descriptor leads nowhere while the reader runs.
    """
    with _STDERR_LOCK, open(os.devnull, "wb") as nowhere:
        real_stderr = os.dup(STDERR)
        try:
            os.dup2(nowhere.fileno(), STDERR)
            yield
        except BaseException as error:
            # A panic is no `Exception`, and its class cannot be imported.
            if isinstance(error, OverflowError) or type(error).__name__ == "PanicException":
                raise InputError(message) from None
            raise
        finally:
            os.dup2(real_stderr, STDERR)
            os.close(real_stderr)


def _refuse_other_archives(members: list[str], name: str) -> None:
    if any(member.endswith(".npy") for member in members):
        raise InputError(
            f"{name} is an .npz archive, such as a model, and cannot be read as data. Save each "
            "array in its own .npy file, with np.save."
        )
    if members and not any(member.startswith(("xl/", "content.xml")) for member in members):
        raise InputError(
            f"{name} is a ZIP archive. Unpack it, and give the folder or the table in it."
        )


def _choose_sheet(book: CalamineWorkbook, name: str, wanted: str | None, listener: Listener) -> str:
    if wanted:
        for sheet_name in book.sheet_names:
            if sheet_name.casefold() == wanted.casefold():
                return sheet_name
        raise InputError(f"{name} has no sheet {wanted}. It has {listing(book.sheet_names)}.")
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    if not visible:
        raise InputError(
            f"{name} has no visible sheet. Choose one with --sheet: {listing(book.sheet_names)}."
        )
    first, *others = visible
    if others:
        listener.note(
            f"Read the sheet {first} of {name}. --sheet chooses another: {listing(others)}."
        )
    return first
