"""`recall -o answers.csv`: a table cue's own cells with the answers beside them, or a row a cue."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.patterns import CACHED, blocks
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


def _beside(sheet: "Sheet", answers: list[Answer]) -> Iterator[Sequence[str]]:
    """Yield every line of the table, titles and blank rows too, so that none moves."""
    head, line = sheet.grid.rows(sheet.start), sheet.header_line
    if line is None:
        line = len(head)
        head.append([sheet.title(position) for position in range(sheet.width)])
    header = head[line] if len(head[line]) == sheet.width else sheet.header
    titles = next(own for own in map(_titles, count(1)) if not {*own} & {*header})
    for place, row in enumerate(head):
        yield (
            header + titles if place == line else row + [""] * (max(0, sheet.width - len(row)) + 2)
        )
    added = np.full((2, len(sheet.columns[0])), "", object)
    added[:, sheet.kept] = _columns(answers, sheet.decimal or ".")
    for part in blocks(added.shape[1], sheet.width, CACHED):
        own = (column[part].to_pylist() for column in sheet.columns)
        yield from zip(*own, *added[:, part].tolist(), strict=True)


def _titles(number: int) -> list[str]:
    return [title + f"_{number}" * (number > 1) for title in ANSWER_TITLES]


def _row(answer: Answer | str) -> list[str]:
    if isinstance(answer, str):
        return [_as_text(answer), "", "", ""]
    (name,), (chance,) = _columns([answer], ".")
    return [_as_text(answer.cue), f"{answer.score:.4f}", name, chance]


def _columns(answers: list[Answer], decimal: str) -> tuple[list[str], list[str]]:
    """Return the cells under `ANSWER_TITLES`."""
    chances = (None if answer.name is None else answer.probability for answer in answers)
    return (
        [_as_text(answer.name or "") for answer in answers],
        ["" if chance is None else f"{chance:.4f}".replace(".", decimal) for chance in chances],
    )


@lru_cache(1000)
def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula. A plain number is none."""
    risky = cell.lstrip()[:1] in ("=", "+", "-", "@") or cell[:1] in ("\t", "\r")
    return f"'{cell}" if risky and not re.fullmatch(r"[-+][0-9]+(\.[0-9]+)?", cell) else cell
