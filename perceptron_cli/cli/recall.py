from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from perceptron_cli.cli import options
from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.files import STANDARD_INPUT
from perceptron_cli.show.terminal.pipes import exit_if_stdout_closed

if TYPE_CHECKING:
    from perceptron_cli.model.model import Model
    from perceptron_cli.recalling import RecallOptions
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.write.answer_writer import AnsweredBatch, AnswerWriter
    from perceptron_cli.write.model_outputs import ModelOutputs


def recall(
    model: options.ModelFile,
    cues: Annotated[
        list[str],
        Argument(metavar="CUE...", help="A picture, folder, array or table, or - for stdin."),
    ],
    *,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Write a table of answers (.csv, .xlsx or -), or the output: "
            "a picture, .npy or folder.",
        ),
    ] = None,
    sort_into: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Copy each picture to FOLDER/NAME/ for each name in it, or to FOLDER/unknown/.",
        ),
    ] = None,
    plot: options.Plot = None,
    clean: Annotated[bool, Option("--clean", help="Give the stored card, not the output.")] = False,
    brief: Annotated[
        bool, Option("--brief", help="Print only the names, a line for each cue.")
    ] = False,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Give the N best names.")] = None,
    explain: Annotated[
        bool,
        Option("--explain", help="Show the nearest stored pictures, or the columns that decided."),
    ] = False,
    probabilities: Annotated[
        bool, Option("--probabilities", help="Give the table of answers a column for each name.")
    ] = False,
    raw: Annotated[bool, Option("--raw", help="One pass, no repair. Always answer.")] = False,
    guess: Annotated[bool, Option("--guess", help="Always answer.")] = False,
    threshold: Annotated[
        float | None, Option(metavar="X", help="Answer only from this score up.")
    ] = None,
    noise: Annotated[
        float, Option(metavar="FRACTION", help="First speckle this share of each cue.")
    ] = 0.0,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    seed: options.Seed = 0,
    activation: options.OwnActivation = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Give the name for each cue, or for each face in it.

    An unknown cue gets no name, and the exit code is 1. In a pipe, each line is the cue, the name
    or -, the score, and for a face its box.

    Example: perceptron recall w.npz face.png
    """
    from perceptron_cli import api
    from perceptron_cli.model.answers import AnswerPolicy
    from perceptron_cli.read.own_activation import attached
    from perceptron_cli.read.source import TableOptions
    from perceptron_cli.recalling import RecallOptions, recall_batches
    from perceptron_cli.regression.regressor import Regressor
    from perceptron_cli.show.terminal.answers import printer_for
    from perceptron_cli.show.terminal.output import Reporter
    from perceptron_cli.write.model_outputs import ModelOutputs

    options.check_plot(plot, force, model, output, *cues)
    if output == STANDARD_INPUT and (as_json or brief):
        raise InputError("-o - prints the table of answers, so leave out --json and --brief.")
    loaded = attached(api.load(model), activation)
    policy = AnswerPolicy(raw, guess, threshold)
    recall_options = RecallOptions(
        policy=policy,
        table=TableOptions(encoding=encoding, sheet=sheet),
        top=top or 0,
        noise=noise,
        seed=seed,
        explain=explain,
    )
    if isinstance(loaded, Regressor):
        from perceptron_cli.cli.estimates import OUTPUT_SUFFIXES, recall_numbers
        from perceptron_cli.regression.recalling import refuse_options_for_names
        from perceptron_cli.write.safeguards import check_output

        refuse_options_for_names(sort_into=sort_into, clean=clean, probabilities=probabilities)
        path = None if output is None else Path(output)
        if path and output != STANDARD_INPUT:
            check_output(path, OUTPUT_SUFFIXES, [str(model), *cues], force)
        raise typer.Exit(
            recall_numbers(
                loaded, cues, recall_options, output=path, plot=plot, as_json=as_json, brief=brief
            )
        )

    if probabilities:
        _check_probabilities(loaded, output)
    outputs = ModelOutputs(loaded, clean)
    file_writers: list[AnswerWriter] = []
    if output is not None:
        from perceptron_cli.write.outputs import output_writer

        file_writers.append(
            output_writer(output, [str(model), *cues], force, outputs, probabilities)
        )
    if sort_into:
        from perceptron_cli.write.sorting import Sorter

        file_writers.append(Sorter(sort_into))
    if plot:
        file_writers.append(_plot_writer(plot, outputs, recall_options))
    if output == STANDARD_INPUT:  # The table of answers takes the place of the usual lines.
        printer = file_writers.pop(0)
    else:
        printer = printer_for(cues, outputs, as_json=as_json, brief=brief)

    with Reporter() as reporter:
        batches = recall_batches(loaded, cues, recall_options, reporter)
        code = _deliver(batches, file_writers, printer, reporter)
    raise typer.Exit(code)


def _plot_writer(path: Path, outputs: "ModelOutputs", asked: "RecallOptions") -> "AnswerWriter":
    if outputs.model.answers_each_face(asked.policy) and not asked.explain:
        from perceptron_cli.show.plots.photos import PhotoPlot

        return PhotoPlot(path)
    from perceptron_cli.show.plots.answers import AnswerPlot

    return AnswerPlot(path, outputs)


def _check_probabilities(model: "Model", output: str | None) -> None:
    from perceptron_cli.recogniser.recogniser import Recogniser
    from perceptron_cli.write.outputs import is_table

    if not is_table(output):
        raise InputError(
            "--probabilities is for the table of answers, so add -o answers.csv or -o -."
        )
    if not isinstance(model, Recogniser) or model.calibration is None:
        raise InputError(
            "This model has no probabilities. Store it from several examples of each name."
        )


def _deliver(
    batches: "Iterable[AnsweredBatch | BadCue]",
    file_writers: "list[AnswerWriter]",
    printer: "AnswerWriter",
    reporter: "Reporter",
) -> int:
    """Give every answer to every writer. Return 2 if a cue is bad, or else 1 if one is unknown."""
    from perceptron_cli.show.terminal.output import on_terminal

    writers = [*file_writers, printer]
    code = 0
    for batch in batches:
        if isinstance(batch, BadCue):
            reporter.error(str(batch))
            for writer in writers:
                writer.write_error(batch)
            code = 2
        else:
            if on_terminal():
                reporter.clear()
            for writer in writers:
                writer.write(batch)
            if not batch.one_for_each_cue().arrays.known.all():
                code = max(code, 1)
        if not file_writers:  # If nobody reads the answers, no work is left.
            exit_if_stdout_closed()
    for writer in writers:
        writer.finish()
    return code
