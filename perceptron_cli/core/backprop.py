"""A multi-layer perceptron, trained by backpropagation with Adam's steps."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from perceptron_cli.core.activations import RELU, TANH, Activation
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array

DEFAULT_RATE = 0.002


def gradients(layers: Sequence[Layer], inputs: Array, targets: Array) -> tuple[list[Array], Array]:
    """Return dE/dW and dE/db of each layer in turn, and the errors R - target (B, K).

    E is the mean loss whose slope at the output fields is R - target: half the squared error for
    linear units, and the cross-entropy for softmax, sigmoid and tanh. Threshold units have no
    slope, so they learn as tanh units do.
    """
    signals = [inputs]
    for layer in layers[:-1]:
        signals.append(layer.run(signals[-1]))
    fields, activation = layers[-1].fields(signals[-1]), layers[-1].activation
    errors = activation.function(fields) - targets
    deltas = (np.tanh(fields) - targets if activation.binary else errors) / len(inputs)
    slopes: list[Array] = []
    for depth in reversed(range(len(layers))):
        below = signals[depth]
        slopes[:0] = (below.T @ deltas).T, deltas.sum(axis=0)
        if depth:
            deltas = deltas @ layers[depth].weights * layers[depth - 1].activation.slope(below)
    return slopes, errors


def random_layers(
    widths: Sequence[int], hidden: Activation, output: Activation, rng: "np.random.Generator"
) -> list[Layer]:
    """Return layers from widths[0] inputs to widths[-1] outputs, with fields of about unit size."""
    layers = [
        Layer(
            rng.standard_normal((units, inputs), np.float32) / inputs**0.5,
            hidden,
            rng.standard_normal(units, np.float32) / inputs**0.5,
        )
        for inputs, units in pairwise(widths)
    ]
    return [*layers[:-1], layers[-1]._replace(activation=output)]


def hidden_activation(widths: Sequence[int]) -> Activation:
    """ReLU units learn best, but a narrow layer cannot spare those that fall silent."""
    return RELU if min(widths) >= 16 else TANH


class Backprop:
    """Learns in small batches, at a rate that falls to zero over the `planned` steps."""

    def __init__(
        self,
        inputs: Centred,
        targets: Callable[[Array], Array],
        layers: Sequence[Layer],
        rate: float,
        planned: int,
    ) -> None:
        self.inputs, self.targets = inputs, targets
        # With each input's weights together in memory, both of a layer's products are faster.
        self.current = [x._replace(weights=np.asfortranarray(x.weights)) for x in layers]
        self.rate, self.planned = rate, planned
        self.batch = 256 if len(inputs.features) > 10_000 else 32
        self.parameters = [
            p for layer in self.current for p in (layer.weights, layer.bias) if p is not None
        ]
        self.totals = [np.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [np.zeros_like(parameter) for parameter in self.parameters]
        self.steps = self.updates = 0

    def learn(self, order: Array) -> Array:
        """Show each example in `order`, and return each one's largest error."""
        largest = []
        for rows, chunk in self.inputs.chunks(order):
            targets = self.targets(rows).astype(np.float32)
            for start in range(0, len(rows), self.batch):
                part = slice(start, start + self.batch)
                slopes, errors = gradients(self.current, chunk[part], targets[part])
                self._descend(slopes)
                self.steps += len(errors)
                largest.append(np.abs(errors).max(axis=1))
        return np.concatenate(largest)

    def _descend(self, slopes: list[Array]) -> None:
        """Adam: parameter -= rate * mean(slope) / sqrt(mean(slope^2)), with running means.

        The means are kept as decaying sums, and each slope's array is reused for the work.
        """
        self.updates += 1
        rate = self.rate * (1 - self.steps / self.planned)
        rate *= ((1 - 0.999**self.updates) / 0.001) ** 0.5 * 0.1 / (1 - 0.9**self.updates)
        for parameter, slope, total, squares in zip(
            self.parameters, slopes, self.totals, self.squares, strict=True
        ):
            # A slight decay, which also keeps floats from going subnormal.
            slope += 1e-5 * parameter
            total *= 0.9
            total += slope
            squares *= 0.999
            squares += np.square(slope, out=slope)
            squares += 1e-20
            np.divide(total, np.sqrt(squares, out=slope), out=slope)
            # Every weight moves by about the rate, so a unit with many inputs needs smaller steps.
            slope *= rate * min(1, 1000 / parameter.shape[-1])
            parameter -= slope

    def layers(self) -> list[Layer]:
        """Return the hidden layers and the output units as they are now."""
        first, *rest = self.current
        return [self.inputs.folded(first.weights, self.parameters[1], first.activation), *rest]
