"""Print what a model of numbers is, what it predicts, and how well."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from perceptron_cli.errors import BadCue, counted, escaped
from perceptron_cli.model.reasons import in_words
from perceptron_cli.regression.evaluation import NumberEvaluation
from perceptron_cli.regression.ranges import COVERAGE
from perceptron_cli.regression.regressor import Estimate, Regressor
from perceptron_cli.show.terminal import models
from perceptron_cli.show.terminal.answers import JsonPrinter, NamePrinter
from perceptron_cli.show.terminal.columns import column_facts
from perceptron_cli.show.terminal.output import (
    Facts,
    Reporter,
    facts,
    indented,
    on_terminal,
    record,
    table,
)
from perceptron_cli.write.answer_writer import EstimatedBatch, EstimateWriter

# A model that explains less of the variance than this has learned next to nothing.
LITTLE_R2 = 0.05


def description(model: Regressor) -> Facts:
    held_out = model.held_out
    rows = [("model", model.description), ("inputs", model.encoding.description)]
    rows += column_facts(model.encoding)
    rows += models.hidden_facts(model)
    rows += models.rule_facts(model)
    errors = f"mean absolute error {_amount(held_out.mae)} and R^2 {_r2(held_out.r2)}"
    baseline = f"mean absolute error {_amount(held_out.baseline_mae)} by always giving the mean"
    return [
        *rows,
        ("held out", f"{errors}, on {counted(held_out.examples, 'row')}"),
        ("baseline", baseline),
        ("range", _range_text(model)),
    ]


def _range_text(model: Regressor) -> str:
    lowest, highest, at_lowest, at_highest = model.margins
    start = f"about {COVERAGE:.0%} of true values are within"
    if at_lowest == at_highest:
        return f"{start} {_amount(at_lowest)} of the prediction"
    return (
        f"{start} {_amount(at_lowest)} of a low prediction ({_amount(lowest)}), "
        f"and within {_amount(at_highest)} of a high one ({_amount(highest)})"
    )


def report(model: Regressor, path: Path, as_json: bool) -> None:
    if as_json:
        record(model=str(path), **model.summary())
    else:
        facts([*description(model), ("saved", str(path))])
    if model.held_out.r2 is not None and model.held_out.r2 < LITTLE_R2:
        Reporter().note(
            "The held-out error is little or no better than always giving the mean. "
            "Try more rows, or columns that say more about the number.",
            "warning",
        )


class EstimatePrinter(EstimateWriter):
    def __init__(self, *, as_json: bool, brief: bool) -> None:
        self.as_json = as_json
        self.brief = brief

    def write(self, batch: EstimatedBatch) -> None:
        lines: Iterable[str]
        if self.as_json:
            lines = (json.dumps(estimate.summary()) for estimate in batch.answers)
        elif self.brief:
            lines = (str(estimate.value) for estimate in batch.answers)
        else:
            lines = map(_sentence if on_terminal() else _fields, batch.answers)
        print("\n".join(lines))

    def write_error(self, error: BadCue) -> None:
        if self.as_json:
            JsonPrinter().write_error(error)
        elif self.brief:
            NamePrinter().write_error(error)


def _sentence(estimate: Estimate) -> str:
    likely = f"likely from {_amount(estimate.low, 5)} to {_amount(estimate.high, 5)}"
    sentence = f"{escaped(estimate.cue)}  {_amount(estimate.value, 5)}  {likely}"
    if estimate.because:
        sentence += "\n" + indented(_reasons("because of ", estimate))
    return sentence


def _fields(estimate: Estimate) -> str:
    numbers = f"{estimate.value}\t{estimate.low}\t{estimate.high}"
    return f"{escaped(estimate.cue)}\t{numbers}" + _reasons("\t", estimate)


def _reasons(prefix: str, estimate: Estimate) -> str:
    return prefix + escaped(in_words(estimate.because)) if estimate.because else ""


def print_evaluations(results: Sequence[NumberEvaluation]) -> None:
    first = results[0]
    facts(
        [
            ("mean error", f"{_amount(first.mae)} (absolute), on {counted(first.examples, 'row')}"),
            ("baseline", f"{_amount(first.baseline_mae)} by always giving their mean"),
            ("rms error", f"{_amount(first.rmse)} (root mean square)"),
            ("R^2", f"{_r2(first.r2)} (1 is perfect, and 0 is the baseline)"),
            (
                "in range",
                f"{first.in_range:.1%} of the true values are in their {COVERAGE:.0%} range",
            ),
        ]
    )
    if len(results) > 1:
        rows = ([f"{own.noise:g}", _amount(own.mae), _r2(own.r2)] for own in results)
        table("With noise added", ["noise", "mean error", "R^2"], rows)


def _amount(value: float, digits: int = 4) -> str:
    """Round to so many significant digits, but write a price as 286,250 and not as 2.8625e+05."""
    text = f"{value:.{digits}g}"
    rounded = float(text)
    return f"{rounded:,.0f}" if 10_000 <= abs(rounded) < 1e15 else text


def _r2(r2: float | None) -> str:
    return "undefined" if r2 is None else f"{r2:z.3f}"
