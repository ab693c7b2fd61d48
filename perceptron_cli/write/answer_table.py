"""`recall -o answers.csv`: a table cue's own cells with the answers beside them, or a row a cue."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.patterns import CACHED, blocks
from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.files import replacing
from perceptron_cli.inputs.origin import Box
from perceptron_cli.model.answers import Answer
from perceptron_cli.regression.regressor import Estimate
from perceptron_cli.write.answer_writer import AnsweredBatch, AnswerWriter
from perceptron_cli.write.signature import ANSWER_TITLES, ESTIMATE_TITLES

if TYPE_CHECKING:
    from perceptron_cli.read.tables.sheet import Sheet

FORMULA_START = re.compile(r"[\t\r]|\s*[-+=@]")
# These begin as a formula does, but are none: -1.5, -1e-05, the duration -1:30:00, and a dash.
SIGNED_VALUE = re.compile(r"[-+][0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+)?|-[0-9]+:[0-9]{2}:[0-9]{2}|-")


class AnswerTable(AnswerWriter):
    """Gathers the answers, and writes them as one CSV or TSV file at the end."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.answers: list[Answer | str] = []  # A string names a cue that could not be read.
        self.sheet: Sheet | None = None
        self.has_boxes = False

    def write(self, batch: AnsweredBatch) -> None:
        self.has_boxes = batch.photo is not None
        self._add(batch.answers, batch.cues.sheet)

    def write_error(self, error: BadCue) -> None:
        self._add([error.cue], None)

    def _add(self, answers: Sequence[Answer | str], sheet: "Sheet | None") -> None:
        """Take some answers, and the table whose rows they answer, if there is one."""
        if self.answers and sheet is not self.sheet:
            raise InputError(
                f"{self.path} holds one table's rows. Give that table as the only cue."
            )
        self.answers += answers
        self.sheet = sheet

    def finish(self) -> None:
        """Write the file, unless every cue was bad. An empty folder gives the header alone."""
        answers = [answer for answer in self.answers if isinstance(answer, Answer)]
        if self.answers and not answers:
            return
        if self.sheet:
            decimal_mark = self.sheet.decimal or "."
            names = [_name_cell(answer) for answer in answers]
            chances = [_probability_cell(answer, decimal_mark) for answer in answers]
            added = dict(zip(ANSWER_TITLES, (names, chances), strict=True))
            _write(self.path, self.sheet, _table_with(self.sheet, added))
        else:
            box_titles = Box._fields if self.has_boxes else ()
            _write(self.path, None, _row_for_each_answer(self.answers, box_titles))


def write_estimates(path: Path, sheet: "Sheet | None", estimates: Sequence[Estimate]) -> None:
    """Write the answers of a model of numbers, beside the cells of their table if there is one."""
    decimal_mark = (sheet and sheet.decimal) or "."
    _, *columns = zip(*estimates, strict=True)
    added = {
        title: [str(number).replace(".", decimal_mark) for number in column]
        for title, column in zip(ESTIMATE_TITLES, columns, strict=True)
    }
    if sheet:
        _write(path, sheet, _table_with(sheet, added))
    else:
        cues = [_escape_formula(estimate.cue) for estimate in estimates]
        _write(path, None, [["cue", *added], *zip(cues, *added.values(), strict=True)])


def _write(path: Path, sheet: "Sheet | None", rows: Iterable[Sequence[str]]) -> None:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=_delimiter(path, sheet)).writerows(rows)
    text = buffer.getvalue()
    # Without a byte-order mark, a spreadsheet would garble all that is not ASCII.
    encoding = "ascii" if text.isascii() else "utf-8-sig"
    with replacing(path) as file:
        file.write(text.encode(encoding, "backslashreplace"))


def _delimiter(path: Path, sheet: "Sheet | None") -> str:
    if path.suffix.lower() == ".tsv":
        return "\t"
    # A spreadsheet that saves with semicolons also expects them when it opens a file.
    return ";" if sheet and sheet.grid.delimiter == ";" else ","


def _row_for_each_answer(
    answers: Sequence[Answer | str], box_titles: Sequence[str]
) -> Iterator[list[str]]:
    yield ["cue", "score", *box_titles, *ANSWER_TITLES]
    no_box = [""] * len(box_titles)
    for answer in answers:
        if isinstance(answer, str):
            yield [_escape_formula(answer), "", *no_box, "", ""]
        else:
            box = [str(side) for side in answer.box or no_box]
            verdict = _name_cell(answer), _probability_cell(answer, ".")
            yield [_escape_formula(answer.cue), f"{answer.score:.4f}", *box, *verdict]


def _table_with(sheet: "Sheet", added: dict[str, list[str]]) -> Iterator[Sequence[str]]:
    """Yield every line of the table with the added columns, blank rows too, so that none moves."""
    yield from _lines_above_the_data(sheet, list(added))

    # Blank rows were not answered, so their added cells stay empty.
    row_count = len(sheet.columns[0])
    added_cells = np.full((len(added), row_count), "", object)
    added_cells[:, sheet.kept] = np.array(list(added.values()), object)
    for block in blocks(row_count, sheet.width, CACHED):
        columns = [_cue_cells(sheet, column[block].to_pylist()) for column in sheet.columns]
        yield from zip(*columns, *added_cells[:, block].tolist(), strict=True)


def _lines_above_the_data(sheet: "Sheet", added_titles: list[str]) -> Iterator[list[str]]:
    """Yield any titles, the header and any row of units. A table with no header gets one."""
    lines = sheet.grid.rows(sheet.start)
    header_line = sheet.header_line
    if header_line is None:
        header_line = len(lines)
        lines.append([sheet.title(position) for position in range(sheet.width)])
    for number, line in enumerate(lines):
        if number == header_line:
            # The header may be written a cell short or long, and `sheet.header` is made to fit.
            header = line if len(line) == sheet.width else sheet.header
            yield _cue_cells(sheet, header) + _unused_titles(header, added_titles)
        else:
            padding = [""] * (sheet.width - len(line))
            yield _cue_cells(sheet, line) + padding + [""] * len(added_titles)


def _cue_cells(sheet: "Sheet", cells: list[str]) -> list[str]:
    """Return cells of the cue so that a spreadsheet takes them as it took the cue's own.

    A workbook marks `=1+1` as text, and CSV cannot, so there the cell is escaped. A text file has
    no such mark to lose, and programs that read the answers need its cells unchanged.
    """
    if sheet.grid.from_workbook:
        return [_escape_formula(cell) for cell in cells]
    return cells


def _unused_titles(header: list[str], wanted: list[str]) -> list[str]:
    """Return the titles of the answers, numbered if the table has such columns already."""
    titles = wanted
    number = 1
    while any(title in header for title in titles):
        number += 1
        titles = [f"{title}_{number}" for title in wanted]
    return titles


def _name_cell(answer: Answer) -> str:
    return _escape_formula(answer.name or "")


def _probability_cell(answer: Answer, decimal_mark: str) -> str:
    if answer.name is None or answer.probability is None:
        return ""
    return f"{answer.probability:.4f}".replace(".", decimal_mark)


@lru_cache(1000)
def _escape_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if FORMULA_START.match(cell) and not SIGNED_VALUE.fullmatch(cell):
        return f"'{cell}"
    return cell
