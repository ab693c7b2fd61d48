"""Tell a table's format by its content, and call the reader for it."""

import codecs
import re

from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener
from perceptron_cli.read.source import Frame, TableOptions, Tabular
from perceptron_cli.read.tables.cells import Grid

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_FILES = {
    "a picture, and a table is needed here": (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp|P[4-6](\s\d+){3}\s"
    ),
    "in a format that perceptron cannot read. Export its table as CSV": (
        rb"%PDF-|PAR1|SQLite format|\x80[\2-\5]|\x89HDF|MATLAB"
    ),
    "an archive. Unpack it, and give what is in it": rb"\xfd7zXZ|BZh\d|7z\xbc|Rar!|.{257}ustar",
}
ARFF_START = rb"(?i)(?:\s*%[^\r\n]*[\r\n])*\s*@relation\b"
# Comments and rows with only a label may come before the first row that has a value.
LIBSVM_START = (
    rb"(?m)(?:\s*(?:#.*\n|[^\s:,;]+[ \t]*\r?\n))*"
    rb"\s*[^\s:,;]+(?:[ \t]+(?:\d+|qid):[-+.\deE]+)+[ \t]*(?:#.*)?\r?$"
)
# 12:30 could be a LIBSVM cell or a time. These could not be times, or come twice in a line.
NOT_A_TIME = rb"[ \t]([0-9]|[0-9]{3,}):|:[-+\d]*\.|:.*:"
SEARCHED_BYTES = 2**20


def read_grid(data: Tabular, name: str, options: TableOptions, listener: Listener) -> Grid:
    """Each reader is imported only if it is needed, since its library takes a while to load."""
    is_workbook = isinstance(data, bytes) and data.startswith(WORKBOOK_STARTS)
    if options.sheet and not is_workbook:
        raise InputError(f"--sheet is for workbooks, and {name} is not one.")
    if isinstance(data, Frame):
        from perceptron_cli.read.tables.formats.frames import read_frame

        return read_frame(data, name)
    if is_workbook:
        from perceptron_cli.read.tables.formats.workbook import read_workbook

        return read_workbook(data, name, options.sheet, listener)
    for what, start in OTHER_FILES.items():
        if re.match(start, data, re.S):
            raise InputError(f"{name} is {what}.")
    return _read_text(_as_utf8(data, name, options.encoding), name)


def _read_text(data: bytes, name: str) -> Grid:
    head = data[:SEARCHED_BYTES]
    if re.match(ARFF_START, head):
        from perceptron_cli.read.tables.formats.arff import read_arff

        return read_arff(data.decode(), name)
    if re.match(LIBSVM_START, head) and re.search(NOT_A_TIME, head):
        from perceptron_cli.read.tables.formats.libsvm import read_libsvm

        return read_libsvm(data, name)
    from perceptron_cli.read.tables.formats.delimited import read_delimited

    return read_delimited(data, name)


def _as_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    marked = (own for mark, own in BYTE_ORDER_MARKS.items() if data.startswith(mark))
    encoding = next(marked, encoding)
    try:
        if encoding or not data.isascii():
            data = data.decode(encoding or "utf-8").encode()
    except LookupError:
        raise InputError(
            f"--encoding {encoding} is not known. Try cp1252, latin-1 or utf-16."
        ) from None
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding or 'UTF-8'} text. If a spreadsheet on Windows saved it, try "
            '--encoding cp1252, or save it as "CSV UTF-8".'
        ) from None
    data = data.rstrip(b"\0")
    # UTF-16 with no byte-order mark is valid UTF-8, in which every other byte is 0.
    start = data[:1000]
    if start.count(b"\0") > len(start) / 20:
        raise InputError(
            f"{name} is not a table in UTF-8 text. If it is text, try --encoding utf-16-le."
        )
    return data
