from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer
from typer import Argument, Option

from perceptron_cli.cli import headings, options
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
        Argument(
            metavar="CUE...",
            help="The inputs to ask about: pictures, folders, arrays or tables. Use - for "
            "standard input.",
        ),
    ],
    *,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Save the answers as a table (.csv or .xlsx, or - to print it), or save the "
            "network's output as a picture, an .npy array or a folder of pictures.",
            rich_help_panel=headings.OUTPUT,
        ),
    ] = None,
    sort_into: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Copy each picture into FOLDER/NAME/ for each name found in it, or into "
            "FOLDER/unknown/.",
            rich_help_panel=headings.OUTPUT,
        ),
    ] = None,
    plot: options.Plot = None,
    clean: Annotated[
        bool,
        Option(
            "--clean",
            help="Show and save the stored card (target picture) for the answer, instead of the "
            "network's own output.",
            rich_help_panel=headings.OUTPUT,
        ),
    ] = False,
    brief: Annotated[
        bool,
        Option(
            "--brief",
            help="Print only the names, one line for each cue.",
            rich_help_panel=headings.OUTPUT,
        ),
    ] = False,
    top: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="List the N best names for each cue.",
            rich_help_panel=headings.ANSWERS,
        ),
    ] = None,
    explain: Annotated[
        bool,
        Option(
            "--explain",
            help="Show why: the most similar stored pictures, or the table columns that mattered "
            "most.",
            rich_help_panel=headings.ANSWERS,
        ),
    ] = False,
    probabilities: Annotated[
        bool,
        Option(
            "--probabilities",
            help="Add each name's probability to the table that -o writes.",
            rich_help_panel=headings.OUTPUT,
        ),
    ] = False,
    raw: Annotated[
        bool,
        Option(
            "--raw",
            help="Run the network once on the cue as it is, without repairing damage first, and "
            "always give the best name.",
            rich_help_panel=headings.ANSWERS,
        ),
    ] = False,
    guess: Annotated[
        bool,
        Option(
            "--guess",
            help='Always give the best name, never "unknown". Also accept numbers on a different '
            "scale from the training data.",
            rich_help_panel=headings.ANSWERS,
        ),
    ] = False,
    threshold: Annotated[
        float | None,
        Option(
            metavar="X",
            help='Give the best name if its score is at least X, and otherwise "unknown".',
            rich_help_panel=headings.ANSWERS,
        ),
    ] = None,
    noise: Annotated[
        float,
        Option(
            metavar="FRACTION",
            help="Damage each cue first: set this fraction of its pixels, such as 0.2, to black "
            "or white at random. Numbers are set to a high or a low value.",
        ),
    ] = 0.0,
    encoding: options.TextEncoding = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    seed: options.Seed = 0,
    activation: options.OwnActivation = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Ask a model to name new inputs, or to predict a number.

    Each input is called a cue. A model of people names every face in a photo. If a cue matches no
    name well enough, the answer is "unknown" and the exit code is 1.

    In a pipe, each line has the cue, the name (- if unknown), the score and, for a face, its box.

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
    code = _deliver(partial(recall_batches, model, cues, how), writers, printer, where)
    if where.sort_into:
        _note_unknown_people(where.sort_into)
    return code


def _note_unknown_people(sorted_folder: Path) -> None:
    """Point to the numbered folders, which the answers do not mention."""
    from perceptron_cli.inputs.folder_names import UNKNOWN
    from perceptron_cli.show.terminal.output import Reporter, on_terminal

    unknown = sorted_folder / UNKNOWN
    if on_terminal() and any(path.is_dir() for path in unknown.glob("[0-9]*")):
        Reporter().note(
            f"Each numbered folder in {unknown} seems to show one person. To name one, take out "
            "any photos without them, and run: perceptron add MODEL FOLDER --name NAME"
        )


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
