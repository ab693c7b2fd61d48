"""Write rows of text as CSV, TSV or a workbook, so that users' text stays text."""

import csv
import io
import re
import sys
import zipfile
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from perceptron_cli.errors import InputError
from perceptron_cli.files import STANDARD_INPUT, replacing
from perceptron_cli.write.signature import SIGNATURE

Rows = Iterable[Sequence[str]]

FORMULA_START = re.compile(r"[\t\r]|\s*[-+=@]")
# These begin as a formula does, but are none: -1.5, -1e-05, the duration -1:30:00, and a dash.
SIGNED_VALUE = re.compile(r"[-+][0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+)?|-[0-9]+:[0-9]{2}:[0-9]{2}|-")
# A workbook gets these as numbers. A code with a leading 0, or of over 15 digits, stays text.
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+]?[0-9]{1,2})?")


class TextFormat:
    """CSV or TSV, in a file or on standard output."""

    def __init__(self, path: Path, delimiter: str, decimal_mark: str) -> None:
        self.path = path
        self.delimiter = delimiter
        self.decimal_mark = decimal_mark

    def protected(self, cell: str) -> str:
        """Return a cell so that a spreadsheet takes it for text, and not for a formula."""
        return _escape_formula(cell)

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


class WorkbookFormat(TextFormat):
    def protected(self, cell: str) -> str:
        return cell  # Each cell of a workbook says whether it is text.

    def write(self, rows: Rows) -> None:
        from xlsxwriter import Workbook

        buffer = io.BytesIO()
        with Workbook(buffer, {"in_memory": True}) as workbook:
            sheet = workbook.add_worksheet("answers")
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    number = self._number(cell)
                    if number is not None:
                        failed = sheet.write_number(row, column, number)
                    else:
                        text = cell.encode(errors="backslashreplace").decode()
                        failed = cell and sheet.write_string(row, column, text)
                    if failed:
                        raise InputError(f"Row {row + 1:,} does not fit in a workbook. Use .csv.")
        with zipfile.ZipFile(buffer, "a") as archive:
            archive.comment = SIGNATURE.encode()
        with replacing(self.path) as file:
            file.write(buffer.getvalue())

    def _number(self, cell: str) -> float | None:
        if self.decimal_mark == ",":  # A point would then mark thousands, which is not plain.
            cell = cell.replace(".", "_").replace(",", ".")
        return float(cell) if PLAIN_NUMBER.fullmatch(cell) else None


def table_format(path: Path, cue_delimiter: str, decimal_mark: str) -> TextFormat:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return WorkbookFormat(path, "", decimal_mark)
    if suffix == ".tsv":
        return TextFormat(path, "\t", decimal_mark)
    # A spreadsheet that saves with semicolons also expects them when it opens a file.
    return TextFormat(path, ";" if cue_delimiter == ";" else ",", decimal_mark)


@lru_cache(1000)
def _escape_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if FORMULA_START.match(cell) and not SIGNED_VALUE.fullmatch(cell):
        return f"'{cell}"
    return cell
