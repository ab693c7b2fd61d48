"""`recall -o answers.csv`: a table cue's own cells with the answers beside them, or a row a cue."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.inputs.origin import Box
from perceptron_cli.model.answers import DECIMALS, Answer
from perceptron_cli.model.reasons import in_words
from perceptron_cli.read.tables.cells import Cell
from perceptron_cli.regression.regressor import Estimate
from perceptron_cli.write.answer_writer import AnsweredBatch, Batch, EstimatedBatch, Writer
from perceptron_cli.write.beside_cues import Columns, format_like, rows_with
from perceptron_cli.write.model_outputs import ModelOutputs
from perceptron_cli.write.signature import ANSWER_TITLES, ESTIMATE_TITLES
from perceptron_cli.write.table_formats import TableFormat

if TYPE_CHECKING:
    from perceptron_cli.read.tables.sheet import Sheet

Result = TypeVar("Result", bound=Answer | Estimate)


class _Table(Writer[Batch], Generic[Batch, Result]):
    """Gathers the results, and writes them as one table at the end."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.results: list[Result | BadCue] = []
        self.sheet: Sheet | None = None

    @abstractmethod
    def answer_columns(self, results: list[Result], file: TableFormat) -> Columns: ...

    def cue_columns(self, results: list[Result], file: TableFormat) -> Columns:
        """Return what follows the cue's name, where the cues are not a table's rows."""
        return {}

    def write_error(self, error: BadCue) -> None:
        self.gather([error], None)

    def gather(self, results: Sequence[Result | BadCue], sheet: "Sheet | None") -> None:
        """Take some results, and the table whose rows they answer, if there is one."""
        if self.results and sheet is not self.sheet:
            raise InputError(
                f"{self.path} holds one table's rows. Give that table as the only cue."
            )
        self.results += results
        self.sheet = sheet

    def finish(self) -> None:
        """Write the file, unless every cue was bad. An empty folder gives the header alone."""
        answered = [result for result in self.results if not isinstance(result, BadCue)]
        if self.results and not answered:
            return
        file = format_like(self.path, self.sheet)
        added = self.answer_columns(answered, file)
        if answered and answered[0].because:
            added["because"] = [file.typed(in_words(result.because)) for result in answered]
        if self.sheet:
            file.write(rows_with(self.sheet, added, file))
        else:
            file.write(self._row_for_each_cue(self.cue_columns(answered, file) | added, file))

    def _row_for_each_cue(self, columns: Columns, file: TableFormat) -> Iterator[list[Cell]]:
        yield ["cue", *columns]
        rows = zip(*columns.values(), strict=True)
        blanks = [""] * len(columns)
        for result in self.results:
            yield [file.typed(result.cue), *(blanks if isinstance(result, BadCue) else next(rows))]


class AnswerTable(_Table[AnsweredBatch, Answer]):
    """Each of `probability_names`, which are all the model's names or none, gets a column too."""

    def __init__(self, path: Path, outputs: ModelOutputs, probability_names: Sequence[str]) -> None:
        super().__init__(path)
        self.outputs = outputs
        self.output_rows: list[list[float]] = []
        self.probability_names = probability_names
        self.probabilities: list[Array] = []
        self.has_boxes = False

    def write(self, batch: AnsweredBatch) -> None:
        self.has_boxes = batch.photo is not None
        self.gather(batch.answers, batch.cues.sheet)
        if self.outputs.are_listed:
            self.output_rows += self.outputs.listed(batch.arrays)
        if self.probability_names:
            probabilities = batch.arrays.probabilities
            if probabilities is None:  # A photo with no face has none.
                probabilities = np.full(batch.arrays.scores.shape, np.nan)
            self.probabilities.append(probabilities)

    def cue_columns(self, results: list[Answer], file: TableFormat) -> Columns:
        columns = {"score": _four_decimals((answer.score for answer in results), file)}
        for at, side in enumerate(Box._fields if self.has_boxes else ()):
            columns[side] = file.numbers([str(own.box[at]) if own.box else "" for own in results])
        return columns

    def answer_columns(self, results: list[Answer], file: TableFormat) -> Columns:
        predicted, probability = ANSWER_TITLES
        chances = (answer.probability if answer.name else None for answer in results)
        columns = {
            predicted: [file.name(answer.name or "") for answer in results],
            probability: _four_decimals(chances, file),
        }
        for place in range(1, max((len(answer.top) for answer in results), default=0)):
            ranked = [answer.top[place] if answer.top else None for answer in results]
            title = f"top_{place + 1}"
            columns[title] = [file.name(own.name) if own else "" for own in ranked]
            chances = (own.probability if own else None for own in ranked)
            columns[f"{title}_{probability}"] = _four_decimals(chances, file)
        if self.probabilities:
            by_name = np.concatenate(self.probabilities).astype(float).round(DECIMALS).T.tolist()
            for name, own_chances in zip(self.probability_names, by_name, strict=True):
                columns[f"{probability}_{name}"] = _four_decimals(own_chances, file)
        for unit, values in enumerate(zip(*self.output_rows, strict=True), 1):
            columns[f"output_{unit}"] = file.numbers([f"{value:.15g}" for value in values])
        return columns


class EstimateTable(_Table[EstimatedBatch, Estimate]):
    def write(self, batch: EstimatedBatch) -> None:
        self.gather(batch.answers, batch.cues.sheet)

    def answer_columns(self, results: list[Estimate], file: TableFormat) -> Columns:
        columns = zip(*((own.value, own.low, own.high) for own in results), strict=True)
        return {
            title: file.numbers([str(number) for number in column])
            for title, column in zip(ESTIMATE_TITLES, columns, strict=True)
        }


def _four_decimals(numbers: Iterable[float | None], file: TableFormat) -> list[Cell]:
    return file.numbers(["" if own is None or math.isnan(own) else f"{own:.4f}" for own in numbers])
