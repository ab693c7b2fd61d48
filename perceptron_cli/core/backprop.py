"""A multi-layer perceptron, trained by backpropagation with the Adam optimiser."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from perceptron_cli.core.activations import RELU, TANH, Activation
from perceptron_cli.core.centred import Centred
from perceptron_cli.core.network import Layer
from perceptron_cli.core.patterns import Array

# Twice Adam's customary 0.001, which is therefore the mean rate as it falls linearly to zero.
DEFAULT_RATE = 0.002

# Adam's usual settings: the share of each new gradient in the running first and second moments.
FIRST_MOMENT_SHARE = 0.1
SECOND_MOMENT_SHARE = 0.001
BETA_1 = 1 - FIRST_MOMENT_SHARE
BETA_2 = 1 - SECOND_MOMENT_SHARE
# Added to the second moment at each step, so that a gradient of zero never divides by zero.
EPSILON = 1e-20
# A slight L2 penalty. It also keeps the moments from going subnormal, where arithmetic is slow.
WEIGHT_DECAY = 1e-5
# Adam moves every weight by about the rate, so a unit's pre-activation moves in proportion to its
# number of inputs. Beyond this many inputs, the rate is scaled down to make up for that.
FULL_RATE_FAN_IN = 1000

# Small batches give a small data set enough updates. Large ones get through a large set faster.
SMALL_BATCH = 32
LARGE_BATCH = 256
LARGE_DATA_SET = 10_000  # examples

# A layer with fewer units than this cannot spare the ReLU units that die during training.
NARROWEST_RELU_LAYER = 16


def gradients(layers: Sequence[Layer], inputs: Array, targets: Array) -> tuple[list[Array], Array]:
    """Return [dE/dW, dE/db, ...] for the layers in order, and the errors, outputs - targets.

    inputs: (B, N), a batch. targets and errors: (B, K). Each gradient has its parameter's shape.

    E is the mean loss whose gradient at the output pre-activations is the error: half the squared
    error for linear units, and the cross-entropy for softmax, sigmoid and tanh.
    """
    *hidden, output = layers
    layer_inputs = [inputs]
    for layer in hidden:
        layer_inputs.append(layer.run(layer_inputs[-1]))
    pre_activations = output.fields(layer_inputs[-1])
    errors = output.activation.function(pre_activations) - targets

    # `deltas` is dE/d(pre-activation) of one layer, (B, units), from the last layer to the first.
    if output.activation.binary:
        # A threshold has no useful derivative, so tanh stands in for it.
        deltas = (np.tanh(pre_activations) - targets) / len(inputs)
    else:
        deltas = errors / len(inputs)
    all_gradients: list[Array] = []
    for depth in reversed(range(len(layers))):
        layer_input = layer_inputs[depth]
        # Transposed like this, the gradient is column-major, as `Backprop` keeps the weights.
        weight_gradient = (layer_input.T @ deltas).T
        bias_gradient = deltas.sum(axis=0)
        all_gradients = [weight_gradient, bias_gradient, *all_gradients]
        if depth > 0:
            derivative = layers[depth - 1].activation.slope(layer_input)
            deltas = (deltas @ layers[depth].weights) * derivative
    return all_gradients, errors


def random_layers(
    widths: Sequence[int], hidden: Activation, output: Activation, rng: "np.random.Generator"
) -> list[Layer]:
    """Return layers from widths[0] inputs to widths[-1] outputs, with LeCun's initialisation.

    Weights of variance 1 / fan-in give pre-activations of about unit variance.
    """
    layers = []
    for fan_in, units in pairwise(widths):
        weights = rng.standard_normal((units, fan_in), np.float32) / fan_in**0.5
        bias = rng.standard_normal(units, np.float32) / fan_in**0.5
        layers.append(Layer(weights, hidden, bias))
    layers[-1] = layers[-1]._replace(activation=output)
    return layers


def hidden_activation(widths: Sequence[int]) -> Activation:
    """Return ReLU, which learns best, unless a hidden layer is too narrow for it."""
    return RELU if min(widths) >= NARROWEST_RELU_LAYER else TANH


class Backprop:
    """Mini-batch training, at a rate that falls linearly to zero over `planned` examples.

    `targets` maps the indices (B,) of some examples to their targets (B, K). `layers` are the
    starting weights, for standardised inputs.
    """

    def __init__(
        self,
        inputs: Centred,
        targets: Callable[[Array], Array],
        layers: Sequence[Layer],
        rate: float,
        planned: int,
    ) -> None:
        self.inputs = inputs
        self.targets = targets
        self.rate = rate
        self.planned = planned
        self.batch_size = LARGE_BATCH if len(inputs.features) > LARGE_DATA_SET else SMALL_BATCH
        # With column-major weights, both the forward and the backward product are faster.
        self.current = [
            layer._replace(weights=np.asfortranarray(layer.weights)) for layer in layers
        ]
        # These are the layers' own arrays, in the order of `gradients`. Adam updates them in place.
        self.parameters = [
            parameter
            for layer in self.current
            for parameter in (layer.weights, layer.bias)
            if parameter is not None
        ]
        self.gradient_sums = [np.zeros_like(parameter) for parameter in self.parameters]
        self.square_sums = [np.zeros_like(parameter) for parameter in self.parameters]
        self.examples_seen = 0
        self.updates = 0

    def learn(self, order: Array) -> Array:
        """Train on the examples in `order`, and return each one's largest absolute error."""
        largest_errors = []
        for rows, chunk in self.inputs.chunks(order):
            targets = self.targets(rows).astype(np.float32)
            for start in range(0, len(rows), self.batch_size):
                batch = slice(start, start + self.batch_size)
                batch_gradients, errors = gradients(self.current, chunk[batch], targets[batch])
                self._adam_step(batch_gradients)
                self.examples_seen += len(errors)
                largest_errors.append(np.abs(errors).max(axis=1))
        return np.concatenate(largest_errors)

    def _adam_step(self, batch_gradients: list[Array]) -> None:
        """Take one step, parameter -= rate * m / sqrt(v). The gradients are overwritten.

        m and v are the bias-corrected running means of the gradient and of its square. They are
        kept as decaying sums, and the scalars that turn those into means are applied to the rate,
        which saves several passes over the weights.
        """
        self.updates += 1
        rate = self.rate * (1 - self.examples_seen / self.planned)
        square_sum_weight = (1 - BETA_2**self.updates) / SECOND_MOMENT_SHARE
        rate *= square_sum_weight**0.5 * FIRST_MOMENT_SHARE / (1 - BETA_1**self.updates)

        for parameter, gradient, gradient_sum, square_sum in zip(
            self.parameters, batch_gradients, self.gradient_sums, self.square_sums, strict=True
        ):
            gradient += WEIGHT_DECAY * parameter
            gradient_sum *= BETA_1
            gradient_sum += gradient

            scratch = gradient  # Reusing this array saves allocating three more.
            square_sum *= BETA_2
            square_sum += np.square(gradient, out=scratch)
            square_sum += EPSILON

            denominator = np.sqrt(square_sum, out=scratch)
            step = np.divide(gradient_sum, denominator, out=scratch)
            step *= rate * min(1, FULL_RATE_FAN_IN / parameter.shape[-1])
            parameter -= step

    def layers(self) -> list[Layer]:
        """Return the layers as they are now, for inputs that are not standardised."""
        first, *rest = self.current
        assert first.bias is not None
        return [self.inputs.folded(first.weights, first.bias, first.activation), *rest]
