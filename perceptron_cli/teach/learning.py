"""Gates that learn: one unit by the perceptron rule, and a hidden layer where one unit cannot.

Only the hidden layer needs NumPy, so it is imported there, and a single unit starts without it.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from perceptron_cli.errors import InputError
from perceptron_cli.teach.network import Network, exact, plain
from perceptron_cli.teach.setup import Method, starting_network
from perceptron_cli.teach.trace import Rows, Step, Trace, trace
from perceptron_cli.teach.units import Gate, Row, Units, find_proof, rows_of

if TYPE_CHECKING:
    from numpy.random import Generator

    from perceptron_cli.core.patterns import Array

# A truth table is tiny and free of noise, so an attempt can be short and its steps large.
HIDDEN_EPOCHS = 150
HIDDEN_RATE = 0.1
# If the output unit is still wrong after this many epochs, the hidden layer is given up.
OUTPUT_EPOCHS = 200
# An error is -2 or +2, so this rate keeps the output unit's weights whole.
OUTPUT_RATE = 0.5
# Each width gets as many attempts as add up to this many rows. Small tables are cheap to try
# again, and so usually keep the fewest hidden units.
ROWS_PER_WIDTH = 128
# After those attempts, the hidden layer grows by this factor, so that few widths are needed.
WIDTH_GROWTH = 3


class Update(NamedTuple):
    """A mistake, and the unit's weights and bias after it."""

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
    table = designed.outputs()
    rows = rows_of(table)
    method = Method(rate=rate)
    is_separable = find_proof(table) is None
    examples = Rows(
        inputs=[tuple(map(exact, row)) for row in rows], targets=[(exact(bit),) for bit in table]
    )
    rule = method.rule(low=0)
    bias_text = None if bias is None else repr(bias)
    start = starting_network([len(designed.inputs), 1], weights, bias_text)
    plan = method.plan(epochs=None, rows=len(rows), is_separable=is_separable, seed=None)
    run = trace(examples, rule, start, plan, is_separable)
    if run.ending == "epoch_limit":
        raise InputError(
            f"{designed.name} is not learned after {len(run.steps):,} steps. Try a larger --rate."
        )
    updates = [_update(step, rows[step.row]) for step in run.updates]
    if run.ending == "converged":
        learned_weights, learned_bias = _only_unit(run.final)
        layers = [Units([learned_weights], [learned_bias])]
    else:
        layers = _learn_two_layers(table, len(designed.layers[0].biases), seed)
    gate = designed._replace(layers=layers)
    if gate.outputs() != table:
        raise ArithmeticError(f"the weights learned for {gate.name} do not give its truth table")
    return gate, Learning(run, updates)


def _update(step: Step, row: Row) -> Update:
    (output,) = step.signals[0].outputs
    return Update(step.epoch, row, int(step.targets[0]), plain(output), *_only_unit(step.after))


def _only_unit(network: Network) -> tuple[list[float], float]:
    ((unit,),) = network
    return [plain(weight) for weight in unit.weights], plain(unit.bias)


def _learn_two_layers(table: Row, width: int, seed: int) -> list[Units]:
    """Learn a hidden layer of at least `width` step units, and an output unit on top of it.

    Learning can get stuck in a local minimum. It then starts afresh, in the end with more units.
    """
    import numpy as np

    rng = np.random.default_rng(seed)
    signs = 2.0 * np.array(table)[:, None] - 1
    attempts_per_width = max(1, ROWS_PER_WIDTH // len(table))
    while True:
        for _ in range(attempts_per_width):
            hidden = _learn_hidden_layer(rows_of(table), signs, width, rng)
            hidden_rows = [hidden.run(row) for row in rows_of(table)]
            output = _learn_output_unit(hidden_rows, signs, rng)
            if output is not None:
                return [hidden, output]
        width *= WIDTH_GROWTH


def _learn_hidden_layer(rows: list[Row], signs: "Array", width: int, rng: "Generator") -> Units:
    """Train tanh units by backpropagation, and return them as step units with rounded weights.

    signs: (M, 1), each row's target as -1 or +1.
    """
    import numpy as np

    from perceptron_cli.core.activations import TANH, THRESHOLD
    from perceptron_cli.core.backprop import Backprop, random_layers
    from perceptron_cli.core.centred import Centred
    from perceptron_cli.core.features import Features

    learner = Backprop(
        inputs=Centred(Features.of(np.array(rows, np.float32))),
        targets=lambda indices: signs[indices],
        layers=random_layers([len(rows[0]), width, 1], hidden=TANH, output=THRESHOLD, rng=rng),
        rate=HIDDEN_RATE,
        planned=HIDDEN_EPOCHS * len(rows),
    )
    order = np.arange(len(rows))
    for _ in range(HIDDEN_EPOCHS):
        learner.learn(order)
    hidden = learner.layers()[0]
    assert hidden.bias is not None
    weights = [_to_quarters(unit_weights) for unit_weights in hidden.weights.tolist()]
    return Units(weights, _to_quarters(hidden.bias.tolist()))


def _learn_output_unit(rows: list[Row], signs: "Array", rng: "Generator") -> Units | None:
    """Learn a unit on the hidden layer's bits by the perceptron rule, or return None on failure.

    The output unit from backpropagation will not do, because its inputs were tanh values.
    """
    import numpy as np

    from perceptron_cli.core.activations import THRESHOLD
    from perceptron_cli.core.online import online_rule

    # The bits are coded as -1 and +1, and are followed by a constant 1 for the bias.
    inputs = 2 * np.array([[*row, 1] for row in rows], float) - 1
    unit = np.zeros((1, inputs.shape[1]))
    for _ in range(OUTPUT_EPOCHS):
        order = rng.permutation(len(rows))
        if (np.sign(inputs @ unit.T) == signs).all():
            # Back to inputs h of 0 and 1: w . (2 h - 1) + b = 2 w . h + b - sum(w).
            *weights, bias = unit[0].tolist()
            return Units([[2 * weight for weight in weights]], [bias - sum(weights)])
        pairs = zip(inputs[order], signs[order], strict=True)
        unit = online_rule(unit, pairs, THRESHOLD, OUTPUT_RATE)
    return None


def _to_quarters(values: Sequence[float]) -> list[float]:
    """Round to quarters, which are easy to read and which floats add without error."""
    return [round(4 * value) / 4 for value in values]
