"""Gates that learn: one unit by the online rule, and a hidden layer where one unit cannot."""

from collections.abc import Sequence
from itertools import count

from perceptron_cli.gates.units import Gate, Row, Units, Update, dot, find_proof, rows_of

HOPELESS_EPOCHS = 8  # shown at most, of a unit for which there is a proof


def learn_unit(table: Row) -> list[Update]:
    """Run the online rule from zero at rate 1, through the rows in order, and return its updates.

    It ends at an epoch with no mistake. Where there is a proof that none will come, it ends once
    the weights have gone round in a circle, or a few epochs have been shown.
    """
    rows, hopeless = rows_of(table), find_proof(table) is not None
    weights, bias = (0,) * len(rows[0]), 0
    updates: list[Update] = []
    starts = set()
    for epoch in count(1):
        if (weights, bias) in starts or (hopeless and epoch > HOPELESS_EPOCHS):
            break
        starts.add((weights, bias))
        for row, target in zip(rows, table, strict=True):
            output = int(dot(weights, row) + bias > 0)
            if error := target - output:
                weights = tuple(w + error * bit for w, bit in zip(weights, row, strict=True))
                bias += error
                updates.append(Update(epoch, row, target, output, weights, bias))
    return updates


def learn(designed: Gate, seed: int) -> tuple[Gate, list[Update]]:
    """Return a gate that has learned the same table, and the updates of its first, single unit."""
    table = designed.outputs()
    updates = learn_unit(table)
    if len(designed.layers) > 1:
        layers = _learn_layers(designed, seed)
    elif updates:
        layers = [Units([list(updates[-1].weights)], [updates[-1].bias])]
    else:
        layers = [Units([[0] * len(designed.inputs)], [0])]
    gate = designed._replace(layers=layers)
    if gate.outputs() != table:
        raise ArithmeticError(f"the weights learned for {gate.name} do not give its truth table")
    return gate, updates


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
    rng, inputs, order = (
        np.random.default_rng(seed),
        Centred(Features.of(rows)),
        np.arange(len(rows)),
    )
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
