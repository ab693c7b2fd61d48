"""Gates that learn: one unit by the online rule, and a hidden layer where one unit cannot."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from perceptron_cli.errors import InputError
from perceptron_cli.teach.trace import Rule, Trace, exact, plain, starting, trace
from perceptron_cli.teach.units import Gate, Row, Units, find_proof, rows_of


class Update(NamedTuple):
    """A mistake, and the unit after it."""

    epoch: int
    row: Row
    target: int
    output: float
    weights: list[float]
    bias: float


class Learning(NamedTuple):
    """What one unit did, before any hidden layer took over."""

    run: Trace
    updates: list[Update]


def learn(
    designed: Gate, weights: str | None, bias: float | None, rate: float | None, seed: int
) -> tuple[Gate, Learning]:
    """Return a gate that has learned the same table, and how its first, single unit fared."""
    table, (start, step) = designed.outputs(), starting(len(designed.inputs), weights, bias, rate)
    rows = rows_of(table)
    run = trace(
        [tuple(map(exact, row)) for row in rows],
        table,
        Rule(rate=step),
        start,
        not find_proof(table),
    )
    if run.ending == "epoch_limit":
        raise InputError(
            f"{designed.name} is not learned after {len(run.steps):,} steps. Try a larger --rate."
        )
    updates = [
        Update(
            s.epoch,
            rows[s.row],
            s.target,
            plain(s.output),
            [*map(plain, s.unit.weights)],
            plain(s.unit.bias),
        )
        for s in run.updates
    ]
    last = run.steps[-1].unit
    one_unit = [Units([[*map(plain, last.weights)]], [plain(last.bias)])]
    gate = designed._replace(
        layers=one_unit if run.ending == "converged" else _learn_layers(designed, seed)
    )
    if gate.outputs() != table:
        raise ArithmeticError(f"the weights learned for {gate.name} do not give its truth table")
    return gate, Learning(run, updates)


def _learn_layers(designed: Gate, seed: int) -> list[Units]:
    """Train tanh units by backpropagation, make them step units, and teach the output unit anew.

    Learning can get stuck. It then starts afresh, in the end with more hidden units each time.
    """
    import numpy as np

    from perceptron_cli.core.activations import TANH, THRESHOLD
    from perceptron_cli.core.backprop import Backprop, random_layers
    from perceptron_cli.core.centred import Centred
    from perceptron_cli.core.features import Features
    from perceptron_cli.core.online import online_rule

    table = designed.outputs()
    rows, signs = np.array(rows_of(table), np.float32), 2.0 * np.array(table)[:, None] - 1
    rng = np.random.default_rng(seed)
    inputs = Centred(Features.of(rows))
    order = np.arange(len(rows))
    width, patience = len(designed.layers[0].biases), max(1, 128 // len(rows))
    attempts = count()
    while True:
        units = width * 3 ** (next(attempts) // patience)
        layers = random_layers([rows.shape[1], units, 1], TANH, THRESHOLD, rng)
        learner = Backprop(inputs, signs.__getitem__, layers, 0.1, 150 * len(rows))
        for _ in range(150):
            learner.learn(order)
        first = learner.layers()[0]
        assert first.bias is not None
        hidden = Units(_rounded(first.weights.tolist()), _rounded([first.bias.tolist()])[0])
        codes = 2 * np.array([[*hidden.run(row), 1] for row in rows_of(table)], float) - 1
        output = np.zeros((1, units + 1))
        for _ in range(200):
            pairs = ((codes[row], signs[row]) for row in rng.permutation(order))
            output, before = online_rule(output, pairs, THRESHOLD, rate=0.5), output
            if (np.sign(codes @ before.T) == signs).all():
                # Back from inputs of -1 and +1 to bits: w . (2h - 1) + b = 2 w . h + b - sum(w).
                *weights, bias = output[0].tolist()
                return [hidden, Units([[2 * weight for weight in weights]], [bias - sum(weights)])]


def _rounded(rows: Sequence[Sequence[float]]) -> list[list[float]]:
    """Round to quarters, which floats add without error."""
    return [[round(4 * value) / 4 for value in row] for row in rows]
