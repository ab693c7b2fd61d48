"""Set up the learner for a lesson: its rule, its starting weights and its rate."""

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core import backprop
from perceptron_cli.core.activations import TANH, THRESHOLD
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.network import Layer, features
from perceptron_cli.core.online import ExampleLearner, PairLearner
from perceptron_cli.core.patterns import Array, blocks, squared_lengths, to_patterns
from perceptron_cli.listener import Listener
from perceptron_cli.models.model import Model, Settings
from perceptron_cli.models.targets import Lesson

Learner = PairLearner | ExampleLearner | backprop.Backprop


def online_learner(
    lesson: Lesson, settings: Settings, start: Model | None, listener: Listener
) -> tuple[Learner, float]:
    """Return the learner, and the safe rate 1 / max |x|^2. Linear units diverge at twice that."""
    units = start.network.output if start else None
    bounded = lesson.activation is THRESHOLD  # for these units, the rate only scales W
    if lesson.job == "pairs":
        inputs = features(lesson.hidden, lesson.inputs)
        rate = 1 / inputs[0].size
        parts = (to_patterns(inputs[part]) for part in blocks(len(inputs), inputs[0].size))
        safe = rate if bounded else 1 / (max(_largest_square(part) for part in parts) or 1)
        rate = settings.rate or (rate if rate < 2 * safe else safe)
        return PairLearner(inputs, lesson.coded(), lesson.activation, rate, units), safe
    rows = Centred(lesson.hidden, lesson.inputs, listener)
    safe = 1 / rows.width
    if not bounded:
        chunks = rows.chunks(np.arange(len(lesson.inputs)))
        safe = 1 / (max(_largest_square(chunk) for _, chunk in chunks) + rows.constant**2)
    rate = settings.rate or safe
    return ExampleLearner(rows, lesson.labels, lesson.coded(), lesson.activation, rate, units), safe


def _largest_square(rows: Array) -> float:
    return float(squared_lengths(rows).max())


def layered_learner(
    lesson: Lesson,
    widths: tuple[int, ...],
    settings: Settings,
    start: Model | None,
    planned: int,
    listener: Listener,
) -> tuple[Learner, float]:
    """Return the learner, and a rate to try if it diverges."""
    rows, targets = Centred(lesson.hidden, lesson.inputs, listener), lesson.coded()
    sizes = np.array([rows.width, *widths, targets.shape[1]])
    limits.check(int(sizes[:-1] @ sizes[1:]), limits.DENSE_WEIGHTS, "weights for --hidden")
    if start is None:
        kind = TANH if lesson.job == "pairs" else backprop.hidden_activation(widths)
        rng = np.random.default_rng(settings.seed)
        layers = backprop.random_layers(sizes.tolist(), kind, lesson.activation, rng)
    else:
        saved = (*start.network.hidden, start.network.output)
        layers = [
            Layer(x.weights.copy(), x.activation, np.array(x.bias))
            for x in saved
            if isinstance(x, Layer)
        ]
        weights, bias = rows.unfolded(layers[0])
        layers[0] = Layer(weights, layers[0].activation, bias)
    # Few inputs and few units leave few weights, each of which has further to go.
    rate = settings.rate or backprop.DEFAULT_RATE * (5 if rows.width * widths[0] < 1000 else 1)
    learner = backprop.Backprop(rows, lambda at: targets[lesson.labels[at]], layers, rate, planned)
    return learner, min(backprop.DEFAULT_RATE, rate / 10)
