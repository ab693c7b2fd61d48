"""Show what `gates` found: truth tables, weights, proofs and learning steps."""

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
    from perceptron_cli.teach.learning import Learning, Update

# With more hidden units than this, their sums would not fit, so a truth table shows only bits.
MOST_HIDDEN_SUMS = 2
# A terminal shows only this many updates, so that the result is not lost among them.
MOST_UPDATES = 200


def as_json(gate: Gate, proof: Proof | None, learning: "Learning | None") -> None:
    """Print the gate as one JSON object."""
    fields: dict[str, object] = {
        "gate": gate.name,
        "inputs": list(gate.inputs),
        "outputs": gate.outputs(),
        "separable": proof is None,
        "layers": [layer._asdict() for layer in gate.layers],
        "proof": None if proof is None else proof._asdict(),
    }
    if learning is not None:
        fields["updates"] = [update._asdict() for update in learning.updates]
    record(**fields)


def explain(gate: Gate, proof: Proof | None, learning: "Learning | None") -> None:
    """Show how one unit learns, why it cannot, the units that do the job, and their truth table."""
    if on_terminal():
        say(gate.name, "bold cyan")
    else:
        line("gate", gate.name)
    if learning is not None:
        _show_learning(gate, learning)
    if proof is not None:
        _show_proof(proof)
        verb = "computes" if learning is None else "learns"
        say(f"A hidden layer of {len(gate.layers[0].biases)} units {verb} it:")
    _show_units(gate)
    _show_truth_table(gate)


def _show_learning(gate: Gate, learning: "Learning") -> None:
    run = learning.run
    updates = learning.updates
    ((first,),) = run.start
    start_weights = [float(weight) for weight in first.weights]
    start_bias = float(first.bias)
    if any(start_weights) or start_bias:
        start = f"step({formula(start_weights, gate.inputs, start_bias)})"
    else:
        start = "zero"
    rate = "" if run.rule.rate == 1 else f"{number(float(run.rule.rate))} "
    say(
        f"One unit starts from {start}. After each mistake, w += {rate}(target - y) x and b += "
        f"{rate}(target - y)."
    )

    shown = updates[:MOST_UPDATES] if on_terminal() else updates
    numbers = range(1, len(gate.inputs) + 1)
    columns = ["epoch", "row", "target", "y", *(f"new w{n}" for n in numbers), "new b"]
    table("", columns, map(_update_cells, shown))
    if len(shown) < len(updates):
        say(f"{len(updates) - len(shown):,} more updates follow. A pipe or --json gets them all.")

    if run.ending == "converged":
        clean_epoch = updates[-1].epoch + 1 if updates else 1
        say(f"Epoch {clean_epoch} has no mistake, so it has learned:")
    else:
        say("It stops here, because no number of epochs would help.")


def _update_cells(update: "Update") -> list[object]:
    return [
        update.epoch,
        _bits(update.row),
        update.target,
        update.output,
        *map(number, update.weights),
        number(update.bias),
    ]


def _show_proof(proof: Proof) -> None:
    if not on_terminal():
        line("proof", "ones", *map(_bits, proof.ones), "zeros", *map(_bits, proof.zeros))
    ones = " and ".join(map(_bits, proof.ones))
    zeros = " and ".join(map(_bits, proof.zeros))
    total = _bits([a + b for a, b in zip(*proof.ones, strict=True)])
    say(
        f"One unit cannot compute this. The rows {ones} must give 1, so their two weighted sums "
        f"add up to more than 0. The rows {zeros} must give 0, so theirs add up to at most 0. But "
        f"the two totals are equal for any weights, since both pairs of rows add up to {total}, "
        "input by input."
    )


def _show_units(gate: Gate) -> None:
    hidden_names = _hidden_names(gate)
    output_names = [_output_name(gate)]
    names_by_layer = [hidden_names, output_names] if hidden_names else [output_names]
    input_names = gate.inputs
    for layer, names in zip(gate.layers, names_by_layer, strict=True):
        for name, weights, bias in zip(names, layer.weights, layer.biases, strict=True):
            if on_terminal():
                say(f"  {name} = step({formula(weights, input_names, bias)})")
            else:
                line("unit", name, "weights", *map(number, weights), "bias", number(bias))
        input_names = names
    if on_terminal():
        print()


def _show_truth_table(gate: Gate) -> None:
    hidden_names = _hidden_names(gate)
    with_hidden_sums = len(hidden_names) <= MOST_HIDDEN_SUMS
    columns = list(gate.inputs)
    if with_hidden_sums:
        for name in hidden_names:
            columns += [f"{name} sum", name]
    else:
        columns.append("hidden")
    columns += ["sum", _output_name(gate)]
    rows = [_truth_table_cells(gate, row, with_hidden_sums) for row in all_rows(len(gate.inputs))]
    table("", columns, rows)


def _truth_table_cells(gate: Gate, row: Row, with_hidden_sums: bool) -> list[object]:
    """Follow one row of inputs through the layers."""
    *hidden_layers, output = gate.layers
    cells: list[object] = list(row)
    for layer in hidden_layers:
        bits = layer.run(row)
        if with_hidden_sums:
            for total, bit in zip(layer.sums(row), bits, strict=True):
                cells += [number(total), bit]
        else:
            cells.append(_bits(bits))
        row = bits
    return [*cells, number(output.sums(row)[0]), output.run(row)[0]]


def _hidden_names(gate: Gate) -> list[str]:
    """Return h1, h2 and so on for the hidden layer, of which a gate has at most one."""
    count = len(gate.layers[0].biases) if len(gate.layers) > 1 else 0
    return [_distinct_from_inputs(f"h{unit + 1}", gate) for unit in range(count)]


def _output_name(gate: Gate) -> str:
    return _distinct_from_inputs("y", gate)


def _distinct_from_inputs(name: str, gate: Gate) -> str:
    """Add a prime to a unit's name if the user has given that name to an input."""
    return f"{name}'" if name in gate.inputs else name


def _bits(row: Sequence[int]) -> str:
    return "".join(map(str, row))
