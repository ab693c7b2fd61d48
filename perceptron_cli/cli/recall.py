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
            "--output", "-o", metavar="PATH", help="Write the output: a picture, .npy or folder."
        ),
    ] = None,
    plot: options.Plot = None,
    clean: Annotated[bool, Option("--clean", help="Give the stored card, not the output.")] = False,
    brief: Annotated[bool, Option("--brief", help="Print the name alone.")] = False,
    raw: Annotated[bool, Option("--raw", help="One pass, no repair. Always answer.")] = False,
    guess: Annotated[bool, Option("--guess", help="Always answer.")] = False,
    threshold: Annotated[
        float | None, Option(metavar="X", help="Answer only from this score up.")
    ] = None,
    noise: Annotated[
        float, Option(metavar="FRACTION", help="First speckle this share of each cue.")
    ] = 0.0,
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
    from perceptron_cli.cli.recalling import Recall

    options.check_one_of(raw=raw, guess=guess, threshold=threshold)
    options.check_number("--threshold", threshold)
    options.check_number("--noise", noise, 0, 1)
    options.check_plot(plot, force, model, output, *cues)
    form = "json" if as_json else "brief" if brief else "full"
    job = Recall(model, activation, cues, output, plot, clean, form, force)
    raise typer.Exit(job.run(not raw, raw or guess, threshold, noise, seed))
