"""`recall` for a model of numbers. It is imported only when one is given."""

import json
from pathlib import Path

import numpy as np

from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.files import STANDARD_INPUT
from perceptron_cli.read.cues import Cues
from perceptron_cli.recalling import RecallOptions
from perceptron_cli.regression.recalling import estimate_batches
from perceptron_cli.regression.regressor import Estimate, Regressor
from perceptron_cli.show.terminal import numbers
from perceptron_cli.show.terminal.output import Reporter
from perceptron_cli.write import safeguards

OUTPUT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".npy")


def recall_numbers(
    model: Regressor,
    cues: list[str],
    options: RecallOptions,
    *,
    output: Path | None,
    plot: Path | None,
    as_json: bool,
    brief: bool,
) -> int:
    """Write and print the estimates, and return the exit code."""
    if output and output.suffix.lower() != ".npy" and len(cues) > 1:
        raise InputError(f"{output} holds one table's rows. Give that table as the only cue.")
    with Reporter() as reporter:
        results = list(estimate_batches(model, cues, options, reporter))
    batches = [result for result in results if not isinstance(result, BadCue)]
    estimates = [estimate for _, own in batches for estimate in own]
    if output and batches:
        _write(output, batches[0][0], estimates)
    if plot and batches:
        from perceptron_cli.show.plots.numbers import estimates_plot

        estimates_plot(plot, model, estimates)

    for result in results:
        if not isinstance(result, BadCue):
            if str(output) != STANDARD_INPUT:  # The table of answers has gone there.
                numbers.print_estimates(result[1], as_json=as_json, brief=brief)
            continue
        reporter.error(str(result))
        if as_json or brief:
            print(json.dumps({"cue": result.cue, "error": str(result)}) if as_json else "-")
    return 2 if len(batches) < len(results) else 0


def _write(path: Path, cues: Cues, estimates: list[Estimate]) -> None:
    if path.suffix.lower() == ".npy":
        safeguards.save_array(path, np.array([[estimate.value] for estimate in estimates]))
        return
    from perceptron_cli.write.answer_table import write_estimates

    write_estimates(path, cues.sheet, estimates)
