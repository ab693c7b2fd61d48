"""The `gates` command."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from perceptron_cli.cli import headings, options
from perceptron_cli.errors import InputError

if TYPE_CHECKING:
    from perceptron_cli.teach.learning import Learning
    from perceptron_cli.teach.units import Gate


def gates(
    expression: Annotated[
        str | None,
        Argument(
            metavar="[EXPRESSION]",
            help='A Boolean expression to build, such as "a and not (b xor c)".',
        ),
    ] = None,
    *,
    and_: Annotated[
        bool,
        Option("--and", help="Build AND: 1 if both inputs are 1.", rich_help_panel=headings.GATES),
    ] = False,
    or_: Annotated[
        bool,
        Option(
            "--or", help="Build OR: 1 if at least one input is 1.", rich_help_panel=headings.GATES
        ),
    ] = False,
    nand: Annotated[
        bool,
        Option(
            "--nand", help="Build NAND: 0 if both inputs are 1.", rich_help_panel=headings.GATES
        ),
    ] = False,
    xor: Annotated[
        bool,
        Option("--xor", help="Build XOR: 1 if the inputs differ.", rich_help_panel=headings.GATES),
    ] = False,
    nor: Annotated[
        bool,
        Option("--nor", help="Build NOR: 1 if both inputs are 0.", rich_help_panel=headings.GATES),
    ] = False,
    xnor: Annotated[
        bool,
        Option(
            "--xnor", help="Build XNOR: 1 if the inputs are equal.", rich_help_panel=headings.GATES
        ),
    ] = False,
    not_: Annotated[
        bool,
        Option("--not", help="Build NOT: 1 if its one input is 0.", rich_help_panel=headings.GATES),
    ] = False,
    table: Annotated[
        str | None,
        Option(
            metavar="BITS",
            help="Build the gate whose truth table has this output column. 0110 is XOR: the "
            "outputs for the inputs 00, 01, 10 and 11.",
            rich_help_panel=headings.GATES,
        ),
    ] = None,
    learn: Annotated[
        bool,
        Option(
            "--learn",
            help="Learn the weights step by step, with the perceptron rule. --weights, --bias and "
            "--rate need this option.",
            rich_help_panel=headings.LEARNING,
        ),
    ] = False,
    weights: options.Weights = None,
    bias: options.Bias = None,
    rate: options.Rate = None,
    plot: options.Film = None,
    seed: options.Seed = 0,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Build logic gates, such as AND and XOR, from perceptrons.

    For any Boolean function of up to 8 inputs, it shows the weights of one unit that computes it.
    If one unit cannot, it shows why, and gives a network that can. If you choose no gate, it shows
    the seven listed below.

    Example: perceptron gates --xor
    """
    from perceptron_cli.show.terminal import gates as show
    from perceptron_cli.teach.units import CLASSIC, find_proof

    options.check_plot(plot, force, film=learn)
    if not learn and (weights, bias, rate) != (None, None, None):
        raise InputError("--weights, --bias and --rate go with --learn.")
    flags = {
        "AND": and_,
        "OR": or_,
        "NAND": nand,
        "XOR": xor,
        "NOR": nor,
        "XNOR": xnor,
        "NOT": not_,
    }
    chosen = [CLASSIC[name] for name, is_given in flags.items() if is_given]
    chosen += _designed_gates(expression, table)
    if not chosen:
        chosen = list(CLASSIC.values())
    if plot and all(len(gate.inputs) != 2 for gate in chosen):
        raise InputError("--plot draws gates of two inputs only.")

    results: Sequence[tuple[Gate, Learning | None]]
    if learn:
        from perceptron_cli.teach.learning import learn as learn_gate

        results = [
            learn_gate(gate, weights=weights, bias=bias, rate=rate, seed=seed) for gate in chosen
        ]
    else:
        results = [(gate, None) for gate in chosen]

    if plot:
        from perceptron_cli.show.plots.gates import gate_plot

        drawable = [
            (gate, learning.run if learning else None)
            for gate, learning in results
            if len(gate.inputs) == 2
        ]
        gate_plot(plot, drawable)
    show_gate = show.as_json if as_json else show.explain
    for gate, learning in results:
        show_gate(gate, find_proof(gate.outputs()), learning)


def _designed_gates(expression: str | None, table: str | None) -> "list[Gate]":
    """Return a gate for the expression and one for --table, as far as they were given."""
    if expression is None and table is None:
        return []  # The classic gates need not wait for the imports below.
    from perceptron_cli.teach.design import design
    from perceptron_cli.teach.expressions import parse_bits, parse_expression

    designed = []
    if expression is not None:
        input_names, outputs = parse_expression(expression)
        designed.append(design(expression, input_names, outputs))
    if table is not None:
        input_names, outputs = parse_bits(table)
        designed.append(design(table, input_names, outputs))
    return designed
