"""`recall -o answers.csv`: a table cue's own cells with the answers beside them, or a row a cue."""

import csv
import io
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from perceptron_cli.data.files import replacing
from perceptron_cli.data.signature import sign_table
from perceptron_cli.errors import InputError
from perceptron_cli.models.answers import Answer

if TYPE_CHECKING:
    from perceptron_cli.data.tables.sheet import Sheet

ANSWER_TITLES = ("predicted", "probability")


class AnswerTable:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.answers: list[Answer | str] = []  # or the name of a cue that could not be read
        self.sheet: Sheet | None = None

    def add(self, answers: Sequence[Answer | str], sheet: "Sheet | None") -> None:
        if self.answers and sheet is not self.sheet:
            raise InputError(
                f"{self.path} holds one table's rows. Give that table as the only cue."
            )
        self.answers += answers
        self.sheet = sheet

    def finish(self) -> None:
        answers = [answer for answer in self.answers if isinstance(answer, Answer)]
        if not answers:
            return
        sheet, text = self.sheet, io.StringIO()
        rows = (
            _beside(sheet, answers)
            if sheet
            else [["cue", "score", *ANSWER_TITLES], *map(_row, self.answers)]
        )
        usual = ";" if sheet and sheet.grid.delimiter == ";" else ","
        delimiter = "\t" if self.path.suffix.lower() == ".tsv" else usual
        csv.writer(text, delimiter=delimiter).writerows(rows)
        # Without a byte-order mark, a spreadsheet would garble all that is not ASCII.
        content = text.getvalue()
        with replacing(self.path) as file:
            file.write(
                content.encode("ascii" if content.isascii() else "utf-8-sig", "backslashreplace")
            )
        sign_table(self.path)


def _beside(sheet: "Sheet", answers: list[Answer]) -> list[list[str]]:
    """Return every line of the table, titles and blank rows too, so that none moves."""
    rows, first = sheet.grid.rows(), len(sheet.grid.above) + sheet.start
    added = [["", ""]] * len(rows)
    for line, answer in zip((first + sheet.kept).tolist(), answers, strict=True):
        added[line] = _cells(answer, sheet.decimal or ".")
    if sheet.header_line is None:
        rows.insert(first, [sheet.title(position) for position in range(sheet.width)])
        added.insert(first, [])
    line = first if sheet.header_line is None else sheet.header_line
    if len(rows[line]) != sheet.width:
        rows[line] = sheet.header
    again = next(
        n
        for n in range(1, len(rows[line]) + 2)
        if _titles(n)[0] not in rows[line] and _titles(n)[1] not in rows[line]
    )
    added[line] = _titles(again)
    return [
        row + [""] * (sheet.width - len(row)) + more for row, more in zip(rows, added, strict=True)
    ]


def _titles(count: int) -> list[str]:
    return [title + f"_{count}" * (count > 1) for title in ANSWER_TITLES]


def _row(answer: Answer | str) -> list[str]:
    if isinstance(answer, str):
        return [_as_text(answer), "", "", ""]
    return [_as_text(answer.cue), f"{answer.score:.4f}", *_cells(answer, ".")]


def _cells(answer: Answer, decimal: str) -> list[str]:
    if answer.name is None or answer.probability is None:
        return [_as_text(answer.name or ""), ""]
    return [_as_text(answer.name), f"{answer.probability:.4f}".replace(".", decimal)]


@lru_cache(1000)
def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula. A plain number is none."""
    risky = cell.lstrip()[:1] in ("=", "+", "-", "@") or cell[:1] in ("\t", "\r")
    return f"'{cell}" if risky and not re.fullmatch(r"[-+][0-9]+(\.[0-9]+)?", cell) else cell
