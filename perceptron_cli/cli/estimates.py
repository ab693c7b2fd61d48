"""`recall` for a model of numbers. It is imported only when one is given."""

from pathlib import Path

import numpy as np

from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.files import STANDARD_INPUT
from perceptron_cli.read.cues import Cues
from perceptron_cli.recalling import RecallOptions
from perceptron_cli.regression.recalling import estimate_batches
from perceptron_cli.regression.regressor import Estimate, Regressor
from perceptron_cli.show.terminal import numbers
from perceptron_cli.show.terminal.answers import JsonPrinter, NamePrinter
from perceptron_cli.show.terminal.output import Reporter
from perceptron_cli.write import safeguards
from perceptron_cli.write.outputs import TABLE_SUFFIXES

OUTPUT_SUFFIXES = (*TABLE_SUFFIXES, ".npy")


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

    prints_lines = str(output) != STANDARD_INPUT  # With -o -, the table has gone there instead.
    for result in results:
        if isinstance(result, BadCue):
            reporter.error(str(result))
            if as_json or brief:
                printer = JsonPrinter() if as_json else NamePrinter()
                printer.write_error(result)
        elif prints_lines:
            _, of_one_source = result
            numbers.print_estimates(of_one_source, as_json=as_json, brief=brief)
    return 2 if len(batches) < len(results) else 0


def _write(path: Path, cues: Cues, estimates: list[Estimate]) -> None:
    if path.suffix.lower() == ".npy":
        safeguards.save_array(path, np.array([[estimate.value] for estimate in estimates]))
        return
    from perceptron_cli.write.answer_table import write_estimates

    write_estimates(path, cues.sheet, estimates)
