"""To cells from text in its encoding, a workbook, LIBSVM rows, or a data frame."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow

from perceptron_cli import limits
from perceptron_cli.errors import InputError
from perceptron_cli.listener import Listener
from perceptron_cli.read.source import Frame, TableOptions, Tabular
from perceptron_cli.read.tables.delimited import Grid, split

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_FILES = {
    "a picture, and a table is needed here": (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp|P[4-6](\s\d+){3}\s"
    ),
    "in a format that is not read. Export its table as CSV": (
        rb"%PDF-|PAR1|SQLite format|\x80[\2-\5]|\x89HDF|MATLAB"
    ),
    "an archive. Unpack it, and give what is in it": rb"\xfd7zXZ|BZh\d|7z\xbc|Rar!|.{257}ustar",
}
LIBSVM = re.compile(
    rb"(?:\s*(?:#.*\n|[^\s:,;]+ *\r?\n))*\s*[^\s:,;]+(?:[ \t]+\d+:[-+.\deE]+)+ *(?:#.*)?\r?$", re.M
)
NOT_A_CELL = re.compile(r"\s(?![0-9]{1,9}:[^\s:]+(?!\S))(\S+)")


def read_grid(data: Tabular, name: str, options: TableOptions, listener: Listener) -> Grid:
    if isinstance(data, Frame):
        return _from_frame(data, name)
    if data.startswith(WORKBOOKS):
        from perceptron_cli.read.tables.workbook import read_workbook

        rows = read_workbook(data, name, options.sheet, listener)
        return _from_rows(rows, name)._replace(from_workbook=True)
    for what, start in OTHER_FILES.items():
        if re.match(start, data, re.S):
            raise InputError(f"{name} is {what}.")
    if options.sheet:
        raise InputError(f"--sheet is for workbooks, and {name} is not one.")
    data = _as_utf8(data, name, options.encoding)
    # 12:30 could be a time, but then not every row's first index would be a small one.
    if LIBSVM.match(data[: 2**20]) and re.search(
        rb"[ \t]([0-9]|[0-9]{3,}):|:[-+\d]*\.|:.*:", data[: 2**16]
    ):
        return _from_rows(_libsvm(data.decode(), name), name)._replace(sparse=True)
    return split(data, name)


def _as_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    encoding = next((own for mark, own in MARKS.items() if data.startswith(mark)), encoding)
    try:
        data = (
            data if not encoding and data.isascii() else data.decode(encoding or "utf-8").encode()
        )
    except LookupError:
        raise InputError(
            f"--encoding {encoding} is not known. Try cp1252, latin-1 or utf-16."
        ) from None
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding or 'UTF-8'} text. If a spreadsheet on Windows saved it, try "
            '--encoding cp1252, or save it as "CSV UTF-8".'
        ) from None
    if data[:1000].rstrip(b"\0").count(b"\0") > min(len(data), 1000) / 20:
        raise InputError(
            f"{name} is not a table in UTF-8 text. If it is text, try --encoding utf-16-le."
        )
    return data.rstrip(b"\0") if data.endswith(b"\0") else data


def _from_frame(frame: Frame, name: str) -> Grid:
    try:
        table = pyarrow.table(frame.columns)
        columns = [column.cast(pyarrow.string()).fill_null("") for column in table.columns]
    except (pyarrow.ArrowException, ValueError, TypeError) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from None
    if not table.num_rows or not columns:
        raise InputError(f"{name} has no rows.")
    limits.check(len(columns), limits.COLUMNS, f"columns in {name}")
    return Grid(name, [table.column_names], columns, "\t", exact=True)


def _from_rows(rows: Iterable[Sequence[object]], name: str) -> Grid:
    """Write rows as a CSV file would hold them, so that all formats go on alike."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return split(text.getvalue().encode(), name, ",")


def _libsvm(text: str, name: str) -> Iterable[list[str]]:
    """Yield a header, and then each row's values and its label."""
    lines = [line.partition("#")[0] for line in text.splitlines() if not line.startswith("#")]
    places = []
    for number, line in enumerate(lines, 1):
        if bad := NOT_A_CELL.search(" ".join(["", *line.split(None, 1)[1:]])):
            raise InputError(f"{name}, row {number}: '{bad[1]}' is not a LIBSVM index:value.")
        places.append(np.array(_words(line)[1::2], np.int32))
    every = np.concatenate([[1], *places])
    first, last = int(every.min()), int(every.max())
    limits.check(last, limits.COLUMNS, f"columns in {name}")
    limits.check(4 * last * len(lines), limits.FILE_BYTES, f"bytes of inputs from {name}")
    yield [*(f"x{index}" for index in range(first, last + 1)), "label"]
    for words, own in zip(map(_words, lines), places, strict=True):
        row = np.full(last + 1, "0", object)
        row[own] = words[2::2]
        yield [*row[first:].tolist(), words[0]] if words else []


def _words(line: str) -> list[str]:
    """Return a LIBSVM row's label, and then each index and its value."""
    words = line.split(None, 1)
    return words[:1] + "".join(words[1:]).replace(":", " ").split()
