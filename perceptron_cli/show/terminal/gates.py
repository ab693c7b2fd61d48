"""Truth tables, weights, proofs and learning steps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from perceptron_cli.show.terminal.output import (
    formula,
    line,
    number,
    on_terminal,
    record,
    say,
    table,
)
from perceptron_cli.teach.units import Gate, Proof, Row, all_rows

if TYPE_CHECKING:
    from perceptron_cli.teach.learning import Learning

MOST_HIDDEN_SUMS = 2  # with more hidden units, a table shows only their bits
MOST_UPDATES = 200  # on a terminal


def as_json(gate: Gate, proof: Proof | None, learning: "Learning | None") -> None:
    updates = {} if learning is None else {"updates": [one._asdict() for one in learning.updates]}
    record(
        gate=gate.name,
        inputs=list(gate.inputs),
        outputs=gate.outputs(),
        separable=proof is None,
        layers=[layer._asdict() for layer in gate.layers],
        proof=proof and proof._asdict(),
        **updates,
    )


def explain(gate: Gate, proof: Proof | None, learning: "Learning | None") -> None:
    """Show how one unit learns, why it cannot, the units that do the job, and their truth table."""
    if on_terminal():
        say(gate.name, "bold cyan")
    else:
        line("gate", gate.name)
    if learning is not None:
        _learning(gate, learning)
    if proof:
        _proof(proof)
        verb = "computes" if learning is None else "learns"
        say(f"A hidden layer of {len(gate.layers[0].biases)} units {verb} it:")
    inputs = gate.inputs
    for layer, units in zip(gate.layers, _unit_names(gate), strict=True):
        for unit, weights, bias in zip(units, *layer, strict=True):
            if on_terminal():
                say(f"  {unit} = step({formula(weights, inputs, bias)})")
            else:
                line("unit", unit, "weights", *map(number, weights), "bias", number(bias))
        inputs = units
    if on_terminal():
        print()
    _truth_table(gate)


def _unit_names(gate: Gate) -> list[list[str]]:
    """Return h1, h2 and so on for a hidden layer, then y. Those that an input has get a prime."""
    hidden = [[f"h{unit + 1}" for unit in range(len(layer.biases))] for layer in gate.layers[:-1]]
    return [[name + "'" * (name in gate.inputs) for name in names] for names in (*hidden, ["y"])]


def _bits(row: Sequence[int]) -> str:
    return "".join(map(str, row))


def _proof(proof: Proof) -> None:
    ones, zeros = (" + ".join(map(_bits, rows)) for rows in proof)
    total = _bits([a + b for a, b in zip(*proof.ones, strict=True)])
    if not on_terminal():
        line("proof", "ones", *map(_bits, proof.ones), "zeros", *map(_bits, proof.zeros))
    say(
        f"One unit cannot compute this. The rows {ones}, which give 1, and the rows {zeros}, which "
        f"give 0, both add up to {total}. So a unit's two sums have the same total on each pair, "
        "yet it would have to be above 0 for the first and at most 0 for the second."
    )


def _truth_table(gate: Gate) -> None:
    *hidden, output = gate.layers
    *names, y = [name for layer in _unit_names(gate) for name in layer]
    in_full = len(names) <= MOST_HIDDEN_SUMS
    middle = [title for name in names for title in (f"{name} sum", name)] if in_full else ["hidden"]

    def cells(row: Row) -> list[object]:
        inner: list[object] = []
        code = hidden[0].run(row) if hidden else row
        if hidden:
            pairs = zip(map(number, hidden[0].sums(row)), code, strict=True)
            inner = [cell for pair in pairs for cell in pair] if in_full else [_bits(code)]
        return [*row, *inner, number(output.sums(code)[0]), *output.run(code)]

    table("", [*gate.inputs, *middle, "sum", y], map(cells, all_rows(len(gate.inputs))))


def _learning(gate: Gate, learning: "Learning") -> None:
    run, updates = learning
    converged = run.ending == "converged"
    rate = "" if run.rule.rate == 1 else f"{number(float(run.rule.rate))} "
    given = [*map(float, run.start.weights)], gate.inputs, float(run.start.bias)
    start = f"step({formula(*given)})" if any(given[0]) or given[2] else "zero"
    shown = updates[:MOST_UPDATES] if on_terminal() else updates
    say(
        f"One unit starts from {start}. After each mistake, w += {rate}(target - y) x and b += "
        f"{rate}(target - y)."
    )
    table(
        "",
        ["epoch", "row", "target", "y", *(f"w {name}" for name in gate.inputs), "b"],
        (
            [u.epoch, _bits(u.row), u.target, u.output, *map(number, (*u.weights, u.bias))]
            for u in shown
        ),
    )
    if len(shown) < len(updates):
        say(f"{len(updates) - len(shown):,} more updates follow. A pipe or --json gets them all.")
    if converged:
        say(f"Epoch {updates[-1].epoch + 1 if updates else 1} has no mistake, so it has learned:")
    else:
        say("It stops here, because no number of epochs would help.")
