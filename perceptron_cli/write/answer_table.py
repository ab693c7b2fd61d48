"""`recall -o answers.csv`: a table cue's own cells with the answers beside them, or a row a cue."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.patterns import CACHED, Array, blocks
from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.inputs.origin import Box
from perceptron_cli.model.answers import DECIMALS, Answer
from perceptron_cli.model.reasons import in_words
from perceptron_cli.regression.regressor import Estimate
from perceptron_cli.write.answer_writer import AnsweredBatch, AnswerWriter
from perceptron_cli.write.signature import ANSWER_TITLES, ESTIMATE_TITLES
from perceptron_cli.write.table_formats import TextFormat, table_format

if TYPE_CHECKING:
    from perceptron_cli.read.tables.sheet import Sheet

Columns = dict[str, list[str]]  # the cells under each title


class AnswerTable(AnswerWriter):
    """Gathers the answers, and writes them as one table at the end.

    Each of `probability_names`, which are all the model's names or none, gets a column too.
    """

    def __init__(self, path: Path, probability_names: Sequence[str] = ()) -> None:
        self.path = path
        self.probability_names = probability_names
        self.answers: list[Answer | str] = []  # A string names a cue that could not be read.
        self.probabilities: list[Array] = []
        self.sheet: Sheet | None = None
        self.has_boxes = False

    def write(self, batch: AnsweredBatch) -> None:
        self.has_boxes = batch.photo is not None
        self._add(batch.answers, batch.cues.sheet)
        if self.probability_names:
            given = batch.arrays.probabilities  # A photo with no face has none.
            self.probabilities.append(np.nan * batch.arrays.scores if given is None else given)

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
        file = _format_for(self.path, self.sheet)
        added = self._answer_columns(answers, file)
        if self.sheet:
            file.write(_table_with(self.sheet, added, file))
        else:
            file.write(self._row_for_each_answer(added, file))

    def _answer_columns(self, answers: list[Answer], file: TextFormat) -> Columns:
        def chance(probability: float | None) -> str:
            if probability is None or math.isnan(probability):
                return ""
            return f"{probability:.4f}".replace(".", file.decimal_mark)

        predicted, probability = ANSWER_TITLES
        columns = {
            predicted: [file.protected(answer.name or "") for answer in answers],
            probability: [chance(own.probability if own.name else None) for own in answers],
        }
        for place in range(1, max((len(answer.top) for answer in answers), default=0)):
            ranked = [answer.top[place] if answer.top else None for answer in answers]
            columns[f"top_{place + 1}"] = [
                file.protected(own.name) if own else "" for own in ranked
            ]
            columns[f"top_{place + 1}_{probability}"] = [
                chance(own.probability if own else None) for own in ranked
            ]
        if self.probabilities:
            by_name = np.concatenate(self.probabilities).astype(float).round(DECIMALS).T.tolist()
            for name, chances in zip(self.probability_names, by_name, strict=True):
                columns[f"{probability}_{name}"] = [chance(own) for own in chances]
        return columns | _reason_column(answers, file)

    def _row_for_each_answer(self, added: Columns, file: TextFormat) -> Iterator[list[str]]:
        box_titles = Box._fields if self.has_boxes else ()
        yield ["cue", "score", *box_titles, *added]
        no_box = [""] * len(box_titles)
        added_rows = zip(*added.values(), strict=True)
        for answer in self.answers:
            if isinstance(answer, str):
                yield [file.protected(answer), "", *no_box, *[""] * len(added)]
            else:
                box = [str(side) for side in answer.box or no_box]
                yield [file.protected(answer.cue), f"{answer.score:.4f}", *box, *next(added_rows)]


def write_estimates(path: Path, sheet: "Sheet | None", estimates: Sequence[Estimate]) -> None:
    """Write the answers of a model of numbers, beside the cells of their table if there is one."""
    file = _format_for(path, sheet)
    columns = zip(*((own.value, own.low, own.high) for own in estimates), strict=True)
    added = {
        title: [str(number).replace(".", file.decimal_mark) for number in column]
        for title, column in zip(ESTIMATE_TITLES, columns, strict=True)
    }
    added |= _reason_column(estimates, file)
    if sheet:
        file.write(_table_with(sheet, added, file))
    else:
        cues = [file.protected(estimate.cue) for estimate in estimates]
        file.write([["cue", *added], *zip(cues, *added.values(), strict=True)])


def _reason_column(answers: Sequence[Answer | Estimate], file: TextFormat) -> Columns:
    if not (answers and answers[0].because):
        return {}
    return {"because": [file.protected(in_words(answer.because)) for answer in answers]}


def _format_for(path: Path, sheet: "Sheet | None") -> TextFormat:
    if sheet is None:
        return table_format(path, ",", ".")
    return table_format(path, sheet.grid.delimiter, sheet.decimal or ".")


def _table_with(sheet: "Sheet", added: Columns, file: TextFormat) -> Iterator[Sequence[str]]:
    """Yield every line of the table with the added columns, blank rows too, so that none moves."""
    yield from _lines_above_the_data(sheet, list(added), file)

    # Blank rows were not answered, so their added cells stay empty.
    row_count = len(sheet.columns[0])
    added_cells = np.full((len(added), row_count), "", object)
    added_cells[:, sheet.kept] = np.array(list(added.values()), object)
    for block in blocks(row_count, sheet.width, CACHED):
        columns = [_cue_cells(sheet, column[block].to_pylist(), file) for column in sheet.columns]
        yield from zip(*columns, *added_cells[:, block].tolist(), strict=True)


def _lines_above_the_data(
    sheet: "Sheet", added_titles: list[str], file: TextFormat
) -> Iterator[list[str]]:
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
            yield _cue_cells(sheet, header, file) + _unused_titles(header, added_titles)
        else:
            padding = [""] * (sheet.width - len(line))
            yield _cue_cells(sheet, line, file) + padding + [""] * len(added_titles)


def _cue_cells(sheet: "Sheet", cells: list[str], file: TextFormat) -> list[str]:
    """Return cells of the cue so that a spreadsheet takes them as it took the cue's own.

    A workbook marks `=1+1` as text, and CSV cannot, so there the cell is escaped. A text file has
    no such mark to lose, and programs that read the answers need its cells unchanged.
    """
    if sheet.grid.from_workbook:
        return [file.protected(cell) for cell in cells]
    return cells


def _unused_titles(header: list[str], wanted: list[str]) -> list[str]:
    """Return the titles of the answers, numbered if the table has such columns already."""
    titles = wanted
    number = 1
    while any(title in header for title in titles):
        number += 1
        titles = [f"{title}_{number}" for title in wanted]
    return titles
