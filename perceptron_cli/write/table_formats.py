"""Write a table as CSV, TSV or a workbook, so that users' text stays text."""

import csv
import io
import re
import sys
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

from perceptron_cli.errors import InputError
from perceptron_cli.files import STANDARD_INPUT, replacing
from perceptron_cli.read.tables.cells import Cell, shown
from perceptron_cli.write.signature import SIGNATURE

Rows = Iterable[Sequence[Cell]]

FORMULA_START = re.compile(r"[\t\r]|\s*[-+=@]")
# These begin as a formula does, but are none: -1.5, -1e-05, the duration -1:30:00, and a dash.
SIGNED_VALUE = re.compile(r"[-+][0-9]+([.,:][0-9]+)*([eE][-+]?[0-9]+)?|-")
# A workbook gets these as numbers. A code with a leading 0, or of over 15 digits, stays text.
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+]?[0-9]{1,2})?")
TRUTHS = ("TRUE", "FALSE")  # as a workbook's truth values are read
TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss.000",
    timedelta: "[h]:mm:ss.000",
}


class TableFormat(ABC):
    """Each cell goes through the method for its origin, and the rows are then written."""

    def __init__(self, path: Path, decimal_mark: str) -> None:
        self.path = path
        self.decimal_mark = decimal_mark

    @abstractmethod
    def copied(self, cells: list[Cell]) -> list[Cell]:
        """Prepare the cells of a text file, which have no types."""

    @abstractmethod
    def typed(self, cell: Cell) -> Cell:
        """Prepare a cell whose type is known, so that text is never taken for a formula."""

    @abstractmethod
    def numbers(self, texts: list[str]) -> list[Cell]:
        """Prepare numbers that are written with a decimal point, or are blank."""

    def name(self, name: str) -> Cell:
        """Prepare one of the model's names, so that it equals the cell that it was learned from."""
        return self.typed(self.copied([name])[0])

    @abstractmethod
    def write(self, rows: Rows) -> None: ...


class TextFormat(TableFormat):
    """CSV or TSV, in a file or on standard output."""

    def __init__(self, path: Path, decimal_mark: str, delimiter: str) -> None:
        super().__init__(path, decimal_mark)
        self.delimiter = delimiter

    def copied(self, cells: list[Cell]) -> list[Cell]:
        return cells  # Programs that read the answers need the cue's cells unchanged.

    def typed(self, cell: Cell) -> Cell:
        return _escape_formula(shown(cell))

    def name(self, name: str) -> Cell:
        return _escape_formula(name)

    def numbers(self, texts: list[str]) -> list[Cell]:
        return [text.replace(".", self.decimal_mark) for text in texts]

    def write(self, rows: Rows) -> None:
        if str(self.path) == STANDARD_INPUT:
            csv.writer(sys.stdout, delimiter=self.delimiter, lineterminator="\n").writerows(rows)
            return
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=self.delimiter).writerows(rows)
        text = buffer.getvalue()
        # Without a byte-order mark, a spreadsheet would garble all that is not ASCII.
        encoding = "ascii" if text.isascii() else "utf-8-sig"
        with replacing(self.path) as file:
            file.write(text.encode(encoding, "backslashreplace"))


class WorkbookFormat(TableFormat):
    def copied(self, cells: list[Cell]) -> list[Cell]:
        return [self._number_or_text(str(cell)) for cell in cells]

    def typed(self, cell: Cell) -> Cell:
        return cell  # Each cell of a workbook says whether it is text.

    def numbers(self, texts: list[str]) -> list[Cell]:
        return [float(text) if text else "" for text in texts]

    def write(self, rows: Rows) -> None:
        from xlsxwriter import Workbook

        buffer = io.BytesIO()
        with Workbook(buffer, {"in_memory": True}) as workbook:
            sheet = workbook.add_worksheet("answers")
            styles = {
                kind: workbook.add_format({"num_format": form})
                for kind, form in TIME_FORMATS.items()
            }
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if cell != "" and not _write_cell(sheet, (row, column), cell, styles):
                        raise InputError(f"Row {row + 1:,} does not fit in a workbook. Use .csv.")
            sheet.autofit()
        with zipfile.ZipFile(buffer, "a") as archive:
            archive.comment = SIGNATURE.encode()
        with replacing(self.path) as file:
            file.write(buffer.getvalue())

    def _number_or_text(self, text: str) -> Cell:
        # Where the comma is the decimal mark, a point marks thousands, which is not plain.
        plain = text if self.decimal_mark == "." else text.replace(".", "_").replace(",", ".")
        return float(plain) if PLAIN_NUMBER.fullmatch(plain) else text


def table_format(path: Path, cue_delimiter: str | None, decimal_mark: str) -> TableFormat:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return WorkbookFormat(path, decimal_mark)
    if suffix == ".tsv":
        return TextFormat(path, decimal_mark, "\t")
    # A spreadsheet that saves with semicolons also expects them when it opens a file.
    return TextFormat(path, decimal_mark, ";" if cue_delimiter == ";" else ",")


def _write_cell(sheet: Any, place: tuple[int, int], cell: Cell, styles: dict[type, Any]) -> bool:
    """Write one cell, and say whether it fitted."""
    if cell in TRUTHS:
        error_code = sheet.write_boolean(*place, cell == "TRUE")
    elif isinstance(cell, str):
        error_code = sheet.write_string(*place, cell.encode(errors="backslashreplace").decode())
    elif isinstance(cell, int | float):
        error_code = sheet.write_number(*place, cell)
    else:
        error_code = sheet.write_datetime(*place, cell, styles[type(cell)])
    return not error_code


@lru_cache(1000)
def _escape_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if FORMULA_START.match(cell) and not SIGNED_VALUE.fullmatch(cell):
        return f"'{cell}"
    return cell
