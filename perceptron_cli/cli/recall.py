from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer
from typer import Argument, Option

from perceptron_cli.cli import options
from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.files import STANDARD_INPUT
from perceptron_cli.show.terminal.pipes import exit_if_stdout_closed

if TYPE_CHECKING:
    from perceptron_cli.listener import Listener
    from perceptron_cli.model.model import Model
    from perceptron_cli.recalling import RecallOptions
    from perceptron_cli.regression.regressor import Regressor
    from perceptron_cli.write.answer_writer import AnswerWriter, Batch, EstimateWriter, Writer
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
    guess: Annotated[
        bool, Option("--guess", help="Always answer, even for a stranger or for other units.")
    ] = False,
    threshold: Annotated[
        float | None, Option(metavar="X", help="Answer only from this score up.")
    ] = None,
    noise: Annotated[
        float, Option(metavar="FRACTION", help="First speckle this share of each cue.")
    ] = 0.0,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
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
    from perceptron_cli.read.source import table_options
    from perceptron_cli.recalling import RecallOptions
    from perceptron_cli.regression.regressor import Regressor

    options.check_plot(plot, force, model, output, *cues)
    if output == STANDARD_INPUT and (as_json or brief):
        raise InputError("-o - prints the table of answers, so leave out --json and --brief.")
    loaded = attached(api.load(model), activation)
    how = RecallOptions(
        policy=AnswerPolicy(raw, guess, threshold),
        table=table_options(encoding=encoding, sheet=sheet, decimal=decimal),
        top=top or 0,
        noise=noise,
        seed=seed,
        explain=explain,
    )
    where = Destinations(
        output=output,
        sort_into=sort_into,
        plot=plot,
        clean=clean,
        probabilities=probabilities,
        as_json=as_json,
        brief=brief,
        force=force,
        input_files=[str(model), *cues],
    )
    if isinstance(loaded, Regressor):
        raise typer.Exit(_recall_numbers(loaded, cues, how, where))
    raise typer.Exit(_recall_names(loaded, cues, how, where))


class Destinations(NamedTuple):
    """The options that say where the answers go."""

    output: str | None
    sort_into: Path | None
    plot: Path | None
    clean: bool
    probabilities: bool
    as_json: bool
    brief: bool
    force: bool
    input_files: list[str]  # No output may replace one of these.


def _recall_names(
    model: "Model", cues: list[str], how: "RecallOptions", where: Destinations
) -> int:
    from perceptron_cli.recalling import recall_batches
    from perceptron_cli.show.terminal.answers import printer_for
    from perceptron_cli.write.model_outputs import ModelOutputs

    if where.probabilities:
        _check_probabilities(model, where.output)
    outputs = ModelOutputs(model, where.clean)
    writers: list[AnswerWriter] = []
    if where.output is not None:
        from perceptron_cli.write.outputs import output_writer

        writers.append(
            output_writer(
                where.output, where.input_files, where.force, outputs, where.probabilities
            )
        )
    if where.sort_into:
        from perceptron_cli.write.sorting import Sorter

        writers.append(Sorter(where.sort_into))
    if where.plot:
        writers.append(_plot_writer(where.plot, outputs, how))
    printer = printer_for(cues, outputs, as_json=where.as_json, brief=where.brief)
    return _deliver(partial(recall_batches, model, cues, how), writers, printer, where)


def _recall_numbers(
    model: "Regressor", cues: list[str], how: "RecallOptions", where: Destinations
) -> int:
    from perceptron_cli.regression.recalling import estimate_batches, refuse_options_for_names
    from perceptron_cli.show.terminal.numbers import EstimatePrinter
    from perceptron_cli.write.outputs import estimate_writer

    refuse_options_for_names(
        sort_into=where.sort_into, clean=where.clean, probabilities=where.probabilities
    )
    writers: list[EstimateWriter] = []
    if where.output is not None:
        writers.append(estimate_writer(where.output, where.input_files, where.force))
    if where.plot:
        from perceptron_cli.show.plots.numbers import EstimatePlot

        writers.append(EstimatePlot(where.plot, model))
    printer = EstimatePrinter(as_json=where.as_json, brief=where.brief)
    return _deliver(partial(estimate_batches, model, cues, how), writers, printer, where)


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
    answer: "Callable[[Listener], Iterable[Batch | BadCue]]",
    file_writers: "list[Writer[Batch]]",
    printer: "Writer[Batch]",
    where: Destinations,
) -> int:
    """Give every answer to every writer. Return 2 if a cue is bad, or else 1 if one is unknown."""
    from perceptron_cli.show.terminal.output import Reporter, on_terminal

    if where.output == STANDARD_INPUT:  # The table of answers takes the place of the usual lines.
        printer, *file_writers = file_writers
    writers = [*file_writers, printer]
    code = 0
    with Reporter() as reporter:
        for batch in answer(reporter):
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
                code = max(code, int(batch.has_unknown_cue))
            if not file_writers:  # If nobody reads the answers, no work is left.
                exit_if_stdout_closed()
        for writer in writers:
            writer.finish()
    return code
