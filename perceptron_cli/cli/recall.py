from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from perceptron_cli.cli import options


def recall(
    model: options.ModelFile,
    cues: Annotated[
        list[str],
        Argument(metavar="CUE...", help="A picture, folder, array or table, or - for stdin."),
    ],
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Write a .csv of answers, or the output: a picture, .npy or folder.",
        ),
    ] = None,
    sort_into: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Copy each picture to FOLDER/NAME/ or FOLDER/unknown/."),
    ] = None,
    plot: options.Plot = None,
    clean: Annotated[bool, Option("--clean", help="Give the stored card, not the output.")] = False,
    brief: Annotated[bool, Option("--brief", help="Print the name alone.")] = False,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Give the N best names.")] = None,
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
    """Give the name for each cue.

    An unknown cue gets no name, and the exit code is 1. In a pipe, each line is the cue, the name
    or -, and the score.

    Example: perceptron recall w.npz face.png
    """
    from perceptron_cli import api
    from perceptron_cli.cli import delivery
    from perceptron_cli.read.own_activation import attached
    from perceptron_cli.read.source import TableOptions
    from perceptron_cli.show.terminal import answers as show
    from perceptron_cli.show.terminal.output import Reporter

    options.check_plot(plot, force, model, output, *cues)
    ready, inputs = attached(api.load(model), activation), [str(model), *cues]
    outlets: list[delivery.Outlet] = []
    if output and output.lower().endswith((".csv", ".tsv")):
        outlets.append(delivery.Spreadsheet(Path(output), inputs, force))
    elif output is not None:
        outlets.append(delivery.Outputs(ready, output, inputs, clean, force))
    outlets += [delivery.Folders(sort_into)] if sort_into else []
    outlets += [delivery.Plot(ready, plot, clean)] if plot else []
    tell = show.as_json if as_json else show.as_name if brief else show.in_full()
    outlets.append(delivery.Screen(ready, cues, tell, clean))
    with Reporter() as listener:
        table = TableOptions(encoding=encoding, sheet=sheet)
        batches = api.recall_batches(
            ready, cues, table, raw, guess, threshold, noise, seed, listener
        )
        code = delivery.deliver(batches, ready.names, top or 0, outlets, listener)
    raise typer.Exit(code)
