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
    top: Annotated[int | None, Option(min=1, metavar="N", help="Give the N best names.")] = None,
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
    from perceptron_cli import api
    from perceptron_cli.cli.delivery import Delivery
    from perceptron_cli.data.outputs import Destination
    from perceptron_cli.data.own_activation import attached
    from perceptron_cli.show import answers as show
    from perceptron_cli.show.output import Reporter

    options.check_plot(plot, force, model, output, *cues)
    ready = attached(api.load(model), activation)
    destination = None if output is None else Destination(output, str(model), cues, force)
    tell = show.as_json if as_json else show.as_name if brief else show.in_full()
    with Reporter() as listener:
        batches = api.recall_batches(ready, cues, raw, guess, threshold, noise, seed, listener)
        code = Delivery(ready, cues, tell, destination, plot, clean, top or 0).deliver(
            batches, listener
        )
    raise typer.Exit(code)
