"""Print what a model of numbers is, what it predicts, and how well."""

import json
from collections.abc import Sequence
from pathlib import Path

from perceptron_cli.errors import counted, escaped
from perceptron_cli.model.reasons import in_words
from perceptron_cli.regression.evaluation import NumberEvaluation
from perceptron_cli.regression.regressor import COVERAGE, Estimate, Regressor
from perceptron_cli.show.terminal import models
from perceptron_cli.show.terminal.output import Reporter, facts, on_terminal, record, table

LITTLE_R2 = (
    0.05  # A model that explains less of the variance than this has learned next to nothing.
)


def description(model: Regressor) -> models.Facts:
    held_out = model.held_out
    rows = [("model", model.description), ("inputs", model.encoding.description)]
    if model.network.hidden:
        rows.append(("hidden", f"{model.hidden} {model.network.hidden[0].activation.name} units"))
    else:
        rows.append(("hidden", model.fixed.description))
    rows.append(("rule", models.rule_text(model)))
    if model.outcome.training:
        rows.append(("ending", models.ending_text(model.outcome.training)))
    left_out = counted(held_out.examples, "row")
    return [
        *rows,
        ("held out", f"a mean error of {held_out.mae:.4g}, R^2 {_r2(held_out.r2)}, on {left_out}"),
        ("baseline", f"a mean error of {held_out.baseline_mae:.4g}: always giving the mean"),
        (
            "range",
            f"about {COVERAGE:.0%} of true values are within {model.margin:.4g} of the answer",
        ),
    ]


def report(model: Regressor, path: Path, as_json: bool) -> None:
    if as_json:
        record(model=str(path), **model.summary())
    else:
        facts([*description(model), ("saved", str(path))])
    if model.held_out.r2 is not None and model.held_out.r2 < LITTLE_R2:
        Reporter().note(
            "That is little or no better than always giving the mean. "
            "Try more rows, or columns that say more about the number.",
            "warning",
        )


def print_estimates(estimates: Sequence[Estimate], *, as_json: bool, brief: bool) -> None:
    if as_json:
        lines = (json.dumps(estimate.summary()) for estimate in estimates)
    elif brief:
        lines = (str(estimate.value) for estimate in estimates)
    elif on_terminal():
        lines = (
            f"{escaped(own.cue)}  {own.value:.5g}  likely from {own.low:.5g} to {own.high:.5g}"
            + _reasons("\n      because of ", own)
            for own in estimates
        )
    else:
        lines = (
            f"{escaped(own.cue)}\t{own.value}\t{own.low}\t{own.high}" + _reasons("\t", own)
            for own in estimates
        )
    print("\n".join(lines))


def _reasons(prefix: str, estimate: Estimate) -> str:
    return prefix + escaped(in_words(estimate.because)) if estimate.because else ""


def print_evaluations(results: Sequence[NumberEvaluation]) -> None:
    first = results[0]
    facts(
        [
            ("mean error", f"{first.mae:.4g}, on {counted(first.examples, 'row')}"),
            ("baseline", f"{first.baseline_mae:.4g}: always giving their mean"),
            ("rms error", f"{first.rmse:.4g}"),
            ("R^2", _r2(first.r2)),
            ("in range", f"{first.in_range:.1%} of the true values"),
        ]
    )
    if len(results) > 1:
        rows = ([f"{own.noise:g}", f"{own.mae:.4g}", _r2(own.r2)] for own in results)
        table("Against noise", ["noise", "mean error", "R^2"], rows)


def _r2(r2: float | None) -> str:
    return "undefined" if r2 is None else f"{r2:z.3f}"
