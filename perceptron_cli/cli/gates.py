from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from perceptron_cli.cli import options
from perceptron_cli.errors import InputError

if TYPE_CHECKING:
    from perceptron_cli.teach.learning import Learning
    from perceptron_cli.teach.units import Gate


def gates(
    expression: Annotated[
        str | None, Argument(metavar="[EXPRESSION]", help='Like "a and not (b xor c)".')
    ] = None,
    and_: Annotated[bool, Option("--and", help="Show AND.")] = False,
    or_: Annotated[bool, Option("--or", help="Show OR.")] = False,
    nand: Annotated[bool, Option("--nand", help="Show NAND.")] = False,
    xor: Annotated[bool, Option("--xor", help="Show XOR.")] = False,
    nor: Annotated[bool, Option("--nor", help="Show NOR.")] = False,
    xnor: Annotated[bool, Option("--xnor", help="Show XNOR.")] = False,
    not_: Annotated[bool, Option("--not", help="Show NOT.")] = False,
    table: Annotated[
        str | None,
        Option(metavar="BITS", help="The outputs, with the inputs counting up in binary: 0110."),
    ] = None,
    learn: Annotated[bool, Option("--learn", help="Learn the weights, step by step.")] = False,
    weights: options.Weights = None,
    bias: options.Bias = None,
    rate: options.Rate = None,
    plot: options.Film = None,
    seed: options.Seed = 0,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Build logic gates from step units.

    Any function of up to 8 inputs gets one unit, or else a proof that one unit cannot do it and
    a network that can. With no gate named, all the classic ones are shown.

    Example: perceptron gates --xor
    """
    from perceptron_cli.show.terminal import gates as show
    from perceptron_cli.teach.units import CLASSIC, find_proof

    options.check_plot(plot, force, film=learn)
    if not learn and (weights, bias, rate) != (None, None, None):
        raise InputError("--weights, --bias and --rate go with --learn.")
    flags = (and_, or_, nand, xor, nor, xnor, not_)
    chosen = [gate for gate, flag in zip(CLASSIC.values(), flags, strict=True) if flag]
    if expression is not None or table is not None:
        from perceptron_cli.teach.design import design
        from perceptron_cli.teach.expressions import parse_bits, parse_expression

        for text, parse in ((expression, parse_expression), (table, parse_bits)):
            chosen += [] if text is None else [design(text, *parse(text))]
    chosen = chosen or list(CLASSIC.values())
    if plot and all(len(gate.inputs) != 2 for gate in chosen):
        raise InputError("--plot draws gates of two inputs only.")

    results: Sequence[tuple[Gate, Learning | None]] = [(gate, None) for gate in chosen]
    if learn:
        from perceptron_cli.teach import learning

        results = [learning.learn(gate, weights, bias, rate, seed) for gate in chosen]
    if plot:
        from perceptron_cli.show.plots.gates import gate_plot

        gate_plot(
            plot,
            [(gate, how.run if how else None) for gate, how in results if len(gate.inputs) == 2],
        )
    for gate, how in results:
        (show.as_json if as_json else show.explain)(gate, find_proof(gate.outputs()), how)
