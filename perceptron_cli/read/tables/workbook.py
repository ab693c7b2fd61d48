"""Read the cells of one sheet of an .xlsx, .xls or .ods workbook."""

import io
import os
import re
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from perceptron_cli import limits
from perceptron_cli.errors import InputError, listing
from perceptron_cli.listener import Listener
from perceptron_cli.read.tables.extent import Extent, check_extent, ods_extents, xlsx_extent

STDERR = 2
_STDERR_LOCK = threading.Lock()  # Threads share the descriptor, and each must restore the real one.


def read_workbook(
    data: bytes, name: str, wanted: str | None, listener: Listener
) -> list[list[object]]:
    """Return the rows of the `wanted` sheet, or else of the first visible one."""
    try:
        return _read_sheet(data, name, wanted, listener)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The readers of ZIP, XML and workbooks raise many kinds.
        raise InputError(f"{name} is a damaged or locked workbook or archive ({error}).") from None


def _read_sheet(
    data: bytes, name: str, wanted: str | None, listener: Listener
) -> list[list[object]]:
    # Every kind of workbook but the old .xls is a ZIP archive.
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    members = archive.namelist() if archive else []
    size = sum(member.file_size for member in archive.infolist()) if archive else len(data)
    limits.check(size, limits.FILE_BYTES, f"bytes in {name} when unpacked")
    _refuse_other_archives(members, name)

    if archive and "content.xml" in members:
        for extent in ods_extents(archive):
            check_extent(extent, size, name)
    with _reader_failures(f"{name} is a damaged workbook."):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheet_name = _choose_sheet(book, name, wanted, listener)
    if archive and "xl/workbook.xml" in members:
        check_extent(xlsx_extent(archive, sheet_name), size, name)
    with _reader_failures(f"{name} has a damaged sheet, {sheet_name}."):
        sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=False)
    # The binary formats can be measured only now, which is still before the costliest step.
    check_extent(Extent(sheet.height, sheet.width), size, name)

    with _reader_failures(
        f"{name} has a date or a duration that is out of range, in the sheet {sheet_name}. "
        "Mend the cell, which may show as ####, or format it as a number."
    ):
        rows = sheet.to_python()
    first_row = sheet.start[0] if sheet.start else 0
    blank_rows: list[list[object]] = [[]] * first_row
    return blank_rows + [[_as_written(cell) for cell in row] for row in rows]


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
            f"{name} is an .npz archive, such as a model. "
            "Save data with np.save, an array to a file."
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
        sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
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


def _as_written(cell: object) -> object:
    """Return a cell as a spreadsheet shows it. Its numbers are all floats, shown to 15 digits."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(cell, str) and cell.startswith("PT"):  # a duration in an .ods file
        return re.sub(r"^PT(\d+)H(\d\d)M(\d\d)[.\d]*S$", r"\1:\2:\3", cell)
    return str(cell).upper() if isinstance(cell, bool) else cell
